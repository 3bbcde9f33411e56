"""The last round of a two-seat deal, against minimax over every legal move."""

import random

import pytest

from casino_p2p.bots import assess, choose, endgame, hard
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import View
from tests.bots.games import RULESETS, STANDARD, each_of, wander


def brute_force(position, hands, seat):
    """The lead that `seat` can force with each of its moves."""
    values = {}
    for move in View(position, seat, hands[seat]).legal_moves():
        after = position.play(move)
        if after.result:
            values[move] = after.result.points[seat] - after.result.points[1 - seat]
        else:
            left = [[card for card in hand if card != move.card] for hand in hands]
            values[move] = -max(brute_force(after, left, 1 - seat).values())
    return values


def with_cards_left(rules, seed, count):
    for game in wander(rules, 2, seed):
        if game.position.last and sum(game.position.hand_sizes) == count:
            return game


def check_against_brute_force(game):
    view = game.view()
    values = brute_force(game.position, game.hands, view.seat)
    best = max(values.values())
    solver = endgame.Endgame(Sight(view), think=5)
    assert solver.best()[1] == best
    assert {move: solver.value(move) for move in values} == values
    assert values[choose(view, "hard", random.Random(0), think=0)] == best
    worst = min(values, key=values.get)
    assert assess(view, worst).cost == best - values[worst]


@each_of([rules for rules in RULESETS if not rules.teams])
def test_the_last_five_cards_are_played_exactly(rules):
    check_against_brute_force(with_cards_left(rules, "five", 5))


def test_a_whole_last_round_is_played_exactly():
    check_against_brute_force(with_cards_left(STANDARD.with_house(["sweeps=on"]), "eight", 8))


def test_a_last_round_too_large_to_solve_is_searched_instead(monkeypatch):
    view = with_cards_left(STANDARD, "large", 8).view()
    with pytest.raises(endgame.TooLarge):
        endgame.Endgame(Sight(view), think=0.001).best()
    monkeypatch.setattr(hard, "ENDGAME_THINK", 0.001)
    view.check(choose(view, "hard", random.Random(0), think=0.001))
