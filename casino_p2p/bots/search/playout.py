"""Playing a round of Casino out from one move, with every seat following the fitted scores.

No seat looks at another's hand. A play-out stops with the round, except that the last round but
one runs on to the end: eight known cards are too particular to evaluate. Under `draw` the hands
are played out as they stand.
"""

from collections.abc import Sequence
from operator import mul

from casino_p2p.bots.engine.masks import Memo, mask_of
from casino_p2p.bots.engine.moves import ScoredMove
from casino_p2p.bots.engine.observation import Observation, Turns, turns_from
from casino_p2p.bots.engine.weights import Stage, Weights, family, load, stage_index
from casino_p2p.bots.search.evaluation import BONUS, SIDE_BITS, ExpectedLead, Tables, tallies
from casino_p2p.rules import Move

MOST_CANDIDATES = 24
# What winning the game in mid-deal is worth, in points of lead.
WINNING = 12.0

# Each take of a play-out: its seat and its cards, with those of any bundle that it steals.
Takes = list[tuple[int, int]]
# What a sweep adds to a tally, and each turn: its seat, and its scores unless the move is given.
Round = tuple[int, Sequence[tuple[int, Stage | None]]]


class Playouts:
    def __init__(self, observation: Observation, weights: Weights | None = None) -> None:
        position, rules = observation.position, observation.rules
        self.observation = observation
        self.weights = weights = weights or load(family(position.seats))
        self.lister = observation.lister
        self._tables = Tables(self.lister)
        (_, self.stage), *turns = self._staged(observation.turns(), position.last)
        sweep = BONUS * position.sweeps_score
        rounds: list[Round] = [(sweep, [(observation.seat, None), *turns])]
        if observation.looks_to_last_round:
            last = turns_from((position.dealer + 1) % position.seats, [4] * position.seats)
            rounds.append((sweep * rules.sweep_last, self._staged(last, last_round=True)))
        self._rounds = Memo[bool, list[Round]](
            lambda eager: self._eager(rounds) if eager else rounds
        )
        self.length = sum(len(turns) for _, turns in rounds)
        self._shifts = [SIDE_BITS * position.side(seat) for seat in range(position.seats)]
        self._tallies = tallies(observation.worth)
        self.tally = sum(
            self._tallies[cards] + BONUS * sweeps << shift
            for cards, sweeps, shift in zip(
                observation.captured, position.sweeps, self._shifts, strict=True
            )
        )
        sides, side = 2 if rules.teams else position.seats, position.side(observation.seat)
        expected_lead = ExpectedLead(position, side, weights.outlook)
        self._last = position.last or observation.looks_to_last_round
        self._leads = Memo(expected_lead.final if self._last else expected_lead.expected)
        # What a point for each seat adds to the mover's lead.
        self._shares = [
            1 if position.side(seat) == side else -1 / (sides - 1) for seat in range(position.seats)
        ]
        first = observation.seat if rules.draw else (position.dealer + 1) % position.seats
        self._edge = [self._shares[first] * each for each in weights.outlook.table]
        self._goals = [rules.target - score for score in position.scores if position.ends_at_once]

    def _staged(self, turns: Turns, last_round: bool) -> list[tuple[int, Stage]]:
        stages = self.weights.stages
        return [(seat, stages[stage_index(own, other, last_round)]) for seat, own, other in turns]

    def _eager(self, rounds: list[Round]) -> list[Round]:
        """The same turns, with the mover's opponents eager until this round ends."""
        (sweep, turns), *later = rounds
        eager = [
            (seat, each.eager() if each and self._shares[seat] < 0 else each)
            for seat, each in turns
        ]
        return [(sweep, eager), *later]

    def scored_moves(self) -> list[ScoredMove]:
        observation = self.observation
        return self.lister.scored_moves(
            observation.seat,
            observation.hand,
            observation.loose,
            observation.builds,
            observation.unseen,
            self.stage,
        )

    def candidates(self) -> list[Move]:
        """The lister's moves, likeliest first, then the richest of the other legal ones."""
        listed = [
            self.observation.move_of(scored) for scored in sorted(self.scored_moves(), reverse=True)
        ]
        moves = self.observation.distinct_moves(listed, limit=200)
        others = [move for move in moves if move not in listed]
        others.sort(key=lambda move: -self.observation.worth.capture_value[mask_of(move.cards)])
        return [*(move for move in moves if move in listed), *others][:MOST_CANDIDATES]

    def run(
        self,
        scored: ScoredMove,
        world: Sequence[int],
        eager: bool = False,
        takes: Takes | None = None,
    ) -> float:
        """The mover's expected lead for the deal, if `world` holds the hands.

        Every take up to the end of this round is added to `takes`.
        """
        observation, shifts, listed = self.observation, self._shifts, self.lister.listed
        taker, tally = observation.position.last_taker, self.tally
        hands, hidden = list(world), observation.unseen | observation.hand
        tally_of, goals = self._tallies, self._goals
        loose, builds = observation.loose, observation.builds
        for sweep, turns in self._rounds[eager]:
            for seat, stage in turns:
                hand = hands[seat]
                _, card, loose, builds, won = (
                    max(listed(seat, hand, loose, builds, hidden ^ hand, stage))
                    if stage
                    else scored
                )
                hands[seat] = hand ^ card
                hidden ^= card
                if won:
                    tally += tally_of[won] + (0 if loose or builds else sweep) << shifts[seat]
                    taker = seat
                    if takes is not None:
                        takes.append((seat, won))
                    if goals and tally >> shifts[seat] + 10 & 31 >= goals[seat]:
                        return WINNING if self._shares[seat] > 0 else -WINNING
            del hands[: len(shifts)]
            takes = None
        if self._last:
            if taker is not None:
                tally += tally_of[loose] + BONUS * observation.rules.last_take << shifts[taker]
            return self._leads[tally]
        terms = self._tables.terms(loose, hidden)
        edge: float = sum(map(mul, self._edge, terms))
        return self._leads[tally] + edge
