"""Fitting the play-outs' weights from self-play.

Two fits take turns. The lister's scores learn by policy gradient: at each position every listed
move is played out against the true hands, and the scores move towards those that did better.
The outlook is a least-squares fit to what the next round brings, averaged over many dealings of it.
"""

import json
import random
from collections import defaultdict
from math import exp, sqrt
from operator import mul
from statistics import fmean

from casino_p2p.bots.engine.masks import bits, mask_of
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.engine.weights import TEMPERATURE, Outlook, Stage, Weights
from casino_p2p.bots.search.evaluation import ExpectedLead, Tables
from casino_p2p.bots.search.playout import Playouts
from casino_p2p.rules import LocalGame, Rules

STAGES = 16
RATE = 0.03
# Adagrad's sums of squares start here, which keeps its first steps short.
FIRST_SQUARES = 3.0
FITS = 10
DEALINGS = 6
STANDARD, CLASSIC, ROYAL = map(Rules.preset, ("standard", "classic", "royal"))
TEAMS = STANDARD.with_house(["teams=on"])
TABLES = {
    "two seats": [(STANDARD, 2), (CLASSIC, 2)] * 3 + [(ROYAL, 2)],
    "more seats": [
        (STANDARD, 3),
        (STANDARD, 4),
        (TEAMS, 4),
        (CLASSIC, 3),
        (CLASSIC, 4),
        (ROYAL, 3),
    ],
}
FIRST_STAGE = {
    "take": [0.0] * 4,
    "take_worth": [0.5] * 4,
    "take_build": [0.5] * 5,
    "take_rank": [0.0] * 14,
    "take_pair": [0.0] * 2,
    "take_leaves": [0.0] * 6,
    "take_waiting": [0.0] * 2,
    "trail_opens": [0.0] * 2,
    "trail_waiting": [0.0] * 8,
    "trail": [0.0] * 4,
    "trail_worth": [-0.3] * 4,
    "trail_rank": [0.0] * 14,
    "trail_face": [0.0] * 4,
    "trail_risk": [0.0] * 2,
    "build": [0.0] * 4,
    "build_worth": [0.4] * 4,
    "build_card": [0.0] * 4,
    "build_on": [0.5] * 5,
    "build_kind": [0.0] * 8,
    "build_rank": [0.0] * 15,
    "build_spends": [0.0] * 4,
}
FIRST_OUTLOOK = {"sharpness": [1.0, 1.5], "dealer": [2.0], "table": [0.0] * 9}


class Terms:
    """Stands in for a weight in the lister, which then returns what each score is made of."""

    def __init__(self, terms, constant=0.0):
        self.terms, self.constant = terms, constant

    def __add__(self, other):
        if isinstance(other, Terms):
            return Terms(self.terms + other.terms, self.constant + other.constant)
        return Terms(self.terms, self.constant + other)

    def __mul__(self, factor):
        return Terms([(key, size * factor) for key, size in self.terms], self.constant * factor)


TRACING = Stage(
    **{
        name: [Terms([((name, index), 1.0)]) for index in range(len(values))]
        for name, values in FIRST_STAGE.items()
    }
)


class Learner:
    """All that a fit has learned so far. It is pickled between steps, and seeded for each."""

    def __init__(self) -> None:
        self.rng = random.Random(0)
        stages = [Stage(**json.loads(json.dumps(FIRST_STAGE))) for _ in range(STAGES)]
        self.weights = Weights(stages, Outlook(**FIRST_OUTLOOK))
        self.squares = {}
        self.round_ends = []

    def fit(self, family: str, deals: range, total: int) -> None:
        """Learns from these deals, out of the `total` of the whole fit."""
        tables = TABLES[family]
        for deal in deals:
            self.play_deal(*tables[deal % len(tables)])
            if (deal + 1) * FITS % total < FITS:
                self.fit_outlook()

    def play_deal(self, rules, seats):
        game, gradients = LocalGame(rules, seats, self.rng), defaultdict(float)
        while game.position.result is None:
            position, observation = game.position, Observation(game.view())
            playouts = Playouts(observation, self.weights)
            if sum(position.hand_sizes) == 4 * seats and 0 < position.stock < 48 - 4 * seats:
                self._note_round_end(playouts)
            hands = [mask_of(hand) for hand in game.hands]
            hands += self._dealing(observation.unseen & ~sum(hands), seats)
            game.play(observation.move_of(self._learn(playouts, hands, gradients)))
        self._step(gradients)

    def _dealing(self, cards, hands):
        cards = list(bits(cards))
        self.rng.shuffle(cards)
        return [sum(cards[4 * hand : 4 * hand + 4]) for hand in range(hands)]

    def _note_round_end(self, playouts):
        observation, seats = playouts.observation, playouts.observation.position.seats
        own, unseen, values = observation.hand, observation.hand | observation.unseen, []
        for _ in range(DEALINGS):
            hands = self._dealing(unseen, 2 * seats)
            for _ in range(2):  # passing the hands on cancels much of the luck
                hands[:seats] = [*hands[1:seats], hands[0]]
                observation.hand = hands[observation.seat]
                observation.unseen = unseen ^ hands[observation.seat]
                values.append(playouts.run(max(playouts.scored_moves()), hands))
        observation.hand, observation.unseen = own, unseen ^ own
        terms = Tables(playouts.lister).terms(observation.loose, unseen)
        self.round_ends.append((observation.position, playouts.tally, terms, fmean(values)))

    def _learn(self, playouts, hands, gradients):
        moves = playouts.scored_moves()
        if len(moves) == 1:
            return moves[0]
        top = max(moves).score
        odds = [exp((scored.score - top) / TEMPERATURE) for scored in moves]
        chances = [each / sum(odds) for each in odds]
        # Subtracting the score is the entropy term, which keeps scores on the scale of points.
        gains = [
            playouts.run(scored, hands) - scored.score if chance > 1e-3 else None
            for scored, chance in zip(moves, chances, strict=True)
        ]
        tried = [each for each in zip(chances, gains, strict=True) if each[1] is not None]
        mean = sum(chance * gain for chance, gain in tried) / sum(chance for chance, _ in tried)
        stage = next(n for n, each in enumerate(self.weights.stages) if each is playouts.stage)
        playouts.stage = TRACING
        for traced, chance, gain in zip(playouts.scored_moves(), chances, gains, strict=True):
            if gain is not None:
                for key, size in traced.score.terms:
                    gradients[stage, key] += chance * (gain - mean) * size
        return max(moves) if self.rng.random() < 0.8 else self.rng.choices(moves, odds)[0]

    def _step(self, gradients):
        """Adagrad, on each stage's own weight and on a part that all stages share."""
        shared = defaultdict(float)
        for (stage, key), gradient in gradients.items():
            shared[key] += gradient
            self._nudge([self.weights.stages[stage]], key, (stage, key), gradient)
        for key, gradient in shared.items():
            self._nudge(self.weights.stages, key, key, gradient)

    def _nudge(self, stages, key, history, gradient):
        self.squares[history] = self.squares.get(history, FIRST_SQUARES) + gradient * gradient
        step = RATE * gradient / sqrt(self.squares[history])
        name, index = key
        for stage in stages:
            getattr(stage, name)[index] += step

    def fit_outlook(self):
        """Gauss-Newton on the recent round ends."""
        ends, self.round_ends = self.round_ends, self.round_ends[len(self.round_ends) // 2 :]
        outlook = self.weights.outlook
        shape = [*outlook.sharpness, *outlook.dealer]
        rows, targets = [], []
        for position, tally, terms, final in ends:
            base = expected_lead(position, tally, shape)
            slopes = [
                (
                    expected_lead(
                        position, tally, [x + 0.01 * (i == j) for j, x in enumerate(shape)]
                    )
                    - base
                )
                / 0.01
                for i in range(len(shape))
            ]
            rows.append([*slopes, *terms])
            targets.append(final - base)
        fitted = least_squares(rows, targets)
        shape = [old + change for old, change in zip(shape, fitted[:3], strict=True)]
        outlook = Outlook(shape[:2], shape[2:], fitted[3:])
        self.weights = Weights(self.weights.stages, outlook)


def expected_lead(position, tally, shape):
    """The expected lead of seat 1, which plays first in a first deal."""
    return ExpectedLead(position, 1, Outlook(shape[:2], shape[2:], [])).expected(tally)


def least_squares(rows, targets, ridge=0.5):
    columns = list(zip(*rows, strict=True))
    system = [[sum(map(mul, a, b)) for b in (*columns, targets)] for a in columns]
    for index, row in enumerate(system):
        row[index] += ridge
    for index, pivot in enumerate(system):
        pivot[:] = [each / pivot[index] for each in pivot]
        for row in system:
            if row is not pivot:
                row[:] = [x - row[index] * y for x, y in zip(row, pivot, strict=True)]
    return [row[-1] for row in system]
