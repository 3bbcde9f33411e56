"""Tests sampling and copying games, and the library's messages for wrong arguments."""

import copy
import random
from itertools import islice

import pytest

from casino_p2p.bots import assess, choose, example, hint
from casino_p2p.rules import (
    DECK,
    PRESETS,
    Card,
    IllegalMove,
    LocalGame,
    Over,
    Position,
    Rules,
    View,
    cards_text,
)
from tests.bots.games import STANDARD, for_each_ruleset, random_deal, seat_counts

VIEW = View.imagine(STANDARD, "8H KC", "KD")


def play_a_deal(game):
    """Play the first legal move until the deal ends. Return the moves and the next hands."""
    moves, deal = [], game.position.deal
    while game.position.deal == deal and not isinstance(game.position.due, Over):
        moves.append(next(game.view().legal_moves()))
        game.play(moves[-1])
    return moves, game.hands


@for_each_ruleset([*PRESETS.values(), PRESETS["royal"].with_house(["teams=on", "draw=on"])])
def test_a_sample_fits_all_that_the_seat_knows(rules):
    rng = random.Random(1)
    for seats in seat_counts(rules):
        for turn, game in enumerate(random_deal(rules, seats, "sample")):
            view = game.view(turn // 2 % seats)
            sample, position = view.sample(rng), view.position
            assert sample.view(view.seat) == view
            assert tuple(map(len, sample.hands)) == position.hand_sizes
            hidden = [*(card for hand in sample.hands for card in hand), *sample._deck]
            assert sorted(hidden) == [card for card in DECK if not position.has_seen(card)]
            for hand, proved in zip(sample.hands, position.proved, strict=True):
                assert proved <= {value for card in hand for value in rules.values_of(card)}
            if turn == 30:
                play_a_deal(sample)
                assert sample.position.result is not None


def test_every_hand_that_fits_is_as_likely_as_another():
    view, rng = View.imagine(STANDARD, "KS KH QS QH", "[8: 6S 2D]"), random.Random(1)
    eights = [sum(card.rank == 8 for card in view.sample(rng).hands[1]) for _ in range(2000)]
    # Of the hands of 4 from these 46 cards that have an eight, 10.4% have more. Dealing one eight
    # and then any three cards would give 19%.
    assert min(eights) == 1
    assert sum(count > 1 for count in eights) / 2000 == pytest.approx(0.104, abs=0.025)


def test_a_view_that_no_dealing_fits_is_refused():
    for view, cause in [
        (View.imagine(STANDARD, "8S 8H", "[8: 6S 2D] 8D 8C"), "a card for each of its builds"),
        (View.imagine(STANDARD, "KS", "[5: 3S 2D] [7: 6S AD]"), "a card for each of its builds"),
        (View.imagine(STANDARD, "KS KH KD KC", cards_text(DECK[:46])), "too few cards"),
        (View(VIEW.position, 0, VIEW.hand[:1]), "whole hand"),
    ]:
        with pytest.raises(ValueError, match=cause):
            view.sample(1)


@pytest.mark.parametrize("duplicate", [LocalGame.copy, copy.copy])
def test_a_copy_is_independent_and_has_the_same_cards_to_come(duplicate):
    game, untouched = LocalGame(STANDARD, 2, 1), LocalGame(STANDARD, 2, random.Random(1))
    played = play_a_deal(duplicate(game))
    assert (game.position, game.hands) == (untouched.position, untouched.hands)
    assert play_a_deal(game) == played == play_a_deal(untouched)


@pytest.mark.parametrize("rng", [random, random.SystemRandom()])
def test_a_game_on_a_shared_generator_can_be_copied(rng):
    game = LocalGame(STANDARD, 2, rng)
    assert play_a_deal(game.copy())[0] == play_a_deal(game)[0]


def test_a_game_plays_text():
    game = VIEW.sample(1)
    with pytest.raises(IllegalMove):
        game.play("take 8H KD")
    game.play("take KC KD")
    assert cards_text(game.hands[0]) == "8H" and not game.position.table


def test_a_card_is_read_from_its_name():
    for card in DECK:
        assert Card(str(card)) == Card(card.text("symbols")) == Card(str(card).lower()) == card
    assert list(VIEW.legal_moves("8H")) == [VIEW.parse("trail 8H")]


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: Card("1S"), "like 'AS' or '10D'"),
        (lambda: Card(1.5), "like 'AS' or '10D'"),
        (lambda: Card(None), "like 'AS' or '10D'"),
        (lambda: LocalGame(STANDARD, 2, None), "Pass a random.Random"),
        (lambda: LocalGame("standard", 2, 1), "Rules.preset"),
        (lambda: LocalGame(STANDARD, "2", 1), "Pass the number of seats"),
        (lambda: LocalGame(STANDARD, 2, 1).view(2), "Pass a seat from 0 to 1"),
        (lambda: LocalGame(STANDARD, 2, 1).view(-1), "Pass a seat from 0 to 1"),
        (lambda: View.imagine("standard", "8H", "3S"), "Rules.preset"),
        (lambda: Position.start(Rules, 2), "Rules.preset"),
        (lambda: VIEW.sample("seed"), "Pass a random.Random"),
        (lambda: VIEW.sample(1).play(None), "Pass a Move"),
        (lambda: VIEW.check("trail 8H"), "View.parse"),
        (lambda: VIEW.position.play("trail 8H"), "View.parse"),
        (lambda: assess(VIEW, "trail 8H"), "View.parse"),
        (lambda: choose(VIEW, "easy", None), "Pass a random.Random"),
        (lambda: choose(VIEW.sample(1), "easy", 1), "game.view()"),
        (lambda: hint(VIEW.position), "game.view()"),
    ],
)
def test_the_error_for_a_wrong_argument_says_what_to_pass(call, advice):
    with pytest.raises((TypeError, ValueError, IndexError), match=advice):
        call()


@pytest.mark.parametrize("bot", [example.choose, lambda view: choose(view, "greedy", 1)])
@pytest.mark.parametrize(("preset", "cards"), [("standard", 40), ("royal", 52)])
def test_the_simple_bots_read_few_of_a_crowded_tables_moves(monkeypatch, bot, preset, cards):
    def bounded(view, legal_moves=View.legal_moves):
        yield from islice(legal_moves(view), 1000)
        pytest.fail("the bot read more than 1,000 moves")

    hand = [DECK[1], DECK[9], DECK[30], DECK[38]]
    table = [card for card in DECK[:cards] if card not in hand]
    view = View.imagine(PRESETS[preset], cards_text(hand), cards_text(table))
    monkeypatch.setattr(View, "legal_moves", bounded)
    move = bot(view)
    view.check(move)
    assert move.kind == "take"
