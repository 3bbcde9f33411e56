"""One move of a play-out in the bots' search, in single multiplications.

The time includes listing and scoring the moves, and the evaluation that ends each play-out.
"""

import os
import random
import time
from statistics import median

from nacl import bindings

from casino_p2p import bots
from casino_p2p.bots.playout import Playouts
from casino_p2p.bots.sight import Sight
from casino_p2p.bots.worlds import Worlds
from casino_p2p.rules import LocalGame, Rules

GOAL = 0.15
DEALS = 15
WORLDS = 100


def multiplication(count: int = 200) -> float:
    scalar = bindings.crypto_core_ed25519_scalar_reduce(os.urandom(64))
    point = bindings.crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.process_time()
    for _ in range(count):
        bindings.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.process_time() - start) / count


def playout_move(rng: random.Random) -> float:
    """Seconds a move, playing out every listed move at the start of each round of one deal."""
    game, seconds, moves = LocalGame(Rules.preset("standard"), 2, rng), 0.0, 0
    while game.position.result is None:
        if game.position.hand_sizes == (4, 4) and not game.position.last:
            sight = Sight(game.view())
            playouts = Playouts(sight)
            dealer = Worlds(sight, {}, rng)
            worlds = [dealer.draw() for _ in range(WORLDS)]
            start = time.process_time()
            for option in playouts.options():
                for world in worlds:
                    playouts.run(option, world)
                moves += WORLDS * (playouts.length - 1)  # the first move is given, not listed
            seconds += time.process_time() - start
        game.play(bots.choose(game.view(), "normal", rng))
    return seconds / moves


def main() -> None:
    rng = random.Random(7)
    pairs = [(playout_move(rng), multiplication()) for _ in range(DEALS)]
    ratio = median(move / single for move, single in pairs)
    move, single = (median(column) * 1e6 for column in zip(*pairs, strict=True))
    print(
        f"play-out move: {ratio:.3f} multiplications (goal at most {GOAL}); "
        f"{move:.1f} µs against {single:.1f} µs, median of {DEALS} deals"
    )


if __name__ == "__main__":
    main()
