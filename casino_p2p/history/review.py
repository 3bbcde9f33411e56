"""What one player's moves cost, judged on what that player could know, and how the lead went."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from casino_p2p import events
from casino_p2p.bots import Alternative, assess
from casino_p2p.history.replay import Replay, Step
from casino_p2p.rules import Move, View

__all__ = ["Choice", "Judged", "Lead", "choices", "judge", "leads"]

#: Seconds for each move, unless the user asks for more.
THINK = 0.2


@dataclass(frozen=True)
class Choice:
    """A move that the player made."""

    #: Deals count through the whole file, and `number` counts the player's moves in that deal.
    deal: int
    number: int
    names: tuple[str, ...]
    played: Move
    #: None where the deal was left unfinished, and part of the hand was never shown.
    view: View | None
    #: Its place among the replay's steps.
    step: int = 0


@dataclass(frozen=True)
class Judged:
    """A move beside the best one that was found."""

    choice: Choice
    best: Move
    #: In expected points of lead; 0 if nothing was clearly better.
    cost: float
    reason: str
    #: What the played move gave up or risked, and what the best one gains.
    comparison: str = ""
    #: The best three moves.
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True)
class Lead:
    """The player's points, banked and certain, less those of the best other side."""

    deal: int
    round: int
    points: int
    ends_deal: bool


def _seated(replay: Replay, name: str) -> Iterator[tuple[int, int, int, Step]]:
    """Index, deal, seat and step. Seats shift when a game is carried on, so names count."""
    deal = 0
    for index, step in enumerate(replay.steps):
        deal += step.opens_deal
        if name in step.names:
            yield index, deal, step.names.index(name), step


def choices(replay: Replay, name: str) -> Iterator[Choice]:
    """Every move of this player's."""
    number = 0
    for index, deal, seat, step in _seated(replay, name):
        if step.opens_deal:
            number = 0
        elif isinstance(step.event, events.Moved) and step.event.seat == seat:
            number += 1
            yield Choice(deal, number, step.names, step.event.move, step.view, index)


def judge(choice: Choice, think: float = THINK) -> Judged | None:
    """None if the hand is not wholly known."""
    if choice.view is None:
        return None
    if len(list(islice(choice.view.legal_moves(), 2))) == 1:
        return Judged(choice, choice.played, 0.0, "It was the only move.")
    verdict = assess(choice.view, choice.played, think)
    return Judged(
        choice, verdict.best, verdict.cost, verdict.reason, verdict.comparison, verdict.alternatives
    )


def leads(replay: Replay, name: str) -> Iterator[Lead]:
    """After each round, which under `draw` is every four moves each."""
    moves = 0
    for _, deal, seat, step in _seated(replay, name):
        position = step.position
        moves = 0 if step.opens_deal else moves + isinstance(step.event, events.Moved)
        rounds, beyond = divmod(moves, 4 * position.seats)
        ends_deal = isinstance(step.event, events.DealEnded)
        if ends_deal:
            # A game can end in the middle of a round.
            totals, rounds = position.scores, rounds + bool(beyond)
        elif isinstance(step.event, events.Moved) and not beyond and moves < 48:
            totals = position.points_so_far()
            if position.rules.scores_points:
                totals = tuple(map(sum, zip(totals, position.scores, strict=True)))
        else:
            continue
        rivals = [
            n for other, n in enumerate(totals) if position.side(other) != position.side(seat)
        ]
        yield Lead(deal, rounds, totals[seat] - max(rivals), ends_deal)
