"""Who is told what: the face and the programs, each with its own seat's cards only."""

from collections.abc import Collection
from dataclasses import replace

from casino_p2p.events import Event, Seated, Tell
from casino_p2p.peer.seats import LocalSeat, Programs
from casino_p2p.referee.referee import Referee


class Audience:
    def __init__(self, face: Tell, programs: Programs) -> None:
        self.face, self.programs = face, programs
        self._past: list[tuple[Tell, Event]] = []

    def announce(
        self, event: Event, seats: Collection[LocalSeat], referee: Referee, past: bool
    ) -> None:
        """What is past is held back, so that a host's first word is where it listens."""
        told = [] if any(seat.is_users for seat in seats) else [(self.face, event)]
        for seat in seats:
            for tell in (self.face if seat.is_users else None, self.programs.tell_for(seat)):
                if tell:
                    told.append((tell, seat.as_seen(event, referee)))
        for tell, seen in told:
            if past:
                # `seated` comes first on resuming, as on any other day.
                self._past.append((tell, replace(seen, past=not isinstance(seen, Seated))))
            else:
                tell(seen)

    def drop_the_past(self) -> None:
        self._past = []

    def tell_the_past(self) -> None:
        told, self._past = self._past, []
        for tell, event in told:
            tell(event)
