"""One open link: frames in to a handler, frames out from it, and heartbeats."""

import math
from typing import Protocol

import trio

from casino_p2p.net.errors import Goodbye, LinkError
from casino_p2p.net.frames import Frame
from casino_p2p.net.transport import Connection
from casino_p2p.record.encoding import Malformed

HEARTBEAT_SECONDS = 5
SILENCE_SECONDS = 20
PARTING_SECONDS = 2


class Talker(Protocol):
    async def hear(self, frame: Frame) -> None:
        """Raises Malformed to drop the link."""

    def next_frame(self) -> Frame | None:
        """Asked only when the link can take one, so a peer that does not read costs no memory."""


class Link:
    def __init__(self, connection: Connection, key: bytes, role: str, dialled: bool) -> None:
        self.connection = connection
        #: The other side's link key, and the dialler's role.
        self.key = key
        self.role = role
        self.dialled = dialled
        #: The reason that the other side gave for ending the link.
        self.goodbye: Goodbye | None = None
        self.ended = trio.Event()
        self._parting: str | None = None
        self._scope = trio.CancelScope()
        self._news = trio.Event()

    @property
    def open(self) -> bool:
        return self._parting is None and not self._scope.cancel_called

    def wake(self) -> None:
        """There may be something new to send."""
        self._news.set()

    def part(self, reason: str) -> None:
        """Send what is waiting, say goodbye and end."""
        if self._parting is None:
            self._parting = reason
            self._scope.deadline = trio.current_time() + PARTING_SECONDS
            self.wake()

    def cut(self) -> None:
        self._scope.cancel()

    async def run(self, talker: Talker) -> None:
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._write, talker)
                    await self._read(talker)
                    self.cut()
        finally:
            self.cut()
            self.ended.set()
            await self.connection.frames.close()

    async def _read(self, talker: Talker) -> None:
        # After our goodbye we read on until they close: closing a socket with unread data resets
        # it, and a reset can overtake what we sent last.
        while True:
            try:
                with trio.move_on_after(SILENCE_SECONDS) as silence:
                    frame = await self.connection.frames.receive()
                if silence.cancelled_caught:
                    return
                if self._parting is None:
                    await talker.hear(frame)
            except Malformed:
                self.part("fault")
                await trio.sleep(math.inf)
            except LinkError as error:
                self.goodbye = error if isinstance(error, Goodbye) else None
                return

    async def _write(self, talker: Talker) -> None:
        beat = trio.current_time() + HEARTBEAT_SECONDS
        try:
            while True:
                self._news = trio.Event()
                frame = talker.next_frame()
                if frame is None and self._parting is not None:
                    return await self.connection.frames.send(["goodbye", self._parting])
                if frame is not None or trio.current_time() >= beat:
                    await self.connection.frames.send(frame or ["ping"])
                    beat = trio.current_time() + HEARTBEAT_SECONDS
                else:
                    with trio.move_on_at(beat):
                        await self._news.wait()
        except LinkError:
            # Their last frames may still be unread, so the reader is given time to find the end.
            self.part("left")
