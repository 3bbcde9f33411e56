"""DNS-SD through zeroconf. Every call blocks, and none may be made on an asyncio loop's thread."""

import secrets
import threading
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from zeroconf import (
    BadTypeInNameException,
    DNSQuestionType,
    ServiceBrowser,
    ServiceInfo,
    Zeroconf,
)

SERVICE = "_casino-p2p._tcp.local."
MAX_SERVICES = 128
LOOK_SECONDS = 2.0
# Answers go to the whole group: of two programs on one machine, only one would get a direct answer.
_TO_ALL = DNSQuestionType.QM


class Service(NamedTuple):
    txt: dict[bytes, bytes | None]
    hosts: list[str]
    port: int


def _open(hosts: Sequence[str]) -> Zeroconf:
    zeroconf = Zeroconf(interfaces=list(hosts))
    assert zeroconf.loop is not None
    # asyncio would print whatever a stranger's packet provokes over the game's screen.
    zeroconf.loop.set_exception_handler(lambda _loop, _context: None)
    return zeroconf


class Announcement:
    def __init__(self, hosts: Sequence[str], port: int) -> None:
        self._hosts, self._port = list(hosts), port
        # A fresh name clashes with none, not even our own from before a crash, so needs no probing.
        self._name = f"casino-{secrets.token_hex(8)}"
        self._txt: dict[bytes, bytes] | None = None
        self._zeroconf = _open(hosts)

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


def look(hosts: Sequence[str], stop: threading.Event) -> list[Service]:
    """Ask on the interfaces with these addresses. Nothing is kept, so nothing is ever stale."""
    names: dict[str, None] = {}

    def heard(name: str, **_change: object) -> None:
        if len(names) < MAX_SERVICES:
            names[name] = None

    with closing(_open(hosts)) as zeroconf:
        browser = ServiceBrowser(zeroconf, SERVICE, handlers=[heard], question_type=_TO_ALL)
        try:
            stop.wait(LOOK_SECONDS)
        finally:
            browser.cancel()
        found = []
        for name in names:
            with suppress(BadTypeInNameException):
                info = ServiceInfo(SERVICE, name)
                # A responder sends the rest of its records along with its name.
                if info.load_from_cache(zeroconf) and info.port:
                    found.append(Service(info.properties, info.parsed_addresses(), info.port))
        return found
