"""Results added up: by name, head to head, and against each level of bot."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations

from casino_p2p.bots.levels import ALL_LEVELS
from casino_p2p.history.results import Part, Result, results
from casino_p2p.history.saved import SavedGame
from casino_p2p.history.summaries import summary_of
from casino_p2p.store.records import RecordStore
from casino_p2p.text import look_alike


@dataclass
class Standing:
    """One name's games. Walking away and being caught cheating are losses."""

    name: str
    games: int = 0
    won: int = 0
    walked_away: int = 0
    cheated: int = 0


@dataclass
class HeadToHead:
    """The games in which two names were opponents, and how many each of them won."""

    names: list[str]
    games: int
    won: list[int]


@dataclass
class AgainstBots:
    """One person's games against a level of bot. With `auto`, a bot played for the person."""

    name: str
    level: str
    auto: bool
    games: int = 0
    won: int = 0


class Standings:
    """Names that would look the same at a table are one name, spelt as in the first result."""

    def __init__(self, counted: Iterable[Result]) -> None:
        self.games = 0
        self._players: dict[str, Standing] = {}
        self._pairs: dict[tuple[str, str], HeadToHead] = {}
        self._bots: dict[tuple[str, str, bool], AgainstBots] = {}
        self._spellings: dict[str, str] = {}
        self._spelt: dict[str, str] = {}
        for result in counted:
            self._add(result)

    def _name(self, name: str) -> str:
        if name not in self._spelt:
            self._spelt[name] = self._spellings.setdefault(look_alike(name), name)
        return self._spelt[name]

    def _add(self, result: Result) -> None:
        self.games += 1
        parts = {self._name(part.name): part for part in result.parts}
        for name, part in parts.items():
            standing = self._players.setdefault(name, Standing(name))
            standing.games += 1
            standing.won += part.won
            standing.walked_away += part.walked_away
            standing.cheated += part.cheated
        decided = any(part.won for part in parts.values())
        for first, second in combinations(sorted(parts), 2) if decided else ():
            self._meet(first, second, parts[first], parts[second])
        for person, level, auto in result.against_bots:
            if (name := self._name(person)) in parts:
                row = self._bots.setdefault((name, level, auto), AgainstBots(name, level, auto))
                row.games += 1
                row.won += parts[name].won

    def _meet(self, first: str, second: str, one: Part, other: Part) -> None:
        if one.side is None or one.side != other.side:
            pair = self._pairs.setdefault((first, second), HeadToHead([first, second], 0, [0, 0]))
            pair.games += 1
            pair.won = [pair.won[0] + one.won, pair.won[1] + other.won]

    def players(self) -> list[Standing]:
        """The most wins first, and then the fewest losses."""
        return sorted(self._players.values(), key=lambda each: (-each.won, each.games, each.name))

    def head_to_head(self) -> list[HeadToHead]:
        """The most games first, and in each pair the name that leads."""
        pairs = [
            HeadToHead(pair.names[::-1], pair.games, pair.won[::-1])
            if pair.won[1] > pair.won[0]
            else pair
            for pair in self._pairs.values()
        ]
        return sorted(pairs, key=lambda pair: (-pair.games, pair.names))

    def against_bots(self) -> list[AgainstBots]:
        """By name, and from the weakest level."""
        order = {level: place for place, level in enumerate(ALL_LEVELS)}
        return sorted(
            self._bots.values(),
            key=lambda row: (row.name, row.auto, order.get(row.level, len(order)), row.level),
        )


def saved_results(games: Iterable[SavedGame], preset: str | None = None) -> list[Result]:
    """Of all these games, or of those whose rules are nearest to `preset`."""
    counted = results(game.summary for game in games if game.summary)
    return [each for each in counted if preset in (None, each.rules.partition(",")[0])]


def by_ruleset(counted: Sequence[Result]) -> dict[str, Standings]:
    """The most played first."""
    played = Counter(each.rules for each in counted).most_common()
    return {rules: Standings(r for r in counted if r.rules == rules) for rules, _ in played}


def tally(store: RecordStore) -> list[tuple[str, int, int]]:
    """The evening so far: each name with its games and its wins, the leader first."""
    earlier = (summary_of(path) for path in store.records() if path not in store.summaries)
    counted = results([*store.summaries.values(), *filter(None, earlier)])
    return [(each.name, each.games, each.won) for each in Standings(counted).players()]
