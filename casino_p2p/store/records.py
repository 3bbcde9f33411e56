"""The user's saved games: a record file each, and beside it a summary for quick listing."""

import glob
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import cast

from casino_p2p.record.encoding import Malformed, Value
from casino_p2p.store import record_file
from casino_p2p.store.folders import (
    StoreError,
    patiently,
    reading,
    record_folder,
    replace_file,
    writing,
)
from casino_p2p.store.outline import outline
from casino_p2p.store.summary import Summary, read_summary, write_summary

#: No record shows these states, so each outlasts what a process that resumes it would say instead.
_OUTLASTS = {"left out": ("unfinished", "carried on"), "called off": ("unfinished",)}


@dataclass(frozen=True)
class RecordStore:
    """The records of one evening: of one journal, through rematches, lobbies and resumes."""

    #: Sets this process's files apart from another terminal's, or from a seeded game's last run.
    owner: str
    copy_to: Path | None = None
    #: By record, the summaries of this run, which hold even if they could not be written.
    summaries: dict[Path, Summary] = field(default_factory=dict, compare=False)

    def save(self, summary: Summary, items: Sequence[Value]) -> str:
        """The path of the record file, which never gets shorter. Raises StoreError."""
        path = record_folder() / f"{summary.game[:16]}-{self.owner}.casino"
        data = b"".join(record_file.chunks(items))
        with writing(path):
            if path.exists() and path.stat().st_size > len(data):
                return str(path)
        try:
            _put(path, data)
        except StoreError as error:
            # Another program has it open. The journal holds everything, until the next save.
            if summary.people and summary.state == "unfinished" and _is_held(path, error):
                return str(path)
            raise
        self._summarise(path, replace(summary, size=len(data)), items)
        if self.copy_to:
            _put(self.copy_to, data)
        return str(path)

    def _summarise(self, path: Path, summary: Summary, items: Sequence[Value]) -> None:
        with suppress(Malformed):
            summary = replace(summary, outline=outline(cast(Sequence[Sequence[Value]], items)))
        was = self.summaries.get(path) or read_summary(path)
        if was and was.size == summary.size and summary.state in _OUTLASTS.get(was.state, ()):
            summary = replace(summary, state=was.state)
        self.summaries[path] = summary
        write_summary(path, summary)

    def records(self) -> list[Path]:
        """Those saved by this owner, in earlier runs too."""
        return sorted(record_folder().glob(f"*-{glob.escape(self.owner)}.casino"))

    def recall(self) -> Iterator[list[record_file.Item]]:
        """The items of each record saved by this owner. Raises StoreError."""
        for path in self.records():
            try:
                with reading(path), path.open("rb") as file:
                    items = list(record_file.RecordFile(file))
            except record_file.Corrupt as fault:
                if fault.rule == "file.version":
                    raise StoreError(f"Cannot resume with {path}: {fault.reason}.") from fault
                # The next save would write over what is left of it.
                with writing(path):
                    patiently(partial(path.replace, path.with_suffix(".damaged")))
            else:
                yield items


def _is_held(path: Path, error: StoreError) -> bool:
    refused = isinstance(error.__cause__, PermissionError)
    return refused and os.path.exists(path) and os.access(path.parent, os.W_OK)


def _put(path: Path, data: bytes) -> None:
    """Leaving and resuming save a record that is often there already."""
    with suppress(OSError):
        if path.stat().st_size == len(data) and path.read_bytes() == data:
            return
    replace_file(path, [data])
