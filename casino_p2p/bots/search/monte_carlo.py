"""The search: race the candidate moves over the same guessed hands, dropping those left behind."""

import random
from dataclasses import dataclass
from math import fsum, sqrt
from operator import mul, sub
from statistics import fmean

from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.engine.weights import EAGER_SHARE
from casino_p2p.bots.search import evidence
from casino_p2p.bots.search.bundles import BundlePlayouts
from casino_p2p.bots.search.playout import Playouts, Takes
from casino_p2p.bots.search.ranking import RANKED, Alternative, Ranking
from casino_p2p.bots.search.worlds import World, Worlds
from casino_p2p.rules import Move

# Work is counted in play-out moves and never timed, so that a seed repeats whatever the load.
# The rate lies between a laptop's and a slow server's.
WORK_PER_SECOND = 100_000
# A move costs more where more cards add up: under `royal`, and with each loose card beyond these.
ROYAL_COST = 1.3
ROOMY = 6
CROWD_COST = 0.1
FIRST_WORLDS = 24
# A move is dropped when it is this many standard errors short of gaining NEGLIGIBLE points.
SURE = 2.5
NEGLIGIBLE = 0.02
# A swing that a few worlds may not have shown yet, such as losing Big Casino.
UNSEEN_SWING = 3.0
# A loss counts against a played move when it stands this many standard errors clear of zero.
PROVEN = 3.0
ROLLOUTS = 100

Trial = tuple[World, bool]  # and whether the opponents are eager


@dataclass(frozen=True, slots=True)
class Gap:
    """How far one move is ahead of another, in points, with its standard error."""

    mean: float
    error: float


class Search:
    def __init__(self, observation: Observation, rng: random.Random) -> None:
        self._observation = observation
        self._playouts: Playouts | BundlePlayouts
        if observation.rules.has_bundles:
            self._playouts, known = BundlePlayouts(observation), {}
        else:
            self._playouts = Playouts(observation)
            known = evidence.likelihoods(self._playouts)
        self._worlds = Worlds(observation, known, rng)
        crowd = max(0, observation.loose.bit_count() - ROOMY)
        each_move = (ROYAL_COST if observation.rules.royal else 1) * (1 + CROWD_COST * crowd)
        self._cost = self._playouts.length * each_move
        self._results: dict[Move, dict[Trial, float]] = {}
        # Traps tempt only the two-seat scores. Elsewhere eager opponents just thin the samples.
        self._wary = observation.position.seats == 2 and not observation.rules.has_bundles
        self._drawn = 0
        self.work = 0.0

    def best(self, think: float) -> Move:
        return self._race(think)[0]

    def ranking(self, think: float) -> Ranking:
        return _top(self._estimates(think))

    def _estimates(self, think: float) -> dict[Move, float]:
        """Each move's expected lead, the race's winner first."""
        leader, results = self._race(think)
        ahead = results[leader] or self._run(leader, self._draw(FIRST_WORLDS))
        estimates = {leader: fmean(ahead)}
        for move, mine in results.items():
            if move != leader:
                # A dropped move met only the first worlds, so it is compared on those.
                estimates[move] = estimates[leader] - max(0.0, _gap(ahead[: len(mine)], mine).mean)
        return estimates

    def _race(self, think: float) -> tuple[Move, dict[Move, list[float]]]:
        """The winner, and each move's result in every world until it was dropped."""
        limit = self.work + think * WORK_PER_SECOND
        results: dict[Move, list[float]] = {move: [] for move in self._playouts.candidates()}
        values = results
        leader, count = next(iter(values)), FIRST_WORLDS
        while len(values) > 1 and count >= 1:
            worlds = self._draw(count)
            for move, so_far in values.items():
                so_far += self._run(move, worlds)
            leader = max(values, key=lambda move: fsum(values[move]))
            ahead = values[leader]
            values = {
                move: mine
                for move, mine in values.items()
                if move is leader or _may_be_better(_gap(mine, ahead))
            }
            affordable = (limit - self.work) / (len(values) * self._cost)
            count = int(min(max(FIRST_WORLDS, len(ahead) / 2), affordable))
        return leader, results

    def judge(self, played: Move, think: float) -> tuple[Ranking, float]:
        """The best moves, and how far the first is clearly ahead of `played`."""
        estimates = self._estimates(think * 0.7)
        best = next(iter(estimates))
        if best == played:
            return _top(estimates), 0.0
        gap = self.gap(best, played, think * 0.3)
        estimates[played] = estimates[best] - max(0.0, gap.mean)
        return _top(estimates), gap.mean if gap.mean > PROVEN * gap.error else 0.0

    def rollouts(self, *moves: Move) -> list[list[Takes]]:
        """For each move, how the rest of the round goes against each of the same guessed hands."""
        trials = self._draw(ROLLOUTS)
        rollouts: list[list[Takes]] = [[[] for _ in trials] for _ in moves]
        for move, each in zip(moves, rollouts, strict=True):
            for trial, takes in zip(trials, each, strict=True):
                self._playouts.run(self._observation.scored_move(move), *trial, takes)
        return rollouts

    def gap(self, first: Move, second: Move, think: float) -> Gap:
        """Measured on fresh worlds: those that made a move the leader flatter it."""
        affordable = int(think * WORK_PER_SECOND / (2 * self._cost))
        worlds = self._draw(max(FIRST_WORLDS, min(affordable, 4000)))
        return _gap(self._run(first, worlds), self._run(second, worlds))

    def _draw(self, count: int) -> list[Trial]:
        self.work += count * (self._observation.position.seats - 1)
        self._drawn += count
        numbers = range(self._drawn - count, self._drawn)
        return [
            (self._worlds.draw(), self._wary and not n % round(1 / EAGER_SHARE)) for n in numbers
        ]

    def _run(self, move: Move, worlds: list[Trial]) -> list[float]:
        scored, results = self._observation.scored_move(move), self._results.setdefault(move, {})
        for world in worlds:
            if world not in results:
                results[world] = self._playouts.run(scored, *world)
                self.work += self._cost
        return [results[world] for world in worlds]


def _top(estimates: dict[Move, float]) -> Ranking:
    ranked = sorted(estimates, key=lambda move: -estimates[move])
    return tuple(Alternative(move, estimates[move]) for move in ranked[:RANKED])


def _gap(first: list[float], second: list[float]) -> Gap:
    gaps = list(map(sub, first, second))
    count = len(gaps)
    mean = fsum(gaps) / count
    spread = max(0.0, fsum(map(mul, gaps, gaps)) - count * mean * mean)
    return Gap(mean, sqrt(spread + UNSEEN_SWING**2) / count)


def _may_be_better(gap: Gap) -> bool:
    return gap.mean + SURE * gap.error > NEGLIGIBLE
