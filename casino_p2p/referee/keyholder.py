"""Keeps one seat's secrets, and writes that seat's entries with them."""

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from casino_p2p.deck import one_of
from casino_p2p.deck.group import G, Scalar
from casino_p2p.deck.hashing import HashInput
from casino_p2p.deck.masking import card_at
from casino_p2p.record.encoding import Value, encode
from casino_p2p.record.entry import NO_PREDECESSOR, Entry
from casino_p2p.record.setup import Setup
from casino_p2p.record.signing import SigningKey
from casino_p2p.referee import payloads
from casino_p2p.referee.deal import commitment
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import DECK, Card, Dealing, Move, View


class Keyholder:
    """The secrets of one seat, all derived from one seed.

    `write` returns the signed entry that the seat owes. The methods `commit`, `reveal`, `shuffle`,
    `shares` and `move` each return the payload for that kind of entry.
    """

    def __init__(self, seed: bytes) -> None:
        self._seed = seed
        self.key = SigningKey(self._derive(32, "signing key"))
        #: The secret from which the randomness of every shuffle and proof is derived.
        self.coins = self._derive(32, "coins")
        #: Caches: the deal keys by game and deal, and our cards by their masked form.
        self._deal_keys: dict[tuple[bytes, int], Scalar] = {}
        self._unmasked: dict[bytes, Card] = {}

    def _derive(self, size: int, label: str, *parts: Value) -> bytes:
        info = encode([f"casino-p2p/1/{label}", *parts])
        return HKDF(SHA256(), size, salt=None, info=info).derive(self._seed)

    def seat_in(self, setup: Setup) -> int | None:
        """Return this key's seat in `setup`, or None if it has none."""
        keys = [seat.key for seat in setup.seats]
        return keys.index(self.key.public) if self.key.public in keys else None

    def seat(self, referee: Referee) -> int:
        seat = self.seat_in(referee.game.setup)
        assert seat is not None, "this key has no seat in the game"
        return seat

    def deal_key(self, referee: Referee) -> Scalar:
        """Return this seat's secret key x for the current deal."""
        deal = referee.game.id, referee.deal.number
        if deal not in self._deal_keys:
            self._deal_keys[deal] = Scalar.reduce(self._derive(64, "deal key", *deal))
        return self._deal_keys[deal]

    def deal_nonce(self, referee: Referee) -> bytes:
        return self._derive(32, "deal nonce", referee.game.id, referee.deal.number)

    def hand(self, referee: Referee) -> dict[int, Card]:
        """Return this seat's cards, by slot."""
        return {slot: self._unmask(referee, slot) for slot in referee.deal.hand(self.seat(referee))}

    def view(self, referee: Referee) -> View:
        return View(referee.position, self.seat(referee), tuple(self.hand(referee).values()))

    def _unmask(self, referee: Referee, slot: int) -> Card:
        A, residue = referee.deal.deck[slot].A, referee.deal.residues[slot]
        masked = A.data + residue.data
        if masked not in self._unmasked:
            card = card_at(residue - self.deal_key(referee) @ A, len(DECK))
            assert card is not None, "proved shuffles and shares leave a card"
            self._unmasked[masked] = DECK[card]
        return self._unmasked[masked]

    def set_up(self, setup: Setup) -> Entry:
        """Return the first entry of a game that this seat hosts."""
        return Entry.sign(self.key, 0, NO_PREDECESSOR, 0, "setup", setup.as_value())

    def sign(self, referee: Referee, kind: str, payload: HashInput) -> Entry:
        """Return a signed entry that follows the referee's head, without checking it."""
        value = payloads.as_value(payload)
        return Entry.sign(self.key, referee.length, referee.head, self.seat(referee), kind, value)

    def write(self, referee: Referee, move: Move | None = None) -> Entry:
        """Return the entry that this seat owes. Pass `move` only if it owes a move.

        Raises IllegalMove if the rules forbid that move.
        """
        owed = referee.owed
        if owed is None or owed.seat != self.seat(referee):
            raise ValueError("this seat owes nothing")
        if (move is not None) != (owed.kind == "move"):
            raise ValueError(f"this seat owes a {owed.kind}")
        if move is not None:
            return self.sign(referee, "move", self.move(referee, move))
        payload_makers = {
            "commit": self.commit,
            "reveal": self.reveal,
            "shuffle": self.shuffle,
            "shares": self.shares,
        }
        return self.sign(referee, owed.kind, payload_makers[owed.kind](referee))

    def prove(
        self,
        referee: Referee,
        label: str,
        pairs: one_of.Pairs,
        real: int = 0,
        play: payloads.Play | None = None,
    ) -> one_of.Proof:
        """Prove with this seat's deal key that one of `pairs`, the one at `real`, is true."""
        x = self.deal_key(referee)
        context = referee.context(self.seat(referee), play)
        return one_of.prove(label, context, x @ G, pairs, real=real, x=x, secret=self.coins)

    def commit(self, referee: Referee) -> payloads.Commit:
        X, nonce = self.deal_key(referee) @ G, self.deal_nonce(referee)
        game, deal = referee.game.id, referee.deal.number
        return payloads.Commit(commitment(game, deal, self.seat(referee), X, nonce))

    def reveal(self, referee: Referee) -> payloads.Reveal:
        X = self.deal_key(referee) @ G
        return payloads.Reveal(X, self.deal_nonce(referee), self.prove(referee, "key", [(G, X)]))

    def shuffle(self, referee: Referee) -> payloads.Shuffle:
        return referee.shuffle_inputs(self.seat(referee)).make(self.coins)

    def shares(self, referee: Referee) -> list[payloads.Share]:
        dealing, deal = referee.position.due, referee.deal
        x = self.deal_key(referee)
        assert isinstance(dealing, Dealing)
        masks = [deal.deck[slot].A for slot in deal.slots_to_share(dealing, self.seat(referee))]
        pairs = [(A, x @ A) for A in masks]
        return [payloads.Share(S, self.prove(referee, "share", [(A, S)])) for A, S in pairs]

    def move(self, referee: Referee, move: Move) -> payloads.ProvedPlay:
        view = self.view(referee)
        view.check(move)
        hand = self.hand(referee)
        slot = next(slot for slot, card in hand.items() if card == move.card)
        del hand[slot]
        play = payloads.Play.of(slot, move)
        pairs = referee.deal.holds_one_of([slot], [move.card])
        proof = self.prove(referee, "play", pairs, play=play)
        values = referee.position.play(move).must_hold(view.seat)
        holdings = [self._prove_holding(referee, hand, value, play) for value in values]
        return payloads.ProvedPlay(play, proof, holdings)

    def _prove_holding(
        self, referee: Referee, hand: dict[int, Card], value: int, play: payloads.Play
    ) -> one_of.Proof:
        """Prove that `hand` has a card that takes a build of `value`, without revealing which."""
        cards = referee.game.rules.cards_of_value(value)
        pairs = referee.deal.holds_one_of(hand, cards)
        is_true = [held == card for held in hand.values() for card in cards]
        return self.prove(referee, "hold", pairs, is_true.index(True), play)
