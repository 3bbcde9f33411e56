"""One open link: frames in to a handler, frames out from it, and heartbeats."""

import math
from contextlib import suppress
from typing import Protocol

import trio

from casino_p2p.net.errors import Goodbye, LinkError
from casino_p2p.net.faults import Fault, FaultLog
from casino_p2p.net.frames import Frame
from casino_p2p.net.transport import Connection
from casino_p2p.record.encoding import Malformed

HEARTBEAT_SECONDS = 5
SILENCE_SECONDS = 20
PARTING_SECONDS = 2


class Talker(Protocol):
    async def on_frame(self, frame: Frame) -> None:
        """Raises Malformed to drop the link, or BrokenRule to name the rule too."""

    def next_frame(self) -> Frame | None:
        """Asked only when the link can take one, so a peer that does not read costs no memory."""


class Link:
    def __init__(self, connection: Connection, key: bytes, role: str, dialled: bool) -> None:
        self.connection = connection
        #: The other side's link key, and the dialler's role.
        self.key = key
        self.role = "seat" if role == "queue" else role
        #: The dialler wants a seat, and will wait for one.
        self.queues = role == "queue"
        self.dialled = dialled
        #: The reason that the other side gave for ending the link.
        self.goodbye: Goodbye | None = None
        #: The other side ended it, or closed it in answer to our goodbye.
        self.closed_by_both = False
        self.ended = trio.Event()
        self._parting: str | None = None
        self._said_goodbye = False
        self._fault: Fault | None = None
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

    async def run(self, talker: Talker, faults: FaultLog | None = None) -> None:
        try:
            with self._scope:
                async with trio.open_nursery() as nursery:
                    nursery.start_soon(self._write, talker)
                    await self._read(talker, faults or FaultLog())
                    self.cut()
        finally:
            self.cut()
            self.ended.set()
            await self.connection.frames.close()

    async def _read(self, talker: Talker, faults: FaultLog) -> None:
        host = self.connection.remote_host
        complaint = None
        # After our goodbye we read on until they close: closing a socket with unread data resets
        # it, and a reset can overtake what we sent last.
        while True:
            frame = None
            try:
                with trio.move_on_after(SILENCE_SECONDS):
                    frame = await self.connection.frames.receive()
                if frame is None:
                    return
                if frame[0] == "fault":
                    # It is only advice, so one in another form is no reason to end the link.
                    with suppress(Malformed):
                        complaint = Fault.read(frame)
                elif self._parting is None:
                    await talker.on_frame(frame)
            except Malformed as error:
                if self._parting is None:
                    self._fault = Fault.of(error, frame)
                    faults.refused(self.key, host, self._fault)
                self.part("fault")
                await trio.sleep(math.inf)
            except LinkError as error:
                self.goodbye = error if isinstance(error, Goodbye) else None
                self.closed_by_both = self.goodbye is not None or self._said_goodbye
                if complaint:
                    faults.was_refused(self.key, host, complaint)
                return

    async def _write(self, talker: Talker) -> None:
        beat = trio.current_time() + HEARTBEAT_SECONDS
        try:
            while True:
                self._news = trio.Event()
                frame = talker.next_frame()
                if frame is None and self._parting is not None:
                    if self._fault:
                        await self.connection.frames.send(self._fault.as_frame())
                    await self.connection.frames.send(["goodbye", self._parting])
                    self._said_goodbye = True
                    return
                if frame is not None or trio.current_time() >= beat:
                    await self.connection.frames.send(frame or ["ping"])
                    beat = trio.current_time() + HEARTBEAT_SECONDS
                else:
                    with trio.move_on_at(beat):
                        await self._news.wait()
        except LinkError:
            # Their last frames may still be unread, so the reader is given time to find the end.
            self.part("left")
