"""The table before the game: the host's, which decides, and a joiner's picture of it."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from casino_p2p.bots import LEVELS
from casino_p2p.events import (
    AddBot,
    Lobby,
    LobbyCommand,
    Remove,
    SetPlayers,
    SetRules,
    printable,
)
from casino_p2p.net.frames import Frame
from casino_p2p.peer.seats import EXEC
from casino_p2p.record.encoding import Malformed, array, blob, flag, text, uint
from casino_p2p.record.setup import MAX_NAME, MAX_SEATS, Seat, Setup, read_options
from casino_p2p.referee.faults import BadSetup
from casino_p2p.referee.game import is_key, options_of, players_of, rules_of
from casino_p2p.rules import BadRules, Rules
from casino_p2p.store.memory import Terms


class CannotDo(Exception):
    """A command is refused, and the game goes on. The message is for the user."""


def unique_name(wish: str, taken: Collection[str]) -> str:
    """Numbered if someone has it, or has one that would look the same."""
    used = {printable(name).casefold() for name in taken}
    name = wish = " ".join(printable(wish).split())[:MAX_NAME] or "Player"
    for number in range(2, len(taken) + 2):
        if name.casefold() in used:
            name = f"{wish[: MAX_NAME - 2].rstrip()} {number}"
    return name


@dataclass(frozen=True)
class Picture:
    """What a `lobby` frame shows. Its seats have no signing keys."""

    rules: Rules
    wanted: int | None
    watchers: bool
    hints: bool
    seats: tuple[Seat, ...]

    @classmethod
    def read(cls, frame: Frame) -> "Picture":
        """Raises Malformed or BadSetup."""
        _, options, wanted, watchers, hints, listed = array(frame, 6)
        rows = (array(row, 3) for row in array(listed, most=MAX_SEATS))
        seats = tuple(Seat(text(n, MAX_NAME, 1), b"", blob(k, 32), flag(b)) for n, k, b in rows)
        if not seats:
            raise Malformed("a lobby without its host")
        rules = rules_of(read_options(options))
        return cls(rules, uint(wanted, MAX_SEATS + 1) or None, flag(watchers), flag(hints), seats)

    def frame(self) -> Frame:
        seats = [(seat.name, seat.link, int(seat.bot)) for seat in self.seats]
        allowed = [int(self.watchers), int(self.hints)]
        return ["lobby", options_of(self.rules), self.wanted or 0, *allowed, seats]

    def seat_of(self, link: bytes) -> int | None:
        return next((number for number, seat in enumerate(self.seats) if seat.link == link), None)

    def with_seat(self, seat: Seat) -> "Picture":
        name = unique_name(seat.name, [other.name for other in self.seats])
        return replace(self, seats=(*self.seats, replace(seat, name=name)))

    def event(self, link: bytes) -> Lobby:
        players = players_of(self.seats)
        return Lobby(
            self.seat_of(link), players, self.rules, self.wanted, self.watchers, self.hints
        )

    def check(self, setup: Setup) -> None:
        shown = options_of(self.rules), self.watchers, self.hints, self.seats, None
        seats = tuple(replace(seat, key=b"") for seat in setup.seats)
        if (setup.options, setup.watchers, setup.hints, seats, setup.follows) != shown:
            raise BadSetup("lobby.setup", "other rules or seats than its lobby showed")


class HostLobby:
    def __init__(self, terms: Terms, host: Seat) -> None:
        rules = rules_of(terms.options)
        self.picture = Picture(rules, terms.wanted, terms.watchers, terms.hints, ())
        self.picture = self.picture.with_seat(host)
        #: By name, the bot that plays each of the host's other seats.
        self.bots: dict[str, str] = {}
        self.removed: set[bytes] = set()
        for bot in terms.bots:
            self._add_bot(bot)

    @property
    def full(self) -> bool:
        return len(self.picture.seats) >= (self.picture.wanted or MAX_SEATS)

    @property
    def ready(self) -> bool:
        return self.picture.wanted is not None and self.full

    def terms(self) -> Terms:
        shown, bots = self.picture, tuple(self.bots.values())
        return Terms(options_of(shown.rules), shown.wanted, shown.watchers, shown.hints, bots)

    def refusal(self, link: bytes) -> str | None:
        if link in self.removed:
            return "removed"
        return "full" if self.full and self.picture.seat_of(link) is None else None

    def sit(self, link: bytes, frame: Frame) -> None:
        """Raises Malformed. Sitting twice changes nothing."""
        _, name, key, bot = array(frame, 4)
        seat = Seat.read([name, key, link, bot])
        if self.picture.seat_of(link) is None:
            if not is_key(seat.key) or any(seat.key == other.key for other in self.picture.seats):
                raise Malformed("a signing key that is unusable or taken")
            self.picture = self.picture.with_seat(seat)

    def stand_up(self, link: bytes) -> None:
        seats = tuple(seat for seat in self.picture.seats if seat.link != link)
        self.picture = replace(self.picture, seats=seats)

    def check_start(self) -> None:
        if len(self.picture.seats) < 2:
            raise CannotDo("Casino needs two players or more. Wait for one, or add a bot.")
        _check_seats(self.picture.rules, len(self.picture.seats))

    def change(self, command: LobbyCommand) -> None:
        """Raises CannotDo."""
        shown = self.picture
        match command:
            case SetRules(rules):
                _check_seats(rules, shown.wanted)
                self.picture = replace(shown, rules=rules)
            case SetPlayers(wanted):
                _check_seats(shown.rules, wanted)
                if wanted is not None and wanted < len(shown.seats):
                    raise CannotDo(f"{len(shown.seats)} are seated already. Remove someone first.")
                self.picture = replace(shown, wanted=wanted)
            case AddBot(level):
                # A program is named on the command line only, never by a typed or piped line.
                if level not in LEVELS:
                    raise CannotDo(f"A bot is {', '.join(LEVELS[:-1])} or {LEVELS[-1]}.")
                if self.full:
                    raise CannotDo("Every seat is taken.")
                self._add_bot(level)
            case Remove(seat):
                self._remove(seat)

    def _add_bot(self, bot: str) -> None:
        name = "Program" if bot.startswith(EXEC) else f"{bot.capitalize()} bot"
        self.picture = self.picture.with_seat(Seat(name, b"", self.picture.seats[0].link, True))
        self.bots[self.picture.seats[-1].name] = bot

    def _remove(self, number: int) -> None:
        seats = self.picture.seats
        if not 0 < number < len(seats):
            raise CannotDo("Only another player's or a bot's seat can be emptied.")
        if self.bots.pop(seats[number].name, None) is None:
            self.removed.add(seats[number].link)
        self.picture = replace(self.picture, seats=seats[:number] + seats[number + 1 :])


def _check_seats(rules: Rules, seats: int | None) -> None:
    try:
        if seats is not None:
            rules.check_seats(seats)
    except BadRules as error:
        raise CannotDo(str(error)) from error
