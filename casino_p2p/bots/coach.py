"""Hints, and what a move cost."""

import random
from contextlib import suppress
from dataclasses import dataclass

from casino_p2p.bots import endgame, hard
from casino_p2p.bots.levels import check_think
from casino_p2p.bots.reasons import reason_for
from casino_p2p.bots.search import Search
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import Move, View

# A loss counts when it stands this many standard errors clear of zero, and is no smaller than
# what the play-outs' own habits could account for.
SURE = 3.0
SMALLEST_COST = 0.1


@dataclass(frozen=True, slots=True)
class Hint:
    move: Move
    reason: str


@dataclass(frozen=True, slots=True)
class Assessment:
    """`cost` is the lead that the played move gave up against `best`, in expected points.

    When nothing was clearly better, `best` is the played move and `cost` is 0. A move that throws
    the game away in the last round of a two-seat deal costs at least 1.
    """

    best: Move
    cost: float
    reason: str
    """What is good about `best`."""


def hint(view: View, think: float = 0.3) -> Hint:
    """The `hard` bot's move and a line on why. The same view always gets the same hint."""
    check_think(think)
    sight = Sight(view)
    move = hard.choose(sight, random.Random(0), think)
    return Hint(move, reason_for(sight, move))


def assess(view: View, played: Move, think: float = 0.3) -> Assessment:
    """Judge `played` on what the seat could know. Raises IllegalMove if it was not legal."""
    check_think(think)
    view.check(played)
    sight = Sight(view)
    best, cost = _best_and_cost(sight, played, think)
    if cost < SMALLEST_COST:
        best, cost = played, 0.0
    return Assessment(best, cost, reason_for(sight, best))


def _best_and_cost(sight: Sight, played: Move, think: float) -> tuple[Move, float]:
    if endgame.applies(sight):
        with suppress(endgame.TooLarge):
            solver = endgame.Endgame(sight, 2 * max(think, hard.ENDGAME_THINK))
            best, value = solver.best()
            reached = solver.value(played)
            cost = float(endgame.lead_in(value) - endgame.lead_in(reached))
            # Throwing the game away is a mistake even when it gains on the deal.
            return best, max(cost, 1.0) if reached < value else 0.0
    search = Search(sight, random.Random(0))
    best = search.best(think * 0.7)
    if best == played:
        return best, 0.0
    gap = search.gap(best, played, think * 0.3)
    return best, gap.mean if gap.mean > SURE * gap.error else 0.0
