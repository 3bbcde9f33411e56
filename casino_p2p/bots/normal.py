"""The card counter: what a move wins, less what it leaves to the next seat, with no search."""

from casino_p2p.bots.engine.lister import Builds, Option
from casino_p2p.bots.engine.masks import bits
from casino_p2p.bots.engine.observation import Sight
from casino_p2p.bots.engine.odds import chance_of_any
from casino_p2p.bots.search.bundles import BundlePlayouts
from casino_p2p.bots.search.playout import Playouts
from casino_p2p.rules import Move

# How much counts of: the next seat's take, my own take after it, and the cards left in my hand.
THREAT = 0.9
FOLLOW_UP = 0.9
KEPT = 0.25
# What a take that wins the game at once is worth, beyond its cards.
WINNING = 20


def choose(sight: Sight) -> Move:
    if sight.rules.has_bundles:
        return BundlePlayouts(sight).candidates()[0]
    return sight.move_of(max(Playouts(sight).options(), key=Counter(sight).value))


class Counter:
    def __init__(self, sight: Sight) -> None:
        self._sight = sight
        self._needed = sight.short_of_winning(sight.seat)
        self._next_needs = sight.short_of_winning(sight.next_seat)
        self._last_take = sight.rules.last_take and sight.position.last

    def value(self, option: Option) -> float:
        sight, lister, worth_of = self._sight, self._sight.lister, self._sight.worth.of
        _, card, loose, builds, won = option
        rest = sight.hand ^ card
        value = worth_of[won] + KEPT * worth_of[rest]
        if sight.worth.points[won] >= self._needed:
            return value + 2 * WINNING
        if won and not loose and not builds:
            value += lister.sweep
        hauls = {each: lister.haul(each, loose, builds) for each in bits(rest)}
        plans = [(worth_of[haul | each], haul) for each, haul in hauls.items() if haul]
        for chance, worth, taken in self.replies(loose, builds):
            # A take of mine that the reply eats into is counted as gone.
            follow_up = max((gain for gain, haul in plans if not haul & taken), default=0.0)
            value += chance * (FOLLOW_UP * follow_up - THREAT * worth)
            if self._last_take and rest.bit_count() < 2:
                value += chance * (1 if follow_up else -1 if taken else bool(won))
        return value

    def replies(self, loose: int, builds: Builds) -> list[tuple[float, float, int]]:
        """The next seat's richest take: its chance, its worth and its cards, for each outcome."""
        sight, lister, worth_of = self._sight, self._sight.lister, self._sight.worth.of
        unseen, total = sight.unseen, sight.unseen.bit_count()
        held = sight.position.hand_sizes[sight.next_seat] or (0 if sight.position.last else 4)
        proved = {sight.values.holders[value] for value in sight.position.proved[sight.next_seat]}
        takes = []
        for kind in sight.values.kinds:
            cards = unseen & kind
            if cards and (haul := lister.haul(kind, loose, builds)):
                worth = worth_of[haul] + worth_of[cards] / cards.bit_count()
                if haul == loose and not builds:
                    worth += lister.sweep
                if sight.worth.points[haul | cards & -cards] >= self._next_needs:
                    worth += WINNING
                takes.append((worth, haul, kind, cards.bit_count()))
        replies, wanted, so_far = [], 0, 0.0
        for worth, haul, kind, count in sorted(takes, reverse=True):
            wanted += count
            chance = 1.0 if kind in proved else chance_of_any(wanted, total, held - len(proved))
            replies.append((chance - so_far, worth, haul))
            so_far = chance
            if kind in proved:
                break
        return [*replies, (1 - so_far, 0.0, 0)]
