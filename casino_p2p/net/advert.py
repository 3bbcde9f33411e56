"""What a process says about itself on the LAN, and the seam that discovery plugs into."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from casino_p2p.net.addresses import Address


@dataclass(frozen=True)
class Advert:
    link: bytes
    #: A lobby with a free seat. Otherwise only `link` is announced, for seats that lost us.
    open: bool = False
    host_name: str = ""
    rules: str = ""
    seated: int = 0
    wanted: int | None = None
    private: bool = False
    #: Link keys that we cannot reach and would like addresses for. Not announced.
    missing: frozenset[bytes] = frozenset()


class Beacon(Protocol):
    async def run(
        self,
        listening: Address,
        advert: Callable[[], Advert],
        found: Callable[[bytes, list[Address]], None],
    ) -> None:
        """Announce `advert()`, which changes, and report where missing keys are. Never raises."""
