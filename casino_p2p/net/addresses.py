"""Addresses as people paste them, and as peers report them."""

import ipaddress
import re
from typing import NamedTuple

from casino_p2p.net.pasted import unwrapped
from casino_p2p.record.encoding import Malformed, Value, array, text, uint

DEFAULT_PORT = 21052
MAX_ADDRESSES = 4

IP = ipaddress.IPv4Address | ipaddress.IPv6Address
Subnet = ipaddress.IPv4Network | ipaddress.IPv6Network

_HOST_NAME = re.compile(r"(?!-)[\w-]{1,63}(\.[\w-]{1,63})*\.?")
_LEAD_IN = re.compile(r"^(casino +(join|watch|doctor) +)?((tcp|https?)://)?", re.I)


class BadAddress(ValueError):
    pass


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def short(self) -> str:
        """As little as a joiner has to type."""
        return self.host if self.port == DEFAULT_PORT else str(self)


def literal(host: str) -> IP | None:
    try:
        ip = ipaddress.ip_address(host)
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, ipaddress.IPv6Address) else ip


def _bare(typed: str) -> str:
    rest = unwrapped(_LEAD_IN.sub("", unwrapped(typed)))
    rest = re.sub(r" ?([:.\[\]]) ?", r"\1", rest).rstrip("/")
    return re.sub(r"^([^: ]+) (?:port )?([0-9]+)$", r"\1:\2", rest)


def parse_address(typed: str) -> Address:
    rest = _bare(typed)
    if bracketed := re.fullmatch(r"\[(.*)\](?::(.*))?", rest):
        host, port = bracketed.groups()
    elif rest.count(":") == 1:
        host, port = rest.split(":")
    else:
        host, port = rest, None
    # The resolver would read "192.168.1" as some other machine's address.
    is_name = _HOST_NAME.fullmatch(host) and not re.fullmatch(r"[\d.]+", host) and len(host) < 254
    if (literal(host) is None and not is_name) or "/" in rest or not host.isprintable():
        raise BadAddress(
            f"{typed!r} is not an address. Copy one from the host's screen, such as 192.168.1.20."
        )
    if port is not None and not (re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 2**16):
        raise BadAddress(f"The port in {typed!r} should be a number from 1 to 65535.")
    return Address(host, int(port or DEFAULT_PORT))


def read_addresses(value: Value) -> list[Address]:
    pairs = (array(pair, 2) for pair in array(value, most=MAX_ADDRESSES))
    addresses = [Address(text(host, 253, 1), uint(port, 2**16)) for host, port in pairs]
    if not all(address.host.isprintable() for address in addresses):
        raise Malformed("an address that is not plain text")
    return addresses


def reach(ip: IP) -> int:
    """0 for this machine, 1 for this cable, 2 for a private network, 3 for the internet."""
    return 0 if ip.is_loopback else 1 if ip.is_link_local else 3 if ip.is_global else 2


def may_dial(address: Address, told_by: str) -> bool:
    """A peer must not be able to point us at anything more local than the link it spoke on."""
    ip, teller = literal(address.host), literal(told_by)
    if ip is None or teller is None or "%" in address.host or address.port == 0:
        return False
    if ip.is_multicast or ip.is_unspecified or ip.is_link_local:
        return False
    return (ip.is_loopback or not ip.is_reserved) and reach(ip) >= reach(teller)


def is_wildcard(host: str) -> bool:
    ip = literal(host)
    return host == "" or (ip is not None and ip.is_unspecified)
