"""Entries and notes between this process and its neighbours, once there is a game."""

from collections.abc import Callable

from casino_p2p.events import Left, LinkChanged, Offered, Said, printable
from casino_p2p.net.addresses import Address
from casino_p2p.net.frames import Frame
from casino_p2p.peer import sequel
from casino_p2p.peer.addressbook import AddressBook
from casino_p2p.peer.feed import Feed
from casino_p2p.peer.match import Match
from casino_p2p.peer.notes import (
    Board,
    Bye,
    Chat,
    Done,
    Here,
    Message,
    Offer,
    Resign,
    queue_slot,
    read_message,
)
from casino_p2p.peer.presence import Presence
from casino_p2p.peer.sitting import Sitting
from casino_p2p.record.encoding import Value, array, blob
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Plan
from casino_p2p.store.memory import Memory


class Exchange:
    """Made anew for each game."""

    def __init__(
        self,
        sitting: Sitting,
        memory: Memory,
        book: AddressBook,
        feeds: list[Feed],
        presence: Presence,
        next_number: Callable[[], int],
        before: "Exchange | None",
    ) -> None:
        assert sitting.match is not None
        self.match: Match = sitting.match
        self._sitting, self._memory, self._book, self._feeds = sitting, memory, book, feeds
        self.presence, self._next_number = presence, next_number
        game = self.match.game.id
        self.board = Board({seat: n for (g, seat), n in memory.heard.items() if g == game})
        #: Comings and goings are no longer told.
        self.quiet = False
        recalled = [item for _, item in memory.history if isinstance(item, Note)]
        notes_before = before.board.lasting.values() if before else recalled
        #: What a neighbour that is still in the game before needs, to take this one up.
        self._offers_before = [n for n in notes_before if n.kind == "offer" and n.game != game]
        follows, offers = self.match.game.setup.follows, self._offers_before
        self._game_before = follows.plan.game if follows else offers[0].game if offers else None
        self._told_offers: dict[int, Offer] = {}
        #: A setup may answer an offer of ours that we have since changed.
        self.our_offers: dict[Plan, Offer] = {}
        #: The heads that neighbours have reported in `have` frames, by link key.
        self._heads: dict[bytes, bytes] = {}
        for note in recalled:
            if note.game == game and (message := read_message(note)):
                self.board.admit(note, message)
                self._keep_if_our_offer(note, message)
                if isinstance(message, Done):
                    self.match.claims[note.seat] = message.settled

    def seats_of(self, key: bytes) -> tuple[int, ...]:
        return self.match.game.setup.seats_of(key)

    def align(self, feed: Feed, addresses: Callable[[], list[Address]]) -> None:
        """After a `have` from them, or a new game of ours."""
        if feed.theirs and feed.link.role == "seat":
            self._heads[feed.link.key] = feed.theirs[0]
        if self._sitting.seats and feed.start(self._game_before, self._offers_before):
            for slot, note in self.board.lasting.items():
                feed.send_note(slot, note)
            feed.send_note((min(self._sitting.seats), "here"), self._here(addresses()))
        if feed.theirs:
            feed.they_have(feed.theirs[0])

    def _sign(self, seat: int, kind: str, payload: Value) -> Note:
        key = self._sitting.seats[seat].holder.key
        return Note.sign(key, self.match.game.id, seat, self._next_number(), kind, payload)

    def _here(self, addresses: list[Address]) -> Note:
        return self._sign(min(self._sitting.seats), "here", [len(self.match.entries), addresses])

    def say_here(self, addresses: list[Address]) -> None:
        if self._sitting.seats and self._feeds:
            self._pass_on(self._here(addresses), None)

    def post(self, seat: int, kind: str, payload: Value) -> bool:
        """A note of our own. False if the others would ignore it as one too many."""
        note = self._sign(seat, kind, payload)
        message = read_message(note)
        assert message is not None
        return self._take(note, message, None)

    def hear_note(self, feed: Feed, frame: Frame) -> None:
        """Raises Malformed or LinkFault."""
        _, body, signature = array(frame, 3)
        note = Note.read(blob(body), blob(signature))
        # One from the game before or after may be on its way while the table changes over.
        if note.game == self.match.game.id and self.board.is_news(note):
            self.match.game.check_note(note)
            if message := read_message(note):
                self._take(note, message, feed)

    def _take(self, note: Note, message: Message, source: Feed | None) -> bool:
        first_done = isinstance(message, Done) and not self.confirmed(self.match.link_of(note.seat))
        if not self.board.admit(note, message):
            return False
        self._keep_if_our_offer(note, message)
        seat, key, announce = note.seat, self.match.link_of(note.seat), self._sitting.announce
        elsewhere = key in self.presence.up
        match message:
            case Chat(line):
                self._memory.write(["heard", note.game, seat, note.number])
                announce(Said(seat, printable(line)))
            case Here(length, addresses) if elsewhere and source:
                self.presence.heard(key, length)
                self._book.reported(key, addresses, source.link.connection.remote_host)
            case Here():
                self.presence.gone.discard(key)
            case Bye() if seat not in self._sitting.seats:
                self.presence.lost(key, said_bye=True)
                if not self.quiet and seat not in self.match.out:
                    announce(Left(seat, resigned=False))
            case Resign():
                self._sitting.resign(note)
            case Done(settled=settled) if seat not in self._sitting.seats:
                self.match.claims[seat] = settled
                if elsewhere and first_done and self.confirmed(key):
                    self._memory.write(note.as_item(), sync=True)
            case Offer() if source is None:
                # This also keeps the record that the offer speaks of.
                self._memory.write(note.as_item(), sync=True)
        self._pass_on(note, source)
        return True

    def _keep_if_our_offer(self, note: Note, message: Message) -> None:
        if isinstance(message, Offer) and note.seat in self._sitting.seats:
            self.our_offers[message.plan] = message

    def _pass_on(self, note: Note, source: Feed | None) -> None:
        author = self.match.link_of(note.seat)
        for feed in self._feeds:
            if feed is not source and feed.link.key != author:
                feed.send_note(queue_slot(note), note)

    def report_offers(self) -> None:
        """Those that stand, which one may come to do only some time after it arrived."""
        for seat, offer in self.board.offers.items():
            if self._told_offers.get(seat) != offer and sequel.stands(self.match, seat, offer):
                self._told_offers[seat] = offer
                self._sitting.announce(Offered(seat, offer.plan.without, offer.plan.bots))

    def report_presence(self) -> None:
        for key in self.presence.changes():
            for seat in () if self.quiet else self.seats_of(key):
                self._sitting.announce(LinkChanged(seat, self.presence.up[key]))

    def has_no_more(self, key: bytes) -> bool:
        """Whether this process has told us of a record that is no longer than ours."""
        ours = len(self.match.entries)
        told = self.presence.lengths.get(key, ours + 1) <= ours
        return told or self._heads.get(key) in self.match.numbers

    def confirmed(self, key: bytes) -> bool:
        """Whether this process is known to have stopped where we have, or need not be asked."""
        match, seats = self.match, self.seats_of(key)
        heads = [self.board.done[seat] for seat in seats if seat in self.board.done]
        if match.out.intersection(seats):
            return True
        if match.played_out and not match.cheat:
            return match.referee.head in (*heads, self._heads.get(key))
        return bool(heads)

    def we_want_more(self) -> bool:
        """Whether a seat here has a standing offer of another game."""
        mine = (item for item in self.board.offers.items() if item[0] in self._sitting.seats)
        return any(sequel.stands(self.match, seat, offer) for seat, offer in mine)

    def unconfirmed(self) -> list[bytes]:
        return [key for key in self.presence.up if not self.confirmed(key)]
