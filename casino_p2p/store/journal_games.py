"""Reads the games in a journal. After a crash it may hold more of them than their records do."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from casino_p2p.record.encoding import Malformed, Value
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Setup
from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError
from casino_p2p.store.record_file import Item

#: A setup's predecessor is 32 zero bytes, so in base 64 its line always has this run of letters.
_SETUP_MARK = b"A" * 40


def last_setup(path: Path) -> Entry | None:
    """Return the setup of the journal's current game, without decoding the other lines."""
    with suppress(StoreError, Malformed):
        data = journal.read_journal(path)
        start = len(data)
        while (mark := data.rfind(_SETUP_MARK, 0, start)) >= 0:
            start = data.rfind(b"\n", 0, mark) + 1
            line = data[start : data.find(b"\n", mark) + 1]
            for item in journal.parse(journal.MAGIC + line).items:
                if item[0] != "entry":
                    continue
                _, body, signature = Item.read(item)
                entry = Entry.read(body, signature)
                if entry.opens_a_game:
                    return entry
    return None


def merged_record(game: str, record: Sequence[Item], path: Path) -> list[Item]:
    """Return the record of this game, merged with the journal at `path`. Raises StoreError.

    Nothing is verified here. The items are only put in the order of a record file.
    """
    items = journal.parse(journal.read_journal(path)).items
    # Of two rival entries the accepted one must come first, as it does in a record.
    accepted = [item for item in items if item[0] in ("entry", "note")]
    faults = [["entry", *item[1:]] for item in items if item[0] == "fault"]
    signed = _read([*accepted, *map(list, record), *faults])
    entries = [each for each in signed if isinstance(each, Entry)]
    notes = [each for each in signed if isinstance(each, Note)]
    setup = next((entry for entry in entries if entry.hash.hex() == game), None)
    if setup is None:
        return list(record)
    # A file begins with the games that this one carries on.
    setup_item = Item("entry", setup.body, setup.signature)
    if setup_item in record:
        earlier = list(record[: record.index(setup_item)])
    elif follows := Setup.read(setup.payload()).follows:
        earlier = merged_record(follows.plan.game.hex(), [], path)
    else:
        earlier = []
    return earlier + [Item.read(each.as_item()) for each in _one_game(setup, entries, notes)]


def _read(items: Iterable[Value]) -> list[Entry | Note]:
    """Return each readable entry and note once, in order."""
    signed: dict[Entry | Note, None] = {}
    for item in items:
        with suppress(Malformed):
            kind, body, signature = Item.read(item)
            read = Note.read if kind == "note" else Entry.read
            signed[read(body, signature)] = None
    return list(signed)


def _one_game(setup: Entry, entries: Sequence[Entry], notes: Sequence[Note]) -> list[Entry | Note]:
    """Return the unbroken chain from `setup`, then the resignations, and then any fork."""
    successors: dict[bytes, Entry] = {}
    for entry in entries:
        successors.setdefault(entry.previous, entry)
    chain = [setup]
    while chain[-1].hash in successors:
        chain.append(successors[chain[-1].hash])
    hashes = {entry.hash for entry in chain}
    forks = [entry for entry in entries if entry.previous in hashes and entry.hash not in hashes]
    resignations = {
        note.seat: note for note in notes if note.game == setup.hash and note.kind == "resign"
    }
    return [*chain, *resignations.values(), *forks[:1]]
