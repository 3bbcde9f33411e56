"""Which of the game's other processes can be reached, directly or through a neighbour."""

from collections.abc import Callable, Iterable

import trio

HERE_SECONDS = 5
FRESH_SECONDS = 16


class Presence:
    def __init__(self, others: Iterable[bytes], linked: Callable[[bytes], bool], up: bool) -> None:
        now = trio.current_time()
        self._linked = linked
        self.up = dict.fromkeys(others, up)
        self._heard = dict.fromkeys(self.up, now) if up else {}
        self._since = dict.fromkeys(self.up, now)
        #: They said that they were leaving.
        self.gone: set[bytes] = set()
        self._moved_on: set[bytes] = set()
        #: How long each has said that its record is.
        self.lengths: dict[bytes, int] = {}

    def heard(self, key: bytes, length: int) -> None:
        self._heard[key], self.lengths[key] = trio.current_time(), length
        self.gone.discard(key)

    def lost(self, key: bytes, said_bye: bool = False) -> None:
        self._heard.pop(key, None)
        if said_bye:
            self.gone.add(key)

    def turned_away(self, key: bytes) -> bool:
        """It says that it has carried on without us. True if nobody else can be reached."""
        self._moved_on.add(key)
        return not any(up for other, up in self.up.items() if other not in self._moved_on)

    def changes(self) -> list[bytes]:
        now, changed = trio.current_time(), []
        for key, was in self.up.items():
            fresh = key in self._heard and now - self._heard[key] < FRESH_SECONDS
            if (fresh or self._linked(key)) != was:
                self.up[key], self._since[key] = not was, now
                changed.append(key)
        return changed

    def seconds_down(self, key: bytes) -> float:
        return 0 if self.up.get(key, True) else trio.current_time() - self._since[key]
