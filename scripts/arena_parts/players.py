"""The arena's own players: the three levels and the greedy baseline."""

import random

from casino_p2p import bots
from casino_p2p.bots.masks import SPADES, mask_of, points
from casino_p2p.rules import Move, Position, View

NAMES = ("greedy", *bots.LEVELS)


def choose(name: str, view: View, rng: random.Random, think: float) -> Move:
    return greedy(view) if name == "greedy" else bots.choose(view, name, rng, think)


def greedy(view: View) -> Move:
    """Takes the most points, then the most cards; never builds; else trails its cheapest card."""
    moves = list(view.legal_moves())
    if takes := [move for move in moves if move.kind == "take"]:
        return max(takes, key=lambda move: _gain(view.position, move))
    return min((move for move in moves if move.kind == "trail"), key=_price)


def _gain(position: Position, move: Move) -> tuple[int, int, int]:
    if position.rules.game == "bundles":
        stolen = [position.captured[pile.owner] for pile in move.piles if pile.owner is not None]
        return 0, len(move.cards) + sum(len(bundle) - 1 for bundle in stolen), 0
    cards = mask_of(move.cards)
    sweep = position.rules.sweeps and len(move.piles) == len(position.table)
    return points(cards) + sweep, len(move.cards), (cards & SPADES).bit_count()


def _price(move: Move) -> tuple[int, bool, int]:
    card = 1 << move.card
    return points(card), bool(card & SPADES), move.card.rank
