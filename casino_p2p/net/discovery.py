"""Finding tables, and lost peers, on the LAN. It is a convenience: no failure here ends a game."""

import secrets
import socket
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import trio

from casino_p2p.net.addresses import MAX_ADDRESSES, Address, is_wildcard, literal
from casino_p2p.net.advert import Advert
from casino_p2p.net.interfaces import Interface, interfaces, outward
from casino_p2p.record.encoding import Malformed

if TYPE_CHECKING:
    from casino_p2p.net.mdns import Announcement

POLL_SECONDS = 1
INTERFACE_SECONDS = 5
LONGEST_PAUSE_SECONDS = 30


class Sighting(NamedTuple):
    advert: Advert
    #: One or more, the likeliest first.
    addresses: list[Address]


def lan_interfaces(bind: str | None) -> list[Interface]:
    """Where discovery may speak: nowhere if `bind` is loopback, or is not this machine's."""
    host = bind or ""
    if not is_wildcard(host) and literal(host) is None:
        try:
            host = socket.gethostbyname(host)
        except (OSError, ValueError, TypeError):
            return []
    usable = outward(host)
    # An adapter that gave itself a link-local address may be on a network that has only IPv6.
    with_ipv4 = {lan.adapter for lan in usable if lan.ip.version == 4 and not lan.ip.is_link_local}
    return [lan for lan in usable if lan.ip.version == 4 or lan.adapter not in with_ipv4]


def _by_adapter(lans: Iterable[Interface]) -> list[list[Interface]]:
    """Group the interfaces that can share an announcement: those of one adapter and IP version."""
    groups: dict[tuple[int | None, int], list[Interface]] = {}
    for lan in lans:
        groups.setdefault((lan.adapter, lan.ip.version), []).append(lan)
    return list(groups.values())


def is_neighbour(lans: Sequence[Interface], host: str) -> bool:
    """Return whether this address is on one of these networks, and on no narrower one of ours."""
    ip = literal(host)
    if ip is None or not any(ip in lan.network for lan in lans):
        return False
    # A VPN's 10.0.0.0/8 does not make a neighbour of a machine on the LAN's 10.0.0.0/24.
    ours = [own for own in interfaces() if ip in own.network]
    longest = max((own.network.prefixlen for own in ours), default=0)
    return any(own.adapter == lans[0].adapter and own.network.prefixlen == longest for own in ours)


def neighbours(hosts: Iterable[str], lans: Sequence[Interface]) -> list[str]:
    """Those on a network that we asked on: an advert must not send us anywhere else."""
    ips = sorted(set(filter(None, map(literal, hosts))), key=str)
    near = dict.fromkeys(ip for lan in lans for ip in ips if ip in lan.network)
    own = {lan.ip for lan in lans}
    # Two machines often have one and the same address on their container bridges.
    return [str(ip) for ip in sorted(near, key=own.__contains__)][:MAX_ADDRESSES]


def look(bind: str | None, stop: threading.Event | None = None) -> list[Sighting]:
    """Block for one search, or until `stop`. Raises OSError if the LAN cannot be asked."""
    lans = lan_interfaces(bind)
    if not lans:
        return []
    try:
        from casino_p2p.net import mdns

        services = mdns.look([str(lan.ip) for lan in lans], stop or threading.Event())
    except OSError:
        raise
    except Exception as error:  # zeroconf has errors of its own, and may not even load
        raise OSError(str(error) or type(error).__name__) from error
    sightings = []
    for txt, hosts, port in services:
        with suppress(Malformed):
            if addresses := [Address(host, port) for host in neighbours(hosts, lans)]:
                sightings.append(Sighting(Advert.read(txt), addresses))
    return sightings


def tables_nearby(bind: str | None) -> list[Sighting]:
    """The open ones, then those where a latecomer can wait. Raises OSError."""
    hosts = {s.addresses[0]: s for s in look(bind) if s.advert.open or s.advert.playing}
    return sorted(
        hosts.values(), key=lambda s: (s.advert.playing, s.advert.host_name.casefold(), s.addresses)
    )


def _announcement(name: str, lans: list[Interface], port: int) -> "Announcement":
    from casino_p2p.net import mdns  # slow to load, so this too is left to a thread

    hosts = [str(lan.ip) for lan in lans]
    return mdns.Announcement(name, hosts, port, partial(is_neighbour, lans))


async def _announce_on(
    name: str, lans: list[Interface], port: int, advert: Callable[[], Advert]
) -> None:
    """Keep the advert announced on one adapter, and try again whenever that fails."""
    while True:
        with suppress(Exception):  # as in `look`
            announcement = await trio.to_thread.run_sync(_announcement, name, lans, port)
            try:
                said = None
                while True:
                    if (txt := advert().txt()) != said:
                        await trio.to_thread.run_sync(announcement.say, said := txt)
                    await trio.sleep(POLL_SECONDS)
            finally:
                with trio.CancelScope(shield=True), suppress(Exception):
                    await trio.to_thread.run_sync(announcement.close)
        await trio.sleep(INTERFACE_SECONDS)


class LanBeacon:
    def __init__(self, bind: str | None) -> None:
        self._bind = bind

    async def run(
        self,
        listening: Address,
        advert: Callable[[], Advert],
        found: Callable[[bytes, list[Address]], None],
    ) -> None:
        # So it is for a joiner who came through a tunnel, whatever `bind` says.
        if (ip := literal(listening.host)) and ip.is_loopback:
            return
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._announce, listening, advert)
            await self._seek(advert, found)

    def _lans(self, listening: Address) -> list[Interface]:
        lans = lan_interfaces(listening.host)
        if not self._bind:
            return lans
        allowed = lan_interfaces(self._bind)
        return [lan for lan in lans if lan in allowed]

    async def _announce(self, listening: Address, advert: Callable[[], Advert]) -> None:
        """Tell each network its own addresses, and start again whenever the interfaces change."""
        list_lans = partial(trio.to_thread.run_sync, self._lans, listening, abandon_on_cancel=True)
        while True:
            lans = await list_lans()
            # A fresh name needs no probing: it cannot clash, even with ours from before a crash.
            name = f"casino-{secrets.token_hex(8)}"
            async with trio.open_nursery() as nursery:
                for group in _by_adapter(lans):
                    nursery.start_soon(_announce_on, name, group, listening.port, advert)
                while await list_lans() == lans:
                    await trio.sleep(INTERFACE_SECONDS)
                nursery.cancel_scope.cancel()

    async def _seek(
        self, advert: Callable[[], Advert], found: Callable[[bytes, list[Address]], None]
    ) -> None:
        sought: frozenset[bytes] = frozenset()
        pause, due = POLL_SECONDS, 0.0
        while True:
            await trio.sleep(POLL_SECONDS)
            missing = advert().missing
            if missing - sought:
                pause, due = POLL_SECONDS, 0.0
            sought = missing
            if missing and trio.current_time() >= due:
                sightings = await self._look()
                for key in missing:
                    theirs = (seen for seen in sightings if seen.advert.link == key)
                    if addresses := [address for seen in theirs for address in seen.addresses]:
                        found(key, addresses)
                # A peer behind a firewall stays missing all game.
                due, pause = trio.current_time() + pause, min(2 * pause, LONGEST_PAUSE_SECONDS)

    async def _look(self) -> list[Sighting]:
        stop = threading.Event()
        try:
            return await trio.to_thread.run_sync(look, self._bind, stop, abandon_on_cancel=True)
        except OSError:
            return []
        finally:
            stop.set()
