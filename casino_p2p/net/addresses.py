"""Addresses as people paste them, as peers report them, and as this machine has them."""

import ipaddress
import re
from typing import NamedTuple

import ifaddr

from casino_p2p.record.encoding import Malformed, Value, array, text, uint

DEFAULT_PORT = 21052
MAX_ADDRESSES = 4

IP = ipaddress.IPv4Address | ipaddress.IPv6Address

_HOST_NAME = re.compile(r"(?!-)[\w-]{1,63}(\.[\w-]{1,63})*\.?")
_VPN_INTERFACE = re.compile(r"^(tun|tap|utun|wg|zt|ppp|ham)|tailscale|wireguard|zerotier|vpn", re.I)
_VIRTUAL_INTERFACE = re.compile(r"^(docker|br-|virbr|vmnet|vboxnet|lxc|lxd|cni)|virtual", re.I)
_MESH_VPN_RANGE = ipaddress.ip_network("100.64.0.0/10")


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


def parse_address(typed: str) -> Address:
    rest = re.sub(r"^(casino\s+join\s+)?(tcp://)?", "", typed.strip(), flags=re.I)
    rest = re.sub(r"\s*([:.\[\]])\s*", r"\1", rest.strip()).rstrip("/")
    if bracketed := re.fullmatch(r"\[(.*)\](?::(.*))?", rest):
        host, port = bracketed.groups()
    elif rest.count(":") == 1:
        host, port = rest.split(":")
    else:
        host, port = rest, None
    if port is not None and not (re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 2**16):
        raise BadAddress(f"The port in {typed!r} should be a number from 1 to 65535.")
    # The resolver would read "192.168.1" as some other machine's address.
    is_name = _HOST_NAME.fullmatch(host) and not re.fullmatch(r"[\d.]+", host) and len(host) < 254
    if literal(host) is None and not is_name:
        raise BadAddress(
            f"{typed!r} is not an address. Copy one from the host's screen, such as 192.168.1.20."
        )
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


def in_vpn_range(ip: IP) -> bool:
    return ip in _MESH_VPN_RANGE


def own_addresses(bound_to: str) -> list[tuple[str, str]]:
    """(address, who can use it) for a listener bound there, the likeliest first."""
    found = []
    for adapter in ifaddr.get_adapters():
        for entry in adapter.ips:
            ip = literal(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            if ip is not None:
                found.append((*_rank(ip, adapter.nice_name), ip))
    if is_wildcard(bound_to):
        versions = (4,) if bound_to == "0.0.0.0" else (4, 6)
        usable = [f for f in found if f[2].version in versions and reach(f[2]) > 1]
        found = usable or [f for f in found if f[2].is_loopback and f[2].version == 4]
    elif (bound := literal(bound_to)) is not None:
        found = [f for f in found if f[2] == bound][:1] or [(*_rank(bound, ""), bound)]
    found.sort(key=lambda f: (f[0], f[2].version))
    return [(str(ip), label) for _, label, ip in found]


def _rank(ip: IP, interface: str) -> tuple[int, str]:
    if ip.is_loopback:
        return 4, "this machine only"
    if in_vpn_range(ip) or _VPN_INTERFACE.search(interface):
        return 1, "VPN"
    if _VIRTUAL_INTERFACE.search(interface):
        return 3, "virtual machines here"
    return (0 if ip.version == 4 else 2), "this network"
