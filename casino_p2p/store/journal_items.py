"""Defines the journal items that have several fields: seeds, a host's lobby, and endings."""

from dataclasses import dataclass, field
from typing import NamedTuple

from casino_p2p.record.encoding import Value, array, blob, text, uint
from casino_p2p.record.note import Note
from casino_p2p.record.setup import MAX_NAME, MAX_SEATS, Options

#: The most characters in a bot's command.
LONG_TEXT = 2**15


@dataclass(frozen=True)
class Seed:
    """The secret from which all of one seat's keys derive."""

    secret: bytes = field(repr=False)
    name: str
    #: The bot that plays this seat, or "" for the user's own.
    bot: str

    def as_item(self) -> list[Value]:
        return ["seed", self.secret, self.name, self.bot]


@dataclass(frozen=True)
class LobbySettings:
    """The settings of a host's lobby: everything but its `Seating`."""

    options: Options
    #: The number of seats at which the game starts by itself, if any.
    wanted: int | None
    watchers: bool
    hints: bool
    bots: tuple[str, ...]

    def as_item(self) -> list[Value]:
        watchers, hints = int(self.watchers), int(self.hints)
        return ["terms", self.options, self.wanted or 0, watchers, hints, self.bots]


class StoredSeat(NamedTuple):
    """A seat in a host's lobby."""

    name: str
    link: bytes
    #: The bot that the host runs there, or "".
    bot: str
    #: The index of the seat's player among the people at that computer.
    person: int

    @classmethod
    def read(cls, value: Value) -> "StoredSeat":
        """Read a seat from a journal item. Raises Malformed."""
        name, link, bot, person = array(value, 4)
        return cls(
            text(name, MAX_NAME, 1), blob(link, 32), text(bot, LONG_TEXT), uint(person, MAX_SEATS)
        )


@dataclass(frozen=True)
class Seating:
    """Who sits where in a host's lobby."""

    seats: tuple[StoredSeat, ...]
    #: The names of those who have hints of their own.
    hinted: tuple[str, ...]
    #: The link keys that the host has sent away.
    removed: tuple[bytes, ...]

    def as_item(self) -> list[Value]:
        seats: list[Value] = [[s.name, s.link, s.bot, s.person] for s in self.seats]
        return ["seating", seats, self.hinted, self.removed]

    @classmethod
    def read(cls, seats: Value, hinted: Value, removed: Value) -> "Seating":
        """Read the fields of a journal item. Raises Malformed."""
        return cls(
            tuple(map(StoredSeat.read, array(seats, most=MAX_SEATS))),
            tuple(text(name, MAX_NAME, 1) for name in array(hinted, most=MAX_SEATS)),
            tuple(blob(key, 32) for key in array(removed)),
        )


@dataclass(frozen=True)
class StoredEnding:
    """How a game ended before a host reopened its lobby. The record itself is in its own file."""

    game: bytes
    #: Whether it is the game just before the present lobby, so that its seats may come back.
    last: bool
    #: The link keys that have not shown that they have the ending.
    owed: tuple[bytes, ...]
    #: Its `resign`, `done` and `reopen` notes.
    notes: tuple[Note, ...]

    def as_item(self) -> list[Value]:
        notes = [(note.body, note.signature) for note in self.notes]
        return ["ending", self.game, int(self.last), self.owed, notes]
