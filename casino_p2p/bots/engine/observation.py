"""A seat's view in masks, and moves between the rules' form and the lister's."""

from collections.abc import Iterable
from itertools import islice
from math import inf

from casino_p2p.bots.engine.lister import Lister
from casino_p2p.bots.engine.masks import DECK, SPADES, mask_of, rank_counts
from casino_p2p.bots.engine.moves import Build, Builds, ScoredMove
from casino_p2p.rules import DECK as CARDS
from casino_p2p.rules import Move, Pile, View

# The rules show every kind of move of every card within their first thousand.
MOVES_READ = 1000
NOBODY = -1

Turns = list[tuple[int, int, int]]  # seat, the size of its hand, the size of the next seat's


def turns_from(seat: int, sizes: list[int]) -> Turns:
    turns = []
    while any(sizes):
        following = (seat + 1) % len(sizes)
        if sizes[seat]:
            turns.append((seat, sizes[seat], sizes[following]))
            sizes[seat] -= 1
        seat = following
    return turns


def split_table(table: Iterable[Pile]) -> tuple[int, Builds]:
    loose = 0
    builds: Builds = ()
    for pile in table:
        if pile.value is None or pile.owner is None:
            loose |= 1 << pile.name
        else:
            builds += (Build(pile.value, mask_of(pile.cards), pile.owner, pile.multiple),)
    return loose, builds


def scored_move(move: Move, seat: int, loose: int, builds: Builds) -> ScoredMove:
    cards = mask_of(move.cards)
    card = 1 << move.card
    if move.kind == "trail":
        return ScoredMove(0.0, card, loose | card, builds, 0)
    builds = tuple([build for build in builds if not build.cards & cards])
    if move.value is None:
        return ScoredMove(0.0, card, loose & ~cards, builds, cards)
    total = move.card.rank + sum(pile.value or pile.name.rank for pile in move.piles)
    builds += (Build(move.value, cards, seat, total != move.value),)
    return ScoredMove(0.0, card, loose & ~cards, builds, 0)


class Observation:
    def __init__(self, view: View) -> None:
        if not isinstance(view, View):
            raise TypeError(f"Pass a View, such as game.view(), not a {type(view).__name__}.")
        position = view.position
        self.view, self.position, self.rules = view, position, position.rules
        self.seat = position.mover(view.seat)
        if not 1 <= len(view.hand) == position.hand_sizes[self.seat] <= 4:
            raise ValueError("A bot needs its seat's whole hand, which is one to four cards.")
        self.lister = Lister(position)
        self.values, self.worth = self.lister.values, self.lister.worth
        self.next_seat = (view.seat + 1) % position.seats
        self.hand = mask_of(view.hand)
        self.loose, builds = split_table(position.table)
        self.captured = [mask_of(cards) for cards in position.captured]
        on_table = self.loose + sum(build.cards for build in builds)
        self.unseen = DECK & ~(self.hand | on_table | sum(self.captured))
        # A position from `View.imagine` may give the others cards that are not left to give.
        self.hand_sizes, spare = list(position.hand_sizes), self.unseen.bit_count()
        for seat, size in enumerate(position.hand_sizes):
            if seat != self.seat:
                self.hand_sizes[seat] = min(size, spare)
                spare -= self.hand_sizes[seat]
        self.builds: Builds = tuple(
            build
            if build.owner == self.seat or self.may_hide(build.value)
            else build._replace(owner=NOBODY)
            for build in builds
        )

    def may_hide(self, value: int) -> int:
        """How many cards of this value the other hands and the stock hold."""
        return (self.unseen & self.values.holders[value]).bit_count()

    def short_of_winning(self, seat: int) -> float:
        """The points in scoring cards with which the side of `seat` would win at once."""
        position = self.position
        if not position.ends_at_once:
            return inf
        return self.rules.target - position.scores[seat] - position.points_so_far()[seat]

    @property
    def looks_to_last_round(self) -> bool:
        """Whether the next round is the last, and the unseen cards are enough to deal it."""
        position = self.position
        hidden = sum(position.hand_sizes) - self.hand.bit_count() + position.stock
        whole = self.unseen.bit_count() == hidden
        return whole and position.stock == 4 * position.seats and not self.rules.draw

    def turns(self) -> Turns:
        """This move and the rest of the round."""
        return turns_from(self.seat, self.hand_sizes.copy())

    def scored_move(self, move: Move) -> ScoredMove:
        return scored_move(move, self.seat, self.loose, self.builds)

    def move_of(self, scored: ScoredMove) -> Move:
        _, bit, loose, builds, won = scored
        card = CARDS[bit.bit_length() - 1]
        if loose & bit:
            return Move("trail", card)
        touched = won or builds[-1].cards
        piles = tuple([pile for pile in self.position.table if touched >> pile.name & 1])
        return Move("take", card, piles) if won else Move("build", card, piles, builds[-1].value)

    def distinct_moves(self, known: Iterable[Move] = (), limit: int = MOVES_READ) -> list[Move]:
        """`known` and the first legal moves; of those that differ only in suits, the richest."""
        richest: dict[object, Move] = {}
        worth = self.worth.capture_value
        for move in (*known, *islice(self.view.legal_moves(), limit)):
            card, cards = 1 << move.card, mask_of(move.cards)
            touched = cards ^ card
            key = (
                (move.kind, move.value, move.card.rank, card & SPADES, worth[card]),
                (rank_counts(touched & self.loose), touched & ~self.loose),
            )
            if key not in richest or worth[cards] > worth[mask_of(richest[key].cards)]:
                richest[key] = move
        return list(richest.values())
