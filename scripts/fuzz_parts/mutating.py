"""Changes one part of an encoded value. Changing bytes alone rarely gets past the decoder."""

import random

import atheris
import msgpack

EDGES = (0, 1, 2, 3, 4, 14, 15, 51, 52, 255, 2**16, 2**32, 2**64 - 1, -1, True, None, 1.0)
ODDITIES = (*EDGES, "", b"", [], [[]], bytes(32), b"\1" + bytes(31), b"\xff" * 32, "\x1b[2J")


def _places(value):
    """Every (array, index) in the value."""
    for index, item in enumerate(value):
        yield value, index
        if isinstance(item, list):
            yield from _places(item)


def _changed(item, rng):
    if isinstance(item, int):
        return rng.choice([rng.randrange(53), max(item - 1, 0), (item + 1) % 2**64])
    if isinstance(item, bytes):
        return atheris.Mutate(item or b"\0", max(len(item), 1) + rng.choice([0, 0, 0, 40]))
    if isinstance(item, str):
        data = item.encode() or b" "
        return atheris.Mutate(data, len(data) + 40).decode(errors="replace")
    return rng.sample(item, len(item)) if isinstance(item, list) else 0


def _change(value, rng):
    # A shuffle has hundreds of leaves, which must not crowd out the few places near the top.
    array, index = value, rng.randrange(len(value))
    while isinstance(array[index], list) and array[index] and rng.random() < 0.85:
        array, index = array[index], rng.randrange(len(array[index]))
    other, other_index = rng.choice(list(_places(value)))
    copied = msgpack.unpackb(msgpack.packb(other[other_index]))
    match rng.randrange(8):
        case 0:
            del array[index]
        case 1:
            array.insert(index, rng.choice([copied, array[index], rng.randrange(52)]))
        case 2:
            array[index] = copied
        case 3:
            array[index] = rng.choice(ODDITIES)
        case _:
            array[index] = _changed(array[index], rng)


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    try:
        value = msgpack.unpackb(data)
        if isinstance(value, list) and value and rng.random() < 0.75:
            _change(value, rng)
            return msgpack.packb(value)[:max_size]
    except (ValueError, RecursionError, msgpack.UnpackException):
        pass
    return atheris.Mutate(data, max_size)
