import random
from dataclasses import replace
from itertools import islice

import pytest

from casino_p2p.bots import LEVELS, assess, choose, hint, search
from casino_p2p.bots.playout import Playouts
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import DECK, PRESETS, IllegalMove, LocalGame, View, cards_text
from tests.bots.games import BUNDLES, RULESETS, STANDARD, each_of, some_seat_counts, wander


@each_of(RULESETS)
def test_every_level_moves_legally(rules):
    rng = random.Random(rules.summary())
    for seats in some_seat_counts(rules):
        for turn, game in enumerate(wander(rules, seats, "levels")):
            view = game.view()
            for level, every in zip(LEVELS, (5, 5, 41), strict=True):
                if (turn + seats) % every == 0:
                    view.check(choose(view, level, rng, think=0))


@pytest.mark.parametrize(("preset", "cards"), [("standard", 40), ("royal", 52)])
def test_a_crowded_table_gets_a_legal_move(preset, cards):
    hand = [DECK[1], DECK[9], DECK[30], DECK[38]]
    table = [card for card in DECK[:cards] if card not in hand]
    view = View.imagine(PRESETS[preset], cards_text(hand), cards_text(table))
    for level in LEVELS:
        view.check(choose(view, level, random.Random(1), think=0))
    assert assess(view, view.parse("trail 10D"), think=0).cost >= 0


def test_an_imagined_build_that_nobody_could_own_is_no_obstacle():
    view = View.imagine(STANDARD, "8S 8H 2C", "[8: 6S 2D] 8D 8C")
    for level in LEVELS:
        view.check(choose(view, level, random.Random(1), think=0))


@pytest.mark.parametrize("level", ["normal", "hard"])
@pytest.mark.parametrize(
    ("rules", "hand", "table", "expected"),
    [
        (STANDARD, "10H KC", "10D AS 9C", "take 10H 10D AS 9C"),
        (STANDARD, "8H KC", "[8: AS 7D] KD", "take 8H AS"),
        (STANDARD, "10D AS", "9H JD", "build 10 AS 9H"),
    ],
)
def test_plain_positions_are_played_right(level, rules, hand, table, expected):
    view = View.imagine(rules, hand, table)
    assert choose(view, level, random.Random(1), think=0.01) == view.parse(expected)


@pytest.mark.parametrize("rules", [STANDARD, BUNDLES], ids=["standard", "bundles"])
def test_normal_outscores_easy(rules):
    lead, rng = 0, random.Random(3)
    for deal in range(16):
        game, normal = LocalGame(rules, 2, random.Random(deal // 2)), deal % 2
        while game.position.result is None:
            view = game.view()
            game.play(choose(view, "normal" if view.seat == normal else "easy", rng))
        lead += game.position.result.points[normal] - game.position.result.points[1 - normal]
    assert lead > 3 * 16


@pytest.mark.parametrize("level", LEVELS)
def test_a_seed_repeats_a_bot(level):
    views = [game.view() for game in islice(wander(STANDARD, 3, "repeat"), 3)]

    def moves():
        rng = random.Random(9)
        return [choose(view, level, rng, think=0) for view in views], rng.random()

    assert moves() == moves()


def test_hard_does_not_build_a_value_that_the_opponent_has_proved():
    view = View.imagine(STANDARD, "AH 9S KC", "8C")
    proved = View(replace(view.position, proved=(frozenset(), frozenset([9]))), 0, view.hand)
    build = view.parse("build 9 AH 8C")
    assert choose(view, "hard", random.Random(1), think=0.02) == build
    assert choose(proved, "hard", random.Random(1), think=0.02) != build


def test_the_search_keeps_to_its_budget_and_uses_a_larger_one():
    def work(think):
        searcher = search.Search(sight, random.Random(1))
        searcher.best(think)
        return searcher.work

    sight = Sight(View.imagine(STANDARD, "JH QC KD 9H", "10C"))
    assert 2 * work(0.01) < work(0.05) < 1.1 * 0.05 * search.WORK_PER_SECOND


def test_a_crowded_table_gets_fewer_play_outs_for_the_same_work(monkeypatch):
    def play_outs(table):
        runs = []
        monkeypatch.setattr(Playouts, "run", lambda _, option, world: runs.append(world) or 0.0)
        view = View.imagine(STANDARD, "JH QC KD 9H", cards_text(table))
        searcher = search.Search(Sight(view), random.Random(1))
        searcher.gap(view.parse("trail JH"), view.parse("trail QC"), think=0.1)
        return len(runs)

    assert play_outs(DECK[:26]) < play_outs(DECK[:4]) / 2


def test_bad_calls_name_their_cause():
    view, rng = View.imagine(STANDARD, "8H KC", "KD"), random.Random()
    with pytest.raises(ValueError, match="easy, normal or hard, not 'expert'"):
        choose(view, "expert", rng)
    for think in (-1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="Thinking time"):
            choose(view, "hard", rng, think)
        with pytest.raises(ValueError, match="Thinking time"):
            hint(view, think)
    with pytest.raises(IllegalMove, match="not your turn"):
        choose(View(view.position, 1, view.hand), "easy", rng)
    with pytest.raises(ValueError, match="whole hand"):
        choose(View(view.position, 0, view.hand[:1]), "normal", rng)
