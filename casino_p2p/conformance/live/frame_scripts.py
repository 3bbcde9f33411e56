"""Frames and links, for a joiner and a host alike."""

from functools import partial

import trio

from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import Table, honestly, new_holder
from casino_p2p.net.frames import MAX_FRAME, Frame, pack
from casino_p2p.record.encoding import encode

#: The longest silence that link.alive and notes.here allow.
QUIET_SECONDS = 10

scripts = Scripts[Table]()


def framed(data: bytes) -> bytes:
    return len(data).to_bytes(4, "big") + data


@scripts("frame.stream/one-byte-at-a-time", "every byte in a TLS record of its own")
async def _one_byte(table: Table) -> None:
    table.piece = 1
    await table.sit_down()
    await table.plays_on()


@scripts("frame.stream/a-shuffle-in-pieces", "frames cut into TLS records of 97 bytes")
async def _pieces(table: Table) -> None:
    table.piece = 97
    await table.sit_down()
    await table.our_turn("shuffle")
    await table.plays_on()


async def _among(frames: list[Frame], table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn()
    await table.publish(link, honestly(me, table.referee, table.record), *frames)
    await table.plays_on()


_LARGEST: Frame = ["padding", bytes(MAX_FRAME - len(encode(["padding", bytes(256)])) + 256)]
_AMONG: dict[str, tuple[str, list[Frame]]] = {
    "frame.stream/many-in-one-record": ("a hundred pings", [["ping"]] * 50),
    "frame.stream/the-largest-frame": ("frames of 65,536 bytes", [_LARGEST]),
    "frame.unknown/a-new-kind": ("frames of an unknown kind", [["wink", 1, [b"", "x"]], ["nod"]]),
    "frame.unknown/a-late-sit": ("`sit` frames", [["sit", "Late", new_holder().key.public, 0]]),
}
for _name, (_what, _frames) in _AMONG.items():
    scripts.add(_name, f"an entry among {_what}, in one write", partial(_among, _frames))


@scripts("frame.unknown/in-the-lobby", "`ping` and a frame of an unknown kind before the setup")
async def _unknown_in_lobby(table: Table) -> None:
    await (await table.meet()).wire.send(["ping"], ["wink", 1])
    await table.sit_down()
    await table.plays_on()


async def _malformed(data: bytes, table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    await link.wire.send_bytes(data)
    await table.dropped(link)


_MALFORMED = {
    "a-length-of-65537": (MAX_FRAME + 1).to_bytes(4, "big"),
    "a-length-of-four-gigabytes": b"\xff" * 4,
    "a-frame-of-no-bytes": framed(b""),
    "an-empty-array": framed(b"\x90"),
    "text-for-an-array": framed(encode("ping")),
    "a-kind-that-is-bytes": pack([b"ping"]),
    "a-ping-in-a-longer-encoding": framed(b"\x91\xd9\x04ping"),
    "a-byte-after-the-array": framed(encode(["ping"]) + b"\0"),
    "a-boolean": framed(b"\x92\xa4wink\xc3"),
    "a-have-with-a-short-hash": pack(["have", [bytes(31)]]),
    "a-have-with-65-hashes": pack(["have", [bytes(32)] * 65]),
    "an-entry-without-a-signature": pack(["entry", b"\x95"]),
}
for _name, _data in _MALFORMED.items():
    _about = f"{_name.replace('-', ' ')} in a game, and then a new link"
    scripts.add(f"frame.form/{_name}", _about, partial(_malformed, _data))


@scripts("link.alive/in-a-quiet-lobby", "nothing but `ping`, in the lobby")
async def _alive(table: Table) -> None:
    wire = (await table.meet()).wire
    await trio.sleep(1)
    heard, limit = len(wire.kinds), QUIET_SECONDS + table.trial.patience / 4
    await table.trial.until(lambda: len(wire.kinds) > heard, "a frame in 10 s", [wire], limit)


@scripts("link.again/cut-three-times", "a link that is cut before each of three entries")
async def _cut(table: Table) -> None:
    await table.sit_down()
    for _ in range(3):
        _, link = await table.our_turn()
        await link.wire.cut()
        await table.relink(link)
        await table.step()
    await table.plays_on()


@scripts("link.again/cut-inside-a-frame", "half an entry, a cut, and all of it on the next link")
async def _cut_inside(table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    table.accept(entry := honestly(me, table.referee, table.record))
    await link.wire.send_bytes(pack(entry.as_item())[:100])
    await link.wire.cut()
    await table.relink(link)
    await table.plays_on()


@scripts("link.again/after-goodbye", "`goodbye` in a game, and then a new link")
async def _goodbye(table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    await link.wire.send(["goodbye", "left"])
    await table.trial.within(2, lambda: link.wire.ended)
    await link.wire.cut()
    await table.relink(link)
    await table.plays_on()
