"""Reads `protocol/vectors/`, and puts each record vector together as a file."""

import hashlib
import io
import json
from functools import cache
from pathlib import Path
from typing import Any

from casino_p2p.record.encoding import encode
from casino_p2p.store.record_file import MAGIC, RecordFile


def protocol_folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "protocol" if (package / "protocol").is_dir() else package.parent / "protocol"


def _read(name: str) -> bytes:
    return (protocol_folder() / "vectors" / name).read_bytes()


def load(name: str) -> dict[str, Any]:
    sections: dict[str, Any] = json.loads(_read(f"{name}.json"))
    return sections


@cache
def _items(name: str) -> list[bytes]:
    return [encode(item) for item in RecordFile(io.BytesIO(_read(name)))]


def record_bytes(vector: dict[str, Any]) -> bytes:
    """Without any padding."""
    if "file" in vector:
        return _read(vector["file"])
    kept = _items(vector["base"])[: vector["keep"]] if "base" in vector else []
    items = kept + [bytes.fromhex(item) for item in vector["append"]]
    data = MAGIC + b"".join(len(item).to_bytes(4, "big") + item for item in items)
    return data + hashlib.sha256(data).digest()


def write_record(vector: dict[str, Any], path: Path) -> None:
    with path.open("wb") as file:
        file.write(record_bytes(vector))
        if "pad_to" in vector:
            file.truncate(vector["pad_to"])
