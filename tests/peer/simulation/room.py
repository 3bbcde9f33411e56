"""Some machines on one simulated network. A seed decides all that happens among them."""

import inspect
import math
import random
from functools import partial
from itertools import count
from unittest import mock

import trio
import trio.testing
from trio._core import _run as scheduler

from casino_p2p.events import GameEnded, Leave, Lobby, Moved, MyTurn
from casino_p2p.referee.game import options_of
from casino_p2p.rules import Rules
from casino_p2p.store.journal_items import Terms
from tests.peer.simulation.arithmetic import remembered_arithmetic
from tests.peer.simulation.machine import Machine
from tests.peer.simulation.network import Network
from tests.peer.simulation.witness import Witness, require

NAMES = ("Ann", "Bob", "Cy", "Di")
ONE_DEAL, LONG_GAME = Rules(target=1), Rules(target=500)
POLL_SECONDS = 0.1


def terms(seats, rules=ONE_DEAL, *, watchers=False, bots=()):
    return Terms(options_of(rules), seats, watchers, False, bots)


class Room:
    def __init__(self, nursery, seed):
        self.nursery, self.rng = nursery, random.Random(seed)
        self.network = Network(random.Random(self.rng.random()))
        self.witness = Witness()
        self.machines = []
        #: The players think for ever once they have seen this many moves.
        self.moves_allowed = math.inf
        #: Called with each frame that a machine sends.
        self.taps = []
        self._numbers = count(1)

    def new_ip(self):
        number = next(self._numbers)
        return f"10.0.{number // 250}.{number % 250 + 1}"

    def machine(self, name):
        self.machines.append(Machine(self, name))
        return self.machines[-1]

    def sees_frame(self, machine, frame, data):
        self.witness.sees_frame(machine, frame, data)
        for tap in self.taps:
            tap(machine, frame)

    def part(self, machine, *others):
        self.network.part(machine.ip, *(other.ip for other in others))

    def heal(self):
        self.network.apart.clear()

    async def until(self, condition, seconds=300):
        with trio.move_on_after(seconds):
            while not condition():
                await trio.sleep(POLL_SECONDS)
        last = "".join(f"\n{m}: {m.outcome or m.events[-2:]}"[:500] for m in self.machines)
        require(condition(), f"still waiting after {seconds} s{last}")

    async def all_told(self, kind, machines, times=1):
        await self.until(lambda: all(len(m.told(kind)) >= times for m in machines))

    async def all_gone(self, *machines):
        await self.until(lambda: not any(machine.running for machine in machines))

    async def adjourn(self, *machines):
        for machine in machines:
            machine.ask(Leave())
        await self.all_gone(*machines)

    async def seat(self, machines, agreed, private=False):
        """The first hosts, and the others sit down in order."""
        host, *joiners = machines
        host.host(agreed, private)
        await self.all_told(Lobby, [host])
        for joiner in joiners:
            shown = len(host.told(Lobby))
            joiner.join(host.address, host.journal.code)
            await self.all_told(Lobby, [host], shown + 1)
        return machines

    async def table(self, seats, rules=ONE_DEAL, *, moves=0, **options):
        """A game in which this many moves have been made, and nobody is making the next."""
        self.moves_allowed = moves
        machines = [self.machine(name) for name in NAMES[: seats - len(options.get("bots", ()))]]
        await self.seat(machines, terms(seats, rules, **options))
        await self.play(machines, moves)
        return machines

    async def play(self, machines, moves):
        self.moves_allowed = moves
        await self.all_told(Moved, machines, moves)
        await self.until(lambda: self.on_turn(machines))
        await trio.sleep(1)

    async def finish(self, machines, games=1):
        self.moves_allowed = math.inf
        await self.all_told(GameEnded, machines, games)
        await trio.sleep(1)
        require(all(m.record() == machines[0].record() for m in machines), "the records differ")

    def on_turn(self, machines):
        """The one whose player has been asked for a move and has not made it."""
        for machine in machines:
            turns = machine.told(MyTurn | Moved)
            if turns and isinstance(turns[-1], MyTurn):
                return machine
        return None


def run(story, seed):
    """`story` is an async function of a room."""

    async def main():
        async with trio.open_nursery() as nursery:
            result = await story(Room(nursery, seed))
            nursery.cancel_scope.cancel()
        return result

    # As Hypothesis's plugin for trio does: there is no public way to seed the scheduler.
    scheduler._r.seed(seed)
    repeatable = mock.patch.object(scheduler, "_ALLOW_DETERMINISTIC_SCHEDULING", True)
    try:
        with repeatable, remembered_arithmetic():
            return trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
    except ExceptionGroup as group:
        first = group
    while isinstance(first, ExceptionGroup):
        first = first.exceptions[0]
    first.__suppress_context__ = True
    raise first


def simulated(story):
    """Makes a test of an async function that takes a room, and then any fixtures."""

    def test(**fixtures):
        run(partial(story, **fixtures), seed=0)

    _room, *fixtures = inspect.signature(story).parameters.values()
    test.__signature__ = inspect.Signature(fixtures)
    return test
