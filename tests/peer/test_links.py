"""Any connected set of links plays, and no neighbour can hold up or bloat the others."""

import gc
import math
import tracemalloc

import pytest
import trio

from casino_p2p.events import Leave, LinkChanged, Moved, Status, Waiting
from casino_p2p.net.errors import LinkError
from tests.peer.simulation import network
from tests.peer.simulation.puppet import Puppet, Stranger
from tests.peer.simulation.room import NAMES, simulated, terms


def linked(room, one, other):
    return any({s.host, s.other.host} == {one.ip, other.ip} for s in room.network.sockets)


@simulated
async def test_joiners_that_reach_only_the_host_play_through_it(room):
    machines = _, bob, cy = [room.machine(name) for name in NAMES[:3]]
    room.part(bob, cy)
    room.moves_allowed = 0
    await room.seat(machines, terms(3))
    await trio.sleep(40)
    await room.finish(machines)
    assert not linked(room, bob, cy)
    assert not any(machine.told(LinkChanged) for machine in machines)


@simulated
async def test_the_rest_keep_their_links_when_the_host_goes_and_say_who_is_awaited(room):
    ann, bob, cy = await room.table(3)
    ann.cut_power()
    room.moves_allowed = math.inf
    await trio.sleep(35)
    assert linked(room, bob, cy)
    for machine in bob, cy:
        assert machine.told(LinkChanged) == [LinkChanged(0, up=False)]
        waits = [(wait.seat, wait.seconds, wait.reachable) for wait in machine.told(Waiting)]
        assert (waits[0], waits[2]) == ((0, 10, True), (0, 30, False))
    ann.resume()
    await room.play([ann, bob, cy], 4)
    assert bob.told(LinkChanged)[1:] == [LinkChanged(0, up=True)]


@simulated
async def test_patience_ends_in_an_adjournment(room):
    ann, bob = room.machine("Ann"), room.machine("Bob")
    ann.settings["timeout"] = 60
    await room.seat([ann, bob], terms(2))
    await room.all_told(Moved, [ann])
    bob.kill()
    await trio.sleep(59)
    assert ann.running
    await room.all_gone(ann)
    assert ann.result == "unfinished"
    assert "Bob could not be reached for 60 seconds" in ann.outcome.message
    assert f"casino resume {ann.game[:8]}" in ann.outcome.message
    assert ann.disk.data


@simulated
async def test_a_neighbour_that_stops_reading_holds_nobody_up(room, monkeypatch):
    machines = ann, bob = await room.table(2, watchers=True)
    monkeypatch.setattr(network, "BUFFER", 1000)
    deaf = [await Stranger(room).link(ann, "watch", reads=False)]
    deaf.append(await Stranger(room, bob.journal.link_secret).link(ann, reads=False))
    began = trio.current_time()
    await room.finish(machines)
    assert trio.current_time() - began < 20
    stuck = [s for s in room.network.sockets if s.host not in (ann.ip, bob.ip)]
    assert [sum(len(data) for _, data in s._coming) > 1000 for s in stuck] == [True, True]
    ann.ask(Leave())
    await room.until(lambda: not ann.running, seconds=3)


@simulated
async def test_strangers_and_their_rubbish_do_not_stop_a_game(room):
    room.witness.dishonest.add(None)
    ann, bob = await room.table(2)
    stranger = Stranger(room)
    for rubbish in b"GET / HTTP/1.1\r\n\r\n", b"\xff" * 9, bytes(8), b"\0\0\0\x09\x91":
        for machine in ann, bob:
            socket, _ = await stranger.network.open_socket(machine.address)
            await socket.send_all(rubbish)
    for _ in range(100):
        await stranger.network.open_socket(ann.address)
    with pytest.raises(LinkError, match="has started"):
        await stranger.link(bob)
    room.network.cut(bob.ip)
    await room.play([ann, bob], 4)


@simulated
async def test_memory_and_journal_stay_flat_under_bad_input(room):
    machines = await room.table(3)
    puppet, honest = await Puppet.in_place_of(room, machines[2], machines)
    victim, seat = honest[0], puppet.seat

    async def pester(rounds):
        for _ in range(rounds):
            line = await puppet.link(victim)
            for _ in range(3):
                kind = room.rng.randbytes(8).hex()
                await line.send([kind, bytes(9000)], ["have", [room.rng.randbytes(32)] * 64])
                await puppet.send(victim, puppet.note(kind, bytes(3000)), puppet.record[7])
            await line.send(["entry", room.rng.randbytes(9000), bytes(64)])
            await room.until(lambda line=line: line.ended)
        await trio.sleep(30)
        for machine in honest:  # the simulated screen keeps all that it is shown
            machine.events = [told for told in machine.events if not isinstance(told, Status)]
        gc.collect()
        ours = [tracemalloc.Filter(True, "*/casino_p2p/*")]
        line.heard.clear()
        held = tracemalloc.take_snapshot().filter_traces(ours).statistics("filename")
        return sum(each.size for each in held), len(victim.disk.data)

    tracemalloc.start()
    try:
        (memory, journal), (memory_after, journal_after) = await pester(2), await pester(15)
    finally:
        tracemalloc.stop()
    # Over 700,000 bytes were sent.
    assert memory_after - memory < 20_000
    assert journal_after == journal
    assert LinkChanged(seat, up=False) in victim.events
    assert victim.running
