"""Who may link with this process, and where each of their frames goes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count

import trio

from casino_p2p.events import Notice, TableError, Tell
from casino_p2p.net.addresses import MAX_ADDRESSES, Address
from casino_p2p.net.codes import stretch
from casino_p2p.net.errors import LinkError
from casino_p2p.net.frames import Frame
from casino_p2p.net.handshake import Greeting, has_no_code
from casino_p2p.net.link import Link
from casino_p2p.net.mesh import Mesh
from casino_p2p.net.transport import Listener
from casino_p2p.peer.addressbook import AddressBook
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.feed import Feed
from casino_p2p.peer.match import Match
from casino_p2p.peer.presence import Presence
from casino_p2p.peer.seating import Hosting, Visiting, check_first_game
from casino_p2p.peer.sequel import check_sequel
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.world import Settings, World
from casino_p2p.record.encoding import Malformed, array, blob
from casino_p2p.record.entry import Entry
from casino_p2p.record.signing import SigningKey
from casino_p2p.referee.faults import BadSetup, LinkFault
from casino_p2p.referee.game import is_key, read_entry
from casino_p2p.store.memory import Memory

MAX_WATCHERS = 16
MAX_LOCATOR = 64
#: A watcher saves each game that it is shown, and a host can make setups by the thousand.
WATCHED_GAME_SECONDS = 2
#: Goodbyes and errors after which dialling the host again would only bring the same.
FINAL = {"left", "full", "started", "removed", "code", "impostor", "version", "fault", "not-host"}
FINAL |= {"no-watchers", "watchers-full", "moved-on"}


@dataclass
class _Talker:
    board: "Switchboard"
    feed: Feed

    async def hear(self, frame: Frame) -> None:
        await self.board.hear(self.feed, frame)

    def next_frame(self) -> Frame | None:
        return self.feed.next_frame()


class Switchboard:
    def __init__(
        self,
        world: World,
        settings: Settings,
        memory: Memory,
        sitting: Sitting,
        tell: Tell,
        nursery: trio.Nursery,
        changed: Callable[[], None],
        give_up: Callable[[TableError], None],
    ) -> None:
        self._world, self._memory, self._sitting = world, memory, sitting
        self._tell, self._changed, self._give_up = tell, changed, give_up
        self.key = SigningKey(memory.link_secret)
        self.watching = memory.role == "watch"
        role = "watch" if self.watching else "seat"
        self.mesh = Mesh(world.network, self.key, role, self, nursery) if world.network else None
        self.book = AddressBook(memory, settings.peers, self._seek)
        self.feeds: list[Feed] = []
        self.listener: Listener | None = None
        self.seating: Hosting | Visiting | None = None
        self.exchange: Exchange | None = None
        #: Link keys of an earlier game that the present one left behind.
        self._left_behind: set[bytes] = set()
        self._secrets: dict[bytes, bytes] = {}
        # Note numbers must rise across restarts, even if the clock or the journal went back.
        epoch = max(memory.note_epoch + 1, int(world.wall_clock()))
        memory.write(["epoch", epoch], sync=True)
        self._note_numbers = count(epoch << 24)

    def linked(self, key: bytes) -> bool:
        return self.mesh is not None and self.mesh.linked(key)

    def addresses(self) -> list[Address]:
        if self.listener is None:
            return []
        hosts = self.listener.reachable_at()[:MAX_ADDRESSES]
        return [Address(host, self.listener.address.port) for host, _ in hosts]

    def adopt(self, match: Match) -> None:
        offers = []
        if self.exchange:
            self.exchange.report_offers()
            offers = self.exchange.board.lasting_of("offer")
        self._sitting.begin(match, offers)
        self._sitting.caught_up = not self._memory.damaged
        self.enter_game(up=True)
        self._changed()

    def enter_game(self, up: bool) -> None:
        """The sitting has a new game, agreed just now (`up`) or read from the journal."""
        assert self._sitting.match is not None
        links = [seat.link for seat in self._sitting.match.game.setup.seats]
        others = [] if self.watching else [key for key in links if key != self.key.public]
        if not self.watching:
            self._left_behind = set(self.book.known()).difference(links)
            self._left_behind |= set(self.exchange.presence.up if self.exchange else ()) - {*links}
        presence = Presence(others, self.linked, up)
        numbers = partial(next, self._note_numbers)
        self.seating = None
        self.exchange = Exchange(
            self._sitting, self._memory, self.book, self.feeds, presence, numbers, self.exchange
        )
        for feed in self.feeds:
            if feed.link.role == "seat" and (refusal := self.refusal(feed.link.key, "seat")):
                feed.link.part(refusal)
            else:
                feed.follow(self._sitting.match)
                self.exchange.align(feed, self.addresses)
        for key in others:
            self._seek(key)
        self._sitting.wake()

    def _seek(self, key: bytes) -> None:
        if self.mesh:
            self.mesh.seek(key)

    def seek_known(self) -> None:
        for key in self.book.known():
            self._seek(key)

    def is_seated(self, key: bytes) -> bool:
        if self.exchange:
            return bool(self.exchange.seats_of(key)) or key in self._left_behind
        return not isinstance(self.seating, Hosting) and key in self.book.known()

    def refusal(self, key: bytes, role: str) -> str | None:
        if not is_key(key) or key == self.key.public:
            return "fault"
        if role == "watch":
            return self._watcher_refusal(key)
        if isinstance(self.seating, Hosting):
            return self.seating.lobby.refusal(key)
        if key in self._left_behind:
            return "moved-on"
        return None if self.is_seated(key) else "started" if self.exchange else "not-host"

    def _watcher_refusal(self, key: bytes) -> str | None:
        if self._memory.role != "host":
            return "not-host"
        if isinstance(self.seating, Hosting):
            allowed = self.seating.lobby.picture.watchers
        else:
            allowed = self.exchange is not None and self.exchange.match.game.setup.watchers
        watchers = {feed.link.key for feed in self.feeds if feed.link.role == "watch"} - {key}
        full = len(watchers) >= MAX_WATCHERS
        return "no-watchers" if not allowed else "watchers-full" if full else None

    def wants(self, key: bytes) -> bool:
        if self.exchange is None or self.watching:
            return True
        presence = self.exchange.presence
        parted = self.exchange.match.stopped and key in presence.gone
        return key in presence.up and not parted

    def addresses_of(self, key: bytes) -> Sequence[Address]:
        return self.book.addresses_of(key)

    async def secret_for(self, greeting: Greeting) -> bytes | None:
        """Once there is a game, a seat's link key is all that it needs."""
        code, host = self._memory.code, greeting.connection.listener_key
        if not code or host not in self._memory.given or (self.exchange and not self.watching):
            return None
        if not greeting.private:
            raise has_no_code()
        if host not in self._secrets:
            self._secrets[host] = await self._world.compute(partial(stretch, code, host))
        return self._secrets[host]

    def link_opened(self, link: Link) -> _Talker:
        feed = Feed(link)
        # The table may have filled, started or moved on while the welcome was on its way.
        in_question = not link.dialled or link.key in self._left_behind
        if in_question and (refusal := self.refusal(link.key, link.role)):
            link.part(refusal)
        self.feeds.append(feed)
        if link.open:
            feed.follow(self._sitting.match)
            if self.seating:
                self.seating.link_opened(feed)
        self._changed()
        return _Talker(self, feed)

    def link_ended(self, link: Link) -> None:
        self.feeds[:] = [feed for feed in self.feeds if feed.link is not link]
        # A host that leaves without a word of a lobby may have a game with us in it.
        in_doubt = isinstance(self.seating, Visiting) and not self.seating.sees_lobby
        if link.goodbye and link.dialled and not (in_doubt and link.goodbye.cause == "left"):
            self.turned_away(link.key, link.goodbye)
        if not self.linked(link.key):
            if self.seating and link.role == "seat":
                self.seating.link_lost(link.key)
            elif self.exchange and link.role == "seat":
                self.exchange.presence.lost(link.key)
                self.exchange.say_here(self.addresses())
        self._changed()

    def turned_away(self, key: bytes, error: LinkError) -> None:
        if self.exchange is None:
            final = error.cause in FINAL
        else:  # one seat's word is not enough to make us leave the others
            final = error.cause == "moved-on" and self.exchange.presence.turned_away(key)
        if final:
            self._give_up(TableError(str(error)))

    async def hear(self, feed: Feed, frame: Frame) -> None:
        """Raises Malformed."""
        try:
            await self._dispatch(feed, frame)
        except LinkFault as fault:
            raise Malformed(fault.reason) from fault
        except BadSetup as fault:
            if self.exchange is None and self.seating and not self._memory.damaged:
                advice = "Install the same casino as the host, or ask for another table."
                self._give_up(TableError(f"Not sitting down: the table has {fault}. {advice}"))
            raise Malformed(fault.reason) from fault
        self._changed()

    async def _dispatch(self, feed: Feed, frame: Frame) -> None:
        exchange = self.exchange
        if frame[0] == "have":
            hashes = array(array(frame, 2)[1], most=MAX_LOCATOR)
            feed.theirs = [blob(item, 32) for item in hashes]
            if exchange:
                exchange.align(feed, self.addresses)
        elif feed.link.role == "watch" and not self.watching:
            return
        elif frame[0] == "entry":
            _, body, signature = array(frame, 3)
            await self._hear_entry(feed, read_entry(blob(body), blob(signature)))
        elif frame[0] == "note" and exchange:
            exchange.hear_note(feed, frame)
        elif self.seating:
            self.seating.hear(feed, frame)

    async def _hear_entry(self, feed: Feed, entry: Entry) -> None:
        match = self._sitting.match
        if isinstance(self.seating, Hosting):
            raise Malformed("an entry before the game")
        if match and entry.hash in match.numbers:
            feed.they_have(entry.hash)
        elif entry.opens_a_game:
            if self.watching and match:
                await trio.sleep(WATCHED_GAME_SECONDS)
            self._consider(Match(entry), feed)
        elif match is None:
            raise Malformed("an entry before its setup")
        # What they sent before hearing that the table had changed over is nobody's fault.
        elif not feed.theirs or feed.theirs[-1] == match.game.id:
            await self._sitting.receive(entry, partial(feed.they_have, entry.hash))

    def _consider(self, match: Match, feed: Feed) -> None:
        """Raises BadSetup."""
        if isinstance(self.seating, Visiting):
            self.seating.check(match, feed.link.key)
        if not self.watching:
            seats = self._sitting.seats_in(match)
            if not seats or tuple(seats) != match.game.setup.seats_of(self.key.public):
                raise BadSetup("lobby.seat", "no seat for us, or others' seats on our link")
            if old := self.exchange:
                check_sequel(old.match, match, old.board.offers, old.our_offers)
            elif not self._memory.damaged:
                check_first_game(match, self._memory.given)
        elif self.exchange and not (self.exchange.match.stopped or match.game.setup.follows):
            self._tell(Notice("The host has set up another game in the middle of this one."))
        self.adopt(match)
