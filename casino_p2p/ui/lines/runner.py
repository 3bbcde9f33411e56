"""Connects a table to a line-based interface, standard input and signals."""

import contextlib
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial

import trio

from casino_p2p import events
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.hang_up import has_hung_up, open_terminals
from casino_p2p.ui.lines.commands import command_for, english_line
from casino_p2p.ui.lines.console import (
    BackgroundOutput,
    Output,
    is_terminal,
    typed_lines,
)
from casino_p2p.ui.lines.handlers import Handlers
from casino_p2p.ui.lines.interface import Interface
from casino_p2p.ui.lines.pending_lines import MAX_WAITING_LINES, PendingLines, piped_lines
from casino_p2p.ui.state import TableState, Terminated

#: After this long without an event, the interface shows whatever it has held back.
QUIET_SECONDS = 0.2


def run_interface(
    table: events.Table,
    display_options: DisplayOptions,
    make_interface: Callable[[TableState, DisplayOptions, Output], Interface],
) -> events.Ending:
    """Play at `table` through the interface that `make_interface` returns."""
    if display_options.hands_off and sys.platform != "win32" and _in_main_thread():
        # Reading the terminal would stop a background job. With this, it only ends the input.
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)
    state = TableState()
    output = BackgroundOutput()
    interface = make_interface(state, display_options, output)
    terminal = is_terminal(sys.stdin)

    async def main(runner: Runner, lines: PendingLines) -> events.Ending:
        token = trio.lowlevel.current_trio_token()

        def from_thread(action: Callable[[], None]) -> None:
            with contextlib.suppress(trio.RunFinishedError):
                token.run_sync_soon(action)

        def emit(event: events.Event) -> None:
            runner.on_event(event)
            if output.closed:
                runner.leave()

        output.on_closed = partial(from_thread, runner.leave)
        lines.on_change = partial(from_thread, runner.wake)
        return await runner.run(emit, _signals())

    runner = None
    try:
        with _input(output, edited=terminal and interface.human) as lines:
            runner = Runner(table, state, interface, display_options, lines, terminal)
            ending = trio.run(main, runner, lines)
            # Read here, since closing the line editor also ends the input.
            exits = runner.terminated or output.closed or (terminal and lines.ended)
        return Terminated(ending.outcome, ending.message) if exits else ending
    finally:
        output.finish(wait=not (runner and runner.signalled))


@contextlib.contextmanager
def _input(output: Output, edited: bool) -> Iterator[PendingLines]:
    if edited:
        with typed_lines(output) as lines:
            yield PendingLines.reading(lines)
    else:
        yield piped_lines()


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _signals() -> list[int]:
    numbers: list[int] = [signal.SIGINT, signal.SIGTERM]
    # Under nohup a hang-up is ignored, and stays so.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    return numbers if _in_main_thread() else []


class Runner:
    """Shows a table's events, and carries out each line of input when it is due."""

    def __init__(
        self,
        table: events.Table,
        state: TableState,
        interface: Interface,
        display_options: DisplayOptions,
        lines: PendingLines,
        terminal: bool,
    ) -> None:
        self._table = table
        self._state = state
        self._interface = interface
        self.handlers = Handlers(state, interface, display_options, table.ask, terminal)
        #: A signal has told us to leave.
        self.signalled = False
        #: A signal other than Ctrl-C has come.
        self.terminated = False
        self._lines = lines
        #: The piped lines carried out before any turn or lobby showed that we still have a seat.
        self._early_lines: list[str] = []
        self._keeps_early_lines = not terminal
        self._changed = trio.Event()
        self._terminals = open_terminals()

    def leave(self) -> None:
        """Leave because input or output has ended, which a closed terminal also causes."""
        self.handlers.leave(events.Leave(interrupted=any(map(has_hung_up, self._terminals))))

    def on_event(self, event: events.Event) -> None:
        """Take in what the table has emitted."""
        if isinstance(event, events.MyTurn | events.Lobby):
            self._early_lines = []
            self._keeps_early_lines = False
        self._state.apply(event)
        self.handlers.on_event(event)
        self._interface.show(event)
        self._changed.set()

    def wake(self) -> None:
        """Note that a line has arrived, or that the input has ended."""
        self._changed.set()

    async def run(self, emit: events.Emit, signals: list[int]) -> events.Ending:
        """Run the table until it ends, and leave it on any of `signals`."""
        outcome: events.Ending | events.TableError
        async with trio.open_nursery() as nursery:
            if signals:
                await nursery.start(self._leave_on, signals)
            nursery.start_soon(self._run_lines)
            try:
                outcome = await self._table.run(emit)
            except events.TableError as error:
                outcome = error
            nursery.cancel_scope.cancel()
        if self._state.hides_hands and self._state.view:
            self._interface.hide_hand()
        self._interface.flush()
        if isinstance(outcome, events.MovedOn | events.LeftOut):
            self._lines.put_back(self._early_lines)  # They were meant for the seat that comes next.
        if isinstance(outcome, events.TableError):
            raise outcome
        return outcome

    async def _leave_on(self, signals: list[int], task_status: trio.TaskStatus[None]) -> None:
        with trio.open_signal_receiver(*signals) as received:
            task_status.started()
            async for number in received:
                interrupted = number != signal.SIGINT
                if interrupted:
                    self.terminated = True
                self.signalled = True
                self.handlers.leave(events.Leave(interrupted=interrupted))

    async def _run_lines(self) -> None:
        handlers, lines = self.handlers, self._lines
        # Whether the waiting lines were sent before their time, as a script's are.
        ahead = False
        while not handlers.left:
            deadline = handlers.next_deadline()
            # Read `ended` first, or the other thread could add a last line that we would miss.
            ended = lines.ended
            line = lines.peek()
            if line is not None and self._is_due(line, ahead):
                if self._keeps_early_lines and len(self._early_lines) < MAX_WAITING_LINES:
                    self._early_lines.append(line)
                english = english_line(lines.take())
                await handlers.run(command_for(english).run, english)
                # The next line is read against the state that this one leaves.
                await self._table.wait_for_commands()
            elif ended and line is None and handlers.needs_input():
                self.leave()
            else:
                ahead = line is not None and (ahead or ended or self._state.position is None)
                await self._next_change(deadline)

    def _is_due(self, line: str, ahead: bool) -> bool:
        """Return whether the command on this line can be run now."""
        command = command_for(english_line(line))
        return self.handlers.is_due(command.due, ahead=ahead)

    async def _next_change(self, deadline: float) -> None:
        """Wait for an event, a line or the deadline."""
        changed = trio.Event()
        self._changed = changed
        with trio.move_on_after(QUIET_SECONDS):
            await changed.wait()
        if not changed.is_set():
            self._interface.flush()
            with trio.move_on_at(deadline):
                await changed.wait()
