"""What a process says about itself on the LAN, and the seam that discovery plugs into."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

from casino_p2p.net.addresses import Address
from casino_p2p.record.encoding import Malformed
from casino_p2p.record.setup import MAX_NAME, MAX_SEATS
from casino_p2p.record.signing import VERSION

MAX_RULES = 200
#: Announced in place of a name that the user did not choose.
UNNAMED_HOST = "Host"


@dataclass(frozen=True)
class Advert:
    """Nothing in one that was heard is proved, and its text is a stranger's."""

    link: bytes
    #: A lobby with a free seat. With neither this nor `playing`, only `link` is announced.
    open: bool = False
    host_name: str = ""
    rules: str = ""
    seated: int = 0
    wanted: int | None = None
    private: bool = False
    #: Link keys that we cannot reach and would like addresses for. Not announced.
    missing: frozenset[bytes] = frozenset()
    version: int = VERSION
    #: A host with no free seat, for which a latecomer can wait.
    playing: bool = False
    #: With `playing`: the lobby is full, or the game is over.
    between_games: bool = False

    def txt(self) -> dict[bytes, bytes]:
        """The pairs of its DNS-SD TXT record."""
        pairs = {"v": str(self.version), "link": self.link.hex()}
        if self.open or self.playing:
            pairs |= {
                # The first release lists every advert that has a name as an open table.
                "name" if self.open else "playing": self.host_name,
                "rules": self.rules[:MAX_RULES],
                "seated": str(self.seated),
                "wanted": str(self.wanted or 0),
                "private": str(int(self.private)),
            }
        if self.playing and self.between_games:
            pairs["between"] = "1"
        return {key.encode(): value.encode() for key, value in pairs.items()}

    @classmethod
    def read(cls, txt: Mapping[bytes, bytes | None]) -> "Advert":
        """Raises Malformed."""
        pairs = {key.lower(): (value or b"").decode(errors="replace") for key, value in txt.items()}

        def field(key: bytes, pattern: str) -> str:
            if not re.fullmatch(pattern, value := pairs.get(key, ""), re.DOTALL):
                raise Malformed(f"an advert without a usable {key.decode()}")
            return value

        version, link = (
            int(field(b"v", "[0-9]{1,5}")),
            bytes.fromhex(field(b"link", "[0-9a-f]{64}")),
        )
        is_open = b"name" in pairs
        if not is_open and b"playing" not in pairs:
            return cls(link, version=version)
        return cls(
            link,
            open=is_open,
            playing=not is_open,
            between_games=not is_open and pairs.get(b"between") == "1",
            host_name=field(b"name" if is_open else b"playing", f".{{1,{MAX_NAME}}}"),
            rules=field(b"rules", f".{{0,{MAX_RULES}}}"),
            seated=int(field(b"seated", f"[1-{MAX_SEATS}]")),
            wanted=int(field(b"wanted", f"[0-{MAX_SEATS}]")) or None,
            private=field(b"private", "[01]") == "1",
            version=version,
        )


class Beacon(Protocol):
    async def run(
        self,
        listening: Address,
        advert: Callable[[], Advert],
        found: Callable[[bytes, list[Address]], None],
    ) -> None:
        """Announce `advert()`, which changes, and report where missing keys are. Never raises."""
