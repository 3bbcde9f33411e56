"""Ed25519 signatures, each under the tag of what it signs."""

from enum import Enum

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

#: Pins the referee's behaviour and everything on the wire.
VERSION = 1

_IDENTITY = (1).to_bytes(32, "little")


class Tag(bytes, Enum):
    """Each ends in its only zero byte, so none is a prefix of another."""

    ENTRY = b"casino-p2p/1/entry\0"
    NOTE = b"casino-p2p/1/note\0"
    LINK = b"casino-p2p/1/link\0"
    FOLLOW = b"casino-p2p/1/follow\0"


class BadSignature(Exception):
    pass


class SigningKey:
    def __init__(self, secret: bytes) -> None:
        self.private = Ed25519PrivateKey.from_private_bytes(secret)
        self.public = self.private.public_key().public_bytes_raw()

    def sign(self, tag: Tag, message: bytes) -> bytes:
        return self.private.sign(tag.value + message)


def verify(key: bytes, tag: Tag, message: bytes, signature: bytes) -> None:
    """`key` must have passed the group decoder: the identity key "signs" every message."""
    # Libraries disagree about this R, and every peer has to accept the same signatures.
    if signature[:32] == _IDENTITY:
        raise BadSignature
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, tag.value + message)
    except InvalidSignature as error:
        raise BadSignature from error
