"""A table stays open through crashes and lost connections. These tests use real processes."""

import json
import os
import signal
import socket
import sys
import threading
from contextlib import suppress

import pytest

from tests.cli.test_evening import names
from tests.processes import AUTO, ONE_DEAL, TIMEOUT, run

pytestmark = pytest.mark.ci

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture
def guest(casino, tmp_path):
    """Return a function that starts a command in the data folder of the person named first."""
    return lambda who, *words: casino(*words, env={"CASINO_HOME": str(tmp_path / who)})


@pytest.fixture
def join(guest):
    def start(host, name, *flags):
        return guest(name, "join", host.address, "--name", name, *flags)

    return start


def wait_for_lobby(process, *wanted):
    """Wait until the latest lobby has exactly these players, in this order."""

    def shown():
        return [names(lobby) for lobby in process.all("lobby")[-1:]]

    assert process.until(lambda: shown() == [list(wanted)]), (shown(), process.errors)


def saved_games(command):
    return json.loads(command("games", "--json")[1])["games"]


def start_host(casino, *flags):
    return casino("host", "--port", 0, "--name", "Ann", *flags)


@posix
@pytest.mark.parametrize(
    ("ending", "stays_open"),
    [("SIGTERM", True), ("SIGHUP", True), ("SIGINT", False), ("quit", False), ("EOF", False)],
)
def test_only_quitting_closes_a_lobby(casino, command, ending, stays_open):
    usual = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    host = start_host(casino)
    signal.signal(signal.SIGHUP, usual)
    host.event("status")
    if ending == "quit":
        host.type("quit")
    elif ending == "EOF":
        host.process.stdin.close()
    else:
        host.process.send_signal(getattr(signal, ending))
    assert host.status() == 3
    assert ("still open" in host.errors) == stays_open
    assert [game["open_table"] for game in saved_games(command)] == ([True] if stays_open else [])


@pytest.mark.parametrize("ui", ["plain", "full"])
@pytest.mark.parametrize("ending", ["closed", "closed, with no signal", "Ctrl-C"])
def test_a_closed_terminal_leaves_the_table_open(command, ui, ending):
    from tests.ui.full.pseudo_terminal import Terminal  # It skips the test on Windows.

    words = "host", "--port", "0", "--name", "Ann", "--ui", ui
    with Terminal(*words, controlling="no signal" not in ending) as terminal:
        terminal.see("casino join", "Ann")
        if ending == "Ctrl-C":
            terminal.send(b"\x03")
            terminal.expect(b"left the table")
        else:
            os.close(terminal.master)
            terminal.master = None
        terminal.process.wait(TIMEOUT)
    expected = [] if ending == "Ctrl-C" else [True]
    assert [game["open_table"] for game in saved_games(command)] == expected


def test_resume_prefers_a_killed_lobby_to_an_older_game(casino, command, join):
    older = casino("play")
    older.event("turn")
    older.kill()
    host = start_host(casino, "--private")
    code = host.event("listening")["code"]
    bob = join(host, "Bob", "--code", code)
    wait_for_lobby(host, "Ann", "Bob")
    for line in ("bot easy", "swap 1 2", "hints on for Bob"):
        host.type(line)
    host.event("status", hinted=[2])
    host.kill()
    assert "open table   a table hosted here, with Ann, Easy bot, Bob" in command("games")[1]

    back = casino("resume")
    assert back.event("listening") == host.event("listening")
    wait_for_lobby(back, "Ann", "Easy bot", "Bob")
    back.type("start")
    assert bob.event("started")["seat"] == 2
    assert back.event("status")["hinted"] == [2]


@pytest.mark.long
def test_a_bot_that_takes_over_a_lobby_starts_it_as_it_would_a_new_one(casino, join):
    host = start_host(casino)
    host.event("lobby")
    host.kill()
    back = casino("resume", *AUTO)
    back.process.stdin.close()
    assert names(join(back, "Bob").event("started")) == ["Ann", "Bob"]


def test_the_game_over_screen_comes_back_with_its_tally(casino, command, join):
    host = start_host(casino, "--players", 2, *AUTO, *ONE_DEAL, "--stay")
    bob = join(host, "Bob", *AUTO, "--stay")
    ended = host.event("game_end")
    bob.event("game_end")
    host.kill()
    [game] = saved_games(command)
    assert game["state"] == "finished"
    assert game["open_table"] is True
    assert "resume" in bob.event("notice")["text"]

    back = casino("resume", "--stay")
    assert back.event("game_end")["tally"] == ended["tally"]
    back.event("status", absent=[])
    before = bob.all("status", phase="joining", allowed=["say"])
    back.type("lobby")
    bob.event("status", nth=1 + len(before), phase="joining", allowed=["say"])
    back.type("quit")
    assert (back.status(), bob.status()) == (0, 0)
    assert not saved_games(command)[0]["resumable"]


@pytest.mark.long
def test_a_guests_tally_is_of_the_games_since_it_joined(casino):
    host = start_host(casino, *AUTO, *ONE_DEAL)
    output = run("join", host.address, *AUTO, "--ui", "plain").stdout
    assert "Games won since you joined: " in output


class Forwarder:
    """Forwards connections to a port. Once `cut` is set it drops all data, but closes nothing."""

    def __init__(self, port):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port = port
        self._sockets = [self._listener]
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.cut = False
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._port))
                self._sockets += [near, far]
                for pair in [(near, far), (far, near)]:
                    threading.Thread(target=self._forward, args=pair, daemon=True).start()

    def _forward(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and not self.cut:
                sink.sendall(data)
            if not self.cut:
                sink.shutdown(socket.SHUT_WR)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for each in self._sockets:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()


@pytest.mark.long
@pytest.mark.parametrize("private", [True, False])
def test_a_guest_whose_goodbye_was_lost_joins_into_its_own_seat(casino, guest, join, private):
    flags = ["--private"] if private else []
    host = start_host(casino, "--players", 3, *flags)
    listening = host.event("listening")
    code = ["--code", listening["code"]] if private else []
    with Forwarder(listening["port"]) as forwarder:
        bob = join(forwarder, "Bob", *code)
        wait_for_lobby(host, "Ann", "Bob")
        forwarder.cut = True
        bob.type("quit")
        assert bob.status() == 3
        again = join(host, "Bob")
        again.event("status", allowed=["say"])
        again.type("say I am back")
        assert host.event("chat")["seat"] == 1
        assert not again.all("listening")
        guest("namesake", "join", host.address, "--name", "Bob", *code)
        assert names(host.event("started")) == ["Ann", "Bob", "Bob 2"]
        assert again.event("started")["seat"] == 1


@pytest.mark.long
def test_a_killed_latecomer_resumes_into_the_queue(casino, guest, join):
    host = start_host(casino, "--players", 2, "--bot", "easy", "--stay")
    host.event("turn")
    eero = join(host, "Eero", "--queue")
    eero.event("status", phase="queued")
    eero.kill()
    guest("Eero", "resume").event("status", phase="queued")
    assert host.until(lambda: host.all("status")[-1]["queue"] == ["Eero"])


def test_piped_lobby_commands_are_applied_in_order(casino, join):
    host = start_host(casino)
    join(host, "Bob")
    wait_for_lobby(host, "Ann", "Bob")
    rounds = ["rules standard", "house target=11", "bot easy", "swap 1 2", "remove 1"] * 20
    host.type("\n".join([*rounds, "swap 0 1", "house sweeps=on", "start"]))
    game = host.event("started")
    assert names(game) == ["Ann", "Bob"]
    assert len(host.all("refused")) == 1
    assert game["rules"]["target"] == "11"
    assert game["rules"]["sweeps"] == "on"


def wait_until_allowed(process, word):
    assert process.until(
        lambda: any(word in each["allowed"] for each in process.all("status")[-1:])
    )


def test_joining_a_table_that_carried_on_loses_no_piped_input(casino, join):
    host = start_host(casino, "--players", 3, "--stay", *AUTO, *ONE_DEAL, "--bot", "easy")
    bob = join(host, "Bob")
    bob.event("turn")
    bob.type("adjourn")
    bob.status()
    wait_until_allowed(host, "carry on")
    host.type("carry on")
    host.event("game_end")
    host.type("lobby")
    wait_for_lobby(host, "Ann", "Easy bot")
    again = join(host, "Bob")
    again.type("say one\nsay two")
    again.process.stdin.close()
    assert [host.event("chat", nth)["text"] for nth in (1, 2)] == ["one", "two"]


def start_game_of_three(casino, join):
    host = start_host(casino, "--players", 3, "--stay")
    bob = join(host, "Bob", "--stay")
    wait_for_lobby(host, "Ann", "Bob")
    cy = join(host, "Cy")
    for each in host, bob, cy:
        each.event("round")
    return host, bob, cy


def reopen(host, cy):
    """Make Cy resign, which leaves the game undecided, and take the host back to the lobby."""
    cy.type("resign")
    host.event("left", resigned=True)
    host.type("lobby")
    host.event("listening", 2)


@pytest.mark.long
def test_a_closed_table_sends_its_ending_to_a_player_who_missed_it(
    casino, command, guest, join, casino_home
):
    host, bob, cy = start_game_of_three(casino, join)
    game = host.event("started")["game"][:8]
    bob.kill()
    reopen(host, cy)
    host.type("quit")
    host.status()
    table, played = saved_games(command)
    assert table["state"] == "closed"
    assert table["open_table"] is False
    assert played["id"] == game
    assert "has not reached Bob" in host.errors
    assert f"resume {table['id']}`" in host.errors
    assert "still has to tell somebody" in command("games")[1]
    assert f"--forget {table['id']}` deletes" in command("games", "--forget", game)[1]

    by_table = casino("resume", table["id"])
    by_table.event("status", phase="serving")
    by_table.type("help\nquit")
    assert by_table.status() == 3
    assert "is closed" in by_table.event("answer")["text"]

    by_game = casino("resume", game)
    by_game.process.stdin.close()
    by_game.event("status", phase="serving")
    assert guest("Bob", "resume").event("left", resigned=True)["seat"] == 2
    assert by_game.status() == 0
    assert not list((casino_home / "journals").iterdir())


@pytest.mark.long
def test_a_closed_table_can_be_resumed_at_a_terminal_and_forgotten(
    casino, command, join, casino_home
):
    from tests.ui.full.pseudo_terminal import Terminal

    host, bob, cy = start_game_of_three(casino, join)
    bob.kill()
    reopen(host, cy)
    host.type("quit")
    host.status()
    with Terminal("resume") as terminal:
        terminal.see("Waiting to tell Bob")
        terminal.send(b"quit\r")
        terminal.expect(b"has not reached Bob")
        terminal.process.wait(TIMEOUT)
    table = saved_games(command)[0]["id"]
    assert command("games", "--forget", table) == (0, f"Table {table} can no longer be resumed.\n")
    assert not list((casino_home / "journals").iterdir())


@pytest.mark.long
def test_a_game_that_was_set_aside_comes_last(casino, command, guest, join, tmp_path, monkeypatch):
    host, bob, cy = start_game_of_three(casino, join)
    game = host.event("started")["game"][:8]
    reopen(host, cy)
    assert bob.until(lambda: bob.all("status")[-1]["phase"] == "joining")
    assert any(game in each["text"] for each in bob.all("notice"))
    bob.kill()
    monkeypatch.setenv("CASINO_HOME", str(tmp_path / "Bob"))
    rows = [(each["open_table"], each["set_aside"]) for each in saved_games(command)]
    assert sorted(rows) == [(False, True), (True, False)]

    for words in (["resume"], ["join", host.address, "--name", "Bob"]):
        back = guest("Bob", *words)
        back.event("lobby")
        assert not back.all("started")
        back.kill()
    aside = guest("Bob", "resume", game, "--stay")
    wait_until_allowed(aside, "carry on with bots")
    aside.kill()

    journals = tmp_path / "Bob" / "journals"
    assert {path.suffix for path in journals.glob("*-*")} >= {".journal", ".shuffles"}
    assert command("games", "--forget", game)[0] == 0
    assert not list(journals.glob("*-*"))
    assert len(list(journals.glob("*.journal"))) == 1


@pytest.mark.long
def test_a_seat_that_had_a_rematch_is_named_once(casino, join, tmp_path):
    from tests.ui.full.pseudo_terminal import Terminal

    host = start_host(casino, "--players", 2, "--stay", *ONE_DEAL, *AUTO)
    bob = join(host, "Bob", "--stay", *AUTO)
    for each in host, bob:
        each.event("game_end")
        each.type("rematch")
    bob.event("seated", 2)
    bob.kill()
    words = "join", host.address, "--name", "Dan", "--ui", "plain"
    with Terminal(*words, CASINO_HOME=str(tmp_path / "Bob")) as terminal:
        terminal.see("left a game unfinished")
        assert terminal.shown.startswith("Bob left")


@pytest.mark.long
def test_join_offers_the_last_table(casino, tmp_path):
    from tests.ui.full.pseudo_terminal import Terminal

    host = casino("host", "--port", 0, env={"CASINO_HOME": str(tmp_path / "host")})
    for address in ([host.address], []):
        with Terminal("join", *address, "--name", "Bob", "--ui", "plain") as terminal:
            if not address:
                terminal.see(f"1. At {host.address}, the table that you joined last time")
                terminal.send(b"1\r")
            terminal.see("Waiting for the host")
            terminal.send(b"quit\r")
            terminal.process.wait(TIMEOUT)
