"""Adds results up by name, head to head, and against each level of bot."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from casino_p2p.bots import LEVELS
from casino_p2p.history.results import Result, SeatResult, results
from casino_p2p.history.saved import SavedGame
from casino_p2p.history.summaries import load_summaries
from casino_p2p.store.facts import LocalFacts
from casino_p2p.store.records import RecordStore
from casino_p2p.text import name_key


@dataclass
class Standing:
    """The games of one name. Walking away and being caught cheating count as losses."""

    name: str
    #: The games that have a result for this name.
    games: int = 0
    won: int = 0
    #: The games that it resigned.
    walked_away: int = 0
    cheated: int = 0
    #: The games that have no result for it, and those of them in which it was behind.
    unfinished: int = 0
    unfinished_behind: int = 0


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
    """The totals of some results.

    Names that would look the same at a table count as one, spelt as in the first result.
    """

    def __init__(self, counted: Iterable[Result]) -> None:
        self.games = 0
        self._players: dict[str, Standing] = {}
        self._pairs: dict[tuple[str, str], HeadToHead] = {}
        self._bots: dict[tuple[str, str, bool], AgainstBots] = {}
        self._spellings: dict[str, str] = {}
        self._name_cache: dict[str, str] = {}
        for result in counted:
            self._add(result)

    def _name(self, name: str) -> str:
        """Return the spelling under which this name is counted."""
        if name not in self._name_cache:
            self._name_cache[name] = self._spellings.setdefault(name_key(name), name)
        return self._name_cache[name]

    def _add(self, result: Result) -> None:
        for seat in result.seats:
            self._add_seat(self._name(seat.name), seat)
        decided = [seat for seat in result.seats if seat.decided]
        if decided:
            self.games += 1
        if any(seat.won for seat in decided):
            decided.sort(key=lambda seat: self._name(seat.name))
            for one, other in combinations(decided, 2):
                self._add_pair(one, other)

    def _add_seat(self, name: str, seat: SeatResult) -> None:
        standing = self._players.setdefault(name, Standing(name))
        if not seat.decided:
            standing.unfinished += 1
            if seat.behind:
                standing.unfinished_behind += 1
            return
        standing.games += 1
        if seat.won:
            standing.won += 1
        if seat.walked_away:
            standing.walked_away += 1
        if seat.cheated:
            standing.cheated += 1
        for level, auto in seat.against_bots:
            row = self._bots.setdefault((name, level, auto), AgainstBots(name, level, auto))
            row.games += 1
            if seat.won:
                row.won += 1

    def _add_pair(self, one: SeatResult, other: SeatResult) -> None:
        first, second = self._name(one.name), self._name(other.name)
        # Two sides can both win only by carrying on apart, and then they did not meet.
        if first == second or one.side == other.side or (one.won and other.won):
            return
        pair = self._pairs.setdefault((first, second), HeadToHead([first, second], 0, [0, 0]))
        pair.games += 1
        if one.won:
            pair.won[0] += 1
        if other.won:
            pair.won[1] += 1

    def players(self) -> list[Standing]:
        """Return the names by most wins, then fewest losses. Those with no result are last."""
        return sorted(
            self._players.values(),
            key=lambda each: (each.games == 0, -each.won, each.games, each.name),
        )

    def head_to_head(self) -> list[HeadToHead]:
        """Return the pairs with the most games first, and the leader first in each pair."""
        pairs = [
            HeadToHead(pair.names[::-1], pair.games, pair.won[::-1])
            if pair.won[1] > pair.won[0]
            else pair
            for pair in self._pairs.values()
        ]
        return sorted(pairs, key=lambda pair: (-pair.games, pair.names))

    def against_bots(self) -> list[AgainstBots]:
        """Return the rows by name, and then from the weakest level."""
        order = {level: place for place, level in enumerate(LEVELS)}
        return sorted(
            self._bots.values(),
            key=lambda row: (row.name, row.auto, order.get(row.level, len(order)), row.level),
        )


def saved_results(games: Iterable[SavedGame], preset: str | None = None) -> list[Result]:
    """Return the results of these games, or of those under `preset` with any house rules."""
    counted = results(game.summary for game in games if game.summary and game.verified)
    return [each for each in counted if preset in (None, each.rules.nearest(each.preset)[0])]


def by_ruleset(counted: Sequence[Result]) -> dict[str, Standings]:
    """Return separate standings for each ruleset, the most played first."""
    played: dict[str, list[Result]] = defaultdict(list)
    for result in counted:
        played[result.rules.summary(result.preset)].append(result)
    rulesets = {rules: Standings(games) for rules, games in played.items()}
    return dict(sorted(rulesets.items(), key=lambda item: -item[1].games))


def tally(store: RecordStore) -> list[tuple[str, int, int]]:
    """Return each name at this table with its games and its wins, the leader first."""
    earlier = load_summaries([path for path in store.records() if path not in store.summaries])
    summaries = [each.summary for each in earlier.values() if each.summary and each.verified]
    summaries += store.summaries.values()
    # Without the other facts, games count under the names on the screen, and watched ones count.
    counted = results(
        replace(each, facts=LocalFacts(undone=each.facts.undone)) for each in summaries
    )
    players = Standings(counted).players()
    return [(each.name, each.games, each.won) for each in players if each.games]
