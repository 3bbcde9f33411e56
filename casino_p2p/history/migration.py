"""Reads a game's local facts from a `.json` summary, the older of their two formats.

A summary has no checksum. Only what no record can show is taken from it: who won always comes from
the record.
"""

import re
from contextlib import suppress
from pathlib import Path

import msgspec

from casino_p2p.record.setup import Setup
from casino_p2p.store.facts import LocalFacts, Person
from casino_p2p.store.outcome import Outcome
from casino_p2p.store.sealed import MAX_FILE

#: The names that a process gave its own bots when summaries had no levels.
_OWN_BOT = re.compile(r"(?:(Easy|Casual|Normal|Hard) bot|(Program))(?: \d)?")
_FATES = ("carried on", "left out", "called off")


class _SummaryFile(msgspec.Struct):
    """The fields of a `.json` summary that no record can replace."""

    game: str
    state: str
    #: None for a watcher. The oldest summaries have none of the fields after this one.
    seat: int | msgspec.UnsetType | None = msgspec.UNSET
    people: tuple[int, ...] | None = None
    levels: tuple[str, ...] | None = None
    #: The size of the record file when the summary was written.
    size: int | None = None


def migrated_facts(record: Path, outcome: Outcome, first: Setup) -> LocalFacts | None:
    """Return the facts in the record's summary, or None if it has no readable one.

    `first` is the record's first setup.
    """
    with suppress(OSError, ValueError, RecursionError):
        with record.with_suffix(".json").open("rb") as file:
            summary = msgspec.json.decode(file.read(MAX_FILE), type=_SummaryFile)
        return _from_summary(summary, record, outcome, first)
    return None


def _from_summary(
    summary: _SummaryFile, record: Path, outcome: Outcome, first: Setup
) -> LocalFacts:
    if summary.game != outcome.game:
        raise ValueError("the summary of another game")
    seats = list(summary.people or ())
    if not seats and summary.seat is not None:
        if summary.seat is msgspec.UNSET:
            raise ValueError("no seat")
        seats = [summary.seat]
    if not all(0 <= seat < len(outcome.names) for seat in seats):
        raise ValueError("no such seat")
    levels = summary.levels or tuple(_levels_by_name(outcome, first, seats))
    if len(levels) != len(outcome.names):
        raise ValueError("not a level for each seat")
    status = record.stat()
    # If the record has grown since the summary was written, the summary's state is out of date.
    is_current = summary.size in (None, 0, status.st_size)
    return LocalFacts(
        # A summary that was rebuilt from its record has no seat either, so ask the setup too.
        watched=not seats and first.watchers,
        people=tuple(Person(seat, outcome.names[seat]) for seat in seats),
        levels=levels,
        fate=summary.state if is_current and summary.state in _FATES else None,
        saved=status.st_mtime,
    )


def _levels_by_name(outcome: Outcome, first: Setup, people: list[int]) -> list[str]:
    """Infer the levels from the names of the bots that ran in our own process.

    Any other seat could call itself "Hard bot".
    """
    our_names = {outcome.names[seat] for seat in people}
    links = {seat.link for seat in first.seats if seat.name in our_names}
    our_bots = {seat.name for seat in first.seats if seat.bot and seat.link in links} - our_names
    named = (_OWN_BOT.fullmatch(name) if name in our_bots else None for name in outcome.names)
    return [(found[1] or found[2]).lower() if found else "" for found in named]
