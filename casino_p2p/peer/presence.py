"""What we know of the game's other processes: which can be reached, and how far each has got."""

from dataclasses import dataclass

import trio

HERE_SECONDS = 5
FRESH_SECONDS = 16


@dataclass
class RemotePeer:
    """One other process. A new game takes it to be there, and a resumed one does not."""

    up: bool
    #: When `up` last changed, and when a `here` last came.
    since: float
    heard: float | None
    #: The neighbour that relays for it, while we have no link of our own.
    through: bytes | None
    #: It said that it was leaving, or that it has carried on without us.
    gone: bool = False
    moved_on: bool = False
    #: Its record's length, by its last `here`, and head, by its last `have`.
    length: int | None = None
    head: bytes | None = None

    def says_here(self, length: int, through: bytes | None) -> None:
        """A fresh `here`, brought by this neighbour or by a link of our own."""
        self.heard = trio.current_time()
        self.length, self.through = length, through
        self.gone = self.moved_on = False

    def changes(self, linked: bool) -> bool:
        """Bring `up` up to date. True if that changed it."""
        now = trio.current_time()
        up = linked or (self.heard is not None and now - self.heard < FRESH_SECONDS)
        if linked:
            self.through = None
        if up == self.up:
            return False
        self.up, self.since = up, now
        return True

    @property
    def seconds_down(self) -> float:
        """0 while it can be reached."""
        return 0 if self.up else trio.current_time() - self.since
