"""How this process gets links: dialling, listening, announcing, and proving the table's code."""

from collections.abc import Awaitable, Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Protocol

import trio

from casino_p2p.events import Emit, Listening, Notice, printable_message
from casino_p2p.messages import message
from casino_p2p.net import listening
from casino_p2p.net.addresses import MAX_ADDRESSES, Address, is_loopback
from casino_p2p.net.advert import UNNAMED_HOST, Advert
from casino_p2p.net.codes import stretch
from casino_p2p.net.errors import LinkError
from casino_p2p.net.faults import FaultLog
from casino_p2p.net.gate import AdmissionPolicy, Gate
from casino_p2p.net.handshake import ReceivedHello, no_code_error, start_handshake
from casino_p2p.net.link import Link
from casino_p2p.net.locality import LocalOnly
from casino_p2p.net.mesh import Mesh, MeshDelegate
from casino_p2p.net.transport import Listener, Network
from casino_p2p.peer.network.address_book import AddressBook
from casino_p2p.peer.network.admission import TEMPORARY_REFUSALS
from casino_p2p.peer.phase import Phase
from casino_p2p.peer.world import Settings, World
from casino_p2p.record.signing import SigningKey
from casino_p2p.store.journal_state import JournalState

ADDRESS_CHECK_SECONDS = 5


class LinkOwner(MeshDelegate, AdmissionPolicy, Protocol):
    """Decides who may link, and takes each link once it is made."""


class Connections:
    """The mesh, the listener and the address book. A game against bots opens none of them."""

    def __init__(
        self,
        world: World,
        settings: Settings,
        journal: JournalState,
        nursery: trio.Nursery,
        emit: Emit,
        phase: Callable[[], Phase],
    ) -> None:
        self._world = world
        self._settings = settings
        self._journal = journal
        self._nursery = nursery
        self._emit = emit
        self._phase = phase
        self._key = SigningKey(journal.link_secret)
        self.key = self._key.public
        self.watching = journal.role == "watch"
        self.book = AddressBook(journal, settings.peers, self.keep_linked)
        self._mesh: Mesh | None = None
        self._listener: Listener | None = None
        #: Where the interface was last told that we can be reached.
        self._shown_at: list[tuple[str, str]] = []
        #: The stretched table code for each host key, since stretching is slow.
        self._secrets: dict[bytes, bytes] = {}

    async def open(self, owner: LinkOwner, cleanup: ExitStack) -> None:
        """Dial the table or listen for its guests, and seek known processes. Raises LinkError."""
        journal, settings, network = self._journal, self._settings, self._world.network
        if network is None:
            return
        faults = FaultLog(
            lambda line: self._emit(Notice(printable_message(line))),
            lambda key: self._phase().name_of(key),
        )
        role = "watch" if self.watching else "seat"
        self._mesh = mesh = Mesh(network, self._key, role, owner, self._nursery, faults)
        listen = partial(self._listen, network, mesh, owner, cleanup)
        if settings.table:
            link = await self._dial_or_queue(network, mesh, settings.table)
            if not self.watching:
                with suppress(LinkError):  # We can still dial out, and others can relay to us.
                    await listen(listening.for_joining(settings.bind, link.connection.local_host))
                journal.write(sync=True)
            await self._nursery.start(mesh.serve, link)
        elif journal.listen_address or journal.role != "host":
            await self._listen_again(listen)
        else:
            await listen(listening.for_new_table(settings.bind, settings.port))
        for key in self.book.known():
            self.keep_linked(key)

    async def _listen_again(self, listen: Callable[[list[Address]], Awaitable[None]]) -> None:
        """Listen where we did before the resume, unless the settings say otherwise."""
        journal, settings = self._journal, self._settings
        before = Address(*journal.listen_address) if journal.listen_address else Address("", 0)
        bind = settings.bind or journal.bind
        try:
            await listen(listening.for_resuming(bind, settings.port, before))
        except LinkError as error:
            if error.cause == "bad-bind" and bind and not settings.bind:
                raise listening.missing_bind_error(bind) from error
            raise

    async def _dial_or_queue(self, network: Network, mesh: Mesh, table: Address) -> Link:
        try:
            return await self._dial_table(network, mesh, table)
        except LinkError as error:
            if not self.starts_queueing(error):
                raise
            return await self._dial_table(network, mesh, table)

    async def _dial_table(self, network: Network, mesh: Mesh, table: Address) -> Link:
        server_hello = await start_handshake(network, table)
        self.book.given(server_hello.connection.listener_key, table)
        return await mesh.finish_handshake(server_hello)

    async def _listen(
        self,
        network: Network,
        mesh: Mesh,
        owner: LinkOwner,
        cleanup: ExitStack,
        choices: list[Address],
    ) -> None:
        world, journal = self._world, self._journal
        secret = None
        if journal.role == "host" and journal.code:
            secret = await world.compute(partial(stretch, journal.code, self.key))
        self._listener = listener = listening.listen(network, self._key, choices)
        cleanup.callback(listener.close)
        if bind := self._settings.bind:
            journal.write(["bind", bind])
        # Synced, or after a power cut we would not be where the others look for us.
        journal.write(["listened", *listener.address], sync=True)
        gate = Gate(
            owner, mesh.serve, world.link_entropy, secret, mesh.faults, self._local_only(listener)
        )
        self._nursery.start_soon(gate.run, listener)
        if discovery := world.discovery:
            found = self.book.discovered
            self._nursery.start_soon(discovery.run, listener.address, self._advert, found)
        # Nobody dials a guest that has no game.
        if journal.role == "host" or (journal.resumed and (journal.history or journal.damaged)):
            self.emit_listening()
        if journal.role == "host":
            self._nursery.start_soon(self._follow_addresses, listener)

    def _local_only(self, listener: Listener) -> LocalOnly | None:
        """Return the rule for a table with no code. Only a host takes newcomers at all."""
        journal = self._journal
        if journal.role != "host" or journal.code or journal.public:
            return None
        return LocalOnly(listener.own_subnets, self._report_outsider)

    def _report_outsider(self, host: str) -> None:
        explanation = message(
            "Somebody at {address} was turned away, because that is outside your network. "
            "To play over the internet, host with --private.",
            address=host,
        )
        self._emit(Notice(explanation))

    def _advert(self) -> Advert:
        """Return the phase's advert, without a name that is only the login name."""
        advert = self._phase().advert()
        return advert if self._journal.name_chosen else replace(advert, host_name=UNNAMED_HOST)

    async def _follow_addresses(self, listener: Listener) -> None:
        """Keep the addresses in the lobby's invitation up to date."""
        while True:
            await trio.sleep(ADDRESS_CHECK_SECONDS)
            if self._in_lobby() and listener.reachable_at() != self._shown_at:
                self.emit_listening()

    def _in_lobby(self) -> bool:
        return self._phase().status().phase == "hosting"

    def emit_listening(self) -> None:
        """Tell the interface where we listen, if we do."""
        if listener := self._listener:
            port, journal = listener.address.port, self._journal
            code = journal.code if journal.role == "host" else ""
            self._shown_at = listener.reachable_at()
            shown = tuple((Address(host, port).short, who) for host, who in self._shown_at)
            loopback = all(is_loopback(host) for host, _ in self._shown_at)
            resumed = not self._in_lobby()
            self._emit(Listening(port, shown, code or None, resumed, loopback))

    async def close(self, reason: str) -> None:
        """Send what is waiting, and say goodbye."""
        if self._mesh:
            await self._mesh.close(reason)

    def linked(self, key: bytes) -> bool:
        """Return whether we have a direct link to this process."""
        return self._mesh is not None and self._mesh.linked(key)

    def keep_linked(self, key: bytes) -> None:
        """Dial this process whenever the phase wants it."""
        if self._mesh:
            self._mesh.keep_linked(key)

    def addresses(self) -> list[Address]:
        """Return the addresses at which we listen."""
        if self._listener is None:
            return []
        hosts = self._listener.reachable_at()[:MAX_ADDRESSES]
        return [Address(host, self._listener.address.port) for host, _ in hosts]

    @property
    def may_queue(self) -> bool:
        """Whether the user will wait for a seat, or was already waiting before a resume."""
        return self._settings.queues or self._journal.queued

    @property
    def queueing(self) -> bool:
        """Whether we dial as one who will wait for a seat."""
        return self._mesh is not None and self._mesh.role == "queue"

    def starts_queueing(self, refusal: LinkError) -> bool:
        """Switch to the queue if this refusal calls for it, and return whether we did."""
        if not (self._mesh and self._mesh.role == "seat" and self.may_queue):
            return False
        if refusal.cause in TEMPORARY_REFUSALS:
            self._mesh.role = "queue"
        return self.queueing

    def stop_queueing(self) -> None:
        """Dial as a seat again, now that we have a game."""
        if self._mesh and self.queueing:
            self._mesh.role = "seat"

    async def secret_for(self, server_hello: ReceivedHello) -> bytes | None:
        """Return the secret with which to prove the table's code, if we have to prove it."""
        code, host = self._journal.code, server_hello.connection.listener_key
        # Once there is a game, a seat's link key is all that it needs.
        seated = self._phase().match is not None and not self.watching
        if not code or host not in self._journal.given_addresses or seated:
            return None
        if not server_hello.private:
            raise no_code_error()
        if host not in self._secrets:
            self._secrets[host] = await self._world.compute(partial(stretch, code, host))
        return self._secrets[host]
