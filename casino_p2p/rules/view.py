"""Defines `View`, a position as one seat sees it, and `LocalGame`, a game with open hands."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass

from casino_p2p.rules.cards import DECK, Card
from casino_p2p.rules.judge import judge
from casino_p2p.rules.listing import legal_moves
from casino_p2p.rules.moves import Move
from casino_p2p.rules.notation.typed_move import parse_move
from casino_p2p.rules.notation.typed_table import imagine
from casino_p2p.rules.options import Rules
from casino_p2p.rules.position import Dealing, Position, Turn, check_types
from casino_p2p.rules.sampling import deal_hidden


@dataclass(frozen=True, slots=True, init=False)
class View:
    """The public position, a seat, and that seat's hand."""

    position: Position
    seat: int
    hand: tuple[Card, ...]

    def __init__(self, position: Position, seat: int, hand: Iterable[Card]) -> None:
        object.__setattr__(self, "position", position)
        object.__setattr__(self, "seat", seat)
        object.__setattr__(self, "hand", tuple(hand))

    @staticmethod
    def imagine(rules: Rules, hand: str, table: str, seats: int = 2) -> View:
        """Return the view of seat 0, which is to move, with a typed hand and table.

        Teams and bundles can add more seats than `seats`. Raises AmbiguousMove, or UnreadableMove,
        which includes a position that cannot happen under these rules.
        """
        check_types(rules, seats)
        position, cards = imagine(rules, hand, table, seats)
        return View(position, 0, cards)

    def legal_moves(self, card: Card | str | None = None) -> Iterator[Move]:
        """Yield each legal move once, or only those that play `card`. Out of turn there are none.

        Each card's takes come largest first. The first 1,000 moves include every card that can be
        played, with each kind of move and each value of build that it has.
        """
        due = self.position.due
        if not isinstance(due, Turn) or due.seat != self.seat:
            return iter(())
        cards = [each for each in self.hand if card is None or each == Card(card)]
        return legal_moves(self.position, self.seat, self.hand, cards)

    def check(self, move: Move) -> None:
        """Raise IllegalMove unless this seat may make `move` now."""
        judge(self.position, self.position.mover(self.seat), move, self.hand)

    def parse(self, text: str) -> Move:
        """Return the legal move that `text` means.

        Raises UnreadableMove, AmbiguousMove or IllegalMove.
        """
        return parse_move(self.position, self.seat, self.hand, text)

    def sample(self, rng: random.Random | int) -> LocalGame:
        """Return a game that this seat could be in, with the cards it cannot see dealt at random.

        Raises ValueError for an imagined position that no dealing fits.
        """
        rng = as_random(rng)
        hands, stock = deal_hidden(self.position, self.seat, self.hand, rng)
        return LocalGame._from_state(self.position, hands, stock, rng)


class LocalGame:
    """A game with open hands and no cryptography, for trying out bots and rules.

    It deals automatically, so `position.due` is always a Turn or Over. `rng` is a random generator
    or a seed. It is used only to shuffle, once for each deal, so equal seeds give equal deals.
    """

    def __init__(self, rules: Rules, seats: int, rng: random.Random | int, dealer: int = 0) -> None:
        self.position = Position.start(rules, seats, dealer)
        self.hands: list[list[Card]] = [[] for _ in range(seats)]
        self._rng = as_random(rng)
        self._deck: list[Card] = []
        self._deal()

    @classmethod
    def _from_state(
        cls, position: Position, hands: list[list[Card]], deck: list[Card], rng: random.Random
    ) -> LocalGame:
        game = cls.__new__(cls)
        game.position, game.hands, game._deck, game._rng = position, hands, deck, rng
        game._deal()
        return game

    def copy(self) -> LocalGame:
        """Return an independent copy of this game, with the same cards to come."""
        # The system's generator and the module `random` cannot be copied, so they stay shared.
        rng = self._rng
        if isinstance(rng, random.Random) and not isinstance(rng, random.SystemRandom):
            rng = copy(rng)
        hands = [hand.copy() for hand in self.hands]
        return self._from_state(self.position, hands, self._deck.copy(), rng)

    __copy__ = copy

    def view(self, seat: int | None = None) -> View:
        """Return what `seat` sees. The default is the seat in turn."""
        if seat is None:
            seat = self.position.mover()
        elif seat not in range(self.position.seats):
            raise IndexError(f"Pass a seat from 0 to {self.position.seats - 1}, not {seat!r}.")
        return View(self.position, seat, self.hands[seat])

    def play(self, move: Move | str) -> None:
        """Make a move for the seat in turn. The move may be given as text.

        If it raises MoveError, the game is unchanged.
        """
        view = self.view()
        if isinstance(move, str):
            move = view.parse(move)
        view.check(move)
        self.position = self.position.play(move)
        self.hands[view.seat].remove(move.card)
        self._deal()

    def _deal(self) -> None:
        due = self.position.due
        if not isinstance(due, Dealing):
            return
        if due.fresh:
            self._deck = list(DECK)
            self._rng.shuffle(self._deck)
        table: list[Card] = []
        for seat in due.order:
            card = self._deck.pop()
            if seat is None:
                table.append(card)
            else:
                self.hands[seat].append(card)
        self.position = self.position.dealt(table)


def as_random(rng: random.Random | int) -> random.Random:
    """Return `rng` if it is a random generator, or a new generator if it is a seed."""
    if isinstance(rng, int):
        return random.Random(rng)
    # This is not `isinstance`, so that the module `random` itself is accepted too.
    if not hasattr(rng, "shuffle"):
        raise TypeError(f"Pass a random.Random, or a whole number to seed one, not {rng!r}.")
    return rng
