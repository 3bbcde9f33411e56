"""The real network."""

import socket
import ssl
from contextlib import suppress

import trio

from casino_p2p.net import tls
from casino_p2p.net.addresses import Address, Subnet, literal
from casino_p2p.net.errors import LinkError
from casino_p2p.net.frames import FrameStream
from casino_p2p.net.interfaces import interfaces, own_addresses
from casino_p2p.net.socket_errors import dial_error, listen_error
from casino_p2p.net.trace import Trace
from casino_p2p.net.transport import Connection
from casino_p2p.record.signing import SigningKey

_CUT_SHORT = (ssl.SSLEOFError, ssl.SSLSyscallError)


def not_a_table(address: Address) -> LinkError:
    problem = f"What answers at {address} is not a Casino table."
    return LinkError("not-casino", problem, "Check the address and port.")


def _handshake_error(address: Address, error: Exception) -> LinkError:
    cause = error.__cause__
    if isinstance(cause, ssl.SSLError) and not isinstance(cause, _CUT_SHORT):
        return not_a_table(address)
    return LinkError(
        "hung-up",
        f"What answers at {address} hung up at once: it is not a Casino table, or it is a tunnel "
        "with no table at its far end.",
        "Check the port, and that `casino host` is running.",
    )


def _connection(
    stream: trio.SSLStream[trio.SocketStream], key: bytes, remote: str, trace: Trace | None
) -> Connection:
    local, remote = stream.transport_stream.socket.getsockname()[0], str(literal(remote))
    frames = FrameStream(stream, trace.link(remote) if trace else None)
    return Connection(frames, key, str(literal(local)), remote)


async def connect(address: Address) -> trio.SocketStream:
    """Raises LinkError."""
    try:
        return await trio.open_tcp_stream(address.host, address.port)
    except (OSError, UnicodeError) as error:
        raise dial_error(address, error) from error


class TcpListener:
    def __init__(
        self,
        server: socket.socket,
        host: str,
        key: bytes,
        context: ssl.SSLContext,
        trace: Trace | None,
    ) -> None:
        self.address = Address(host, server.getsockname()[1])
        self._socket = trio.socket.from_stdlib_socket(server)
        self._key, self._context = key, context
        self._trace = trace

    def reachable_at(self) -> list[tuple[str, str]]:
        return own_addresses(self.address.host)

    def own_subnets(self) -> list[Subnet]:
        return [interface.network for interface in interfaces()]

    async def accept(self) -> Connection:
        while True:
            try:
                accepted, remote = await self._socket.accept()
            except OSError:  # reset before we took it, or out of descriptors for now
                await trio.sleep(0.05)
                continue
            with suppress(OSError):
                stream = trio.SSLStream(
                    trio.SocketStream(accepted), self._context, server_side=True
                )
                return _connection(stream, self._key, remote[0], self._trace)
            accepted.close()

    def close(self) -> None:
        self._socket.close()


class TcpNetwork:
    def __init__(self, trace: Trace | None = None) -> None:
        self._trace = trace

    async def dial(self, address: Address) -> Connection:
        tcp = await connect(address)
        stream = trio.SSLStream(tcp, tls.dialler_context())
        try:
            await stream.do_handshake()
            key = tls.link_key(stream.getpeercert(binary_form=True))
            if key is None:
                raise not_a_table(address)
            return _connection(stream, key, tcp.socket.getpeername()[0], self._trace)
        except BaseException as error:
            tcp.socket.close()
            if isinstance(error, trio.BrokenResourceError | OSError):
                raise _handshake_error(address, error) from error
            raise

    def listen(self, address: Address, key: SigningKey) -> TcpListener:
        both = address.host in ("", "::") and socket.has_dualstack_ipv6()
        family = socket.AF_INET6 if both or ":" in address.host else socket.AF_INET
        try:
            context = tls.listener_context(key)
        except OSError as error:
            raise LinkError(
                "no-temp",
                f"Cannot write a temporary file, which a link needs: {error.strerror}.",
                "Free some space, or set TMPDIR to a folder that can be written.",
            ) from error
        try:
            # Resolved first: only so does a scope such as %eth0 reach the socket.
            where = socket.getaddrinfo(*address, family)[0][4] if address.host else address
            server = socket.create_server(where, family=family, dualstack_ipv6=both, backlog=128)
        except (OSError, ValueError) as error:
            raise listen_error(address, error) from error
        host = address.host and server.getsockname()[0]
        return TcpListener(server, host, key.public, context, self._trace)
