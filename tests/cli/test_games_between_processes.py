"""Whole games between real processes, over real sockets, all under one user's folder."""

import json
import random
import time
from collections import Counter

import pytest

from tests.processes import AUTO, ONE_DEAL, TIMEOUT


def start_table(casino, seats, *flags):
    """Start a host and its joiners, all played by bots, and return the processes."""
    host = casino("host", "--port", 0, "--players", seats, *AUTO, *flags)
    return [host, *(casino("join", host.address, *AUTO) for _ in range(seats - 1))]


@pytest.mark.parametrize(
    ("seats", "rules"),
    [
        (2, []),
        pytest.param(
            3, ["--rules", "standard", "--house", "draw=on", *ONE_DEAL], marks=pytest.mark.ci
        ),
        pytest.param(
            4, ["--rules", "royal", "--house", "teams=on", *ONE_DEAL], marks=pytest.mark.ci
        ),
        (2, ["--rules", "bundles"]),
    ],
    ids=["classic to 21", "standard with draw", "royal with teams", "bundles"],
)
def test_every_seat_and_the_record_agree_on_the_result(
    casino, command, casino_home, tmp_path, seats, rules
):
    record = tmp_path / "game.casino"
    players = start_table(casino, seats, "--record", record, *rules)
    assert [player.status() for player in players] == [0] * seats

    end = players[0].events[-1]
    assert end["event"] == "game_end"
    assert all(player.events[-1] == end for player in players)
    if not rules:
        assert max(end["scores"]) >= 21
    seated = [player.event("seated") for player in players]
    assert sorted(event["seat"] for event in seated) == list(range(seats))
    assert len({event["number"] for event in seated}) == 1
    assert len(set(seated[0]["names"])) == seats
    hands = [card for player in players for card in player.event("round")["hand"]]
    assert len(set(hands)) == 4 * seats

    status, output = command("verify", "--json", record)
    verdict = json.loads(output)
    assert status == 0
    assert verdict["verdict"] == "finished"
    assert verdict["mine"] is True
    assert verdict["head"] == end["head"]
    assert verdict["scores"] == end["scores"]
    assert not list((casino_home / "journals").iterdir()), "the secrets are deleted"


@pytest.mark.long
def test_a_person_plays_by_typing_and_a_watcher_sees_no_hand(casino):
    host = casino("host", "--port", 0, "--watchers", "--name", "Ann", *ONE_DEAL)
    watcher = casino("watch", host.address)
    watcher.event("lobby")
    joiner = casino("join", f" tcp://{host.address} ", *AUTO)
    host.event("lobby", nth=2)
    host.type("start")

    host.event("turn")
    host.type("take nonsense")
    assert host.event("refused")["reason"]
    for turn in range(2, 26):
        host.type(host.event("turn", nth=turn)["moves"][0])
    assert [player.status() for player in (host, joiner, watcher)] == [0, 0, 0]
    assert host.event("game_end") == joiner.event("game_end") == watcher.event("game_end")
    assert not any(event["hand"] for event in watcher.all("round"))


def answer_a_turn(players, answered):
    """Wait until some seat is asked for a move, and give it one."""
    deadline = time.monotonic() + TIMEOUT
    while time.monotonic() < deadline:
        for player in players:
            turns = player.all("turn")
            if len(turns) > answered[player]:
                answered[player] = len(turns)
                player.type(turns[-1]["moves"][0])
                return
        time.sleep(0.005)
    raise AssertionError([player.events[-2:] for player in players])


@pytest.mark.ci
def test_processes_killed_at_random_resume_and_finish(casino):
    """The test makes the moves until the last kill, so that the game cannot outrun it."""
    seats = 3
    rng = random.Random(3)
    answered = Counter()
    host = casino("host", "--port", 0, "--players", seats, *ONE_DEAL)
    players = [host, *(casino("join", host.address) for _ in range(seats - 1))]
    players.sort(key=lambda player: player.event("seated")["seat"])
    # The first kill falls among the shuffles. The last round puts a bot in every seat.
    kills = [(0, []), *((seat, AUTO) for seat in reversed(range(seats)))]
    for number, (victim, auto) in enumerate(kills):
        for _ in range(rng.randrange(1, 6) if number else 0):
            answer_a_turn(players, answered)
        time.sleep(rng.uniform(0, 0.03))
        players[victim].kill()
        again = ["join", host.address] if victim == 1 else ["resume", "--seat", victim]
        players[victim] = casino(*again, *auto)
        assert players[victim].event("seated")["seat"] == victim
    assert [player.status() for player in players] == [0] * seats
    assert len({player.event("game_end")["head"] for player in players}) == 1
    assert all(len(player.all("move")) == 48 * len(player.all("deal_end")) for player in players)


@pytest.mark.long
def test_everyone_quits_and_comes_back_at_new_addresses(casino, command):
    host = casino("host", "--port", 0, "--players", 2, "--name", "Ann", *ONE_DEAL)
    joiner = casino("join", host.address, "--name", "Bob")
    number = joiner.event("seated")["number"]
    hand = joiner.event("round")["hand"]
    for player in (host, joiner):
        player.process.terminate()
        assert player.status() == 3
        assert "casino resume" in player.errors
    listed = command("games")[1]
    assert "unfinished   Ann (you) 0, Bob 0" in listed

    game = listed.split()[0]
    moved = {"CASINO_BIND": "127.0.0.2"}
    host = casino("resume", game, "--seat", 0, "--port", 0, *AUTO, env=moved)
    there = f"127.0.0.2:{host.event('listening')['port']}"
    joiner = casino("resume", game, "--peer", there, "--port", 0, *AUTO)
    assert (host.status(), joiner.status()) == (0, 0)
    assert joiner.event("seated")["number"] == number
    assert joiner.event("round", past=True)["hand"] == hand
    assert host.event("game_end") == joiner.event("game_end")
    assert command("resume", game)[0] == 2


def test_a_seed_repeats_a_game_against_bots(casino):
    games = [casino("play", "--seed", seed, *AUTO, *ONE_DEAL) for seed in (7, 7, 8)]
    assert games[0].event("round")["hand"] != games[2].event("round")["hand"]
    games.pop().kill()
    assert [game.status() for game in games] == [0, 0]
    assert games[0].events == games[1].events
