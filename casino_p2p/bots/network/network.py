"""Two small neural networks, which rate a position for the seat that has just moved.

`VALUE` gives the lead that the seat can expect for the deal. `RIVAL` gives how much an opponent
likes to move there, in points too. Each fact about the position picks a row of weights; the rows
are added up, and of the sums that are above zero the first half count for the seat and the second
against it. `scripts/tune-bots` trains both.

A row is one long integer with 16 bits a unit, so that Python adds a whole row in one step.
"""

import zlib
from collections.abc import Callable
from functools import cached_property
from importlib.resources import files
from itertools import combinations

from casino_p2p.bots.engine.lister import Build
from casino_p2p.bots.engine.masks import ACES, BIG_CASINO, OF_VALUE, UP_TO, Memo
from casino_p2p.bots.network import features
from casino_p2p.bots.network.features import BUILD, BUILD_RISK, MOVED, ODDS, SIGNS
from casino_p2p.bots.network.public_state import POINTS, RANKS, REACH, Spot, hauls
from casino_p2p.rules import Rules

UNITS = 128
# Steps of a weight in one point.
SCALE = 1024

_LANE = 0xFFFF
_ONES = ((1 << 16 * UNITS) - 1) // _LANE
# Added to every sum, so that a unit's top bit says whether it is above zero.
_ZERO = _ONES << 15
# Flipping a unit's bits negates it modulo _LANE, and that modulus adds all units up.
_AGAINST = _ONES * _LANE >> 8 * UNITS << 8 * UNITS


def knows(rules: Rules, seats: int) -> bool:
    """Whether a deal of this game is one that it was trained on."""
    other = rules.royal or rules.sweeps or rules.draw or rules.has_bundles or rules.faces != "one"
    return seats == 2 and not other and rules.extensions().keys() <= {"count-out", "tie-break"}


def options_of(rules: Rules) -> int:
    return rules.multiple_builds + 2 * rules.raise_own + 4 * rules.owner_trails


def terms(hand: int) -> tuple[int, ...]:
    """A hand as `Prospect.value` takes it: its cards of each rank, and its pairs of numbers."""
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
        self.standings = self._summed(features.standing_rows, 2000)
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


class Prospect(dict[int, int]):
    """What a network makes of a spot for the seat that has just moved, with any hand that it kept.

    As a mapping it remembers what each of a hand's `terms` adds to the sums.
    """

    __slots__ = ("_facts", "_lead", "_network", "_odds", "_reach", "_seat", "_spot", "_sums")

    def __init__(self, network: Network, spot: Spot, seat: int, options: int) -> None:
        loose, builds, hidden, rounds, taker, seats, moved = self._spot = spot
        held, cards, spades, points, _, _, _, _ = seats[seat]
        other = seats[1 - seat]
        self._network, self._seat, self._lead = network, seat, points - other.points
        self._odds = odds = ODDS[hidden.bit_count() - held, other.held]
        totals, feeders = REACH[loose]
        takers = totals >> 4
        for build in builds:
            takers |= OF_VALUE[build[0]]
        self._reach = totals, feeders, takers, hidden & UP_TO[10], hidden.bit_count()
        bait = other.held and other.trailed
        self._facts = [
            (
                rank,
                loose & of,
                0,
                unseen := hidden & of,
                haul,
                haul & bait,
                shown,
                7 if shown == 3 else odds[unseen.bit_count()],
            )
            for (rank, of), haul, shown in zip(
                RANKS,
                hauls(loose, builds),
                SIGNS[other.proved, other.passed, other.spurned],
                strict=True,
            )
        ]
        sums = network.stages[rounds, held, other.held, taker == seat, loose.bit_count(), options]
        sums += network.standings[rounds, cards, other.cards, spades, other.spades] + _ZERO
        if held:
            sums += network.rows[MOVED + moved]
        for build in builds:
            sums += self._build_rows(build, False, self._facts[build[0] - 1][-1])
        self._sums: int = sum(map(network.ranks.__getitem__, self._facts), sums)

    def value(self, hand: tuple[int, ...]) -> float:
        sums = self._sums
        for term in hand:
            sums += self[term]
        above = sums & _ZERO
        total = (sums & above - (above >> 15) ^ _AGAINST) % _LANE
        return self._lead + (total - _LANE if total >> 15 else total) / SCALE

    def __missing__(self, term: int) -> int:
        sums = self[term] = self._held(term) if term > 0 else self._plan(*divmod(-term, 16))
        return sums

    def _held(self, cards: int) -> int:
        facts = self._facts[cards.bit_length() - 1 >> 2]
        rank, loose, _, unseen, haul, bait, shown, before = facts
        unseen ^= cards
        odds = 7 if shown == 3 else self._odds[unseen.bit_count()]
        ranks = self._network.ranks
        sums = ranks[rank, loose, cards, unseen, haul, bait, shown, odds] - ranks[facts]
        for build in self._spot.builds:
            if build[0] == rank:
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
            2 * (haul > 0) + (takers & 1),
            8 * likely // count,
            16 * exposed // count,
            (fed & ACES).bit_count(),
        ]
        return sums + waiting

    def _plan(self, high: int, low: int) -> int:
        facts = self._facts
        haul = facts[high - low - 1][4]
        if not haul:
            return self._network.pairs[high, low, 0]
        totals, _, takers, numbers, count = self._reach
        used, taken, highs = haul & self._spot.loose, facts[high - 1][4], OF_VALUE[high]
        overlap = used and 1 + (used & taken > 0) + (used & taken == used)
        rivals = numbers & (totals << 4 * low - 4 | takers) & ~(highs | OF_VALUE[low])
        risk = 16 * rivals.bit_count() // count
        takes = 2 * (facts[low - 1][4] > 0) + (taken > 0)
        hidden = (numbers & highs).bit_count()
        return self._network.pairs[high, low, overlap, hidden, POINTS[haul] > 0, risk, takes]

    def _build_rows(self, build: Build, held: bool, odds: int) -> int:
        value, cards, owner, multiple = build
        sort = 2 * (owner == self._seat) + multiple
        risk = ((2 * sort + held) * 8 + odds) * 3 + min(POINTS[cards], 2)
        rows = self._network.rows
        return rows[BUILD + (value - 1) * 4 + sort] + rows[BUILD_RISK + risk]
