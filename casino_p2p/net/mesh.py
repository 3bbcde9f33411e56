"""All of one process's links, however they were made."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import trio

from casino_p2p.net.addresses import Address
from casino_p2p.net.dialler import Redialler, find, link_up
from casino_p2p.net.errors import LinkError
from casino_p2p.net.faults import FaultLog
from casino_p2p.net.handshake import Greeting
from casino_p2p.net.link import Link, Talker
from casino_p2p.net.transport import Network
from casino_p2p.record.signing import SigningKey


class Owner(Protocol):
    def wants(self, key: bytes) -> bool: ...

    def addresses_of(self, key: bytes) -> Sequence[Address]: ...

    async def secret_for(self, greeting: Greeting) -> bytes | None: ...

    def link_opened(self, link: Link) -> Talker: ...

    def link_ended(self, link: Link) -> None: ...

    def turned_away(self, key: bytes, error: LinkError) -> None: ...


class Mesh:
    def __init__(
        self,
        network: Network,
        key: SigningKey,
        role: str,
        owner: Owner,
        nursery: trio.Nursery,
        faults: FaultLog | None = None,
    ) -> None:
        self._network, self._key = network, key
        #: What we dial as.
        self.role = role
        self._owner, self._nursery = owner, nursery
        self.faults = faults or FaultLog()
        self._rediallers: dict[bytes, Redialler] = {}
        #: The `goodbye` for every link, once we are closing.
        self._closing = ""
        self.links: list[Link] = []

    def linked(self, key: bytes) -> bool:
        return any(link.key == key and link.open for link in self.links)

    async def serve(
        self, link: Link, task_status: trio.TaskStatus[None] = trio.TASK_STATUS_IGNORED
    ) -> None:
        # When both sides dial at once, both links stay: no rule for choosing is needed.
        for older in self.links:
            if (older.key, older.dialled) == (link.key, link.dialled):
                older.cut()
        self.links.append(link)
        task_status.started()
        if self._closing:
            link.part(self._closing)
        try:
            await link.run(self._owner.link_opened(link), self.faults)
        finally:
            self.links.remove(link)
        self._owner.link_ended(link)
        if link.key in self._rediallers:
            self._rediallers[link.key].nudge()

    def seek(self, key: bytes) -> None:
        """From now on dial this key whenever it is wanted and not linked; and try soon."""
        if key not in self._rediallers:
            redialler = Redialler(partial(self._attempt, key), partial(self._missing, key))
            self._rediallers[key] = redialler
            self._nursery.start_soon(redialler.run)
        self._rediallers[key].nudge()

    def _missing(self, key: bytes) -> bool:
        return not self._closing and self._owner.wants(key) and not self.linked(key)

    async def _attempt(self, key: bytes) -> None:
        greeting = await find(self._network, key, self._owner.addresses_of(key))
        if greeting is None:
            return
        try:
            link = await self.complete(greeting)
        except LinkError as error:
            self._owner.turned_away(key, error)
        else:
            await self.serve(link)

    async def complete(self, greeting: Greeting) -> Link:
        """Raises LinkError."""
        try:
            secret = await self._owner.secret_for(greeting)
        except BaseException:
            await greeting.connection.frames.close()
            raise
        return await link_up(greeting, self._key, self.role, secret)

    async def close(self, reason: str = "left") -> None:
        self._closing = reason
        for link in self.links:
            link.part(reason)
        for link in list(self.links):
            await link.ended.wait()
