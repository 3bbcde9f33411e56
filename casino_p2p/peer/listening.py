"""Which address a process listens on."""

from casino_p2p.net.addresses import DEFAULT_PORT, Address
from casino_p2p.net.errors import LinkError
from casino_p2p.net.transport import Listener, Network
from casino_p2p.peer.world import Settings
from casino_p2p.record.signing import SigningKey

NEXT_PORTS = 50


def for_new_table(settings: Settings) -> list[Address]:
    usual = [*range(DEFAULT_PORT, DEFAULT_PORT + NEXT_PORTS), 0]
    ports = usual if settings.port is None else [settings.port]
    return [Address(settings.bind or "", port) for port in ports]


def for_resuming(settings: Settings, before: Address) -> list[Address]:
    """Where the others last knew us, if that can still be had."""
    hosts = [before.host, ""] if settings.bind is None else [settings.bind]
    ports = [before.port, 0] if settings.port is None else [settings.port]
    return [Address(host, port) for host in hosts for port in ports]


def listen(network: Network, key: SigningKey, choices: list[Address]) -> Listener:
    """Raises the last choice's LinkError."""
    for address in choices[:-1]:
        try:
            return network.listen(address, key)
        except LinkError:
            continue
    return network.listen(choices[-1], key)
