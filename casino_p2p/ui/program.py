"""A seat played by another program, which speaks as the JSON interface's user would."""

import contextlib
import math
import os
import shlex
import signal
import subprocess
import sys
from collections import deque
from collections.abc import AsyncIterator

import trio

from casino_p2p.events import Ask, Emit, Event, MyTurn, Notice, Play, TableError, printable
from casino_p2p.rules import MoveError, View
from casino_p2p.ui.json_events import Json, json_line, refusal, to_json
from casino_p2p.ui.lines.console import MAX_UNREAD, LineSplitter
from casino_p2p.ui.state import TableState

__all__ = ["Program", "kill_program"]

MAX_REFUSALS = 20
#: More than this with no line break in it will never be a move.
MAX_RAMBLE = 1024 * 1024
GRACE_SECONDS = 1.0
NOTICE_SECONDS = 10


def _ignore(_event: Event) -> None:
    pass


class Program:
    """`name` is what messages call it, if that is not the command."""

    def __init__(self, command: str, name: str | None = None) -> None:
        self.command = command
        self.title = f"The bot program '{printable(name or command)}'"

    async def run(
        self, events: trio.abc.ReceiveChannel[Event], ask: Ask, emit: Emit = _ignore
    ) -> None:
        """Play until `events` closes. Raises `TableError`, never in a group.

        `emit` gets the notices for the program's owner.
        """
        async with self.started() as process:
            await self.play(process, events, ask, emit)

    @contextlib.asynccontextmanager
    async def started(self) -> AsyncIterator[trio.Process]:
        """The running program, which is ended afterwards with all that it has started."""
        process = await self._start()
        try:
            yield process
        finally:
            with trio.CancelScope(shield=True):
                await _end(process)

    async def play(
        self,
        process: trio.Process,
        events: trio.abc.ReceiveChannel[Event],
        ask: Ask,
        emit: Emit = _ignore,
    ) -> None:
        """As `run`, with a process from `started`."""
        await _Child(process, self.title, ask, emit).play(events)

    async def _start(self) -> trio.Process:
        if not self.command.strip():
            raise TableError('No bot program is named. Write it as in "exec:python3 bot.py".')
        pipe = subprocess.PIPE
        try:
            if sys.platform == "win32":
                # Windows splits a command line itself, and keeps its backslashes.
                # In a group of its own, it does not get the console's Ctrl-C.
                apart = subprocess.CREATE_NEW_PROCESS_GROUP
                return await trio.lowlevel.open_process(
                    self.command, stdin=pipe, stdout=pipe, creationflags=apart
                )
            else:
                # A session of its own, so that Ctrl-C is ours alone and we can end all it starts.
                return await trio.lowlevel.open_process(
                    shlex.split(self.command), stdin=pipe, stdout=pipe, start_new_session=True
                )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise TableError(
                f"{self.title} could not be started: {cause}. Check the command after exec:."
            ) from error


class _Child:
    def __init__(self, process: trio.Process, title: str, ask: Ask, emit: Emit) -> None:
        assert process.stdin and process.stdout
        self._process, self._stdin, self._stdout = process, process.stdin, process.stdout
        self._title, self._ask, self._emit = title, ask, emit
        self._state = TableState()
        self._send, self._unsent = trio.open_memory_channel[bytes](math.inf)
        self._backlog = 0
        self._turn, self._turns = trio.open_memory_channel[View](math.inf)
        self._splitter = LineSplitter()
        self._lines: deque[str] = deque()

    async def play(self, events: trio.abc.ReceiveChannel[Event]) -> None:
        try:
            async with trio.open_nursery() as writing:
                writing.start_soon(self._write)
                async with trio.open_nursery() as moving:
                    moving.start_soon(self._move)
                    async for event in events:
                        self._hear(event)
                    moving.cancel_scope.cancel()
                self._send.close()
                writing.cancel_scope.deadline = trio.current_time() + GRACE_SECONDS
        except BaseExceptionGroup as group:
            error: BaseException | None = group.subgroup(TableError)
            while isinstance(error, BaseExceptionGroup):
                error = error.exceptions[0]
            if error is None:
                raise
            raise error from None

    def _hear(self, event: Event) -> None:
        self._state.apply(event)
        self._send_json(to_json(event))
        if isinstance(event, MyTurn) and not event.past:
            self._turn.send_nowait(event.view)

    def _send_json(self, message: Json) -> None:
        data = json_line(message).encode()
        self._backlog += len(data)
        if self._backlog > MAX_UNREAD:
            raise TableError(f"{self._title} does not read its standard input. It has to.")
        self._send.send_nowait(data)

    async def _write(self) -> None:
        async for data in self._unsent:
            # One that has closed its input may still have moves to give.
            with contextlib.suppress(trio.BrokenResourceError):
                await self._stdin.send_all(data)
            self._backlog -= len(data)

    async def _move(self) -> None:
        async for view in self._turns:
            async with trio.open_nursery() as waiting:
                waiting.start_soon(self._report_silence, view)
                await self._take_turn(view)
                waiting.cancel_scope.cancel()

    async def _report_silence(self, view: View) -> None:
        await trio.sleep(NOTICE_SECONDS)
        if self._state.view == view:
            self._emit(
                Notice(
                    f"{self._title} has not answered for {NOTICE_SECONDS} seconds. "
                    "It may have forgotten to flush its output."
                )
            )

    async def _take_turn(self, view: View) -> None:
        for _ in range(MAX_REFUSALS):
            line = await self._line()
            if self._state.view != view:
                return  # The game stopped while it thought. This line must not open the next one.
            try:
                return self._ask(Play(view.parse(line)))
            except MoveError as error:
                reason = printable(str(error))
                self._send_json(refusal(error))
                self._send_json(to_json(MyTurn(view)))
        raise TableError(
            f"{self._title} gave {MAX_REFUSALS} lines in a row that were no legal move. The last "
            f"was '{line[:60].strip(chr(0))}': {reason} Only moves belong on its standard output."
        )

    async def _line(self) -> str:
        """Read only while a move is due, so that the pipe holds back a program that floods it."""
        size = 0
        while not self._lines:
            data = await self._receive()
            self._lines += self._splitter.feed(data)
            size += len(data)
            if size > MAX_RAMBLE:
                raise TableError(f"{self._title} writes without end. A move is one short line.")
            if not data and not self._lines:
                raise TableError(
                    f"{self._title} {await self._fate()} while its move was due. "
                    "It has to answer every turn event with a line."
                )
        return self._lines.popleft()

    async def _receive(self) -> bytes:
        """Nothing once it has ended, even if a child of its own keeps the pipe open."""
        while True:
            ended = self._process.returncode is not None
            with trio.move_on_after(GRACE_SECONDS):
                return bytes(await self._stdout.receive_some(4096))
            if ended:
                return b""

    async def _fate(self) -> str:
        with trio.move_on_after(GRACE_SECONDS):
            status = await self._process.wait()
            return (
                f"was ended by signal {-status}" if status < 0 else f"exited with status {status}"
            )
        return "closed its standard output"


def kill_program(pid: int) -> None:
    """Kill a program that `Program` started, and except on Windows whatever it has started."""
    with contextlib.suppress(OSError):
        if sys.platform == "win32":
            os.kill(pid, signal.SIGTERM)
        else:
            os.killpg(pid, signal.SIGKILL)


async def _end(process: trio.Process) -> None:
    assert process.stdin and process.stdout
    await process.stdin.aclose()
    with trio.move_on_after(GRACE_SECONDS):
        await process.wait()
    if sys.platform != "win32":
        kill_program(process.pid)
    if process.returncode is None:
        process.kill()
        await process.wait()
    await process.stdout.aclose()
