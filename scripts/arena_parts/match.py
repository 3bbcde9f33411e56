"""Games between two kinds of player, in sets that share their cards, and what they add up to."""

import random
import time
from contextlib import ExitStack, closing
from dataclasses import dataclass
from math import sqrt
from statistics import NormalDist, fmean, stdev

from arena_parts import players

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
        """The same shuffles, with the challenger on each side in turn."""
        return [self._play(number, side) for side in range(self.sides)]

    def _play(self, number: int, side: int) -> Game:
        game = LocalGame(self.rules, self.seats, random.Random(f"cards {self.seed} {number}"))
        seats, deals, lead, seconds = range(self.seats), 0, 0.0, []
        with ExitStack() as stack:
            table = []
            for seat in seats:
                name = self.challenger if game.position.side(seat) == side else self.opponent
                rng = random.Random(f"bot {self.seed} {number} {side} {seat}")
                table.append(stack.enter_context(closing(players.make(name, rng, self.think))))
                table[seat].begin(game.view(seat))
            while not isinstance(game.position.due, Over):
                before, mover = [game.view(seat) for seat in seats], game.position.mover()
                start = time.process_time()
                move = table[mover].choose(before[mover])
                if game.position.side(mover) == side:
                    seconds.append(time.process_time() - start)
                game.play(move)
                for seat in seats:
                    table[seat].observe(before[seat], move, game.view(seat))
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
