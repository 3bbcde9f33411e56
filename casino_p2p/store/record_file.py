"""Reads and writes record files: a magic line, length-prefixed items, and a SHA-256 of both."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from casino_p2p.messages import context_message
from casino_p2p.record.encoding import Malformed, Value, array, blob, decode, encode
from casino_p2p.record.setup import extensions_of
from casino_p2p.rules.option_table import EXTENSIONS
from casino_p2p.store.folders import replace_file

PREFIX = b"casino-p2p record "
MAGIC = PREFIX + b"1\n"
#: SPEC.md requires this first line of a record whose rules have an extension.
EXTENDED_MAGIC = PREFIX + b"2\n"
MAX_FILE = 64 * 2**20
MAX_ITEM = 64 * 2**10
_CHECKSUM_SIZE = 32


class Corrupt(Exception):
    """The file breaks the requirement of SPEC.md whose id is `rule`."""

    def __init__(self, rule: str, reason: str) -> None:
        super().__init__(rule, reason)
        self.rule = rule
        self.reason = reason


class Item(NamedTuple):
    """An entry or a note whose body has not been decoded yet."""

    kind: str
    body: bytes
    signature: bytes

    @classmethod
    def read(cls, value: Value) -> "Item":
        kind, body, signature = array(value, 3)
        if kind not in ("entry", "note"):
            raise Malformed("neither an entry nor a note")
        return cls(str(kind), blob(body), blob(signature))


def chunks(items: Iterable[Value], magic: bytes | None = None) -> Iterator[bytes]:
    """Yield the bytes of a record file with these items.

    Unless `magic` is given, the first setup decides the format: later games have the same rules.
    """
    rest = iter(items)
    first = list(islice(rest, 1))
    if magic is None:
        extended = any(name in EXTENSIONS for item in first for name in extensions_of(item))
        magic = EXTENDED_MAGIC if extended else MAGIC
    checksum = hashlib.sha256(magic)
    yield magic
    for item in chain(first, rest):
        data = encode(item)
        chunk = len(data).to_bytes(4, "big") + data
        checksum.update(chunk)
        yield chunk
    yield checksum.digest()


def write(path: Path, items: Iterable[Value]) -> None:
    replace_file(path, chunks(items))


class RecordFile:
    """Iterates over a file's items, any number of times, holding one in memory. Raises Corrupt."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        size = file.seek(0, io.SEEK_END)
        if size > MAX_FILE:
            raise Corrupt(
                "file.size",
                context_message(
                    "why a record cannot be read", "the file is larger than any record (64 MiB)"
                ),
            )
        self._end = size - _CHECKSUM_SIZE
        magic = self._read(0, len(MAGIC))
        if not magic.startswith(PREFIX):
            raise Corrupt(
                "file.magic",
                context_message("why a record cannot be read", "the file is not a Casino record"),
            )
        if self._end < len(MAGIC) or self._checksum() != self._read(self._end, _CHECKSUM_SIZE):
            raise Corrupt(
                "file.checksum",
                context_message(
                    "why a record cannot be read",
                    "the file was changed or cut short after it was saved",
                ),
            )
        if magic not in (MAGIC, EXTENDED_MAGIC):
            raise Corrupt(
                "file.version",
                context_message(
                    "why a record cannot be read",
                    "the file has a later format, so upgrade to read it",
                ),
            )
        #: The extensions that its games may use: none in format 1, or the first game's in format 2.
        self.extensions = [] if magic == MAGIC else self._first_extensions()

    def _first_extensions(self) -> list[str]:
        with suppress(Corrupt):
            first = next(iter(self), None)
            names = extensions_of(first) if first else []
            if names:
                return names
        raise Corrupt("file.version", "the file has format 2, but no game with an extension")

    def _read(self, offset: int, size: int) -> bytes:
        self._file.seek(offset)
        return self._file.read(size)

    def _checksum(self) -> bytes:
        checksum = hashlib.sha256()
        for offset in range(0, self._end, MAX_ITEM):
            checksum.update(self._read(offset, min(MAX_ITEM, self._end - offset)))
        return checksum.digest()

    def __iter__(self) -> Iterator[Item]:
        return _Cursor(self._read, len(MAGIC), self._end)


@dataclass
class _Cursor:
    """An iterator over items. Unlike a generator it can be copied, to return to a place."""

    read: Callable[[int, int], bytes]
    offset: int
    end: int

    def __iter__(self) -> Iterator[Item]:
        return self

    def __next__(self) -> Item:
        if self.offset >= self.end:
            raise StopIteration
        size = int.from_bytes(self.read(self.offset, 4), "big")
        start = self.offset + 4
        if size > MAX_ITEM or start + size > self.end:
            raise Corrupt("file.items", "an item of the file has an impossible length")
        self.offset = start + size
        try:
            return Item.read(decode(self.read(start, size)))
        except Malformed as error:
            raise Corrupt("file.items", f"an item of the file is unreadable: {error}") from error
