"""DNS-SD through zeroconf. Every call blocks, and none may be made on an asyncio loop's thread."""

import asyncio
import errno
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, closing, suppress
from typing import Any, NamedTuple

from zeroconf import (
    BadTypeInNameException,
    DNSQuestionType,
    ServiceBrowser,
    ServiceInfo,
    ServiceStateChange,
    Zeroconf,
)

SERVICE = "_casino-p2p._tcp.local."
MAX_SERVICES = 128
# If the first answer is lost, the next comes just after two seconds.
LOOK_SECONDS = 2.5
# Answers go to the whole group: of two programs on one machine, only one would get a direct answer.
_TO_ALL = DNSQuestionType.QM


class Service(NamedTuple):
    txt: dict[bytes, bytes | None]
    hosts: list[str]
    port: int


def _silence(zeroconf: Zeroconf) -> None:
    """Keep asyncio from printing whatever a stranger's packet provokes over the game's screen."""
    assert zeroconf.loop is not None
    zeroconf.loop.set_exception_handler(lambda _loop, _context: None)


class _Responder(Zeroconf):
    """Answers on one adapter only.

    zeroconf multicasts only where it is told to. But it hears questions on every adapter, and
    would send a direct answer to whoever asks for one.
    """

    def __init__(self, hosts: Sequence[str], is_neighbour: Callable[[str], bool]) -> None:
        self._is_neighbour = is_neighbour
        super().__init__(interfaces=list(hosts))
        _silence(self)
        if not self.engine.senders:  # as with an IPv6 address that the system is still checking
            self.close()
            raise OSError(errno.EADDRNOTAVAIL, "The adapter is not ready")

    def async_send(self, out: Any, addr: str | None = None, *args: Any, **kwargs: Any) -> None:
        if addr is None or self._is_neighbour(addr):
            super().async_send(out, addr, *args, **kwargs)


class Announcement:
    """A service that is announced on one adapter, with that adapter's addresses."""

    def __init__(
        self, name: str, hosts: Sequence[str], port: int, is_neighbour: Callable[[str], bool]
    ) -> None:
        self._name, self._hosts, self._port = name, list(hosts), port
        self._txt: dict[bytes, bytes] | None = None
        self._zeroconf = _Responder(hosts, is_neighbour)

    def say(self, txt: dict[bytes, bytes]) -> None:
        info = ServiceInfo(
            SERVICE,
            f"{self._name}.{SERVICE}",
            port=self._port,
            properties=txt,
            server=f"{self._name}.local.",
            parsed_addresses=self._hosts,
        )
        if self._txt is None:
            self._zeroconf.register_service(info, cooperating_responders=True)
        else:
            self._zeroconf.update_service(info)
        self._txt = txt

    def close(self) -> None:
        self._zeroconf.close()


def _works(host: str, unicast: bool) -> bool:
    with suppress(OSError):
        Zeroconf(interfaces=[host], unicast=unicast).close()
        return True
    return False


def _open(hosts: Sequence[str], *, unicast: bool = False) -> Zeroconf:
    try:
        zeroconf = Zeroconf(interfaces=list(hosts), unicast=unicast)
    except OSError:  # One interface that refuses multicast would take the others with it.
        if not (usable := [host for host in hosts if _works(host, unicast)]):
            raise
        zeroconf = Zeroconf(interfaces=usable, unicast=unicast)
    _silence(zeroconf)
    return zeroconf


def _open_to_ask(hosts: Sequence[str]) -> Zeroconf:
    try:
        return _open(hosts)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
    # Another program keeps the mDNS port to itself. Asked from any other, responders answer there.
    return _open(hosts, unicast=True)


class _Search:
    """The services that one zeroconf has heard of."""

    def __init__(self, zeroconf: Zeroconf) -> None:
        self._zeroconf = zeroconf
        self._asking: dict[str, Future[bool]] = {}
        self._gone: set[str] = set()

    def browse(self) -> ServiceBrowser:
        return ServiceBrowser(self._zeroconf, SERVICE, [self._on_change], question_type=_TO_ALL)

    def _on_change(self, name: str, state_change: ServiceStateChange, **_: object) -> None:
        zeroconf = self._zeroconf
        if name not in self._asking and len(self._asking) < MAX_SERVICES:
            with suppress(BadTypeInNameException):
                # A responder need not send the rest of its records along with its name.
                rest = ServiceInfo(SERVICE, name).async_request(
                    zeroconf, 1000 * LOOK_SECONDS, _TO_ALL
                )
                assert zeroconf.loop is not None
                self._asking[name] = asyncio.run_coroutine_threadsafe(rest, zeroconf.loop)
        if state_change is ServiceStateChange.Added:
            self._gone.discard(name)
        elif state_change is ServiceStateChange.Removed and name in self._asking:
            self._gone.add(name)

    def finish(self) -> dict[str, Service]:
        """Stop asking, and return the complete services by name. The browser must have ended."""
        found = {}
        for name, request in self._asking.items():
            request.cancel()
            info = ServiceInfo(SERVICE, name)
            if name not in self._gone and info.load_from_cache(self._zeroconf) and info.port:
                found[name] = Service(info.properties, info.parsed_addresses(), info.port)
        return found


def _open_searches(hosts: Sequence[str], cleanup: ExitStack) -> list[_Search]:
    """Open one for each IP version, since one socket for both does not work everywhere."""
    ipv4, ipv6 = [h for h in hosts if ":" not in h], [h for h in hosts if ":" in h]
    searches, errors = [], []
    for family in filter(None, (ipv4, ipv6)):
        try:
            searches.append(_Search(cleanup.enter_context(closing(_open_to_ask(family)))))
        except OSError as error:
            errors.append(error)
    if not searches:
        raise errors[0]
    return searches


def look(hosts: Sequence[str], stop: threading.Event) -> list[Service]:
    """Ask on the interfaces with these addresses. Nothing is kept, so nothing is ever stale."""
    found: dict[str, Service] = {}
    with ExitStack() as cleanup:
        searches = _open_searches(hosts, cleanup)
        with ExitStack() as browsing:
            for search in searches:
                browsing.enter_context(search.browse())
            stop.wait(LOOK_SECONDS)
        for search in searches:
            for name, service in search.finish().items():
                found.setdefault(name, service._replace(hosts=[])).hosts.extend(service.hosts)
    return list(found.values())
