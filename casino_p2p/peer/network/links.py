"""This process's links: keeping each in the state that `admit` gives it, and routing its frames."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import LinkError
from casino_p2p.net.faults import BrokenRule
from casino_p2p.net.frames import Frame
from casino_p2p.net.handshake import ReceivedHello
from casino_p2p.net.link import Link
from casino_p2p.peer.after_game.past_games import PastGames
from casino_p2p.peer.lobby.state import read_party
from casino_p2p.peer.network.admission import (
    MAX_QUEUE,
    MAX_WATCHERS,
    Admission,
    LinkState,
    Roster,
    admit,
)
from casino_p2p.peer.network.connections import Connections
from casino_p2p.peer.network.feed import EVENING, Feed
from casino_p2p.peer.phase import Phase, Step
from casino_p2p.record.encoding import array, blob, text, uint
from casino_p2p.record.setup import Seat
from casino_p2p.referee.faults import BadSetup, LinkFault
from casino_p2p.referee.game import is_key
from casino_p2p.rules.options import EXTENSIONS
from casino_p2p.store.journal_state import JournalState
from casino_p2p.text import printable

#: The most hashes in a `have`.
MAX_LOCATOR = 64
#: The most names in a `knows`, and the length of each.
MAX_KNOWN = 64
MAX_KNOWN_LENGTH = 32
#: Strangers who keep coming and going must not fill the disk.
MAX_QUEUE_CHANGES = 256


@dataclass(eq=False)
class Neighbour:
    """One link and its state. The link gives it each frame, and asks it for the next to send."""

    links: "Links"
    feed: Feed
    state: LinkState = LinkState.CATCHING_UP
    #: The seats that it has asked for while waiting.
    party: tuple[Seat, ...] = ()
    asked_to_wait: bool = False

    @property
    def link(self) -> Link:
        return self.feed.link

    @property
    def seats_wanted(self) -> int:
        """How many free seats it needs. A link that waits, and has not said, needs one."""
        if self.state is LinkState.ACTIVE:
            return 0
        return len(self.party) or 1

    async def on_frame(self, frame: Frame) -> None:
        await self.links.on_frame(self, frame)

    def next_frame(self) -> Frame | None:
        return self.feed.next_frame()


class Links:
    """All of a peer's links. The mesh and the gate ask it whom to dial and whom to let in."""

    def __init__(
        self,
        net: Connections,
        journal: JournalState,
        phase: Callable[[], Phase],
        advance: Callable[[Step | None], None],
    ) -> None:
        self._net = net
        self._journal = journal
        self._phase = phase
        self._advance = advance
        self.key, self.watching = net.key, net.watching
        #: Every link, whether it is active or not.
        self.neighbours: list[Neighbour] = []
        self._queue_changes = 0
        self.past = PastGames(journal)
        #: The games that we have left for a lobby.
        self.left_games: set[bytes] = set()

    @property
    def feeds(self) -> list[Feed]:
        """The feeds of the active links."""
        return [each.feed for each in self.neighbours if each.state is LinkState.ACTIVE]

    def _reevaluate(self) -> None:
        self._advance(None)

    def is_host(self, key: bytes) -> bool:
        """Return whether this is the link key of the process that opened the table."""
        if key == self.key:
            return self._journal.role in ("host", "play")
        return key in self._journal.given_addresses

    def without_evening(self) -> set[bytes]:
        """Return the link keys of the seated neighbours that do not support `EVENING`."""
        return {
            feed.link.key
            for feed in self.feeds
            if feed.link.role == "seat"
            and feed.their_locator is not None
            and EVENING not in feed.knows
        }

    def queue(self) -> tuple[str, ...]:
        """Return the names of the people who wait for a seat."""
        queued = (n for n in self._in_order() if n.state is LinkState.QUEUED and n.link.open)
        parties = {each.link.key: each.party for each in queued}
        return tuple(printable(seat.name) for party in parties.values() for seat in party)

    def _in_order(self) -> list[Neighbour]:
        """Return the neighbours with the stored queue first, so that no crash costs a place."""
        places = {key: place for place, key in enumerate(self._journal.queue)}
        return sorted(self.neighbours, key=lambda each: places.get(each.link.key, len(places)))

    def _store_queue(self, keys: Iterable[bytes]) -> None:
        queue = tuple(dict.fromkeys(keys))[-2 * MAX_QUEUE :]
        if queue != self._journal.queue and self._queue_changes < MAX_QUEUE_CHANGES:
            self._queue_changes += 1
            self._journal.write(["queue", queue], sync=True)

    def _leave_queue(self, key: bytes) -> None:
        self._store_queue(each for each in self._journal.queue if each != key)

    def review(self) -> None:
        """Decide on each link again, since the table may have changed."""
        for each in self._in_order():
            if each.link.open:
                self._place(each, each.seats_wanted)

    def has_room_for(self, feed: Feed, party: Sequence[Seat]) -> bool:
        """Return whether an active link may have these seats. If not, it is queued or closed."""
        neighbour = next(each for each in self.neighbours if each.feed is feed)
        return self._place(neighbour, len(party)) is LinkState.ACTIVE

    def _roster(self) -> Roster:
        roster, last = self._phase().roster(), self.past.last
        gone = self.past.finished.union(last.left_out if last else ())
        return replace(
            roster,
            barred={**roster.barred, **dict.fromkeys(gone, "moved-on")},
            we_host=self._journal.role == "host",
            returning=last.seated if last else frozenset(),
            owed=self.past.owed_older(),
            waiting={n.link.key for n in self.neighbours if n.state is not LinkState.ACTIVE},
            watchers=self._our_watchers(),
        )

    def _place(self, neighbour: Neighbour, seats: int) -> LinkState | None:
        """Admit, queue or close a link that wants this many seats, and return its new state."""
        link, was = neighbour.link, neighbour.state
        if self.watching:  # A watcher's only link is the one that it dialled.
            state, reason = Admission(LinkState.ACTIVE)
        else:
            role = "queue" if link.queues else link.role
            ready = was is not LinkState.CATCHING_UP
            state, reason = admit(self._roster(), link.key, role, seats, ready)
        if state is None:
            link.close(reason or "busy")
        elif state is LinkState.ACTIVE and was is not LinkState.ACTIVE:
            self._activate(neighbour)
        elif state is LinkState.QUEUED:
            if was is LinkState.ACTIVE:
                self._move(neighbour, state)
            if not neighbour.asked_to_wait:
                neighbour.asked_to_wait = True
                self._store_queue([*self._journal.queue, link.key])
                neighbour.feed.set_match(None)
                neighbour.feed.send_urgent("wait", ["wait", str(reason)])
        return state

    def _move(self, neighbour: Neighbour, state: LinkState) -> None:
        """Change a link's state, and put it at the end of the list."""
        self.neighbours.remove(neighbour)
        self.neighbours.append(neighbour)
        neighbour.state = state
        neighbour.party = ()
        neighbour.asked_to_wait = False

    def _activate(self, neighbour: Neighbour) -> None:
        phase, feed, party = self._phase(), neighbour.feed, neighbour.party
        self._move(neighbour, LinkState.ACTIVE)
        self._leave_queue(feed.link.key)
        feed.set_match(phase.match)
        phase.link_opened(feed, party)
        if self._our_watchers():
            self._send_watcher_count([feed] if feed.link.role == "seat" else self.feeds)

    def reopen(self) -> set[bytes]:
        """Make the last game's links inactive, and return the link keys that will come back."""
        active = (each for each in self.neighbours if each.state is LinkState.ACTIVE)
        seated = [each for each in active if each.link.role == "seat"]
        for each in seated:
            self._move(each, LinkState.CATCHING_UP)
            if each.feed.their_locator is not None:
                self._catch_up(each)
        return {each.link.key for each in seated if each.link.open and EVENING in each.feed.knows}

    def _catch_up(self, neighbour: Neighbour) -> None:
        """Handle a `have` on a link that is not active."""
        neighbour.state = (
            LinkState.CATCHING_UP if neighbour.feed.their_locator else LinkState.QUEUED
        )
        self.past.on_have(neighbour.feed)

    def close_inactive(self, reason: str) -> None:
        """End every link that is not active."""
        for each in self.neighbours:
            if each.state is not LinkState.ACTIVE:
                each.link.close(reason)

    def wake(self) -> None:
        """Make each active link look for something to send."""
        for feed in self.feeds:
            feed.link.wake()

    @property
    def watchers(self) -> int:
        """The number of watchers: our own count if we host, or else the host's."""
        return max([len(self._our_watchers()), *(feed.watchers for feed in self.feeds)])

    def _our_watchers(self) -> set[bytes]:
        links = (feed.link for feed in self.feeds)
        return {link.key for link in links if link.role == "watch" and not link.dialled}

    def _send_watcher_count(self, feeds: Sequence[Feed]) -> None:
        for feed in feeds:
            if feed.link.role == "seat":
                feed.send_urgent("watchers", ["watchers", len(self._our_watchers())])

    # The methods below are called by the mesh and the gate.

    def is_seated(self, key: bytes) -> bool:
        roster = self._roster()
        # At a private table, a guest in the lobby has the code and must show it again.
        return not roster.needs_code(key) or (key in roster.seated and not self._journal.code)

    def refusal(self, key: bytes, role: str) -> str | None:
        if not is_key(key) or key == self.key:
            return "fault"
        state, reason = admit(self._roster(), key, role)
        return None if state else reason

    def wants(self, key: bytes) -> bool:
        return self._phase().wants(key)

    def addresses_of(self, key: bytes) -> Sequence[Address]:
        return self._net.book.addresses_of(key)

    async def secret_for(self, server_hello: ReceivedHello) -> bytes | None:
        return await self._net.secret_for(server_hello)

    def link_opened(self, link: Link) -> Neighbour:
        neighbour = Neighbour(self, Feed(link))
        neighbour.feed.send_urgent("knows", ["knows", sorted([EVENING, *EXTENSIONS])])
        self.neighbours.append(neighbour)
        # The table may have filled, started or moved on while the welcome was on its way.
        self._place(neighbour, 1)
        self._reevaluate()
        return neighbour

    def link_ended(self, link: Link) -> None:
        watchers = self._our_watchers()
        self.neighbours[:] = [each for each in self.neighbours if each.link is not link]
        if link.goodbye and link.goodbye.cause == "left":
            self._leave_queue(link.key)
        if watchers != self._our_watchers():
            self._send_watcher_count(self.feeds)
        self._advance(self._phase().link_ended(link))

    def on_refused(self, key: bytes, error: LinkError) -> None:
        self._advance(self._phase().on_refused(key, error))

    async def on_frame(self, neighbour: Neighbour, frame: Frame) -> None:
        """Handle a frame, or pass it to the phase. Raises Malformed or BrokenRule."""
        feed, kind = neighbour.feed, frame[0]
        if kind == "have":
            _, hashes = array(frame, 2)
            feed.their_locator = [blob(item, 32) for item in array(hashes, most=MAX_LOCATOR)]
        elif kind == "knows" and feed.their_locator is None:
            names = array(array(frame, 2)[1], most=MAX_KNOWN)
            feed.knows = frozenset(text(name, MAX_KNOWN_LENGTH) for name in names)
        elif feed.link.role == "watch" and not self.watching:
            return  # Anything else from a watcher is ignored.
        elif kind == "watchers" and feed.link.key in self._journal.given_addresses:
            _, count = array(frame, 2)
            feed.watchers = uint(count, MAX_WATCHERS + 1)
        if neighbour.state is not LinkState.ACTIVE:
            self._on_inactive_frame(neighbour, frame)
            return
        try:
            step = await self._phase().on_frame(feed, frame)
        except (LinkFault, BadSetup) as fault:
            self._reevaluate()
            raise BrokenRule(fault.rule, fault.reason) from fault
        self._advance(step)

    def _on_inactive_frame(self, neighbour: Neighbour, frame: Frame) -> None:
        if frame[0] in ("sit", "party") and not neighbour.party:
            neighbour.party = read_party(frame, neighbour.link.key)
        elif frame[0] == "have":
            self._catch_up(neighbour)
        elif frame[0] == "note":
            self.past.on_note(neighbour.feed, frame)
        self._reevaluate()
