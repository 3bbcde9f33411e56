"""Loads the summaries of saved records, from the cache or by verifying them."""

import hashlib
import io
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from casino_p2p.history.migration import migrated_facts
from casino_p2p.messages import joined, message, message_of
from casino_p2p.record.entry import Entry
from casino_p2p.record.setup import Setup
from casino_p2p.store.cache import read_cache, write_cache
from casino_p2p.store.facts import LocalFacts, facts_path, read_facts, write_facts
from casino_p2p.store.file_names import saved_by_watcher
from casino_p2p.store.folders import StoreError, read_at_most
from casino_p2p.store.outcome import Outcome
from casino_p2p.store.record_file import MAX_FILE, RecordFile
from casino_p2p.store.summary import Summary

HASHING_THREADS = 2
#: Wraps the records that must be verified before they can be listed, to show a progress bar.
Progress = Callable[[Sequence[Path]], Iterator[Path]]


class Loaded(NamedTuple):
    """The result of reading one record and the files beside it."""

    #: None if the record is damaged.
    summary: Summary | None
    #: False if the summary has only what a setup says, and so counts for nothing.
    verified: bool
    #: Whole sentences, if a file is damaged or lost.
    problem: str = ""


def load_summaries(records: Sequence[Path], progress: Progress = iter) -> dict[Path, Loaded]:
    """Load each record's summary. Verifying takes about a second, so a cache is tried first."""
    loaded = {}
    # Hashing is the slowest part, and it releases the GIL.
    with ThreadPoolExecutor(HASHING_THREADS) as pool:
        for record, digest in zip(records, pool.map(_digest, records), strict=True):
            if digest and (outcome := read_cache(record, digest)):
                loaded[record] = _with_facts(record, outcome)
    if unchecked := [record for record in records if record not in loaded]:
        loaded |= {record: _verify(record) for record in progress(unchecked)}
    return {record: loaded[record] for record in records}


def unplayed_outcome(setup: Entry) -> Outcome:
    """Return the outcome of a game of which only the setup is known. Raises Malformed."""
    scores = [0] * len(Setup.read(setup.payload()).seats)
    return Outcome.of([setup.as_item()], scores=scores, open_deal=1, winners=(), cheater=None)


def _read(record: Path) -> bytes:
    # One byte too many is enough to tell that it is too large.
    return read_at_most(record, MAX_FILE + 1)


def _digest(record: Path) -> bytes | None:
    with suppress(StoreError):
        return hashlib.sha256(_read(record)).digest()
    return None


def _verify(record: Path) -> Loaded:
    """Verify a record that has no usable cache, and write its cache."""
    from casino_p2p.history.audit import audit_file  # The deck's arithmetic is slow to load.

    try:
        data = _read(record)
    except StoreError as error:
        problem = joined(" ", [message_of(error), message("That game is not counted.")])
        return Loaded(None, False, problem)
    verdict = audit_file(io.BytesIO(data))
    if verdict.verdict == "corrupt":
        problem = message("{path} is not counted: {reason}.", path=record, reason=verdict.reason)
        if verdict.rule != "file.version":
            advice = message("Replace it with another player's copy, or delete it.")
            problem = joined(" ", [problem, advice])
        return Loaded(None, False, problem)
    items = RecordFile(io.BytesIO(data))
    if verdict.verdict == "unsupported":
        return Loaded(Summary(unplayed_outcome(_first_entry(items)), LocalFacts()), False)
    outcome = verdict.outcome(items)
    write_cache(record, hashlib.sha256(data).digest(), outcome)
    return _with_facts(record, outcome)


def _first_entry(items: RecordFile) -> Entry:
    first = next(iter(items))
    return Entry.read(first.body, first.signature)


def _with_facts(record: Path, outcome: Outcome) -> Loaded:
    try:
        facts, problem = _load_facts(record, outcome)
    except StoreError as error:
        facts = LocalFacts(watched=saved_by_watcher(record))
        consequence = message(
            "Who won game {game} is still known, but not your seat in it.", game=outcome.game[:8]
        )
        problem = joined(" ", [message_of(error), consequence])
    return Loaded(Summary(outcome, facts), True, problem)


def _load_facts(record: Path, outcome: Outcome) -> tuple[LocalFacts, str]:
    """Return the facts, and a message if they had to be repaired. Raises StoreError."""
    path = facts_path(record)
    stored = read_facts(record)
    if stored is None:
        first = Setup.read(_first_entry(RecordFile(io.BytesIO(_read(record)))).payload())
        facts = migrated_facts(record, outcome, first)
        if facts is None:
            raise StoreError(
                message("{path} is missing. Restore it if you have a backup.", path=path)
            )
        with suppress(StoreError):  # In a read-only folder, the summary is read again next time.
            write_facts(record, facts)
        return facts, ""
    if stored.facts is None:
        raise StoreError(message("{path} is damaged. Restore it if you have a backup.", path=path))
    if any(person.seat >= len(outcome.names) for person in stored.facts.people):
        raise StoreError(message("{path} belongs to another game.", path=path))
    if stored.damaged:
        with suppress(StoreError):
            write_facts(record, stored.facts)
        problem = message(
            "Part of {path} was damaged. Its second copy was whole: nothing is lost.", path=path
        )
        return stored.facts, problem
    return stored.facts, ""
