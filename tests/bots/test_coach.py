import re
from dataclasses import replace
from itertools import islice

import pytest

from casino_p2p.bots import assess, hint
from casino_p2p.bots.reasons import RANKS, reason_for
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import DECK, PRESETS, IllegalMove, Move, Turn, View
from tests.bots.games import BUNDLES, STANDARD, each_of, wander


def test_a_hint_says_what_the_move_wins():
    view = View.imagine(STANDARD, "10H KC", "10D AS 9C 3H")
    advice = hint(view, think=0.02)
    assert advice.move == view.parse("take 10H 10D AS 9C")
    assert advice.reason == "Wins 4 cards, with Big Casino and an ace."


def test_a_blunder_costs_about_what_it_gave_away():
    view = View.imagine(STANDARD, "8H KC", "[8: AS AD 6C] QD")
    verdict = assess(view, view.parse("trail KC"), think=0.05)
    assert verdict.best == view.parse("take 8H AS")
    assert 4 < verdict.cost < 7  # two aces and four cards change sides
    assert verdict.reason.startswith("Steals a build")


def test_moves_that_are_as_good_as_each_other_cost_nothing():
    view = View.imagine(STANDARD, "JH QH KH", "5C 9D")
    for move in view.legal_moves():
        verdict = assess(view, move, think=0.01)
        assert (verdict.best, verdict.cost) == (move, 0)


def test_an_illegal_move_is_not_assessed():
    view = View.imagine(STANDARD, "8H KC", "KD")
    with pytest.raises(IllegalMove):
        assess(view, Move("trail", DECK[0]))


def check_claims(view, move, reason):
    """Each figure and prize in a reason, counted again on the real rules."""
    position, seat = view.position, view.seat
    unseen = [card for card in DECK if card not in view.hand and not position.has_seen(card)]
    rest = [card for card in view.hand if card != move.card]
    after = position.play(move)

    def others(word):
        return sum(RANKS[card.rank] == word for card in unseen)

    if found := re.search(r"(\d) other (\w+?)(?: is|s are) unseen", reason):
        assert others(found[2]) == int(found[1])
    if found := re.search(r"nobody else (?:can have|has) an? (\w+)", reason, re.IGNORECASE):
        assert not others(found[1])
    if (found := re.search(r"wins (\d+) cards", reason, re.IGNORECASE)) and not after.result:
        assert len(after.captured[seat]) - len(position.captured[seat]) == int(found[1])
    if found := re.search(r"gathers? (\d+) cards.* for your (\w+);", reason, re.IGNORECASE):
        assert len(move.cards) == int(found[1])
        assert found[2] in [RANKS[card.rank] for card in rest]
    about = [str(card) for card in (rest if "in your hand" in reason else move.cards)]
    assert "Big Casino" not in reason or "10D" in about
    assert "Little Casino" not in reason or "2S" in about
    if re.search("no take|no match|takes nothing", reason):
        assert not any(each.kind == "take" for each in view.legal_moves())
    if re.search("clears the table|sweep", reason, re.IGNORECASE):
        assert len(move.piles) == len(position.table)
    if found := re.search(r"(\d+) of (\d+) unseen cards can", reason):
        thief = (seat + 1) % position.seats
        bare = replace(after, table=tuple(pile for pile in after.table if pile.value is None))
        takers = [
            card
            for card in unseen
            if any(
                each.kind == "take" and move.card in each.cards
                for each in View(replace(bare, due=Turn(thief)), thief, [card]).legal_moves()
            )
        ]
        assert after.result or (len(takers), len(unseen)) == (int(found[1]), int(found[2]))
    if found := re.search(r"an opponent has an? (\w+) too", reason):
        proved = [values for other, values in enumerate(position.proved) if other != seat]
        assert found[1] in [RANKS[value % 13 or 13] for values in proved for value in values]
    if "take it back" in reason:
        again = View(replace(after, due=Turn(seat)), seat, rest)
        assert any(m.kind == "take" and move.card in m.cards for m in again.legal_moves())


@each_of([PRESETS["classic"], PRESETS["royal"], STANDARD.with_house(["sweeps=on"]), BUNDLES])
def test_reasons_are_one_true_line(rules):
    for seats in (2, 3, 4):
        for game in islice(wander(rules, seats, "reasons"), seats % 3, None, 3):
            view = game.view()
            for move in islice(view.legal_moves(), 12):
                reason = reason_for(Sight(view), move)
                assert re.fullmatch(r"[A-Z][ -~]{5,130}\.", reason)
                check_claims(view, move, reason)
