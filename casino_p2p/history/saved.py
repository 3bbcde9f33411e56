"""The games that this user has on disk, and which one a few typed characters mean."""

from __future__ import annotations

import io
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from casino_p2p.events import Emit, name_and_figure, printable
from casino_p2p.history.summaries import checked_summary, journal_summary, quick_summary
from casino_p2p.store.folders import StoreError, journal_folder, reading, record_folder
from casino_p2p.store.record_file import MAX_FILE
from casino_p2p.store.summary import Summary, read_summary

if TYPE_CHECKING:
    from casino_p2p.history.audit import Verdict

ID_LENGTH = 8


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    """A record that can be read more than once, even from a pipe. Raises StoreError."""
    with reading(path), path.open("rb") as file:
        yield file if file.seekable() else io.BytesIO(file.read(MAX_FILE + 1))


def audit_path(path: Path, tell: Emit = lambda _: None) -> Verdict:
    """The verdict on the record at `path`. Raises StoreError."""
    from casino_p2p.history.audit import audit_file  # Listing has no need of the arithmetic.

    with opened(path) as file:
        return audit_file(file, tell)


@dataclass(frozen=True)
class SavedGame:
    """One process's copy of a game, or its place at a table."""

    #: None for a table whose game never began.
    record: Path | None
    summary: Summary | None
    saved_at: float
    #: There while the game can be resumed.
    journal: Path | None = None

    @property
    def id(self) -> str:
        if self.summary:
            return self.summary.game[:ID_LENGTH]
        return self.journal.stem if self.journal else ""

    @property
    def seat(self) -> int | None:
        return self.summary.seat if self.summary else None

    @property
    def state(self) -> str:
        return printable(self.summary.state) if self.summary else "not started"

    @property
    def people(self) -> Sequence[int]:
        """The seats of the people who played it at this computer."""
        return self.summary.people if self.summary else ()

    @property
    def outcome(self) -> str:
        """Its `state`, with a word of its own for an unfinished game that cannot be resumed."""
        if self.state != "unfinished" or self.journal:
            return self.state
        return "watched" if self.seat is None else "given up"

    def owners(self) -> tuple[str, ...]:
        """The names of the people whose cards resuming it would show."""
        from casino_p2p.store.journal import read_journal
        from casino_p2p.store.journal_state import JournalState

        if self.summary and self.people:
            return tuple(printable(self.summary.names[seat]) for seat in self.people)
        with suppress(StoreError):
            seeds = JournalState.parse(read_journal(self.journal)).seeds if self.journal else []
            if names := dict.fromkeys(printable(seed.name) for seed in seeds if not seed.bot):
                return tuple(names)
        return ("its player",)

    def when(self, form: str) -> str:
        """The local time of its last save."""
        return time.strftime(form, time.localtime(self.saved_at))

    def players(self, you: bool = True) -> str:
        """Their names and scores, with the winners marked and, if it is to be "you", my seat."""
        if self.summary is None:
            return "a table that was still filling"
        seats = enumerate(zip(self.summary.names, self.summary.scores, strict=True))
        me = self.seat if you and len(self.people) < 2 else None
        return ", ".join(
            name_and_figure(printable(name) + " (you)" * (seat == me), score)
            + " (won)" * (seat in self.summary.fair_winners)
            for seat, (name, score) in seats
        )

    def matches(self, query: str) -> bool:
        whole = self.summary.game if self.summary else self.id
        return whole.startswith(query.strip().lower())

    def audit(self, tell: Emit) -> Verdict:
        assert self.record is not None
        return audit_path(self.record, tell)


def _saved_at(path: Path) -> float:
    with suppress(OSError):
        return path.stat().st_mtime
    return 0


def _files(folder: Path, suffix: str) -> list[Path]:
    with reading(folder), suppress(FileNotFoundError, NotADirectoryError):
        return [folder / name for name in sorted(os.listdir(folder)) if name.endswith(suffix)]
    return []


#: Goes through the records that must be checked before they can be listed, as a progress bar does.
Progress = Callable[[Sequence[Path]], Iterator[Path]]


def recorded_games(progress: Progress = iter) -> list[SavedGame]:
    """One for each record that can be read, the latest first, and with no word of journals."""
    summaries = {record: quick_summary(record) for record in _files(record_folder(), ".casino")}
    if lost := [record for record, summary in summaries.items() if summary is None]:
        summaries |= {record: checked_summary(record) for record in progress(lost)}
    games = [SavedGame(path, each, _saved_at(path)) for path, each in summaries.items() if each]
    return sorted(games, key=lambda game: -game.saved_at)


def saved_games(progress: Progress = iter) -> list[SavedGame]:
    """With those that only a journal has. The latest first."""
    games = {game.record.stem: game for game in recorded_games(progress) if game.record}
    owned = defaultdict(list)
    for name in games:
        owned[name.partition("-")[2]].append(name)
    for journal in _files(journal_folder(), ".journal"):
        name, *others = owned.get(journal.stem, [""])
        # A journal need not be read if its one record is of a game that it cannot have left.
        if others or name not in games or games[name].state != "unfinished":
            summary = journal_summary(journal)
            name = f"{summary.game[:16]}-{journal.stem}" if summary else journal.stem
            games.setdefault(name, SavedGame(None, summary, 0))
        games[name] = replace(games[name], saved_at=_saved_at(journal), journal=journal)
    return sorted(games.values(), key=lambda game: -game.saved_at)


def matching(query: str, games: list[SavedGame]) -> list[SavedGame]:
    """One game, perhaps from several of its seats."""
    found = [game for game in games if query.strip() and game.matches(query)]
    ids = sorted({game.id for game in found})
    if not found:
        raise StoreError(f"No saved game or file is called {query!r}. `casino games` lists them.")
    if len(ids) > 1:
        raise StoreError(f"{query!r} could be {' or '.join(ids[:5])}. Type more of it.")
    return found


def my_records(game: str) -> list[Path]:
    """Of the game with this id. None if the folder is unreadable, which must not hide a verdict."""
    with suppress(OSError):
        return sorted(record_folder().glob(f"{game[:16]}-*.casino"))
    return []


def my_seats(game: str) -> list[int]:
    """In any of my copies of the game with this id."""
    records = my_records(game)
    held = (each for record in records if (each := read_summary(record)) and each.game == game)
    return sorted({seat for each in held for seat in each.people})


def find_game(query: str | None) -> SavedGame:
    """By file name or id; without either, the latest."""
    if query is not None and (path := Path(query)).exists():
        game = read_summary(path)
        game_id = game.game if game else audit_path(path).game
        people = game.people if game else my_seats(game_id)[:1] if game_id else []
        mine = Summary(game_id or "", min(people, default=None), [], [], "", "", people=people)
        return SavedGame(path, mine, _saved_at(path))
    games = [game for game in saved_games() if game.record]
    if query is not None:
        return matching(query, games)[0]
    if not games:
        raise StoreError("No game has been saved yet. `casino play` starts one.")
    return games[0]
