"""A position as one seat sees it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from .cards import Card
from .judge import judge
from .listing import legal_moves
from .moves import Move
from .options import Rules
from .position import Position, Turn
from .typed_move import parse_move
from .typed_table import imagine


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
        """Seat 0 to move with a typed hand and table. Teams and bundles can add seats.

        Raises UnreadableMove, also for a position that these rules cannot reach, or AmbiguousMove.
        """
        position, cards = imagine(rules, hand, table, seats)
        return View(position, 0, cards)

    def legal_moves(self, card: Card | None = None) -> Iterator[Move]:
        """Every legal move, or those that play `card`, lazily and once each. None out of turn.

        Each card's takes come largest first. The first 1,000 moves show every card that can be
        played, with each kind of move and each value of build that it has.
        """
        due = self.position.due
        if not isinstance(due, Turn) or due.seat != self.seat:
            return iter(())
        cards = [each for each in self.hand if card is None or each == card]
        return legal_moves(self.position, self.seat, self.hand, cards)

    def check(self, move: Move) -> None:
        """Raise IllegalMove unless this seat may make `move` now."""
        judge(self.position, self.position.mover(self.seat), move, self.hand)

    def parse(self, text: str) -> Move:
        """The legal move that `text` means. Raises UnreadableMove, AmbiguousMove or IllegalMove."""
        return parse_move(self.position, self.seat, self.hand, text)
