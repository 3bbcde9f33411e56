"""`casino standings` and `casino games` on real records, with summaries of every age."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from vector_making.vector import resignation

from casino_p2p.conformance.sitting import Sitting
from casino_p2p.history import audit, summaries
from casino_p2p.history.saved import saved_games
from casino_p2p.history.standings import tally
from casino_p2p.rules import Rules
from casino_p2p.store import journal, record_file
from casino_p2p.store.records import RecordStore
from casino_p2p.store.summary import Summary

FIXTURES = Path(__file__).parent.parent / "fixtures"
FIRST_FIELDS = ("game", "seat", "names", "scores", "rules", "state")


def as_first_release(path):
    fields = json.loads(path.read_text())
    path.write_text(json.dumps({name: fields[name] for name in FIRST_FIELDS}))


AGES = {
    "today's": lambda path: None,
    "the first release's": as_first_release,
    "missing": Path.unlink,
    "damaged": lambda path: path.write_bytes(path.read_bytes()[:-9]),
}


@pytest.fixture
def standings(command):
    def run(*flags):
        status, output = command("standings", "--json", *flags)
        assert status == 0
        return json.loads(output)

    return run


def rows(standings):
    return {p["name"]: (p["games"], p["won"], p["walked_away"]) for p in standings["players"]}


def keep(owner, sitting, state, *notes, seat=0, before=(), **more):
    game = sitting.referee.game
    names, scores = [each.name for each in game.players], sitting.referee.position.scores
    summary = Summary(game.id.hex(), seat, names, scores, game.rules.summary(), state, **more)
    signed = (*before, *sitting.record, *notes)
    return Path(RecordStore(owner).save(summary, [each.as_item() for each in signed]))


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A data folder with one real game against a bot, and its `game_end`."""
    from click.testing import CliRunner

    from casino_p2p.cli import casino

    home = tmp_path_factory.mktemp("played")
    flags = "play --seed 1 --name Ann --auto easy --bot normal --house target=1 --ui json"
    result = CliRunner().invoke(casino, flags.split(), env={"CASINO_HOME": str(home)})
    return home, json.loads(result.stdout.splitlines()[-1])


@pytest.mark.parametrize("age", AGES)
def test_a_game_against_a_bot(age, played, casino_home, standings, command):
    shutil.copytree(played[0], casino_home)
    AGES[age](*casino_home.glob("games/*.json"))
    assert played[1]["winners"] == [1]
    found = standings()
    assert rows(found) == {"Normal bot": (1, 1, 0), "Ann": (1, 0, 0)}
    assert found["against_bots"] == [
        {"name": "Ann", "level": "normal", "auto": True, "games": 1, "won": 0}
    ]
    assert "Ann (you) {}, Normal bot {} (won)".format(*played[1]["scores"]) in command("games")[1]
    (listed,) = json.loads(command("games", "--json")[1])["games"]
    assert listed.items() >= {"state": "finished", "winners": [1], "resumable": False}.items()


@pytest.fixture(scope="module")
def three():
    old = Sitting.open(Rules(), 3).until_owed("shuffle")
    return old, old.carried_on((2,), False).until_owed("shuffle")


@pytest.mark.parametrize("age", AGES)
def test_a_game_held_twice_and_carried_on(age, three, casino_home, standings):
    old, new = three
    keep("north", old, "carried on")
    keep("south", old, "unfinished", seat=2)
    keep("east", new, "unfinished", seat=1, before=old.record)
    keep("north", new, "resigned", resignation(new, 1), before=old.record, winners=[0])
    for path in list(casino_home.glob("games/*.json")):
        AGES[age](path)
    assert rows(standings()) == {"North": (1, 1, 0), "East": (1, 0, 1), "South": (1, 0, 1)}


def test_somebody_elses_bot_has_no_level_whatever_its_name(casino_home, standings):
    sitting = Sitting.open(Rules())
    setup = sitting.referee.game.setup
    seats = setup.seats[0], replace(setup.seats[1], name="Hard bot", bot=True)
    sitting = Sitting.at(sitting.keyholders, replace(setup, seats=seats))
    as_first_release(keep("a", sitting, "resigned", resignation(sitting, 1)).with_suffix(".json"))
    assert rows(standings())["North"] == (1, 1, 0)
    assert standings()["against_bots"] == []


def test_by_ruleset(standings, command):
    for rules in (Rules(), Rules(target=11), Rules.preset("finnish")):
        sitting = Sitting.open(rules)
        keep("a", sitting, "resigned", resignation(sitting, 1), winners=[0])
    assert standings()["games"] == 3
    assert standings("--rules", "Classic")["games"] == 2
    apart = standings("--by-rules")["rulesets"]
    assert {each["rules"] for each in apart} == {"classic", "classic, with target=11", "finnish"}
    assert command("standings", "--rules", "spade") == (0, "No game of spade has a result yet.\n")
    assert command("standings", "--rules", "poker")[0] == 2


def test_a_summary_that_fell_behind_is_made_anew_once(casino_home, standings, monkeypatch):
    sitting = Sitting.open(Rules())
    path = keep("a", sitting, "unfinished", seat=1, levels=["hard", ""], people=[1])
    record_file.write(path, [each.as_item() for each in (*sitting.record, resignation(sitting, 0))])
    assert standings()["against_bots"][0].items() >= {"name": "East", "won": 1}.items()
    monkeypatch.setattr(summaries, "_checked", {})
    monkeypatch.delattr(audit, "audit")
    assert rows(standings())["East"] == (1, 1, 0)


def test_a_huge_summary_is_a_damaged_one(command):
    path = keep("a", Sitting.open(Rules()), "unfinished")
    os.truncate(path.with_suffix(".json"), 2**36 if os.name == "posix" else 2**27)
    assert "North 0, East 0" in command("games")[1]


def test_the_tally_is_of_one_journal_through_a_resume():
    for label, owner, loser in (
        ("1", "ours", 0),
        ("2", "ours", 1),
        ("3", "ours", 0),
        ("4", "other", 1),
    ):
        sitting = Sitting.open(Rules(), label=label)
        keep(owner, sitting, "resigned", resignation(sitting, loser), winners=[1 - loser])
    assert tally(RecordStore("ours")) == [("East", 3, 2), ("North", 3, 1)]


def test_a_journal_is_listed_by_its_last_setup_and_no_other_line_is_decoded(
    casino_home, monkeypatch
):
    (casino_home / "journals").mkdir(parents=True)
    shutil.copy(FIXTURES / "format-1" / "unfinished.journal", casino_home / "journals")
    decoded, decode = [], journal.decode
    monkeypatch.setattr(journal, "decode", lambda data: decoded.append(data) or decode(data))
    (game,) = saved_games()
    assert (game.id, game.state, len(decoded)) == ("1179ae3c", "unfinished", 1)
    assert game.owners() == (game.summary.names[0],)


def test_a_stored_summary(casino_home, standings, monkeypatch):
    (casino_home / "games").mkdir(parents=True)
    shutil.copy(FIXTURES / "format-1" / "finished.casino", casino_home / "games")
    shutil.copy(FIXTURES / "evening" / "finished.json", casino_home / "games")
    monkeypatch.delattr(audit, "audit")
    assert rows(standings()) == {"North": (1, 1, 0), "South": (1, 0, 0)}


def test_the_first_release_is_told_that_it_cannot_resume_an_extended_game():
    path = keep("a", Sitting.open(Rules.preset("finnish")), "unfinished")
    assert json.loads(path.with_suffix(".json").read_bytes())["state"] == "needs a later casino"
    assert [game.state for game in saved_games()] == ["unfinished"]


def test_a_record_with_unknown_rules_is_listed_and_counts_for_nobody(casino_home, command):
    sitting = Sitting.open(Rules())
    setup = sitting.referee.game.setup
    entry = sitting.keyholders[0].set_up(replace(setup, options=(*setup.options, ("jokers", "on"))))
    chunks = record_file.chunks([entry.as_item()], record_file.EXTENDED_MAGIC)
    (casino_home / "games").mkdir(parents=True)
    (path := casino_home / "games" / "later.casino").write_bytes(b"".join(chunks))
    assert "needs upgrade  North 0, East 0" in command("games")[1]
    assert command("standings")[1] == "No game has a result yet.\n"
    assert [command(word, path)[0] for word in ("verify", "replay")] == [3, 3]
    assert list(path.parent.iterdir()) == [path]
