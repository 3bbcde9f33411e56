"""Defines the setup, which is the payload of a game's first entry.

This module checks only its form. The referee checks that it describes a valid game.
"""

from contextlib import suppress
from dataclasses import dataclass

from casino_p2p.record.encoding import Malformed, Value, array, blob, encode, flag, text, uint
from casino_p2p.record.entry import Entry
from casino_p2p.record.signing import VERSION

MAX_SEATS = 4
MAX_NAME = 32
MAX_SCORE = 2**16
#: Every setup begins with this many options. Any further options are extensions.
CORE_OPTIONS = 11

#: The rules as (name, value) pairs, in the order in which a setup lists them.
Options = tuple[tuple[str, str], ...]


def read_options(value: Value) -> Options:
    pairs = (array(pair, 2) for pair in array(value, most=64))
    return tuple((text(name, 32), text(setting, 32)) for name, setting in pairs)


def extension_names(options: Options) -> list[str]:
    return [name for name, _ in options[CORE_OPTIONS:]]


def extensions_of(item: Value) -> list[str]:
    """Return the extensions that a file's item names, or none if it is not a readable setup."""
    match item:
        case ["entry", bytes(body), bytes(signature)]:
            with suppress(Malformed):
                entry = Entry.read(body, signature)
                if entry.opens_a_game:
                    return extension_names(Setup.read(entry.payload()).options)
    return []


@dataclass(frozen=True)
class Seat:
    """One player: `key` signs its entries, and `link` identifies the process that it plays from."""

    name: str
    key: bytes
    link: bytes
    bot: bool

    @classmethod
    def read(cls, value: Value) -> "Seat":
        name, key, link, bot = array(value, 4)
        return cls(text(name, MAX_NAME, 1), blob(key, 32), blob(link, 32), flag(bot))

    def as_value(self) -> Value:
        return [self.name, self.key, self.link, int(self.bot)]


@dataclass(frozen=True)
class Heir:
    """Ties a seat of a following game to the seat that it continues in the old game.

    `seat` and `key` are the old seat's. `signature` is that key's consent to the plan, and is empty
    for a bot that stands in for a player who left.
    """

    seat: int
    score: int
    key: bytes
    signature: bytes

    @classmethod
    def read(cls, value: Value) -> "Heir":
        seat, score, key, signature = array(value, 4)
        return cls(
            uint(seat, MAX_SEATS), uint(score, MAX_SCORE), blob(key, 32), blob(signature, 0, 64)
        )

    def as_value(self) -> Value:
        return [self.seat, self.score, self.key, self.signature]


@dataclass(frozen=True)
class Plan:
    """An agreement to leave `game` at `head`, and to carry on without the seats in `without`.

    If `bots` is true, bots stand in for those seats.
    """

    game: bytes
    head: bytes
    without: tuple[int, ...]
    bots: bool

    def consent(self, new_key: bytes) -> bytes:
        """Return the message that a staying seat signs with its old key, to agree to the plan."""
        return encode([self.game, self.head, self.without, int(self.bots), new_key])


@dataclass(frozen=True)
class Follows:
    """The part of a setup that says which unfinished game it continues.

    `void_deal` is the number of the abandoned deal, and `left` has the names of those who left.
    """

    plan: Plan
    void_deal: int
    left: tuple[str, ...]
    heirs: tuple[Heir, ...]

    @classmethod
    def read(cls, value: Value) -> "Follows":
        game, head, without, bots, void_deal, left, heirs = array(value, 7)
        absent = tuple(uint(seat, MAX_SEATS) for seat in array(without, most=MAX_SEATS))
        return cls(
            plan=Plan(blob(game, 32), blob(head, 32), absent, flag(bots)),
            void_deal=uint(void_deal),
            left=tuple(text(name, MAX_NAME, 1) for name in array(left, len(absent))),
            heirs=tuple(Heir.read(heir) for heir in array(heirs, most=MAX_SEATS)),
        )

    def as_value(self) -> Value:
        plan = self.plan
        heirs = [heir.as_value() for heir in self.heirs]
        return [
            plan.game,
            plan.head,
            plan.without,
            int(plan.bots),
            self.void_deal,
            self.left,
            heirs,
        ]


@dataclass(frozen=True)
class Setup:
    """The terms of one game: its rules, its seats, and whether watchers and hints are allowed."""

    nonce: bytes
    options: Options
    watchers: bool
    hints: bool
    seats: tuple[Seat, ...]
    follows: Follows | None = None

    @classmethod
    def read(cls, value: Value) -> "Setup":
        """Read a setup. The caller checks its version first, since the form depends on that."""
        version, nonce, options, watchers, hints, seats, follows = array(value, 7)
        uint(version)
        return cls(
            nonce=blob(nonce, 32),
            options=read_options(options),
            watchers=flag(watchers),
            hints=flag(hints),
            seats=tuple(Seat.read(seat) for seat in array(seats)),
            follows=Follows.read(follows) if array(follows) else None,
        )

    def as_value(self) -> Value:
        seats = [seat.as_value() for seat in self.seats]
        follows = self.follows.as_value() if self.follows else []
        watchers, hints = int(self.watchers), int(self.hints)
        return [VERSION, self.nonce, self.options, watchers, hints, seats, follows]

    def seats_of(self, link: bytes) -> tuple[int, ...]:
        """Return the seats that are played from the process with this link key."""
        return tuple(number for number, seat in enumerate(self.seats) if seat.link == link)
