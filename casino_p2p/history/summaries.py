"""A true summary of any record in the store, whether its own is old, behind, damaged or lost."""

import hashlib
import io
import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

from casino_p2p.events import Event, Started
from casino_p2p.record.encoding import Malformed, decode
from casino_p2p.record.entry import Entry
from casino_p2p.record.setup import Options, Setup
from casino_p2p.rules import BadRules, Rules
from casino_p2p.store.folders import StoreError
from casino_p2p.store.outline import outline
from casino_p2p.store.record_file import MAGIC, MAX_FILE, MAX_ITEM, Corrupt, Item, RecordFile
from casino_p2p.store.summary import Summary, read_summary, write_summary

#: The names that a process gave its own bots when summaries had no levels.
_OWN_BOT = re.compile(r"(?:(Easy|Casual|Normal|Hard) bot|(Program))(?: \d)?")
#: In base 64, the 32 zeros that a setup has for a predecessor.
_SETUP_MARK = b"A" * 40
_UNREADABLE = (OSError, StoreError, Corrupt, Malformed, BadRules)
#: By the hash of a record, since a game may be held many times.
_checked: dict[bytes, Summary | None] = {}


def summary_of(record: Path) -> Summary | None:
    """None if neither the record nor its summary can be read."""
    return quick_summary(record) or checked_summary(record)


def quick_summary(record: Path) -> Summary | None:
    """None if the record has to be checked first."""
    if (kept := read_summary(record)) is None:
        return None
    with suppress(*_UNREADABLE):
        if not kept.size:
            return _completed(record, kept)
        return kept if kept.size == record.stat().st_size else None
    return None


def checked_summary(record: Path) -> Summary | None:
    """From every proof in the record, which takes a second or so. So it is kept for next time."""
    kept, found = read_summary(record), None
    with suppress(*_UNREADABLE):
        with record.open("rb") as file:
            data = file.read(MAX_FILE + 1)
        if (key := hashlib.sha256(data).digest()) not in _checked:
            _checked[key] = _audited(data)
        found = _checked[key]
        if found and kept and kept.game == found.game and kept.names == found.names:
            levels = kept.levels or _levels(found, _first_setup(record)[1], kept.seat)
            found = replace(found, seat=kept.seat, people=kept.people, levels=levels)
        elif found:
            found = _seated(found, _first_setup(record)[1])
    if found and found.size:
        write_summary(record, found)
    return found or (kept and _decided(kept))


def journal_summary(path: Path) -> Summary | None:
    """All that a journal's last setup says of its game. No other line of it is decoded."""
    from casino_p2p.store import journal  # Its locks are slow to load, and seldom needed here.

    with suppress(*_UNREADABLE):
        data = journal.read_journal(path)
        start = len(data)
        while (mark := data.rfind(_SETUP_MARK, 0, start)) >= 0:
            start = data.rfind(b"\n", 0, mark) + 1
            line = data[start : data.find(b"\n", mark) + 1]
            for item in journal.parse(journal.MAGIC + line).items:
                entry = Entry.read(*Item.read(item)[1:]) if item[:1] == ["entry"] else None
                if entry and entry.opens_a_game:
                    return _unread(entry, "unfinished")
    return None


def _unread(setup: Entry, state: str) -> Summary:
    names = [seat.name for seat in Setup.read(setup.payload()).seats]
    return Summary(setup.hash.hex(), None, names, [0] * len(names), "", state)


def _audited(data: bytes) -> Summary | None:
    from casino_p2p.history.audit import audit  # The deck's arithmetic is slow to load.

    items, told = RecordFile(io.BytesIO(data)), list[Event]()
    verdict = audit(items, told.append)
    if verdict.verdict == "unsupported":
        return _unread(Entry.read(*next(iter(items))[1:]), "needs upgrade")
    if verdict.game is None or verdict.scores is None:
        return None
    started = next(event for event in reversed(told) if isinstance(event, Started))
    ended = "resigned" if verdict.resigned else "unfinished"
    return Summary(
        verdict.game,
        None,
        tuple(player.name for player in verdict.players),
        verdict.scores,
        started.rules.summary(),
        "cheat" if verdict.verdict == "cheat" else ended if verdict.open_deal else "finished",
        verdict.winners,
        verdict.seat,
        outline=outline(items),
        size=len(data),
    )


def _first_setup(record: Path) -> tuple[Item, Setup]:
    """Read by itself, since even the checksum of a thousand records takes seconds."""
    with record.open("rb") as file:
        size = int.from_bytes(file.read(len(MAGIC) + 4)[len(MAGIC) :], "big")
        item = Item.read(decode(file.read(min(size, MAX_ITEM))))
    return item, Setup.read(Entry.read(item.body, item.signature).payload())


def _completed(record: Path, old: Summary) -> Summary | None:
    """A summary of the first release's, with what it lacks. Only a check finds who cheated."""
    if old.state == "cheat":
        return None
    first, setup = _first_setup(record)
    alone = hashlib.sha256(first.body).hexdigest() == old.game and not setup.follows
    if alone and old.state in ("finished", "unfinished"):
        shape = outline([first])
    else:
        with record.open("rb") as file:
            shape = outline(RecordFile(file))
    whole = replace(old, rules=_rules_name(setup.options), outline=shape)
    return _decided(replace(whole, levels=_levels(whole, setup, old.seat)))


@cache
def _rules_name(options: Options) -> str:
    return Rules.from_options(dict(options)).summary()


def _decided(summary: Summary) -> Summary:
    """With the winners, if it is of the first release, whose games all went to the top score."""
    seats, sides = range(len(summary.names)), 2 if summary.outline.teams else len(summary.names)
    if summary.size:
        return summary
    if summary.state == "finished":
        return replace(
            summary, winners=[s for s in seats if summary.scores[s] == max(summary.scores)]
        )
    lost = {seat % sides for seat in summary.outline.resigned}
    won = [seat for seat in seats if seat % sides not in lost] if len(lost) == sides - 1 else []
    return replace(summary, winners=won)


def _seated(summary: Summary, setup: Setup) -> Summary:
    """No record says whose it is. But a game on one computer that nobody could watch was ours."""
    if setup.watchers or len({seat.link for seat in setup.seats}) > 1:
        return summary
    people = [seat for seat in range(len(summary.names)) if seat not in summary.outline.bots]
    levels = _levels(summary, setup, 0)
    return replace(summary, seat=0, people=people or [0], levels=levels)


def _levels(summary: Summary, first: Setup, mine: int | None) -> list[str]:
    """A name tells a bot's level only where our own process gave it: anyone can be Hard bot."""
    me = None if mine is None else summary.names[mine]
    links = {seat.link for seat in first.seats if seat.name == me}
    ours = {seat.name for seat in first.seats if seat.bot and seat.link in links} - {me}
    named = (_OWN_BOT.fullmatch(name) if name in ours else None for name in summary.names)
    return [(found[1] or found[2]).lower() if found else "" for found in named]
