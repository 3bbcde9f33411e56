"""A game with open hands in one process, for trying bots and rules. It proves nothing."""

from __future__ import annotations

import random

from .cards import DECK, Card
from .moves import Move
from .options import Rules
from .position import Dealing, Position
from .view import View


class LocalGame:
    """Deals by itself, so `position.due` is always a Turn or Over.

    `rng` is used for one shuffle a deal and nothing else, so equal seeds give equal deals.
    """

    def __init__(self, rules: Rules, seats: int, rng: random.Random, dealer: int = 0) -> None:
        self.position = Position.start(rules, seats, dealer)
        self.hands: list[list[Card]] = [[] for _ in range(seats)]
        self._rng = rng
        self._deck: list[Card] = []
        self._deal()

    def view(self, seat: int | None = None) -> View:
        """What `seat` sees; by default, the seat in turn."""
        if seat is None:
            seat = self.position.mover()
        return View(self.position, seat, self.hands[seat])

    def play(self, move: Move) -> None:
        """Make `move` for the seat in turn. Raises IllegalMove, and then changes nothing."""
        view = self.view()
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
            (table if seat is None else self.hands[seat]).append(self._deck.pop())
        self.position = self.position.dealt(table)
