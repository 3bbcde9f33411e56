"""Runs a table under a line-based face: standard input, signals and when a line's time has come."""

import contextlib
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable

import trio

from casino_p2p import events
from casino_p2p.ui.hang_up import has_hung_up, open_terminals
from casino_p2p.ui.lines.answers import spelt_out
from casino_p2p.ui.lines.console import (
    BackgroundOutput,
    Output,
    input_lines,
    is_terminal,
    typed_lines,
)
from casino_p2p.ui.lines.dialogue import Dialogue, Face
from casino_p2p.ui.look import Look
from casino_p2p.ui.state import TableState, Terminated

MAX_WAITING_LINES = 256
QUIET_SECONDS = 0.2


def run_face(
    table: events.Table, look: Look, make_face: Callable[[TableState, Look, Output], Face]
) -> events.Ending:
    if look.hands_off and sys.platform != "win32" and _in_main_thread():
        # In the background, reading the terminal would stop us. Now it only ends the input.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    state, output = TableState(), BackgroundOutput()
    face = make_face(state, look, output)
    runner = Runner(table, state, face, look, is_terminal(sys.stdin))

    async def main(lines: Iterable[str]) -> events.Ending:
        token = trio.lowlevel.current_trio_token()

        def output_closed() -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(runner.leave)

        def tell(event: events.Event) -> None:
            runner.tell(event)
            if output.closed:
                runner.leave()

        output.on_closed = output_closed
        threading.Thread(target=runner.read, args=(token, lines), name="stdin", daemon=True).start()
        return await runner.run(tell, _signals())

    try:
        with typed_lines(output) if face.human else contextlib.nullcontext(input_lines()) as lines:
            ending = trio.run(main, lines)
        ends = runner.terminated or output.closed
        return Terminated(ending.outcome, ending.message) if ends else ending
    finally:
        output.finish(patient=not runner.signalled)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    # Under nohup a hang-up is ignored, and stays so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    return numbers if _in_main_thread() else []


class Runner:
    def __init__(
        self, table: events.Table, state: TableState, face: Face, look: Look, terminal: bool
    ) -> None:
        self._table, self._state, self._face = table, state, face
        self.dialogue = Dialogue(state, face, look, table.ask, terminal)
        self.signalled = False
        #: Input has ended, or a signal other than Ctrl-C has come.
        self.terminated = False
        self._lines: deque[str] = deque()
        self._room = threading.Semaphore(MAX_WAITING_LINES)
        self._ended = False
        self._changed = trio.Event()
        self._terminals = open_terminals()

    def leave(self) -> None:
        """Leave because input or output has ended, which a closed terminal also causes."""
        self.dialogue.leave(events.Leave(interrupted=any(map(has_hung_up, self._terminals))))

    def tell(self, event: events.Event) -> None:
        self._state.learn(event)
        self.dialogue.hear(event)
        self._face.show(event)
        self._changed.set()

    def put(self, line: str | None) -> None:
        """A line of input, or None at its end."""
        if line is None:
            self._ended = self.terminated = True
        else:
            self._lines.append(spelt_out(line))
        self._changed.set()

    def read(self, token: trio.lowlevel.TrioToken, lines: Iterable[str]) -> None:
        """Runs in a daemon thread, since no portable read of standard input can be cancelled."""
        with contextlib.suppress(trio.RunFinishedError):
            for line in lines:
                self._room.acquire()
                token.run_sync_soon(self.put, line)
            token.run_sync_soon(self.put, None)

    async def run(self, tell: events.Emit, signals: list[int]) -> events.Ending:
        outcome: events.Ending | events.TableError
        async with trio.open_nursery() as nursery:
            if signals:
                await nursery.start(self._leave_on, signals)
            nursery.start_soon(self._obey_lines)
            try:
                outcome = await self._table.run(tell)
            except events.TableError as error:
                outcome = error
            nursery.cancel_scope.cancel()
        if self._state.shared and self._state.view:
            self._face.conceal()
        self._face.settle()
        if isinstance(outcome, events.TableError):
            raise outcome
        return outcome

    async def _leave_on(self, signals: list[int], task_status: trio.TaskStatus[None]) -> None:
        with trio.open_signal_receiver(*signals) as received:
            task_status.started()
            async for number in received:
                self.terminated |= number != signal.SIGINT
                self.signalled = True
                self.dialogue.leave(events.Leave(interrupted=number != signal.SIGINT))

    async def _obey_lines(self) -> None:
        dialogue, lines = self.dialogue, self._lines
        # Whether the waiting lines were sent before their time, as a script's are.
        ahead = False
        while not dialogue.left:
            deadline = dialogue.next_deadline()
            if lines and dialogue.is_due(lines[0], ahead=ahead):
                self._room.release()
                await dialogue.obey(lines.popleft())
                await trio.lowlevel.checkpoint()
            elif self._ended and not lines and dialogue.needs_input():
                self.leave()
            else:
                ahead = bool(lines) and (ahead or self._ended or self._state.position is None)
                await self._next_change(deadline)

    async def _next_change(self, deadline: float) -> None:
        self._changed = changed = trio.Event()
        with trio.move_on_after(QUIET_SECONDS):
            await changed.wait()
        if not changed.is_set():
            self._face.settle()
            with trio.move_on_at(deadline):
                await changed.wait()
