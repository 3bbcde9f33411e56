"""One process at one table, from start to end.

A peer is always in one phase, which gets its frames and commands and answers with a step:

    Hosting, Joining   Agreed: the first game          ->  InGame
    InGame             Agreed: a next game             ->  InGame
    InGame             Undone: a move is taken back    ->  InGame
    InGame             RolledBack: the game before     ->  InGame
    InGame             Reopened: back to the lobby     ->  Hosting, Joining

A host that resumes a closed table is in `Serving`, which leads to no other phase.
An `Ending` or a `TableError` ends any phase. Phases do not know of each other: all the transitions
are in `_next_phase`.
"""

import math
from contextlib import ExitStack, suppress
from dataclasses import replace

import trio

from casino_p2p.events import (
    CarryOn,
    Command,
    Emit,
    Ending,
    Leave,
    Refused,
    Status,
    TableError,
)
from casino_p2p.messages import joined, listed, message, message_of
from casino_p2p.net.errors import LinkError
from casino_p2p.peer.after_game import endings, reopening
from casino_p2p.peer.after_game.closing import hosts_open_table
from casino_p2p.peer.after_game.serving import Serving
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game import recovery
from casino_p2p.peer.game.in_game import InGame
from casino_p2p.peer.game.keys import own_seats
from casino_p2p.peer.game.live_game import LiveGame
from casino_p2p.peer.game.seats import ProgramPlays, Programs
from casino_p2p.peer.lobby.host_lobby import HostLobby
from casino_p2p.peer.lobby.hosting import Hosting
from casino_p2p.peer.lobby.joining import Joining
from casino_p2p.peer.network.connections import Connections
from casino_p2p.peer.network.links import Links
from casino_p2p.peer.phase import Agreed, CannotDo, Phase, Reopened, RolledBack, Step, Undone
from casino_p2p.peer.world import Settings, World
from casino_p2p.referee.deal import precompute_points
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal_state import JournalState

STILL_OPEN = message("The table is still open: `casino resume` returns to it.")
STOPPED_CHECKING = message("The saved game is as it was. `casino resume` returns to it.")


def _first_phase(context: PeerContext, saved: recovery.Saved, game: LiveGame | None) -> Phase:
    """Return the phase in which a new or resumed process begins. Raises TableError."""
    journal = context.journal
    knows_others = bool(context.net.book.known())
    if game:
        return InGame(context, game)
    if not journal.seeds and journal.role == "host":
        return Serving(context)
    if journal.lobby_settings and not (saved.entries or knows_others):
        lobby = HostLobby(journal.lobby_settings, own_seats(journal, context.settings))
        if journal.seating:
            lobby.restore(journal.seating)
        return Hosting(context, lobby)
    if context.settings.table or knows_others:
        return Joining(context, saved)
    if journal.history:
        raise TableError(
            message("This saved game is damaged and its table is lost. Start a new one.")
        )
    journal.forget()
    raise TableError(message("You never got a seat at that table. Use `casino join` again."))


def _next_phase(context: PeerContext, phase: Phase, step: Step) -> Phase:
    """Return the phase that this step leads to."""
    match phase, step:
        case Hosting(), Agreed(match, hinted):
            return InGame(context, LiveGame(context, match).begin(hinted=hinted))
        case Joining(saved=saved), Agreed(match, hinted):
            return InGame(context, saved.game(context, match).begin(hinted=hinted))
        case InGame(game=game), Agreed(match):
            return InGame(context, LiveGame(context, match, game).begin(game))
        case InGame(game=game), Undone():
            return InGame(context, game.undo())
        case InGame(game=game), RolledBack():
            return InGame(context, game.roll_back())
        case InGame(game=game), Reopened(without) if 0 in game.seats:
            lobby = reopening.reopen_as_host(context, game, without)
            return Hosting(context, lobby, endings.on_leaving_lobby(game))
        case InGame(game=game), Reopened():
            reopening.follow_as_guest(context, game)
            return Joining(context, recovery.Saved(), endings.on_leaving_lobby(game))
    raise AssertionError(f"{type(phase).__name__} has no step {step}")


class Peer:
    """The `events.Table` of a real game. Its journal is new from `keys`, or is being resumed."""

    def __init__(self, world: World, settings: Settings, journal: JournalState) -> None:
        self._world, self._settings, self._journal = world, settings, journal
        channel = trio.open_memory_channel[Command | ProgramPlays](math.inf)
        self._command_sender, self._commands = channel
        self._commands_done = trio.Event()
        self._commands_done.set()
        self._phase: Phase
        self._status: Status | None = None
        self._outcome: Ending | TableError | None = None
        #: Set once the network is open. No status is emitted before we have said where we listen.
        self._ready = False
        self._interrupted = False
        self._main_scope = trio.CancelScope()
        #: Lets `Leave` cancel the replay of a saved game, when there is no phase yet to handle it.
        self._replay_scope = trio.CancelScope()

    def ask(self, command: Command) -> None:
        """Queue a command. Never blocks."""
        if isinstance(command, CarryOn) and command.without is None:
            # Keep the plan that the user saw: an offer may change it before the command runs.
            seen = self._status.without if self._status else ()
            command = replace(command, without=seen)
        self._command_sender.send_nowait(command)
        if self._commands_done.is_set():
            self._commands_done = trio.Event()
        if isinstance(command, Leave) and not command.resign:
            if command.interrupted:
                self._interrupted = True
            self._replay_scope.cancel()

    async def wait_for_commands(self) -> None:
        """Return once each command so far has been accepted or refused."""
        await self._commands_done.wait()

    async def run(self, emit: Emit) -> Ending:
        """Play until we leave. Raises TableError, never in a group."""
        failure: BaseException | None = None
        try:
            with ExitStack() as cleanup:
                async with trio.open_nursery() as nursery:
                    await self._run(emit, nursery, cleanup)
                    nursery.cancel_scope.cancel()
        except* (TableError, StoreError) as errors:
            failure = errors
            while isinstance(failure, BaseExceptionGroup):
                failure = failure.exceptions[0]
        except* trio.Cancelled:
            # A cancellation that comes with a failure must not hide it.
            if failure is None:
                raise
        if failure is not None:
            if self._ready:
                with suppress(StoreError):
                    self._phase.save()
            raise TableError(message_of(failure))
        if isinstance(self._outcome, Ending):
            return self._outcome
        assert self._outcome is not None
        raise self._outcome

    async def _run(self, emit: Emit, nursery: trio.Nursery, cleanup: ExitStack) -> None:
        self._context = context = self._make_context(emit, nursery)
        saved = recovery.load_saved(self._journal, self._world.load_records())
        context.links.past.load(saved.records)
        with self._replay_scope:
            game = await saved.replay(context)
        if self._replay_scope.cancelled_caught:
            self._outcome = Ending("unfinished", STOPPED_CHECKING)
            return
        self._phase = _first_phase(context, saved, game)
        if game is None:  # Dialling may take long, and the user can leave meanwhile.
            nursery.start_soon(self._run_commands)
        with self._main_scope:
            await self._open_network(cleanup)
            self._enter_first_phase(game)
            while True:
                self._reevaluate()
                await trio.sleep(1)
        if self._interrupted and self._table_stays_open():
            await self._suspend()
        else:
            await self._leave()

    def _make_context(self, emit: Emit, nursery: trio.Nursery) -> PeerContext:
        world, settings, journal = self._world, self._settings, self._journal
        net = Connections(world, settings, journal, nursery, emit, lambda: self._phase)
        links = Links(net, journal, lambda: self._phase, self._advance)
        programs = Programs(world, nursery, self._command_sender.send_nowait, emit)
        return PeerContext(
            world, settings, journal, net, links, emit, programs, nursery, self._reevaluate
        )

    async def _open_network(self, cleanup: ExitStack) -> None:
        net = self._context.net
        try:
            await net.open(self._context.links, cleanup)
        except LinkError as error:
            known = net.book.known()
            step = self._phase.on_refused(known[0], error) if known else None
            self._advance(step or TableError(message_of(error)))
        await trio.lowlevel.checkpoint_if_cancelled()
        self._ready = True

    def _enter_first_phase(self, game: LiveGame | None) -> None:
        nursery = self._context.nursery
        if self._journal.closed:
            self._journal.write(["closed", 0])
        if game:
            game.replay_events()
            nursery.start_soon(self._run_commands)
        else:
            nursery.start_soon(self._world.compute, precompute_points)
        self._phase.enter()

    def _table_stays_open(self) -> bool:
        """Return whether we are between games at a network table that can be resumed."""
        phase, journal = self._phase, self._journal
        if not (self._ready and phase.between_games and isinstance(self._outcome, Ending)):
            return False
        if phase.match:
            return hosts_open_table(self._context, phase.match)
        return journal.role in ("host", "join") and bool(journal.seeds)

    async def _suspend(self) -> None:
        """Close down but keep the journal, and let the others go on dialling us."""
        assert isinstance(self._outcome, Ending)
        self._phase.save()
        self._journal.write(sync=True)
        await self._context.net.close("busy")
        await self._context.programs.close()
        self._outcome = replace(self._outcome, message=STILL_OPEN, for_menu="")

    async def _leave(self) -> None:
        context, journal = self._context, self._journal
        self._phase.say_goodbye()
        if not self._phase.between_games:  # The game is only adjourned, so the queue can wait on.
            context.links.close_inactive("busy")
        await context.net.close("left")
        await context.programs.close()
        if (self._ready or not journal.resumed) and self._phase.can_delete_journal():
            journal.forget()
        elif self._ready and self._phase.between_games and isinstance(self._outcome, Ending):
            journal.write(["closed", 1])
        if isinstance(self._outcome, Ending):
            self._outcome = self._with_owed_endings(self._outcome)

    def _with_owed_endings(self, ending: Ending) -> Ending:
        """Add a warning if somebody has yet to hear how an earlier game ended."""
        names = self._context.links.past.names_owed()
        if not names:
            return ending
        disk = self._journal.disk
        warning = message("The ending of a game has not reached {names}.", names=listed(names))
        advice = endings.how_to_tell(disk.name if disk else "")
        return replace(
            ending,
            message=joined(" ", [warning, advice, ending.message]),
            for_menu=joined(" ", [warning, endings.HOW_TO_TELL_IN_MENU]),
        )

    async def _run_commands(self) -> None:
        async for command in self._commands:
            try:
                if self._outcome is None:
                    self._advance(self._phase.on_command(command))
            except CannotDo as refusal:
                self._context.emit(Refused(message_of(refusal)))
                self._phase.remind()
            if not self._commands.statistics().current_buffer_used:
                self._commands_done.set()

    def _reevaluate(self) -> None:
        self._advance(None)

    def _advance(self, step: Step | None) -> None:
        """Take this step and all that follow from it. Called on each change and each second."""
        if self._outcome:
            return
        step = step or self._review()
        while step:
            self._phase.leave()
            if isinstance(step, Ending | TableError):
                self._outcome = step
                self._main_scope.cancel()
                return
            self._phase = _next_phase(self._context, self._phase, step)
            self._status = None
            self._phase.enter()
            step = self._review()
        match = self._phase.match
        stopped = match is not None and match.stopped
        # A script that does not stay after the game expects the ending to be the last event.
        if self._ready and (self._settings.stays or not stopped):
            self._emit_status()
        self._context.links.wake()

    def _review(self) -> Step | None:
        if not self._ready:
            return None
        self._context.links.review()
        return self._phase.review()

    def _emit_status(self) -> None:
        status = self._phase.status()
        if status != self._status:
            self._status = status
            self._context.emit(status)
