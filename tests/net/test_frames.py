import pytest
import trio.testing

from casino_p2p.net.errors import Broken, Goodbye
from casino_p2p.net.frames import MAX_FRAME, FrameParser, FrameStream, pack
from casino_p2p.record.encoding import Malformed

FRAMES = [["ping"], ["entry", bytes(300), b"s" * 64], ["lobby", [["näme", 2**40]], []]]


def taken(*pieces):
    parser, frames = FrameParser(), []
    for piece in pieces:
        parser.feed(piece)
        while (frame := parser.take()) is not None:
            frames.append(frame)
    return frames


def bytewise(data):
    return (data[n : n + 1] for n in range(len(data)))


def sized(data):
    return len(data).to_bytes(4, "big") + data


def test_the_bytes_of_a_frame():
    assert pack(["ping"]) == b"\0\0\0\6\x91\xa4ping"


def test_frames_fed_whole_and_byte_by_byte():
    stream = b"".join(map(pack, FRAMES))
    assert taken(stream) == taken(*bytewise(stream)) == FRAMES


def test_trailing_data_waits_for_the_rest_of_its_frame():
    first, second = pack(FRAMES[0]), pack(FRAMES[1])
    for cut in range(len(second)):
        assert taken(first + second[:cut]) == FRAMES[:1]
        assert taken(first + second[:cut], second[cut:]) == FRAMES[:2]


def test_a_frame_may_have_64_kib_and_more_is_refused_on_its_length_alone():
    largest = ["x", bytes(MAX_FRAME - 6)]
    assert len(pack(largest)) == 4 + 65536
    assert taken(pack(largest)) == [largest]
    with pytest.raises(Malformed, match="more than"):
        taken((65537).to_bytes(4, "big"))


BAD = {
    "no bytes": b"",
    "no kind": b"\x90",
    "no array": b"\xa4ping",
    "a number as kind": b"\x91\x01",
    "a long kind": b"\x91\xd9\x21" + b"k" * 33,
    "trailing data inside": b"\x91\xa4ping\x00",
    "cut short": b"\x92\xa4ping",
    "a longer form": b"\x91\xd9\x04ping",
    "not UTF-8": b"\x91\xa1\xff",
    "true": b"\x92\xa1k\xc3",
    "a map": b"\x92\xa1k\x80",
    "a claim of four billion items": b"\x92\xa1k\xdd\xff\xff\xff\xff",
    "deep nesting": b"\x92\xa1k" + b"\x91" * 5000 + b"\x00",
}


@pytest.mark.parametrize("data", BAD.values(), ids=BAD)
def test_bad_frames(data):
    for pieces in ([sized(data)], bytewise(sized(data))):
        with pytest.raises(Malformed):
            taken(*pieces)


@pytest.mark.parametrize(
    ("sent", "error", "says"),
    [
        (pack(FRAMES[1])[:-1], Broken, "connection was lost"),
        (pack(["goodbye", "full"]), Goodbye, "table is full"),
        (pack(["goodbye", "\x1b[2J"]), Goodbye, r"^The other side ended the link\.$"),
        (pack(["goodbye"]), Malformed, "2 items"),
    ],
)
async def test_how_a_stream_ends(sent, error, says):
    ours, theirs = trio.testing.memory_stream_pair()
    await theirs.send_all(pack(["ping"]) + sent)
    await theirs.aclose()
    stream = FrameStream(ours)
    assert await stream.receive() == ["ping"]
    with pytest.raises(error, match=says):
        await stream.receive()
