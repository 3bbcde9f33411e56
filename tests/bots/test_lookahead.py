"""Tests of the two-seat search and its networks."""

import gc
import random
from itertools import islice

import pytest

from casino_p2p.bots import choose
from casino_p2p.bots.engine.masks import mask_of
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.network import features, network
from casino_p2p.bots.network.policy import Policy, chances
from casino_p2p.bots.network.public_state import states_of_round
from casino_p2p.bots.search import lookahead
from casino_p2p.rules import PRESETS, LocalGame, View
from tests.bots.games import STANDARD, for_each_ruleset, random_deal


def by_move(observation, values):
    return {observation.move_of(choice.scored): value for value, choice in values}


@for_each_ruleset([PRESETS["classic"], STANDARD])
def test_a_simulated_opponent_has_the_moves_and_values_of_a_real_one(rules):
    """Its moves are listed for all unseen cards at once, from the state that the other seat has."""
    previous_observation = previous_state = None
    compared = 0
    for game in islice(random_deal(rules, 2, "opponent"), 40):
        observation = Observation(game.view())
        policy, state = Policy(observation), states_of_round(observation)[-1]
        real = by_move(observation, policy.values(state, observation.seat, observation.hand))
        for move in real:
            game.view().check(move)
        if game.position.plays:
            seat, _, move = game.position.plays[-1]
            guessed = previous_state.after(seat, previous_observation.scored_move(move))
            choices = policy.choices(guessed, observation.seat, guessed.hidden)
            values = policy.values(guessed, observation.seat, observation.hand, choices)
            assert by_move(observation, values) == real
            assert sum(chances(values)) == pytest.approx(1)
            compared += 1
        previous_observation, previous_state = observation, state
    assert compared == 35


def test_the_weights_have_a_row_for_every_fact():
    for each in (network.VALUE, network.RIVAL):
        assert len(each._stored) == 2 * network.UNITS * features.ROWS


@pytest.mark.ci
def test_the_network_alone_outscores_casual():
    # Its true lead is about 2.5 and that of scrambled weights 0; 160 deals tell them apart.
    leads = []
    for deal in range(160):
        game, seat = LocalGame(STANDARD, 2, random.Random(deal // 2)), deal % 2
        rng = random.Random(deal)
        while not game.position.last:
            view = game.view()
            game.play(choose(view, "hard" if view.seat == seat else "casual", rng, 0))
        while game.position.result is None:
            game.play(choose(game.view(), "normal", random.Random(0)))
        leads.append(game.position.result.points[seat] - game.position.result.points[1 - seat])
    assert sum(leads) / len(leads) > 1


def test_the_search_is_repeatable_and_does_more_work_with_more_time():
    def searched(think):
        search = lookahead.Lookahead(observation, random.Random(1))
        return search.best(think), search.work

    observation = Observation(View.imagine(STANDARD, "3H 5C 6D 8H", "KD QS"))
    (move, work), (_, more) = searched(0.05), searched(0.2)
    assert searched(0.05) == (move, work)
    assert 2 * work < more < 1.2 * 0.2 * lookahead.WORK_PER_SECOND


def test_a_seat_that_left_big_casino_lying_is_seldom_given_a_ten():
    view = View.imagine(STANDARD, "KS 2C 3C 4C", "10D")
    position = view.position.play(view.parse("trail KS"))
    observation = Observation(View(position, 1, View.imagine(STANDARD, "2H 3H 4H 5H", "").hand))
    tens = mask_of(STANDARD.cards_of_value(10))
    hands = lookahead.Lookahead(observation, random.Random(1))._guess(400)
    assert sum(bool(hand & tens) for hand in hands) < 400 * 0.07  # by chance alone, 0.19


@pytest.mark.parametrize("collecting", [True, False])
def test_a_search_leaves_no_cycles_and_the_collector_as_it_was(collecting):
    observation = Observation(View.imagine(STANDARD, "3H 5C 6D 8H", "KD QS"))
    # The first search loads the weights, which may leave cycles.
    lookahead.Lookahead(observation, random.Random(1)).best(0.05)
    gc.collect()
    if not collecting:
        gc.disable()
    try:
        lookahead.Lookahead(observation, random.Random(1)).best(0.2)
        assert gc.isenabled() == collecting
        assert gc.collect() < 100  # the tree has thousands of objects
    finally:
        gc.enable()
