"""Two small neural networks, which rate a position for the seat that has just moved.

`VALUE` gives the lead that the seat can expect for the deal. `RIVAL` gives how much an opponent
likes to move there, in points too. Each fact about the position picks a row of weights; the rows
are added up, and of the sums that are above zero the first half count for the seat and the second
against it. `scripts/tune-bots` trains both.

A row is one long integer with a lane of 16 bits for each unit, so that one addition in Python adds
a whole row. `_output` turns the sums into a value with a few more operations on the whole integer.
"""

import zlib
from collections.abc import Callable
from functools import cached_property
from importlib.resources import files
from itertools import combinations

from casino_p2p.bots.engine.masks import ACES, BIG_CASINO, OF_VALUE, UP_TO, Memo
from casino_p2p.bots.engine.moves import Build
from casino_p2p.bots.network import features
from casino_p2p.bots.network.features import BUILD, BUILD_RISK, MOVED, ODDS, SIGNS
from casino_p2p.bots.network.public_state import POINTS, RANKS, REACH, PublicState, best_captures
from casino_p2p.rules import Rules

UNITS = 128
# Steps of a weight in one point.
SCALE = 1024

_LANE = 0xFFFF
# A 1 in every lane.
_ONES = ((1 << 16 * UNITS) - 1) // _LANE
# 2**15 in every lane. Rows are signed, so they borrow from the lane above. Adding this once to
# their total repays that: each lane then holds its own sum plus 2**15.
_ZERO = _ONES << 15
# Every bit of the upper half of the lanes: the units that count against the seat.
_AGAINST = _ONES * _LANE >> 8 * UNITS << 8 * UNITS


def _output(sums: int) -> float:
    """In points, the lower units' positive sums less the upper units'. `sums` includes _ZERO.

    Each sum, and the result, must be smaller than 2**15 steps, which is 32 points.
    """
    # A lane's top bit is set just where its sum is not negative.
    tops = sums & _ZERO
    # 0x8000 - 1 is 0x7FFF, so this keeps the sum in those lanes and clears the others.
    positive = sums & (tops - (tops >> 15))
    # 2**16 is 1 modulo 0xFFFF, so the remainder adds up the lanes, as casting out nines adds up
    # digits. A flipped lane holds 0xFFFF - x, which counts as -x.
    total = (positive ^ _AGAINST) % _LANE
    # The upper half of the remainders stands for the negative totals.
    return (total - _LANE if total >> 15 else total) / SCALE


def knows(rules: Rules, seats: int) -> bool:
    """Whether a deal of this game is one that it was trained on."""
    other = rules.royal or rules.sweeps or rules.draw or rules.has_bundles or rules.faces != "one"
    return seats == 2 and not other and rules.extensions().keys() <= {"count-out", "tie-break"}


def options_of(rules: Rules) -> int:
    return rules.multiple_builds + 2 * rules.raise_own + 4 * rules.owner_trails


def terms(hand: int) -> tuple[int, ...]:
    """A hand as `Accumulator.value` takes it: its cards of each rank, and its pairs of numbers.

    A pair is negative, to tell it from a mask of cards, and has a rank in each of two nibbles.
    """
    held = [(rank, hand & of) for rank, of in RANKS if hand & of]
    pairs = combinations([rank for rank, _ in held if rank <= 10], 2)
    return (*[cards for _, cards in held], *[-(16 * high + low) for low, high in pairs])


class Network:
    """The rows of one network, and the sums of those that come together."""

    def __init__(self, name: str) -> None:
        self.file = files("casino_p2p.bots.network").joinpath(f"{name}.bin")
        self.rows = Memo(self._row)
        self.ranks = self._summed(features.rank_rows, 30_000)
        self.waiting = self._summed(features.waiting_rows, 10_000)
        self.pairs = self._summed(features.pair_rows, 10_000)
        self.tallies = self._summed(features.tally_rows, 2000)
        self.stages = self._summed(features.stage_rows, 2000)

    @cached_property
    def _stored(self) -> bytes:
        """Every weight, plus 2**15, in two bytes: the low one first."""
        return zlib.decompress(self.file.read_bytes())

    def _row(self, index: int) -> int:
        row = self._stored[2 * UNITS * index : 2 * UNITS * (index + 1)]
        return int.from_bytes(row, "little") - _ZERO

    def _summed(self, rows: Callable[..., list[int]], limit: int) -> Memo[tuple[int, ...], int]:
        return Memo(lambda facts: sum(map(self.rows.__getitem__, rows(*facts))), limit)


VALUE = Network("value")
RIVAL = Network("rival")


class Accumulator(dict[int, int]):
    """What a network makes of a state for the seat that has just moved, with any hand that it kept.

    As a mapping it remembers what each of a hand's `terms` adds to the sums.
    """

    __slots__ = ("_facts", "_lead", "_network", "_odds", "_reach", "_seat", "_state", "_sums")

    def __init__(self, network: Network, state: PublicState, seat: int, options: int) -> None:
        loose, builds, hidden, rounds, taker, seats, moved = self._state = state
        held, cards, spades, points, _, _, _, _ = seats[seat]
        other = seats[1 - seat]
        self._network, self._seat, self._lead = network, seat, points - other.points
        self._odds = odds = ODDS[hidden.bit_count() - held, other.held]
        totals, feeders = REACH[loose]
        takers = totals >> 4
        for build in builds:
            takers |= OF_VALUE[build.value]
        self._reach = totals, feeders, takers, hidden & UP_TO[10], hidden.bit_count()
        bait = other.held and other.trailed
        self._facts = [
            (
                rank,
                loose & of,
                0,
                unseen := hidden & of,
                capture,
                capture & bait,
                shown,
                7 if shown == 3 else odds[unseen.bit_count()],
            )
            for (rank, of), capture, shown in zip(
                RANKS,
                best_captures(loose, builds),
                SIGNS[other.proved, other.passed, other.spurned],
                strict=True,
            )
        ]
        sums = network.stages[rounds, held, other.held, taker == seat, loose.bit_count(), options]
        sums += network.tallies[rounds, cards, other.cards, spades, other.spades] + _ZERO
        if held:
            sums += network.rows[MOVED + moved]
        for build in builds:
            sums += self._build_rows(build, False, self._facts[build.value - 1][-1])
        self._sums: int = sum(map(network.ranks.__getitem__, self._facts), sums)

    def value(self, hand: tuple[int, ...]) -> float:
        sums = self._sums
        for term in hand:
            sums += self[term]
        return self._lead + _output(sums)

    def __missing__(self, term: int) -> int:
        sums = self[term] = self._held(term) if term > 0 else self._plan(*divmod(-term, 16))
        return sums

    def _held(self, cards: int) -> int:
        facts = self._facts[cards.bit_length() - 1 >> 2]
        rank, loose, _, unseen, capture, bait, shown, before = facts
        unseen ^= cards
        odds = 7 if shown == 3 else self._odds[unseen.bit_count()]
        ranks = self._network.ranks
        sums = ranks[rank, loose, cards, unseen, capture, bait, shown, odds] - ranks[facts]
        for build in self._state.builds:
            if build.value == rank:
                sums += self._build_rows(build, True, odds) - self._build_rows(build, False, before)
        if rank > 10:
            return sums
        totals, feeders, takers, numbers, count = self._reach
        fed = numbers & feeders >> 40 - 4 * rank
        # A card that has nothing to take is likelier to be trailed.
        likely = fed.bit_count() + 2 * (fed & ~takers).bit_count()
        exposed = (numbers & totals << 4 * rank - 4 ^ cards).bit_count()
        waiting = self._network.waiting[
            rank,
            cards & BIG_CASINO > 0,
            2 * (capture > 0) + (takers & 1),
            8 * likely // count,
            16 * exposed // count,
            (fed & ACES).bit_count(),
        ]
        return sums + waiting

    def _plan(self, high: int, low: int) -> int:
        facts = self._facts
        capture = facts[high - low - 1][4]
        if not capture:
            return self._network.pairs[high, low, 0]
        totals, _, takers, numbers, count = self._reach
        used, taken, highs = capture & self._state.loose, facts[high - 1][4], OF_VALUE[high]
        overlap = used and 1 + (used & taken > 0) + (used & taken == used)
        rivals = numbers & (totals << 4 * low - 4 | takers) & ~(highs | OF_VALUE[low])
        risk = 16 * rivals.bit_count() // count
        takes = 2 * (facts[low - 1][4] > 0) + (taken > 0)
        hidden = (numbers & highs).bit_count()
        return self._network.pairs[high, low, overlap, hidden, POINTS[capture] > 0, risk, takes]

    def _build_rows(self, build: Build, held: bool, odds: int) -> int:
        value, cards, owner, multiple = build
        sort = 2 * (owner == self._seat) + multiple
        risk = ((2 * sort + held) * 8 + odds) * 3 + min(POINTS[cards], 2)
        rows = self._network.rows
        return rows[BUILD + (value - 1) * 4 + sort] + rows[BUILD_RISK + risk]
