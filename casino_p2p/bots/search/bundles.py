"""Stealing Bundles: what a move is worth at a glance, and play-outs. Values are in cards."""

from collections.abc import Sequence

from casino_p2p.bots.engine.masks import OF_VALUE, bits, rank_of
from casino_p2p.bots.engine.moves import ScoredMove
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.engine.odds import chance_of_any
from casino_p2p.bots.search.evaluation import lead
from casino_p2p.bots.search.playout import Takes
from casino_p2p.rules import Move

# A bundle's owner may cover its top card, or steal back, so only some of a risk comes true.
EXPOSURE = 0.5


def glance(
    seat: int, card: int, rest: int, loose: int, sizes: list[int], tops: list[int], unseen: int
) -> tuple[float, float]:
    """The score of taking with `card` (minus infinity if it cannot), and of trailing it.

    `tops` holds each bundle's rank as a mask.
    """
    alike = OF_VALUE[rank_of(card)]
    taken = (loose & alike).bit_count()
    for other, top in enumerate(tops):
        if top == alike and other != seat:
            taken += sizes[other]
    # The chance that one unseen card is in another seat's hand, and soon played.
    soon = min(1.0, (len(sizes) - 1) * (rest.bit_count() + 1) / (unseen.bit_count() or 1))
    thieves = (unseen & alike).bit_count()
    risk = 1 - (1 - soon) ** thieves
    staying = sizes[seat] * (1 - (1 - soon) ** (unseen & tops[seat]).bit_count())
    trail = -staying - (taken + 1) * risk + (0.5 if rest & alike else 0.0)
    if not taken:
        return float("-inf"), trail
    # Holding another card of the rank, the mover can steal it all back.
    guard = 0.3 if rest & alike else 1.0
    return taken + 1 - (sizes[seat] + taken + 1) * risk * guard, trail


class BundlePlayouts:
    def __init__(self, observation: Observation) -> None:
        position = observation.position
        self.observation = observation
        self._sizes = [len(cards) for cards in position.captured]
        self._tops = [0 if top is None else OF_VALUE[top.rank] for top in position.tops]
        self._seats = [turn[0] for turn in observation.turns()]
        self._last = position.last or observation.looks_to_last_round
        if observation.looks_to_last_round:
            first = position.dealer + 1
            self._seats += [(first + turn) % position.seats for turn in range(position.stock)]
        self.length = len(self._seats)

    def score(self, move: Move) -> float:
        observation, card = self.observation, 1 << move.card
        scores = glance(
            observation.seat,
            card,
            observation.hand ^ card,
            observation.loose,
            self._sizes,
            self._tops,
            observation.unseen,
        )
        return scores[move.kind == "trail"]

    def candidates(self) -> list[Move]:
        by_rank = {
            (move.kind, move.card.rank): move for move in self.observation.view.legal_moves()
        }
        return sorted(by_rank.values(), key=self.score, reverse=True)

    def run(
        self,
        scored: ScoredMove,
        world: Sequence[int],
        eager: bool = False,
        takes: Takes | None = None,
    ) -> float:
        """The mover's expected lead in cards, if `world` holds the hands. Nobody here is `eager`.

        Each take is added to `takes`, with any bundle that it steals, and so are the leftovers.
        """
        observation = self.observation
        hands, sizes, tops = list(world), self._sizes.copy(), self._tops.copy()
        loose = observation.loose
        hidden = observation.unseen | observation.hand
        taker = observation.position.last_taker
        card, taking, bundles = scored.card, bool(scored.won), list(observation.captured)
        for turn, seat in enumerate(self._seats):
            hand = hands[seat] = hands[seat] or hands[seat + len(sizes)]
            if turn:
                best = float("-inf")
                for each in bits(hand):
                    take, trail = glance(seat, each, hand ^ each, loose, sizes, tops, hidden ^ hand)
                    if take > best or trail > best:
                        best, card, taking = max(take, trail), each, take >= trail
            hands[seat] ^= card
            hidden ^= card
            if not taking:
                loose |= card
                continue
            alike = OF_VALUE[rank_of(card)]
            won = loose & alike | card
            for other, top in enumerate(tops):
                if top == alike and other != seat:
                    won |= bundles[other]
                    bundles[other] = sizes[other] = tops[other] = 0
            bundles[seat] |= won
            sizes[seat] += won.bit_count()
            loose, tops[seat], taker = loose & ~alike, alike, seat
            if takes is not None:
                takes.append((seat, won))
        if self._last:
            if taker is not None:
                sizes[taker] += loose.bit_count()
                if takes is not None:
                    takes.append((taker, loose))
            return lead([float(size) for size in sizes], observation.seat)
        return lead(self._kept(sizes, tops, hidden), observation.seat)

    def _kept(self, sizes: list[int], tops: list[int], unseen: int) -> list[float]:
        """Bundle sizes less what the next round is likely to steal, plus a share of the loot."""
        others, total = len(sizes) - 1, unseen.bit_count()
        lost = [
            EXPOSURE * size * chance_of_any((unseen & top).bit_count(), total, 4 * others)
            for size, top in zip(sizes, tops, strict=True)
        ]
        stolen = sum(lost)
        return [
            size - loss + (stolen - loss) / others for size, loss in zip(sizes, lost, strict=True)
        ]
