"""The way to dial and listen that a peer is handed: TCP with TLS, or a simulation's stand-in."""

from dataclasses import dataclass
from typing import Protocol

from casino_p2p.net.addresses import Address, Subnet
from casino_p2p.net.frames import FrameStream
from casino_p2p.record.signing import SigningKey


@dataclass(frozen=True)
class Connection:
    """A private stream whose listener has proved that it holds `listener_key`."""

    frames: FrameStream
    listener_key: bytes
    local_host: str
    remote_host: str


class Listener(Protocol):
    #: As bound: the host is "" for every interface.
    address: Address

    def reachable_at(self) -> list[tuple[str, str]]:
        """(host, who can use it), the likeliest first."""

    def own_subnets(self) -> list[Subnet]:
        """Return the subnets that this machine is on now."""

    async def accept(self) -> Connection: ...

    def close(self) -> None: ...


class Network(Protocol):
    async def dial(self, address: Address) -> Connection:
        """Raises LinkError. The caller sets the deadline."""

    def listen(self, address: Address, key: SigningKey) -> Listener:
        """Port 0 picks a free one. Raises LinkError, whose cause is "taken" for a port in use."""
