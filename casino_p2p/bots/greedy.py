"""The baseline: takes the most points, then the most cards, or else trails its cheapest card."""

from itertools import islice

from casino_p2p.bots.engine.observation import MOVES_READ
from casino_p2p.rules import Move, Position, View
from casino_p2p.rules.cards import SPADES


def choose(view: View) -> Move:
    moves, points = list(islice(view.legal_moves(), MOVES_READ)), view.position.rules.card_points
    if takes := [move for move in moves if move.kind == "take"]:
        return max(takes, key=lambda move: _gain(view.position, move))
    trails = [move for move in moves if move.kind == "trail"]
    return min(
        trails, key=lambda move: (points(move.card), move.card.suit == SPADES, move.card.rank)
    )


def _gain(position: Position, move: Move) -> tuple[int, int, int]:
    if position.rules.has_bundles:
        stolen = [position.captured[pile.owner] for pile in move.piles if pile.owner is not None]
        return 0, len(move.cards) + sum(len(bundle) - 1 for bundle in stolen), 0
    sweep = position.sweeps_score and len(move.piles) == len(position.table)
    points = sum(map(position.rules.card_points, move.cards)) + sweep
    return points, len(move.cards), sum(card.suit == SPADES for card in move.cards)
