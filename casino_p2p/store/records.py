"""Saves one process's games. Each has a record, local facts and a cached outcome."""

import hashlib
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from casino_p2p.messages import message
from casino_p2p.record.encoding import Value
from casino_p2p.store import record_file
from casino_p2p.store.cache import write_cache
from casino_p2p.store.facts import LocalFacts, facts_path, known_facts, write_facts
from casino_p2p.store.file_names import owner_of, record_path, record_paths
from casino_p2p.store.folders import StoreError, reading, replace_file, with_retries, writing
from casino_p2p.store.order import next_order
from casino_p2p.store.summary import Summary


class RecordStore:
    """Saves the games of one journal, through rematches, reopened lobbies and resumes."""

    def __init__(
        self, owner: str, copy_to: Path | None = None, preset: Callable[[], str] = lambda: ""
    ) -> None:
        """`preset` returns the preset that the user chose for the game that is beginning."""
        #: The id in our files' names, which keeps them apart from other copies of the same game.
        self.owner = owner
        self._copy_to = copy_to
        self._preset = preset
        #: The record that was saved last, and its place in the order of games.
        self._current: Path | None = None
        self._order = 0
        #: The summary of each record that this run has saved.
        self.summaries: dict[Path, Summary] = {}

    def save(self, summary: Summary, items: Sequence[Value]) -> str:
        """Save a game, and return the path of its record. Raises StoreError.

        A record on disk is never replaced by a shorter one, unless a move was taken back.
        """
        path = record_path(summary.game, self.owner)
        data = b"".join(record_file.chunks(items))
        with writing(path):
            size = path.stat().st_size if path.exists() else 0
        shorter = size > len(data)
        if shorter and not summary.facts.undone:
            return str(path)
        facts = self._with_stored_facts(path, summary.facts, has_grown=size < len(data))
        try:
            # The facts go first, so that no crash leaves a record without them.
            write_facts(path, facts)
            _write_if_changed(path, data)
        except StoreError as error:
            # While we play, the journal holds everything, so a busy file can be saved next time.
            can_wait = summary.people and summary.state == "unfinished" and not shorter
            if can_wait and _is_open_elsewhere(path, error):
                return str(path)
            raise
        self.summaries[path] = replace(summary, facts=facts)
        write_cache(path, hashlib.sha256(data).digest(), summary.outcome)
        if self._copy_to:
            _write_if_changed(self._copy_to, data)
        return str(path)

    def _with_stored_facts(self, path: Path, facts: LocalFacts, has_grown: bool) -> LocalFacts:
        """Return `facts` with what a peer does not know: the order, preset and earlier facts."""
        if path != self._current:
            self._current, self._order = path, next_order()
        before = known_facts(path) or LocalFacts()
        fate = facts.fate
        # A process that resumes such a game does not know its fate, so keep it until play goes on.
        if fate is None and not has_grown and before.fate in ("left out", "called off"):
            fate = before.fate
        return replace(
            facts,
            fate=fate,
            preset=before.preset or self._preset(),
            undone=facts.undone or before.undone,
            order=self._order,
            saved=time.time(),
        )

    def records(self) -> list[Path]:
        """Return the records that this owner has saved, in any run. Raises StoreError."""
        return [path for path in record_paths() if owner_of(path) == self.owner]

    def read_all(self) -> Iterator[list[record_file.Item]]:
        """Yield the items of each record that this owner has saved. Raises StoreError."""
        for path in self.records():
            try:
                with reading(path), path.open("rb") as file:
                    items = list(record_file.RecordFile(file))
            except record_file.Corrupt as fault:
                if fault.rule == "file.version":
                    raise StoreError(
                        message(
                            "Cannot resume with {path}: {reason}.", path=path, reason=fault.reason
                        )
                    ) from fault
                keep_damaged(path)
            else:
                yield items


def keep_damaged(damaged: Path) -> None:
    """Rename a damaged record, so that the next save does not overwrite it. Raises StoreError."""
    with writing(damaged):
        with_retries(partial(damaged.replace, damaged.with_suffix(".damaged")))


def _is_open_elsewhere(record: Path, error: StoreError) -> bool:
    """Return whether a save seems to have failed only because another program holds a file."""
    refused = isinstance(error.__cause__, PermissionError)
    saved_before = os.path.exists(record) and os.path.exists(facts_path(record))
    return refused and saved_before and os.access(record.parent, os.W_OK)


def _write_if_changed(path: Path, data: bytes) -> None:
    """Write the file unless it already holds `data`, as it often does on leaving or resuming."""
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    replace_file(path, [data])
