"""A family's evening with real processes: three computers, four people and two games."""

import json

import pytest

from tests.processes import AUTO, ONE_DEAL, run

pytestmark = pytest.mark.ci


class Laptop:
    """Plays for the two people at one process, always choosing the first legal move."""

    def __init__(self, process):
        self.process = process
        self.answered = 0

    def play(self, seats, turns):
        for _ in range(turns):
            self.answered += 1
            turn = self.process.event("turn", self.answered)
            assert turn["seat"] in seats
            self.process.type(turn["moves"][0])

    def finish(self, seats):
        """Play until this process has seen a game end."""
        events = self.process.all
        while self.process.until(lambda: events("game_end") or len(events("turn")) > self.answered):
            if events("game_end"):
                break
            self.play(seats, turns=1)
        return self.process.event("game_end")


def names(event):
    return [player["name"] for player in event["players"]]


def test_an_evening(casino, tmp_path):
    homes = {name: {"CASINO_HOME": str(tmp_path / name)} for name in ("laptop", "cat", "dan")}
    people = ["--person", "Ann", "--person", "Bob"]
    laptop = casino("host", "--port", 0, *people, *ONE_DEAL, "--stay", env=homes["laptop"])
    address = laptop.address
    cat = casino("join", address, "--name", "Cat", *AUTO, "--stay", env=homes["cat"])
    assert [each["machine"] for each in cat.event("lobby", seat=2)["players"]] == [0, 0, 2]
    # A joiner shows its seat before it has asked for it, so only the host can say that it has one.
    laptop.event("lobby", players=cat.event("lobby", seat=2)["players"])
    laptop.type("start")
    ann_and_bob = Laptop(laptop)
    ann_and_bob.play((0, 1), turns=2)

    # Dan arrives during the first game, and waits for a seat.
    dan = casino("join", address, "--name", "Dan", *AUTO, "--queue", env=homes["dan"])
    dan.event("status", phase="queued")
    laptop.event("status", queue=["Dan"])
    first = ann_and_bob.finish((0, 1))

    # Back in the lobby he gets one, and the four play as teams.
    laptop.type("lobby")
    assert names(dan.event("lobby", seat=3)) == ["Ann", "Bob", "Cat", "Dan"]
    cat.event("lobby", players=dan.event("lobby", seat=3)["players"])
    dan.event("status", phase="joining", allowed=["say"])
    dan.type("say Room for one more?")
    assert cat.event("chat")["seat"] == 3
    for line in ("swap Bob Cat", "house teams=on", "start"):
        laptop.type(line)
    second = laptop.event("started", 2)
    assert names(second) == ["Ann", "Cat", "Bob", "Dan"]
    assert second["people"] == [0, 2]
    assert second["rules"]["teams"] == "on"
    assert laptop.event("listening", 2) == laptop.event("listening")

    # The laptop crashes in the second game, and resumes it.
    ann_and_bob.play((0, 2), turns=5)
    laptop.event("turn", ann_and_bob.answered + 1)
    assert not [each for each in laptop.events if each["event"] != "turn" and each.get("hand")]
    laptop.kill()
    laptop = casino("resume", env=homes["laptop"])
    assert laptop.event("started", game=second["game"])["people"] == [0, 2]
    last = Laptop(laptop).finish((0, 2))
    assert last["head"] == cat.event("game_end", 2)["head"] == dan.event("game_end")["head"]
    assert last["winners"] in ([0, 2], [1, 3])
    cat.type("quit")
    assert [each.status() for each in (laptop, cat, dan)] == [0, 0, 0]

    # The tallies and the standings agree on both games.
    winners = [["Ann", "Bob", "Cat"][seat] for seat in first["winners"]]
    winners += [names(second)[seat] for seat in last["winners"]]
    games_played = {"Ann": 2, "Bob": 2, "Cat": 2, "Dan": 1}
    results = {name: (games, winners.count(name)) for name, games in games_played.items()}
    tables = [last["tally"], cat.event("game_end", 2)["tally"]]
    for home in ("laptop", "cat"):
        tables.append(json.loads(run("standings", "--json", env=homes[home]).stdout)["players"])
    for rows in tables:
        assert {row["name"]: (row["games"], row["won"]) for row in rows} == results


@pytest.mark.parametrize(
    ("words", "problem"),
    [
        ("play --person Ann --name Bob", "--person replaces --name"),
        ("play --person Ann --person ANN", "Two people are called Ann"),
        ("play --person \u200c --person Bob", "needs a name"),
        ("host " + " ".join(f"--person {name}" for name in "ABCDE"), "5 people do not fit 4"),
        ("host --person A --person B --person C --players 2", "Leave out a --person"),
        ("play --person A --person B --bot easy --players 2", "2 people and 1 bot do not fit 2"),
        ("join 127.0.0.1:1 " + " ".join(f"--person {name}" for name in "ABCD"), "The host has one"),
    ],
)
def test_people_who_cannot_be_seated(command, words, problem):
    status, output = command(*words.split(" "))
    assert status == 2, output
    assert problem in output, output


def test_rejoining_restores_both_people_but_not_for_another_name(casino, tmp_path):
    from tests.ui.full.pseudo_terminal import Terminal  # It skips the test on Windows.

    host = casino("host", "--port", 0, "--players", 3, *AUTO, env={"CASINO_HOME": str(tmp_path)})
    pair = casino("join", host.address, "--person", "Bob", "--person", "Cat")
    pair.event("turn")
    pair.kill()
    with Terminal("join", host.address, "--name", "Dan", "--ui", "plain") as terminal:
        terminal.expect(b"Bob and Cat left a game unfinished")
        terminal.send(b"no\r")
        terminal.expect(b"A game is on")
    back = casino("join", host.address, "--name", "Cat")
    assert back.event("started")["people"] == [1, 2]
    assert back.event("turn")["seat"] == pair.event("turn")["seat"]
