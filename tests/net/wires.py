"""Stand-ins for the network: memory streams for the mock clock, and made-up interfaces."""

import math
from types import SimpleNamespace

import ifaddr
import psutil
import trio
import trio.testing

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import LinkError
from casino_p2p.net.frames import FrameStream
from casino_p2p.net.transport import Connection
from casino_p2p.record.signing import SigningKey

HOST, GUEST, THIRD = (SigningKey(bytes([n]) * 32) for n in (1, 2, 3))
TABLE = Address("10.0.0.1", 21052)


def connection_pair(key=HOST.public, source="10.0.0.2", pair=trio.testing.memory_stream_pair):
    """The dialler's end and the listener's."""
    near, far = map(FrameStream, pair())
    return Connection(near, key, source, TABLE.host), Connection(far, key, TABLE.host, source)


class Wires:
    """A Network, and the Listener of the one key that answers at TABLE."""

    def __init__(self, key=HOST):
        self.key, self.source, self.up = key, "10.0.0.2", True
        self.dials = []
        self._arrive, self._arrivals = trio.open_memory_channel(math.inf)

    async def dial(self, address):
        self.dials.append(trio.current_time())
        if address != TABLE:
            await trio.sleep_forever()
        if not self.up:
            raise LinkError("refused", "Refused.")
        near, far = connection_pair(self.key.public, self.source)
        await self._arrive.send(far)
        return near

    async def accept(self):
        return await self._arrivals.receive()


class Talker:
    def __init__(self, *frames):
        self.waiting, self.heard = list(frames), []

    async def on_frame(self, frame):
        self.heard.append(frame)

    def next_frame(self):
        return self.waiting.pop(0) if self.waiting else None


def pretend_adapters(monkeypatch, down=(), first_index=1, **adapters):
    def entry(name, written):
        host, prefix = written.split("/")
        return ifaddr.IP((host, 0, 0) if ":" in host else host, int(prefix), name)

    listed = [
        ifaddr.Adapter(name, name, [entry(name, written) for written in ips.split()], index)
        for index, (name, ips) in enumerate(adapters.items(), first_index)
    ]
    stats = {name: SimpleNamespace(isup=name not in down) for name in adapters}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: stats)
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: listed)
