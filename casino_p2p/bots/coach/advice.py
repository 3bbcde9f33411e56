"""The coach's two functions: suggesting a move, and judging one that was played.

Every reason, and every comparison that is not empty, is a `Message`, so it can be translated.
"""

import random
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from casino_p2p.bots import hard
from casino_p2p.bots.coach.comparison import compare, compare_close, compare_outcomes
from casino_p2p.bots.coach.reasons import reason_for
from casino_p2p.bots.engine.masks import mask_of
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.levels import check_think
from casino_p2p.bots.search import endgame
from casino_p2p.bots.search.ranking import Ranking
from casino_p2p.rules import Move, View

# A smaller loss may be only an error of the search, so it is not reported.
SMALLEST_COST = 0.2


@dataclass(frozen=True, slots=True)
class Hint:
    """A suggested move, with the reason for it."""

    move: Move
    reason: str
    comparison: str = ""
    """Why the most valuable take is clearly worse, if it is. Otherwise, for a trail, this says
    how the next best move compares."""
    alternatives: Ranking = ()
    """The best three moves, or as many as differ, with `move` first."""


@dataclass(frozen=True, slots=True)
class Assessment:
    """The coach's verdict on a played move.

    `cost` is the lead that the played move gave up against `best`, in expected points.

    When nothing was clearly better, `best` is the played move and `cost` is 0. A move that throws
    the game away in the last round of a two-seat deal costs at least 1.
    """

    best: Move
    cost: float
    reason: str
    """What is good about `best`."""
    comparison: str = ""
    """What the played move gave up or risked, and what `best` gains. Empty when `cost` is 0."""
    alternatives: Ranking = ()
    """The best three moves, or as many as differ. If there is a `cost`, `best` is the first."""


class _Verdict(NamedTuple):
    """The best moves, with the cost of the played move and the explanation of that cost."""

    ranking: Ranking
    cost: float = 0.0
    comparison: str = ""


def hint(view: View, think: float = 0.3) -> Hint:
    """Return the `hard` bot's best move, and the reason. A view always gets the same hint."""
    check_think(think)
    observation = Observation(view)
    ranking = _ranking(observation, think)
    move = ranking[0].move
    comparison = _why_not_biggest_take(observation, move, think / 2)
    # What a trail does is seldom plain from the move alone.
    if not comparison and move.kind == "trail" and len(ranking) > 1:
        comparison = _why_not_second(observation, ranking, think / 2)
    return Hint(move, reason_for(observation, move), comparison, ranking)


def assess(view: View, played: Move, think: float = 0.3) -> Assessment:
    """Judge `played` on what the seat could know. Raises IllegalMove if it was not legal."""
    check_think(think)
    observation = Observation(view)
    view.check(played)
    ranking, cost, comparison = _judge(observation, played, think)
    best = ranking[0].move if cost else played
    return Assessment(best, cost, reason_for(observation, best), comparison, ranking)


def _why_not_biggest_take(observation: Observation, move: Move, think: float) -> str:
    """Explain why the most valuable take is worse than `move`, if it clearly is."""
    takes = [each for each in observation.distinct_moves(limit=200) if each.kind == "take"]
    capture_value = observation.worth.capture_value
    tempting = max(takes, key=lambda each: capture_value[mask_of(each.cards)], default=move)
    if tempting == move:
        return ""
    verdict = _judge(observation, tempting, think)
    return verdict.comparison if verdict.ranking[0].move == move else ""


def _why_not_second(observation: Observation, ranking: Ranking, think: float) -> str:
    """Explain the gap between the best two moves, or say that they are close."""
    first, second = ranking[:2]
    close = compare_close(second.move, first.move)
    if endgame.applies(observation):
        with suppress(endgame.TooLarge):
            return _judge_exactly(observation, second.move, think).comparison or close
    if first.points - second.points < SMALLEST_COST:
        return close
    rollouts = hard.searcher(observation, random.Random(0)).rollouts(second.move, first.move)
    return compare(observation, second.move, first.move, rollouts)


def _solver(observation: Observation, think: float) -> endgame.Endgame:
    return endgame.Endgame(observation, 3 * max(think, hard.ENDGAME_THINK))


def _ranking(observation: Observation, think: float) -> Ranking:
    if endgame.applies(observation):
        with suppress(endgame.TooLarge):
            return _solver(observation, think).ranking()
    return hard.searcher(observation, random.Random(0)).ranking(think)


def _judge(observation: Observation, played: Move, think: float) -> _Verdict:
    if endgame.applies(observation):
        with suppress(endgame.TooLarge):
            return _judge_exactly(observation, played, think)
    search = hard.searcher(observation, random.Random(0))
    ranking, cost = search.judge(played, think)
    if cost < SMALLEST_COST:
        return _Verdict(ranking)
    best = ranking[0].move
    rollouts = search.rollouts(played, best)
    return _Verdict(ranking, cost, compare(observation, played, best, rollouts))


def _judge_exactly(observation: Observation, played: Move, think: float) -> _Verdict:
    solver = _solver(observation, think)
    ranking = solver.ranking()
    best = ranking[0].move
    best_value, played_value = solver.value(best), solver.value(played)
    if played_value == best_value:
        return _Verdict(ranking)
    best_lead, played_lead = endgame.lead_in(best_value), endgame.lead_in(played_value)
    # An outcome is positive if the game is won, negative if it is lost, and 0 if it goes on.
    best_outcome, played_outcome = best_value - best_lead, played_value - played_lead
    if played_outcome < best_outcome:
        # Throwing the game away is a mistake even when it gains on the deal.
        comparison = compare_outcomes(played, best, lost=played_outcome < 0, won=best_outcome > 0)
    else:
        rollouts = [[solver.takes_after(played)], [solver.takes_after(best)]]
        comparison = compare(observation, played, best, rollouts)
    return _Verdict(ranking, max(float(best_lead - played_lead), 1.0), comparison)
