"""Both sides of a link learn which rule a frame broke."""

import os

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from casino_p2p.net.dialler import link_up
from casino_p2p.net.errors import Goodbye, LinkError
from casino_p2p.net.faults import BrokenRule, Fault, FaultLog
from casino_p2p.net.gate import Gate
from casino_p2p.net.handshake import Greeting, knock, read_hello
from casino_p2p.net.link import Link
from casino_p2p.record.entry import Entry
from tests.net.wires import GUEST, HOST, TABLE, Talker, Wires, connection_pair

NAMES = {HOST.public: "Ann", GUEST.public: "Bob"}
FAULT = Fault("frame.form", "have", "no")


def logged(nursery, connection, key, talker):
    told, link = [], Link(connection, key, "seat", dialled=True)
    nursery.start_soon(link.run, talker, FaultLog(told.append, NAMES.get))
    return link, told


async def test_both_users_are_told_the_rule_and_the_frame(nursery, autojump_clock):
    class Strict(Talker):
        async def on_frame(self, frame):
            raise BrokenRule("entry.signature", "not signed")

    near, far = connection_pair()
    entry = Entry.sign(GUEST, 7, b"p" * 32, 1, "shuffle", [])
    link, bob = logged(nursery, near, HOST.public, Talker(entry.as_item()))
    _, ann = logged(nursery, far, GUEST.public, Strict())
    await link.ended.wait()
    what = 'the frame entry 7 (shuffle by seat 1) breaks [entry.signature] of SPEC.md: "not signed"'
    assert ann == [f"Ended the link with Bob: {what}."]
    assert bob == [f"The link was ended by Ann, who says that {what}."]
    assert link.goodbye.cause == "fault"


async def test_bytes_that_are_no_frame_are_named_too(nursery, autojump_clock):
    near, far = connection_pair()
    logged(nursery, near, HOST.public, Talker())
    await far.frames.send([b"ping"])
    assert (await far.frames.receive())[:3] == ["fault", "frame.form", ""]


async def test_a_link_brings_one_complaint_and_a_garbled_one_is_ignored(nursery, autojump_clock):
    near, far = connection_pair()
    link, told = logged(nursery, near, HOST.public, Talker())
    for frame in [*[FAULT.as_frame()] * 50, ["fault", 1], ["fault", "a", "b", "c" * 201]]:
        await far.frames.send(frame)
    await wait_all_tasks_blocked()
    assert link.open
    await far.frames.close()
    await link.ended.wait()
    assert told == [f"The link was ended by Ann, who says that {FAULT}."]


async def test_strangers_share_one_allowance_and_cannot_spend_a_players(autojump_clock):
    told = []
    log = FaultLog(told.append, NAMES.get)
    for number in range(100):
        log.was_refused(os.urandom(32), f"10.0.0.{number}", FAULT)
        await trio.sleep(0.5)
    assert len(told) == 4
    log.refused(GUEST.public, "10.0.0.2", FAULT)
    assert "Bob" in told[4]


async def test_a_false_auth_is_told_to_the_listener_and_gets_only_goodbye(nursery, autojump_clock):
    told, wires = [], Wires()
    nursery.start_soon(Gate(None, None, os.urandom, None, FaultLog(told.append)).run, wires)
    frames = (await knock(wires, TABLE)).connection.frames
    await frames.send(["auth", 1, "seat", GUEST.public, bytes(64), b""])
    with pytest.raises(Goodbye):
        await frames.receive()
    assert told == [
        "Ended the link with the program at 10.0.0.2: the frame auth breaks [link.auth] of "
        'SPEC.md: "a false signature".'
    ]


async def test_a_faulty_hello_or_welcome_is_named_to_the_dialler():
    with pytest.raises(LinkError, match=r"frame hello breaks \[frame.form\].*4 items"):
        read_hello(["hello", [1], bytes(32)], TABLE)
    near, far = connection_pair()
    await far.frames.send(["welcome", ""])
    with pytest.raises(LinkError, match=r"frame welcome breaks \[frame.form\].*bytes"):
        await link_up(Greeting(near, bytes(32), False), GUEST, "seat", None)
