"""Cards under ElGamal encryption to the sum of every seat's key."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from casino_p2p.deck.group import G, Point, Scalar


class Masked(NamedTuple):
    """(rG, M + rY)"""

    A: Point
    B: Point

    def remasked(self, rho: Scalar, Y: Point) -> "Masked":
        return Masked(self.A + rho @ G, self.B + rho @ Y)


Deck = Sequence[Masked]


@cache
def card_point(card: int) -> Point:
    return Scalar.of(card + 1) @ G


@cache
def _cards_by_point(size: int) -> dict[Point, int]:
    return {card_point(card): card for card in range(size)}


def card_at(M: Point, size: int) -> int | None:
    """The card that an unmasked point stands for, if any."""
    return _cards_by_point(size).get(M)


def first_deck(Y: Point, size: int) -> Deck:
    return tuple(Masked(G, card_point(card) + Y) for card in range(size))
