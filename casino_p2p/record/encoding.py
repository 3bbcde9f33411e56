"""Encodes and decodes the protocol's values, each of which has exactly one encoding.

A value is an unsigned integer, bytes, text or an array of values, in its shortest msgpack form.
The functions from `uint` on check the type of one decoded value. They return it, or raise
Malformed.
"""

from collections.abc import Sequence
from typing import TypeAlias, cast

import msgpack

Value: TypeAlias = int | bytes | str | Sequence["Value"]

MAX_DEPTH = 8


class Malformed(Exception):
    """Bytes or a value do not have the form that the protocol gives them."""


def encode(value: Value) -> bytes:
    """Return a value's encoding. Raises TypeError for a subclass of `str`, such as a `Message`."""
    return cast(bytes, msgpack.packb(value, strict_types=True, default=_plain))


def _plain(value: object) -> int | list[Value]:
    """Convert what `strict_types` refuses but we allow: tuples, and subclasses of int and list."""
    if isinstance(value, int):
        return int(value)
    if isinstance(value, tuple | list):
        return list(value)
    raise TypeError(f"cannot encode a {type(value).__name__}")


def decode(data: bytes) -> Value:
    """Return the value whose canonical encoding is `data`. Raises Malformed."""
    # Unpacking allocates an array before it reads the items, so a few nested headers could make it
    # allocate half a gigabyte. Skipping over the value first proves that the items are there.
    unpacker = msgpack.Unpacker(max_buffer_size=len(data) + 1)
    unpacker.feed(data)
    try:
        unpacker.skip()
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
    """Return bytes that have one of these sizes, or any size if none is given."""
    if type(value) is not bytes or (sizes and len(value) not in sizes):
        raise Malformed(f"expected bytes of length {sizes}" if sizes else "expected bytes")
    return value


def text(value: Value, most: int, least: int = 0) -> str:
    """Return text of `least` to `most` characters."""
    if type(value) is not str or not least <= len(value) <= most:
        raise Malformed(f"expected text of {least} to {most} characters")
    return value


def array(value: Value, length: int | None = None, *, most: int | None = None) -> list[Value]:
    """Return an array that has exactly `length` items, or at most `most`."""
    if type(value) is not list:
        raise Malformed("expected an array")
    if length is not None and len(value) != length:
        raise Malformed(f"expected {length} items, not {len(value)}")
    if most is not None and len(value) > most:
        raise Malformed(f"expected at most {most} items, not {len(value)}")
    return value
