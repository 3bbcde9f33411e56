"""Sets of cards as integers: card `c` is bit `c`, so each rank has one nibble, spade lowest."""

from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")

DECK = (1 << 52) - 1
SPADES = DECK // 15
ACES = 15
BIG_CASINO = 1 << 38
LITTLE_CASINO = 1 << 4
HIGH_ACE = 14

# Indexed by value, up to the highest that a card can take as: see `Values.in_hand`.
OF_VALUE = (0, *(15 << 4 * rank for rank in range(16)))
UP_TO = tuple((1 << 4 * value) - 1 for value in range(17))


class Memo(dict[K, V], Generic[K, V]):
    """A function's results by subscript: faster than `lru_cache`, and emptied when full."""

    def __init__(self, compute: Callable[[K], V], limit: int = 20_000) -> None:
        self._compute = compute
        self._limit = limit

    def __missing__(self, key: K) -> V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._compute(key)
        return value


def mask_of(cards: Iterable[int]) -> int:
    return sum(1 << card for card in cards)


def bits(mask: int) -> Iterator[int]:
    """Each card of the set, as a set of one."""
    while mask:
        bit = mask & -mask
        yield bit
        mask ^= bit


def rank_of(bit: int) -> int:
    return bit.bit_length() + 3 >> 2


def rank_counts(mask: int) -> int:
    """How many cards of each rank, in that rank's nibble."""
    pairs = mask - (mask >> 1 & 0x5555555555555)
    return (pairs & 0x3333333333333) + (pairs >> 2 & 0x3333333333333)


def _alike(cards: int) -> tuple[int, ...]:
    """The cards of one rank, with one standing in for the plain ones, so that worlds recur."""
    plain = cards & ~(SPADES | BIG_CASINO)
    return tuple(plain & -plain if card & plain else card for card in bits(cards))


ALIKE = Memo(_alike)
