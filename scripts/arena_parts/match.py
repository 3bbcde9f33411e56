"""Games between two kinds of player, in sets that share their cards, and what they add up to."""

import random
import time
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

import trio
from arena_parts import players
from arena_parts.programs import ProgramSeat

from casino_p2p.events import TableError
from casino_p2p.rules import LocalGame, Over, Rules

Z = NormalDist().inv_cdf(0.975)


@dataclass(frozen=True)
class Game:
    """How one game went for the challenger."""

    won: bool
    deals: int
    lead: float
    """Its points over all deals, less the mean of the other sides'."""
    seconds: list[float]
    """CPU time of each of its moves."""


@dataclass(frozen=True)
class Match:
    challenger: str
    opponent: str
    rules: Rules
    seats: int
    think: float
    seed: int

    @property
    def sides(self) -> int:
        return 2 if self.rules.teams else self.seats

    def play_set(self, number: int) -> list[Game]:
        """The same shuffles, with the challenger on each side in turn. Raises TableError."""
        try:
            return [trio.run(self._play, number, side) for side in range(self.sides)]
        except ExceptionGroup as group:
            if isinstance(group.exceptions[0], TableError):
                raise group.exceptions[0] from None
            raise

    async def _play(self, number: int, side: int) -> Game:
        game = LocalGame(self.rules, self.seats, random.Random(f"cards {self.seed} {number}"))
        seats, deals, lead, seconds = range(self.seats), 0, 0.0, []
        ours = [game.position.side(seat) == side for seat in seats]
        names = [self.challenger if ours[seat] else self.opponent for seat in seats]
        rngs = [random.Random(f"bot {self.seed} {number} {side} {seat}") for seat in seats]
        async with trio.open_nursery() as nursery:
            labels = [f"Seat {seat}" for seat in seats]
            programs = {
                seat: ProgramSeat(name.removeprefix("exec:"), game.view(seat), labels, nursery)
                for seat, name in enumerate(names)
                if name.startswith("exec:")
            }
            while not isinstance(game.position.due, Over):
                view, start = game.view(), time.process_time()
                if view.seat in programs:
                    move = await programs[view.seat].choose(view)
                else:
                    move = players.choose(names[view.seat], view, rngs[view.seat], self.think)
                if ours[view.seat]:
                    seconds.append(time.process_time() - start)
                before = {seat: game.view(seat) for seat in programs}
                game.play(move)
                for seat, program in programs.items():
                    program.observe(before[seat], move, game.view(seat))
                if (result := game.position.result) and result.deal > deals:
                    deals, points = result.deal, result.points[: self.sides]
                    lead += points[side] - (sum(points) - points[side]) / (self.sides - 1)
        return Game(side in game.position.due.winners, deals, lead, seconds)


def win_rate(sets: list[list[Game]]) -> tuple[float, float, float]:
    """The share won, and its 95% Wilson interval.

    Games of a set are not independent, so where the sets vary more than separate games would,
    the interval is that of correspondingly fewer games.
    """
    shares = [fmean(game.won for game in games) for games in sets]
    rate, count = fmean(shares), float(sum(map(len, sets)))
    if len(sets) > 1 and (spread := stdev(shares)):
        count = min(count, rate * (1 - rate) * len(sets) / spread**2)
    middle = (rate + Z * Z / (2 * count)) / (1 + Z * Z / count)
    half = Z * sqrt(rate * (1 - rate) / count + Z * Z / (4 * count**2)) / (1 + Z * Z / count)
    return rate, max(0.0, middle - half), min(1.0, middle + half)


def lead_per_deal(sets: list[list[Game]]) -> tuple[float, float | None]:
    """The mean lead in a deal, and half the width of its 95% interval if there are sets enough."""
    totals = [(sum(g.lead for g in games), sum(g.deals for g in games)) for games in sets]
    deals = sum(count for _, count in totals)
    mean = sum(lead for lead, _ in totals) / deals
    if len(sets) < 2:
        return mean, None
    return mean, Z * stdev(lead - mean * count for lead, count in totals) * sqrt(len(sets)) / deals
