"""How games count, from summaries made by hand."""

from itertools import permutations

import pytest

from casino_p2p.history.results import results
from casino_p2p.history.standings import Standings
from casino_p2p.rules import Rules
from casino_p2p.ui.wording.standings import report, warnings
from tests.saved_games import made_up as game

THREE, FOUR = "Ann Bob Cy", "Ann Bob Cy Di"
TEAMS = Rules(teams=True)
# Games, won, walked away, cheated, unfinished, and unfinished while behind.
WON, LOST = (1, 1, 0, 0, 0, 0), (1, 0, 0, 0, 0, 0)
RESIGNED, CHEATED = (1, 0, 1, 0, 0, 0), (1, 0, 0, 1, 0, 0)
OPEN, BEHIND = (0, 0, 0, 0, 1, 0), (0, 0, 0, 0, 1, 1)

LEFT_BY_CY = game("a", THREE, fate="carried on", scores=(4, 7, 0))
WITHOUT_CY = {"follows": ("a", 0, 1), "scores": (4, 7)}
BOB_WINS_WITHOUT_CY = game("b", won=[1], **WITHOUT_CY)
CASES = {
    "held by two seats, one of them behind": (
        [game("a", won=[1]), game("a", people={1: "Bob"})],
        {"Ann": LOST, "Bob": WON},
    ),
    "adjourned": ([game("a", THREE, scores=(5, 1, 5))], {"Ann": OPEN, "Bob": BEHIND, "Cy": OPEN}),
    "called off, in one copy": (
        [game("a", fate="called off"), game("a", fate="left out", people={1: "Bob"})],
        {},
    ),
    "the leader was left out": (
        [game("a", fate="left out", scores=(11, 0))],
        {"Ann": OPEN, "Bob": BEHIND},
    ),
    "resigned": ([game("a", won=[0], resigned=(1,))], {"Ann": WON, "Bob": RESIGNED}),
    "resigned, whatever became of it here": (
        [game("a", won=[0], resigned=(1,), fate="called off")],
        {"Ann": WON, "Bob": RESIGNED},
    ),
    "resigned by both, as only one copy knows": (
        [game("a", won=[0], resigned=(1,)), game("a", resigned=(0, 1))],
        {"Ann": RESIGNED, "Bob": RESIGNED},
    ),
    "a last move crossed the resignation": (
        [game("a", won=[0], resigned=(1,)), game("a", won=[1], resigned=(1,), open_deal=None)],
        {"Ann": LOST, "Bob": WON},
    ),
    "one of three resigned": (
        [game("a", THREE, resigned=(2,))],
        {"Ann": OPEN, "Bob": OPEN, "Cy": RESIGNED},
    ),
    "a partner resigned": (
        [game("a", FOUR, won=[0, 2], resigned=(1,), rules=TEAMS)],
        {"Ann": WON, "Bob": RESIGNED, "Cy": WON, "Di": LOST},
    ),
    "cheated in": ([game("a", cheater=1), game("a")], {"Ann": OPEN, "Bob": CHEATED}),
    "the winner was caught cheating": (
        [game("a", won=[1]), game("a", cheater=1, open_deal=None)],
        {"Ann": OPEN, "Bob": CHEATED},
    ),
    "carried on without an absent seat": (
        [LEFT_BY_CY, game("a", THREE, fate="left out", people={2: "Cy"}), BOB_WINS_WITHOUT_CY],
        {"Ann": LOST, "Bob": WON, "Cy": BEHIND},
    ),
    "carried on after a resignation, in other seats": (
        [game("a", THREE, resigned=(0,)), game("b", "Bob Cy", won=[1], follows=("a", 1, 2))],
        {"Ann": RESIGNED, "Bob": LOST, "Cy": WON},
    ),
    "carried on after a cheat": (
        [game("a", THREE, cheater=2), BOB_WINS_WITHOUT_CY],
        {"Ann": LOST, "Bob": WON, "Cy": CHEATED},
    ),
    "carried on, and adjourned with another leader": (
        [LEFT_BY_CY, game("b", follows=("a", 0, 1), scores=(12, 10))],
        {"Ann": OPEN, "Bob": BEHIND, "Cy": BEHIND},
    ),
    "carried on twice": (
        [
            game("a", FOUR),
            game("b", "Bob Cy Di", resigned=(0,), follows=("a", 1, 2, 3)),
            game("c", "Cy Di", won=[1], follows=("b", 1, 2)),
        ],
        {"Ann": OPEN, "Bob": RESIGNED, "Cy": LOST, "Di": WON},
    ),
    "carried on by two parties who lost each other": (
        [
            game("a", FOUR),
            game("b", won=[0], follows=("a", 0, 1)),
            game("c", "Cy Di", won=[1], follows=("a", 2, 3)),
        ],
        {"Ann": WON, "Bob": LOST, "Cy": LOST, "Di": WON},
    ),
    "carried on, with the first record gone": ([BOB_WINS_WITHOUT_CY], {"Ann": LOST, "Bob": WON}),
    "carrying on was called off, and then agreed again": (
        [LEFT_BY_CY, game("z", fate="called off", entries=99, **WITHOUT_CY), BOB_WINS_WITHOUT_CY],
        {"Ann": LOST, "Bob": WON, "Cy": BEHIND},
    ),
    "carried on with a stand-in": (
        [
            game("a", fate="carried on", scores=(0, 11)),
            game("b", "Ann Bot_for_Bob", won=[0], follows=("a", 0, 1), has_stand_in=True),
        ],
        {"Ann": BEHIND, "Bob": OPEN},
    ),
    "a last move crossed the carrying on": (
        [LEFT_BY_CY, game("a", THREE, won=[2], people={2: "Cy"}), BOB_WINS_WITHOUT_CY],
        {"Ann": LOST, "Bob": LOST, "Cy": WON},
    ),
    "a deal was completed that the following game leaves out": (
        [game("a", THREE, open_deal=2, scores=(4, 7, 11)), BOB_WINS_WITHOUT_CY],
        {"Ann": BEHIND, "Bob": BEHIND, "Cy": OPEN},
    ),
    "one who had resigned won the following game": (
        [game("a", THREE, won=[0], resigned=(1, 2)), BOB_WINS_WITHOUT_CY],
        {"Ann": WON, "Bob": RESIGNED, "Cy": RESIGNED},
    ),
    "a following game keeps a cheat": (
        [game("a", THREE, cheater=1), BOB_WINS_WITHOUT_CY],
        {"Ann": OPEN, "Bob": CHEATED, "Cy": OPEN},
    ),
    "a following game comes without the game that it follows": (
        [game("a", THREE), game("b", won=[1], opening_unchecked=True, **WITHOUT_CY)],
        {"Ann": OPEN, "Bob": OPEN, "Cy": OPEN},
    ),
    "watched": ([game("a", won=[0], people={}, watched=True)], {}),
    "the host took our name, and resigned": (
        [game("a", "ANN Ann_2", won=[1], resigned=(0,), people={1: "Ann"})],
        {"Ann": WON, "ANN (another player)": RESIGNED},
    ),
    "the host gave us its name, and took ours": (
        [game("a", "Ann Bob", won=[0], people={1: "Ann"})],
        {"Ann": LOST, "Ann (another player)": WON},
    ),
    "two of our terminals asked for one name": (
        [game("a", "Ann Ann_2", won=[1]), game("a", "Ann Ann_2", won=[1], people={1: "Ann"})],
        {"Ann": LOST, "Ann 2": WON},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_how_a_game_counts(case):
    games, expected = CASES[case]
    for order in permutations(games):
        standings = Standings(results(order))
        assert {
            each.name: tuple(vars(each).values())[1:] for each in standings.players()
        } == expected
        assert standings.games == any(row[0] for row in expected.values())


def test_names_that_look_alike_are_one_and_spelt_as_in_the_latest_game():
    games = [game("a", "ANN Bob", won=[0], order=1), game("b", won=[0], order=2)]
    players = Standings(results(games)).players()
    assert [(each.name, each.won) for each in players] == [("Ann", 2), ("Bob", 0)]


def meetings(*games):
    return {" ".join(p.names): (p.games, p.won) for p in Standings(results(games)).head_to_head()}


def test_partners_do_not_meet_head_to_head_and_the_leader_comes_first():
    assert meetings(game("a", FOUR, won=[1, 3], rules=TEAMS), game("b", THREE, won=[2])) == {
        "Bob Ann": (2, [1, 0]),
        "Bob Cy": (2, [1, 1]),
        "Cy Ann": (1, [1, 0]),
        "Di Ann": (1, [1, 0]),
        "Di Cy": (1, [1, 0]),
    }


def test_whoever_was_left_out_has_lost_to_nobody():
    assert meetings(LEFT_BY_CY, BOB_WINS_WITHOUT_CY) == {"Bob Ann": (1, [1, 0])}


def test_only_our_own_bots_have_a_level_and_only_opponents_count():
    partners = "Ann Easy_bot Hard_bot Easy_bot_2"
    both = {0: "Ann", 1: "Bob"}
    games = [
        game("a", "Ann Hard_bot", won=[0], bots=(1,), levels=("", "")),
        game("b", partners, won=[0, 2], rules=TEAMS, levels=("", "easy", "hard", "easy")),
        game("c", "Ann Bob Hard_bot", won=[1], people=both, levels=("", "", "hard")),
        game("d", "Ann Easy_bot", won=[0], bots=(0, 1), levels=("hard", "easy")),
        game("e", "Ann Hard_bot", levels=("", "hard")),
    ]
    assert [tuple(vars(row).values()) for row in Standings(results(games)).against_bots()] == [
        ("Ann", "easy", False, 1, 1),
        ("Ann", "hard", False, 1, 0),
        ("Ann", "easy", True, 1, 1),
        ("Bob", "hard", False, 1, 1),
    ]


@pytest.mark.parametrize("spoken", [False, True])
def test_the_report_keeps_names_harmless_and_says_what_they_prove(spoken):
    games = [game("a", "\x1b[2JAnn Bob", won=[0], levels=("", "\x07"))]
    lines = list(report({"": Standings(results(games))}, spoken))
    assert all(line.isprintable() for line in lines)
    assert "  ?[2JAnn against Bob: won 1, lost 0" in lines
    assert lines[-1].endswith("anyone can use any name.")


def test_the_report_shows_unfinished_games_before_any_has_a_result():
    standings = {"": Standings(results([game("a", scores=(11, 0))]))}
    assert list(report(standings, spoken=False))[:4] == [
        "No game has a result yet.",
        "  Games    Won  Walked away  Unfinished  While behind  Name",
        "      0      0            0           1             0  Ann",
        "      0      0            0           1             1  Bob",
    ]
    spoken = "  Bob played 0 and won 0. They have 1 unfinished. They were behind in 1 of those."
    assert spoken in report(standings, spoken=True)


def test_many_problems_are_cut_short():
    assert warnings(list("abcd")) == list("abcd")
    *first, rest = warnings(list("abcde"))
    assert first == list("abc") and rest.startswith("2 more games")
