"""The searcher."""

import random
from contextlib import suppress

from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.search import endgame, lookahead
from casino_p2p.bots.search.monte_carlo import Search
from casino_p2p.rules import Move

# However short the thinking time, the last round gets this many seconds' work to be exact in.
# It usually needs a tenth of a second.
ENDGAME_THINK = 2.0


def choose(observation: Observation, rng: random.Random, think: float) -> Move:
    if endgame.applies(observation):
        with suppress(endgame.TooLarge):
            return endgame.Endgame(observation, max(think, ENDGAME_THINK)).best()[0]
    return searcher(observation, rng).best(think)


def searcher(observation: Observation, rng: random.Random) -> lookahead.Lookahead | Search:
    """The network's search where it knows the game, and play-outs everywhere else."""
    return (
        lookahead.Lookahead(observation, rng)
        if lookahead.applies(observation)
        else Search(observation, rng)
    )
