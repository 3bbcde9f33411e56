"""The public cryptographic state of one deal, and the statements that are derived from it.

A slot is a place in the shuffled deck. Prover and checker both take their statements from here.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from casino_p2p.deck.group import Point, generator, total
from casino_p2p.deck.hashing import digest
from casino_p2p.deck.masking import Deck, card_point
from casino_p2p.deck.one_of import Pairs
from casino_p2p.rules import DECK, Dealing


def prepare() -> None:
    """Work out the points that every deal needs, so that the first shuffle need not wait."""
    for index in range(len(DECK) + 1):
        generator(index)
    for card in range(len(DECK)):
        card_point(card)


def commitment(game: bytes, deal: int, seat: int, X: Point, nonce: bytes) -> bytes:
    return digest("commit", game, deal, seat, X, nonce)[:32]


def drawn_by_lot(label: str, game: bytes, nonces: tuple[bytes, ...], below: int) -> int:
    return int.from_bytes(digest(label, game, nonces), "little") % below


@dataclass(frozen=True)
class Deal:
    number: int
    #: These three grow by one item a seat.
    commitments: tuple[bytes, ...] = ()
    keys: tuple[Point, ...] = ()
    nonces: tuple[bytes, ...] = ()
    shuffles: int = 0
    deck: Deck = ()
    #: The seat that each dealt slot went to, or None for the table.
    dealt_to: tuple[int | None, ...] = ()
    played: frozenset[int] = frozenset()
    #: The seats that have given their shares for the dealing in progress.
    sharers: frozenset[int] = frozenset()
    #: By slot, B less every share given so far.
    residues: Mapping[int, Point] = field(default_factory=dict)

    @property
    def Y(self) -> Point:
        return total(self.keys)

    def hand(self, seat: int) -> list[int]:
        slots = enumerate(self.dealt_to)
        return [slot for slot, owner in slots if owner == seat and slot not in self.played]

    def slots_of(self, dealing: Dealing) -> dict[int, int | None]:
        return dict(enumerate(dealing.order, len(self.dealt_to)))

    def slots_to_share(self, dealing: Dealing, seat: int) -> list[int]:
        return [slot for slot, owner in self.slots_of(dealing).items() if owner != seat]

    def holds_one_of(self, slots: Iterable[int], cards: Iterable[int]) -> Pairs:
        """True of its owner's key exactly when one of the slots holds one of the cards."""
        points = [card_point(card) for card in cards]
        return [(self.deck[slot].A, self.residues[slot] - M) for slot in slots for M in points]
