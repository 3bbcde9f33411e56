"""Verifies a record file, using nothing but the file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import BinaryIO, Literal

from casino_p2p.events import Cheated, Emit, Followed, GameEnded, Left, Player
from casino_p2p.messages import context_message
from casino_p2p.record.encoding import Malformed
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import BadSetup, Cheat, LinkFault, Unsupported
from casino_p2p.referee.game import read_entry
from casino_p2p.referee.referee import AcceptResult, Referee
from casino_p2p.referee.verdicts import check_follows, judge_rival, winners
from casino_p2p.store.outcome import Outcome
from casino_p2p.store.record_file import Corrupt, Item, RecordFile


@dataclass(frozen=True)
class Verdict:
    """The verdict on a file's last game. A cheat in an earlier one is in `earlier_cheats`."""

    verdict: Literal["finished", "unfinished", "cheat", "corrupt", "unsupported"]
    game: str | None = None
    head: str | None = None
    scores: tuple[int, ...] | None = None
    seat: int | None = None
    rule: str | None = None
    reason: str | None = None
    #: The signing key of the seat that cheated.
    key: str | None = None
    players: tuple[Player, ...] = ()
    winners: tuple[int, ...] = ()
    resigned: tuple[int, ...] = ()
    #: The deal that was open when the record ends.
    open_deal: int | None = None
    follows: tuple[Followed, ...] = ()
    #: The first game's opening scores come from a record that is not in the file.
    opening_unchecked: bool = False
    #: The cheater's name and the broken rule, for each earlier game that ended in a cheat.
    earlier_cheats: tuple[tuple[str, str], ...] = ()
    #: By earlier game, the names whose resignations from it are in the file.
    earlier_resigned: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: For `unsupported`, the extensions that this version lacks.
    lacks: tuple[str, ...] = ()

    def outcome(self, items: Iterable[Item]) -> Outcome:
        """Return the outcome of the record that has these items and got this verdict."""
        assert self.scores is not None
        return Outcome.of(
            map(list, items),
            scores=self.scores,
            open_deal=self.open_deal,
            winners=self.winners,
            cheater=self.seat,
        )


#: `Referee.accept`, or a replacement with the same results, such as one that caches them.
Accept = Callable[[Referee, Entry], AcceptResult]


def _accept(referee: Referee, entry: Entry) -> AcceptResult:
    return referee.accept(entry)


def _ignore(_event: object) -> None:
    pass


def audit_file(file: BinaryIO, emit: Emit = _ignore, accept: Accept = _accept) -> Verdict:
    """Verify a record file, and pass the events of its games to `emit`."""
    try:
        items = RecordFile(file)
    except Corrupt as fault:
        return Verdict("corrupt", rule=fault.rule, reason=fault.reason)
    return audit(items, emit, accept)


def audit(items: Iterable[Item], emit: Emit = _ignore, accept: Accept = _accept) -> Verdict:
    """Verify a record's items, and pass the events of its games to `emit`.

    `items` is read a second time to judge a fork, so it cannot be a generator.
    """
    try:
        return _Audit(items, emit, accept).run()
    except Corrupt as fault:
        return Verdict("corrupt", rule=fault.rule, reason=fault.reason)
    except (LinkFault, BadSetup) as fault:
        return Verdict("corrupt", rule=fault.rule, reason=f"the file holds {fault.reason}")


class _Audit:
    """One pass over the items of a record."""

    referee: Referee
    #: The current game's setup, and the place among the items just after it.
    setup: Entry
    after_setup: Iterator[Item]

    def __init__(self, items: Iterable[Item], emit: Emit, accept: Accept) -> None:
        self.accept = accept
        self.allowed_extensions = items.extensions if isinstance(items, RecordFile) else None
        self.items = iter(items)
        self.emit = emit
        self.follows: list[Followed] = []
        self.earlier_cheats: list[tuple[str, str]] = []
        self.earlier_resigned: dict[str, tuple[str, ...]] = {}
        self.cheat: Cheat | None = None
        self.resigned: set[int] = set()

    def run(self) -> Verdict:
        first = next(self.items, None)
        if first is None or first.kind != "entry":
            raise Corrupt("file.order", "the file does not begin with a setup")
        setup = read_entry(first.body, first.signature)
        try:
            self._begin_game(setup, Referee.open(setup, self.allowed_extensions))
        except Unsupported as error:
            return self._unsupported(error)
        opening_unchecked = bool(self.follows)
        for item in self.items:
            if item.kind == "note":
                self._check_note(item)
                continue
            entry = read_entry(item.body, item.signature)
            if entry.opens_a_game:
                self._begin_following_game(entry)
            else:
                self._check_entry(entry)
        return self._verdict(opening_unchecked)

    def _unsupported(self, error: Unsupported) -> Verdict:
        # No extension changes how items are framed, so that much is still checked.
        for _ in self.items:
            pass
        # Translators: {fault} is "rules that this version does not know ...".
        reason = context_message(
            "why a record cannot be read", "the file holds {fault}", fault=error.reason
        )
        return Verdict("unsupported", reason=reason, lacks=error.extensions)

    def _begin_game(self, setup: Entry, referee: Referee) -> None:
        self.referee = referee
        self.setup = setup
        self.after_setup = copy(self.items)
        self.cheat = None
        self.resigned = set()
        started = referee.game.started()
        if started.follows:
            self.follows.append(started.follows)
        self.emit(started)

    def _begin_following_game(self, setup: Entry) -> None:
        old, new = self.referee, Referee.open(setup, self.allowed_extensions)
        check_follows(old, self.cheat, new.game)
        if self.cheat:
            self.earlier_cheats.append((old.game.players[self.cheat.seat].name, self.cheat.rule))
        quitters = (old.game.players[seat].name for seat in sorted(self.resigned))
        self.earlier_resigned[old.game.id.hex()] = tuple(quitters)
        self._begin_game(setup, new)

    def _check_entry(self, entry: Entry) -> None:
        if self.cheat:
            raise Corrupt("file.order", "the file's entries go on after a cheat")
        if entry.previous != self.referee.head:  # It may repeat an accepted entry, or be its rival.
            for accepted in self._accepted_entries():
                if accepted.hash == entry.hash:
                    raise Corrupt("file.order", "the file holds an entry twice")
                if accepted.previous == entry.previous:
                    return self._record_cheat(judge_rival(self.referee.game, accepted, entry))
        try:
            self.referee, events = self.accept(self.referee, entry)
        except Cheat as cheat:
            return self._record_cheat(cheat)
        for event in events:
            self.emit(event)

    def _accepted_entries(self) -> Iterator[Entry]:
        """Read this game's accepted entries again, so that they need not be kept in memory."""
        items = (item for item in copy(self.after_setup) if item.kind == "entry")
        entries = (read_entry(item.body, item.signature) for item in items)
        return islice(chain([self.setup], entries), self.referee.length)

    def _record_cheat(self, cheat: Cheat) -> None:
        self.cheat = cheat
        self.emit(Cheated(cheat.seat, cheat.rule, cheat.reason, ""))

    def _check_note(self, item: Item) -> None:
        try:
            note = Note.read(item.body, item.signature)
        except Malformed as error:
            raise LinkFault("note.form", f"an unreadable note: {error}") from error
        self.referee.game.check_note(note)
        if (note.kind, note.payload) != ("resign", []):
            raise Corrupt("file.notes", "the file holds a note that is no resignation")
        if note.seat not in self.resigned:
            self.resigned.add(note.seat)
            self.emit(Left(note.seat, resigned=True))

    def _verdict(self, opening_unchecked: bool) -> Verdict:
        referee, cheat = self.referee, self.cheat
        won = winners(referee, self.resigned)
        played_out = referee.owed is None
        if won and not played_out:
            self.emit(GameEnded(referee.position.scores, won, referee.head.hex(), forfeit=True))
        verdict = Verdict(
            "finished" if won else "unfinished",
            game=referee.game.id.hex(),
            head=referee.head.hex(),
            scores=referee.position.scores,
            players=referee.game.players,
            winners=won,
            resigned=tuple(sorted(self.resigned)),
            open_deal=None if played_out else referee.position.deal,
            follows=tuple(self.follows),
            opening_unchecked=opening_unchecked,
            earlier_cheats=tuple(self.earlier_cheats),
            earlier_resigned=self.earlier_resigned,
        )
        if cheat is None:
            return verdict
        key = referee.game.setup.seats[cheat.seat].key.hex()
        return replace(
            verdict, verdict="cheat", seat=cheat.seat, rule=cheat.rule, reason=cheat.reason, key=key
        )
