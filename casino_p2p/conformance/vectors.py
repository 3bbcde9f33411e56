"""Reads `protocol/vectors/`, and puts each record vector together as a file."""

import hashlib
import io
import json
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from casino_p2p.record.encoding import encode
from casino_p2p.store.record_file import EXTENDED_MAGIC, MAGIC, RecordFile

#: One object of a `records.json`. protocol/README.md describes its fields.
Vector = dict[str, Any]


#: What `--extensions all` stands for. It never grows, so a client that passes goes on passing.
ALL_EXTENSIONS = (
    "building", "carry", "count-out", "each-spade", "ends", "last-take", "most-cards",
    "most-spades", "must-take", "sweep-cancel", "sweep-last", "sweep-limit", "tie-break", "values",
)  # fmt: skip


def protocol_folder() -> Path:
    """Return `protocol/`, which is inside an installed package and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "protocol" if (package / "protocol").is_dir() else package.parent / "protocol"


def _read(name: str) -> bytes:
    return (protocol_folder() / "vectors" / name).read_bytes()


def load(name: str) -> dict[str, Any]:
    """Return the sections of one JSON file, whose name is given without `.json`."""
    sections: dict[str, Any] = json.loads(_read(f"{name}.json"))
    return sections


@cache
def _record_vectors(name: str) -> tuple[Vector, ...]:
    return tuple(load(name)["records"])


def records(extensions: Collection[str] = ()) -> list[Vector]:
    """Return the record vectors for a verifier that knows these extensions."""
    chosen = list(_record_vectors("records"))
    # Even the extension vectors whose `needs` is empty use format 2, which a verifier with no
    # extensions need not read.
    if extensions:
        known = set(extensions)
        extended = _record_vectors("extensions/records")
        chosen += [vector for vector in extended if known.issuperset(vector["needs"])]
    return chosen


@cache
def _items(name: str) -> list[bytes]:
    """Return the encoded items of a stored record."""
    return [encode(item) for item in RecordFile(io.BytesIO(_read(name)))]


def record_bytes(vector: Vector) -> bytes:
    """Return the vector's record file, without the padding that `pad_to` asks for."""
    if "file" in vector:
        return _read(vector["file"])
    kept = _items(vector["base"])[: vector["keep"]] if "base" in vector else []
    items = kept + [bytes.fromhex(item) for item in vector["append"]]
    magic = EXTENDED_MAGIC if vector.get("format") == 2 else MAGIC
    data = magic + b"".join(len(item).to_bytes(4, "big") + item for item in items)
    return data + hashlib.sha256(data).digest()


def describe(case_id: str) -> str:
    """Return the name in a case's id as words."""
    return case_id.partition("/")[2].replace("-", " ")


def file_name(case_id: str) -> str:
    """Return the name under which the record of this case is saved."""
    return case_id.replace("/", "--") + ".casino"


def write_record(vector: Vector, path: Path) -> None:
    with path.open("wb") as file:
        file.write(record_bytes(vector))
        if "pad_to" in vector:
            file.truncate(vector["pad_to"])
