"""Tests that protocol/schema.json accepts what real peers send and save, but no bad shapes."""

import json
import os
from contextlib import ExitStack, closing

import jsonschema
import pytest
import trio

from casino_p2p import events
from casino_p2p.conformance.seeded_game import SeededGame
from casino_p2p.conformance.vectors import protocol_folder
from casino_p2p.net import link
from casino_p2p.net.addresses import Address
from casino_p2p.net.frames import FrameStream
from casino_p2p.net.tcp import TcpNetwork
from casino_p2p.peer.game import keys
from casino_p2p.peer.peer import Peer
from casino_p2p.peer.world import Settings, World
from casino_p2p.record.encoding import Malformed, decode, encode
from casino_p2p.referee.game import options_of
from casino_p2p.rules import PRESETS, Rules
from casino_p2p.rules.option_table import EXTENSIONS, OPTIONS, value_text
from casino_p2p.store.journal import JournalFile
from casino_p2p.store.journal_items import LobbySettings
from casino_p2p.store.record_file import RecordFile

pytestmark = pytest.mark.ci

SCHEMA = json.loads((protocol_folder() / "schema.json").read_text())


def as_json(value):
    if isinstance(value, bytes):
        return {"hex": value.hex()}
    return [as_json(item) for item in value] if isinstance(value, list | tuple) else value


def check_content(validator, schema, text, _parent):
    """Validate an encoded body against `contentSchema`, which jsonschema would skip."""
    try:
        yield from validator.descend(as_json(decode(bytes.fromhex(text))), schema)
    except Malformed as error:
        yield jsonschema.ValidationError(str(error))


Validator = jsonschema.validators.extend(
    jsonschema.Draft202012Validator, {"contentSchema": check_content}
)


def fits(name, value):
    # `$schema` is left out, as it would switch back to the validator that skips contents.
    return Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{name}"}).is_valid(as_json(value))


def body_kind(frame):
    """Return the kind inside an entry or a note. Both have it as the fourth item of their body."""
    return decode(frame[1])[3]


def kind_of(frame):
    """Return a name such as `entry.move` for an entry or a note, and None for other frames."""
    if frame[0] not in ("entry", "note"):
        return None
    return f"{frame[0]}.{body_kind(frame)}"


async def until(condition):
    while not condition():
        await trio.sleep(0.02)


async def play_two_games(frames, saved):
    """At a private table, play a game, chat, start a rematch, resign, and leave."""
    at_host, at_joiner = [], []

    def count(emitted, kind):
        return sum(isinstance(event, kind) for event in emitted)

    def save(_summary, items):
        saved.extend(decode(encode(item)) for item in items)
        return ""

    def peer(journal, **settings):
        chosen = Settings(auto="easy", stays=True, bind="127.0.0.1", **settings)
        return Peer(World(TcpNetwork(), save), chosen, journal)

    terms = LobbySettings(options_of(Rules(target=1)), 2, False, False, ())
    with closing(JournalFile()) as one, closing(JournalFile()) as two, trio.fail_after(300):
        async with trio.open_nursery() as nursery:
            host = peer(keys.to_host(one, os.urandom, "Ann", terms, private=True), port=0)
            nursery.start_soon(host.run, at_host.append)
            await until(lambda: at_host)
            address, code = Address("127.0.0.1", at_host[0].port), at_host[0].code
            joiner = peer(keys.to_join(two, os.urandom, "Bob", code), table=address)
            nursery.start_soon(joiner.run, at_joiner.append)
            await until(
                lambda: count(at_host, events.GameEnded) and count(at_joiner, events.GameEnded)
            )
            await until(lambda: ["ping"] in frames)
            host.ask(events.Say("again?"))
            await until(lambda: count(at_joiner, events.Said))
            host.ask(events.Rematch())
            joiner.ask(events.Rematch())
            await until(
                lambda: count(at_host, events.Started) == count(at_joiner, events.Started) == 2
            )
            joiner.ask(events.Leave(resign=True))
            await until(lambda: count(at_host, events.GameEnded) == 2)
            host.ask(events.Leave())


async def use_evening_features(frames):
    """At a Finnish table, use a party, chat, hints, the queue, a nudge and a call-off."""
    emitted = []

    def until_sent(kind):
        return until(lambda: any(kind in (frame[0], kind_of(frame)) for frame in frames))

    def peer(journal, **settings):
        world = World(TcpNetwork(), lambda *_: "")
        started = Peer(world, Settings(stays=True, bind="127.0.0.1", **settings), journal)
        nursery.start_soon(started.run, emitted.append)
        return started

    terms = LobbySettings(options_of(PRESETS["finnish"]), None, False, False, ())
    with ExitStack() as files, trio.fail_after(300):
        one, two, three = (files.enter_context(closing(JournalFile())) for _ in range(3))
        async with trio.open_nursery() as nursery:
            host = peer(keys.to_host(one, os.urandom, ["Ann"], terms, private=False), port=0)
            await until(lambda: emitted)
            address = Address("127.0.0.1", emitted[0].port)
            pair = peer(keys.to_join(two, os.urandom, ["Bob", "Cy"], ""), table=address)
            await until(lambda: any(f[0] == "lobby" and len(f[-1]) == 3 for f in frames))
            for command in (events.Say("hei"), events.SetHints(True, 1), events.Start()):
                host.ask(command)
            await until(lambda: any(isinstance(event, events.MyTurn) for event in emitted))
            peer(keys.to_join(three, os.urandom, ["Di"], ""), table=address, queues=True)
            await until_sent("wait")
            for each in (host, pair):
                each.ask(events.Nudge())
            await until_sent("note.nudge")
            for each in (host, pair):
                each.ask(events.Reopen())
            await until_sent("note.reopen")
            nursery.cancel_scope.cancel()


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    """Return every frame that real peers sent each other, and every item that they saved."""
    frames, saved = [], []
    send = FrameStream.send

    async def record_and_send(stream, frame):
        frames.append(decode(encode(frame)))
        await send(stream, frame)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CASINO_HOME", str(tmp_path_factory.mktemp("home")))
        patch.setattr(FrameStream, "send", record_and_send)
        patch.setattr(link, "HEARTBEAT_SECONDS", 0.2)
        trio.run(play_two_games, frames, saved)
        before = len(frames)
        trio.run(use_evening_features, frames)
    # More shuffles and shares would only be slow to check.
    frames[before:] = [f for f in frames[before:] if not str(kind_of(f)).startswith("entry.sh")]
    return frames, list({encode(item): item for item in saved}.values())


def test_real_traffic_fits_and_covers_every_kind(traffic):
    frames, saved = traffic
    # These kinds are not sent when all goes well between two seats.
    payloads = {"withdraw": [[bytes(32)]], "warning": [9, [1], 30], "auto": [1]}
    notes = [["note", encode([bytes(32), 0, 1, *note]), bytes(64)] for note in payloads.items()]
    frames = [*frames, ["watchers", 16], ["fault", "frame.form", "have", "no"], *notes]
    assert [frame for frame in frames if not fits("frame", frame)] == []
    seen = {f"frame.{frame[0]}" for frame in frames} | set(filter(None, map(kind_of, frames)))
    assert seen == {name for name in SCHEMA["$defs"] if "." in name}

    assert {item[0] for item in saved} == {"entry", "note"}
    one_of_each = {kind_of(item): item for item in saved}
    assert all(fits("file-item", item) for item in one_of_each.values())

    samples = {kind_of(frame) or frame[0]: frame for frame in frames}
    assert not fits("file-item", samples["note.chat"])
    for kind, frame in samples.items():
        assert_wrong_shapes_are_refused("frame", frame)
        if "." in kind and kind != "entry.shuffle":
            assert_wrong_shapes_are_refused(frame[0], decode(frame[1]))
    shuffle = decode(samples["entry.shuffle"][1])
    *_header, (_deck, proof) = shuffle
    del proof[4][0]  # This part of the proof has one item for each card.
    assert not fits("frame", ["entry", encode(shuffle), bytes(64)])


def walk(value, path=()):
    """Yield each nested item with its path of indices, up to the seventh item of each array."""
    yield path, value
    if isinstance(value, list):
        for index, item in enumerate(value[:7]):
            yield from walk(item, (*path, index))


def replaced(value, path, item):
    """Return a copy of the value that has this item at the path."""
    if not path:
        return item
    index, *rest = path
    return [*value[:index], replaced(value[index], rest, item), *value[index + 1 :]]


def assert_wrong_shapes_are_refused(name, message):
    for path, item in walk(message):
        match item:
            case list():
                wrong = [0, [*item, [[]]]]
            case bytes():
                wrong = ["text", item + b"\0"] if len(item) in (0, 32, 64) else ["text"]
            case str():
                wrong = [item.encode(), "x" * 501]
            case _:
                wrong = [-1, True, 2**64]
        for other in wrong:
            assert not fits(name, replaced(message, path, other)), (message, path, other)


def test_a_warning_lasts_at_most_30_seconds():
    assert fits("note.warning", [9, [1], 30])
    assert not fits("note.warning", [9, [1], 31])


def has_holdings(body):
    """Return whether this is the body of a move that proves a card for a build."""
    *_, kind, payload = body
    if kind != "move":
        return False
    _play, _proof, holdings = payload
    return bool(holdings)


def test_builds_and_following_games_fit():
    with (protocol_folder() / "vectors/records/verdict.finished--royal.casino").open("rb") as file:
        bodies = [decode(item.body) for item in RecordFile(file)]
    build = next(body for body in bodies if has_holdings(body))
    old = SeededGame.open(Rules(), seats=3)
    setups = [decode(old.carried_on((1,), bots).record[0].body) for bots in (False, True)]
    assert all(fits("entry", body) for body in (build, *setups))
    *_header, payload_with_bots = setups[1]
    assert_wrong_shapes_are_refused("follows", payload_with_bots[-1])


@pytest.mark.parametrize("name", EXTENSIONS)
def test_an_extension_fits_with_exactly_its_non_default_values(name):
    option = OPTIONS[name]
    tried = {"on", "off", "01", *map(value_text, (*option.words, *range(7), 500, 501))}
    legal = {value_text(value) for value in (*option.words, *option.numbers)} - {
        value_text(option.default)
    }
    assert {value for value in tried if fits("extension", [name, value])} == tried & legal


def test_the_schema_is_a_valid_json_schema():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
