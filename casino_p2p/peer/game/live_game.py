"""One game in this process. Each entry is judged, journalled and announced, in that order."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial

import trio

from casino_p2p.events import DealEnded, GameEnded, Left, Notice, Tally
from casino_p2p.messages import message
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game.announcer import Announcer
from casino_p2p.peer.game.match import Accepted, Match
from casino_p2p.peer.game.notes import Notes
from casino_p2p.peer.game.presence import RemotePeer
from casino_p2p.peer.game.seats import local_seats
from casino_p2p.peer.game.summary import summary_of
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import BadSetup, LinkFault
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.shuffling import VerifiedShuffle

UNDONE = message("The move is taken back. This game will not count in the standings.")

MAX_ROLLED_BACK = 8
#: The record file is rewritten after each of this many first deals. After those it is rewritten
#: only once it has grown by the factor below, since the journal holds everything anyway.
ALWAYS_SAVED_DEALS = 4
RECORD_GROWTH = 1.5


def _remote_peers(match: Match, own_key: bytes) -> dict[bytes, RemotePeer]:
    """Return the game's other processes. Until we link to one, seat 0 relays for it."""
    now, host = trio.current_time(), match.link_of(0)
    others = {}
    for seat in match.game.setup.seats:
        if seat.link != own_key:
            relay = None if host in (seat.link, own_key) else host
            others[seat.link] = RemotePeer(up=True, since=now, heard=now, through=relay)
    return others


class LiveGame:
    """A `Match`, with our seats in it, what the others have said, and its place on the disk.

    Other modules read its attributes, and change them only through its methods.
    """

    def __init__(
        self, context: PeerContext, match: Match, previous: "LiveGame | None" = None
    ) -> None:
        self._context = context
        self._journal = journal = context.journal
        self.match = match
        setup, game_id = match.game.setup, match.game.id
        self.seats = local_seats(setup, journal.seeds, context.settings.auto)
        #: The seats of the people at this computer. A watcher has none.
        self.people = tuple(seat.number for seat in self.seats.values() if seat.is_person)
        last_chats = journal.last_chat_numbers.items()
        self.notes = Notes({seat: number for (game, seat), number in last_chats if game == game_id})
        self.announcer = Announcer(context, match, self.seats)
        #: Whether seat 0 still belongs to the process that opened the table.
        self.has_host = context.links.is_host(match.link_of(0))
        #: The game's other processes, by link key.
        self.others = _remote_peers(match, context.links.key)
        #: The processes of earlier games that have no seat in this one.
        self.left_out: set[bytes] = set(context.net.book.known())
        if previous:
            self.left_out.update(previous.left_out, previous.others)
        self.left_out.difference_update(self.others)
        #: The offers that a neighbour in the previous game needs before it can accept this one.
        self.offers_before: Sequence[Note] = previous.notes.of_kind("offer") if previous else []
        #: The game that we would roll back to, for as long as this one is provisional.
        self.before = previous if setup.follows and self.seats else None
        #: The ids of the following games that were rolled back.
        self.rolled_back: deque[bytes] = deque(maxlen=MAX_ROLLED_BACK)
        #: Entries that our own files hold, but that do not follow on from the head.
        self.orphan_entries: list[Entry] = []
        #: False after a resume, until we know that no other seat has more of the record.
        self.caught_up = True
        #: Set while another game has taken its place, or we are leaving. It then takes no entry.
        self.frozen = False
        #: What its summary says where the record cannot: "called off" or "left out".
        self.fate: str | None = None
        #: The user resumed it after its host had gone to the lobby, so we do not follow the host.
        self.set_aside = False
        #: When the record last grew.
        self.moved_at = trio.current_time()
        self.record_path = ""
        #: The winners in the game's `GameEnded`, or in the latest correction to that.
        self.announced_winners: tuple[int, ...] | None = None
        self._shuffle_before_ours: Entry | None = None
        self._given_hints = previous.hinted_names if previous else frozenset[str]()
        #: The referee and the announcer's mark before each move by a person in the open deal.
        self._undo_points: list[tuple[Referee, int]] = []
        #: Whether a move was taken back in this game, or in one that it carries on.
        self._undone: bool = game_id in journal.undone
        if previous and setup.follows and previous._undone:
            self._undone = True
        #: How many entries the record file has.
        self._saved_length = 0
        self._judging = trio.Lock()
        if previous:
            with suppress(BadSetup):  # It is a rematch, or a watcher missed the old game's end.
                match.follow_on(previous.match)
        self.announcer.record(match.game.started())

    @property
    def hinted_names(self) -> frozenset[str]:
        """The names of the `hinted` seats, which stay valid when seats change places."""
        return frozenset(self.match.game.setup.seats[seat].name for seat in self.hinted)

    @property
    def hinted(self) -> tuple[int, ...]:
        """The seats with hints of their own: as seat 0 last said, or else as before this game."""
        if self.notes.hinted is not None:
            return self.notes.hinted
        seats = enumerate(self.match.game.setup.seats)
        return tuple(number for number, seat in seats if seat.name in self._given_hints)

    def begin(
        self, previous: "LiveGame | None" = None, hinted: frozenset[str] = frozenset()
    ) -> "LiveGame":
        """Save and announce a game that has just been agreed to."""
        self._given_hints |= hinted
        setup = self.match.entries[0].as_item()
        follows = self.match.game.setup.follows
        if previous:
            # If the journal is an older copy, we may have played in this game before.
            if self._journal.resumed:
                self.await_reports()
            previous.freeze()
            previous.save("carried on" if follows else None)
        if previous and not follows:
            self._context.links.past.retire_last()
            offers = (offer.as_item() for offer in self.offers_before)
            seeds = [seat.seed for seat in self.seats.values()]
            # No other file or seat has the setup yet, so keep two copies apart, against damage.
            self._journal.start_over(seeds, setup, *offers, setup)
        else:
            self._journal.write(setup, sync=True)
        self._write_record()
        self.announcer.start(past=False)
        return self

    def restore(self, entries: Iterable[Entry], offers_before: Sequence[Note] | None) -> None:
        """Take what our files hold of this game. `adopt_orphans` then judges the entries."""
        self.orphan_entries += entries
        self.set_aside = self.notes.reopened is not None
        if offers_before is not None:
            self.offers_before = offers_before

    def await_reports(self) -> None:
        """Sign nothing until the others have said how much they hold."""
        self.caught_up = False

    def reset_presence(self) -> None:
        """Assume nothing of the others: neither that they are there, nor how much they hold."""
        self.await_reports()
        for other in self.others.values():
            other.forget()

    def check_caught_up(self) -> None:
        """Set `caught_up`, once every other machine has reported no more than we hold."""
        if not self.caught_up:
            # Any one of them may hold an entry of ours that we and the rest lack.
            self.caught_up = all(each.has_no_more_than(self.match) for each in self.others.values())

    def make_final(self) -> None:
        """Rule out a roll-back, now that every seat that stays has committed."""
        self.before = None

    def note_rolled_back(self, game: bytes) -> None:
        """Remember a following game that will never be played."""
        self.rolled_back.append(game)

    def roll_back(self) -> "LiveGame":
        """Give up this provisional game, and return the one before."""
        old = self.before
        assert old is not None
        self.frozen = True
        old.frozen = False
        old.note_rolled_back(self.match.game.id)
        self.save("called off")
        self._journal.write(old.match.entries[0].as_item(), sync=True)
        old.replay_events()
        return old

    @property
    def can_undo(self) -> bool:
        """Whether a move can be taken back. That needs a game whose entries nobody else holds."""
        if self._journal.role != "play" or self._context.settings.auto:
            return False
        return bool(self._undo_points) and not (self.match.stopped or self.orphan_entries)

    def undo(self) -> "LiveGame":
        """Go back to before the last move that a person made, and announce the game again."""
        referee, mark = self._undo_points.pop()
        self._undone = True
        self._journal.write(["undone", self.match.game.id], sync=True)
        removed = self.match.truncate(referee)
        # The record goes first, since a resume would restore whatever only the record held.
        self.save()
        self._journal.remove(removed)
        self.announcer.rewind(mark)
        self.announcer.send(Notice(UNDONE))
        self.announcer.start(past=True)
        return self

    def journal_reopening(self) -> None:
        """Keep the host's `reopen`, so that joining its table no longer picks this game."""
        if not self._journal.reopening_notes(self.match.game.id):
            notes = self.notes.of_kind("reopen")
            self._journal.write(*(note.as_item() for note in notes), sync=True)

    def freeze(self) -> None:
        """Take no more entries."""
        self.frozen = True

    def set_fate(self, fate: str | None) -> None:
        """Note how the game ended for us, where its record cannot show that."""
        self.fate = fate

    def replay_events(self) -> None:
        """Announce the game so far as past, on resuming it or on going back to it."""
        self._write_record()
        self.announcer.start(past=True)

    def announce_winners(self) -> bool:
        """Send `GameEnded` once. Return True if it was sent earlier with other winners."""
        match, earlier = self.match, self.announced_winners
        if earlier is None and not match.winners:
            return False
        self.announced_winners = match.winners
        if earlier is None:
            scores = match.referee.position.scores
            head = match.referee.head.hex()
            tally = tuple(Tally(*row) for row in self._context.world.tally())
            forfeit = not match.played_out
            joined = self._context.journal.role in ("join", "watch")
            self.announcer.record(GameEnded(scores, match.winners, head, forfeit, tally, joined))
        return earlier not in (None, match.winners)

    def take_shuffle_before_ours(self) -> Entry | None:
        """Return, once, another seat's shuffle that is being judged, if ours comes next."""
        entry = self._shuffle_before_ours
        self._shuffle_before_ours = None
        return entry

    async def receive(self, entry: Entry, on_accepted: Callable[[], None] = lambda: None) -> None:
        """Judge an entry, and add it if it is sound. Raises LinkFault.

        `on_accepted` is called before any link can send the entry on.
        """
        async with self._judging:
            try:
                if self._is_shuffle_before_ours(entry):
                    self._shuffle_before_ours = entry
                    self._context.reevaluate()
                if await self._judge(entry, stored=False):
                    on_accepted()
            finally:
                self._shuffle_before_ours = None
            await self._adopt_orphans()

    def _is_shuffle_before_ours(self, entry: Entry) -> bool:
        referee = self.match.referee
        due = entry.previous == referee.head and referee.owed == (entry.seat, "shuffle")
        return due and entry.seat + 1 in self.seats and self.caught_up and not self.match.stopped

    async def adopt_orphans(self, on_judged: Callable[[], None] = lambda: None) -> None:
        """Judge each orphan entry whose predecessor is now in the record."""
        async with self._judging:
            await self._adopt_orphans(on_judged)

    async def _adopt_orphans(self, on_judged: Callable[[], None] = lambda: None) -> None:
        while not self.frozen:
            entry = self._next_orphan()
            if entry is None:
                return
            with suppress(LinkFault):
                await self._judge(entry, stored=True)
            if not self.frozen:
                self.orphan_entries.remove(entry)
            on_judged()

    def _next_orphan(self) -> Entry | None:
        """Return an orphan that follows the head, or else one that follows an earlier entry."""
        for entry in self.orphan_entries:
            if entry.previous == self.match.referee.head:
                return entry
        for entry in self.orphan_entries:
            if entry.previous in self.match.numbers:
                return entry
        return None

    async def _judge(self, entry: Entry, stored: bool) -> bool:
        """Return whether the entry was added. `stored` means that the journal has it already."""
        verdict = await self._context.world.compute(partial(self.match.judge, entry))
        if self.frozen or verdict is None:
            return False
        if isinstance(verdict, Accepted):
            self._extend(entry, verdict, stored)
            return True
        if not stored:
            self._journal.write(["fault", entry.body, entry.signature], sync=True)
        self.match.fault = entry
        self.match.cheat = verdict
        self.save()
        return False

    async def add_own(
        self, referee: Referee, write: Callable[[], Entry], checked: VerifiedShuffle | None = None
    ) -> None:
        """Write and add an entry of ours. The referee judges it too, so no fault is ever sent."""

        def write_and_judge() -> tuple[Entry, Accepted]:
            entry = write()
            return entry, Accepted(*referee.accept(entry, checked))

        async with self._judging:
            entry, accepted = await self._context.world.compute(write_and_judge)
            if self.match.referee is referee and not (self.match.stopped or self.frozen):
                self._extend(entry, accepted, stored=False)

    def _extend(self, entry: Entry, accepted: Accepted, stored: bool) -> None:
        ends_deal = any(isinstance(event, DealEnded) for event in accepted.events)
        # Links send only what is in the match, so ours is on the disk before anyone sees it.
        if not stored:
            self._journal_entry(entry, ends_deal)
        if ends_deal:
            self._undo_points.clear()
        elif entry.kind == "move" and entry.seat in self.people:
            self._undo_points.append((self.match.referee, self.announcer.mark))
        self.match.extend(entry, accepted)
        self.moved_at = trio.current_time()
        for event in accepted.events:
            if isinstance(event, DealEnded) and self._record_is_due(event.result.deal):
                self.save()
            if not isinstance(event, GameEnded):
                self.announcer.record(event)

    def _journal_entry(self, entry: Entry, ends_deal: bool) -> None:
        if entry.seat not in self.seats:
            self._journal.write(entry.as_item(), sync=ends_deal)
        elif entry.kind == "shuffle":  # It is long and gives nothing away, so one copy is enough.
            self._journal.write(entry.as_item(), sync=True)
        else:
            if entry.kind not in ("commit", "reveal"):
                self._copy_last_shuffle()
            self._journal.write_twice(entry.as_item())

    def _copy_last_shuffle(self) -> None:
        """Keep a second copy of the shuffle that we are about to answer.

        Then no damage to the journal can make us answer a different one.
        """
        shuffle = next(entry for entry in reversed(self.match.entries) if entry.kind == "shuffle")
        if shuffle not in self._journal.shuffles:
            # Sync the journal first, so that a shuffle found only in the copy proves damage.
            self._journal.write(sync=True)
            self._journal.shuffles.add(self.match.game.id, shuffle)

    def _record_is_due(self, deal: int) -> bool:
        has_grown = len(self.match.entries) >= RECORD_GROWTH * self._saved_length
        return self.match.stopped or deal <= ALWAYS_SAVED_DEALS or has_grown

    def resign(self, notes: Iterable[Note]) -> None:
        """Apply these resignations, which are already in the journal."""
        for note in notes:
            if self.match.resignations.setdefault(note.seat, note) is note:
                self.save()
                self.announcer.record(Left(note.seat, resigned=True))

    def save(self, fate: str | None = None) -> None:
        """Write the record file, but not while a replay has yet to restore all that it held."""
        if self.announcer.started or fate is not None:
            self._write_record(fate)

    def _write_record(self, fate: str | None = None) -> None:
        match = self.match
        summary = summary_of(match, self.seats, fate or self.fate, self._undone)
        self.record_path = self._context.world.save(summary, match.items())
        self._saved_length = len(match.entries)
