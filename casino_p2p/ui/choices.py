"""What both menus offer and keep: who plays, against whom, by which rules, and the saved games."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from casino_p2p.events import MAX_NAME
from casino_p2p.history.saved import SavedGame, likeliest_first
from casino_p2p.rules import Rules
from casino_p2p.text import look_alike, printable
from casino_p2p.ui.wording import listed, plural

SEATS = 4
_NOTHING_TO_SEE = ("called off", "needs upgrade", "damaged")
_EXPLAINED = {
    "open table": "at a table that is still open",
    "set aside": "left undecided by its host",
}


class BadPeople(ValueError):
    """These names cannot sit down together. The message says why."""


@dataclass
class Choices:
    """Change it through its methods, which keep the people and bots fitting the table."""

    people: tuple[str, ...]
    rules: Rules
    level: str = "normal"
    bots: int = 1
    #: The preset that was last chosen, to which `rules` may add house rules; or "".
    preset: str = ""
    #: False while the first name is only the login name. The menu then begins by asking for one.
    name_chosen: bool = True
    #: In `casino play`, several people play with their cards face up.
    open_hands: bool = False
    #: The address of the table that was last joined, or "".
    last_table: str = ""

    def __post_init__(self) -> None:
        self.set_rules(self.rules)

    @property
    def bot_counts(self) -> range:
        """How many bots can play with these people."""
        return range(max(2 - len(self.people), 0), SEATS - len(self.people) + 1)

    def set_name(self, name: str) -> None:
        """Name the first person, perhaps as was suggested. Raises BadPeople."""
        self.set_people([name, *self.people[1:]])
        self.name_chosen = True

    def set_people(self, names: Iterable[str]) -> None:
        """A second person takes the place of a lone bot. Raises BadPeople."""
        people = tuple(printable(name.strip()) for name in names)
        keys = set(map(look_alike, people))
        if not 0 < len(people) <= SEATS:
            raise BadPeople(f"There are seats for 1 to {SEATS} people.")
        if "" in keys or any(len(name) > MAX_NAME for name in people):
            raise BadPeople(f"A name has 1 to {MAX_NAME} characters.")
        if len(keys) < len(people):
            raise BadPeople("Each of you needs a different name.")
        if len(people) > len(self.people) and self.bots == 1:
            self.bots = 0
        self.name_chosen |= people[0] != self.people[0]
        self.people = people
        self.set_rules(self.rules)

    def set_rules(self, rules: Rules, preset: str = "") -> None:
        """Teams fill the table with bots. Without `preset`, house rules change the last one."""
        counts = self.bot_counts
        self.rules, self.preset = rules, rules.nearest(preset or self.preset)[0]
        self.bots = counts[-1] if rules.teams else min(max(self.bots, counts[0]), counts[-1])

    def set_bots(self, bots: int) -> None:
        """Too few for teams turn those off."""
        self.bots = bots
        short = self.rules.teams and bots < self.bot_counts[-1]
        self.set_rules(self.rules.with_house(["teams=off"]) if short else self.rules)

    def command(self, word: str, *flags: str) -> list[str]:
        """The command line of `play`, `host` or `join`."""
        words = [word, *flags]
        if word == "play":
            words += _each("--bot", [self.level] * self.bots)
            if self.open_hands and self.people[1:]:
                words.append("--open-hands")
        if word != "join":
            preset, changes = self.rules.nearest(self.preset)
            words += ["--rules", preset, *_each("--house", changes)]
        if self.people[1:]:
            words += _each("--person", self.people)
        elif self.name_chosen:
            words += ["--name", self.people[0]]
        return words


def _each(flag: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]


class Seat(NamedTuple):
    """One way back into an unfinished game: whose it is, and the command that opens it."""

    names: tuple[str, ...]
    command: list[str]

    @property
    def claim(self) -> str:
        """What its owners answer."""
        return plural(len(self.names), "I am {names}", "We are {names}", names=listed(self.names))


def unfinished(saved: Iterable[SavedGame]) -> list[SavedGame]:
    """Each game or table that can be resumed, once, and the likeliest first."""
    games: dict[str, SavedGame] = {}
    for game in likeliest_first(saved):
        games.setdefault(game.id, game)
    return list(games.values())


def shows_cards(game: SavedGame) -> bool:
    """Whether resuming it could show a hand, so that the menu must ask whose it is."""
    return game.state not in ("not started", "closed", "finished") or game.table.role != "host"


def seats_in(game: SavedGame, saved: Iterable[SavedGame]) -> list[Seat]:
    """Several seats of one game may be in this folder, each with a journal of its own."""
    seats: dict[int | None, Seat] = {}
    for copy in (each for each in saved if each.journal and each.id == game.id):
        which = [] if copy.seat is None else ["--seat", str(copy.seat)]
        seats.setdefault(copy.seat, Seat(copy.owners(), ["resume", copy.id, *which]))
    return sorted(seats.values())


def past(saved: Iterable[SavedGame]) -> list[SavedGame]:
    """The games that there may be something to see of."""
    return [game for game in saved if game.record and game.state not in _NOTHING_TO_SEE]


def reviews(game: SavedGame) -> list[tuple[str, list[str]]]:
    """Each name whose moves can be reviewed, ours first, with the command."""
    names = game.names
    seats = game.people or range(len(names))
    return [(printable(names[n]), ["review", str(game.record), "--seat", str(n)]) for n in seats]


def about(game: SavedGame) -> str:
    """A line for a list. In a shared folder, nobody can tell who is "you"."""
    line = f"{game.when('%d %b %H:%M')}  {game.players(you=False)}"
    if game.summary is None or game.label in ("finished", "unfinished"):
        return line
    return f"{line}, {_EXPLAINED.get(game.label, game.label)}"
