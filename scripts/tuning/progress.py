"""How far a training run has got, and how long the rest should take."""

from datetime import timedelta

import click
from tuning.stages import Stage


class Progress:
    """`phases` run one after another. Each has its stages, with how much of each is left."""

    def __init__(self, phases: list[list[Stage]], left: dict[Stage, int], jobs: int) -> None:
        self._phases, self._left, self._jobs = phases, left, jobs
        self._expected: dict[Stage, float] = dict.fromkeys(left, 0.0)
        self._taken: dict[Stage, float] = dict.fromkeys(left, 0.0)

    def advance(self, stage: Stage, step: range, seconds: float) -> None:
        self._left[stage] -= len(step)
        self._expected[stage] += len(step) * stage.seconds_each
        self._taken[stage] += seconds
        done = stage.total - self._left[stage]
        remaining = timedelta(seconds=round(self.seconds_left()))
        click.echo(f"{stage.name}: {done:,} of {stage.total:,}; about {remaining} left in all")

    def seconds_left(self) -> float:
        total = 0.0
        for phase in self._phases:
            seconds = {
                stage: self._left[stage] * stage.seconds_each * self._slowness(stage)
                for stage in phase
            }
            chains = [seconds[stage] for stage in phase if stage.chained]
            total += max([sum(seconds.values()) / self._jobs, *chains])
        return total

    def _slowness(self, stage: Stage) -> float:
        """Time taken over time expected: for this stage once it has begun, else for all so far."""
        if self._expected[stage]:
            return self._taken[stage] / self._expected[stage]
        expected = sum(self._expected.values())
        return sum(self._taken.values()) / expected if expected else 1.0
