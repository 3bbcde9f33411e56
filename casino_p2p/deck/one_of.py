"""Proof that S_i = x A_i for at least one pair, where X = xG, without saying which.

Chaum-Pedersen proofs, OR-composed after Cramer, Damgård and Schoenmakers.
"""

from collections.abc import Sequence

from casino_p2p.deck.group import ZERO, G, Point, Scalar
from casino_p2p.deck.hashing import Coins, Hashable, challenge

Pairs = Sequence[tuple[Point, Point]]
#: (e_i, s_i) for each pair.
Proof = Sequence[tuple[Scalar, Scalar]]


class BadProof(Exception):
    pass


def _challenge(label: str, context: Hashable, X: Point, pairs: Pairs, proof: Proof) -> Scalar:
    commitments = [
        (s @ G + e @ X, s @ A + e @ S) for (A, S), (e, s) in zip(pairs, proof, strict=True)
    ]
    return challenge(label, context, X, pairs, commitments)


def prove(
    label: str, context: Hashable, X: Point, pairs: Pairs, *, real: int, x: Scalar, secret: bytes
) -> Proof:
    # Every branch is simulated alike, so the time taken does not tell which is real.
    coins = Coins(secret, label, context, X, pairs, real)
    proof = [(coins.scalar(), coins.scalar()) for _ in pairs]
    gap = _challenge(label, context, X, pairs, proof) - sum((e for e, _ in proof), ZERO)
    # Only on a true pair can x move (e, s) without moving the commitments.
    e, s = proof[real]
    proof[real] = (e + gap, s - gap * x)
    return proof


def verify(label: str, context: Hashable, X: Point, pairs: Pairs, proof: Proof) -> None:
    """With no pairs every proof is false, since an empty sum is not the challenge."""
    # One surplus e_i could make up any sum.
    if len(proof) != len(pairs):
        raise BadProof("the proof has the wrong length")
    if sum((e for e, _ in proof), ZERO) != _challenge(label, context, X, pairs, proof):
        raise BadProof("the proof is false")
