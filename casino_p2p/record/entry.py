"""One link of the chain: a signed body."""

import hashlib
from dataclasses import dataclass, field

import msgpack

from casino_p2p.record.encoding import Malformed, Value, blob, decode, encode, text, uint
from casino_p2p.record.signing import SigningKey, Tag

MAX_BODY = 16 * 1024
NO_PREDECESSOR = bytes(32)
_ARRAY_OF_FIVE = b"\x95"


class Oversize(Malformed):
    pass


@dataclass(frozen=True)
class Entry:
    """Only the header is read here. A bad payload is its signer's fault: the referee reads it."""

    number: int
    previous: bytes
    seat: int
    kind: str
    hash: bytes
    payload_bytes: bytes = field(repr=False)
    body: bytes = field(repr=False)
    signature: bytes = field(repr=False)

    @classmethod
    def read(cls, body: bytes, signature: bytes) -> "Entry":
        if len(body) > MAX_BODY:
            raise Oversize(f"an entry of more than {MAX_BODY} bytes")
        if not body.startswith(_ARRAY_OF_FIVE):
            raise Malformed("an entry is an array of five")
        reader = msgpack.Unpacker(max_buffer_size=MAX_BODY, max_array_len=0, max_map_len=0)
        reader.feed(body[1:])
        try:
            for _ in range(4):
                reader.skip()
        except (ValueError, msgpack.UnpackException) as error:
            raise Malformed("an entry's header is cut short or unreadable") from error
        end = 1 + reader.tell()
        header = decode(b"\x94" + body[1:end])
        assert isinstance(header, list)
        return cls(
            number=uint(header[0]),
            previous=blob(header[1], 32),
            seat=uint(header[2]),
            kind=text(header[3], 32),
            hash=hashlib.sha256(body).digest(),
            payload_bytes=body[end:],
            body=body,
            signature=blob(signature, 64),
        )

    @classmethod
    def sign(
        cls, key: SigningKey, number: int, previous: bytes, seat: int, kind: str, payload: Value
    ) -> "Entry":
        body = encode([number, previous, seat, kind, payload])
        return cls.read(body, key.sign(Tag.ENTRY, body))

    def payload(self) -> Value:
        return decode(self.payload_bytes)

    @property
    def opens_a_game(self) -> bool:
        return self.previous == NO_PREDECESSOR

    def as_item(self) -> list[Value]:
        """As frames, journals and record files carry it."""
        return ["entry", self.body, self.signature]
