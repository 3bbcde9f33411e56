"""The listener's side of new connections: who they are, and whether they may come in."""

from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Protocol

import trio

from casino_p2p.net.errors import Broken, Goodbye, LinkError
from casino_p2p.net.faults import Fault, FaultLog
from casino_p2p.net.handshake import HANDSHAKE_SECONDS, Caller, ask_who
from casino_p2p.net.link import Link
from casino_p2p.net.locality import LocalOnly
from casino_p2p.net.transport import Connection, Listener
from casino_p2p.record.encoding import Malformed

MAX_STRANGERS = 32
WRONG_CODE_SECONDS = 1


class Doorkeeper(Protocol):
    def is_seated(self, key: bytes) -> bool:
        """Whether this link key has a seat, and so may come from anywhere, with no code."""

    def refusal(self, key: bytes, role: str) -> str | None:
        """The reason to turn this dialler away, if there is one."""


class Gate:
    def __init__(
        self,
        keeper: Doorkeeper,
        serve: Callable[[Link], Awaitable[None]],
        entropy: Callable[[int], bytes],
        secret: bytes | None,
        faults: FaultLog | None = None,
        local_only: LocalOnly | None = None,
    ) -> None:
        """With neither a `secret` nor `local_only`, the keeper alone decides who comes in."""
        self._keeper, self._serve, self._entropy, self._secret = keeper, serve, entropy, secret
        self._faults = faults or FaultLog()
        self._local_only = local_only
        #: Connections that have not yet been let in, oldest first, and where each is from.
        self._strangers: dict[trio.CancelScope, str] = {}
        self._guessing: dict[str, float] = {}

    async def run(self, listener: Listener) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                connection = await listener.accept()
                self._make_room()
                scope = trio.move_on_after(HANDSHAKE_SECONDS)
                self._strangers[scope] = connection.remote_host
                nursery.start_soon(self._greet, connection, scope)

    def _make_room(self) -> None:
        # Turning the newcomer away instead would let idle connections lock a seat out.
        if len(self._strangers) >= MAX_STRANGERS:
            busiest = Counter(self._strangers.values()).most_common(1)[0][0]
            oldest = next(scope for scope, host in self._strangers.items() if host == busiest)
            del self._strangers[oldest]
            oldest.cancel()

    async def _greet(self, connection: Connection, scope: trio.CancelScope) -> None:
        link = None
        try:
            with scope:
                link = await self._admit(connection)
        except (Broken, Goodbye):
            pass
        finally:
            self._strangers.pop(scope, None)
            if link is None:
                await connection.frames.close()
        if link is not None:
            await self._serve(link)

    async def _admit(self, connection: Connection) -> Link | None:
        try:
            caller = await ask_who(connection, self._entropy(32), self._secret is not None)
        except (Broken, Goodbye):
            raise
        except LinkError as error:
            await connection.frames.send(["goodbye", error.cause])
            return None
        except Malformed as error:
            # No `fault` frame: before `welcome`, a dialler need not put up with an unknown kind.
            self._blame(connection, str(error))
            await connection.frames.send(["goodbye", "fault"])
            return None
        said, proof, refusal = caller.said, b"", None
        # Having had a seat gives no right to watch.
        seated = said.role != "watch" and self._keeper.is_seated(said.dialler)
        if self._secret and (caller.proof or not seated):
            if await self._knows_code(caller, self._secret, connection.remote_host):
                proof = said.mac(self._secret, "listener")
            else:
                refusal = "code"
        elif not seated and self._is_outsider(said.dialler, connection.remote_host):
            refusal = "code"
        if refusal := refusal or self._keeper.refusal(said.dialler, said.role):
            if refusal == "fault":
                self._blame(connection, "a link key that is no point, or is the listener's own")
            await connection.frames.send(["goodbye", refusal])
            return None
        if self._local_only and said.role != "watch":
            self._local_only.remember(said.dialler)
        await connection.frames.send(["welcome", proof])
        return Link(connection, said.dialler, said.role, dialled=False)

    def _is_outsider(self, key: bytes, host: str) -> bool:
        return self._local_only is not None and not self._local_only.admits(key, host)

    def _blame(self, connection: Connection, why: str) -> None:
        self._faults.refused(None, connection.remote_host, Fault("link.auth", "auth", why))

    async def _knows_code(self, caller: Caller, secret: bytes, host: str) -> bool:
        # The wait comes before the look, or a guesser would hang up on any slow answer.
        while (until := self._guessing.get(host, 0)) > trio.current_time():
            await trio.sleep_until(until)
        if caller.knows(secret):
            return True
        now = trio.current_time()
        self._guessing = {other: end for other, end in self._guessing.items() if end > now}
        self._guessing[host] = now + WRONG_CODE_SECONDS
        return False
