"""All that two seats have both seen of a deal, in the form that the network reads."""

from typing import NamedTuple

from casino_p2p.bots.engine.groups import PATTERNS, SEVERAL, SUMS, Pattern, pick
from casino_p2p.bots.engine.masks import OF_VALUE, SPADES, UP_TO, Memo, rank_counts, rank_of
from casino_p2p.bots.engine.moves import Builds, ScoredMove
from casino_p2p.bots.engine.observation import Observation, scored_move, split_table
from casino_p2p.bots.engine.worth import worth_of
from casino_p2p.rules import Position, Rules

# The network knows the values and points of `standard`, and no others.
_START = Position.start(Rules.preset("standard"), 2)
POINTS = worth_of(_START.rules, *_START.majorities).points
RANKS = [(rank, OF_VALUE[rank]) for rank in range(1, 14)]


def _patterns(counts: int) -> list[Pattern]:
    """What each number card takes from loose cards of these ranks."""
    sums = SUMS[counts] >> 4
    return [
        PATTERNS[(counts & UP_TO[rank]) << 12 | rank << 7 | SEVERAL]
        if sums & of
        else (0, (), False)
        for rank, of in RANKS[:10]
    ]


def _loose_captures(loose: int) -> list[int]:
    numbers = [
        loose & whole | pick(loose, partial) if partial else loose & whole
        for whole, partial, _ in _PATTERNS[rank_counts(loose) & UP_TO[10]]
    ]
    jacks, queens, kings = loose & OF_VALUE[11], loose & OF_VALUE[12], loose & OF_VALUE[13]
    return [*numbers, jacks & -jacks, queens & -queens, kings & -kings]


def best_captures(loose: int, builds: Builds) -> list[int]:
    """By rank from the ace, the most that a card takes from the table."""
    found = _LOOSE_CAPTURES[loose].copy()
    for value, cards, _, _ in builds:
        found[value - 1] |= cards
    return found


def _takers(table: tuple[int, Builds]) -> list[int]:
    """By a number of points, the ranks that can take at least that many."""
    takers = [0] * 9
    for (_, ranks), capture in zip(RANKS, best_captures(*table), strict=True):
        for points in range(POINTS[capture] + 1 if capture else 0):
            takers[points] |= ranks
    return takers


def _reach(loose: int) -> tuple[int, int]:
    """The loose cards' `SUMS`, and the same downwards from nibble 9: what adds up to a ten."""
    sums = SUMS[rank_counts(loose) & UP_TO[10]]
    return sums, _REVERSED[sums & UP_TO[10]]


_REVERSED = Memo[int, int](lambda sums: int(f"{sums:010x}"[::-1], 16))
REACH = Memo(_reach, 5000)
_PATTERNS = Memo(_patterns, 5000)
_LOOSE_CAPTURES = Memo(_loose_captures, 5000)
TAKERS = Memo(_takers, 2000)


class Seat(NamedTuple):
    """What is public about one seat. What it showed is kept as masks of whole ranks."""

    held: int
    cards: int
    spades: int
    points: int
    proved: int = 0
    passed: int = 0
    """Ranks that could have taken, when it played another and took nothing."""
    spurned: int = 0
    """Ranks that could have taken more points than it did."""
    trailed: int = 0
    """The card that it has just trailed, perhaps to take it back."""


class PublicState(NamedTuple):
    loose: int
    builds: Builds
    hidden: int
    """The cards in the hands and the stock."""
    rounds: int
    """How many are still to be dealt."""
    taker: int | None
    seats: tuple[Seat, Seat]
    moved: int = 0
    """The last move: its rank from 0, plus 13 for a take, 26 for a build, and 39 for
    trailing a card that could have taken."""

    def after(self, seat: int, scored: ScoredMove) -> "PublicState":
        _, card, loose, builds, won = scored
        held, cards, spades, total, proved, passed, spurned, _ = self.seats[seat]
        rank, gain = rank_of(card), POINTS[won]
        others, trailed = ~OF_VALUE[rank], loose & card
        takers = TAKERS[self.loose, self.builds]
        if not won:
            passed |= takers[0]
        spurned |= takers[gain + 1]
        proved &= others
        for value, _, owner, _ in builds:
            if owner == seat:
                proved |= OF_VALUE[value]
        mover = Seat(
            held - 1,
            cards + won.bit_count(),
            spades + (won & SPADES).bit_count(),
            total + gain,
            proved,
            passed & others,
            spurned & others,
            trailed,
        )
        seats = (self.seats[0], mover) if seat else (mover, self.seats[1])
        moved = rank - 1 + (13 if won else 26 if not trailed else 39 if takers[0] & card else 0)
        taker = seat if won else self.taker
        return PublicState(loose, builds, self.hidden ^ card, self.rounds, taker, seats, moved)


def states_of_round(observation: Observation) -> list[PublicState]:
    """The state before each of this round's plays, and lastly the present one."""
    position = observation.position
    tables = [split_table(play.table_before) for play in position.plays]
    moves = [
        scored_move(play.move, play.seat, *table)
        for play, table in zip(position.plays, tables, strict=True)
    ]
    hidden = observation.unseen | observation.hand
    held, captured = observation.hand_sizes.copy(), observation.captured.copy()
    for play, scored in zip(position.plays, moves, strict=True):
        hidden |= scored.card
        held[play.seat] += 1
        captured[play.seat] &= ~scored.won
    first, second = (
        Seat(count, cards.bit_count(), (cards & SPADES).bit_count(), POINTS[cards])
        for count, cards in zip(held, captured, strict=True)
    )
    loose, builds = tables[0] if tables else (observation.loose, observation.builds)
    # Who took last before this round's takes is forgotten, and matters little until the last.
    rounds = min(position.rounds_left, 5)
    states = [PublicState(loose, builds, hidden, rounds, position.last_taker, (first, second))]
    for play, scored in zip(position.plays, moves, strict=True):
        states.append(states[-1].after(play.seat, scored))
    # An imagined position has builds and proofs that no play accounts for.
    first, second = (
        seat._replace(proved=sum(OF_VALUE[value] for value in values if hidden & OF_VALUE[value]))
        for seat, values in zip(states[-1].seats, position.proved, strict=True)
    )
    states[-1] = states[-1]._replace(
        loose=observation.loose, builds=observation.builds, seats=(first, second)
    )
    return states
