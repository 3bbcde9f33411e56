"""The two-seat search: a tree of the real replies to each move, with a network at its leaves.

The tree branches on what both seats see. Guessed hands flow down it: each is shared among the
replies that a rival would make with it, so a simulated opponent never sees this seat's cards,
and this seat's later moves see only the replies. It grows where a move is likely to be reached
and close to the best, until the round's end or the end of the thinking time.
"""

import gc
import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from math import exp
from operator import attrgetter, itemgetter, or_

from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.network import network
from casino_p2p.bots.network.policy import Choice, Policy, chances
from casino_p2p.bots.network.public_state import states_of_round
from casino_p2p.bots.search.evidence import network_likelihoods
from casino_p2p.bots.search.playout import Playouts, Takes
from casino_p2p.bots.search.ranking import RANKED, Alternative, Ranking
from casino_p2p.bots.search.worlds import Worlds
from casino_p2p.rules import Move

# Work is counted as `Policy` does, and never timed.
WORK_PER_SECOND = 460_000
GUESS_WORK = 20
# Hands guessed for a second's thought. They grow more slowly than the time, so the tree grows too.
GUESSES = 420
GROWTH = 0.75
# With time for fewer there is no search, and more would only repeat the same hands.
FEWEST_FIRST, MOST_FIRST = 20, 10_000
# The search's verdict on a move counts as much as the network's when it rests on this many.
DOUBT = 3
# With fewer than this, a turn is left to the network.
FEWEST_GUESSES = 1
# A move this far behind the best gets e times less attention.
INTEREST = 0.25
LEAST_URGENCY = 0.001
# A first move further behind than this is not searched.
HOPELESS = 1.2
# A reply that takes less than this much of a guessed hand is ignored.
FAINT = 0.03
# The network has seen only the lister's moves, so another must be this much better.
UNLISTED = 0.1
ROLLOUTS = 48
MOST_LOOSE = 12

Guesses = dict[int, float]  # how many guesses each hand stands for


def applies(observation: Observation) -> bool:
    """Whether the network was trained on such a position, and it is before the last round."""
    usual = observation.loose.bit_count() <= MOST_LOOSE
    return (
        usual
        and network.knows(observation.rules, observation.position.seats)
        and not observation.position.last
    )


@contextmanager
def _uncollected() -> Iterator[None]:
    """The tree has no cycles, and Python would spend a fifth of the time looking for some."""
    collecting = gc.isenabled()
    if collecting:
        gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


class Branch:
    """One of this seat's moves, and once it is opened, its turn after each reply."""

    def __init__(self, prior: float, choice: Choice, hand: int) -> None:
        self.prior = self.value = prior
        self.choice = choice
        self.hand = hand ^ choice.scored.card
        self.opened = False
        self.turns: list[Turn] = []
        self.urgency = 1.0


class Turn:
    """This seat to move, with the hands that the other may hold if the play comes here."""

    def __init__(self, branches: list[Branch], guesses: Guesses) -> None:
        self.branches = branches
        self.guesses = guesses
        self.weight = sum(guesses.values())
        self.review()

    def review(self) -> None:
        # The network errs alike on a turn's moves, so a searched one is compared with no other.
        opened = [branch for branch in self.branches if branch.opened]
        self.best = max(opened or self.branches, key=attrgetter("value"))
        self.urgency, self.urgent = 0.0, self.best
        for branch in self.branches:
            behind = (
                self.best.value - branch.value if branch.opened else self.best.prior - branch.prior
            )
            urgency = branch.urgency * exp(-max(behind, 0) / INTEREST)
            if urgency > self.urgency:
                self.urgency, self.urgent = urgency, branch


class Lookahead:
    def __init__(self, observation: Observation, rng: random.Random) -> None:
        self._observation, self._rng = observation, rng
        self._policy = Policy(observation)
        self._states = states_of_round(observation)
        self._worlds: Worlds | None = None

    @property
    def work(self) -> int:
        return self._policy.work

    @_uncollected()
    def best(self, think: float) -> Move:
        best, *_ = self._search(self._first_moves(), think)
        return self._observation.move_of(best.choice.scored)

    @_uncollected()
    def ranking(self, think: float) -> Ranking:
        return self._ranked(self._search(self._first_moves(RANKED), think, RANKED))

    @_uncollected()
    def judge(self, played: Move, think: float) -> tuple[Ranking, float]:
        """The best moves, and how far the first is ahead of `played`."""
        mine, moves = self._branch(played), self._first_moves(RANKED)
        others = [each for each in moves if each.choice.scored != mine.choice.scored]
        searched = self._search([mine, *others], think, RANKED, mine)
        return self._ranked(searched), searched[0].value - mine.value

    @_uncollected()
    def gap(self, first: Move, second: Move, think: float) -> float:
        """How far `first` is ahead of `second`."""
        ahead, behind = self._branch(first), self._branch(second)
        self._search([ahead, behind], think)
        return ahead.value - behind.value

    def rollouts(self, *moves: Move) -> list[list[Takes]]:
        """For each move, how the rest of the round goes against each of the same guessed hands."""
        hands = self._guess(ROLLOUTS)
        return [[self._rollout(self._branch(move), hand) for hand in hands] for move in moves]

    def _ranked(self, branches: list[Branch]) -> Ranking:
        move_of = self._observation.move_of
        return tuple(
            Alternative(move_of(each.choice.scored), each.value) for each in branches[:RANKED]
        )

    def _first_moves(self, at_least: int = 1) -> list[Branch]:
        observation = self._observation
        playouts = Playouts(observation)
        listed = {scored.effect for scored in playouts.scored_moves()}
        branches = [self._branch(move) for move in playouts.candidates()]
        for branch in branches:
            if branch.choice.scored.effect not in listed:
                branch.value = branch.prior = branch.prior - UNLISTED
        branches.sort(key=lambda branch: -branch.prior)
        hopeful = sum(branch.prior > branches[0].prior - HOPELESS for branch in branches)
        return branches[: max(hopeful, at_least)]

    def _branch(self, move: Move) -> Branch:
        observation = self._observation
        choice = Choice(observation.scored_move(move), observation.seat)
        rest = observation.hand ^ 1 << move.card
        accumulator = self._policy.accumulator(self._states[-1], observation.seat, choice)
        return Branch(accumulator.value(network.terms(rest)), choice, observation.hand)

    def _search(
        self, branches: list[Branch], think: float, at_least: int = 2, wanted: Branch | None = None
    ) -> list[Branch]:
        """The moves that were searched, best first. They include `wanted`."""
        branches.sort(key=lambda branch: -branch.prior)
        count = int(min(GUESSES * think**GROWTH, MOST_FIRST))
        replies = self._observation.hand_sizes[self._observation.next_seat]
        if len(branches) == 1 or count < FEWEST_FIRST or not replies:
            return branches
        root = Turn(branches, dict(Counter(self._guess(count))))
        for branch in (*branches[:at_least], wanted):
            if branch and not branch.opened:
                self._grow(root, branch)
        while self.work < think * WORK_PER_SECOND and root.urgency > LEAST_URGENCY:
            self._grow(root, root.urgent)
        return sorted([each for each in branches if each.opened], key=lambda each: -each.value)

    def _grow(self, turn: Turn, branch: Branch) -> None:
        """Open `branch`, or the most urgent one below it."""
        if branch.opened:
            below = max(branch.turns, key=lambda each: each.weight * each.urgency)
            self._grow(below, below.urgent)
        else:
            branch.opened = True
            self._open(branch, turn.guesses)
        branch.urgency = 0.0
        if branch.turns:
            total = sum(each.weight for each in branch.turns)
            found = sum(each.weight * each.best.value for each in branch.turns)
            branch.value = (found + DOUBT * branch.prior) / (total + DOUBT)
            branch.urgency = max(each.weight * each.urgency for each in branch.turns) / total
        turn.review()

    def _open(self, branch: Branch, guesses: Guesses) -> None:
        policy, seat, other = self._policy, self._observation.seat, self._observation.next_seat
        state = branch.choice.state
        choices = policy.choices(state, other, reduce(or_, guesses))
        replies: dict[Choice, Guesses] = {}
        for hand, weight in guesses.items():
            values = policy.values(state, other, hand, choices)
            for (_, reply), chance in zip(values, chances(values), strict=True):
                if chance > FAINT:
                    replies.setdefault(reply, {})[hand ^ reply.scored.card] = weight * chance
        for reply, left in replies.items():
            if branch.hand:
                values = policy.values(reply.state, seat, branch.hand)
            else:
                values = [(policy.closing(reply.state), reply)]
            turn = Turn([Branch(*each, branch.hand) for each in values], left)
            if 0 in left or turn.weight < FEWEST_GUESSES:
                turn.urgency = 0.0
            branch.turns.append(turn)

    def _guess(self, count: int) -> list[int]:
        other = self._observation.next_seat
        if self._worlds is None:
            known = network_likelihoods(self._observation, self._policy, self._states)
            self._worlds = Worlds(self._observation, known, self._rng, onward=False)
        self._policy.work += GUESS_WORK * count
        return [self._worlds.draw()[other] for _ in range(count)]

    def _rollout(self, first: Branch, guess: int) -> Takes:
        seat, choice = self._observation.seat, first.choice
        hands, takes = {seat: self._observation.hand, 1 - seat: guess}, []
        while True:
            hands[seat] ^= choice.scored.card
            if choice.scored.won:
                takes.append((seat, choice.scored.won))
            seat = 1 - seat
            if not hands[seat]:
                return takes
            values = self._policy.values(choice.state, seat, hands[seat])
            if not values:
                return takes
            if seat == self._observation.seat:
                _, choice = max(values, key=itemgetter(0))
            else:
                _, choice = self._rng.choices(values, chances(values))[0]
