"""Several people at one computer, in plain lines and JSON: no hand is seen out of its turn."""

import re
import sys
from dataclasses import replace

import pytest

from casino_p2p import events
from casino_p2p.rules import Rules
from casino_p2p.ui.lines import json_interface, plain
from tests.ui.fake_table import FakeTable, first_move, shared_game
from tests.ui.interfaces import objects, piped, plays, sit

CLEAR = "\x1b[H\x1b[2J\x1b[3J"
GAME = list(shared_game())
TURNS = [event.view for event in GAME if isinstance(event, events.MyTurn)]
MOVES = [str(first_move(view)) for view in TURNS]
BOB, ANN = TURNS[:2]
BOB_KEEPS = set(map(str, BOB.hand)) - {str(first_move(BOB).card)}


def cards_in(text):
    return set(re.findall(r"\b(?:10|[2-9AJQK])[SHDC]\b", text))


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")


@pytest.mark.parametrize("draw", [False, True])
def test_json_shows_a_hand_only_in_its_turn_and_takes_that_seats_move(draw):
    game = list(shared_game((0, 2), seats=3, rules=Rules(target=1, draw=draw)))
    views = [event.view for event in game if isinstance(event, events.MyTurn)]
    moves = [str(first_move(view)) for view in views]
    ending, text = piped(json_interface, table := FakeTable(game), moves)
    told = objects(text)
    turns = [(each["seat"], each["hand"]) for each in told if each["event"] == "turn"]
    assert turns == [(view.seat, list(map(str, view.hand))) for view in views]
    assert not [each for each in told if each["event"] != "turn" and each.get("hand")]
    assert (told[0]["people"], plays(table.asked), ending.outcome) == ([0, 2], moves, "finished")


def test_no_word_shows_a_hand_before_its_owner_is_ready():
    words = ["hand", "moves", "hint", "log all", "repeat", "table", "score", "last", "#1", "who"]
    asked, text = sit(GAME, [1, *words, MOVES[0]], bell=True)
    assert "Bob, it is your turn. Press Enter" in text
    assert asked == []
    assert not cards_in(text) & set(map(str, BOB.hand + ANN.hand))


def test_a_turn_is_wiped_and_nothing_brings_it_back():
    typed = [1, "", "moves", "hand", "trail 2", MOVES[0], 1]
    asked, text = sit(GAME, [*typed, "repeat", "log all", "hand", "ready", "repeat"], bell=True)
    his, hers = text.split(CLEAR)
    assert plays(asked) == MOVES[:1]
    assert cards_in(his) >= BOB_KEEPS
    assert not cards_in(hers) & BOB_KEEPS
    assert cards_in(hers) >= set(map(str, ANN.hand))
    assert hers.startswith("Bob ") and not re.search(r"You (take|trail|build)", text)


def test_a_second_enter_does_not_show_the_next_hand():
    _, text = sit(GAME, [1, "", MOVES[0], 0.1, ""], bell=True)
    assert "Your hand" not in text.split(CLEAR)[1]


@pytest.mark.parametrize("typed", [["adjourn"], ["resign"], [None]])
def test_leaving_in_mid_turn_takes_the_hand_away(typed):
    _, text = sit(GAME, [1, "ready", *typed], bell=True)
    assert "Your hand" in text and text.endswith(CLEAR)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no dumb terminal")
def test_a_screen_that_cannot_be_cleared_says_so(monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    _, text = sit(GAME, [1, "", MOVES[0]], bell=True)
    assert "\x1b" not in text
    assert text.index("cannot be cleared") < text.index("Your hand")


def test_a_script_need_not_say_ready_and_the_winner_has_a_name():
    ending, text = piped(plain, FakeTable(GAME), MOVES)
    assert ending.outcome == "finished"
    assert re.search(r"^(Ann|Bob) wins the game", text, re.MULTILINE)


def test_who_speaks_and_who_resigns():
    typed = [1, "say ann: hi", "say Zed: hi", "resign", "resign Zed", "resign Ann"]
    asked, text = sit(GAME, typed)
    assert asked == [events.Say("hi", 0), events.Say("Zed: hi"), events.Leave(True, 0)]
    assert text.count("At this computer: Ann, Bob.") == 2


def test_hints_for_one_of_two():
    script = [replace(GAME[0], hints=False), events.Status("playing", hinted=(0,)), *GAME[1:]]
    _, text = piped(json_interface, FakeTable(script), ["hint", MOVES[0], "hint"])
    answers = [each for each in objects(text) if each["event"] in ("refused", "hint")]
    assert "only for Ann" in answers[0]["reason"]
    assert str(ANN.parse(answers[1]["move"])) == answers[1]["move"]


@pytest.mark.parametrize(
    ("term", "promise"), [("xterm-256color", b"scrollback are cleared"), ("vt100", b"may keep")]
)
def test_at_a_real_terminal_up_brings_back_no_earlier_line(term, promise):
    from tests.ui.full.pseudo_terminal import Terminal  # It skips the test on Windows.

    people = ["--person", "Ann", "--person", "Bob"]
    with Terminal("play", *people, "--ui", "plain", "--seed", "1", TERM=term) as terminal:
        terminal.expect(promise)
        terminal.expect(b"Bob, it is your turn")
        terminal.send(b"ready\rmy secret\rmoves\r#1\r")
        terminal.expect(b"Ann, it is your turn")
        terminal.send(b"\x1b[A" * 3 + b"who\r")
        terminal.see("Players, clockwise")
        assert "secret" not in terminal.shown and "Your hand" not in terminal.shown


def test_the_word_of_an_undo_outlasts_the_cleared_screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    told = list(shared_game())
    turn = next(event for event in told if isinstance(event, events.MyTurn))
    before = told[: told.index(turn)]
    again = [replace(event, past=True) for event in before]
    script = [*before, turn, events.Notice("Taken back."), *again, turn]
    text = sit(script, [1, "ready", 1, str(first_move(turn.view))], bell=True)[1]
    assert text.rpartition("\x1b[3J")[2].startswith("Taken back.\n")
