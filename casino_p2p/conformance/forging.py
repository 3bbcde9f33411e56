"""Entries that a keyholder would refuse to write, each as convincing as a cheater can make it."""

from collections.abc import Callable, Sequence

from casino_p2p.deck import shuffle
from casino_p2p.deck.group import G, Point
from casino_p2p.deck.masking import Deck, Masked
from casino_p2p.record.encoding import Value, encode
from casino_p2p.record.entry import Entry
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.payloads import Play, ProvedPlay, Share, Shuffle
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import Dealing


def with_raw_payload(me: Keyholder, referee: Referee, kind: str, payload: bytes) -> Entry:
    header: Value = [referee.length, referee.head, me.seat(referee), kind]
    body = b"\x95" + encode(header)[1:] + payload
    return Entry.read(body, me.key.sign(Tag.ENTRY, body))


def proved_anyway(me: Keyholder, referee: Referee, play: Play) -> ProvedPlay:
    """`play` with the right number of proofs: true where they can be, and otherwise false."""
    deal, seat, hand = referee.deal, me.seat(referee), me.hand(referee)
    slot = play.slot if play.slot in deal.residues else min(hand)
    proof = me.prove(referee, "play", deal.holds_one_of([slot], [play.card]), 0, play)
    hand.pop(play.slot, None)
    kept = [pile for pile in referee.position.table if pile.name not in play.piles]
    values = {pile.value for pile in kept if pile.owner == seat and pile.value}
    holdings = []
    for value in sorted(values | ({play.value} if play.kind == "build" else set())):
        cards = referee.game.rules.cards_of_value(value)
        true = [held == card for held in hand.values() for card in cards]
        pairs, real = deal.holds_one_of(hand, cards), true.index(True) if any(true) else 0
        holdings.append(me.prove(referee, "hold", pairs, real, play) if pairs else [])
    return ProvedPlay(play, proof, holdings)


def play_anyway(me: Keyholder, referee: Referee, play: Play) -> Entry:
    return me.sign(referee, "move", proved_anyway(me, referee, play))


def shuffled(
    me: Keyholder,
    referee: Referee,
    tamper: Callable[[list[Masked]], Deck] = tuple,
    pi: Sequence[int] | None = None,
) -> Shuffle:
    """A shuffle by `pi`, with the proof made after `tamper` has changed the deck."""
    context, Y, before = referee.context(me.seat(referee)), referee.deal.Y, referee.deal.deck
    witness = shuffle.draw(context, Y, before, me.coins)
    if pi is not None:
        witness = witness._replace(pi=pi)
    after = tamper(list(witness.apply(Y, before)))
    return Shuffle(after, shuffle.prove(context, Y, before, after, witness, me.coins))


def masks_to_share(me: Keyholder, referee: Referee) -> list[Point]:
    deal, dealing = referee.deal, referee.position.due
    assert isinstance(dealing, Dealing)
    return [deal.deck[slot].A for slot in deal.slots_to_share(dealing, me.seat(referee))]


def false_share(me: Keyholder, referee: Referee, A: Point) -> Share:
    """It would turn the card into the one below it."""
    S = me.deal_key(referee) @ A + G
    return Share(S, me.prove(referee, "share", [(A, S)]))
