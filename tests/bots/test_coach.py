"""Tests of hints, assessments and their wording."""

import random
import re
from dataclasses import replace
from itertools import islice

import pytest

from casino_p2p.bots import assess, hint
from casino_p2p.bots.coach.comparison import compare, compare_outcomes
from casino_p2p.bots.coach.reasons import reason_for
from casino_p2p.bots.engine.masks import mask_of
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.search.monte_carlo import MonteCarloSearch
from casino_p2p.messages import Joined, Message
from casino_p2p.rules import DECK, PRESETS, IllegalMove, Move, Turn, View, parse_cards
from tests.bots.games import BUNDLES, REGIONAL, STANDARD, for_each_ruleset, random_deal

RANKS = ("", "ace", *map(str, range(2, 11)), "jack", "queen", "king")


def test_a_hint_says_what_the_move_wins():
    view = View.imagine(STANDARD, "10H KC", "10D AS 9C 3H")
    advice = hint(view, think=0.02)
    assert advice.move == view.parse("take 10H 10D AS 9C")
    assert advice.reason == "You win 4 cards. Among them: Big Casino and 1 ace."


def test_a_blunder_costs_about_what_it_gave_away():
    view = View.imagine(STANDARD, "8H KC", "[8: AS AD 6C] QD")
    verdict = assess(view, view.parse("trail KC"), think=0.05)
    assert verdict.best == view.parse("take 8H AS")
    assert 4 < verdict.cost < 7  # two aces and four cards change sides
    assert verdict.reason == "You win 4 cards. Among them: 2 aces. You steal a build."


@pytest.mark.parametrize(
    "rules", [STANDARD, STANDARD.with_house(["faces=all"])], ids=["network", "play-outs"]
)
class TestComparisons:
    def test_the_played_move_is_compared_with_the_better_one(self, rules):
        view = View.imagine(rules, "8H KC", "[8: AS 7D] QD")
        verdict = assess(view, view.parse("trail KC"), think=0.03)
        assert re.fullmatch(
            r"Trailing KC: .*You lose AS.*\. Taking with 8H: .*You win AS.*\.", verdict.comparison
        )

    def test_a_risk_comes_with_its_odds(self, rules):
        view = View.imagine(rules, "AC 4H 9S 10D", "6C QC 7D")
        verdict = assess(view, view.parse("trail 10D"), think=0.03)
        assert re.match(
            r"Trailing 10D: You lose Big Casino about [2-4] times in 10", verdict.comparison
        )

    def test_two_aces_that_were_left_are_both_named(self, rules):
        view = View.imagine(rules, "5S 9H 9C JS", "AH AS 3S JH")
        verdict = assess(view, view.parse("take JS JH"), think=0.05)
        assert re.search(r"Taking with 5S: You win (AS and AH|AH and AS)\.$", verdict.comparison)

    def test_a_hint_says_why_the_biggest_take_is_worse(self, rules):
        view = View.imagine(rules, "9H AS", "8S 9C 9S 9D")
        advice = hint(view, think=0.03)
        assert advice.move.kind == "build"
        assert re.fullmatch(r"Taking with \w+: .*\. Building 9 with AS: .*\.", advice.comparison)


def comparison_of(view, worse, better, *rollouts):
    """Compare two moves, given their rollouts. A rollout lists seats and the cards they take."""
    rollouts = [
        [[(seat, mask_of(parse_cards(cards))) for seat, cards in takes] for takes in each]
        for each in rollouts
    ]
    text = compare(Observation(view), view.parse(worse), view.parse(better), rollouts)
    check_translatable(text)
    return text


def test_what_is_true_of_two_cards_is_said_once():
    view = View.imagine(STANDARD, "2H KH", "AH AD")
    text = comparison_of(view, "trail KH", "take 2H AH AD", [[(1, "AH AD")]], [[(0, "AH AD")]])
    assert text == "Trailing KH: You lose AH and AD. Taking with 2H: You win AH and AD."


def test_two_cards_with_different_odds_get_a_sentence_each():
    view = View.imagine(STANDARD, "2H KH", "AH AD")
    lost = [[(1, "AH AD")]] * 7 + [[(1, "AD")]] * 2 + [[]]
    assert comparison_of(view, "trail KH", "take 2H AH AD", lost, [[(0, "AH AD")]]) == (
        "Trailing KH: You lose AD about 9 times in 10. You lose AH about 7 times in 10. "
        "Taking with 2H: You win AD and AH."
    )


@pytest.mark.parametrize(
    ("lost", "won", "loss", "gain"),
    [
        (True, False, "The other side can win the game.", "You stay in the game."),
        (False, True, "The game goes on.", "You can win the game for sure."),
    ],
)
def test_a_move_that_decides_the_game_is_said_to(lost, won, loss, gain):
    view = View.imagine(STANDARD, "2H KH", "KD")
    text = compare_outcomes(view.parse("trail 2H"), view.parse("take KH KD"), lost, won)
    assert text == f"Trailing 2H: {loss} Taking with KH: {gain}"
    check_translatable(text)


def test_a_card_that_is_won_later_is_not_said_to_be_won_by_the_move():
    view = View.imagine(STANDARD, "AC 4H 9S", "KD")
    text = comparison_of(view, "trail AC", "trail 4H", [[(1, "AC AH")]], [[(0, "AC")]])
    assert text.startswith("Trailing AC: You lose AC.") and "4H: You win AC later." in text


def test_a_risk_is_compared_with_the_other_moves_risk():
    view = View.imagine(STANDARD, "AC 4H 9S", "KD")
    lost, won = [(1, "AC")], [(0, "AC")]
    text = comparison_of(
        view, "trail AC", "trail 4H", [lost] * 5 + [[]] * 5, [lost, won, won] + [[]] * 7
    )
    assert text == (
        "Trailing AC: You lose AC about 5 times in 10. "
        "Trailing 4H: You lose AC only about 1 time in 10."
    )


def test_with_three_seats_the_opponents_are_called_the_others():
    view = View.imagine(STANDARD, "8C 4H 9H", "KD", 3)
    assert "The others get" in comparison_of(view, "trail 8C", "trail 4H", [[(2, "8C 8H")]], [[]])


def test_a_bundle_counts_for_whoever_takes_it_last():
    view = View.imagine(BUNDLES, "8C 8H 4H", "8D")
    stolen = [(0, "8C 8D"), (1, "8C 8D 8S")]
    text = comparison_of(view, "trail 4H", "take 8C 8D", [stolen], [[*stolen, (0, "8C 8D 8S 8H")]])
    assert text == (
        "Trailing 4H: You end the round with no cards. "
        "Taking with 8C: You end the round with about 4 cards."
    )


def test_a_prize_is_trailed_because_the_hand_has_nothing_else():
    reason = hint(View.imagine(STANDARD, "10D 2S", "KD"), think=0.02).reason
    assert reason.startswith("You cannot take anything. All your cards are worth points.")


def played_position_with_a_build():
    """Return a late position in which the opponent has just built 10 from AC and 9D."""
    view = View.imagine(STANDARD, "10D 10C AH 2H", "10H 9D KD 4D QC")
    captured = (
        parse_cards("9S 3S 3H 3C 9H 9C JC JS 8S 8D 7C 7H 4H 4S 7D 7S"),
        parse_cards("5S 5D 6D 6C 3D AS 2C JH JD 5C 2S AD 2D QH QD"),
    )
    position = replace(view.position, captured=captured, stock=8, last_taker=1)
    position = position.play(view.parse("take 10C 10H"))
    position = position.play(View(position, 1, parse_cards("AC 6S 8H 10S")).parse("build 10 AC 9D"))
    return View(position, 0, parse_cards("10D AH 2H"))


@pytest.mark.parametrize(
    "view",
    [View.imagine(STANDARD, "AH 2H 10D", "[10: AC 9D] KD 4D QC"), played_position_with_a_build()],
    ids=["typed", "played"],
)
def test_a_build_is_taken_rather_than_left_as_a_trap_for_its_owner(view):
    take = view.parse("take 10D AC 9D")
    assert hint(view).move == take
    assert assess(view, take).cost == 0
    assert assess(view, view.parse("trail AH")).best == take
    assert MonteCarloSearch(Observation(view), random.Random(0)).best(0.3) == take


@pytest.mark.parametrize("seats", [3, 4])
def test_a_build_is_not_left_as_a_trap_at_a_larger_table(seats):
    view = View.imagine(STANDARD, "AH 2H 10D", "[10: AC 9D] KD 4D QC", seats)
    assert hint(view, think=0.05).move == view.parse("take 10D AC 9D")


@for_each_ruleset([*REGIONAL, BUNDLES, STANDARD.with_house(["must-take=on", "draw=on"])])
def test_the_coach_advises_legally_in_every_game(rules):
    for game in islice(random_deal(rules, 2, "coach"), 1, None, 11):
        view = game.view()
        view.check(hint(view, think=0).move)
        verdict = assess(view, list(view.legal_moves())[-1], think=0)
        view.check(verdict.best)
        both_moves = re.search(r"\b[TB][^.{]+: [^{]+\. [TB][^.{]+: [^{]+\.$", verdict.comparison)
        assert bool(verdict.cost) == bool(both_moves)


def check_translatable(text):
    """Check that all the words in `text` come from templates. Cards count as numbers."""
    assert isinstance(text, Message), text
    if isinstance(text, Joined):  # its template is never translated
        assert not re.search("[A-Za-z]", re.sub(r"{\w+}", "", text.template.text))
    for field in text.fields.values():
        if not isinstance(field, int):
            check_translatable(field)


@for_each_ruleset([STANDARD, PRESETS["royal"], *REGIONAL, BUNDLES])
def test_all_advice_can_be_translated(rules):
    comparisons = []
    for seats in (2, 3):
        for game in islice(random_deal(rules, seats, "messages"), seats, None, 7):
            view = game.view()
            played = list(view.legal_moves())[-1]
            for advice in (hint(view, think=0), assess(view, played, think=0)):
                check_translatable(advice.reason)
                if advice.comparison:
                    comparisons.append(advice.comparison)
    assert comparisons
    for comparison in comparisons:
        check_translatable(comparison)


@for_each_ruleset([STANDARD, PRESETS["royal"], PRESETS["finnish"], BUNDLES])
def test_advice_comes_with_the_best_three_moves(rules):
    for game in islice(random_deal(rules, 2, "alternatives"), 2, None, 7):
        view, played = game.view(), list(game.view().legal_moves())[-1]
        advice, verdict = hint(view, think=0.02), assess(view, played, think=0.02)
        assert advice.alternatives[0].move == advice.move
        assert not verdict.cost or verdict.alternatives[0].move == verdict.best
        kinds = {(move.kind, move.card.rank) for move in view.legal_moves()}
        for alternatives in (advice.alternatives, verdict.alternatives):
            moves, points = zip(*alternatives, strict=True)
            assert min(len(kinds), 3) <= len(set(moves)) == len(moves) <= 3
            assert set(moves) <= set(view.legal_moves())
            assert view.position.last or list(points) == sorted(points, reverse=True)
        if verdict.cost and not view.position.last and played in dict(verdict.alternatives):
            points = dict(verdict.alternatives)
            assert points[verdict.best] - points[played] == pytest.approx(verdict.cost)


def test_in_the_last_round_each_alternative_has_the_lead_that_it_forces():
    def forced(game, move):
        seat, after = game.position.mover(), game.copy()
        after.play(move)
        if result := after.position.result:
            return result.points[seat] - result.points[1 - seat]
        return -max(forced(after, reply) for reply in after.view().legal_moves())

    for seed in range(3):
        game = next(islice(random_deal(STANDARD, 2, seed), 42, None))
        alternatives = hint(game.view(), think=0).alternatives
        leads = {move: forced(game, move) for move in game.view().legal_moves()}
        assert all(points == leads[move] for move, points in alternatives)
        assert alternatives[0].points == max(leads.values())


def test_a_hint_says_when_the_next_move_is_close():
    advice = hint(View.imagine(STANDARD, "JH QH KH", "5C 9D"), think=0.01)
    assert advice.comparison == f"Trailing {advice.alternatives[1].move.card} is about as good."


@for_each_ruleset([STANDARD, PRESETS["finnish"]])
def test_a_hinted_trail_is_always_compared_with_another_move(rules):
    hints = [hint(game.view(), think=0) for game in random_deal(rules, 2, "trails")]
    trails = [each for each in hints if each.move.kind == "trail" and len(each.alternatives) > 1]
    assert trails and all(each.comparison for each in trails)


def last_trails(unseen):
    """Return a view with 5D and 3C in hand, in which the opponent holds the only unseen card."""
    view = View.imagine(STANDARD, "5D 3C", "KD")
    in_play = parse_cards(f"5D 3C KD {unseen}")
    gone = tuple(card for card in DECK if card not in in_play)
    position = replace(view.position, captured=((), gone), stock=0, hand_sizes=(2, 1), last_taker=1)
    return View(position, 0, view.hand)


def test_a_hint_says_when_two_moves_of_the_last_round_are_equal():
    assert hint(last_trails("QH"), think=0).comparison.endswith(" is about as good.")


@pytest.mark.parametrize(("unseen", "who"), [("QH", "No"), ("5H", "Every")])
def test_a_single_unseen_card_is_not_counted(unseen, who):
    view = last_trails(unseen)
    reason = reason_for(Observation(view), view.parse("trail 5D"))
    assert reason.endswith(f" {who} unseen card can take it.")


def test_a_plain_card_is_named_when_no_prize_differs():
    view = View.imagine(STANDARD, "8C 4H 9H", "KD")
    text = comparison_of(view, "trail 8C", "trail 4H", [[(1, "8C 8H")]] + [[]] * 3, [[]])
    assert text == (
        "Trailing 8C: You lose 8C about 2 times in 10. Trailing 4H: You keep 8C safe for now."
    )


@pytest.mark.parametrize(
    ("hand", "table", "worse", "better", "expected"),
    [
        ("2H KH", "3C", "trail 2H", "trail KH", "2H: 10 of the 49 unseen .* KH: Only 6 "),
        ("QH KH", "3C", "trail QH", "trail KH", "about the same .* Trailing KH: QH stays"),
        ("KH", "KD KC", "take KH KD", "take KH KC", "leave KC loose. .* leave KD loose"),
    ],
)
def test_when_the_captures_are_alike_the_cards_left_are_named(hand, table, worse, better, expected):
    assert re.search(
        expected, comparison_of(View.imagine(STANDARD, hand, table), worse, better, [[]], [[]])
    )


def test_moves_that_are_as_good_as_each_other_cost_nothing():
    view = View.imagine(STANDARD, "JH QH KH", "5C 9D")
    for move in view.legal_moves():
        verdict = assess(view, move, think=0.01)
        assert (verdict.best, verdict.cost, verdict.comparison) == (move, 0, "")


def test_an_illegal_move_is_not_assessed():
    view = View.imagine(STANDARD, "8H KC", "KD")
    with pytest.raises(IllegalMove):
        assess(view, Move("trail", DECK[0]))


def check_claims(view, move, reason):
    """Check each figure and card that a reason names against the real rules."""
    position, seat = view.position, view.seat
    rules, terms = position.rules, position.rules.terms
    unseen = [card for card in DECK if card not in view.hand and not position.has_seen(card)]
    rest = [card for card in view.hand if card != move.card]
    after = position.play(move)

    def name(card):
        alone = {15: terms.little_casino, 16: terms.big_casino}
        return alone.get(max(rules.values_of(card), default=0), RANKS[card.rank])

    def others(word):
        return sum(name(card) == word for card in unseen)

    if found := re.search(r"(\d) unseen cards? match(?:es)? your ([\w ]+)", reason):
        assert others(found[2]) == int(found[1])
    if found := re.search(r"Nobody else can match your (?!new top)([\w ]+)", reason):
        assert found[1] in [name(card) for card in (*view.hand, *position.captured[seat])]
        assert not others(found[1])
    if "your new top card" in reason:
        assert not others(name(move.card))
    if (found := re.search(r"You win (\d+) cards", reason)) and not after.result:
        assert len(after.captured[seat]) - len(position.captured[seat]) == int(found[1])
    if found := re.search(r"Your ([\w ]+) can take (\d+) cards", reason):
        assert len(move.cards) == int(found[2])
        assert found[1] in map(name, rest)
    prizes = "".join(re.findall(r": [^.]+", reason))
    about = [str(card) for card in (rest if "in your hand" in reason else move.cards)]
    assert terms.big_casino not in prizes or "10D" in about
    assert terms.little_casino not in prizes or "2S" in about
    if re.search("cannot take anything|takes nothing", reason):
        assert not any(each.kind == "take" for each in view.legal_moves())
    if re.search(f"clear the table|{terms.sweep}", reason):
        assert len(move.piles) == len(position.table)
    if found := re.search(r"(\d+) of the (\d+) unseen cards can", reason):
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
    if found := re.search(r"an opponent can match your ([\w ]+)", reason):
        proved = [values for other, values in enumerate(position.proved) if other != seat]
        assert found[1] in [
            name(rules.cards_of_value(value)[0]) for values in proved for value in values
        ]
    if "take it back" in reason:
        again = View(replace(after, due=Turn(seat)), seat, rest)
        assert any(m.kind == "take" and move.card in m.cards for m in again.legal_moves())


@for_each_ruleset(
    [
        PRESETS["classic"],
        PRESETS["royal"],
        STANDARD.with_house(["sweeps=on"]),
        BUNDLES,
        *REGIONAL[2:],
    ]
)
def test_every_reason_is_short_true_and_translatable(rules):
    for seats in (2, 3, 4):
        for game in islice(random_deal(rules, seats, "reasons"), seats % 3, None, 3):
            view = game.view()
            for move in islice(view.legal_moves(), 12):
                reason = reason_for(Observation(view), move)
                assert re.fullmatch(r"[A-Z][ -~]{5,130}\.", reason)
                check_claims(view, move, reason)
                check_translatable(reason)
