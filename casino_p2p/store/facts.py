"""Local facts are what only this computer knows about a game, stored beside its record.

Nothing else can restore them, so the file holds two copies, each with a checksum.
"""

from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import msgspec

from casino_p2p.messages import message
from casino_p2p.store.folders import StoreError, reading, replace_file
from casino_p2p.store.sealed import MAX_FILE, seal, unseal

FORMAT = 1


class Person(NamedTuple):
    """A person who played at this computer."""

    seat: int
    #: The name that they asked for. The table gives them another if it is taken.
    name: str


@dataclass(frozen=True)
class LocalFacts:
    """The local facts of one game. None of them decides who won it.

    The defaults describe a game about which nothing is known.
    """

    watched: bool = False
    people: tuple[Person, ...] = ()
    #: By seat, the level of the bot that played it here, or "program"; "" for any other seat.
    levels: tuple[str, ...] = ()
    #: An ending that the record does not show: "carried on", "left out" or "called off".
    fate: str | None = None
    #: The preset that the user chose, or "". A record has only the options.
    preset: str = ""
    #: A game that was played later has a higher number.
    order: int = 0
    #: The time of the last save, in seconds since 1970.
    saved: float = 0
    #: A move was taken back, so the game does not count in the standings.
    undone: bool = False


class StoredFacts(NamedTuple):
    """The result of reading a file of local facts."""

    #: None if both copies are damaged.
    facts: LocalFacts | None
    damaged: bool


class _Header(msgspec.Struct):
    format: int


def facts_path(record: Path) -> Path:
    """Return the path of the file with this record's local facts."""
    return record.with_suffix(".facts")


def write_facts(record: Path, facts: LocalFacts) -> None:
    """Write the facts atomically, and sync them. Raises StoreError."""
    line = seal({"format": FORMAT, **asdict(facts)})
    # With the empty line, no single damaged byte can join the two copies.
    replace_file(facts_path(record), [line, b"\n\n", line, b"\n"])


def read_facts(record: Path) -> StoredFacts | None:
    """Read this record's facts, or return None if it has no such file. Raises StoreError."""
    path = facts_path(record)
    with reading(path):
        try:
            with path.open("rb") as file:
                lines = file.read(MAX_FILE).splitlines()
        except FileNotFoundError:
            return None
    copies = [data for data in map(unseal, lines) if data]
    if copies:
        with suppress(ValueError):
            if msgspec.json.decode(copies[0], type=_Header).format != FORMAT:
                raise StoreError(
                    message("{path} has a later format. Upgrade casino to read it.", path=path)
                )
            facts = msgspec.json.decode(copies[0], type=LocalFacts)
            return StoredFacts(facts, damaged=len(copies) < 2)
    return StoredFacts(None, damaged=True)


def known_facts(record: Path) -> LocalFacts | None:
    """Return this record's facts, or None if they cannot be read for any reason."""
    with suppress(StoreError):
        if stored := read_facts(record):
            return stored.facts
    return None
