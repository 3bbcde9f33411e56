"""The one encoding of each value: arrays, unsigned integers, bytes and text in shortest msgpack."""

from collections.abc import Sequence
from typing import TypeAlias, cast

import msgpack

Value: TypeAlias = int | bytes | str | Sequence["Value"]

MAX_DEPTH = 8


class Malformed(Exception):
    """Bytes or a value do not have the form that the protocol gives them."""


def encode(value: Value) -> bytes:
    return cast(bytes, msgpack.packb(value))


def decode(data: bytes) -> Value:
    # Unpacking makes room for an array before it sees the items, so a few nested headers could
    # claim half a gigabyte. Skipping first proves that the items are there.
    scout = msgpack.Unpacker(max_buffer_size=len(data) + 1)
    scout.feed(data)
    try:
        scout.skip()
        value = msgpack.unpackb(data, max_map_len=0, max_ext_len=0)
    except (ValueError, msgpack.UnpackException) as error:
        raise Malformed("not one msgpack value") from error
    # Comparing encodings is not enough: `true` and `1.0` encode back to themselves.
    _check_types(value, MAX_DEPTH)
    if encode(value) != data:
        raise Malformed("not the shortest encoding")
    return cast(Value, value)


def _check_types(value: object, depth: int) -> None:
    if type(value) is list:
        if depth == 0:
            raise Malformed("arrays nested too deeply")
        for item in value:
            _check_types(item, depth - 1)
    elif not (type(value) in (bytes, str) or (type(value) is int and value >= 0)):
        raise Malformed("a type that the protocol does not use")


def uint(value: Value, below: int = 2**64) -> int:
    if type(value) is not int or value >= below:
        raise Malformed(f"expected a number below {below}")
    return value


def flag(value: Value) -> bool:
    return uint(value, 2) == 1


def blob(value: Value, *sizes: int) -> bytes:
    """Bytes of one of these sizes, or of any size if none is given."""
    if type(value) is not bytes or (sizes and len(value) not in sizes):
        raise Malformed(f"expected bytes of length {sizes}" if sizes else "expected bytes")
    return value


def text(value: Value, most: int, least: int = 0) -> str:
    if type(value) is not str or not least <= len(value) <= most:
        raise Malformed(f"expected text of {least} to {most} characters")
    return value


def array(value: Value, length: int | None = None, *, most: int | None = None) -> list[Value]:
    if type(value) is not list:
        raise Malformed("expected an array")
    if length is not None and len(value) != length:
        raise Malformed(f"expected {length} items, not {len(value)}")
    if most is not None and len(value) > most:
        raise Malformed(f"expected at most {most} items, not {len(value)}")
    return value
