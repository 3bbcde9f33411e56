"""This machine's own addresses, found by listing its interfaces."""

import ipaddress
import re
from enum import Enum
from typing import NamedTuple

import ifaddr

from casino_p2p.net.addresses import IP, Subnet, is_wildcard, literal, reach
from casino_p2p.net.locality import subnet_of

# Linux and macOS give an interface a short name. Windows gives it a maker's description and a
# connection's name, and there "virtual" is said of VPNs, hotspots and bridged cards alike.
_VPN_INTERFACE = re.compile(
    r"^(tun|tap|utun|ipsec|wg|zt|feth|ppp|ham\d)|vpn|tailscale|wireguard|wintun|zerotier|hamachi"
    r"|anyconnect|pangp|fortinet|nordlynx",
    re.I | re.M,
)
_VIRTUAL_INTERFACE = re.compile(
    r"^(docker|br-|virbr|vboxnet|lxc|lxd|cni|podman|vnic|bridge1\d\d)|vmnet|host-only"
    r"|^vEthernet \((WSL|Default Switch|DockerNAT|nat\)|Internal)",
    re.I | re.M,
)
_MESH_VPN_RANGE = ipaddress.ip_network("100.64.0.0/10")


class Audience(Enum):
    """Who can use an address."""

    LAN = "this network"
    VPN = "VPN"
    VIRTUAL = "virtual machines here"
    LOOPBACK = "this machine only"


class Interface(NamedTuple):
    """One address of a network adapter."""

    ip: IP
    network: Subnet
    audience: Audience
    #: The system's index of the adapter. One that is plugged in again gets a new index.
    adapter: int | None


def in_vpn_range(ip: IP) -> bool:
    return ip in _MESH_VPN_RANGE


def _audience(ip: IP, names: str) -> Audience:
    if ip.is_loopback:
        return Audience.LOOPBACK
    if in_vpn_range(ip) or _VPN_INTERFACE.search(names):
        return Audience.VPN
    return Audience.VIRTUAL if _VIRTUAL_INTERFACE.search(names) else Audience.LAN


def _unlikeliness(interface: Interface) -> tuple[bool, bool, bool, int, int]:
    audience, version = interface.audience, interface.ip.version
    local = audience is Audience.LOOPBACK, audience is Audience.VIRTUAL
    return *local, interface.ip.is_link_local, version, list(Audience).index(audience)


def interfaces() -> list[Interface]:
    """Return those that are up, the likeliest to be of use first."""
    import psutil  # It takes most of a megabyte, and a table on loopback never needs it.

    try:
        adapters = ifaddr.get_adapters()
        down = {name for name, stats in psutil.net_if_stats().items() if not stats.isup}
    except OSError:  # some sandboxes forbid the listing
        return []
    found = []
    for adapter in adapters:
        for entry in adapter.ips:
            ip = literal(entry.ip if isinstance(entry.ip, str) else entry.ip[0])
            if ip and entry.nice_name not in down:
                network = subnet_of(ip, entry.network_prefix)
                audience = _audience(ip, f"{adapter.nice_name}\n{entry.nice_name}")
                found.append(Interface(ip, network, audience, adapter.index))
    return sorted(found, key=_unlikeliness)


def _can_be_dialled(ip: IP) -> bool:
    # An IPv6 link-local address needs the name of an interface on the dialler's machine.
    return reach(ip) > 1 or (ip.version == 4 and ip.is_link_local)


def outward(bound_to: str) -> list[Interface]:
    """Those at which other machines can reach a listener that is bound there."""
    if (ip := literal(bound_to)) and ip.is_loopback:
        return []
    usable = [interface for interface in interfaces() if _can_be_dialled(interface.ip)]
    if is_wildcard(bound_to):
        return [each for each in usable if each.ip.version == 4 or bound_to != "0.0.0.0"]
    return [each for each in usable if each.ip == literal(bound_to)][:1]


def own_addresses(bound_to: str) -> list[tuple[str, str]]:
    """(address, who can use it) for a listener bound there, the likeliest first."""
    if usable := outward(bound_to):
        return [(str(interface.ip), interface.audience.value) for interface in usable]
    host = "127.0.0.1" if is_wildcard(bound_to) else bound_to
    ip = literal(host)
    return [(host, (_audience(ip, "") if ip else Audience.LAN).value)]
