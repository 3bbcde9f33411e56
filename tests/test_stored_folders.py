"""Whole data folders as releases left them. Never remake one: a failure here needs a migration.

`first-release` was made by commit 9052872, and `summaries` by commit f4b6723. The journals' secrets
belong to games that were played only to make them.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.processes import AUTO

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture
def listed(command, casino_home):
    """Copies a stored folder to the data folder, and returns its games by id."""

    def games_of(folder):
        shutil.copytree(FIXTURES / folder, casino_home)
        return {game["id"]: game for game in json.loads(command("games", "--json")[1])["games"]}

    return games_of


def test_a_host_and_a_joiner_are_upgraded_in_the_middle_of_a_game(casino, tmp_path, command):
    for role in ("host", "joiner"):
        shutil.copytree(FIXTURES / "first-release" / role, tmp_path / role)
    host = casino("resume", "--port", 0, *AUTO, env={"CASINO_HOME": str(tmp_path / "host")})
    joiner = casino(
        "resume", "--peer", host.address, *AUTO, env={"CASINO_HOME": str(tmp_path / "joiner")}
    )
    assert host.status() == joiner.status() == 0
    head = host.event("game_end")["head"]
    for role, seat in ("host", host), ("joiner", joiner):
        assert len(seat.all("move", past=True)) == 2
        (record,) = (tmp_path / role).glob("games/*.casino")
        verdict = json.loads(command("verify", "--json", record)[1])
        assert (verdict["verdict"], verdict["head"]) == ("finished", head)


def test_a_game_that_the_first_release_carried_on(command):
    (record,) = FIXTURES.glob("first-release/played/games/f7d0f613*.casino")
    verdict = json.loads(command("verify", "--json", record)[1])
    assert (verdict["verdict"], verdict["scores"], verdict["winners"]) == ("finished", [2, 9], [1])
    assert [(old["left"], old["resigned"]) for old in verdict["follows"]] == [(["Cy"], ["Cy"])]


def test_the_games_of_the_first_release(listed, command):
    games = listed("first-release/played")
    assert {id: (game["state"], game["people"], game["winners"]) for id, game in games.items()} == {
        "257478e8": ("finished", [0], [1]),
        "b028f86d": ("carried on", [0], []),
        "f7d0f613": ("finished", [0], [1]),
    }
    standings = json.loads(command("standings", "--json")[1])
    assert [(row["name"], row["games"], row["won"]) for row in standings["players"]] == [
        ("Bob", 1, 1),
        ("Normal bot", 1, 1),
        ("Cy", 1, 0),
        ("Ann", 2, 0),
    ]
    assert standings["against_bots"] == [
        {"name": "Ann", "level": "normal", "auto": True, "games": 1, "won": 0}
    ]


def test_a_summary_of_each_state(listed):
    games = listed("summaries")
    assert {id: (game["state"], game["people"], game["winners"]) for id, game in games.items()} == {
        "257478e8": ("finished", [0], [1]),
        "31cd39ef": ("resigned", [0], [1]),
        "0372d7b8": ("carried on", [0], []),
        "c87b0dc8": ("finished", [0], [1]),
        "1d2e2fb6": ("called off", [0], []),
        "cc5a7380": ("resigned", [], [0]),
        "d0f7bf53": ("left out", [2], []),
        "66d75043": ("unfinished", [0], []),
        "7c0260c8": ("cheat", [0], []),
    }
    assert {id for id, game in games.items() if game["resumable"]} == {"d0f7bf53", "66d75043"}
