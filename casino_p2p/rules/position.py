"""Defines the public state of a game, and how dealing and moves change it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from math import ceil
from typing import NamedTuple, TypeVar

from casino_p2p.messages import message
from casino_p2p.rules.cards import DECK, Card
from casino_p2p.rules.errors import BadRules, IllegalMove
from casino_p2p.rules.judge import check_form, find_piles, is_multiple, judge
from casino_p2p.rules.moves import Move, Pile
from casino_p2p.rules.options import Rules
from casino_p2p.rules.scoring import (
    NOTHING_CARRIED,
    Captured,
    DealResult,
    Majorities,
    ScoreLine,
    captured_points,
    carry_forward,
    decide,
    score_lines,
    side_of,
    total_points,
)

T = TypeVar("T")
_LOOSE_PILES = tuple(Pile((card,)) for card in DECK)


@dataclass(frozen=True, slots=True)
class Dealing:
    """Cards are due to be dealt."""

    order: tuple[int | None, ...]
    """For each next card off the deck, the seat that gets it, or None for the table."""
    fresh: bool = False
    """Whether this begins a deal, so that the deck is shuffled first."""
    draw: bool = False
    """Whether this is the one card that a player draws after a move, under the option `draw`."""


@dataclass(frozen=True, slots=True)
class Turn:
    """`seat` is due to move."""

    seat: int


@dataclass(frozen=True, slots=True)
class Over:
    """The game has ended, and these seats have won."""

    winners: tuple[int, ...]


class Play(NamedTuple):
    """A move that was made, with the table as it was before the move."""

    seat: int
    table_before: tuple[Pile, ...]
    move: Move


@dataclass(frozen=True, slots=True)
class Position:
    """Everything that all the players know, which excludes the deck and the hands.

    Its tuples are indexed by seat, except for `table` and `plays`.
    """

    rules: Rules
    seats: int
    dealer: int
    deal: int
    due: Dealing | Turn | Over
    table: tuple[Pile, ...]
    captured: Captured
    hand_sizes: tuple[int, ...]
    stock: int
    """The number of cards that have not been dealt."""
    scores: tuple[int, ...]
    last_taker: int | None
    sweeps: tuple[int, ...]
    tops: tuple[Card | None, ...]
    """In Stealing Bundles, the top card of each bundle."""
    proved: tuple[frozenset[int], ...]
    """The values that each seat is known to hold, because it built them and has not played one."""
    result: DealResult | None
    """The latest completed deal."""
    plays: tuple[Play, ...] = field(default=(), compare=False, repr=False)
    """The moves of this round, oldest first. Under `draw`, these are the latest four moves."""
    carried: Majorities = NOTHING_CARRIED
    """The points that ties in earlier deals add to this deal's majorities."""

    @staticmethod
    def start(
        rules: Rules, seats: int, dealer: int = 0, scores: Sequence[int] | None = None
    ) -> Position:
        """Return a game that is about to be dealt, with opening `scores` if they are given."""
        check_types(rules, seats)
        rules.check_seats(seats)
        if not 0 <= dealer < seats:
            raise BadRules(f"There is no seat {dealer} to deal at a table of {seats}.")
        opening = (0,) * seats if scores is None else tuple(scores)
        if len(opening) != seats or min(opening) < 0:
            raise BadRules(f"A game of {seats} players opens with {seats} scores of 0 or more.")
        if rules.teams and opening[:2] != opening[2:]:
            raise BadRules("Partners share one score.")
        # Two cards go to each seat and two to the table, and then the same again.
        order = (*_two_each(seats, dealer), None, None) * 2
        return Position(
            rules=rules,
            seats=seats,
            dealer=dealer,
            deal=1,
            due=Dealing(order, fresh=True),
            table=(),
            captured=((),) * seats,
            hand_sizes=(0,) * seats,
            stock=52,
            scores=opening,
            last_taker=None,
            sweeps=(0,) * seats,
            tops=(None,) * seats,
            proved=(frozenset(),) * seats,
            result=None,
        )

    @property
    def last(self) -> bool:
        """Whether the deal's last card has been dealt."""
        return self.stock == 0

    @property
    def rounds_left(self) -> int:
        """The number of rounds still to be dealt. Under `draw`, the stock in rounds, rounded up."""
        # Four of the 52 cards go to the table, so at most 48 are dealt to hands.
        return ceil(min(self.stock, 48) / (4 * self.seats))

    @property
    def bundles(self) -> tuple[Pile, ...]:
        """The bundles of Stealing Bundles, each as a pile with its top card and its owner."""
        if not self.rules.has_bundles:
            return ()
        tops = enumerate(self.tops)
        return tuple([Pile((top,), owner=seat) for seat, top in tops if top is not None])

    @property
    def majorities(self) -> Majorities:
        """The points for the most cards and for the most spades in this deal."""
        rules, carried = self.rules, self.carried
        return Majorities(rules.most_cards + carried.cards, rules.most_spades + carried.spades)

    @property
    def sweeps_score(self) -> bool:
        """Whether a take that clears the table now counts as a sweep."""
        rules = self.rules
        if not rules.sweeps or (self.last and not rules.sweep_last):
            return False
        return rules.sweep_limit is None or max(self.scores) < rules.sweep_limit

    @property
    def ends_at_once(self) -> bool:
        """Whether a take wins as soon as this deal's scoring cards bring its side to the target."""
        return self.rules.ends_at_once and max(self.scores) < self.rules.target

    def side(self, seat: int) -> int:
        """Return the side that `seat` scores for, named by its lowest seat."""
        return side_of(self.rules, seat)

    def has_seen(self, card: Card) -> bool:
        """Return whether `card` is on the table, or has been captured in this deal."""
        for cards in self.captured:
            if card in cards:
                return True
        return any(card in pile.cards for pile in self.table)

    def points_so_far(self) -> tuple[int, ...]:
        """Return this deal's points that are already certain, or else the sizes of the bundles."""
        if isinstance(self.due, Over) and self.result:
            return self.result.points
        lines = self._score_lines(self.captured, finished=False, cards_only=self.ends_at_once)
        return total_points(lines)

    def must_hold(self, seat: int) -> tuple[int, ...]:
        """Return the values of the builds that `seat` owns, in ascending order."""
        return _owned_values(self.table, seat)

    def dealt(self, table_cards: Iterable[int] = ()) -> Position:
        """Return the position after the due dealing, which turned up `table_cards`."""
        due = self.due
        if not isinstance(due, Dealing):
            raise ValueError("No cards are due to be dealt.")
        cards = [Card(card) for card in table_cards]
        if not len(cards) == len(set(cards)) == due.order.count(None):
            raise ValueError(f"This dealing turns up {due.order.count(None)} different cards.")
        drawer = due.order[0] if due.draw else None
        previous = self.dealer if drawer is None else drawer
        return replace(
            self,
            due=Turn((previous + 1) % self.seats),
            table=self.table + tuple(_LOOSE_PILES[card] for card in cards),
            hand_sizes=tuple(n + due.order.count(seat) for seat, n in enumerate(self.hand_sizes)),
            stock=self.stock - len(due.order),
            plays=self.plays if due.draw else (),
        )

    def move(self, kind: str, card: int, names: Sequence[int], value: int | None = None) -> Move:
        """Return the move that a record describes by its piles' names. A value of 0 means none."""
        check_form(kind, card, value or None)
        return Move(kind, DECK[card], find_piles(self, names), value or None)

    def mover(self, seat: int | None = None) -> int:
        """Return the seat in turn. Raises IllegalMove if there is none, or it is not `seat`."""
        if not isinstance(self.due, Turn) or seat not in (None, self.due.seat):
            raise IllegalMove("play.turn", message("It is not your turn."))
        return self.due.seat

    def play(self, move: Move) -> Position:
        """Return the position after the seat in turn makes `move`. Raises IllegalMove."""
        after = self.unscored(move)
        if move.kind == "take" and self.ends_at_once:
            won = after._won_at_once()
            if won:
                return won
        if after.stock or any(after.hand_sizes):
            return after
        return after._scored()

    def unscored(self, move: Move) -> Position:
        """Do the same as `play`, but if the move completes a deal, leave it unscored."""
        seat = self.mover()
        judge(self, seat, move)
        rules = self.rules
        table = table_after(self.table, seat, move)
        captured, tops = self.captured, self.tops
        sweeps, taker = self.sweeps, self.last_taker
        if move.kind == "take":
            taker = seat
            if rules.has_bundles:
                captured, tops = self._bundles_after(seat, move)
            else:
                captured = _replaced(captured, seat, captured[seat] + move.cards)
            if not table and self.sweeps_score:
                sweeps = _replaced(sweeps, seat, sweeps[seat] + 1)
        still_held = self.proved[seat].difference(rules.values_of(move.card))
        earlier_plays = self.plays[-3:] if rules.draw else self.plays
        hand_sizes = _replaced(self.hand_sizes, seat, self.hand_sizes[seat] - 1)
        return Position(
            rules=rules,
            seats=self.seats,
            dealer=self.dealer,
            deal=self.deal,
            due=self._due_after(seat, hand_sizes),
            table=table,
            captured=captured,
            hand_sizes=hand_sizes,
            stock=self.stock,
            scores=self.scores,
            last_taker=taker,
            sweeps=sweeps,
            tops=tops,
            proved=_replaced(self.proved, seat, still_held.union(_owned_values(table, seat))),
            result=self.result,
            plays=(*earlier_plays, Play(seat, self.table, move)),
            carried=self.carried,
        )

    def _bundles_after(self, seat: int, move: Move) -> tuple[Captured, tuple[Card | None, ...]]:
        """Return the captured cards and the top cards after a take in Stealing Bundles."""
        captured, tops = list(self.captured), list(self.tops)
        for pile in move.piles:
            if pile.owner is None:
                captured[seat] += pile.cards
            else:
                captured[seat] += captured[pile.owner]
                captured[pile.owner], tops[pile.owner] = (), None
        captured[seat] += (move.card,)
        tops[seat] = move.card
        return tuple(captured), tuple(tops)

    def _due_after(self, seat: int, hand_sizes: tuple[int, ...]) -> Dealing | Turn:
        if self.stock and self.rules.draw:
            return Dealing((seat,), draw=True)
        if self.stock and not any(hand_sizes):
            return Dealing(_two_each(self.seats, self.dealer) * 2)
        return Turn((seat + 1) % self.seats)

    def _score_lines(
        self, captured: Captured, finished: bool, cards_only: bool = False
    ) -> tuple[ScoreLine, ...]:
        return score_lines(
            self.rules,
            captured,
            self.sweeps,
            finished,
            carried=self.carried,
            last_taker=self.last_taker,
            cards_only=cards_only,
        )

    def _scores_with(self, points: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(old + new for old, new in zip(self.scores, points, strict=True))

    def _won_at_once(self) -> Position | None:
        """Return the finished game if scoring cards have brought a side to the target, or None."""
        points = captured_points(self.rules, self.captured)
        scores = self._scores_with(points)
        won = tuple(seat for seat, score in enumerate(scores) if score >= self.rules.target)
        if not won:
            return None
        lines = self._score_lines(self.captured, finished=False, cards_only=True)
        result = DealResult(
            self.deal,
            self.captured,
            leftovers=(),
            leftovers_to=None,
            lines=lines,
            points=points,
            scores=scores,
            decided_by="at-once",
        )
        # The table is kept, because the winner must still prove a card for each build that it owns.
        return replace(self, due=Over(won), scores=scores, result=result)

    def _scored(self) -> Position:
        """Score a deal that has been played out. Return the finished game, or the next deal."""
        rules, taker, captured = self.rules, self.last_taker, self.captured
        leftovers = tuple(card for pile in self.table for card in pile.cards)
        if taker is not None:
            captured = _replaced(captured, taker, captured[taker] + leftovers)
        lines = self._score_lines(captured, finished=True)
        points = total_points(lines)
        scores = self._scores_with(points) if rules.scores_points else points
        result = DealResult(self.deal, captured, leftovers, taker, lines, points, scores)
        won, decided_by = decide(rules, self.scores, result)
        if won:
            result = replace(result, decided_by=decided_by)
            return replace(
                self, due=Over(won), table=(), captured=captured, scores=scores, result=result
            )
        next_deal = Position.start(rules, self.seats, (self.dealer + 1) % self.seats, scores)
        carried = carry_forward(rules, lines, self.carried)
        result = replace(result, carried=carried)
        return replace(next_deal, deal=self.deal + 1, result=result, carried=carried)


def table_after(before: tuple[Pile, ...], seat: int, move: Move) -> tuple[Pile, ...]:
    """Return the table after a legal `move`, before any leftovers are cleared away."""
    if move.kind == "trail":
        return (*before, _LOOSE_PILES[move.card])
    names = [pile.name for pile in move.piles]
    table = [pile for pile in before if pile.name not in names]
    if move.kind == "build":
        # The build replaces the first of its piles, so that the cards move little on a screen.
        place = next(index for index, pile in enumerate(before) if pile.name in names)
        table.insert(place, Pile(move.cards, move.value, seat, is_multiple(move)))
    return tuple(table)


def check_types(rules: object, seats: object) -> None:
    """Raise TypeError, saying what to pass, unless these are rules and a number of seats."""
    if not isinstance(rules, Rules):
        raise TypeError(f'Pass Rules, such as Rules.preset("standard"), not {rules!r}.')
    if not isinstance(seats, int):
        raise TypeError(f"Pass the number of seats, such as 2, not {seats!r}.")


def _two_each(seats: int, dealer: int) -> tuple[int, ...]:
    """Return the order in which two cards are dealt to each seat, from the dealer's left."""
    return tuple((dealer + 1 + card // 2) % seats for card in range(2 * seats))


def _owned_values(table: tuple[Pile, ...], seat: int) -> tuple[int, ...]:
    return tuple(sorted({pile.value for pile in table if pile.owner == seat and pile.value}))


def _replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """Return `items` with `item` in place of the one at `index`."""
    return (*items[:index], item, *items[index + 1 :])
