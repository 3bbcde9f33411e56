"""Tests of `casino arena`, mostly run as a command."""

import json
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from click.testing import CliRunner

from casino_p2p.arena.match import Game, Match
from casino_p2p.arena.players import Player
from casino_p2p.arena.results import win_rate
from casino_p2p.bots import choose
from casino_p2p.cli import casino
from casino_p2p.rules import View
from tests.bots.games import STANDARD
from tests.processes import AUTO, CASINO, ONE_DEAL, TIMEOUT, python_command, run

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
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


def test_a_release_of_the_same_code_makes_the_same_moves(tmp_path):
    def games(name):
        match = Match(
            Player("easy", 0), Player(name, 0.01), STANDARD.with_house(["target=1"]), 2, 7
        )
        return [(game.lead, game.forfeit) for game in match.play_set(0, tmp_path)]

    assert games(f"casual@{ROOT}") == games("casual")


def test_a_release_is_given_its_level_and_thinking_time(tmp_path):
    (tmp_path / "casino_p2p").mkdir()
    (tmp_path / "casino_p2p" / "__init__.py").touch()
    (tmp_path / "casino_p2p" / "bots.py").write_text(
        "def choose(view, level, rng, think): print(level, think)\ndef serve(ask): ask(None)"
    )
    command = Player(f"hard@{tmp_path}", 2.5).command("a seed")
    assert subprocess.check_output(command, shell=True, text=True) == "hard 2.5\n"


def test_a_release_without_serve_is_refused(tmp_path):
    (tmp_path / "casino_p2p").mkdir()
    (tmp_path / "casino_p2p" / "__init__.py").touch()
    with pytest.raises(ValueError, match="cannot be loaded"):
        Player(f"hard@{tmp_path}", 0)
    (tmp_path / "casino_p2p" / "bots.py").write_text("def choose(): ...")
    done = run("arena", "easy", f"hard@{tmp_path}")
    assert (done.returncode, "has no casino_p2p.bots.serve" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("expert", "is not greedy"), ("greedy@.", "is not greedy"), ("hard@", "neither a Python")],
)
def test_an_invalid_player_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        Player(name, 0)


def bot(tmp_path, on_turn="pass"):
    """Write a program that makes the first legal move, and return its player name.

    It runs the statement `on_turn` before each move. That can use `game`, which counts from 1.
    """
    source = tmp_path / "bot.py"
    source.write_text(f"""import hashlib, json, os, sys, time
ids = {{hashlib.sha256(b"arena %d" % n).hexdigest(): n for n in range(99)}}
for line in sys.stdin:
    event = json.loads(line)
    if event["event"] == "started":
        game = ids.get(event["game"])
    if event["event"] == "turn":
        {on_turn}
        print(event["moves"][0], flush=True)
""")
    return program("-I", "-S", source)


@pytest.mark.parametrize(
    ("fault", "cause"),
    [("sys.exit(4)", "exited with status 4"), ("print('what\\n' * 30)", "no legal move")],
)
def test_a_program_that_fails_forfeits_that_game_and_the_run_goes_on(tmp_path, fault, cause):
    faulty = bot(tmp_path, f"if game == 3 and event['stock'] == 32: {fault}")
    done = run("arena", "easy", faulty, *ONE_DEAL, "--games", 6, "--rules", "royal", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["games"], result["complete"]) == (0, 6, True)
    assert (result["challenger"]["forfeits"], result["opponent"]["forfeits"]) == (0, 1)
    (forfeit,) = result["forfeited"]
    assert (forfeit["player"], forfeit["game"], forfeit["seat"]) == ("opponent", 3, 1)
    assert len(forfeit["hand"].split()) == 4 and cause in forfeit["cause"]
    assert result["opponent"]["cpu"] is None and result["challenger"]["seconds"] is None
    assert 0 < result["opponent"]["seconds"]["mean"] <= result["opponent"]["seconds"]["longest"]


def test_a_forfeit_is_a_loss_and_adds_nothing_to_the_lead(tmp_path):
    faulty = Player(bot(tmp_path, "if any(event['scores']): sys.exit()"), 0)
    for players, won in [((faulty, Player("easy", 0)), False), ((Player("easy", 0), faulty), True)]:
        for game in Match(*players, STANDARD, 2, 1).play_set(0, tmp_path):
            assert (game.won, game.deals, game.lead, game.forfeit.deal) == (won, 0, 0, 2)


def test_a_late_move_is_a_forfeit_and_the_report_says_where(tmp_path):
    late = bot(tmp_path, "time.sleep(300)")
    done = run("arena", late, "easy", "--games", 4, "--move-time", 0.1, "--seed", 5, "--jobs", 2)
    assert "the challenger forfeited 4 of 4 games" in done.stdout
    assert 'game 2 of seed 5, deal 1: the challenger in seat 1, with hand "' in done.stdout
    assert "did not move within 0.1 s" in done.stdout


@pytest.mark.parametrize("seconds", ["0", "-1", "nan", "soon"])
def test_the_move_time_is_a_positive_number(seconds):
    done = CliRunner().invoke(casino, ["arena", "easy", "easy", "--move-time", seconds])
    assert (done.exit_code, "--move-time" in done.output) == (2, True)


@pytest.mark.parametrize(
    ("broken", "cause"),
    [(program("-c", "exit(4)"), "exited with status 4"), ("exec:/no/bot", "could not be started")],
)
def test_forfeits_in_the_first_three_games_end_the_run(broken, cause):
    done = run("arena", broken, "easy", "--games", 2000, "--jobs", 1, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["complete"], result["won"]) == (3, False, 0)
    assert result["lead"] == {"mean": None, "margin": None}
    assert f"forfeited its first 3 games. The bot program '{broken[5:]}' {cause}" in done.stderr


def test_a_broken_program_that_plays_itself_also_ends_the_run():
    done = run("arena", "exec:/no/bot", "exec:/no/bot", "--games", 200, "--jobs", 1, "--json")
    assert (done.returncode, json.loads(done.stdout)["complete"]) == (3, False)
    assert "The two programs forfeited the first 3 games" in done.stderr


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def stuck_arena(tmp_path):
    """Yield an arena whose two workers hang in the first and third sets, and one of the workers.

    Afterwards, check that every process that the arena started has ended.
    """
    hang = "if game != 3 and game != 4: os.write(2, b'stuck\\n'); time.sleep(300)"
    words = ["arena", bot(tmp_path, hang), "easy", *ONE_DEAL, "--jobs", "2", "--json"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*CASINO, *words], text=True, **pipes) as running:
        assert [running.stderr.readline() for _ in range(2)] == ["stuck\n"] * 2
        started = psutil.Process(running.pid).children(recursive=True)
        try:
            yield running, next(each for each in started if "-S" in each.cmdline()).parent()
            deadline = time.monotonic() + TIMEOUT
            while any(map(is_running, started)):
                assert time.monotonic() < deadline, started
                time.sleep(0.02)
        finally:
            running.kill()
            for each in filter(is_running, started):
                each.kill()


@posix
@pytest.mark.parametrize("ending", ["SIGINT", "SIGTERM", "SIGHUP", "worker"])
def test_an_interrupted_run_reports_the_finished_sets_and_leaves_no_process(tmp_path, ending):
    with stuck_arena(tmp_path) as (running, worker):
        if ending == "worker":
            worker.kill()
        else:
            running.send_signal(getattr(signal, ending))
        output, errors = running.communicate(timeout=TIMEOUT)
    result = json.loads(output)
    assert (running.returncode, result["games"], result["complete"]) == (3, 2, False)
    assert ("worker process was killed" if ending == "worker" else "Interrupted.") in errors
    assert "Traceback" not in errors


@posix
def test_workers_and_programs_end_with_an_arena_that_is_killed_outright(tmp_path):
    with stuck_arena(tmp_path) as (running, _):
        running.kill()
        assert running.communicate(timeout=TIMEOUT)[0] == ""


def test_a_program_gets_the_same_events_as_at_a_real_table(tmp_path):
    log = tmp_path / "events"
    spy = bot(tmp_path)
    source = tmp_path / "bot.py"
    record = f"    print(line, end='', file=open({str(log)!r}, 'a'))\n    event = "
    source.write_text(source.read_text().replace("    event = ", record))

    def shapes():
        """Return the order of the first game's events except moves, and each kind's fields."""
        received = [json.loads(line) for line in log.read_text().splitlines()]
        log.unlink()
        names = [event["event"] for event in received]
        game = [
            name for name in names[: names.index("game_end") + 1] if name not in ("turn", "move")
        ]
        return game, {(event["event"], *event) for event in received}

    rules = ["--rules", "bundles"]  # always one deal
    assert run("play", "--bot", spy, *AUTO, *rules, "--ui", "json", "--name", "Ann").returncode == 0
    at_a_table = shapes()
    assert run("arena", spy, "easy", *rules, "--games", 2).returncode == 0
    assert shapes() == at_a_table


@pytest.mark.parametrize("house", [[], ["draw=on"]])
def test_a_programs_events_match_the_game_that_it_plays(tmp_path, house):
    log = tmp_path / "events"
    spy = f"""import runpy, sys
def lines(source=sys.stdin, log=open({str(log)!r}, "w", buffering=1)):
    for line in source:
        log.write(line)
        yield line
sys.stdin = lines()
runpy.run_path({str(ROOT / "examples" / "bot.py")!r}, run_name="__main__")"""
    rules = STANDARD.with_house([*house, "target=9"])
    match = Match(Player(program("-c", spy), 0), Player("easy", 0), rules, 2, 1)
    game = match.play_set(0, tmp_path)[-1]
    received = [json.loads(line) for line in log.read_text().splitlines()]
    names = [event["event"] for event in received]
    assert names[:2] + names[-2:] == ["started", "seated", "deal_end", "game_end"]
    assert (names.count("move"), names.count("deal_end")) == (48 * game.deals, game.deals)
    assert (received[-1]["winners"] == [1]) == game.won
    hand = []
    for event in received:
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
    assert choose(view, "greedy", random.Random()) == view.parse(expected)


def test_the_interval_is_wilsons_and_widens_when_a_sets_games_are_correlated():
    won, lost = Game(True, 1, 0, ([], [])), Game(False, 1, 0, ([], []))
    mixed = win_rate([[won, lost]] * 20 + [[won, won]] * 30)
    assert mixed == pytest.approx((0.8, 0.7112, 0.8666), abs=1e-4)
    together = win_rate([[lost, lost]] * 10 + [[won, won]] * 40)
    assert together[1] < mixed[1] - 0.03
