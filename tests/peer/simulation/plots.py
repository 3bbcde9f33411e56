"""What players do to one another in a trial, beside playing."""

import math
from contextlib import suppress

import trio

from casino_p2p.events import CarryOn, GameEnded, Leave, Moved, Round, Started, Status
from casino_p2p.net.errors import LinkError
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.rules import Turn
from tests.peer.simulation.machine import THINK_SECONDS
from tests.peer.simulation.puppet import Puppet
from tests.peer.simulation.witness import require


def offer_without(slow, machine):
    """If, as far as this machine can see, only that one keeps the table waiting."""
    played, status = machine.told(Started | Round | Moved)[-1:], machine.told(Status)[-1:]
    if machine is slow or not (played and status) or isinstance(played[0], Started):
        return
    seat = [player.name for player in machine.told(Started)[-1].players].index(slow.name)
    if played[0].position.due == Turn(seat) and {each.seat for each in status[0].absent} <= {seat}:
        machine.ask(CarryOn(bots=True))


async def replay_offers(room, machines, happened):
    """One joiner offers to go on without the other. Once that has lapsed, the host tries it on."""
    host, author, slow = machines[:3]
    offers, lapsed = [], trio.Event()

    def tap(machine, frame):
        if frame[0] == "note" and (note := Note.read(*frame[1:])).kind == "offer":
            offers.append(note)
        elif frame[0] == "entry" and offers and machine is author:
            length, entry = offers[0].payload[0], Entry.read(*frame[1:])
            # Its own later entry shows that it has the other's on its disk.
            if entry.seat == offers[0].seat and entry.number >= length + 2 * len(machines):
                lapsed.set()

    async def think():
        await trio.sleep(THINK_SECONDS if offers else 45)  # long enough for a countdown

    room.taps.append(tap)
    slow.think = think
    while not offers:
        if author.running and author.peer:
            offer_without(slow, author)
        await trio.sleep(0.1)
    await lapsed.wait()
    puppet = Puppet(room, host, replaces=False)
    setup = puppet.following_setup(offers[:1])
    while True:
        with suppress(LinkError), trio.move_on_after(5):
            line = await puppet.link(author)
            await puppet.send(author, offers[0], setup)
            happened["replayed offers"] += 1
            await trio.sleep(1)
            await line.frames.close()
        await trio.sleep(room.rng.uniform(1, 10))


async def resign_at_once(room, machines, happened, stop_coming_back):
    """Some resign within a moment, while moves are on their way. All must end alike."""

    def all_there():
        statuses = [machine.running and machine.told(Status)[-1:] for machine in machines]
        return all(told and told[0].phase == "playing" and not told[0].absent for told in statuses)

    await trio.sleep(40)  # for links that were cut in silence to be found out
    await room.until(all_there)
    stop_coming_back()
    room.network.delay, room.moves_allowed = 0.3, math.inf
    for machine in room.rng.sample(machines, room.rng.randint(1, len(machines))):
        await trio.sleep(room.rng.uniform(0, 0.3))
        machine.ask(Leave(resign=True))
    await trio.sleep(10)
    for machine in machines:
        machine.ask(Leave())
    await room.all_gone(*machines)
    ends = {tuple(machine.told(GameEnded)) for machine in machines}
    require(len(ends) == 1, f"the endings differ: {ends}")
    verdicts = [machine.verdict() for machine in machines]
    results = {(verdict.verdict, verdict.head, verdict.winners) for verdict in verdicts}
    require(len(results) == 1, f"the records differ: {results}")
    told = [(end.head, end.winners) for end in ends.pop()]
    won = [(verdicts[0].head, verdicts[0].winners)] * bool(verdicts[0].winners)
    require(told == won, "the ending is not the record's")
    happened["crossed resignations"] += len(verdicts[0].resigned) > 1
