"""Hints, and what a move cost."""

import random
from contextlib import suppress
from dataclasses import dataclass

from casino_p2p.bots import hard
from casino_p2p.bots.coach.comparison import compare, compare_ends
from casino_p2p.bots.coach.reasons import reason_for
from casino_p2p.bots.engine.masks import mask_of
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.levels import check_think
from casino_p2p.bots.search import endgame
from casino_p2p.rules import Move, View

# A smaller loss may be no more than the search's own habits.
SMALLEST_COST = 0.2


@dataclass(frozen=True, slots=True)
class Hint:
    """A good move, and why."""

    move: Move
    reason: str
    comparison: str = ""
    """Why not the take that wins most now, if that is another move and clearly worse."""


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
    comparison: str = ""
    """What the played move gave up or risked, and what `best` gains. Empty when `cost` is 0."""


def hint(view: View, think: float = 0.3) -> Hint:
    """The `hard` bot's move and a line on why. The same view always gets the same hint."""
    check_think(think)
    observation = Observation(view)
    move = hard.choose(observation, random.Random(0), think)
    takes = [each for each in observation.distinct_moves(limit=200) if each.kind == "take"]
    tempting = max(
        takes, key=lambda each: observation.worth.capture_value[mask_of(each.cards)], default=move
    )
    best, cost, comparison = (
        _judge(observation, tempting, think / 2) if tempting != move else (move, 0, "")
    )
    return Hint(move, reason_for(observation, move), comparison if cost and best == move else "")


def assess(view: View, played: Move, think: float = 0.3) -> Assessment:
    """Judge `played` on what the seat could know. Raises IllegalMove if it was not legal."""
    check_think(think)
    observation = Observation(view)
    view.check(played)
    best, cost, comparison = _judge(observation, played, think)
    return Assessment(best, cost, reason_for(observation, best), comparison)


def _judge(observation: Observation, played: Move, think: float) -> tuple[Move, float, str]:
    if endgame.applies(observation):
        with suppress(endgame.TooLarge):
            return _judge_exactly(observation, played, think)
    search = hard.searcher(observation, random.Random(0))
    best, cost = search.judge(played, think)
    if cost < SMALLEST_COST:
        return played, 0.0, ""
    return best, cost, compare(observation, played, best, search.rollouts(played, best))


def _judge_exactly(observation: Observation, played: Move, think: float) -> tuple[Move, float, str]:
    solver = endgame.Endgame(observation, 3 * max(think, hard.ENDGAME_THINK))
    best, value = solver.best()
    reached = solver.value(played)
    if reached == value:
        return played, 0.0, ""
    lead, short = endgame.lead_in(value), endgame.lead_in(reached)
    if reached - short < value - lead:
        # Throwing the game away is a mistake even when it gains on the deal.
        comparison = compare_ends(played, best, lost=reached < short, won=value > lead)
    else:
        comparison = compare(
            observation, played, best, [[solver.takes_after(each)] for each in (played, best)]
        )
    return best, max(float(lead - short), 1.0), comparison
