"""One process at one table, from start to end: its parts, and the loop that keeps them going."""

import math
from contextlib import ExitStack

import trio

from casino_p2p.events import Command, Ending, Refused, TableError, Tell
from casino_p2p.net.errors import LinkError
from casino_p2p.peer.arrival import Arrival
from casino_p2p.peer.audience import Audience
from casino_p2p.peer.desk import Desk
from casino_p2p.peer.exception_groups import leaves
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.lobby import CannotDo
from casino_p2p.peer.offering import Offering
from casino_p2p.peer.presence import HERE_SECONDS
from casino_p2p.peer.seats import Programs
from casino_p2p.peer.signer import Signer
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.staying import Staying
from casino_p2p.peer.switchboard import Switchboard
from casino_p2p.peer.world import Settings, World
from casino_p2p.referee.deal import prepare
from casino_p2p.rules import Move
from casino_p2p.store.folders import StoreError
from casino_p2p.store.memory import Memory


class Peer:
    """An `events.Table`. `memory` is new from `opening`, or a journal that is being resumed."""

    def __init__(self, world: World, settings: Settings, memory: Memory) -> None:
        self._world, self._settings, self._memory = world, settings, memory
        self._ask, self._commands = trio.open_memory_channel[Command](math.inf)

    def ask(self, command: Command) -> None:
        self._ask.send_nowait(command)

    async def run(self, tell: Tell) -> Ending:
        try:
            with ExitStack() as cleanup:
                async with trio.open_nursery() as nursery:
                    run = _Run(self._world, self._settings, self._memory, tell, nursery, cleanup)
                    outcome = await run.until_over(self._commands)
                    nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            errors = list(leaves(group))
            if not errors or not all(isinstance(e, TableError | StoreError) for e in errors):
                raise
            raise TableError(str(errors[0])) from None
        if isinstance(outcome, TableError):
            raise outcome
        return outcome


class _Run:
    def __init__(
        self,
        world: World,
        settings: Settings,
        memory: Memory,
        tell: Tell,
        nursery: trio.Nursery,
        cleanup: ExitStack,
    ) -> None:
        self._settings, self._memory, self._tell, self._nursery = settings, memory, tell, nursery
        self._compute = world.compute
        self._outcome: Ending | TableError | None = None
        self._news = trio.Event()
        self._arriving, self._signing = trio.CancelScope(), trio.CancelScope()
        self._programs = Programs(world, nursery, self._program_plays)
        audience = Audience(tell, self._programs)
        self._sitting = sitting = Sitting(world, settings, memory, audience, self._changed)
        self._signer = Signer(world, settings, memory, sitting, audience)
        self._board = board = Switchboard(
            world, settings, memory, sitting, tell, nursery, self._changed, self._finish
        )
        self._arrival = Arrival(world, settings, memory, sitting, board, tell, nursery, cleanup)
        self._offering = Offering(sitting, memory, world.entropy)
        self._staying = Staying(settings, memory, sitting, board, tell, self._finish)
        self._desk = Desk(sitting, board, self._signer, self._offering, self._staying)
        self._state_seen: object = None
        self._last_here = trio.current_time()

    def _changed(self) -> None:
        self._news.set()

    def _program_plays(self, name: str, move: Move) -> None:
        self._signer.program_plays(name, move)

    def _finish(self, outcome: Ending | TableError) -> None:
        self._outcome = self._outcome or outcome
        self._arriving.cancel()
        self._signing.cancel()
        self._changed()

    async def until_over(self, commands: trio.abc.ReceiveChannel[Command]) -> Ending | TableError:
        await self._sitting.replay()
        self._nursery.start_soon(self._obey, commands)
        with self._arriving:
            try:
                await self._arrival.open()
            except LinkError as error:
                self._staying.maybe_seated = self._memory.resumed
                self._finish(TableError(str(error)))
        self._nursery.start_soon(self._sign)
        if self._sitting.match is None:
            self._nursery.start_soon(self._compute, prepare)
        while self._outcome is None:
            self._news = trio.Event()
            self._review()
            with trio.move_on_after(1):
                await self._news.wait()
        await self._close()
        return self._outcome

    async def _sign(self) -> None:
        with self._signing:
            await trio.lowlevel.checkpoint_if_cancelled()
            await self._signer.run()

    async def _obey(self, commands: trio.abc.ReceiveChannel[Command]) -> None:
        async for command in commands:
            try:
                if self._outcome is None:
                    self._desk.carry_out(command)
            except CannotDo as refusal:
                self._tell(Refused(str(refusal)))
                self._signer.remind()
            self._changed()

    def _review(self) -> None:
        """After every change, and once a second."""
        board = self._board
        for feed in board.feeds:
            feed.link.wake()
        if board.exchange and (sequel := self._offering.agreed_game(board.exchange)):
            board.adopt(sequel)
        if board.exchange:
            self._review_game(board.exchange)
        self._staying.review()

    def _review_game(self, exchange: Exchange) -> None:
        match, sitting, now = exchange.match, self._sitting, trio.current_time()
        if (state := (match, match.referee.head, match.stopped, match.cheat)) != self._state_seen:
            self._state_seen = state
            self._staying.game_moved()
            if match.stopped and sitting.seats:
                exchange.post(
                    min(sitting.seats), "done", [match.referee.head, match.completed.head]
                )
        exchange.quiet = match.stopped and not self._settings.stays
        exchange.report_presence()
        exchange.report_offers()
        if now - self._last_here >= HERE_SECONDS:
            self._last_here = now
            exchange.say_here(self._board.addresses())
        if not sitting.caught_up:
            told = [exchange.has_no_more(key) for key in exchange.presence.up] or [True]
            sitting.caught_up = all(told) if self._memory.damaged else any(told)
            sitting.wake()

    async def _close(self) -> None:
        board, seats = self._board, self._sitting.seats
        if board.exchange and seats:
            board.exchange.quiet = True
            board.exchange.post(min(seats), "bye", [])
        board.seating = None
        if board.mesh:
            await board.mesh.close()
        self._sitting.save()
        await self._programs.close()
        self._staying.forget_spent_secrets()
