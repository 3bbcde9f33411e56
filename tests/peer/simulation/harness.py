"""Runs machines on one simulated network. A seed decides everything that happens among them."""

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
from casino_p2p.store.journal_items import LobbySettings
from tests.arithmetic import cached_arithmetic
from tests.peer.simulation.invariants import InvariantChecker, Violation, require
from tests.peer.simulation.machine import Machine
from tests.peer.simulation.network import Network

NAMES = ("Ann", "Bob", "Cy", "Di")
ONE_DEAL, LONG_GAME = Rules(target=1), Rules(target=500)
MOVES_PER_DEAL = 48
#: The number of moves after which a deal has one left.
BEFORE_LAST_MOVE = MOVES_PER_DEAL - 1
POLL_SECONDS = 0.1


def terms(seats, rules=ONE_DEAL, *, watchers=False, bots=()):
    return LobbySettings(options_of(rules), seats, watchers, False, bots)


class Simulation:
    """The machines, their network and the invariant checker, with helpers that drive a game."""

    def __init__(self, nursery, seed):
        self.nursery = nursery
        self.rng = random.Random(seed)
        self.network = Network(random.Random(self.rng.random()))
        self.checker = InvariantChecker()
        self.machines = []
        #: Players stop moving once they have seen this many moves.
        self.moves_allowed = math.inf
        #: Functions that are called with the machine and the frame, for each frame sent.
        self.frame_hooks = []
        self._numbers = count(1)

    def new_ip(self):
        number = next(self._numbers)
        return f"10.0.{number // 250}.{number % 250 + 1}"

    def machine(self, name):
        self.machines.append(Machine(self, name))
        return self.machines[-1]

    def on_frame(self, machine, frame, data):
        self.checker.check_frame(machine, frame, data)
        for hook in self.frame_hooks:
            hook(machine, frame)

    def record_frames(self, kind):
        """Return a list to which each frame of this kind is added, from now on."""
        frames = []

        def record(_machine, frame):
            if frame[0] == kind:
                frames.append(frame)

        self.frame_hooks.append(record)
        return frames

    def partition(self, machine, *others):
        """Let nothing pass between this machine and the others, until `heal`."""
        self.network.partition(machine.ip, *(other.ip for other in others))

    def heal(self):
        self.network.partitioned.clear()

    async def until(self, condition, seconds=300):
        """Wait until the condition holds. Raises Violation if it does not in time."""
        with trio.move_on_after(seconds):
            while not condition():
                await trio.sleep(POLL_SECONDS)
        if not condition():
            states = (f"{each}: {each.outcome or each.events[-2:]}"[:500] for each in self.machines)
            raise Violation("\n".join([f"still waiting after {seconds} s", *states]))

    async def wait_for(self, kind, machines, times=1):
        """Wait until each machine has had this many events of this kind."""
        await self.until(lambda: all(len(m.events_of(kind)) >= times for m in machines))

    async def wait_for_exit(self, *machines):
        await self.until(lambda: not any(machine.running for machine in machines))

    async def adjourn(self, *machines):
        for machine in machines:
            machine.ask(Leave())
        await self.wait_for_exit(*machines)

    async def fill_lobby(self, machines, table_terms, private=False):
        """Make the first machine host, and the others join in order."""
        host, *joiners = machines
        host.host(table_terms, private)
        await self.wait_for(Lobby, [host])
        for joiner in joiners:
            shown = len(host.events_of(Lobby))
            joiner.join(host.address, host.journal.code)
            await self.wait_for(Lobby, [host], shown + 1)
        return machines

    async def start_game(self, seats, rules=ONE_DEAL, *, moves=0, **options):
        """Return the machines of a new game, which is paused after this many moves."""
        self.moves_allowed = moves
        people = seats - len(options.get("bots", ()))
        machines = [self.machine(name) for name in NAMES[:people]]
        await self.fill_lobby(machines, terms(seats, rules, **options))
        await self.play_to(machines, moves)
        return machines

    async def play_to(self, machines, moves):
        """Play until this many moves have been made in all, and pause there."""
        self.moves_allowed = moves
        await self.wait_for(Moved, machines, moves)
        await self.until(lambda: self.in_turn(machines))
        await trio.sleep(1)

    async def finish(self, machines, games=1):
        """Play to the end of the game, and check that all the machines have the same record."""
        self.moves_allowed = math.inf
        await self.wait_for(GameEnded, machines, games)
        await trio.sleep(1)
        require(all(m.record() == machines[0].record() for m in machines), "the records differ")

    def in_turn(self, machines):
        """Return the machine whose player has been asked for a move and has not made it."""
        for machine in machines:
            if isinstance(machine.last(MyTurn | Moved), MyTurn):
                return machine
        return None


def run(script, seed):
    """Run an async function of a `Simulation` on a mock clock, and return its result."""

    async def main():
        async with trio.open_nursery() as nursery:
            result = await script(Simulation(nursery, seed))
            nursery.cancel_scope.cancel()
        return result

    # As Hypothesis's plugin for trio does: there is no public way to seed the scheduler.
    scheduler._r.seed(seed)
    repeatable = mock.patch.object(scheduler, "_ALLOW_DETERMINISTIC_SCHEDULING", True)
    try:
        with repeatable, cached_arithmetic():
            return trio.run(main, clock=trio.testing.MockClock(autojump_threshold=0))
    except ExceptionGroup as group:
        first = group
    # Raise the first error on its own, for a readable report and for `pytest.raises`.
    while isinstance(first, ExceptionGroup):
        first = first.exceptions[0]
    first.__suppress_context__ = True
    raise first


def simulated(script):
    """Turn an async function that takes a `Simulation`, and then any fixtures, into a test."""

    def test(**fixtures):
        run(partial(script, **fixtures), seed=0)

    _sim, *fixtures = inspect.signature(script).parameters.values()
    test.__signature__ = inspect.Signature(fixtures)
    return test
