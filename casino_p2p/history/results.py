"""Decides who won and lost each game.

A win or a loss comes only from a verified record: a game played to its end, a signed resignation
or a proved cheat. For anybody else the game is unfinished. Local facts say whose games they are
and under which names they count, but never who won.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from casino_p2p.messages import message
from casino_p2p.rules import Rules
from casino_p2p.store.facts import LocalFacts
from casino_p2p.store.outcome import Outcome
from casino_p2p.store.summary import Summary
from casino_p2p.text import name_key, printable


@dataclass(frozen=True)
class SeatResult:
    """The result of a game for one seat. With neither `won` nor `lost`, it is unfinished."""

    name: str
    #: If the game was carried on, seat and side are those in the first game. Partners share a side.
    seat: int
    side: int
    won: bool = False
    lost: bool = False
    #: Each of these two is a way to have lost.
    walked_away: bool = False
    cheated: bool = False
    #: The game is unfinished, and this seat trailed after the last completed deal.
    behind: bool = False
    #: For a person at this computer, (level, auto) for each level among their opponents that ran
    #: here. `auto` says whether a bot played for the person too.
    against_bots: frozenset[tuple[str, bool]] = frozenset()

    @property
    def decided(self) -> bool:
        """Whether the game has a result for this seat."""
        return self.won or self.lost


@dataclass(frozen=True)
class Result:
    """The result of one game, together with any games that carried it on."""

    #: The id of the first game.
    game: str
    rules: Rules
    #: The preset that the user chose, or "".
    preset: str
    seats: tuple[SeatResult, ...]


@dataclass(frozen=True)
class _Game:
    """All the copies of one game: the one that got furthest, and the facts of each."""

    furthest: Summary
    facts: Sequence[LocalFacts]

    @property
    def outcome(self) -> Outcome:
        return self.furthest.outcome


def results(summaries: Iterable[Summary]) -> list[Result]:
    """Return the results, the latest first, whatever the order of the summaries."""
    copies: dict[str, list[Summary]] = defaultdict(list)
    for summary in summaries:
        if _is_counted(summary):
            copies[summary.game].append(summary)
    games = [
        _Game(max(group, key=_progress), [copy.facts for copy in group])
        for group in copies.values()
    ]
    games.sort(key=_recency, reverse=True)

    first_games: list[_Game] = []
    following: dict[str, list[_Game]] = defaultdict(list)
    for game in games:
        follows = game.outcome.follows
        if follows and follows.game in copies:
            following[follows.game].append(game)
        else:
            first_games.append(game)

    found = []
    for game in first_games:
        if seats := _seat_results(game, following):
            # Any copy's preset is better than "", and `max` does not depend on their order.
            preset = max(facts.preset for facts in game.facts)
            found.append(Result(game.outcome.game, game.furthest.rules, preset, tuple(seats)))
    return found


def _is_counted(summary: Summary) -> bool:
    outcome = summary.outcome
    facts = summary.facts
    return not (facts.watched or facts.undone or outcome.has_stand_in or outcome.opening_unchecked)


def _progress(summary: Summary) -> tuple[object, ...]:
    """Return a sort key for how far this copy of a game got."""
    outcome = summary.outcome
    cheated = outcome.cheater is not None
    how_far = cheated, outcome.played_out, len(outcome.resigned), outcome.entries
    # The rest only breaks a tie, the same way every time.
    return *how_far, outcome.scores, outcome.winners, outcome.resigned, outcome.cheater or 0


def _recency(game: _Game) -> tuple[int, float, str]:
    return max((facts.order, facts.saved, game.outcome.game) for facts in game.facts)


def _seat_results(game: _Game, following: Mapping[str, Sequence[_Game]]) -> list[SeatResult]:
    """Return each seat's result. A following game replaces only an unfinished one."""
    seats = {result.seat: result for result in _recorded_results(game)}
    # A seat may have carried on in several games. It takes its result from the shortest one that
    # gives it a win or a loss, or else from the longest.
    sequels = sorted(following.get(game.outcome.game, ()), key=_length)
    for sequel in sequels:
        follows = sequel.outcome.follows
        assert follows is not None
        if not _can_follow(game.outcome, follows.void_deal, follows.seats):
            continue
        for result in _seat_results(sequel, following):
            seat = follows.seats[result.seat]
            if seat not in seats or not seats[seat].decided:
                name, side = _names(game)[seat], game.outcome.side(seat)
                seats[seat] = replace(result, name=name, seat=seat, side=side)
    return [seats[seat] for seat in sorted(seats)]


def _length(game: _Game) -> tuple[int, str]:
    return game.outcome.entries, game.outcome.game


def _can_follow(old: Outcome, void_deal: int, stayers: Sequence[int]) -> bool:
    """Return whether a following game fits our copy of `old`.

    It was verified against the copy in its own file, but ours may hold more.
    """
    return old.open_deal is not None and old.open_deal <= void_deal and old.cheater not in stayers


def _recorded_results(game: _Game) -> list[SeatResult]:
    """Return what this game's own record says of each seat.

    A seat that has no result in a game that was called off is left out, rather than unfinished.
    """
    outcome = game.outcome
    seats = []
    called_off = any(facts.fate == "called off" for facts in game.facts)
    for seat, name in enumerate(_names(game)):
        won = seat in outcome.winners
        walked_away = seat in outcome.resigned and not outcome.played_out
        cheated = seat == outcome.cheater
        lost = not won and (bool(outcome.winners) or walked_away or cheated)
        side = outcome.side(seat)
        if won or lost:
            bots = _against_bots(game, seat)
            seats.append(
                SeatResult(name, seat, side, won, lost, walked_away, cheated, against_bots=bots)
            )
        elif not called_off:
            seats.append(
                SeatResult(name, seat, side, behind=outcome.scores[seat] < max(outcome.scores))
            )
    return seats


def _names(game: _Game) -> list[str]:
    """Return the name under which each seat counts.

    Our people have the names that they asked for, and nobody else may have one of those.
    """
    ours: dict[int, str] = {}
    taken = {""}
    for seat, asked in sorted(person for facts in game.facts for person in facts.people):
        # Two terminals may ask for one name. Then the second keeps the one that the table gave it.
        if seat not in ours and name_key(asked) not in taken:
            ours[seat] = asked
            taken.add(name_key(asked))
    names = []
    for seat, name in enumerate(game.outcome.names):
        if seat in ours:
            names.append(printable(ours[seat]))
        elif name_key(name) in taken:
            # Translators: Somebody else who has the same name as a person at this computer.
            names.append(message("{name} (another player)", name=printable(name)))
        else:
            names.append(printable(name))
    return names


def _against_bots(game: _Game, seat: int) -> frozenset[tuple[str, bool]]:
    """Return this seat's `SeatResult.against_bots`, gathered from every copy of the game."""
    outcome = game.outcome
    found = set()
    for facts in game.facts:
        people = [person.seat for person in facts.people]
        if seat not in people:
            continue
        levels = {other: level for other, level in enumerate(facts.levels) if level}
        auto = seat in levels or seat in outcome.bots
        for other, level in levels.items():
            if other not in people and outcome.side(other) != outcome.side(seat):
                found.add((printable(level), auto))
    return frozenset(found)
