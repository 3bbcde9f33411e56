"""`casino arena`, as it is run."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from casino_p2p.arena import guest
from casino_p2p.arena.match import Game, Match
from casino_p2p.arena.players import Player, greedy
from casino_p2p.arena.results import win_rate
from casino_p2p.rules import PRESETS, View
from tests.bots.games import BUNDLES, STANDARD, each_of, wander
from tests.processes import CASINO, PATIENCE, python_command

ROOT = Path(__file__).parents[2]


def arena(*arguments):
    command = [sys.executable, ROOT / "scripts" / "arena", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def program(*arguments):
    return "exec:" + python_command(*arguments)


def test_swapping_seats_makes_equal_players_tie_exactly():
    done = arena("greedy", "greedy", "--games", "4", "--jobs", "2")
    assert "won 2 of 4 games" in done.stdout
    assert "lead per deal +0.00 ± 0.00" in done.stdout


def test_a_release_is_seated_with_its_own_thinking_time():
    done = arena("normal", f"normal@{ROOT}", "--games", "2", "--opponent-think", "3", "--json")
    result = json.loads(done.stdout)
    assert (result["games"], result["won"], result["lead"]["mean"]) == (2, 1, 0)
    assert (result["challenger"]["think"], result["opponent"]["think"]) == (0.2, 3)
    assert result["opponent"]["cpu"]["mean"] >= 0 and result["complete"]


@each_of([PRESETS["norwegian"], BUNDLES])
def test_a_release_is_told_the_whole_view(rules):
    for game in wander(rules, 3, "guest"):
        told, seat, *_ = json.loads(guest.question(game.view(), "hard", 0, 0))
        position = guest._position(told, seat)
        assert (position, position.plays) == (game.position, game.position.plays)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("expert", "is not greedy"), ("greedy@.", "is not greedy"), ("hard@", "neither a Python")],
)
def test_a_player_that_cannot_be_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        Player(name, 0)


def test_a_program_that_stops_is_named_without_a_traceback():
    done = arena(program("-c", "exit(4)"), "easy", "--games", "2", "--jobs", "1")
    assert done.returncode == 3
    assert "exited with status 4" in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_ends_a_program_that_is_stuck():
    stuck = "import os, sys, time; print(os.getpid(), file=sys.stderr, flush=True); time.sleep(300)"
    command = [*CASINO, "arena", program("-c", stuck), "easy", "--jobs", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True) as running:
        pid = int(running.stderr.readline())
        os.killpg(running.pid, signal.SIGINT)
        running.wait(PATIENCE)
        with pytest.raises(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
        assert b"Traceback" not in running.stderr.read()


def test_a_release_says_nothing_when_the_arena_has_gone():
    question = guest.question(View.imagine(STANDARD, "8H KC", "KD"), "easy", 0, 0)
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-P", guest.__file__], text=True, **pipes) as release:
        release.stdout.close()
        print(question, file=release.stdin)
        release.stdin.close()
        assert release.stderr.read() == ""


@pytest.mark.parametrize("house", [[], ["draw=on"]])
def test_a_program_is_told_its_own_game(tmp_path, house):
    log = tmp_path / "events"
    spy = f"""import runpy, sys
def lines(source=sys.stdin, log=open({str(log)!r}, "w", buffering=1)):
    for line in source:
        log.write(line)
        yield line
sys.stdin = lines()
runpy.run_path({str(ROOT / "examples" / "bot.py")!r}, run_name="__main__")"""
    rules = STANDARD.with_house([*house, "target=9"])
    game = Match(Player(program("-c", spy), 0), Player("easy", 0), rules, 2, 1).play_set(0)[-1]
    told = [json.loads(line) for line in log.read_text().splitlines()]
    names = [event["event"] for event in told]
    assert names[:2] + names[-2:] == ["seated", "round", "deal_end", "game_end"]
    assert (names.count("move"), names.count("deal_end")) == (48 * game.deals, game.deals)
    assert (told[-1]["winners"] == [1]) == game.won
    hand = []
    for event in told:
        match event:
            case {"event": "round"}:
                hand = event["hand"]
            case {"event": "draw", "card": card, "seat": seat}:
                assert seat == 1
                hand.append(card)
            case {"event": "move", "seat": 1}:
                hand = [card for card in hand if card not in event["move"].split()]
            case {"event": "turn"}:
                assert event["hand"] == hand


@pytest.mark.parametrize(
    ("hand", "table", "expected"),
    [
        ("9H 4C", "AS 3D 9C 7H 2D", "take 4C AS 3D"),
        ("9H 5C", "5D 9C 7H 2D", "take 9H 9C 7H 2D"),
        ("AH 3S 6D 8C", "2D KH", "trail 6D"),
    ],
)
def test_greedy_is_the_stated_baseline(hand, table, expected):
    view = View.imagine(STANDARD, hand, table)
    assert greedy(view) == view.parse(expected)


def test_the_interval_is_wilsons_and_widens_when_sets_go_together():
    won, lost = Game(True, 1, 0, ([], [])), Game(False, 1, 0, ([], []))
    mixed = win_rate([[won, lost]] * 20 + [[won, won]] * 30)
    assert mixed == pytest.approx((0.8, 0.7112, 0.8666), abs=1e-4)
    together = win_rate([[lost, lost]] * 10 + [[won, won]] * 40)
    assert together[1] < mixed[1] - 0.03
