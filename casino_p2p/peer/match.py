"""One game's record as it grows: the entries, the referee at their head, and what stopped it."""

from typing import NamedTuple

from casino_p2p.events import DealEnded, Event
from casino_p2p.record.encoding import Value
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import Cheat
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.standing import check_follows, judge_rival, winners


class Accepted(NamedTuple):
    referee: Referee
    events: list[Event]


class Match:
    def __init__(self, setup: Entry) -> None:
        """Raises BadSetup."""
        self.referee = Referee.open(setup)
        self.game = self.referee.game
        self.entries = [setup]
        self.numbers = {setup.hash: 0}
        #: After the last completed deal and after the one before it; the setup counts as one.
        self.completed = self._completed_before = self.referee
        #: Where other seats say that their last completed deal ends.
        self.claims: dict[int, bytes] = {}
        self.fault: Entry | None = None
        self.cheat: Cheat | None = None
        self.resignations: dict[int, Note] = {}
        #: The games that this one carries on, as a record file has them.
        self.earlier: list[Value] = []

    @property
    def played_out(self) -> bool:
        return self.referee.owed is None

    @property
    def stopped(self) -> bool:
        return self.played_out or self.cheat is not None or bool(self.resignations)

    @property
    def winners(self) -> tuple[int, ...]:
        return winners(self.referee, self.resignations)

    @property
    def out(self) -> set[int]:
        """The seats that have resigned or cheated."""
        return {*self.resignations, *([self.cheat.seat] if self.cheat else [])}

    @property
    def settled(self) -> Referee:
        """The last deal that all have completed. A cheat can end one for some seats only."""
        if self.cheat and any(
            claim != self.completed.head and self.may_lack_last_deal(self.link_of(seat))
            for seat, claim in self.claims.items()
            if self.link_of(seat) != self.link_of(self.cheat.seat)
        ):
            return self._completed_before
        return self.completed

    def may_lack_last_deal(self, link: bytes) -> bool:
        """Whether this process has signed nothing from the last completed deal's last entry on."""
        since = self.entries[self.completed.length - 1 :]
        return all(self.link_of(entry.seat) != link for entry in since)

    def link_of(self, seat: int) -> bytes:
        return self.game.setup.seats[seat].link

    def judge(self, entry: Entry) -> Accepted | Cheat | None:
        """None if it is no news. Changes nothing, so it can run in a thread. Raises LinkFault."""
        if entry.hash in self.numbers:
            return None
        extends = entry.previous == self.referee.head
        # What honest seats signed before they heard of a cheat still counts, so all stop alike.
        if self.cheat and (entry.seat == self.cheat.seat or not extends):
            return None
        if not extends and entry.previous in self.numbers:
            return judge_rival(self.game, self.entries[self.numbers[entry.previous] + 1], entry)
        try:
            return Accepted(*self.referee.accept(entry))
        except Cheat as cheat:
            return None if self.cheat else cheat

    def extend(self, entry: Entry, accepted: Accepted) -> None:
        self.numbers[entry.hash] = len(self.entries)
        self.entries.append(entry)
        self.referee = accepted.referee
        if any(isinstance(event, DealEnded) for event in accepted.events):
            self._completed_before, self.completed = self.completed, self.referee

    def follow_on(self, old: "Match") -> None:
        """Take `old` as the game that this one carries on. Raises BadSetup."""
        follows, referee, items = self.game.setup.follows, old.referee, old.items()
        if follows and follows.plan.head != old.completed.head:
            stayers = (seat for seat in range(old.game.seats) if seat not in follows.plan.without)
            if any(old.may_lack_last_deal(old.link_of(seat)) for seat in stayers):
                referee, items = old._completed_before, old.items(old.completed.length - 1)
        check_follows(referee, old.cheat, self.game)
        self.earlier = items

    def locator(self) -> list[bytes]:
        """Hashes from the head back to the setup, ever further apart."""
        numbers, step = [len(self.entries) - 1], 1
        while numbers[-1] > 0:
            numbers.append(max(numbers[-1] - step, 0))
            step *= 2
        return [self.entries[number].hash for number in numbers]

    def items(self, length: int | None = None) -> list[Value]:
        """The record file's contents, or what they would be with only so many entries."""
        signed: list[Entry | Note] = [*self.entries[:length], *self.resignations.values()]
        if self.fault and (length is None or self.numbers[self.fault.previous] + 1 < length):
            signed.append(self.fault)
        return [*self.earlier, *(item.as_item() for item in signed)]
