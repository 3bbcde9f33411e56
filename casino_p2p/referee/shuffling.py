"""Makes and checks one seat's shuffle apart from its entry, so that it can be prepared early."""

from typing import NamedTuple

from casino_p2p.deck import shuffle
from casino_p2p.deck.group import Point
from casino_p2p.deck.hashing import HashInput
from casino_p2p.deck.masking import Deck
from casino_p2p.record.encoding import Value
from casino_p2p.referee import payloads


class ShuffleInputs(NamedTuple):
    """The public inputs of one shuffle and its proof."""

    context: HashInput
    Y: Point
    before: Deck

    def make(self, secret: bytes) -> payloads.Shuffle:
        """Return a shuffled deck with its proof. It depends only on these inputs and `secret`."""
        context, Y, before = self
        witness = shuffle.draw(context, Y, before, secret)
        after = witness.apply(Y, before)
        return payloads.Shuffle(after, shuffle.prove(context, Y, before, after, witness, secret))

    def check(self, payload: Value, map_function: shuffle.MapFunction = map) -> "VerifiedShuffle":
        """Verify the payload of a shuffle. Raises Malformed, BadElement or BadProof."""
        deck, proof = payloads.Shuffle.read(payload)
        shuffle.verify(self.context, self.Y, self.before, deck, proof, map_function)
        return VerifiedShuffle(self, payload, deck)


class VerifiedShuffle(NamedTuple):
    """A payload whose proof has been verified. Only `ShuffleInputs.check` creates one."""

    inputs: ShuffleInputs
    payload: Value
    deck: Deck

    def matches(self, inputs: ShuffleInputs, payload: Value) -> bool:
        """Return whether this is the result of checking exactly that payload and those inputs."""
        return self.inputs == inputs and self.payload == payload
