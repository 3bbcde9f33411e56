"""A journal is an append-only file in which a torn last write can be told from other damage.

Each item is one line: its encoding and a CRC of that, in base 64. After damage, reading continues
at the next line, so bytes that another seat put in an entry are never mistaken for an item.
"""

import base64
import binascii
import errno
import os
import re
import secrets
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import filelock

from casino_p2p.messages import joined, message
from casino_p2p.record.encoding import Malformed, Value, array, decode, encode
from casino_p2p.store.folders import (
    CannotWrite,
    StoreError,
    journal_folder,
    read_at_most,
    reading,
    remove,
    replace_file,
    sync_file,
    with_retries,
    writing,
)

MAGIC = b"casino-p2p journal 2\n"
#: Format 1 differs only in that its rules never have an extension.
_READABLE = (b"casino-p2p journal 1\n", MAGIC)
MAX_JOURNAL = 80 * 2**20
#: What a file system answers if it has no locks, or if its lock service is down.
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP, errno.EINVAL)
_BASE_64 = re.compile(rb"[A-Za-z0-9+/=]*")


def _with_crc(data: bytes) -> bytes:
    return data + zlib.crc32(data).to_bytes(4, "big")


def frame(items: Iterable[Value]) -> bytes:
    """Return the lines that store these items."""
    return b"".join(base64.b64encode(_with_crc(encode(item))) + b"\n" for item in items)


class Contents(NamedTuple):
    """The items that could be read from a journal."""

    items: list[list[Value]]
    #: More is missing than a last write that was cut short, perhaps an entry that we sent.
    damaged: bool


def parse(data: bytes) -> Contents:
    """Read all the undamaged items of a journal. Raises StoreError if its format is unknown."""
    known = data.startswith(_READABLE)
    if not known and re.match(rb"casino-p2p journal [0-9]+\n", data):
        raise StoreError(
            message("This saved game has a later format. Upgrade casino to resume it.")
        )
    *lines, tail = data[len(MAGIC) :].split(b"\n")
    items = [item for item in map(_read_line, lines) if item]
    # A torn write leaves the start of a line. It was never synced, so nothing in it was sent.
    # A whole item and one more byte is a damaged line ending instead.
    tail_is_harmless = _BASE_64.fullmatch(tail) and not _read_line(tail[:-1])
    intact = known and len(items) == len(lines) and tail_is_harmless
    return Contents(items, damaged=not intact)


def _read_line(line: bytes) -> list[Value] | None:
    try:
        data = base64.b64decode(line, validate=True)
        encoded = data[:-4]
        return array(decode(encoded)) if data == _with_crc(encoded) else None
    except (binascii.Error, Malformed):
        return None


class File(Protocol):
    """A file that is appended to. Every method raises StoreError."""

    def exists(self) -> bool: ...

    def read(self) -> bytes: ...

    def append(self, data: bytes) -> None: ...

    def sync(self) -> None: ...

    def replace(self, data: bytes) -> None:
        """Create or rewrite the file atomically, and sync it."""

    def delete(self) -> None: ...


class Disk(File, Protocol):
    """The file behind a journal."""

    #: The id that the records of its games are saved under.
    name: str

    @property
    def shuffles(self) -> File:
        """The file that holds the journal's `ShuffleLog`."""

    def keep_copy(self) -> None:
        """Copy the journal as it is now to a second one, which can be resumed by itself."""


class InUse(StoreError):
    """Another process has the journal open."""


class CannotLock(CannotWrite):
    """The file system will not lock a file, as on some NFS mounts."""

    advice = message("Set CASINO_HOME to a folder on a local disk.")

    def __init__(self, folder: Path, error: OSError) -> None:
        self.problem = message(
            "Games cannot be saved in {folder}, where locking fails: {reason}.",
            folder=folder,
            reason=error.strerror,
        )
        super().__init__(joined(" ", [self.problem, self.advice]))


def read_journal(path: Path) -> bytes:
    """Return the bytes of a journal without locking it. Raises StoreError."""
    data = read_at_most(path, MAX_JOURNAL + 1)
    if len(data) > MAX_JOURNAL:
        raise StoreError(
            message(
                "{path} is too large to be a saved game. Move it out of that folder.", path=path
            )
        )
    return data


class _AppendedFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._descriptor: int | None = None

    def exists(self) -> bool:
        with reading(self.path):
            return self.path.exists()

    def read(self) -> bytes:
        return read_journal(self.path)

    def _open(self) -> int:
        if self._descriptor is None:
            flags = os.O_WRONLY | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._descriptor = with_retries(lambda: os.open(self.path, flags))
        return self._descriptor

    def close_descriptor(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None

    def append(self, data: bytes) -> None:
        with writing(self.path):
            while data:
                data = data[os.write(self._open(), data) :]

    def sync(self) -> None:
        with writing(self.path):
            sync_file(self._open())

    def replace(self, data: bytes) -> None:
        self.close_descriptor()
        self._delete_temporary_files()
        replace_file(self.path, [data], mode=0o600)

    def delete(self) -> None:
        self.close_descriptor()
        self._delete_temporary_files()
        with writing(self.path):
            remove(self.path)

    def _delete_temporary_files(self) -> None:
        """Delete what a crash in `replace` has left behind, since it may hold secrets."""
        with writing(self.path):
            for path in self.path.parent.glob(f".{self.path.name}.*.tmp"):
                remove(path)


class JournalFile(_AppendedFile):
    """A journal on disk, locked until `close`: two processes on one seat could sign twice."""

    def __init__(self, path: Path | None = None) -> None:
        super().__init__(path or journal_folder() / f"{secrets.token_hex(4)}.journal")
        self.name = self.path.stem.partition("-")[0]
        self.shuffles = _AppendedFile(self.path.with_suffix(".shuffles"))
        self._lock = filelock.FileLock(self.path.with_suffix(".lock"), mode=0o600)
        with writing(self.path):
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            try:
                self._lock.acquire(blocking=False)
            except filelock.Timeout:
                raise InUse(
                    message("That game is open in another terminal. Play on there.")
                ) from None
            except OSError as error:
                self.close()
                if error.errno in _NO_LOCKS:
                    raise CannotLock(self.path.parent, error) from error
                raise

    def keep_copy(self) -> None:
        copy = self.path.with_stem(f"{self.name}-{secrets.token_hex(4)}")
        if self.shuffles.exists():
            replace_file(copy.with_suffix(".shuffles"), [self.shuffles.read()], mode=0o600)
        replace_file(copy, [self.read()], mode=0o600)

    def delete(self) -> None:
        super().delete()
        self.shuffles.delete()

    def close(self) -> None:
        self.close_descriptor()
        self.shuffles.close_descriptor()
        self._lock.release()
        if not self.path.exists():
            with suppress(OSError):
                self.path.with_suffix(".lock").unlink()
