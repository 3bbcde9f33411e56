"""An open link, and the mesh that makes it again."""

import os
from itertools import pairwise

import pytest
import trio
from trio.testing import lockstep_stream_pair, wait_all_tasks_blocked

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import Goodbye
from casino_p2p.net.gate import Gate
from casino_p2p.net.link import Link
from casino_p2p.net.mesh import Mesh
from casino_p2p.record.encoding import Malformed
from tests.net.wires import GUEST, HOST, TABLE, THIRD, Talker, Wires, connection_pair


def running(nursery, connection, talker):
    link = Link(connection, HOST.public, "seat", dialled=True)
    nursery.start_soon(link.run, talker)
    return link


async def test_heartbeats_keep_an_idle_link_up(nursery, autojump_clock):
    talker = Talker()
    links = [
        running(nursery, *end) for end in zip(connection_pair(), (talker, Talker()), strict=True)
    ]
    await trio.sleep(61)
    assert all(link.open for link in links)
    assert talker.heard == [["ping"]] * 12


async def test_a_silent_link_ends_after_twenty_seconds(nursery, autojump_clock):
    await running(nursery, connection_pair()[0], Talker()).ended.wait()
    assert trio.current_time() == 20


async def test_what_is_waiting_goes_before_the_goodbye(nursery, autojump_clock):
    near, far = connection_pair()
    hearer = Talker()
    leaving, staying = running(nursery, near, Talker(["a"], ["b"])), running(nursery, far, hearer)
    leaving.part("removed")
    await leaving.ended.wait()
    assert (hearer.heard, staying.goodbye.cause) == ([["a"], ["b"]], "removed")
    assert trio.current_time() == 0


async def test_a_bad_frame_ends_the_link_and_nothing_after_it_is_heard(nursery, autojump_clock):
    class Strict(Talker):
        async def on_frame(self, frame):
            await super().on_frame(frame)
            raise Malformed("no")

    (near, far), talker = connection_pair(), Strict()
    await far.frames.send(["bad"])
    await far.frames.send(["later"])
    link = running(nursery, near, talker)
    assert await far.frames.receive() == ["fault", "frame.form", "bad", "no"]
    with pytest.raises(Goodbye, match="could not accept"):
        await far.frames.receive()
    await link.ended.wait()
    assert talker.heard == [["bad"]]


async def test_a_peer_that_stops_reading_costs_one_frame_and_cannot_hold_up_leaving(
    nursery, autojump_clock
):
    near, far = connection_pair(pair=lockstep_stream_pair)
    talker = Talker(*[["entry"]] * 100)
    link = running(nursery, near, talker)
    await far.frames.send(["still heard"])
    await wait_all_tasks_blocked()
    assert (len(talker.waiting), talker.heard) == (99, [["still heard"]])
    link.part("left")
    await link.ended.wait()
    assert trio.current_time() == 2


class Process:
    """A mesh's Owner and a gate's Doorkeeper."""

    def __init__(self, nursery, wires, key, addresses=(TABLE,)):
        self.mesh, self.addresses = Mesh(wires, key, "seat", self, nursery), addresses
        self.reason, self.refused = None, []
        if key is wires.key:
            nursery.start_soon(Gate(self, self.mesh.serve, os.urandom, None).run, wires)

    def wants(self, key):
        return True

    def addresses_of(self, key):
        return self.addresses

    async def secret_for(self, greeting):
        return None

    def link_opened(self, link):
        return Talker()

    def link_ended(self, link):
        pass

    def turned_away(self, key, error):
        self.refused.append(error.cause)

    def is_seated(self, key):
        return False

    def refusal(self, key, role):
        return self.reason


def two_processes(nursery, answering=HOST, addresses=(TABLE,)):
    wires = Wires(answering)
    host, guest = Process(nursery, wires, answering), Process(nursery, wires, GUEST, addresses)
    guest.mesh.seek(HOST.public)
    return wires, host, guest


async def test_a_dead_address_does_not_delay_a_live_one(nursery, autojump_clock):
    _, host, guest = two_processes(nursery, addresses=(Address("10.0.0.9", 1), TABLE))
    await wait_all_tasks_blocked()
    assert guest.mesh.linked(HOST.public)
    assert host.mesh.linked(GUEST.public)


async def test_a_listener_with_another_key_is_not_linked_to(nursery, autojump_clock):
    wires, other, guest = two_processes(nursery, answering=THIRD)
    await trio.sleep(30)
    assert len(wires.dials) > 1
    assert other.mesh.links == guest.mesh.links == []


async def test_a_lost_link_is_dialled_again_with_back_off(nursery, autojump_clock):
    wires, host, guest = two_processes(nursery)
    await trio.sleep(100)
    wires.up = False
    host.mesh.links[0].cut()
    await trio.sleep(30)
    waits = [later - earlier for earlier, later in pairwise(wires.dials[1:])]
    assert waits == [0.5, 1, 2, 4, 8, 8]
    wires.up = True
    await trio.sleep(8)
    assert guest.mesh.linked(HOST.public)


async def test_a_flood_of_news_cannot_make_us_dial_without_pause(nursery, autojump_clock):
    wires, host, guest = two_processes(nursery)
    host.reason = "started"
    for _ in range(300):
        guest.mesh.seek(HOST.public)
        await trio.sleep(0.1)
    assert 5 < len(wires.dials) < 25
    assert set(guest.refused) == {"started"}


async def test_a_new_link_from_a_key_replaces_its_old_one(nursery, autojump_clock):
    wires, host, before_a_crash = two_processes(nursery)
    await wait_all_tasks_blocked()
    (old,) = host.mesh.links
    before_a_crash.addresses = ()
    Process(nursery, wires, GUEST).mesh.seek(HOST.public)
    await wait_all_tasks_blocked()
    (new,) = host.mesh.links
    assert (old.open, new.open) == (False, True)


async def test_a_closed_mesh_says_goodbye_and_dials_no_more(nursery, autojump_clock):
    wires, host, guest = two_processes(nursery)
    await wait_all_tasks_blocked()
    (link,) = host.mesh.links
    await guest.mesh.close()
    await trio.sleep(60)
    assert (link.goodbye.cause, len(wires.dials)) == ("left", 1)
