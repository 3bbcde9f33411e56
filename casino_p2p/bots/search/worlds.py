"""Guessing the other hands: from the unseen cards, what builds proved, and this round's plays.

A world is a hand for each seat, followed by another for each if the last round comes next.
The chance of a hand is the number of ways to be dealt its ranks, times how likely its seat
was to play as it did if it held them.
"""

import random
from bisect import bisect
from collections.abc import Callable
from itertools import accumulate
from math import comb, prod

from casino_p2p.bots.engine.masks import ALIKE, bits
from casino_p2p.bots.engine.observation import Observation

World = tuple[int, ...]
Ranks = tuple[int, ...]  # indexes of `Values.kinds`: a Casino that takes as 15 or 16 is apart
Likelihood = Callable[[int], float]

TRIES = 8
# Steps of this size cover the unit interval more evenly than random numbers do.
GOLDEN = (5**0.5 - 1) / 2


class Worlds:
    def __init__(
        self,
        observation: Observation,
        evidence: dict[int, Likelihood],
        rng: random.Random,
        onward: bool = True,
    ) -> None:
        """Unless `onward`, a world never has the last round's hands."""
        position = observation.position
        self._observation, self._rng, self._step = observation, rng, rng.random()
        self._others = [seat for seat in range(position.seats) if seat != observation.seat]
        self._deals_again = onward and observation.looks_to_last_round
        self._kinds = observation.values.kinds
        self._spare = [(observation.unseen & cards).bit_count() for cards in self._kinds]
        self._proved = {seat: self._reserve(seat) for seat in self._others}
        self._unknown = {
            seat: observation.hand_sizes[seat] - len(self._proved[seat]) for seat in self._others
        }
        # The next seat matters most, so its hands are always drawn evenly from a full list.
        listed = dict.fromkeys([observation.next_seat, *evidence])
        self._pools = {seat: self._pool(seat, evidence.get(seat)) for seat in listed}

    def draw(self) -> World:
        observation, chance = self._observation, self._rng.random
        hands = [0] * observation.position.seats
        hands[observation.seat], free = observation.hand, observation.unseen
        for seat, ranks in self._proved.items():
            for rank in ranks:
                cards = ALIKE[free & self._kinds[rank]]
                card = cards[int(chance() * len(cards))]
                hands[seat] |= card
                free ^= card
        point = self._step = (self._step + GOLDEN) % 1
        undealt = self._others.copy()
        for seat, (pool, sums) in self._pools.items():
            for _ in range(TRIES):
                hand = self._deal(pool[bisect(sums, point * sums[-1], hi=len(sums) - 1)], free)
                point = chance()
                if hand is not None:
                    hands[seat] |= hand
                    free ^= hand
                    undealt.remove(seat)
                    break
        wanted = [(seat, self._unknown[seat]) for seat in undealt]
        if self._deals_again:
            wanted += [(len(hands) + seat, 4) for seat in range(len(hands))]
            hands += [0] * len(hands)
        if wanted:
            dealt = self._rng.sample(list(bits(free)), sum(count for _, count in wanted))
            for index, count in wanted:
                for _ in range(count):
                    hands[index] |= dealt.pop()
        return tuple(hands)

    def _reserve(self, seat: int) -> Ranks:
        """The ranks that `seat` has proved, set aside so that no other hand gets them."""
        position, holders = self._observation.position, self._observation.values.holders
        ranks = sorted({self._kinds.index(holders[value]) for value in position.proved[seat]})
        # A position from `View.imagine` may claim more than can be true.
        ranks = [rank for rank in ranks if self._spare[rank]][: self._observation.hand_sizes[seat]]
        for rank in ranks:
            self._spare[rank] -= 1
        return tuple(ranks)

    def _pool(self, seat: int, likelihood: Likelihood | None) -> tuple[list[Ranks], list[float]]:
        """Every choice of ranks for the unproved cards, and the running total of their weights."""
        size, proved = self._unknown[seat], self._proved[seat]
        hands: list[list[tuple[Ranks, float]]] = [[] for _ in range(size + 1)]
        hands[0].append(((), 1.0))
        for rank, spare in enumerate(self._spare):
            for total in range(size, 0, -1):
                for count in range(1, min(spare, total) + 1):
                    more, ways = (rank,) * count, comb(spare, count)
                    hands[total] += [(r + more, w * ways) for r, w in hands[total - count]]
        weights = []
        for ranks, weight in hands[size]:
            if proved:  # a hand with two of a proved rank is reached in two ways
                weight /= prod(1 + ranks.count(rank) for rank in proved)
            if likelihood:
                weight *= likelihood(self._typical(proved + ranks))
            weights.append(weight)
        return [ranks for ranks, _ in hands[size]], list(accumulate(weights))

    def _typical(self, ranks: Ranks) -> int:
        hand = 0
        for rank in ranks:
            hand |= 1 << (self._observation.unseen & self._kinds[rank] & ~hand).bit_length() - 1
        return hand

    def _deal(self, ranks: Ranks, free: int) -> int | None:
        """Suits for these ranks, or None if a card drawn is one that another hand already has."""
        hand = 0
        for rank in ranks:
            cards = ALIKE[free & self._kinds[rank] & ~hand]
            index = int(
                self._rng.random() * (self._spare[rank] - (hand & self._kinds[rank]).bit_count())
            )
            if index >= len(cards):
                return None
            hand |= cards[index]
        return hand
