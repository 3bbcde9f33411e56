"""Defines piles and moves, and how they are written."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter

from casino_p2p.rules.cards import Card, separator

KINDS = ("take", "build", "trail")
by_name = attrgetter("name")


@dataclass(frozen=True, slots=True)
class Pile:
    """One thing that a move can touch: a loose card, a build or a bundle.

    A build has a value and an owner. A bundle has an owner, and only its top card is in `cards`.
    """

    cards: tuple[Card, ...]
    value: int | None = None
    owner: int | None = None
    multiple: bool = False
    """Whether this is a build of several groups, which cannot be raised."""
    name: Card = field(init=False, repr=False, compare=False)
    """The lowest-numbered card, which stands for the pile in a record."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", min(self.cards))


@dataclass(frozen=True, slots=True)
class Move:
    """A played card, and the piles that it touches. Raising a build is a move of kind `build`."""

    kind: str
    card: Card
    piles: tuple[Pile, ...] = ()
    value: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "piles", tuple(sorted(self.piles, key=by_name)))

    @property
    def cards(self) -> tuple[Card, ...]:
        """The played card, then every card that it touches."""
        return (self.card, *[card for pile in self.piles for card in pile.cards])

    def text(self, style: str = "letters") -> str:
        verb = self.kind if self.value is None else f"{self.kind} {self.value}"
        return f"{verb} {cards_text(self.cards, style)}"

    def __str__(self) -> str:
        return self.text()


def raises(move: Move) -> bool:
    """Return whether `move` gives a build a new value."""
    return move.kind == "build" and any(pile.value not in (None, move.value) for pile in move.piles)


def cards_text(cards: Iterable[Card], style: str = "letters") -> str:
    """Return the cards as they are typed: `5C KD`."""
    return separator(style).join(card.text(style) for card in cards)


def table_text(piles: Iterable[Pile], style: str = "letters", me: int | None = None) -> str:
    """Return a table as it is typed: `5C KD [8: 6S 2D] [9 mine: 7H 2C]`.

    The piles that seat `me` owns are marked `mine`.
    """
    return separator(style).join(_pile_text(pile, style, me) for pile in piles)


def _pile_text(pile: Pile, style: str, me: int | None) -> str:
    cards = cards_text(pile.cards, style)
    if pile.owner is None:
        return cards
    label = "bundle" if pile.value is None else pile.value
    if pile.owner == me:
        return f"[{label} mine: {cards}]"
    return f"[{label}: {cards}]"
