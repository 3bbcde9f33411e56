"""One sitting from start to end: opening the table, the user's commands, and when to leave."""

import math
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial

import trio

from casino_p2p.events import (
    MAX_CHAT,
    CarryOn,
    Command,
    Ending,
    Leave,
    Listening,
    Notice,
    Play,
    Refused,
    Rematch,
    Say,
    TableError,
    Tell,
    Waiting,
)
from casino_p2p.net.addresses import Address
from casino_p2p.net.advert import Advert
from casino_p2p.net.codes import stretch
from casino_p2p.net.errors import LinkError
from casino_p2p.net.gate import Gate
from casino_p2p.net.handshake import knock
from casino_p2p.net.transport import Network
from casino_p2p.peer import ending, listening
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.lobby import CannotDo
from casino_p2p.peer.offering import Offering
from casino_p2p.peer.presence import HERE_SECONDS
from casino_p2p.peer.seating import Hosting, Visiting, own_seat
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.switchboard import Switchboard
from casino_p2p.peer.world import Settings, World
from casino_p2p.store.folders import StoreError
from casino_p2p.store.memory import Memory

WAITING_SECONDS = 10
#: How long a seat that has resigned stays to see the others hear of it.
RESIGNING_SECONDS = 3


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
                    nursery.start_soon(run.obey, self._commands)
                    outcome = await run.until_over()
                    nursery.cancel_scope.cancel()
        except BaseExceptionGroup as group:
            errors = list(_leaves(group))
            if not all(isinstance(error, TableError | StoreError) for error in errors):
                raise
            raise TableError(str(errors[0])) from None
        if isinstance(outcome, TableError):
            raise outcome
        return outcome


def _leaves(error: BaseException) -> Iterator[BaseException]:
    if isinstance(error, BaseExceptionGroup):
        for inner in error.exceptions:
            yield from _leaves(inner)
    elif not isinstance(error, trio.Cancelled):
        yield error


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
        self.world, self.settings, self.memory = world, settings, memory
        self.tell, self.nursery, self.cleanup = tell, nursery, cleanup
        self.resumed = memory.note_epoch > 0
        self.outcome: Ending | TableError | None = None
        self.news = trio.Event()
        self.opening = trio.CancelScope()
        self.sitting = Sitting(world, settings, memory, tell, nursery, self.changed)
        self.board = Switchboard(
            world, settings, memory, self.sitting, tell, nursery, self.changed, self.finish
        )
        self.offering = Offering(self.sitting, memory, world.entropy)
        #: The state of the game that we last saw, since when, and how much waiting has been told.
        self.state: object = None
        self.since = self.last_linked = self.last_here = trio.current_time()
        self.told_waiting = 0
        self.leave_at = math.inf
        #: The host may have seated us without our hearing of it, so the seed is worth keeping.
        self.maybe_seated = False

    def changed(self) -> None:
        self.news.set()

    def finish(self, outcome: Ending | TableError) -> None:
        self.outcome = self.outcome or outcome
        self.opening.cancel()
        self.changed()

    async def until_over(self) -> Ending | TableError:
        await self.sitting.replay()
        with self.opening:
            try:
                await self.open()
            except LinkError as error:
                self.maybe_seated = self.resumed
                self.finish(TableError(str(error)))
        signing = trio.CancelScope()
        self.nursery.start_soon(self.sign, signing)
        while self.outcome is None:
            self.news = trio.Event()
            self.review()
            with trio.move_on_after(1):
                await self.news.wait()
        signing.cancel()
        await self.close()
        return self.outcome

    async def sign(self, scope: trio.CancelScope) -> None:
        with scope:
            await self.sitting.sign_what_is_owed()

    async def open(self) -> None:
        memory, board, network = self.memory, self.board, self.world.network
        link, auto = board.key.public, self.settings.auto is not None
        if self.sitting.match:
            self.sitting.caught_up = False
            board.enter_game(up=False)
        elif memory.terms and not memory.damaged:
            me = own_seat(memory, link, auto)
            board.seating = Hosting(self.world, memory, me, board.feeds, self.tell, board.adopt)
        else:
            seat = None if board.watching else own_seat(memory, link, auto)
            board.seating = Visiting(link, seat, self.tell)
        if network and self.settings.table:
            await self.dial_table(network, self.settings.table)
        elif network:
            before = Address(*(memory.listened or ("", 0)))
            fresh = listening.for_new_table(self.settings)
            await self.listen(
                network, listening.for_resuming(self.settings, before) if self.resumed else fresh
            )
        self.sitting.tell_the_past()
        board.seek_known()
        if isinstance(board.seating, Hosting):
            board.seating.publish()

    async def dial_table(self, network: Network, address: Address) -> None:
        board = self.board
        assert board.mesh is not None
        greeting = await knock(network, address)
        board.book.given(greeting.connection.listener_key, address)
        link = await board.mesh.complete(greeting)
        if not board.watching:
            with suppress(LinkError):  # we can still dial out, and be relayed to
                await self.listen(network, [Address(link.connection.local_host, 0)])
            self.memory.write(sync=True)
        await self.nursery.start(board.mesh.serve, link)

    async def listen(self, network: Network, choices: list[Address]) -> None:
        memory, board, secret = self.memory, self.board, None
        if memory.role == "host" and memory.code:
            secret = await self.world.compute(partial(stretch, memory.code, board.key.public))
        assert board.mesh is not None
        board.listener = listener = listening.listen(network, board.key, choices)
        self.cleanup.callback(listener.close)
        memory.write(["listened", *listener.address])
        gate = Gate(board, board.mesh.serve, self.world.entropy, secret)
        self.nursery.start_soon(gate.run, listener)
        if beacon := self.world.beacon:
            self.nursery.start_soon(
                beacon.run, listener.address, self.advert, board.book.discovered
            )
        if memory.role == "host" or self.resumed:
            port, code = listener.address.port, memory.code if secret else None
            shown = tuple((Address(h, port).short, who) for h, who in listener.reachable_at())
            self.tell(Listening(port, shown, code, resumed=not isinstance(board.seating, Hosting)))

    def advert(self) -> Advert:
        board, key = self.board, self.board.key.public
        if isinstance(board.seating, Hosting):
            shown, has_room = board.seating.lobby.picture, not board.seating.lobby.full
            about = shown.seats[0].name, shown.rules.summary(), len(shown.seats), shown.wanted
            return Advert(key, has_room, *about, private=bool(self.memory.code))
        known = board.exchange.presence.up if board.exchange else board.book.known()
        return Advert(key, missing=frozenset(k for k in known if not board.linked(k)))

    async def obey(self, commands: trio.abc.ReceiveChannel[Command]) -> None:
        async for command in commands:
            try:
                if self.outcome is None:
                    self.carry_out(command)
            except CannotDo as refusal:
                self.tell(Refused(str(refusal)))
            self.changed()

    def carry_out(self, command: Command) -> None:
        exchange, seat = self.board.exchange, self.sitting.users_seat
        if isinstance(command, Leave):
            self.leave(command.resign)
        elif not isinstance(command, Play | Say | Rematch | CarryOn):
            if self.board.seating is None:
                raise CannotDo("The game has started, so the table can no longer be changed.")
            self.board.seating.obey(command)
        elif self.board.watching:
            raise CannotDo("You are only watching.")
        elif exchange is None or seat is None:
            raise CannotDo("The game has not started yet.")
        elif isinstance(command, Play):
            self.sitting.play(command.move)
        elif isinstance(command, Say):
            self.say(exchange, seat, command.text)
        elif isinstance(command, Rematch):
            self.offering.rematch(exchange)
        else:
            self.offering.carry_on(exchange, command.bots)

    def say(self, exchange: Exchange, seat: int, text: str) -> None:
        line = text.strip().encode(errors="replace").decode()
        if not 0 < len(line) <= MAX_CHAT:
            raise CannotDo(f"A chat line has 1 to {MAX_CHAT} characters; that had {len(line)}.")
        if not exchange.post(seat, "chat", [line]):
            raise CannotDo("That is too many chat lines at once. Wait a moment.")

    def leave(self, resign: bool) -> None:
        exchange, seat = self.board.exchange, self.sitting.users_seat
        if resign and exchange and seat is not None and not exchange.match.stopped:
            exchange.post(seat, "resign", [])
            self.leave_at = trio.current_time() + RESIGNING_SECONDS
        elif self.leave_at == math.inf:
            self.depart()

    def depart(self, cause: str = "") -> None:
        if exchange := self.board.exchange:
            seated = bool(self.sitting.seats)
            self.finish(ending.describe(exchange, self.sitting.record_path, seated, cause))
        elif self.sitting.match or self.memory.damaged or self.memory.history:
            self.maybe_seated = True
            self.finish(Ending("unfinished", "The game is adjourned: `casino resume` returns."))
        else:
            self.finish(Ending("unfinished", "You left the table before the game began."))

    def review(self) -> None:
        """Called after every change, and once a second."""
        board, now = self.board, trio.current_time()
        for feed in board.feeds:
            feed.link.wake()
        if board.feeds or isinstance(board.seating, Hosting):
            self.last_linked = now
        if board.exchange is None:
            return self.review_lobby(now - self.last_linked)
        if sequel := self.offering.agreed_game(board.exchange):
            board.adopt(sequel)
        exchange = board.exchange
        match = exchange.match
        if (state := (match, match.referee.head, match.stopped, match.cheat)) != self.state:
            self.state, self.since, self.told_waiting = state, now, 0
            if match.stopped and self.sitting.seats:
                exchange.post(min(self.sitting.seats), "done", [match.referee.head])
        exchange.quiet = match.stopped and not self.settings.stays
        exchange.report_presence()
        if now - self.last_here >= HERE_SECONDS:
            self.last_here = now
            exchange.say_here(board.addresses())
        if not self.sitting.caught_up:
            told = [exchange.has_no_more(key) for key in exchange.presence.up] or [True]
            self.sitting.caught_up = all(told) if self.memory.damaged else any(told)
            self.sitting.wake()
        if match.stopped:
            self.review_end(exchange, now)
        else:
            self.review_wait(exchange, now)

    def review_lobby(self, alone_for: float) -> None:
        patience = self.settings.patience if self.resumed else self.settings.lobby_patience
        if patience is not None and alone_for > patience:
            self.maybe_seated = True
            advice = "If the game had begun, `casino resume` returns to it; if not, join again."
            self.finish(TableError(f"The host is gone: no answer for {patience:g} s. {advice}"))
        elif (lost := alone_for > 2) != self.state:
            self.state = lost
            if lost:
                self.tell(Notice("The host cannot be reached. Trying again."))

    def review_end(self, exchange: Exchange, now: float) -> None:
        unaware, patience = exchange.unconfirmed(), self.settings.patience
        seeds = [seat.seed for seat in self.sitting.seats.values()]
        if exchange.match.played_out and not unaware and set(seeds) & set(self.memory.seeds):
            self.memory.forget_game(keep=self.sitting.spare_seeds())
        awaited = set(unaware) - exchange.presence.gone
        if self.leave_at < math.inf:
            if not awaited or now >= self.leave_at:
                self.depart()
        elif not self.settings.stays:
            if not awaited or (patience is not None and now - self.since > patience):
                self.depart()
            elif now - self.since > WAITING_SECONDS / 2 and not self.told_waiting:
                self.told_waiting = 1
                who = ending.names(exchange, sorted(awaited))
                self.tell(Notice(f"Waiting for {who} to get the end of the record."))

    def review_wait(self, exchange: Exchange, now: float) -> None:
        match, presence = exchange.match, exchange.presence
        assert match.referee.owed is not None
        seat = match.referee.owed.seat
        if not self.sitting.caught_up:
            behind = next(key for key in presence.up if not exchange.has_no_more(key))
            seat = exchange.seats_of(behind)[0]
        if seat in self.sitting.seats:
            return
        key, waited = match.link_of(seat), int(now - self.since)
        down = now - self.last_linked if self.board.watching else presence.seconds_down(key)
        if self.board.watching and key in presence.gone:
            down = waited
        if self.settings.patience is not None and down > self.settings.patience:
            name = match.game.players[seat].name
            self.depart(f"{name} could not be reached for {self.settings.patience:g} seconds.")
        elif waited // WAITING_SECONDS > self.told_waiting:
            self.told_waiting = waited // WAITING_SECONDS
            self.sitting.announce(Waiting(seat, waited, reachable=down == 0))

    async def close(self) -> None:
        exchange, seats = self.board.exchange, self.sitting.seats
        if exchange and seats:
            exchange.quiet = True
            exchange.post(min(seats), "bye", [])
        self.board.seating = None
        if self.board.mesh:
            await self.board.mesh.close()
        self.sitting.save()
        await self.sitting.programs.close()
        if exchange is None:
            spent = not (self.maybe_seated or self.sitting.match or self.memory.damaged)
        else:
            spent = ending.secrets_are_spent(exchange, self.board.key.public)
        if spent:
            self.memory.forget_game(keep=[])
