"""The numbers that `scripts/tune-bots` fits from self-play and keeps in weights.json."""

import json
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files

# A move scored this many points lower than another is played e times less often.
TEMPERATURE = 0.12
# A search that expects one way of playing sets traps for it, which fail against anybody else. So
# some of the time it expects an eager opponent, who counts this much extra of what a move captures.
EAGER_SHARE = 0.25
EAGERNESS = 0.5


@dataclass(frozen=True, slots=True)
class Stage:
    """What the lister adds up to score a move, at one stage of a round.

    "Unknown" counts the cards of the value that the mover has not seen: 0 to 3, and 4 where an
    opponent is known to hold one.
    """

    take: list[float]  # by unknown
    take_worth: list[float]  # by unknown, times the worth of the card and the loose cards
    take_build: list[float]  # by unknown, times the worth of a build taken
    take_rank: list[float]
    take_pair: list[float]  # by whether a card of the same rank stays in hand
    take_leaves: list[float]  # by the number of loose cards left, up to 5
    take_waiting: list[float]  # by whether another card in hand could take
    trail: list[float]  # by: the hand can take it back (1), it could have taken (2)
    trail_worth: list[float]  # by the same, times the card's worth
    trail_rank: list[float]
    trail_face: list[float]  # by unknown
    trail_risk: list[float]  # by whether it is a point card, times the share that could take it
    trail_opens: list[float]  # by whether points lie loose, times the share that could add it up
    trail_waiting: list[float]  # by: can take it back (1), could take (2), points lie loose (4)
    build: list[float]  # by unknown
    build_worth: list[float]  # by unknown, times the worth of the card and the loose cards
    build_card: list[float]  # by unknown, times the card's worth
    build_on: list[float]  # by unknown, times the worth of a build raised or added to
    build_kind: list[float]  # by: multiple (1), value already on the table (2), owns another (4)
    build_rank: list[float]  # by value
    build_spends: list[float]  # by: the card could have taken (1), another could (2)

    def eager(self) -> "Stage":
        """The scores of a seat that likes its cards safe, and leaves no build lying."""
        return replace(
            self,
            take_worth=[each + EAGERNESS for each in self.take_worth],
            take_build=[1 + EAGERNESS] * len(self.take_build),
        )


@dataclass(frozen=True, slots=True)
class Outlook:
    """What turns the position at the end of a round into expected points."""

    sharpness: list[float]  # how surely a lead in cards, and one in spades, will hold
    dealer: list[float]  # the cards that playing last is worth
    table: list[float]  # the first seat's edge, by `Tables.terms`


@dataclass(frozen=True, slots=True)
class Weights:
    stages: list[Stage]  # by `stage_index`
    outlook: Outlook


def stage_index(hand_size: int, next_hand_size: int, last_round: bool) -> int:
    return 2 * hand_size - 2 + (next_hand_size >= hand_size) + 8 * last_round


def family(seats: int) -> str:
    return "two seats" if seats == 2 else "more seats"


@cache
def load(name: str) -> Weights:
    stored = json.loads(files("casino_p2p.bots.engine").joinpath("weights.json").read_bytes())[name]
    return Weights([Stage(**stage) for stage in stored["stages"]], Outlook(**stored["outlook"]))
