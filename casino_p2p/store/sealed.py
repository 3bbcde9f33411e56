"""A JSON object as one line that begins with its SHA-256, so that any damage to it shows."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

#: No file of such lines is read beyond this.
MAX_FILE = 64 * 2**10


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def seal(fields: Mapping[str, object]) -> bytes:
    """The line, without its line end."""
    data = json.dumps(fields).encode()
    return _checksum(data) + b" " + data


def unseal(line: bytes) -> dict[str, Any] | None:
    """None if the line is damaged."""
    checksum, _, data = line.partition(b" ")
    if checksum != _checksum(data):
        return None
    fields: dict[str, Any] = json.loads(data)
    return fields
