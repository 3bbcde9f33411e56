"""The card counter: what a move wins, less what it leaves to the next seat, with no search."""

from casino_p2p.bots.bundles import BundlePlayouts
from casino_p2p.bots.lister import Builds, Option
from casino_p2p.bots.masks import OF_VALUE, WORTH, bits, rank_of
from casino_p2p.bots.odds import chance_of_any
from casino_p2p.bots.playout import Playouts
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import Move

# How much counts of: the next seat's take, my own take after it, and the cards left in my hand.
THREAT = 0.9
FOLLOW_UP = 0.9
KEPT = 0.25


def choose(sight: Sight) -> Move:
    if sight.rules.game == "bundles":
        return BundlePlayouts(sight).candidates()[0]
    counter = Counter(sight)
    return sight.move_of(max(counter.playouts.options(), key=counter.value))


class Counter:
    def __init__(self, sight: Sight) -> None:
        self.sight = sight
        self.playouts = Playouts(sight)
        self._lister = self.playouts.lister

    def value(self, option: Option) -> float:
        sight = self.sight
        _, card, loose, builds, won = option
        rest = sight.hand ^ card
        value = WORTH[won] + KEPT * WORTH[rest]
        if won and not loose and not builds:
            value += self._lister.sweep
        hauls = {each: self._lister.haul(rank_of(each), loose, builds) for each in bits(rest)}
        plans = [(WORTH[haul | each], haul) for each, haul in hauls.items() if haul]
        for chance, worth, taken in self.replies(loose, builds):
            # A take of mine that the reply eats into is counted as gone.
            follow_up = max((gain for gain, haul in plans if not haul & taken), default=0.0)
            value += chance * (FOLLOW_UP * follow_up - THREAT * worth)
        return value

    def replies(self, loose: int, builds: Builds) -> list[tuple[float, float, int]]:
        """The next seat's richest take: its chance, its worth and its cards, for each outcome."""
        sight = self.sight
        unseen, total = sight.unseen, sight.unseen.bit_count()
        held = sight.position.hand_sizes[sight.next_seat] or (0 if sight.position.last else 4)
        proved = {value % 13 or 13 for value in sight.position.proved[sight.next_seat]}
        takes = []
        for rank in range(1, 14):
            cards = unseen & OF_VALUE[rank]
            if cards and (haul := self._lister.haul(rank, loose, builds)):
                worth = WORTH[haul] + WORTH[cards] / cards.bit_count()
                if haul == loose and not builds:
                    worth += self._lister.sweep
                takes.append((worth, haul, rank, cards.bit_count()))
        replies, wanted, so_far = [], 0, 0.0
        for worth, haul, rank, count in sorted(takes, reverse=True):
            wanted += count
            chance = 1.0 if rank in proved else chance_of_any(wanted, total, held - len(proved))
            replies.append((chance - so_far, worth, haul))
            so_far = chance
            if rank in proved:
                break
        return [*replies, (1 - so_far, 0.0, 0)]
