"""Challenges, and the prover's randomness. Both hash a label, a context and a whole statement."""

import hashlib
import hmac
from collections.abc import Sequence
from itertools import count
from typing import TypeAlias

import msgpack

from casino_p2p.deck.group import Point, Scalar

Hashable: TypeAlias = int | bytes | str | Point | Scalar | Sequence["Hashable"]


def _element_bytes(element: Point | Scalar) -> bytes:
    return element.data


def digest(label: str, *parts: Hashable) -> bytes:
    """SHA-512 of one msgpack array, so that no two inputs share their bytes."""
    packed = msgpack.packb([f"casino-p2p/1/{label}", *parts], default=_element_bytes)
    return hashlib.sha512(packed).digest()


def challenge(label: str, *parts: Hashable) -> Scalar:
    return Scalar.reduce(digest(label, *parts))


class Coins:
    """A secret stream that is fixed by a key and by everything it will be used to prove.

    Answering two challenges with one nonce gives the secret away. Here the same nonce can only
    come back with the same statement, and so with the same challenge.
    """

    def __init__(self, secret: bytes, label: str, *parts: Hashable) -> None:
        self._key = hmac.digest(secret, digest(f"coins/{label}", *parts), "sha512")
        self._drawn = count()

    def block(self) -> bytes:
        return hmac.digest(self._key, next(self._drawn).to_bytes(4, "big"), "sha512")

    def scalar(self) -> Scalar:
        return Scalar.reduce(self.block())

    def scalars(self, how_many: int) -> list[Scalar]:
        return [self.scalar() for _ in range(how_many)]

    def below(self, bound: int) -> int:
        """Exactly uniform: a draw from the uneven top of the range is thrown away."""
        while True:
            draw = int.from_bytes(self.block()[:4], "big")
            if draw < 2**32 - 2**32 % bound:
                return draw % bound

    def permutation(self, size: int) -> list[int]:
        order = list(range(size))
        for i in range(size - 1, 0, -1):
            j = self.below(i + 1)
            order[i], order[j] = order[j], order[i]
        return order
