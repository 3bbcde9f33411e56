"""Turns scripts into cases, each with a run of the command to itself."""

import threading
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain
from typing import Generic, TypeVar

import trio

from casino_p2p.conformance.case import BadCommand, Case, Mismatch, NotApplicable
from casino_p2p.conformance.live import (
    cheat_scripts,
    frame_scripts,
    host_scripts,
    joiner_scripts,
    note_scripts,
    sync_scripts,
)
from casino_p2p.conformance.live.hosting import Hosting
from casino_p2p.conformance.live.joining import Joining
from casino_p2p.conformance.live.script import NoChance, Script, Scripts
from casino_p2p.conformance.live.table import Table
from casino_p2p.conformance.live.trial import Timeout, Trial
from casino_p2p.peer.exception_groups import leaves

PATIENCE = 20
MAX_GAMES = 20

T = TypeVar("T", bound=Table)

_FOR_BOTH = sync_scripts.scripts, frame_scripts.scripts, note_scripts.scripts, cheat_scripts.scripts


def joiner_cases(command: str, patience: float = PATIENCE) -> list[Case]:
    """`command` joins at `{address}`, with `{code}` if it has that. `patience` is for each step."""
    codes = joiner_scripts.with_code if "{code}" in command else joiner_scripts.without_code
    scripts = [joiner_scripts.scripts, codes, cheat_scripts.at_joiner]
    return _Subject(Hosting, command, patience).cases("joiner", scripts)


def host_cases(command: str, patience: float = PATIENCE) -> list[Case]:
    """`command` hosts at `{port}`."""
    scripts = [host_scripts.scripts, cheat_scripts.at_host]
    return _Subject(Joining, command, patience).cases("host", scripts)


async def _plain_start(table: Table) -> None:
    await table.sit_down()
    await table.plays_on()


class _Subject(Generic[T]):
    def __init__(self, table: Callable[[Trial], T], command: str, patience: float) -> None:
        self._table, self._command, self._patience = table, command, patience
        #: Whether it can start a game at all is asked once, when a case first times out. If it
        #: cannot, the other cases fail at once, where they would each have waited in vain.
        self._asking = threading.Lock()
        self._starts = False
        self._hopeless: Mismatch | None = None
        self._stopped = False

    def cases(self, role: str, scripts: Iterable[Scripts[T]]) -> list[Case]:
        return [
            Case(name.replace("/", f"/{role}-"), about, partial(self._run, about, play), self._stop)
            for name, about, play in chain(*_FOR_BOTH, *scripts)
        ]

    def _stop(self) -> None:
        self._stopped = True

    def _run(self, about: str, script: Script[T]) -> None:
        with self._asking:
            if why := self._hopeless:
                raise Mismatch(f"nothing, as this had failed: {why.sent}", why.expected, why.seen)
        try:
            self._play(about, script)
        except Timeout:
            self._ask_if_it_starts()
            raise
        self._starts = True

    def _ask_if_it_starts(self) -> None:
        with self._asking:
            if not self._starts and not self._hopeless:
                try:
                    self._play("an honest start", _plain_start)
                    self._starts = True
                except Mismatch as mismatch:
                    self._hopeless = mismatch

    def _play(self, about: str, script: Script[T]) -> None:
        for _ in range(MAX_GAMES):
            try:
                return trio.run(self._trial, about, script)
            except BaseExceptionGroup as group:
                errors = list(leaves(group))
                outcomes = Mismatch, NotApplicable, BadCommand, NoChance
                if not all(isinstance(error, outcomes) for error in errors):
                    raise
                if not isinstance(errors[0], NoChance):
                    raise errors[0] from None
        raise Mismatch(about, "a chance to do so", f"none in {MAX_GAMES} games, so run it again")

    async def _trial(self, about: str, script: Script[T]) -> None:
        async with trio.open_nursery() as nursery:
            table = self._table(Trial(about, self._patience, nursery))
            nursery.start_soon(table.keep_alive)
            nursery.start_soon(self._heed_stop, about)
            async with table.opened(self._command):
                await script(table)
                nursery.cancel_scope.cancel()

    async def _heed_stop(self, about: str) -> None:
        while not self._stopped:
            await trio.sleep(0.2)
        raise Mismatch(about, "an outcome", "the run was stopped first")
