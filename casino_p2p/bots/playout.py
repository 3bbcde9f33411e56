"""Playing a round of Casino out from one move, with every seat following the fitted scores.

No seat looks at another's hand. A play-out stops with the round, except that the last round but
one runs on to the end: eight known cards are too particular to evaluate. Under `draw` the hands
are played out as they stand.
"""

from collections.abc import Sequence
from operator import mul

from casino_p2p.bots.evaluation import POINT, SIDE_BITS, TALLY, Standing, Tables
from casino_p2p.bots.lister import Lister, Option
from casino_p2p.bots.masks import WORTH, Memo, mask_of
from casino_p2p.bots.sight import Sight, Turns, turns_from
from casino_p2p.bots.weights import Stage, Weights, family, load, stage_index
from casino_p2p.rules import Move

MOST_CANDIDATES = 24


class Playouts:
    def __init__(self, sight: Sight, weights: Weights | None = None) -> None:
        position, rules = sight.position, sight.rules
        self.sight = sight
        self.weights = weights = weights or load(family(position.seats))
        self.lister = Lister(rules)
        self._tables = Tables(self.lister)
        (_, self.stage), *turns = self._staged(sight.turns(), position.last)
        self._rounds = [turns]
        if sight.looks_to_last_round:
            last = turns_from((position.dealer + 1) % position.seats, [4] * position.seats)
            self._rounds.append(self._staged(last, last_round=True))
        self.length = 1 + sum(map(len, self._rounds))
        self._shifts = [SIDE_BITS * position.side(seat) for seat in range(position.seats)]
        self._sweep = POINT * rules.sweeps
        self.tally = sum(
            TALLY[cards] + POINT * sweeps << shift
            for cards, sweeps, shift in zip(
                sight.captured, position.sweeps, self._shifts, strict=True
            )
        )
        sides, side = 2 if rules.teams else position.seats, position.side(sight.seat)
        most, outlook = rules.majority == "most", weights.outlook
        standing = Standing(sides, side, position.side(position.dealer), most, outlook)
        self._last = position.last or sight.looks_to_last_round
        self._standing = Memo(standing.final if self._last else standing.expected)
        first = sight.seat if rules.draw else (position.dealer + 1) % position.seats
        share = 1 if position.side(first) == side else -1 / (sides - 1)
        self._edge = [share * each for each in outlook.table]

    def _staged(self, turns: Turns, last_round: bool) -> list[tuple[int, Stage]]:
        stages = self.weights.stages
        return [(seat, stages[stage_index(own, other, last_round)]) for seat, own, other in turns]

    def options(self) -> list[Option]:
        sight = self.sight
        return self.lister.options(
            sight.seat, sight.hand, sight.loose, sight.builds, sight.unseen, self.stage
        )

    def candidates(self) -> list[Move]:
        """The lister's moves, likeliest first, then the richest of the other legal ones."""
        listed = [self.sight.move_of(option) for option in sorted(self.options(), reverse=True)]
        moves = self.sight.distinct_moves(listed, limit=200)
        others = [move for move in moves if move not in listed]
        others.sort(key=lambda move: -WORTH[mask_of(move.cards)])
        return [*(move for move in moves if move in listed), *others][:MOST_CANDIDATES]

    def run(self, option: Option, world: Sequence[int]) -> float:
        """The mover's expected lead for the deal, if `world` holds the hands."""
        sight, shifts, sweep, options = self.sight, self._shifts, self._sweep, self.lister.options
        seat, taker, tally = sight.seat, sight.position.last_taker, self.tally
        hands = list(world)
        _, card, loose, builds, won = option
        hands[seat] ^= card
        hidden = sight.unseen | hands[seat]
        if won:
            tally += TALLY[won] + (0 if loose or builds else sweep) << shifts[seat]
            taker = seat
        for turns in self._rounds:
            for seat, stage in turns:
                hand = hands[seat]
                _, card, loose, builds, won = max(
                    options(seat, hand, loose, builds, hidden ^ hand, stage)
                )
                hands[seat] = hand ^ card
                hidden ^= card
                if won:
                    tally += TALLY[won] + (0 if loose or builds else sweep) << shifts[seat]
                    taker = seat
            del hands[: len(shifts)]
        if self._last:
            return self._standing[
                tally if taker is None else tally + (TALLY[loose] << shifts[taker])
            ]
        terms = self._tables.terms(loose, hidden)
        edge: float = sum(map(mul, self._edge, terms))
        return self._standing[tally] + edge
