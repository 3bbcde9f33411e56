"""Checks a game's setup, and whether a signed entry or note belongs to that game."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from casino_p2p.deck.group import BadElement, Point
from casino_p2p.events import Followed, Player, Started, printable
from casino_p2p.record.encoding import Malformed, array, uint
from casino_p2p.record.entry import Entry, Oversize
from casino_p2p.record.note import Note
from casino_p2p.record.setup import (
    CORE_OPTIONS,
    Follows,
    Heir,
    Options,
    Plan,
    Seat,
    Setup,
    extension_names,
)
from casino_p2p.record.signing import VERSION, BadSignature, Tag, verify
from casino_p2p.referee.faults import BadSetup, LinkFault, Unsupported
from casino_p2p.rules import BadRules, Rules
from casino_p2p.rules.option_table import OPTIONS

_EXTENSION_NAME = re.compile("[a-z0-9-]+")


def read_entry(body: bytes, signature: bytes) -> Entry:
    """Read an entry's header. Raises LinkFault."""
    try:
        return Entry.read(body, signature)
    except Oversize as error:
        raise LinkFault("entry.size", str(error)) from error
    except Malformed as error:
        raise LinkFault("entry.header", f"an unreadable entry: {error}") from error


def is_key(key: bytes) -> bool:
    """Return whether these bytes are safe to use as a public key."""
    try:
        Point.decode(key)
    except BadElement:
        return False
    return True


def options_of(rules: Rules) -> Options:
    return tuple(rules.options().items())


def rules_of(options: Options) -> Rules:
    """Return the rules that a setup's options describe.

    Raises Unsupported for an unknown extension, and BadSetup for any other fault.
    """
    rules, unknown = _known_rules(options)
    if unknown:
        raise Unsupported(unknown)
    return rules


def _known_rules(options: Options) -> tuple[Rules, tuple[str, ...]]:
    """Return the rules without any unknown extensions, and the names of those extensions."""
    names = extension_names(options)
    unknown = tuple(
        name for name in names if name not in OPTIONS and _EXTENSION_NAME.fullmatch(name)
    )
    extensions = tuple(
        (name, value) for name, value in options[CORE_OPTIONS:] if name not in unknown
    )
    known = options[:CORE_OPTIONS] + extensions
    try:
        rules = Rules.from_options(dict(known))
    except BadRules as error:
        reason = f"rules that this version does not know: {printable(str(error))}"
        raise BadSetup("setup.options", reason) from error
    if options_of(rules) != known or names != sorted(set(names)):
        raise BadSetup("setup.options", "rule options that are repeated or out of order")
    return rules, unknown


def players_of(seats: tuple[Seat, ...]) -> tuple[Player, ...]:
    """Return the seats as an interface is told of them, with names that are safe to print."""
    links = [seat.link for seat in seats]
    # A computer is identified by the first seat that is played from it.
    return tuple(Player(printable(seat.name), seat.bot, links.index(seat.link)) for seat in seats)


@dataclass(frozen=True)
class Game:
    """A game whose setup has been checked."""

    #: The hash of the setup entry.
    id: bytes
    setup: Setup
    rules: Rules

    @classmethod
    def open(cls, entry: Entry, allowed: Collection[str] | None = None) -> "Game":
        """Check a setup entry and return its game. Raises BadSetup.

        If `allowed` is given, the setup may use only those extensions. In a record file, they are
        the ones that its format and its first game permit.
        """
        if entry.number != 0 or not entry.opens_a_game or entry.seat != 0 or entry.kind != "setup":
            raise BadSetup("setup.header", "a first entry that is no setup")
        setup = _read_setup(entry)
        if allowed is not None and not set(extension_names(setup.options)).issubset(allowed):
            raise BadSetup("setup.options", "more rule options than a file of its kind can have")
        rules, unknown = _known_rules(setup.options)
        _check_seats(setup.seats, rules)
        try:
            verify(setup.seats[0].key, Tag.ENTRY, entry.body, entry.signature)
        except BadSignature as error:
            raise BadSetup("setup.signature", "a setup that its host did not sign") from error
        if setup.follows:
            _check_heirs(setup.follows, setup.seats, rules)
        # This comes last, because only an otherwise valid setup counts as unsupported.
        if unknown:
            raise Unsupported(unknown)
        return cls(entry.hash, setup, rules)

    @property
    def seats(self) -> int:
        return len(self.setup.seats)

    @property
    def players(self) -> tuple[Player, ...]:
        return players_of(self.setup.seats)

    @property
    def opening_scores(self) -> tuple[int, ...]:
        if self.setup.follows:
            return tuple(heir.score for heir in self.setup.follows.heirs)
        return (0,) * self.seats

    def started(self) -> Started:
        """Return the event that announces this game."""
        followed = None
        if follows := self.setup.follows:
            left = tuple(map(printable, follows.left))
            pairs = zip(self.players, follows.heirs, strict=True)
            agreed = tuple(player.name for player, heir in pairs if heir.signature)
            followed = Followed(follows.plan.game.hex(), left, follows.void_deal, agreed)
        hints, scores = self.setup.hints, self.opening_scores
        return Started(None, self.players, self.rules, self.id.hex(), hints, scores, followed)

    def check_entry_signature(self, entry: Entry) -> None:
        if not self._is_signed(entry, Tag.ENTRY):
            raise LinkFault("entry.signature", "an entry that the seat it names did not sign")

    def check_note(self, note: Note) -> None:
        if note.game != self.id:
            raise LinkFault("note.game", "a note from another game")
        if not self._is_signed(note, Tag.NOTE):
            raise LinkFault("note.signature", "a note that the seat it names did not sign")

    def _is_signed(self, item: Entry | Note, tag: Tag) -> bool:
        if item.seat >= self.seats:
            return False
        try:
            verify(self.setup.seats[item.seat].key, tag, item.body, item.signature)
        except BadSignature:
            return False
        return True


def _read_setup(entry: Entry) -> Setup:
    try:
        payload = array(entry.payload())
        if payload and uint(payload[0]) != VERSION:
            reason = f"protocol version {payload[0]!r}, where this program speaks {VERSION}"
            raise BadSetup("setup.version", reason)
        return Setup.read(payload)
    except Malformed as error:
        raise BadSetup("setup.form", f"an unreadable setup: {error}") from error


def _check_seats(seats: tuple[Seat, ...], rules: Rules) -> None:
    try:
        rules.check_seats(len(seats))
    except BadRules as error:
        raise BadSetup("setup.seats", f"the wrong number of seats: {error}") from error
    if not all(is_key(seat.key) and is_key(seat.link) for seat in seats):
        raise BadSetup("setup.keys", "a key that anyone could sign with")
    if len({seat.key for seat in seats}) != len(seats):
        raise BadSetup("setup.distinct", "two seats with one key")
    if len({seat.name for seat in seats}) != len(seats):
        raise BadSetup("setup.names", "two seats with one name")


def heir_order(seats: int, without: tuple[int, ...], bots: bool) -> list[int]:
    """Return the old seat that each seat of a following game continues.

    They go clockwise from the lowest seat that stays. Those who leave are included only if `bots`
    stand in for them.
    """
    first = min((seat for seat in range(seats) if seat not in without), default=0)
    clockwise = [(first + step) % seats for step in range(seats)]
    return [seat for seat in clockwise if bots or seat not in without]


def _check_heirs(follows: Follows, seats: tuple[Seat, ...], rules: Rules) -> None:
    """Make those checks of a following game that do not need the old record."""
    plan, heirs = follows.plan, follows.heirs
    _check_seat_numbers(follows, len(seats))
    scores = [heir.score for heir in heirs]
    if rules.teams and scores[:2] != scores[2:]:
        raise BadSetup("follows.partners", "partners with different opening scores")
    pairs = list(zip(heirs, seats, strict=True))
    for heir, seat in pairs:
        if heir.seat in plan.without:
            _check_stand_in(heir, seat, seats[0], follows.left)
    for heir, seat in pairs:
        if heir.seat not in plan.without:
            _check_consent(heir, seat, plan)


def _check_seat_numbers(follows: Follows, new_count: int) -> None:
    plan = follows.plan
    old_count = new_count if plan.bots else new_count + len(plan.without)
    # This differs from `without` if that has a repeated, unsorted or impossible seat.
    gone = tuple(seat for seat in range(old_count) if seat in plan.without)
    order = [heir.seat for heir in follows.heirs]
    if (
        not 0 < len(gone) < old_count
        or gone != plan.without
        or order != heir_order(old_count, plan.without, plan.bots)
    ):
        raise BadSetup("follows.seats", "seats that are not those of the game it follows")


def _check_stand_in(heir: Heir, seat: Seat, host: Seat, names_that_left: tuple[str, ...]) -> None:
    if heir.signature or not seat.bot:
        raise BadSetup("follows.stand-in", "a stand-in that is not marked as a bot")
    if seat.link != host.link or seat.name in names_that_left:
        raise BadSetup("follows.stand-in", "a stand-in that poses as somebody else")


def _check_consent(heir: Heir, seat: Seat, plan: Plan) -> None:
    try:
        Point.decode(heir.key)
        verify(heir.key, Tag.FOLLOW, plan.consent(seat.key), heir.signature)
    except (BadElement, BadSignature) as error:
        raise BadSetup("follows.consent", "a seat that did not agree to carry on") from error
