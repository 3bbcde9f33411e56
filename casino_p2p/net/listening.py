"""Which address a process listens on."""

from casino_p2p.net.addresses import DEFAULT_PORT, Address, is_wildcard
from casino_p2p.net.errors import LinkError
from casino_p2p.net.transport import Listener, Network
from casino_p2p.record.signing import SigningKey

NEXT_PORTS = 50


def for_new_table(bind: str | None, port: int | None) -> list[Address]:
    """The usual port, or the next that is free."""
    usual = [*range(DEFAULT_PORT, DEFAULT_PORT + NEXT_PORTS), 0]
    return [Address(bind or "", each) for each in (usual if port is None else [port])]


def for_joining(bind: str | None, local_host: str) -> list[Address]:
    """Return the address that the user chose, or else the one from which we reached the host."""
    return [Address(bind if bind and not is_wildcard(bind) else local_host, 0)]


def for_resuming(bind: str | None, port: int | None, before: Address) -> list[Address]:
    """Return where the others last knew us, and then other places, within `bind` if it is set."""
    hosts = [before.host, ""] if bind is None else [bind]
    ports = [before.port, 0] if port is None else [port]
    return [Address(host, each) for host in hosts for each in ports]


def bind_is_gone(bind: str) -> LinkError:
    """Return the error for a saved game whose chosen address cannot be had any more."""
    return LinkError(
        "bad-bind",
        f"This game listens only on {bind}, which is not an address of this machine now.",
        "Connect to that network again, or choose another address with `casino resume --bind` "
        "(0.0.0.0 for every network).",
    )


def listen(network: Network, key: SigningKey, choices: list[Address]) -> Listener:
    """At the first choice that can be had. Raises the last one's LinkError."""
    for address in choices[:-1]:
        try:
            return network.listen(address, key)
        except LinkError:
            continue
    return network.listen(choices[-1], key)
