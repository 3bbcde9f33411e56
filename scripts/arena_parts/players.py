"""Who can sit in the arena: the three levels, the greedy baseline, and outside programs."""

import random

from casino_p2p import bots
from casino_p2p.bots.masks import SPADES, mask_of, points
from casino_p2p.rules import Move, Position, View

NAMES = ("greedy", *bots.LEVELS)


class Player:
    """One seat for one game."""

    def choose(self, view: View) -> Move:
        raise NotImplementedError

    def begin(self, view: View) -> None:
        """The first cards have been dealt."""

    def observe(self, before: View, move: Move, after: View) -> None:
        """Any seat has moved, and any cards due have been dealt."""

    def close(self) -> None:
        """The game is over, or broken off."""


class Level(Player):
    def __init__(self, level: str, rng: random.Random, think: float) -> None:
        self.level, self.rng, self.think = level, rng, think

    def choose(self, view: View) -> Move:
        return bots.choose(view, self.level, self.rng, self.think)


class Greedy(Player):
    """Takes the most points, then the most cards, never builds, else trails its cheapest card."""

    def choose(self, view: View) -> Move:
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


def make(name: str, rng: random.Random, think: float) -> Player:
    return Greedy() if name == "greedy" else Level(name, rng, think)
