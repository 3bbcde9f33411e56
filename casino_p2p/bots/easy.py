"""A beginner: sees pairs and simple sums, seldom builds, and does not mind what it lays down."""

import random
from itertools import islice

from casino_p2p.bots.engine.observation import MOVES_READ
from casino_p2p.rules import Move, View

MOST_PILES = 2
OVERLOOKS = 0.15
BUILDS = 0.3


def choose(view: View, rng: random.Random) -> Move:
    moves = list(islice(view.legal_moves(), MOVES_READ))
    # On a crowded table the first moves listed are all large ones, and any of them will do.
    takes, builds, trails = (
        [move for move in of_kind if len(move.piles) <= MOST_PILES] or of_kind
        for kind in ("take", "build", "trail")
        for of_kind in [[move for move in moves if move.kind == kind]]
    )
    obvious = any(pile.owner is not None for move in takes for pile in move.piles)
    if takes and (obvious or not trails or rng.random() >= OVERLOOKS):
        card = rng.choice(takes).card
        return max((move for move in takes if move.card == card), key=lambda move: len(move.cards))
    if builds and (not trails or rng.random() < BUILDS):
        return rng.choice(builds)
    return rng.choice(trails)
