"""Getting our shuffle ready, which the whole table waits for. Nothing here signs anything."""

from concurrent.futures import ThreadPoolExecutor

from casino_p2p.deck.group import BadElement, Point
from casino_p2p.deck.masking import Masked
from casino_p2p.record.encoding import Malformed, Value, array, blob
from casino_p2p.record.entry import Entry
from casino_p2p.referee.faults import LinkFault
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.payloads import as_value
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.shuffling import ShuffleInputs, VerifiedShuffle


def make_checked_shuffle(holder: Keyholder, inputs: ShuffleInputs) -> VerifiedShuffle:
    """Make and verify our shuffle. Verifying uses two threads, as libsodium releases the GIL."""
    payload = as_value(inputs.make(holder.coins))
    with ThreadPoolExecutor(2) as pool:
        return inputs.check(payload, pool.map)


def make_early_shuffle(
    holder: Keyholder, referee: Referee, theirs: Entry
) -> VerifiedShuffle | None:
    """Make our shuffle while the one before is still being judged. None if that one is malformed.

    Ours fits no other predecessor, and its coins are drawn for this one alone. So if theirs turns
    out to be false, ours is dropped unseen, and tells nothing about any that we make later.
    """
    try:
        referee.game.check_entry_signature(theirs)
        cards = array(array(theirs.payload(), 2)[0], len(referee.deal.deck))
        deck = tuple(_read_card(card) for card in cards)
    except (LinkFault, Malformed, BadElement):
        return None
    return make_checked_shuffle(holder, referee.shuffle_inputs_after(theirs, deck))


def _read_card(value: Value) -> Masked:
    first, second = array(value, 2)
    return Masked(Point.decode(blob(first)), Point.decode(blob(second)))
