"""Coming to the table, for the first time or again: dialling it, listening, and being found."""

from contextlib import ExitStack, suppress
from functools import partial

import trio

from casino_p2p.events import Listening, TableError, Tell
from casino_p2p.net.addresses import Address
from casino_p2p.net.advert import Advert
from casino_p2p.net.codes import stretch
from casino_p2p.net.errors import LinkError
from casino_p2p.net.gate import Gate
from casino_p2p.net.handshake import knock
from casino_p2p.net.transport import Network
from casino_p2p.peer import listening
from casino_p2p.peer.seating import Hosting, Visiting, own_seat
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.switchboard import Switchboard
from casino_p2p.peer.world import Settings, World
from casino_p2p.store.memory import KEYS_LOST, Memory


class Arrival:
    def __init__(
        self,
        world: World,
        settings: Settings,
        memory: Memory,
        sitting: Sitting,
        board: Switchboard,
        tell: Tell,
        nursery: trio.Nursery,
        cleanup: ExitStack,
    ) -> None:
        self._world, self._settings, self._memory = world, settings, memory
        self._sitting, self._board, self._tell = sitting, board, tell
        self._nursery, self._cleanup = nursery, cleanup

    async def open(self) -> None:
        """Raises LinkError or TableError."""
        memory, board, network = self._memory, self._board, self._world.network
        self._take_place()
        if network and self._settings.table:
            await self._dial_table(network, self._settings.table)
        elif network and (memory.listened or memory.role != "host"):
            before = Address(*(memory.listened or ("", 0)))
            await self._listen(network, listening.for_resuming(self._settings, before))
        elif network:
            await self._listen(network, listening.for_new_table(self._settings))
        self._sitting.tell_the_past()
        board.seek_known()
        if isinstance(board.seating, Hosting):
            board.seating.publish()

    def _take_place(self) -> None:
        memory, board, match = self._memory, self._board, self._sitting.match
        link, auto = board.key.public, self._settings.auto is not None
        if match:
            if tuple(self._sitting.seats) != match.game.setup.seats_of(link):
                raise TableError(KEYS_LOST)
            self._sitting.caught_up = False
            board.enter_game(up=False)
        elif memory.terms and not (memory.history or board.book.known()):
            me = own_seat(memory, link, auto)
            board.seating = Hosting(self._world, memory, me, board.feeds, self._tell, board.adopt)
        elif self._settings.table or board.book.known():
            seat = None if board.watching else own_seat(memory, link, auto)
            board.seating = Visiting(link, seat, self._tell)
        elif memory.history:
            raise TableError("This saved game is damaged and its table is lost. Start a new one.")
        else:
            memory.forget()
            raise TableError("That seat never reached its table. Use `casino join` again.")

    async def _dial_table(self, network: Network, address: Address) -> None:
        board = self._board
        assert board.mesh is not None
        greeting = await knock(network, address)
        board.book.given(greeting.connection.listener_key, address)
        link = await board.mesh.complete(greeting)
        if not board.watching:
            with suppress(LinkError):  # we can still dial out, and be relayed to
                await self._listen(network, [Address(link.connection.local_host, 0)])
            self._memory.write(sync=True)
        await self._nursery.start(board.mesh.serve, link)

    async def _listen(self, network: Network, choices: list[Address]) -> None:
        world, memory, board, secret = self._world, self._memory, self._board, None
        if memory.role == "host" and memory.code:
            secret = await world.compute(partial(stretch, memory.code, board.key.public))
        assert board.mesh is not None
        board.listener = listener = listening.listen(network, board.key, choices)
        self._cleanup.callback(listener.close)
        # Synced, or after a power cut we would not be where the others look for us.
        memory.write(["listened", *listener.address], sync=True)
        gate = Gate(board, board.mesh.serve, world.entropy, secret)
        self._nursery.start_soon(gate.run, listener)
        if beacon := world.beacon:
            found = board.book.discovered
            self._nursery.start_soon(beacon.run, listener.address, self._advert, found)
        if memory.role == "host" or memory.resumed:
            port, code = listener.address.port, memory.code if secret else None
            shown = tuple((Address(h, port).short, who) for h, who in listener.reachable_at())
            self._tell(Listening(port, shown, code, resumed=not isinstance(board.seating, Hosting)))

    def _advert(self) -> Advert:
        board, key = self._board, self._board.key.public
        if isinstance(board.seating, Hosting):
            shown, has_room = board.seating.lobby.picture, not board.seating.lobby.full
            about = shown.seats[0].name, shown.rules.summary(), len(shown.seats), shown.wanted
            return Advert(key, has_room, *about, private=bool(self._memory.code))
        known = board.exchange.presence.up if board.exchange else board.book.known()
        return Advert(key, missing=frozenset(k for k in known if not board.linked(k)))
