"""A failure ends with a message and the right exit status. `status()` fails on a traceback."""

import os
import signal
import socket
from unittest.mock import Mock

import pytest
import trio

from casino_p2p.cli import preferences
from casino_p2p.net import handshake
from casino_p2p.net.addresses import Address
from casino_p2p.net.tcp import TcpNetwork
from casino_p2p.record.signing import SigningKey
from tests.processes import AUTO


@pytest.fixture
def silent_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_a_refused_address(command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        status, output = command("join", f"127.0.0.1:{unused.getsockname()[1]}")
    assert status == 3
    assert "Nothing is listening" in output


def test_a_silent_address(command, silent_port, monkeypatch):
    monkeypatch.setattr(handshake, "DIAL_SECONDS", 0.1)
    status, output = command("join", f"127.0.0.1:{silent_port}")
    assert status == 3
    assert "firewall" in output


def test_a_taken_port(casino, silent_port, casino_home):
    host = casino("host", "--port", silent_port)
    assert host.status() == 3
    assert f"Port {silent_port} is taken" in host.errors
    assert not list((casino_home / "journals").iterdir())


async def test_another_protocol_version(command):
    listener = TcpNetwork().listen(Address("127.0.0.1", 0), SigningKey(bytes(32)))
    connections = []

    async def greet():
        connections.append(await listener.accept())
        await connections[0].frames.send(["hello", [2], "whatever version 2 says"])

    async with trio.open_nursery() as nursery:
        nursery.start_soon(greet)
        status, output = await trio.to_thread.run_sync(command, "join", listener.address)
    await connections[0].frames.close()
    listener.close()
    assert status == 3
    assert "protocol version 2" in output


@pytest.mark.ci
def test_a_full_table_then_a_peer_that_vanishes(casino):
    host = casino("host", "--port", 0, "--players", 2, "--wait", 1, *AUTO)
    joiner = casino("join", host.address, "--name", "Bob")
    joiner.event("turn")

    late = casino("join", host.address, *AUTO)
    assert late.status() == 3
    assert "The table is full" in late.errors

    joiner.kill()
    assert host.status() == 3
    assert host.all("link", seat=1, up=False)
    assert "Bob could not be reached" in host.errors
    assert "casino resume" in host.errors


@pytest.mark.skipif(os.name == "nt", reason="Ctrl-C cannot be sent to one process")
def test_ctrl_c_in_the_lobby_ends_the_joiner_too(casino, command, casino_home):
    host = casino("host", "--port", 0, "--players", 3, "--private", *AUTO)
    status, output = command("join", host.address)
    assert status == 3
    assert "--code" in output

    code = host.event("listening")["code"].lower().replace("-", " ")
    joiner = casino("join", host.address, "--code", code, *AUTO)
    host.event("lobby", nth=2)
    host.process.send_signal(signal.SIGINT)
    assert (host.status(), joiner.status()) == (3, 3)
    assert "closed the table" in joiner.errors
    assert not list((casino_home / "journals").iterdir())


def test_the_end_of_input_adjourns(casino, command, casino_home):
    player = casino("play")
    player.event("turn")
    (journal,) = (casino_home / "journals").glob("*.journal")
    assert os.name == "nt" or journal.stat().st_mode & 0o077 == 0
    assert "open in another terminal" in command("resume")[1]
    player.process.stdin.close()
    assert player.status() == 3
    assert "casino resume" in player.errors

    game = command("games")[1].split()[0]
    assert command("verify", game)[1].startswith("unfinished")
    assert command("games", "--forget", game)[0] == 0
    assert not journal.exists()
    assert "given up" in command("games")[1]


def test_a_data_folder_that_cannot_be_written(command, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CASINO_HOME", str(tmp_path / "file" / "home"))
    status, output = command("host", "--port", 0)
    assert status == 3
    assert "CASINO_HOME" in output


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["play", "--name", "x" * 33], "32 characters"),
        (["play", "--name", " "], "1 to 32"),
        (["play", "--bot", "clever"], "easy, casual, normal, hard"),
        (["play", "--think", "nan"], "number of seconds"),
        (["play", *["--bot", "easy"] * 4], "do not fit"),
        (["host", "--players", 2, "--bot", "easy", "--bot", "easy"], "do not fit"),
        (["host", "--players", 3, "--house", "teams=on"], "need 4"),
        (["host", "--rules", "standrad"], "standard"),
        (["host", "--record", "no/such/folder/game"], "folder does not exist"),
        (["host", "--record", __file__], "would be lost"),
        (["host", "--ui", "full"], "needs a terminal"),
        (["join", "127.0.0"], "not an address"),
        (["join", "127.0.0.1:99999"], "1 to 65535"),
        (["join", "127.0.0.1", "--code", "short"], "eight letters"),
        (["resume"], "no unfinished game"),
        (["resume", "abcdef"], "casino games"),
        (["verify", "no-such-file"], "No such file"),
        (["verify", "."], "is a folder"),
    ],
)
def test_wrong_usage_names_its_cause(command, words, cause):
    status, output = command(*words)
    assert status == 2
    assert cause in output


@pytest.mark.parametrize(("words", "resumable"), [(["play"], True), (["config"], False)])
def test_ctrl_c_mentions_resuming_only_at_a_table(command, monkeypatch, words, resumable):
    monkeypatch.setattr(preferences, "load", Mock(side_effect=KeyboardInterrupt))
    status, output = command(*words)
    assert status == 3
    assert "Interrupted." in output
    assert ("resumed" in output) == resumable
