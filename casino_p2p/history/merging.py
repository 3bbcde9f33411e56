"""Completes a record from its journal, which after a crash has moves that the record lacks."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from casino_p2p.events import Event
from casino_p2p.history.audit import Verdict, audit
from casino_p2p.history.saved import SavedGame, audit_path, my_copies, open_record, resumable_games
from casino_p2p.messages import message
from casino_p2p.record.entry import Entry
from casino_p2p.record.setup import Setup
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.store import record_file
from casino_p2p.store.facts import LocalFacts, Person, write_facts
from casino_p2p.store.file_names import owner_of, record_path
from casino_p2p.store.folders import StoreError, record_folder
from casino_p2p.store.journal import read_journal
from casino_p2p.store.journal_games import merged_record
from casino_p2p.store.journal_state import JournalState
from casino_p2p.store.record_file import Corrupt, Item, RecordFile
from casino_p2p.store.records import keep_damaged
from casino_p2p.store.summary import Summary


class Checked(NamedTuple):
    """A saved game that has been verified."""

    verdict: Verdict
    events: list[Event]
    #: The seats of the people who played it at this computer.
    people: tuple[int, ...]


class _Merged(NamedTuple):
    items: list[Item]
    verdict: Verdict
    events: list[Event]
    summary: Summary


def check_game(game: SavedGame) -> Checked:
    """Verify a saved game, with any moves that only its journal has. Raises StoreError.

    This writes nothing, so the game may be open in another terminal.
    """
    if merged := _merge(game):
        return Checked(merged.verdict, merged.events, merged.summary.people)
    if game.record is None:
        raise StoreError(
            message(
                "Game {game} has no record, and none can be made from its journal.", game=game.id
            )
        )
    events: list[Event] = []
    return Checked(audit_path(game.record, events.append), events, tuple(game.people))


def check_file(path: Path) -> Checked:
    """Verify a record that the user named, which may be a saved game. Raises StoreError."""
    if path.resolve().parent == record_folder().resolve():
        for game in resumable_games():
            if game.record and game.record.name == path.name:
                return check_game(game)
    events: list[Event] = []
    verdict = audit_path(path, events.append)
    copies = my_copies(verdict.game) if verdict.game else []
    # Several terminals may have saved this game, and then the file's name tells which is meant.
    copies.sort(key=lambda copy: copy.record is None or copy.record.name != path.name)
    return Checked(verdict, events, tuple(copies[0].people) if copies else ())


def complete_record(game: SavedGame) -> None:
    """Save what only the journal holds. The caller has locked the journal. Raises StoreError."""
    merged = _merge(game)
    if game.journal is None or merged is None:
        return
    record = record_path(merged.summary.game, owner_of(game.journal))
    if game.record and not game.verified:
        keep_damaged(game.record)
    write_facts(record, replace(merged.summary.facts, order=game.order, saved=game.saved_at))
    record_file.write(record, map(list, merged.items))


def _merge(game: SavedGame) -> _Merged | None:
    """Merge the journal with the record. Return None unless the result is valid and longer."""
    if game.journal is None or game.summary is None:
        return None
    recorded = _items(game.record) if game.record else []
    items = merged_record(game.summary.game, recorded, game.journal)
    if len(items) <= len(recorded):
        return None
    events: list[Event] = []
    verdict = audit(items, events.append)
    if verdict.game != game.summary.game:
        return None
    facts = game.summary.facts
    if not facts.people:
        facts = _facts_in_journal(game.journal, items)
    return _Merged(items, verdict, events, Summary(verdict.outcome(items), facts))


def _items(record: Path) -> list[Item]:
    with suppress(Corrupt), open_record(record) as file:
        return list(RecordFile(file))
    return []


def _facts_in_journal(journal: Path, items: list[Item]) -> LocalFacts:
    """Rebuild lost facts: our people have the seats whose secrets the journal holds."""
    entries = (Entry.read(body, signature) for kind, body, signature in items if kind == "entry")
    setups = [entry for entry in entries if entry.opens_a_game]
    setup = Setup.read(setups[-1].payload())
    people = []
    with suppress(StoreError):  # Its keys may be lost.
        for seed in JournalState.parse(read_journal(journal)).seeds:
            seat = Keyholder(seed.secret).seat_in(setup)
            if seat is not None and not seed.bot:
                people.append(Person(seat, seed.name))
    return LocalFacts(people=tuple(sorted(people)))
