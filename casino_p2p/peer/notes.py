"""What each kind of note says, and which notes are news."""

from collections.abc import Hashable
from dataclasses import dataclass

import trio

from casino_p2p.events import MAX_CHAT
from casino_p2p.net.addresses import Address, read_addresses
from casino_p2p.record.encoding import Value, array, blob, flag, text, uint
from casino_p2p.record.note import Note
from casino_p2p.record.setup import MAX_SEATS, Plan

#: Of each kind, a seat may send this many at once and then one a second.
BURST = 20


@dataclass(frozen=True)
class Chat:
    text: str


@dataclass(frozen=True)
class Here:
    length: int
    addresses: list[Address]


@dataclass(frozen=True)
class Bye:
    pass


@dataclass(frozen=True)
class Resign:
    pass


@dataclass(frozen=True)
class Done:
    head: bytes
    #: Where the sender's last completed deal ends.
    settled: bytes


@dataclass(frozen=True)
class Offer:
    """For a rematch if the plan leaves nobody out."""

    length: int
    plan: Plan
    key: bytes
    consent: bytes

    def payload(self) -> Value:
        plan = self.plan
        return [self.length, plan.head, plan.without, int(plan.bots), self.key, self.consent]


Message = Chat | Here | Bye | Resign | Done | Offer


def read_message(note: Note) -> Message | None:
    """None for a kind that a later version added. Raises Malformed."""
    payload = note.payload
    match note.kind:
        case "chat":
            return Chat(text(array(payload, 1)[0], MAX_CHAT, 1))
        case "here":
            length, addresses = array(payload, 2)
            return Here(uint(length), read_addresses(addresses))
        case "bye" | "resign":
            array(payload, 0)
            return Bye() if note.kind == "bye" else Resign()
        case "done":
            head, settled = array(payload, 2)
            return Done(blob(head, 32), blob(settled, 32))
        case "offer":
            length, head, without, bots, key, consent = array(payload, 6)
            seats = tuple(uint(seat, MAX_SEATS) for seat in array(without, most=MAX_SEATS))
            plan = Plan(note.game, blob(head, 32), seats, flag(bots))
            return Offer(uint(length), plan, blob(key, 32), blob(consent, 64))
    return None


def slot_of(note: Note) -> tuple[int, str]:
    """Within a slot only a higher number is news. A goodbye and a return share one."""
    return note.seat, "here" if note.kind == "bye" else note.kind


def queue_slot(note: Note) -> Hashable:
    return (note.seat, note.number) if note.kind == "chat" else slot_of(note)


class Board:
    """One game's notes."""

    def __init__(self, chat_heard: dict[int, int]) -> None:
        self._numbers = {(seat, "chat"): number for seat, number in chat_heard.items()}
        self._paid_until: dict[tuple[int, str], float] = {}
        #: Those that a neighbour needs however late it links.
        self.lasting: dict[tuple[int, str], Note] = {}
        self.done: dict[int, bytes] = {}
        self.offers: dict[int, Offer] = {}

    def is_news(self, note: Note) -> bool:
        return note.number > self._numbers.get(slot_of(note), -1)

    def admit(self, note: Note, message: Message) -> bool:
        """False if its seat is sending too many."""
        slot, now = slot_of(note), trio.current_time()
        self._numbers[slot] = note.number
        paid_until = max(self._paid_until.get(slot, now), now) + 1
        if paid_until > now + BURST:
            return False
        self._paid_until[slot] = paid_until
        if isinstance(message, Resign | Done | Offer):
            self.lasting[slot] = note
        if isinstance(message, Done):
            self.done[note.seat] = message.head
        elif isinstance(message, Offer):
            self.offers[note.seat] = message
        return True

    def lasting_of(self, kind: str) -> list[Note]:
        return [note for note in self.lasting.values() if note.kind == kind]
