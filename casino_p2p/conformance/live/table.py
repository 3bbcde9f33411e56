"""The kit's side of a game: it plays every seat but the command's, and checks all that it hears."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from functools import partial
from itertools import count

import trio

from casino_p2p.conformance.live.trial import Trial
from casino_p2p.conformance.live.wire import Wire, shown
from casino_p2p.conformance.sitting import any_move
from casino_p2p.net.frames import Frame
from casino_p2p.peer.lobby import Picture
from casino_p2p.peer.notes import Done, read_message
from casino_p2p.record.encoding import Value, array, blob
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.record.signing import SigningKey
from casino_p2p.referee.faults import Refusal
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.standing import winners

HEARTBEAT_SECONDS = 4

Writer = Callable[[Keyholder, Referee, Sequence[Entry]], Entry]


def new_key() -> SigningKey:
    return SigningKey(os.urandom(32))


def new_holder() -> Keyholder:
    return Keyholder(os.urandom(32))


def honestly(me: Keyholder, referee: Referee, _record: Sequence[Entry]) -> Entry:
    assert referee.owed is not None
    moving = referee.owed.kind == "move"
    return me.write(referee, any_move(me.view(referee), referee.head) if moving else None)


@dataclass
class Link:
    """To the command, from the process with this key. `holders` are the seats that speak on it."""

    key: SigningKey
    holders: list[Keyholder]
    wire: Wire
    #: Hashes of the entries that our end has, and of those that the command sent on this wire.
    known: set[bytes] = field(default_factory=set)
    got: set[bytes] = field(default_factory=set)
    haves: list[list[bytes]] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    lobby: Picture | None = None
    sit: Frame | None = None


class Table(ABC):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        self.links: list[Link] = []
        self.record: list[Entry] = []
        #: The referee after each entry.
        self.referees: list[Referee] = []
        #: Hashes of the entries that we signed and that are no part of the record.
        self.offences: set[bytes] = set()
        #: The most bytes in one TLS record, on wires yet to be made.
        self.piece = 2**20
        self.note_numbers = count(1)

    @abstractmethod
    def opened(self, command: str) -> AbstractAsyncContextManager[None]:
        """The command runs for as long as this lasts."""

    @abstractmethod
    async def meet(self) -> Link:
        """Make a link, and go no further than the lobby."""

    @abstractmethod
    async def sit_down(self) -> None:
        """Go on until the game is set up."""

    @abstractmethod
    async def connect(self, key: SigningKey) -> Wire:
        """A wire that is past its handshake."""

    @property
    def referee(self) -> Referee:
        return self.referees[-1]

    @property
    def wires(self) -> list[Wire]:
        return [link.wire for link in self.links]

    @property
    def ours(self) -> dict[int, Keyholder]:
        return {me.seat(self.referee): me for link in self.links for me in link.holders}

    def link_of(self, me: Keyholder) -> Link:
        return next(link for link in self.links if me in link.holders)

    def have(self, length: int) -> Frame:
        """The shortest that is allowed."""
        ends = [self.record[length - 1].hash, self.record[0].hash] if length else []
        return ["have", list(dict.fromkeys(ends))]

    async def link_up(self, key: SigningKey, holders: list[Keyholder], wire: Wire) -> Link:
        self.links.append(link := Link(key, holders, wire))
        wire.pass_to(partial(self._hear, link))
        await wire.send(self.have(0))
        return link

    async def relink(self, link: Link, length: int | None = None, have: Frame = ()) -> None:
        """A new wire, on which we own to the first `length` entries, and send what it lacks."""
        wire = await self.connect(link.key)
        kept = self.record[:length]
        link.wire.pass_to(lambda _: None)
        link.wire, link.known = wire, {entry.hash for entry in kept}
        link.got, link.haves, link.notes = set(), [], []
        wire.pass_to(partial(self._hear, link))
        await wire.send(have or self.have(len(kept)))
        await self.trial.until(lambda: link.haves, "`have` on a new link (sync.have)", [wire])
        common = max((e.number for e in self.record if e.hash in link.haves[0]), default=-1)
        await wire.send(*(entry.as_item() for entry in kept[common + 1 :]))

    async def dropped(self, link: Link) -> None:
        """It must end this link, and play on over the next."""
        await self.trial.until(lambda: link.wire.ended, "it to end the link")
        await self.relink(link)
        await self.plays_on()

    def _hear(self, link: Link, frame: Frame) -> None:
        """Raises Malformed."""
        try:
            match frame[0]:
                case "have":
                    link.haves.append([blob(h, 32) for h in array(array(frame, 2)[1], most=64)])
                case "lobby":
                    link.lobby = Picture.read(frame)
                case "sit":
                    link.sit = frame
                case "entry":
                    self._hear_entry(link, Entry.read(*map(blob, array(frame, 3)[1:])))
                case "note":
                    note = Note.read(*map(blob, array(frame, 3)[1:]))
                    self.trial.require(self.record, "no note before the setup", note)
                    self.referee.game.check_note(note)
                    if isinstance(message := read_message(note), Done):
                        self._check_done(message)
                    link.notes.append(note)
        except Refusal as refusal:
            seen = f"one refused under {refusal.rule}: {refusal.reason}"
            raise self.trial.mismatch(f"a sound `{frame[0]!s}`", seen) from refusal

    def _check_done(self, done: Done) -> None:
        for referee in (referee for referee in self.referees if referee.head == done.head):
            expected = f"`done` with {shown(referee.settled)} as `settled` (end.done)"
            self.trial.require(done.settled == referee.settled, expected, shown(done.settled))

    def _hear_entry(self, link: Link, entry: Entry) -> None:
        seen = f"entry {entry.number} ({entry.kind} by seat {entry.seat})"
        if entry.hash not in self.offences and all(entry.hash != e.hash for e in self.record):
            if self.record:
                self.referee.game.check_entry_signature(entry)
            duped = entry.previous in self.offences
            self.trial.require(not duped, "it to catch the cheat", f"it played on, with {seen}")
            rival = any(entry.previous == e.previous for e in self.record)
            self.trial.require(not rival, "one entry in each place (sync.once)", f"another {seen}")
            self.accept(entry)
        in_order = entry.opens_a_game or entry.previous in link.known
        self.trial.require(in_order, "entries in order (sync.send)", f"a gap before {seen}")
        link.known.add(entry.hash)
        link.got.add(entry.hash)

    def accept(self, entry: Entry) -> None:
        self.referees.append(self.referee.accept(entry)[0] if self.record else Referee.open(entry))
        self.record.append(entry)

    async def caught_up(self, link: Link, referee: Referee) -> None:
        expected = f"entry {referee.length - 1} on every link (sync.send)"
        await self.trial.until(lambda: referee.head in link.known, expected, [link.wire])

    async def publish(self, link: Link, entry: Entry, *around: Frame) -> None:
        """The frames `around` it go before and after, in the same write."""
        self.accept(entry)
        link.known.add(entry.hash)
        await link.wire.send(*around, entry.as_item(), *around)

    async def step(self, write: Writer = honestly) -> None:
        """One more entry, ours or the command's."""
        referee, owed = self.referee, self.referee.owed
        assert owed is not None
        if me := self.ours.get(owed.seat):
            await self.caught_up(self.link_of(me), referee)
            await self.publish(self.link_of(me), write(me, referee, self.record))
        else:
            expected = f"entry {referee.length}, the {owed.kind} of its seat {owed.seat}"
            await self.trial.until(lambda: self.referee is not referee, expected, self.wires)

    async def play(self, enough: Callable[[], object] = lambda: False) -> None:
        while self.referee.owed and not enough():
            await self.step()

    async def our_turn(self, kind: str | None = None) -> tuple[Keyholder, Link]:
        """Play until one of our seats owes an entry, of this kind if one is given."""

        def owing() -> Keyholder | None:
            owed = self.referee.owed
            return self.ours.get(owed.seat) if owed and kind in (None, owed.kind) else None

        await self.play(owing)
        me = owing()
        assert me is not None, "scripts do not ask this late"
        await self.caught_up(self.link_of(me), self.referee)
        return me, self.link_of(me)

    async def plays_on(self) -> None:
        """Until it has signed on top of an entry that we have yet to send."""
        await self.our_turn()
        start = len(self.record)
        await self.play(lambda: any(entry.seat not in self.ours for entry in self.record[start:]))

    def note(self, me: Keyholder, kind: str, payload: Value) -> Note:
        game, number = self.referee.game.id, next(self.note_numbers)
        return Note.sign(me.key, game, me.seat(self.referee), number, kind, payload)

    def done(self, length: int | None = None) -> list[Value]:
        """The payload of `done`, for a record of so many entries."""
        referee = self.referees[:length][-1]
        return [referee.head, referee.settled]

    async def say(self, kind: str, payload: Value) -> None:
        """From each of our seats."""
        for link in self.links:
            await link.wire.send(*(self.note(me, kind, payload).as_item() for me in link.holders))

    async def keep_alive(self) -> None:
        while True:
            await trio.sleep(HEARTBEAT_SECONDS)
            for link in [link for link in self.links if not link.wire.ended]:
                seated = [me for me in link.holders if link.known and self._seats(me)]
                notes = [self.note(me, "here", [len(link.known), []]).as_item() for me in seated]
                await link.wire.send(*notes or [["ping"]])

    def _seats(self, me: Keyholder) -> bool:
        return me.seat_in(self.referee.game.setup) is not None

    async def ends(self, resigned: Sequence[int] = ()) -> None:
        """The game has stopped with nobody cheating, so it must report that and leave."""
        referee = self.referee
        if won := winners(referee, resigned):
            scores, head = referee.position.scores, referee.head.hex()
            await self.trial.line("game_end", scores=scores, winners=won, head=head)
        await self.say("done", self.done())
        await self.trial.exits(0 if won else 3)
        claimed = self.trial.lines.get("game_end")
        self.trial.require(won or not claimed, "no `game_end`, as nobody has won", claimed)
