"""The dialler's side: making one link, and making it again whenever it is missing."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import trio

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import Broken, LinkError
from casino_p2p.net.handshake import HANDSHAKE_SECONDS, Greeting, introduce, knock
from casino_p2p.net.link import Link
from casino_p2p.net.transport import Network
from casino_p2p.record.signing import SigningKey

FIRST_RETRY_SECONDS = 0.25
LAST_RETRY_SECONDS = 8


async def link_up(greeting: Greeting, key: SigningKey, role: str, secret: bytes | None) -> Link:
    """Raises LinkError."""
    connection = greeting.connection
    try:
        with trio.move_on_after(HANDSHAKE_SECONDS):
            await introduce(greeting, key, role, secret)
            return Link(connection, connection.listener_key, role, dialled=True)
        raise Broken
    except BaseException:
        await connection.frames.close()
        raise


async def find(network: Network, key: bytes, addresses: Sequence[Address]) -> Greeting | None:
    """Knock at all these addresses at once, and keep the first where `key` answers."""
    found: list[Greeting] = []

    async def attempt(address: Address) -> None:
        with suppress(LinkError):
            greeting = await knock(network, address)
            if found or greeting.connection.listener_key != key:
                await greeting.connection.frames.close()
            else:
                found.append(greeting)
                nursery.cancel_scope.cancel()

    try:
        async with trio.open_nursery() as nursery:
            for address in addresses:
                nursery.start_soon(attempt, address)
    except BaseException:
        for greeting in found:
            await greeting.connection.frames.close()
        raise
    return found[0] if found else None


@dataclass
class Redialler:
    """Keeps one link up. A link that the other side dialled serves as well."""

    #: Makes one attempt, and serves the link until it ends.
    attempt: Callable[[], Awaitable[None]]
    needed: Callable[[], bool]

    def __post_init__(self) -> None:
        self._news = trio.Event()

    def nudge(self) -> None:
        """A link has ended or there is a new address, so do not sit out the whole wait."""
        self._news.set()

    async def run(self) -> None:
        delay = FIRST_RETRY_SECONDS
        while True:
            self._news = trio.Event()
            if not self.needed():
                await self._news.wait()
                continue
            began = trio.current_time()
            await self.attempt()
            if trio.current_time() - began > 2 * HANDSHAKE_SECONDS:  # it held for a while
                delay = FIRST_RETRY_SECONDS
            # News shortens the wait but never ends it, or a peer could have us dial without pause.
            await trio.sleep(delay / 4)
            with trio.move_on_after(delay * 3 / 4):
                await self._news.wait()
            delay = min(2 * delay, LAST_RETRY_SECONDS)
