"""A game through a TCP forwarder, while other connections send the table junk or sit idle."""

import os
import random
from contextlib import suppress
from functools import partial

import pytest
import trio

from casino_p2p.net import tls
from casino_p2p.net.addresses import Address, parse_address
from casino_p2p.net.codes import stretch
from casino_p2p.net.dialler import open_link
from casino_p2p.net.errors import ConnectionLost, Goodbye, LinkError
from casino_p2p.net.frames import pack
from casino_p2p.net.handshake import start_handshake
from casino_p2p.net.tcp import TcpNetwork, connect
from casino_p2p.record.signing import SigningKey
from tests.processes import AUTO, ONE_DEAL, TIMEOUT

STREAM_ERRORS = (trio.BrokenResourceError, trio.ClosedResourceError)
JUNK = [
    random.Random(0).randbytes(5000),
    b"GET / HTTP/1.1\r\n\r\n",
    (2**16 + 1).to_bytes(4, "big") + bytes(2**17),
    b"\xff" * 8,
    b"\0\0\0\5\xdd\xff\xff\xff\xff",
    pack(["entry", b"", b""]),
]


async def forward(table, near):
    """Forward one connection to the table, as `ssh -L` does."""

    async def copy(source, sink):
        with suppress(*STREAM_ERRORS):
            async for data in source:
                await sink.send_all(data)
            await sink.send_eof()

    with suppress(LinkError):
        async with await connect(table) as far, trio.open_nursery() as nursery:
            nursery.start_soon(copy, near, far)
            await copy(far, near)


async def send_until_dropped(stream, junk):
    with suppress(*STREAM_ERRORS):
        await stream.send_all(junk)
        async for _ in stream:
            pass
    await trio.aclose_forcefully(stream)


async def connect_as_peer(table, secret, role="watch"):
    server_hello = await start_handshake(TcpNetwork(), table)
    return await open_link(server_hello, SigningKey(os.urandom(32)), role, secret)


async def read_until_closed(frames):
    while True:
        await frames.receive()


async def misbehave(table, code):
    """Send junk, give a wrong code and exceed the limits. Return the watchers' open streams."""
    for junk in JUNK:
        await send_until_dropped(await connect(table), junk)
        await send_until_dropped(trio.SSLStream(await connect(table), tls.dialler_context()), junk)
    with pytest.raises(Goodbye, match="not the table's code"):
        await connect_as_peer(table, bytes(32))
    server_hello = await start_handshake(TcpNetwork(), table)
    await server_hello.connection.frames.close()
    secret = stretch(code, server_hello.connection.listener_key)
    with pytest.raises(Goodbye, match="game has started"):
        await connect_as_peer(table, secret, "seat")
    watchers = [(await connect_as_peer(table, secret)).connection.frames for _ in range(16)]
    with pytest.raises(Goodbye, match="16 watchers"):
        await connect_as_peer(table, secret)
    with pytest.raises((Goodbye, ConnectionLost)):
        await watchers[0].send(["note", bytes(2**16)])
        await read_until_closed(watchers[0])
    return watchers


@pytest.mark.ci
async def test_a_game_is_not_disturbed_by_bad_connections(casino, nursery):
    in_thread = trio.to_thread.run_sync
    host = casino("host", "--private", "--watchers", "--port", 0, "--players", 2, *ONE_DEAL)
    code = (await in_thread(host.event, "listening"))["code"]
    table = parse_address(host.address)
    (tunnel,) = await nursery.start(
        partial(trio.serve_tcp, partial(forward, table), 0, host="127.0.0.1")
    )
    half_open = [await connect(table) for _ in range(50)]
    joiner = casino("join", Address(*tunnel.socket.getsockname()), "--code", code, *AUTO)
    await in_thread(host.event, "turn")
    with trio.fail_after(TIMEOUT):
        never_reading = await misbehave(table, code)
    half_open += [await connect(table) for _ in range(50)]
    for turn in range(1, 25):
        host.type((await in_thread(host.event, "turn", turn))["moves"][0])
    assert [await in_thread(process.status) for process in (host, joiner)] == [0, 0]
    assert host.event("game_end")["head"] == joiner.event("game_end")["head"]
    assert joiner.all("link", up=False) == []
    for stream in half_open:
        await stream.aclose()
    for frames in never_reading:
        await frames.close()
