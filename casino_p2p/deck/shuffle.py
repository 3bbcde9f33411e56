"""Shuffles a deck, and proves that no card was added, lost or changed.

The proof is that of Terelius and Wikström. A shuffle sets out_i = in_pi(i) + (rho_i G, rho_i Y).
Lists count from 0 here, and H_i is generator(i + 1).
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, reduce
from operator import mul
from typing import NamedTuple

from casino_p2p.deck.group import ONE, ZERO, G, Point, Scalar, dot, generator, total
from casino_p2p.deck.hashing import Coins, HashInput, challenge, digest
from casino_p2p.deck.masking import Deck, first_deck, first_deck_sums
from casino_p2p.deck.one_of import BadProof

#: The built-in `map`, or a thread pool's `map` to share the work between threads.
MapFunction = Callable[..., Iterable[Point]]


class Proof(NamedTuple):
    """A shuffle's proof: the commitments C and D, the challenge e, and the responses s, a, b."""

    C: Sequence[Point]
    D: Sequence[Point]
    e: Scalar
    s: Sequence[Scalar]
    a: Sequence[Scalar]
    b: Sequence[Scalar]


class Witness(NamedTuple):
    """The secrets of one shuffle: the permutation, and the scalar that remasks each card."""

    pi: Sequence[int]
    rho: Sequence[Scalar]

    def __repr__(self) -> str:
        return "Witness(...)"

    def apply(self, Y: Point, before: Deck) -> Deck:
        """Return the shuffled deck."""
        return tuple(before[j].remasked(r, Y) for j, r in zip(self.pi, self.rho, strict=True))


def draw(context: HashInput, Y: Point, before: Deck, secret: bytes) -> Witness:
    """Choose a random shuffle of `before`. The same arguments always give the same one."""
    coins = Coins(secret, "mix", context, Y, before)
    return Witness(coins.permutation(len(before)), coins.scalars(len(before)))


def _generators(size: int) -> tuple[Point, list[Point]]:
    """Return H, and one H_i for each card."""
    return generator(0), [generator(i + 1) for i in range(size)]


@cache
def _generator_sum(size: int) -> Point:
    """Return the sum of the H_i."""
    return total(_generators(size)[1])


def weights(statement: bytes, size: int) -> list[Scalar]:
    """Return the challenges u_j, one for each card."""
    return [challenge("shuffle/weight", statement, j) for j in range(size)]


def inner(left: Sequence[Scalar], right: Sequence[Scalar]) -> Scalar:
    """Return the inner product of two lists of scalars."""
    return sum((x * y for x, y in zip(left, right, strict=True)), ZERO)


def prove(
    context: HashInput, Y: Point, before: Deck, after: Deck, witness: Witness, secret: bytes
) -> Proof:
    """Return a proof that `after` is a shuffle of `before`."""
    pi, rho = witness
    size = len(before)
    H, Hs = _generators(size)
    coins = Coins(secret, "shuffle", context, Y, before, after, pi, rho)
    r, d = coins.scalars(size), coins.scalars(size)
    w, wa, wb = coins.scalars(4), coins.scalars(size), coins.scalars(size)

    C = [r_j @ G for r_j in r]
    for i, j in enumerate(pi):
        C[j] += Hs[i]
    statement = digest("shuffle/statement", context, Y, before, after, C)
    u = weights(statement, size)
    v = [u[j] for j in pi]

    # `chain` holds the T'_i. Tracking D_i as R_i G + U_i H saves a slow multiplication for each.
    D, chain = [], []
    R, U = ZERO, ONE
    for i in range(size):
        chain.append((wa[i] + wb[i] * R) @ G + (wb[i] * U) @ H)
        R = d[i] + v[i] * R
        U = v[i] * U
        D.append(R @ G + U @ H)
    T = [
        w[0] @ G,
        w[1] @ G,
        w[2] @ G + dot(wb, Hs),
        dot(wb, (card.A for card in after)) - w[3] @ G,
        dot(wb, (card.B for card in after)) - w[3] @ Y,
    ]
    e = challenge("shuffle", statement, D, T, chain)

    def responses(nonces: Sequence[Scalar], secrets: Sequence[Scalar]) -> list[Scalar]:
        return [nonce - e * x for nonce, x in zip(nonces, secrets, strict=True)]

    s = responses(w, [sum(r, ZERO), R, inner(r, u), inner(rho, v)])
    return Proof(C, D, e, s, responses(wa, d), responses(wb, v))


def _input_sums(
    u: Sequence[Scalar], Y: Point, before: Deck, map_function: MapFunction
) -> Iterable[Point]:
    """Return the sums of u_j A_j and of u_j B_j over the deck that was shuffled."""
    # Everything here is public, so it does no harm that one way is quicker.
    if before == first_deck(Y, len(before)):
        return first_deck_sums(u, Y)
    As, Bs = zip(*before, strict=True)
    return map_function(dot, [u, u], [As, Bs])


def commitments(
    statement: bytes,
    Y: Point,
    before: Deck,
    after: Deck,
    proof: Proof,
    map_function: MapFunction = map,
) -> tuple[list[Point], list[Point]]:
    """Return the T and T' that the prover must have hashed, if its responses are correct."""
    C, D, e, s, a, b = proof
    H, Hs = _generators(len(before))
    u = weights(statement, len(before))

    def chain_commitment(D_i: Point, a_i: Scalar, b_i: Scalar, previous: Point) -> Point:
        return e @ D_i + a_i @ G + b_i @ previous

    new_As, new_Bs = zip(*after, strict=True)
    uC, bH, bA, bB = map_function(dot, [u, b, b, b], [C, Hs, new_As, new_Bs])
    uA, uB = _input_sums(u, Y, before, map_function)
    T = [
        e @ (total(C) - _generator_sum(len(before))) + s[0] @ G,
        e @ (D[-1] - reduce(mul, u) @ H) + s[1] @ G,
        e @ uC + s[2] @ G + bH,
        e @ uA + bA - s[3] @ G,
        e @ uB + bB - s[3] @ Y,
    ]
    # `map` would stop silently at the end of the shortest list, where the strict `zip` raises.
    steps = zip(D, a, b, [H, *D[:-1]], strict=True)
    return T, list(map_function(chain_commitment, *zip(*steps, strict=True)))


def verify(
    context: HashInput,
    Y: Point,
    before: Deck,
    after: Deck,
    proof: Proof,
    map_function: MapFunction = map,
) -> None:
    """Raise BadProof unless the proof shows that `after` is a shuffle of `before`."""
    C, D, e, s, a, b = proof
    # With a short list the chain would stop early, and a deck with duplicates would pass.
    if len(s) != 4 or any(len(items) != len(before) for items in (after, C, D, a, b)):
        raise BadProof("the proof has the wrong length")
    statement = digest("shuffle/statement", context, Y, before, after, C)
    T, chain = commitments(statement, Y, before, after, proof, map_function)
    if e != challenge("shuffle", statement, D, T, chain):
        raise BadProof("the proof is false")
