"""The host's links to those who are not at the table: latecomers, and seats on their way back."""

from casino_p2p.net.frames import Frame
from casino_p2p.net.link import Link
from casino_p2p.peer.feed import EVENING, Feed
from casino_p2p.peer.last_game import LastGame
from casino_p2p.peer.lobby import read_party
from casino_p2p.record.setup import Seat
from casino_p2p.text import printable

MAX_QUEUE = 8
#: The refusals that time can mend.
WAITS = ("started", "full")


class WaitingLinks:
    """Nothing of the present game or lobby is sent on these links, or taken from them."""

    def __init__(self) -> None:
        self.last: LastGame | None = None
        #: In order of arrival, each with the seats that it has asked for.
        self.parties: dict[Feed, tuple[Seat, ...]] = {}
        self._told_to_wait: set[Feed] = set()

    def expects(self, key: bytes) -> bool:
        """Whether it played in the last game, and so may need the end of that."""
        return self.last is not None and key in self.last.seated

    def bars(self, key: bytes) -> bool:
        """Whether the last game was carried on without it."""
        return self.last is not None and key in self.last.left_out

    def has_room(self, key: bytes, queues: bool, refusal: str | None) -> bool:
        """Whether one who is refused for this reason may wait here instead."""
        others = {feed.link.key for feed in self.parties} - {key}
        return refusal in WAITS and (self.expects(key) or (queues and len(others) < MAX_QUEUE))

    def add(self, feed: Feed) -> None:
        """At the end of the queue."""
        self.parties[feed] = ()

    def remove(self, link: Link) -> bool:
        """False if it was not here."""
        found = [feed for feed in self.parties if feed.link is link]
        for feed in found:
            del self.parties[feed]
            self._told_to_wait.discard(feed)
        return bool(found)

    def ready(self) -> list[Feed]:
        """Those that have no game, and so are ready for a lobby."""
        return [feed for feed in self.parties if feed.theirs == [] and feed.link.open]

    def names(self) -> tuple[str, ...]:
        """Of the people in the queue."""
        parties = {feed.link.key: self.parties[feed] for feed in self.ready()}
        return tuple(printable(seat.name) for party in parties.values() for seat in party)

    def ask_to_wait(self, feed: Feed, reason: str) -> None:
        """Once for each time that it is put here."""
        if feed not in self._told_to_wait:
            self._told_to_wait.add(feed)
            feed.follow(None)
            feed.send_first("wait", ["wait", reason])

    def on_frame(self, feed: Feed, frame: Frame) -> None:
        """Raises Malformed."""
        if frame[0] in ("sit", "party") and not self.parties[feed]:
            self.parties[feed] = read_party(frame, feed.link.key)
        elif frame[0] == "have":
            self.show_the_way(feed)

    def show_the_way(self, feed: Feed) -> None:
        """Bring one that is still in a game to its end, and to the news of the lobby."""
        last, key = self.last, feed.link.key
        welcome = not (last and key in last.seated - last.welcome)
        if last and key in last.seated and feed.theirs and feed.game == last.chain[0]:
            for number, frame in enumerate(() if feed.started else last.answer(feed.theirs)):
                feed.send_first(("last game", number), frame)
            welcome &= EVENING in feed.knows
        elif feed.theirs:
            welcome = False
        if not welcome:
            feed.link.part("moved-on")
