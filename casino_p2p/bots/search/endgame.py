"""The last round of a two-seat deal, solved exactly: every unseen card is in the other hand.

This is alpha-beta on the real rules, so it covers every legal move. Moves that differ only in
suits that score nothing are tried once. Winning the game comes first, then not losing it, and
only then the lead: 5 to 3 is better than 7 to 4 against a side that has 17.
"""

from collections.abc import Iterator
from itertools import islice
from math import inf

from casino_p2p.bots.engine.masks import SPADES, bits, mask_of, rank_counts
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.search.playout import Takes
from casino_p2p.bots.search.ranking import RANKED, Alternative, Ranking
from casino_p2p.rules import DECK, Card, Move, Over, Position, View

Hand = tuple[Card, ...]

# Work is counted in moves listed, and never timed.
WORK_PER_SECOND = 12_000
# What the game is worth: more than twice any lead in a deal.
GAME = 1000


class TooLarge(Exception):
    """The table is too crowded to solve within the work allowed."""


def applies(observation: Observation) -> bool:
    position = observation.position
    known = observation.unseen.bit_count() == position.hand_sizes[observation.next_seat]
    return position.seats == 2 and position.last and known


def lead_in(value: float) -> float:
    """The lead in points within a value, whatever becomes of the game."""
    return value - GAME * round(value / GAME)


class Endgame:
    def __init__(self, observation: Observation, think: float) -> None:
        self._view = observation.view
        self._worth = observation.worth
        # Counting out goes card by card, so there even the aces differ.
        self._distinct_cards = observation.worth.scoring if observation.rules.count_out else 0
        self._other = tuple(DECK[card.bit_length() - 1] for card in bits(observation.unseen))
        self._bounds: dict[object, tuple[float, float]] = {}
        self._allowed = think * WORK_PER_SECOND
        self.work = 0

    def best(self) -> tuple[Move, float]:
        """The best move and the value that it forces. Raises TooLarge."""
        return self._best(self._view, self._other)

    def ranking(self) -> Ranking:
        """The game counts first, so a later move may have more points. Raises TooLarge."""
        top: list[tuple[Move, float]] = []
        for move in self._moves(self._view):
            to_beat = top[-1][1] if len(top) == RANKED else -inf
            if (value := self._after(self._view, self._other, move, to_beat, inf)) > to_beat:
                top = sorted([*top, (move, value)], key=lambda each: -each[1])[:RANKED]
        return tuple(Alternative(move, float(lead_in(value))) for move, value in top)

    def value(self, move: Move) -> float:
        """The lead that `move` forces, with GAME added or taken off. Raises TooLarge."""
        return self._after(self._view, self._other, move, -inf, inf)

    def takes_after(self, move: Move) -> Takes:
        """Every take from `move` on, with best play, and the leftovers. Raises TooLarge."""
        view, other, takes = self._view, self._other, []
        while True:
            position = view.position.play(move)
            before = mask_of(view.position.captured[view.seat])
            if move.kind == "take":
                takes.append(
                    (view.seat, mask_of(view.position.unscored(move).captured[view.seat]) & ~before)
                )
            if not other or isinstance(position.due, Over):
                assert position.result is not None
                if position.result.leftovers_to is not None:
                    takes.append((position.result.leftovers_to, mask_of(position.result.leftovers)))
                return takes
            rest = tuple([card for card in view.hand if card != move.card])
            view, other = View(position, 1 - view.seat, other), rest
            move, _ = self._best(view, other)

    def _best(self, view: View, other: Hand) -> tuple[Move, float]:
        best, *others = self._moves(view)
        value = self._after(view, other, best, -inf, inf)
        for move in others:
            if (found := self._after(view, other, move, value, inf)) > value:
                best, value = move, found
        return best, value

    def _after(self, view: View, other: Hand, move: Move, low: float, high: float) -> float:
        position = view.position.play(move)
        if not other or isinstance(position.due, Over):
            return _final(position, view.seat)
        rest = tuple([card for card in view.hand if card != move.card])
        return -self._solve(View(position, 1 - view.seat, other), rest, -high, -low)

    def _solve(self, view: View, other: Hand, low: float, high: float) -> float:
        key = (view.hand, other, self._essentials(view.position))
        floor, ceiling = self._bounds.get(key, (-inf, inf))
        if floor >= high or floor == ceiling:
            return floor
        if ceiling <= low:
            return ceiling
        best = -inf
        for move in self._moves(view):
            best = max(best, self._after(view, other, move, max(low, best), high))
            if best >= high:
                break
        self._bounds[key] = (best if best > low else floor, best if best < high else ceiling)
        return best

    def _moves(self, view: View) -> list[Move]:
        return [move for _, move in sorted(self._distinct(view), key=lambda each: -each[0])]

    def _distinct(self, view: View) -> Iterator[tuple[float, Move]]:
        """Each move with a guess at its merit, for trying the likely best first."""
        seen, moves = set(), view.legal_moves()
        # The very last card gets the whole table by any take, and the largest is listed first.
        settled = sum(view.position.hand_sizes) == 1 and not view.position.ends_at_once
        for move in islice(moves, 1) if settled else moves:
            self.work += 1
            if self.work > self._allowed:
                raise TooLarge
            card = 1 << move.card
            loose = mask_of([pile.name for pile in move.piles if pile.owner is None])
            built = tuple([pile.name for pile in move.piles if pile.owner is not None])
            key = (move.kind, move.value, self._kind(card), self._kind(loose), built)
            if key not in seen:
                seen.add(key)
                worth = self._worth.capture_value[mask_of(move.cards)]
                yield {"take": worth, "build": worth / 2, "trail": -worth}[move.kind], move

    def _kind(self, cards: int) -> tuple[int, ...]:
        points = self._worth.points[cards]
        return rank_counts(cards), cards & SPADES, points, cards & self._distinct_cards

    def _essentials(self, position: Position) -> object:
        """All that the rest of the deal depends on, besides the hands."""
        mine = mask_of(position.captured[0])
        table = frozenset(
            (mask_of(pile.cards), pile.value, pile.owner, pile.multiple) for pile in position.table
        )
        tally = mine.bit_count(), (mine & SPADES).bit_count(), self._worth.points[mine]
        counted = mine & self._distinct_cards
        return table, tally, counted, position.last_taker, position.sweeps, position.tops


def _final(position: Position, seat: int) -> int:
    assert position.result is not None
    lead = position.result.points[seat] - position.result.points[1 - seat]
    if isinstance(position.due, Over):
        return lead + (GAME if seat in position.due.winners else -GAME)
    return lead
