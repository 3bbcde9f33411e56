"""This process's links: who is let in, and handing each frame to the present phase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import LinkError
from casino_p2p.net.faults import BrokenRule
from casino_p2p.net.frames import Frame
from casino_p2p.net.handshake import Greeting
from casino_p2p.net.link import Link
from casino_p2p.peer.connections import Connections
from casino_p2p.peer.feed import EVENING, Feed
from casino_p2p.peer.last_game import LastGame
from casino_p2p.peer.phase import Phase, Step
from casino_p2p.peer.waiting_links import WaitingLinks
from casino_p2p.record.encoding import array, blob, text, uint
from casino_p2p.referee.faults import BadSetup, LinkFault
from casino_p2p.referee.game import is_key
from casino_p2p.rules.options import EXTENSIONS
from casino_p2p.store.journal_state import JournalState

MAX_WATCHERS = 16
MAX_LOCATOR = MAX_KNOWN = 64


@dataclass
class _Talker:
    links: "Links"
    feed: Feed

    async def on_frame(self, frame: Frame) -> None:
        await self.links.on_frame(self.feed, frame)

    def next_frame(self) -> Frame | None:
        return self.feed.next_frame()


class Links:
    """The mesh's `Owner` and the gate's `Doorkeeper`. It asks the phase about all but watchers."""

    def __init__(
        self,
        net: Connections,
        journal: JournalState,
        phase: Callable[[], Phase],
        take: Callable[[Step | None], None],
    ) -> None:
        self._net, self._journal, self._phase, self._take = net, journal, phase, take
        self.key, self.watching = net.key, net.watching
        #: The links to those who are at the table. The rest are in `waiting`.
        self.feeds: list[Feed] = []
        self.waiting = WaitingLinks()
        #: The games that we have left for a lobby.
        self.past_games: set[bytes] = set()

    def _reevaluate(self) -> None:
        self._take(None)

    def is_host(self, key: bytes) -> bool:
        """Whether this is the process that opened the table."""
        return (
            self._journal.role in ("host", "play")
            if key == self.key
            else key in self._journal.given
        )

    def outdated(self) -> set[bytes]:
        """The neighbours with seats that have turned out not to know "An evening"."""
        heard = (f for f in self.feeds if f.link.role == "seat" and f.theirs is not None)
        return {feed.link.key for feed in heard if EVENING not in feed.knows}

    def turn_away(self, feed: Feed, refusal: str) -> None:
        """The link is kept waiting if it may be, and otherwise closed."""
        link = feed.link
        if not self.waiting.has_room(link.key, link.queues, refusal):
            return link.part(refusal)
        if feed in self.feeds:
            self.feeds.remove(feed)
            self.waiting.add(feed)
        self.waiting.ask_to_wait(feed, refusal)

    def let_in(self, feed: Feed) -> None:
        """Admit a waiting or a new link to the table."""
        phase = self._phase()
        self.waiting.remove(feed.link)
        self.feeds.append(feed)
        feed.follow(phase.match)
        phase.link_opened(feed)
        if self._our_watchers():
            self._send_watcher_count([feed] if feed.link.role == "seat" else self.feeds)

    def reopen(self, last: LastGame) -> set[bytes]:
        """Make the last game's seats wait. Returns the link keys that will come back."""
        self.waiting.last = last
        seated = [feed for feed in self.feeds if feed.link.role == "seat"]
        for feed in seated:
            self.feeds.remove(feed)
            self.waiting.add(feed)
            if feed.theirs is not None:
                self.waiting.show_the_way(feed)
        return {feed.link.key for feed in seated if feed.link.open and EVENING in feed.knows}

    def wake(self) -> None:
        """There may be something new to send."""
        for feed in self.feeds:
            feed.link.wake()

    @property
    def watchers(self) -> int:
        """How many are watching: by our own count if we host, and else by the host's word."""
        return max([len(self._our_watchers()), *(feed.watchers for feed in self.feeds)])

    def _our_watchers(self) -> set[bytes]:
        links = (feed.link for feed in self.feeds)
        return {link.key for link in links if link.role == "watch" and not link.dialled}

    def _send_watcher_count(self, feeds: Sequence[Feed]) -> None:
        for feed in feeds:
            if feed.link.role == "seat":
                feed.send_first("watchers", ["watchers", len(self._our_watchers())])

    # What the mesh and the gate ask.

    def is_seated(self, key: bytes) -> bool:
        return self._phase().is_seated(key) or self.waiting.expects(key) or self.waiting.bars(key)

    def refusal(self, key: bytes, role: str) -> str | None:
        if not is_key(key) or key == self.key:
            return "fault"
        if role != "watch":
            refusal = "moved-on" if self.waiting.bars(key) else self._phase().refusal(key)
            queues = role == "queue" and self._journal.role == "host"
            return None if self.waiting.has_room(key, queues, refusal) else refusal
        if self._journal.role != "host":
            return "not-host"
        if not self._phase().allows_watchers():
            return "no-watchers"
        return "watchers-full" if len(self._our_watchers() - {key}) >= MAX_WATCHERS else None

    def wants(self, key: bytes) -> bool:
        return self._phase().wants(key)

    def addresses_of(self, key: bytes) -> Sequence[Address]:
        return self._net.book.addresses_of(key)

    async def secret_for(self, greeting: Greeting) -> bytes | None:
        return await self._net.secret_for(greeting)

    def link_opened(self, link: Link) -> _Talker:
        feed, phase = Feed(link), self._phase()
        feed.send_first("knows", ["knows", sorted([EVENING, *EXTENSIONS])])
        # The table may have filled, started or moved on while the welcome was on its way.
        in_question = not link.dialled or (phase.match and not self.watching) or self.waiting.last
        refusal = in_question and self.refusal(link.key, "queue" if link.queues else link.role)
        returning = self.waiting.expects(link.key) and not phase.match
        if refusal:
            link.part(refusal)
        elif in_question and link.role == "seat" and (returning or phase.refusal(link.key)):
            self.waiting.add(feed)
        else:
            self.let_in(feed)
        self._reevaluate()
        return _Talker(self, feed)

    def link_ended(self, link: Link) -> None:
        watchers = self._our_watchers()
        self.waiting.remove(link)
        self.feeds[:] = [feed for feed in self.feeds if feed.link is not link]
        if watchers != self._our_watchers():
            self._send_watcher_count(self.feeds)
        self._take(self._phase().link_ended(link))

    def turned_away(self, key: bytes, error: LinkError) -> None:
        self._take(self._phase().turned_away(key, error))

    async def on_frame(self, feed: Feed, frame: Frame) -> None:
        """Raises Malformed."""
        if frame[0] == "have":
            hashes = array(array(frame, 2)[1], most=MAX_LOCATOR)
            feed.theirs = [blob(item, 32) for item in hashes]
        elif frame[0] == "knows" and feed.theirs is None:
            names = array(array(frame, 2)[1], most=MAX_KNOWN)
            feed.knows = frozenset(text(name, 32) for name in names)
        elif feed.link.role == "watch" and not self.watching:
            return
        elif frame[0] == "watchers" and feed.link.key in self._journal.given:
            feed.watchers = uint(array(frame, 2)[1], MAX_WATCHERS + 1)
        if feed in self.waiting.parties:
            self.waiting.on_frame(feed, frame)
            return self._reevaluate()
        try:
            step = await self._phase().on_frame(feed, frame)
        except (LinkFault, BadSetup) as fault:
            self._reevaluate()
            raise BrokenRule(fault.rule, fault.reason) from fault
        self._take(step)
