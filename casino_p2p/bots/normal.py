"""The card counter: what a move wins, less what it leaves to the next seat, with no search."""

from casino_p2p.bots.engine.masks import bits
from casino_p2p.bots.engine.moves import Builds, ScoredMove
from casino_p2p.bots.engine.observation import Observation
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


def choose(observation: Observation) -> Move:
    if observation.rules.has_bundles:
        return BundlePlayouts(observation).candidates()[0]
    return observation.move_of(
        max(Playouts(observation).scored_moves(), key=Counter(observation).value)
    )


class Counter:
    def __init__(self, observation: Observation) -> None:
        self._observation = observation
        self._needed = observation.short_of_winning(observation.seat)
        self._next_needs = observation.short_of_winning(observation.next_seat)
        self._last_take = observation.rules.last_take and observation.position.last

    def value(self, scored: ScoredMove) -> float:
        observation = self._observation
        lister = self._observation.lister
        capture_value = self._observation.worth.capture_value
        _, card, loose, builds, won = scored
        rest = observation.hand ^ card
        value = capture_value[won] + KEPT * capture_value[rest]
        if observation.worth.points[won] >= self._needed:
            return value + 2 * WINNING
        if won and not loose and not builds:
            value += lister.sweep
        captures = {each: lister.best_capture(each, loose, builds) for each in bits(rest)}
        plans = [
            (capture_value[capture | each], capture)
            for each, capture in captures.items()
            if capture
        ]
        for chance, worth, taken in self.replies(loose, builds):
            # A take of mine that the reply eats into is counted as gone.
            follow_up = max((gain for gain, capture in plans if not capture & taken), default=0.0)
            value += chance * (FOLLOW_UP * follow_up - THREAT * worth)
            if self._last_take and rest.bit_count() < 2:
                value += chance * (1 if follow_up else -1 if taken else bool(won))
        return value

    def replies(self, loose: int, builds: Builds) -> list[tuple[float, float, int]]:
        """The next seat's richest take: its chance, its worth and its cards, for each outcome."""
        observation = self._observation
        lister = self._observation.lister
        capture_value = self._observation.worth.capture_value
        unseen, total = observation.unseen, observation.unseen.bit_count()
        held = observation.position.hand_sizes[observation.next_seat] or (
            0 if observation.position.last else 4
        )
        proved = {
            observation.values.holders[value]
            for value in observation.position.proved[observation.next_seat]
        }
        takes = []
        for kind in observation.values.kinds:
            cards = unseen & kind
            if cards and (capture := lister.best_capture(kind, loose, builds)):
                worth = capture_value[capture] + capture_value[cards] / cards.bit_count()
                if capture == loose and not builds:
                    worth += lister.sweep
                if observation.worth.points[capture | cards & -cards] >= self._next_needs:
                    worth += WINNING
                takes.append((worth, capture, kind, cards.bit_count()))
        replies, wanted, so_far = [], 0, 0.0
        for worth, capture, kind, count in sorted(takes, reverse=True):
            wanted += count
            chance = 1.0 if kind in proved else chance_of_any(wanted, total, held - len(proved))
            replies.append((chance - so_far, worth, capture))
            so_far = chance
            if kind in proved:
                break
        return [*replies, (1 - so_far, 0.0, 0)]
