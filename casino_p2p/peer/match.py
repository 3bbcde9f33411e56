"""One game's record as it grows: the entries, the referee at their head, and what stopped it."""

from typing import NamedTuple

from casino_p2p.events import DealEnded, Event
from casino_p2p.record.encoding import Value
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import BadSetup, Cheat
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
        #: The last entry of the last completed deal, or the setup.
        self.settled = setup.hash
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
            self.settled = entry.hash

    def check_follows(self, old: "Match") -> None:
        """Raises BadSetup."""
        check_follows(old.referee, self.game)
        assert self.game.setup.follows is not None
        if self.game.setup.follows.plan.head not in old.numbers:
            raise BadSetup("follows.head", "a game that follows another record of the one before")

    def locator(self) -> list[bytes]:
        """Hashes from the head back to the setup, ever further apart."""
        numbers, step = [len(self.entries) - 1], 1
        while numbers[-1] > 0:
            numbers.append(max(numbers[-1] - step, 0))
            step *= 2
        return [self.entries[number].hash for number in numbers]

    def items(self) -> list[Value]:
        """The record file's contents."""
        fault = [self.fault] if self.fault else []
        signed: list[Entry | Note] = [*self.entries, *self.resignations.values(), *fault]
        return [*self.earlier, *(item.as_item() for item in signed)]
