"""An append-only file of items that tells a torn last write from any other damage.

Each item is its length, a CRC of that length, the encoded item, and a CRC of the item.
"""

import os
import secrets
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import filelock

from casino_p2p.record.encoding import Malformed, Value, array, decode, encode
from casino_p2p.store.folders import StoreError, journal_folder, reading, replace_file, writing

MAGIC = b"casino-p2p journal 1\n"
MAX_JOURNAL = 80 * 2**20
_MAX_ITEM = 2**16


def _checked(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "big")


def frame(items: Iterable[Value]) -> bytes:
    encoded = map(encode, items)
    return b"".join(_checked(len(data).to_bytes(4, "big")) + _checked(data) for data in encoded)


class Contents(NamedTuple):
    items: list[list[Value]]
    #: The last write was cut short. It was never synced, so nothing in it was sent.
    torn: bool
    #: Something else is missing, perhaps an entry that we sent.
    damaged: bool


def parse(data: bytes) -> Contents:
    first_line = data[: data.find(b"\n", 0, 32) + 1]
    if first_line.startswith(MAGIC[:-2]) and first_line[19:-1].isdigit() and first_line != MAGIC:
        raise StoreError("This saved game has a later format. Upgrade casino to resume it.")
    items, damaged, offset = [], first_line != MAGIC, len(MAGIC)
    while offset + 8 <= len(data):
        size = int.from_bytes(data[offset : offset + 4], "big")
        end = offset + 8 + size + 4
        # The length has a check of its own, or a wrong one would pass for a torn write.
        if size <= _MAX_ITEM and data[offset : offset + 8] == _checked(data[offset : offset + 4]):
            if end > len(data):
                break
            if (item := _item(data[offset + 8 : end])) is not None:
                items.append(item)
                offset = end
                continue
        damaged = True
        offset += 1
    return Contents(items, offset < len(data), damaged)


def _item(checked: bytes) -> list[Value] | None:
    if checked != _checked(checked[:-4]):
        return None
    try:
        return array(decode(checked[:-4])) or None
    except Malformed:
        return None


class Disk(Protocol):
    """The one file behind a journal. Every method raises StoreError."""

    name: str

    def read(self) -> bytes: ...

    def append(self, data: bytes) -> None: ...

    def sync(self) -> None: ...

    def replace(self, data: bytes) -> None:
        """Create or rewrite it, all or nothing, synced."""

    def delete(self) -> None: ...


class InUse(StoreError):
    pass


def read_journal(path: Path) -> bytes:
    with reading(path), path.open("rb") as file:
        data = file.read(MAX_JOURNAL + 1)
    if len(data) > MAX_JOURNAL:
        raise StoreError(f"{path} is too large to be a saved game. Move it out of that folder.")
    return data


class JournalFile:
    """Locked from its making until `close`, since two processes on one seat would sign twice."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or journal_folder() / f"{secrets.token_hex(4)}.journal"
        self.name = self.path.stem
        self._descriptor: int | None = None
        self._lock = filelock.FileLock(self.path.with_suffix(".lock"), mode=0o600)
        with writing(self.path):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except filelock.Timeout:
                raise InUse("That game is open in another terminal. Carry on there.") from None

    def read(self) -> bytes:
        return read_journal(self.path)

    def _open(self) -> int:
        if self._descriptor is None:
            flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._descriptor = os.open(self.path, flags)
        return self._descriptor

    def _shut(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def append(self, data: bytes) -> None:
        with writing(self.path):
            while data:
                data = data[os.write(self._open(), data) :]

    def sync(self) -> None:
        with writing(self.path):
            os.fsync(self._open())

    def replace(self, data: bytes) -> None:
        self._shut()
        replace_file(self.path, [data], mode=0o600)

    def delete(self) -> None:
        self._shut()
        with writing(self.path):
            # A crash in `replace` can leave a copy of the secrets behind.
            for path in [self.path, *self.path.parent.glob(f".{self.path.name}.*.tmp")]:
                path.unlink(missing_ok=True)

    def close(self) -> None:
        self._shut()
        self._lock.release()
        if not self.path.exists():
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()
