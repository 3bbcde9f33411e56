"""Defines the referee: the state machine that accepts or refuses each entry of a record.

At every point exactly one seat owes one kind of entry, and the public state says which. A deal
begins with three steps:

    1. Each seat sends a `commit`.
    2. Each seat sends a `reveal`.
    3. Each seat sends a `shuffle`.

Then, until the rules end the deal:

    - When cards are due to be dealt, each seat that has any `shares` to give sends them.
    - When a turn is due, the seat in turn sends a `move`.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

from casino_p2p.deck import one_of
from casino_p2p.deck.group import BadElement, G
from casino_p2p.deck.hashing import HashInput
from casino_p2p.deck.masking import Deck, card_at, first_deck
from casino_p2p.events import DealEnded, Drew, Event, GameEnded, Moved, Round, Seated, Shuffled
from casino_p2p.messages import message_of
from casino_p2p.record.encoding import Malformed, Value
from casino_p2p.record.entry import Entry
from casino_p2p.referee import payloads, reasons
from casino_p2p.referee.deal import Deal, commitment, drawn_by_lot
from casino_p2p.referee.faults import Cheat, LinkFault
from casino_p2p.referee.game import Game
from casino_p2p.referee.shuffling import ShuffleInputs, VerifiedShuffle
from casino_p2p.rules import DECK, Dealing, IllegalMove, Over, Position, Turn


class Owed(NamedTuple):
    """The seat that must write the next entry, and the kind of that entry."""

    seat: int
    kind: str


#: The referee after an entry, and the events that the entry caused.
AcceptResult = tuple["Referee", list[Event]]


@dataclass(frozen=True)
class Referee:
    """The public state of a game after some entries. Accepting an entry returns a new referee."""

    game: Game
    #: The hash of the last entry.
    head: bytes
    #: The number of entries.
    length: int
    deal: Deal
    #: Its dealer is a placeholder until the first deal's last reveal, when one is drawn by lot.
    position: Position
    #: The hash of the last completed deal's last entry, or of the setup.
    settled: bytes

    @classmethod
    def open(cls, setup: Entry, allowed: Collection[str] | None = None) -> "Referee":
        """Return the referee after a setup entry. Raises BadSetup, as `Game.open` does."""
        game = Game.open(setup, allowed)
        position = Position.start(game.rules, game.seats, 0, game.opening_scores)
        return cls(game, head=game.id, length=1, deal=Deal(1), position=position, settled=game.id)

    @property
    def owed(self) -> Owed | None:
        """Return who owes the next entry and its kind, or None if the game is over."""
        deal, due, seats = self.deal, self.position.due, self.game.seats
        if isinstance(due, Over):
            return None
        if len(deal.commitments) < seats:
            return Owed(len(deal.commitments), "commit")
        if len(deal.keys) < seats:
            return Owed(len(deal.keys), "reveal")
        if deal.shuffles < seats:
            return Owed(deal.shuffles, "shuffle")
        if isinstance(due, Turn):
            return Owed(due.seat, "move")
        return Owed(_yet_to_share(deal, due, seats)[0], "shares")

    def context(self, seat: int, play: payloads.Play | None = None) -> HashInput:
        """Return the values that bind a proof in the next entry to its record, seat and play."""
        return [self.head, seat] if play is None else [self.head, seat, play]

    def shuffle_inputs(self, seat: int) -> ShuffleInputs:
        """Return the inputs of the shuffle that `seat` would make in the next entry."""
        return ShuffleInputs(self.context(seat), self.deal.Y, self.deal.deck)

    def shuffle_inputs_after(self, entry: Entry, deck: Deck) -> ShuffleInputs:
        """Return the inputs of the next seat's shuffle, if `entry` with its `deck` is accepted."""
        accepted = replace(self, head=entry.hash, deal=replace(self.deal, deck=deck))
        return accepted.shuffle_inputs(entry.seat + 1)

    def accept(self, entry: Entry, checked: VerifiedShuffle | None = None) -> AcceptResult:
        """Judge an entry, and return the next referee and events. Raises LinkFault or Cheat.

        `checked` saves verifying a shuffle twice. It is used only if it is the result for exactly
        this payload at this point of the record.
        """
        if entry.previous != self.head:
            raise LinkFault("entry.predecessor", "an entry that follows none of this record")
        self.game.check_entry_signature(entry)
        owed, seat = self.owed, entry.seat
        if owed is None:
            raise Cheat(seat, "entry.over", reasons.AFTER_THE_END)
        if seat != owed.seat:
            raise out_of_turn(seat)
        if entry.number != self.length:
            raise Cheat(seat, "entry.number", reasons.WRONG_NUMBER)
        if entry.kind != owed.kind:
            raise Cheat(seat, "entry.kind", reasons.wrong_kind(owed.kind))
        try:
            payload = entry.payload()
            if (
                checked
                and owed.kind == "shuffle"
                and checked.matches(self.shuffle_inputs(seat), payload)
            ):
                after, events = self._shuffled(seat, checked)
            else:
                after, events = _HANDLERS[owed.kind](self, seat, payload)
        except (Malformed, BadElement) as error:
            reason = reasons.unreadable(owed.kind, error)
            raise Cheat(seat, "entry.payload", reason) from error
        due = after.position.due
        if isinstance(due, Over):
            events.append(GameEnded(after.position.scores, due.winners, entry.hash.hex()))
        settled = self.settled if after.deal.number == self.deal.number else entry.hash
        return replace(after, head=entry.hash, length=self.length + 1, settled=settled), events

    def _commit(self, seat: int, payload: Value) -> AcceptResult:
        commitments = (*self.deal.commitments, payloads.Commit.read(payload).commitment)
        return replace(self, deal=replace(self.deal, commitments=commitments)), []

    def _reveal(self, seat: int, payload: Value) -> AcceptResult:
        X, nonce, proof = payloads.Reveal.read(payload)
        game, deal = self.game, self.deal
        if commitment(game.id, deal.number, seat, X, nonce) != deal.commitments[seat]:
            raise Cheat(seat, "reveal.commit", reasons.OTHER_KEY)
        try:
            one_of.verify("key", self.context(seat), X, [(G, X)], proof)
        except one_of.BadProof as error:
            raise Cheat(seat, "reveal.proof", reasons.UNPROVED_KEY) from error
        deal = replace(deal, keys=(*deal.keys, X), nonces=(*deal.nonces, nonce))
        if len(deal.keys) < game.seats:
            return replace(self, deal=deal), []
        after = replace(self, deal=replace(deal, deck=first_deck(deal.Y, len(DECK))))
        if deal.number > 1:
            return after, []
        return after._choose_dealer()

    def _choose_dealer(self) -> AcceptResult:
        """Draw the first dealer, and the six-digit table number, from the seats' nonces."""
        game, deal = self.game, self.deal
        dealer = drawn_by_lot("dealer", game.id, deal.nonces, game.seats)
        number = drawn_by_lot("number", game.id, deal.nonces, 10**6)
        position = Position.start(game.rules, game.seats, dealer, game.opening_scores)
        seated = Seated(None, game.players, game.rules, f"{number:06}")
        return replace(self, position=position), [seated]

    def _shuffle(self, seat: int, payload: Value) -> AcceptResult:
        try:
            return self._shuffled(seat, self.shuffle_inputs(seat).check(payload))
        except one_of.BadProof as error:
            raise Cheat(seat, "shuffle.proof", reasons.UNPROVED_SHUFFLE) from error

    def _shuffled(self, seat: int, verified: VerifiedShuffle) -> AcceptResult:
        deal = replace(self.deal, deck=verified.deck, shuffles=self.deal.shuffles + 1)
        return replace(self, deal=deal), [Shuffled(deal.number, seat)]

    def _shares(self, seat: int, payload: Value) -> AcceptResult:
        shares = payloads.read_shares(payload)
        deal, dealing = self.deal, self.position.due
        assert isinstance(dealing, Dealing)
        slots = deal.slots_to_share(dealing, seat)
        if len(shares) != len(slots):
            raise Cheat(seat, "shares.count", reasons.WRONG_SHARE_COUNT)
        residues = dict(deal.residues)
        for slot, (S, proof) in zip(slots, shares, strict=True):
            A, B = deal.deck[slot]
            try:
                one_of.verify("share", self.context(seat), deal.keys[seat], [(A, S)], proof)
            except one_of.BadProof as error:
                raise Cheat(seat, "shares.proof", reasons.FALSE_SHARE) from error
            residues[slot] = residues.get(slot, B) - S
        deal = replace(deal, residues=residues, sharers=deal.sharers | {seat})
        if _yet_to_share(deal, dealing, self.game.seats):
            return replace(self, deal=deal), []
        return self._deal_out(deal, dealing)

    def _deal_out(self, deal: Deal, dealing: Dealing) -> AcceptResult:
        """Give out the cards of a dealing for which every share has arrived."""
        face_up = []
        for slot, owner in deal.slots_of(dealing).items():
            if owner is None:
                card = card_at(deal.residues[slot], len(DECK))
                assert card is not None, "proved shuffles and shares leave a card"
                face_up.append(card)
        position = self.position.dealt(face_up)
        deal = replace(deal, dealt_to=deal.dealt_to + dealing.order, sharers=frozenset())
        after = replace(self, deal=deal, position=position)
        drawer = dealing.order[0] if dealing.draw else None
        if drawer is None:
            return after, [Round(position, dealing.fresh)]
        return after, [Drew(drawer, position)]

    def _move(self, seat: int, payload: Value) -> AcceptResult:
        proved = payloads.ProvedPlay.read(payload)
        play = proved.play
        self._check_card(seat, proved)
        try:
            move = self.position.move(play.kind, play.card, play.piles, play.value)
            position = self.position.play(move)
        except IllegalMove as error:
            reason = reasons.illegal_move(message_of(error))
            raise Cheat(seat, error.rule, reason) from error
        deal = replace(self.deal, played=self.deal.played | {play.slot})
        self._check_holdings(seat, proved, deal, position.must_hold(seat))
        events: list[Event] = [Moved.of(self.position, move, position, play.slot)]
        if position.result is not None and position.result.deal == deal.number:
            events.append(DealEnded(position.result))
            deal = Deal(deal.number + 1)
        return replace(self, deal=deal, position=position), events

    def _check_card(self, seat: int, proved: payloads.ProvedPlay) -> None:
        """Raise Cheat unless the played card was in the seat's hand."""
        deal, play = self.deal, proved.play
        if play.slot >= len(deal.dealt_to) or deal.dealt_to[play.slot] != seat:
            raise Cheat(seat, "move.slot", reasons.CARD_NOT_DEALT)
        if play.slot in deal.played:
            raise Cheat(seat, "move.spent", reasons.CARD_PLAYED_TWICE)
        pairs = deal.holds_one_of([play.slot], [play.card])
        try:
            one_of.verify("play", self.context(seat, play), deal.keys[seat], pairs, proved.proof)
        except one_of.BadProof as error:
            raise Cheat(seat, "move.proof", reasons.UNPROVED_CARD) from error

    def _check_holdings(
        self, seat: int, proved: payloads.ProvedPlay, deal: Deal, values: tuple[int, ...]
    ) -> None:
        """Raise Cheat unless the seat proves that it holds a card for each of `values`."""
        reason = reasons.BUILD_WITHOUT_CARD
        if len(proved.holdings) != len(values):
            raise Cheat(seat, "build.hold", reason)
        context = self.context(seat, proved.play)
        for value, proof in zip(values, proved.holdings, strict=True):
            pairs = deal.holds_one_of(deal.hand(seat), self.game.rules.cards_of_value(value))
            try:
                one_of.verify("hold", context, deal.keys[seat], pairs, proof)
            except one_of.BadProof as error:
                raise Cheat(seat, "build.hold", reason) from error


#: The method that judges the payload of each kind of entry.
_HANDLERS: dict[str, Callable[[Referee, int, Value], AcceptResult]] = {
    "commit": Referee._commit,
    "reveal": Referee._reveal,
    "shuffle": Referee._shuffle,
    "shares": Referee._shares,
    "move": Referee._move,
}


def _yet_to_share(deal: Deal, dealing: Dealing, seats: int) -> list[int]:
    """Return the seats that still owe shares for this dealing."""
    waiting = (seat for seat in range(seats) if seat not in deal.sharers)
    return [seat for seat in waiting if deal.slots_to_share(dealing, seat)]


def out_of_turn(seat: int) -> Cheat:
    return Cheat(seat, "entry.turn", reasons.OUT_OF_TURN)
