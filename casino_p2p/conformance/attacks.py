"""False proofs that pass a checker which pairs up lists without comparing their lengths."""

from functools import reduce
from operator import mul

from casino_p2p.deck import shuffle
from casino_p2p.deck.group import ONE, ZERO, G, Point, dot, generator
from casino_p2p.deck.hashing import Coins, challenge, digest
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.payloads import Share, Shuffle
from casino_p2p.referee.referee import Referee


def share_with_surplus(me: Keyholder, referee: Referee, A: Point) -> Share:
    """A false share. Its one branch is simulated, and a second makes up the sum."""
    X, S = me.deal_key(referee) @ G, me.deal_key(referee) @ A + G
    e, s = Coins(me.coins, "surplus", A).scalars(2)
    commitments = [(s @ G + e @ X, s @ A + e @ S)]
    wanted = challenge("share", referee.context(me.seat(referee)), X, [(A, S)], commitments)
    return Share(S, [(e, s), (wanted - e, ZERO)])


def duplicate(me: Keyholder, referee: Referee, links: int) -> Shuffle:
    """A deck with one card twice. Only the chain's last link is false; `a` covers `links` links."""
    context, Y, before = referee.context(me.seat(referee)), referee.deal.Y, referee.deal.deck
    size, coins = len(before), Coins(me.coins, "duplicate", context)
    pi, w = [0, *range(size - 1)], coins.scalars(4)
    rho, r, d, wa, wb = (coins.scalars(size) for _ in range(5))
    after = shuffle.Witness(pi, rho).apply(Y, before)
    H, *Hs = map(generator, range(size + 1))
    C = [r_j @ G for r_j in r]
    for i, j in enumerate(pi):
        C[j] += Hs[i]
    statement = digest("shuffle/statement", context, Y, before, after, C)
    u = shuffle.weights(statement, size)
    v = [u[j] for j in pi]
    D = [H]
    for i in range(size - 1):
        D.append(d[i] @ G + v[i] @ D[-1])
    D.append(G + reduce(mul, u) @ H)
    T = [
        w[0] @ G,
        w[1] @ G,
        w[2] @ G + dot(wb, Hs),
        dot(wb, (card.A for card in after)) - w[3] @ G,
        dot(wb, (card.B for card in after)) - w[3] @ Y,
    ]
    e = challenge("shuffle", statement, D[1:], T, [wa[i] @ G + wb[i] @ D[i] for i in range(links)])
    secrets = [sum(r, ZERO), ONE, shuffle.inner(r, u), shuffle.inner(rho, v)]
    s = [nonce - e * x for nonce, x in zip(w, secrets, strict=True)]
    a = [wa[i] - e * d[i] for i in range(links)]
    return Shuffle(after, shuffle.Proof(C, D[1:], e, s, a, [wb[i] - e * v[i] for i in range(size)]))
