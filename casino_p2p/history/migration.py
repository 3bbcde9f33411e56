"""The local facts of a game that an earlier release saved.

Those releases kept one `.json` summary beside each record, with no checksum. Only what no record
can show is taken from it: who won always comes from the record.
"""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from casino_p2p.record.setup import Setup
from casino_p2p.store.facts import LocalFacts, Person
from casino_p2p.store.outcome import Outcome
from casino_p2p.store.sealed import MAX_FILE

#: The names that a process gave its own bots when summaries had no levels.
_OWN_BOT = re.compile(r"(?:(Easy|Casual|Normal|Hard) bot|(Program))(?: \d)?")
_FATES = ("carried on", "left out", "called off")


def migrated_facts(record: Path, outcome: Outcome, first: Setup) -> LocalFacts | None:
    """None if the record has no readable summary. `first` is the record's first setup."""
    with suppress(OSError, ValueError, TypeError, KeyError, RecursionError):
        with record.with_suffix(".json").open("rb") as file:
            summary = json.loads(file.read(MAX_FILE))
        return _from_summary(summary, record, outcome, first)
    return None


def _from_summary(summary: Any, record: Path, outcome: Outcome, first: Setup) -> LocalFacts:
    if summary["game"] != outcome.game:
        raise ValueError("the summary of another game")
    seats = summary.get("people") or [summary["seat"]]
    if seats == [None]:
        seats = []
    if not all(type(seat) is int and 0 <= seat < len(outcome.names) for seat in seats):
        raise ValueError("no such seat")
    levels = tuple(summary.get("levels") or _levels_by_name(outcome, first, seats))
    if len(levels) != len(outcome.names) or not all(type(level) is str for level in levels):
        raise ValueError("not a level for each seat")
    status = record.stat()
    # A summary that fell behind its record tells of a game that has since moved on.
    is_current = summary.get("size") in (None, 0, status.st_size)
    return LocalFacts(
        # A summary that was made anew has no seat either.
        watched=not seats and first.watchers,
        people=tuple(Person(seat, outcome.names[seat]) for seat in seats),
        levels=levels,
        fate=summary["state"] if is_current and summary["state"] in _FATES else None,
        saved=status.st_mtime,
    )


def _levels_by_name(outcome: Outcome, first: Setup, people: list[int]) -> list[str]:
    """A name tells a bot's level only where our own process gave it: anyone can be Hard bot."""
    our_names = {outcome.names[seat] for seat in people}
    links = {seat.link for seat in first.seats if seat.name in our_names}
    our_bots = {seat.name for seat in first.seats if seat.bot and seat.link in links} - our_names
    named = (_OWN_BOT.fullmatch(name) if name in our_bots else None for name in outcome.names)
    return [(found[1] or found[2]).lower() if found else "" for found in named]
