"""The three frames that open a link.

listener: hello    the versions it speaks, a nonce, whether it wants a code
dialler:  auth     a version, its role, its link key, a signature, its proof of the code
listener: welcome  its own proof of the code (or goodbye, with the reason)
"""

import hmac
from dataclasses import dataclass

import trio

from casino_p2p.net.addresses import Address
from casino_p2p.net.errors import Broken, Goodbye, LinkError
from casino_p2p.net.faults import Fault
from casino_p2p.net.frames import ROLES, Frame
from casino_p2p.net.socket_errors import no_answer
from casino_p2p.net.tcp import not_a_table
from casino_p2p.net.transport import Connection, Network
from casino_p2p.record.encoding import Malformed, array, blob, encode, flag, uint
from casino_p2p.record.signing import VERSION, BadSignature, SigningKey, Tag, verify

HANDSHAKE_SECONDS = 10
DIAL_SECONDS = 8


def _expect(frame: Frame, kind: str) -> Frame:
    if frame[0] != kind or len(frame) < 2:
        raise Malformed(f"expected {kind}")
    return frame


@dataclass(frozen=True)
class Transcript:
    """What both the signature and the proofs of the code cover."""

    nonce: bytes
    listener: bytes
    dialler: bytes
    role: str

    def message(self) -> bytes:
        return encode([self.nonce, self.listener, self.dialler, self.role])

    def mac(self, secret: bytes, prover: str) -> bytes:
        # Naming the prover keeps a listener from passing by an echo of the dialler's proof.
        label = f"casino-p2p/1/code/{prover}\0".encode()
        return hmac.digest(secret, label + self.message(), "sha256")


@dataclass(frozen=True)
class Greeting:
    """A connection on which the listener has said hello, and we have said nothing."""

    connection: Connection
    nonce: bytes
    private: bool


async def knock(network: Network, address: Address) -> Greeting:
    """Raises LinkError."""
    with trio.move_on_after(DIAL_SECONDS):
        connection = await network.dial(address)
        try:
            return Greeting(connection, *read_hello(await connection.frames.receive(), address))
        except BaseException as error:
            await connection.frames.close()
            if isinstance(error, Malformed | Broken):
                raise not_a_table(address) from error
            raise
    raise no_answer(address, DIAL_SECONDS)


def read_hello(frame: Frame, address: Address) -> tuple[bytes, bool]:
    """The nonce, and whether a code is wanted. Raises Malformed or LinkError."""
    versions = [uint(version) for version in array(_expect(frame, "hello")[1], most=16)]
    if VERSION not in versions:
        raise LinkError(
            "version",
            f"The table at {address} speaks protocol version {max(versions, default=0)}, and this "
            f"program speaks version {VERSION}.",
            "Upgrade casino on the side with the lower one.",
        )
    try:
        _, _, nonce, private = array(frame, 4)
        return blob(nonce, 32), flag(private)
    except Malformed as error:
        raise _faulty("not-casino", "hello", error) from error


def _faulty(cause: str, kind: str, error: Malformed) -> LinkError:
    fault = Fault("frame.form", kind, str(error))
    return LinkError(cause, f"The host's program is faulty: {fault}.", "Ask for another table.")


def has_no_code() -> LinkError:
    message = "That table has no code, so it is not the private one you were invited to."
    return LinkError("impostor", message)


def _not_local() -> LinkError:
    return LinkError(
        "code",
        "That table has no code, so it takes players only from its own network.",
        "Ask the host to open it with --private, and to give you the code.",
    )


async def introduce(greeting: Greeting, key: SigningKey, role: str, secret: bytes | None) -> None:
    """The dialler's side. `secret` is the stretched code, if we are to prove one."""
    connection = greeting.connection
    said = Transcript(greeting.nonce, connection.listener_key, key.public, role)
    signature = key.sign(Tag.LINK, said.message())
    proof = said.mac(secret, "dialler") if secret else b""
    await connection.frames.send(["auth", VERSION, role, key.public, signature, proof])
    try:
        answer = blob(array(_expect(await connection.frames.receive(), "welcome"), 2)[1])
    except Malformed as error:
        raise _faulty("broken", "welcome", error) from error
    except Goodbye as goodbye:
        if goodbye.cause == "code" and not greeting.private:
            raise _not_local() from goodbye
        raise
    if secret and not hmac.compare_digest(answer, said.mac(secret, "listener")):
        message = "That table does not know your code, so it is not the one you were invited to."
        raise LinkError("impostor", message)


@dataclass(frozen=True)
class Caller:
    """A dialler that has proved its link key."""

    said: Transcript
    proof: bytes

    def knows(self, secret: bytes) -> bool:
        return hmac.compare_digest(self.proof, self.said.mac(secret, "dialler"))


async def ask_who(connection: Connection, nonce: bytes, private: bool) -> Caller:
    """The listener's side, up to its answer. Raises Malformed or LinkError."""
    await connection.frames.send(["hello", [VERSION], nonce, int(private)])
    return read_auth(await connection.frames.receive(), nonce, connection.listener_key)


def read_auth(frame: Frame, nonce: bytes, listener_key: bytes) -> Caller:
    if uint(_expect(frame, "auth")[1]) != VERSION:
        raise LinkError("version", "The dialler speaks another protocol version.")
    _, _, role, key, signature, proof = array(frame, 6)
    if role not in ROLES:
        raise Malformed("an unknown role")
    said = Transcript(nonce, listener_key, blob(key, 32), str(role))
    try:
        verify(said.dialler, Tag.LINK, said.message(), blob(signature, 64))
    except BadSignature as error:
        raise Malformed("a false signature") from error
    return Caller(said, blob(proof, 0, 32))
