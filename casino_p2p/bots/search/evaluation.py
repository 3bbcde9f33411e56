"""What a position at the end of a round is worth, in points of lead at the end of the deal."""

from functools import lru_cache
from math import exp, sqrt

from casino_p2p.bots.engine.lister import Lister
from casino_p2p.bots.engine.masks import SPADES, UP_TO, Memo
from casino_p2p.bots.engine.odds import chance_of_any
from casino_p2p.bots.engine.weights import Outlook
from casino_p2p.bots.engine.worth import Worth
from casino_p2p.rules import Position

# A side's cards, spades, points in cards and other points are packed in 20 bits, and all sides in
# one integer, so that a take is one addition and a lead one look-up.
SIDE_BITS = 20
POINT = 1 << 10
BONUS = 1 << 15
# By the number of unseen cards, then of wanted ones: the chance that a fresh hand has one.
CHANCES = Memo[int, list[float]](
    lambda unseen: [chance_of_any(wanted, unseen, 4) for wanted in range(unseen + 1)]
)


@lru_cache(maxsize=16)
def tallies(worth: Worth) -> Memo[int, int]:
    """By a set of cards, what capturing it adds to a side."""
    return Memo(
        lambda cards: (
            cards.bit_count() | (cards & SPADES).bit_count() << 6 | worth.points[cards] * POINT
        )
    )


class Tables:
    """What decides how much the first seat of the next round gains from the table left to it."""

    def __init__(self, lister: Lister) -> None:
        self._lister = lister
        self._captures = Memo(self._list_captures)

    def terms(self, loose: int, unseen: int) -> tuple[float, ...]:
        total = unseen.bit_count() or 1
        chances = CHANCES[total]
        wanted, chance, best, mean = 0, 0.0, 0.0, 0.0
        for worth, cards in self._captures[loose]:
            if count := (unseen & cards).bit_count():
                wanted += count
                best += (chances[wanted] - chance) * worth
                chance = chances[wanted]
                mean += count * worth
        return (
            1.0,
            1 / total,
            self._lister.worth.points[unseen] / total,
            self._lister.worth.capture_value[loose],
            loose.bit_count(),
            (loose & UP_TO[5]).bit_count(),  # low cards invite builds
            chance,  # that a hand can take anything
            best,  # the worth of a hand's best take
            mean / total,  # the worth of one card's take
        )

    def _list_captures(self, loose: int) -> list[tuple[float, int]]:
        """What each kind of card that can take would win, with its cards, richest first."""
        lister, worth = self._lister, self._lister.worth.capture_value
        takers = lister.takers(loose)
        captures = [
            (worth[lister.best_capture(kind, loose, ())] + worth[kind] / kind.bit_count(), kind)
            for kind in lister.values.kinds
            if kind & takers
        ]
        return sorted(captures, reverse=True)


def lead(values: list[float], side: int) -> float:
    """A side's value less the mean of the others'."""
    return values[side] - (sum(values) - values[side]) / (len(values) - 1)


class ExpectedLead:
    """The expected lead of one side, from what has been captured so far."""

    def __init__(self, position: Position, side: int, outlook: Outlook) -> None:
        self._sides = sides = 2 if position.rules.teams else position.seats
        self._side = side
        self._most = position.rules.majority == "most"
        self._for_cards, self._for_spades = position.majorities
        self._sharpness = outlook.sharpness
        dealer = position.side(position.dealer)
        self._edges = [outlook.dealer[0] * (each == dealer) for each in range(sides)]

    def expected(self, tally: int) -> float:
        return self._lead(tally, over=False)

    def final(self, tally: int) -> float:
        return self._lead(tally, over=True)

    def _lead(self, tally: int, over: bool) -> float:
        packed = [tally >> SIDE_BITS * side for side in range(self._sides)]
        cards = self._chances([each & 63 for each in packed], 52, over, self._sharpness[0], 1)
        spades = self._chances([each >> 6 & 15 for each in packed], 13, over, self._sharpness[1], 4)
        # Cancelling sweeps takes as many from every side, and so changes no lead.
        values = [
            (each >> 10 & 31)
            + (each >> 15 & 31)
            + self._for_cards * for_cards
            + self._for_spades * for_spades
            for each, for_cards, for_spades in zip(packed, cards, spades, strict=True)
        ]
        return lead(values, self._side)

    def _chances(
        self, counts: list[int], total: int, over: bool, sharpness: float, one_in: int
    ) -> list[float]:
        """Each side's chance of the points for cards or, one card in four, for spades."""
        left = 0 if over else total - sum(counts)
        best, needed = max(counts), total // 2 + 1
        if best >= needed or not left:
            alone = best >= needed or (self._most and counts.count(best) == 1)
            return [float(alone and count == best) for count in counts]
        scale = sharpness / sqrt(left)
        hopes = [count + edge / one_in for count, edge in zip(counts, self._edges, strict=True)]
        if self._most or self._sides == 2:
            odds = [
                exp(scale * hope) if count + left >= best else 0.0
                for count, hope in zip(counts, hopes, strict=True)
            ]
            whole = sum(odds)
            return [each / whole for each in odds]
        short = total / 2 - left / self._sides
        return [
            1 / (1 + exp(2 * scale * (short - hope))) if count + left >= needed else 0.0
            for count, hope in zip(counts, hopes, strict=True)
        ]
