"""The outcome of each record, kept so that its proofs are checked only once.

A cache file is believed only if it is undamaged, and was made for the very bytes of its record.
"""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from casino_p2p.store.outcome import Outcome, Predecessor
from casino_p2p.store.sealed import MAX_FILE, seal, unseal

#: Raise it whenever a record would give another `Outcome`. Files of other formats are made anew.
FORMAT = 1


def _path(record: Path) -> Path:
    return record.parents[1] / "cache" / f"{record.stem}.outcome"


def write_cache(record: Path, digest: bytes, outcome: Outcome) -> None:
    """`digest` is the SHA-256 of the record file. A failed or torn write only costs a check."""
    line = seal({"format": FORMAT, "record": digest.hex(), "outcome": asdict(outcome)})
    with suppress(OSError):
        _path(record).parent.mkdir(exist_ok=True)
        _path(record).write_bytes(line)


def read_cache(record: Path, digest: bytes) -> Outcome | None:
    """None if the record with this SHA-256 has to be checked."""
    with suppress(OSError), _path(record).open("rb") as file:
        fields = unseal(file.read(MAX_FILE))
        if fields and fields["format"] == FORMAT and fields["record"] == digest.hex():
            return _parse(fields["outcome"])
    return None


def _parse(fields: dict[str, Any]) -> Outcome:
    for name in ("names", "scores", "winners", "resigned", "bots"):
        fields[name] = tuple(fields[name])
    fields["options"] = tuple(map(tuple, fields["options"]))
    if fields["follows"]:
        game, void_deal, seats = fields["follows"]
        fields["follows"] = Predecessor(game, void_deal, tuple(seats))
    return Outcome(**fields)
