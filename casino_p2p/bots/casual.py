"""A family player: knows what scores, but misses the longer sums and does not always look ahead."""

import random

from casino_p2p.bots import easy, normal
from casino_p2p.bots.engine.moves import ScoredMove
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.rules import Move

# The most piles that it sees together, drawn afresh at each turn.
SPANS = (1, 2, 2, 2, 3)
# How often it asks what the next seat could do in reply.
CARE = 0.3
# How often it fails to see what a card in its hand could do.
OVERLOOKS = 0.1


def choose(observation: Observation, rng: random.Random) -> Move:
    careful = rng.random() < CARE
    if observation.rules.has_bundles:
        return normal.choose(observation) if careful else easy.choose(observation.view, rng)
    span, moves = rng.choice(SPANS), observation.distinct_moves()
    overlooked = [card for card in observation.view.hand if rng.random() < OVERLOOKS]
    seen = [move for move in moves if len(move.piles) <= (move.card not in overlooked) * span]

    def at_a_glance(scored: ScoredMove) -> float:
        """Any take beats any build, and only a card that scores seems worth keeping."""
        _, card, loose, _, won = scored
        if won:
            return 2 + observation.worth.capture_value[won]
        return rng.random() - observation.worth.points[card] if loose & card else 1

    value = normal.Counter(observation).value if careful else at_a_glance
    return max(seen or moves, key=lambda move: value(observation.scored_move(move)))
