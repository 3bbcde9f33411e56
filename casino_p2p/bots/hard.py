"""The searcher."""

import random
from contextlib import suppress

from casino_p2p.bots.engine.observation import Sight
from casino_p2p.bots.search import endgame, lookahead
from casino_p2p.bots.search.monte_carlo import Search
from casino_p2p.rules import Move

# However short the thinking time, the last round gets this many seconds' work to be exact in.
# It usually needs a tenth of a second.
ENDGAME_THINK = 2.0


def choose(sight: Sight, rng: random.Random, think: float) -> Move:
    if endgame.applies(sight):
        with suppress(endgame.TooLarge):
            return endgame.Endgame(sight, max(think, ENDGAME_THINK)).best()[0]
    return searcher(sight, rng).best(think)


def searcher(sight: Sight, rng: random.Random) -> lookahead.Lookahead | Search:
    """The network's search where it knows the game, and play-outs everywhere else."""
    return lookahead.Lookahead(sight, rng) if lookahead.applies(sight) else Search(sight, rng)
