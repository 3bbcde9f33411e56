"""Lists the games that this user has on disk, and finds one by the start of its id."""

from __future__ import annotations

import io
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from casino_p2p.events import Emit, name_and_figure, printable, printable_message
from casino_p2p.history.stored_table import StoredTable
from casino_p2p.history.summaries import Progress, load_summaries, unplayed_outcome
from casino_p2p.messages import Message, context_message, either, joined, message
from casino_p2p.record.encoding import Malformed
from casino_p2p.record.entry import Entry
from casino_p2p.store.facts import LocalFacts, known_facts
from casino_p2p.store.file_names import (
    GAME_DIGITS,
    journal_paths,
    owner_of,
    record_name,
    record_paths,
)
from casino_p2p.store.folders import StoreError, reading, record_folder
from casino_p2p.store.record_file import MAX_FILE
from casino_p2p.store.summary import Summary

if TYPE_CHECKING:
    from casino_p2p.history.audit import Verdict

ID_LENGTH = 8
#: Each state that a game can have. A `Message` equals its English text, so code can compare them.
_STATES: dict[str, Message] = {
    state: state
    for state in (
        context_message("state of a saved game", "unfinished"),
        context_message("state of a saved game", "finished"),
        context_message("state of a saved game", "resigned"),
        context_message("state of a saved game", "cheat"),
        context_message("state of a saved game", "carried on"),
        # Translators: The others went on without this player.
        context_message("state of a saved game", "left out"),
        context_message("state of a saved game", "called off"),
        context_message("state of a saved game", "damaged"),
        context_message("state of a saved game", "closed"),
        context_message("state of a saved game", "not started"),
        context_message("state of a saved game", "needs upgrade"),
        context_message("state of a saved game", "watched"),
        # Translators: It is unfinished, and can no longer be resumed.
        context_message("state of a saved game", "given up"),
        context_message("state of a saved game", "open table"),
        # Translators: Its host went back to the lobby, and the others can still carry it on.
        context_message("state of a saved game", "set aside"),
    )
}


@contextmanager
def open_record(path: Path) -> Iterator[BinaryIO]:
    """Open a record so that it can be read more than once, even from a pipe. Raises StoreError."""
    with reading(path), path.open("rb") as file:
        yield file if file.seekable() else io.BytesIO(file.read(MAX_FILE + 1))


def audit_path(path: Path, emit: Emit = lambda _: None) -> Verdict:
    """Verify the record at `path`. Raises StoreError."""
    from casino_p2p.history.audit import audit_file  # It is slow to import, and seldom needed.

    with open_record(path) as file:
        return audit_file(file, emit)


@dataclass(frozen=True)
class SavedGame:
    """One process's copy of a game, or its place at a table."""

    #: None if only a journal has the game, or if it never began.
    record: Path | None
    #: None for a table whose game never began, and for a damaged record.
    summary: Summary | None
    saved_at: float
    #: None unless the game can be resumed.
    journal: Path | None = None
    #: A game that was played later has a higher number.
    order: int = 0
    #: False if the summary has only what the game's setup says.
    verified: bool = True
    #: Whole sentences, if one of its files is damaged or lost.
    problem: str = ""

    @property
    def id(self) -> str:
        """The start of the game's id, or the name of a journal that has no game yet."""
        return self._whole_id[:ID_LENGTH]

    @property
    def _whole_id(self) -> str:
        if self.summary:
            return self.summary.game
        path = self.record or self.journal
        return path.stem if path else ""

    @property
    def people(self) -> Sequence[int]:
        """The seats of the people who played it at this computer."""
        return self.summary.people if self.summary else ()

    @property
    def seat(self) -> int | None:
        """The first of `people`."""
        return min(self.people, default=None)

    @property
    def names(self) -> Sequence[str]:
        """The players' names as they were at the table, by seat."""
        return self.summary.outcome.names if self.summary else ()

    @property
    def rules(self) -> str:
        """The preset and its house rules, or "" if they are not known."""
        if self.summary and self.verified:
            return self.summary.rules.summary(self.summary.facts.preset)
        return ""

    @property
    def state(self) -> str:
        """The state of its summary, or else the reason why it has none."""
        if self.summary is None:
            if self.record:
                return _STATES["damaged"]
            return _STATES["closed" if self.table.closed else "not started"]
        if self.record and not self.verified and not self.problem:
            return _STATES["needs upgrade"]
        return _STATES.get(self.summary.state, self.summary.state)

    @property
    def listed_state(self) -> str:
        """Its `state`, but "watched" or "given up" if it is unfinished and has no journal."""
        if self.state != "unfinished" or self.journal:
            return self.state
        return _STATES["watched" if self.summary and self.summary.facts.watched else "given up"]

    @cached_property
    def table(self) -> StoredTable:
        """What its journal says about the table."""
        return StoredTable.read(self.journal) if self.journal else StoredTable()

    @property
    def is_set_aside(self) -> bool:
        """Whether it is an undecided game that its host has left for the lobby."""
        if self.journal is None:
            return False
        # Setting a game aside copies its journal to `OWNER-SUFFIX`. Reading the others is slow.
        is_copy = self.journal.stem != owner_of(self.journal)
        if self.state == "unfinished" and not is_copy:
            return False
        return self.table.set_aside and self.table.role != "host"

    @property
    def is_open(self) -> bool:
        """Whether it is a game that can go on, or a table that the user has not quit."""
        if self.journal is None or self.is_set_aside or self.state in ("left out", "called off"):
            return False
        return self.state == "unfinished" or (bool(self.table.role) and not self.table.closed)

    @property
    def is_open_table(self) -> bool:
        """Whether resuming leads to a lobby, a queue or a host's screen after a game."""
        if self.state == "unfinished" or not self.is_open:
            return False
        return self.table.role == "host" or (self.table.role == "join" and not self.summary)

    @cached_property
    def label(self) -> str:
        """Its `listed_state`, unless it is an open table or has been set aside."""
        if self.is_open_table:
            return _STATES["open table"]
        return _STATES["set aside"] if self.is_set_aside else self.listed_state

    def owners(self) -> tuple[str, ...]:
        """Return the names of the people whose cards resuming it would show."""
        if self.people:
            return tuple(printable(self.names[seat]) for seat in self.people)
        # Translators: This stands in for an unknown name, as in "I am its player".
        return self.table.people or (message("its player"),)

    def when(self, form: str) -> str:
        """Format the local time of its last save."""
        return time.strftime(form, time.localtime(self.saved_at))

    def players(self, you: bool = True, bot_name: Callable[[str], str] = str) -> str:
        """Return the names and scores, marking the winners and, with `you`, our own seat.

        `bot_name` gives the name to show for a bot.
        """
        if self.summary is None:
            return message("a record that cannot be read") if self.record else self.table.describe()
        outcome = self.summary.outcome
        players = []
        me = self.seat if you and len(self.people) == 1 else None
        for seat, name in enumerate(map(printable, outcome.names)):
            if seat in outcome.bots:
                name = bot_name(name)
            if seat == me:
                name = message("{name} (you)", name=name)
            player = name_and_figure(name, outcome.scores[seat])
            if seat in outcome.winners:
                player = message("{name_and_score} (won)", name_and_score=player)
            players.append(player)
        return joined(", ", players)

    def matches(self, query: str) -> bool:
        """Return whether its id starts with what was typed."""
        return self._whole_id.startswith(query.strip().lower())


def _file_time(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _latest_first(games: Iterable[SavedGame]) -> list[SavedGame]:
    """Sort by order number. Games that have none are sorted by time."""
    return sorted(games, key=lambda game: (game.order, game.saved_at), reverse=True)


def recorded_games(
    progress: Progress = iter, records: Sequence[Path] | None = None
) -> list[SavedGame]:
    """Return a game for each of these records, or for all, the latest first.

    No journal is read.
    """
    games = []
    loaded = load_summaries(record_paths() if records is None else records, progress)
    for record, (summary, verified, problem) in loaded.items():
        facts = summary.facts if summary and verified else known_facts(record) or LocalFacts()
        saved_at = facts.saved or _file_time(record)
        games.append(SavedGame(record, summary, saved_at, None, facts.order, verified, problem))
    return _latest_first(games)


def saved_games(progress: Progress = iter) -> list[SavedGame]:
    """Return every game and table, the latest first. Raises StoreError."""
    return _with_journals(recorded_games(progress), journal_paths())


def resumable_games(progress: Progress = iter) -> list[SavedGame]:
    """Return the games that have a journal, the latest first. No others are verified."""
    journals = journal_paths()
    owners = set(map(owner_of, journals))
    records = [record for record in record_paths() if owner_of(record) in owners]
    games = _with_journals(recorded_games(progress, records), journals)
    return [game for game in games if game.journal]


def _with_journals(recorded: Sequence[SavedGame], journals: Sequence[Path]) -> list[SavedGame]:
    """Attach each journal to its game, and add a game or table for each that has no record."""
    if not journals:
        return list(recorded)
    # filelock is slow to import.
    from casino_p2p.store.journal_games import last_setup
    from casino_p2p.store.order import journal_order

    by_name = {game.record.name: game for game in recorded if game.record}
    games = []
    # A crash while a game is being set aside leaves two journals with one record.
    with_journal = set()
    for journal in journals:
        setup = last_setup(journal)
        name = record_name(setup.hash.hex(), owner_of(journal)) if setup else ""
        with_journal.add(name)
        game = by_name.get(name) or SavedGame(None, None, _file_time(journal))
        if setup and game.summary is None:
            game = _from_setup(game, setup, record_folder() / name)
        order = game.order or journal_order(journal)
        if setup is None:  # A reopened lobby is as recent as the last game at its table.
            order = max(order, _last_order(recorded, owner_of(journal)))
        games.append(replace(game, journal=journal, order=order))
    games += [game for name, game in by_name.items() if name not in with_journal]
    return _latest_first(games)


def _last_order(games: Iterable[SavedGame], owner: str) -> int:
    own = (game for game in games if game.record and owner_of(game.record) == owner)
    return max((game.order for game in own), default=0)


def likeliest_first(games: Iterable[SavedGame]) -> list[SavedGame]:
    """Return the games that can be resumed, with those that are still open first."""
    return sorted((game for game in games if game.journal), key=lambda game: not game.is_open)


def tables_with_ending(query: str, games: Iterable[SavedGame]) -> list[SavedGame]:
    """Return the tables that keep the ending of the game whose id starts with `query`."""
    start = query.strip().lower()
    return [
        game for game in games if start and any(id.startswith(start) for id in game.table.endings)
    ]


def _from_setup(game: SavedGame, setup: Entry, record: Path) -> SavedGame:
    """Describe a game whose record is damaged or missing, from the setup in its journal."""
    facts = known_facts(record) or LocalFacts()
    try:
        summary = Summary(unplayed_outcome(setup), facts)
    except Malformed:
        return game
    game = replace(game, summary=summary, verified=False, order=facts.order)
    if game.record:
        problem = message(
            "{path} cannot be read. `casino resume {game}` makes it anew from the journal.",
            path=record,
            game=game.id,
        )
        return replace(game, problem=problem)
    return game


def problems(games: Iterable[SavedGame]) -> list[str]:
    """Return a message for each of these games whose files are damaged or missing."""
    return [printable_message(game.problem) for game in games if game.problem]


def matching(query: str, games: list[SavedGame]) -> list[SavedGame]:
    """Return our copies of the one game whose id starts with `query`. Raises StoreError."""
    found = [game for game in games if query.strip() and game.matches(query)]
    ids = sorted({game.id for game in found})
    if not found:
        raise StoreError(
            message(
                "No saved game or file is called {query}. `casino games` lists them.",
                query=repr(query),
            )
        )
    if len(ids) > 1:
        raise StoreError(
            message(
                "{query} could be {ids}. Type more of it.", query=repr(query), ids=either(ids[:5])
            )
        )
    return found


def my_records(game: str) -> list[Path]:
    """Return our records of the game with this id.

    An unreadable folder counts as empty, so that it cannot hide the verdict on another file.
    """
    with suppress(StoreError):
        return [path for path in record_paths() if path.name.startswith(f"{game[:GAME_DIGITS]}-")]
    return []


def my_copies(game: str) -> list[SavedGame]:
    """Return our copies of the game with this id, the latest first."""
    return [copy for copy in recorded_games(records=my_records(game)) if copy.matches(game)]


def my_seats(game: str) -> list[int]:
    """Return our seats in any of our copies of the game with this id."""
    return sorted({seat for copy in my_copies(game) for seat in copy.people})


def find_game(query: str | None, progress: Progress = iter) -> SavedGame:
    """Find a game by the start of its id, or the latest if there is no query. Raises StoreError."""
    games = [game for game in saved_games(progress) if game.record or game.summary]
    if query is not None:
        # If one seat's copy is damaged, prefer another's.
        return min(matching(query, games), key=lambda game: game.summary is None)
    if not games:
        raise StoreError(message("No game has been saved yet. `casino play` starts one."))
    return games[0]
