"""Notes, for a joiner and a host alike."""

import os
from collections.abc import Callable, Iterable
from functools import partial
from itertools import count

from casino_p2p.conformance.live.ending_scripts import says_done
from casino_p2p.conformance.live.frame_scripts import QUIET_SECONDS
from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import Maker, Table, new_key
from casino_p2p.net.frames import Frame, pack
from casino_p2p.record.encoding import Value, encode
from casino_p2p.record.note import MAX_NOTE, Note
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder

#: So many notes of one seat and kind may come at once.
BURST = 20

scripts = Scripts[Table]()


def _forged_resignation(table: Table, ours: bool) -> Frame:
    seat = next(seat for seat in range(table.referee.game.seats) if (seat in table.ours) == ours)
    return Note.sign(new_key(), table.referee.game.id, seat, 2**64 - 1, "resign", []).as_item()


def _under_the_entry_tag(table: Table, me: Keyholder) -> Frame:
    body = table.note(me, "resign", []).body
    return ["note", body, me.key.sign(Tag.ENTRY, body)]


async def _ignored(makers: Iterable[Callable[[Table, Keyholder], Frame]], table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    await link.wire.send(*(make(table, me) for make in makers))
    await table.plays_on()


def _forged(table: Table, me: Keyholder, kind: str, payload: Value, number: int = 2**40) -> Frame:
    game = table.referee.game.id
    return Note.sign(new_key(), game, table.seat(me), number, kind, payload).as_item()


def _signed(me: Keyholder, body: Value) -> Frame:
    return ["note", encode(body), me.key.sign(Tag.NOTE, encode(body))]


def _of_size(size: int, table: Table, me: Keyholder) -> Frame:
    header: list[Value] = [table.referee.game.id, table.seat(me), 1, "wink"]
    return _signed(me, [*header, [bytes(size - len(encode([*header, [bytes(256)]])) + 256)]])


_IGNORED: dict[str, Callable[[Table, Keyholder], Frame]] = {
    "a-resignation-from-another-game": lambda t, me: Note.sign(
        me.key, os.urandom(32), me.seat(t.referee), 1, "resign", []
    ).as_item(),
    "a-note-of-an-unknown-kind": lambda t, me: t.note(me, "wink", [1, ["x"]]).as_item(),
    "a-note-of-4096-bytes": partial(_of_size, MAX_NOTE),
    "a-forged-note-from-another-game": lambda *_: Note.sign(
        new_key(), os.urandom(32), 7, 1, "resign", []
    ).as_item(),
}
_FAULTS: dict[str, Maker] = {
    "a-forged-resignation-by-our-seat": lambda t, _: _forged_resignation(t, ours=True),
    "a-forged-resignation-by-its-own-seat": lambda t, _: _forged_resignation(t, ours=False),
    "a-resignation-under-the-entry-tag": _under_the_entry_tag,
    "a-resignation-with-a-payload": lambda t, me: t.note(me, "resign", [1]).as_item(),
    "an-unreadable-note": lambda _, me: ["note", b"\x90", me.key.sign(Tag.NOTE, b"\x90")],
}
for _name, _make in _IGNORED.items():
    scripts.add(f"notes.ignore/{_name}", _name.replace("-", " "), partial(_ignored, [_make]))
for _name, _fault in _FAULTS.items():
    _about = f"{_name.replace('-', ' ')}, and then a new link"
    scripts.add(
        f"notes.fault/{_name}", _about, partial(Table.each_ends_the_link, makers={_name: _fault})
    )

_FAMILIES: dict[str, dict[str, Maker]] = {
    "forged-notes-of-other-kinds": {
        "a-forged-here": lambda t, me: _forged(t, me, "here", [1, []]),
        "a-forged-done": lambda t, me: _forged(t, me, "done", t.done()),
        "a-forged-chat": lambda t, me: _forged(t, me, "chat", ["hello"]),
        "a-forged-note-of-an-unknown-kind": lambda t, me: _forged(t, me, "wink", []),
    },
    "notes-past-the-edges": {
        "a-note-of-4097-bytes": partial(_of_size, MAX_NOTE + 1),
        "a-note-by-one-seat-too-many": lambda t, me: _signed(
            me, [t.referee.game.id, t.referee.game.seats, 1, "resign", []]
        ),
        "a-note-whose-payload-is-no-array": lambda t, me: _signed(
            me, [t.referee.game.id, t.seat(me), 1, "wink", 0]
        ),
        "a-note-with-a-sixth-item": lambda t, me: _signed(
            me, [t.referee.game.id, t.seat(me), 1, "resign", [], 0]
        ),
    },
    "dones-of-other-forms": {
        "a-done-with-one-hash": lambda t, me: t.note(me, "done", t.done()[:1]).as_item(),
        "a-done-with-a-short-hash": lambda t, me: t.note(me, "done", [b"", b""]).as_item(),
    },
}
for _name, _makers in _FAMILIES.items():
    _about = f"{_name.replace('-', ' ')}, each followed by a new link"
    scripts.add(f"notes.fault/{_name}", _about, partial(Table.each_ends_the_link, makers=_makers))


@scripts(
    "notes.ignore/forged-notes-that-are-no-news", "sound notes, and forged ones of no higher number"
)
async def _old_and_forged(table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    for number, lower in ((2**16, 999), (2**32, 2**32 - 1), (2**63, 2**63 - 1), (2**64 - 1, 2**63)):
        await table.tell(me, "here", [1, []], number)
        await link.wire.send(*(_forged(table, me, "here", [1, []], n) for n in (number, lower)))
    await table.plays_on()


@scripts("notes.fault/numbers-that-no-double-can-tell-apart", "a sound note, and a forged one next")
async def _doubles(table: Table) -> None:
    def pair(number: int, table: Table, me: Keyholder) -> bytes:
        sound = table.note(me, "here", [1, []], number).as_item()
        return pack(sound) + pack(_forged(table, me, "here", [1, []], number + 1))

    numbers = {"2^53": 2**53, "2^63": 2**63, "2^64 less 2": 2**64 - 2}
    about = "a `here` numbered {}, and a forged one with the next number".format
    await table.each_ends_the_link({about(name): partial(pair, n) for name, n in numbers.items()})


async def _takes_the_resignation(table: Table, me: Keyholder, number: int) -> None:
    await table.tell(me, "resign", [], number)
    await says_done(table)
    await table.ends(resigned=[table.seat(me)])


@scripts("notes.number/each-seat-and-kind-apart", "high numbers, then a resignation numbered 0")
async def _apart(table: Table) -> None:
    near, _ = await table.sit_down_three()
    await table.our_turn("reveal")
    for _ in range(BURST + 5):
        await table.tell(near, "chat", ["It is only this kind that may be too many."])
    await table.tell(near, "here", [1, []], 2**60)
    await table.tell(near, "done", table.done(), 2**61)
    elsewhere = Note.sign(near.key, os.urandom(32), table.seat(near), 2**62, "resign", [])
    await table.link_of(near).wire.send(elsewhere.as_item())
    # The `done` that lets it go is then the other seat's, whose number is lower.
    await _takes_the_resignation(table, near, 0)


@scripts(
    "notes.number/not-that-of-a-forgery", "a forged resignation, and a true one of a lower number"
)
async def _after_a_forgery(table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    await link.wire.send(_forged(table, me, "resign", []))
    await table.flush(link)
    await _takes_the_resignation(table, me, 1)


@scripts(
    "notes.ignore/what-does-not-stop-a-game",
    "`bye`, `chat`, an `offer`, a `warning`, `auto` and `here`, in a game",
)
async def _harmless(table: Table) -> None:
    await table.sit_down()
    me, _ = await table.our_turn("reveal")
    await table.tell(me, "bye", [])
    await table.tell(me, "chat", ["\U0001f0a1" * 500])
    await table.tell(me, "offer", [1, bytes(32), [], 0, new_key().public, bytes(64)])
    await table.tell(me, "warning", [2**64 - 1, [0, 1, 2, 3], 0])
    await table.tell(me, "auto", [1])
    await table.tell(me, "here", [2**64 - 1, [["x" * 253, 65535]] * 4])
    await table.tell(me, "here", [len(table.record), []])
    await table.plays_on()


@scripts(
    "notes.ignore/a-note-before-the-setup", "a resignation and an unreadable note, in the lobby"
)
async def _early(table: Table) -> None:
    link = await table.meet()
    await link.wire.send(Note.sign(new_key(), os.urandom(32), 0, 1, "resign", []).as_item())
    await link.wire.send(["note", b"\x90", bytes(64)])
    await table.sit_down()
    await table.plays_on()


CHAT = "two chat notes, numbered above 2^63, and the first one again"


async def chatting(table: Table) -> None:
    table.note_numbers = count(2**63)
    await table.sit_down()
    me, source = await table.our_turn()
    first, second = (table.note(me, "chat", [line]) for line in ("\x1b[2J[b]", "♠" * 500))
    last = table.note(me, "here", [len(table.record), []])
    await source.wire.send(*(note.as_item() for note in (first, second, first, last)))
    others = [link for link in table.links if link is not source]
    expected = "each note passed on, once, to every other link"
    await table.trial.until(lambda: all(second in link.notes for link in others), expected)
    await table.plays_on()
    for link in table.links:
        chat = [note.number for note in link.notes if note.kind == "chat"]
        wanted = [first.number, second.number] if link in others else []
        table.trial.require(chat == wanted, expected, f"chat notes {chat} for {wanted}")


scripts.add("notes.relay/chat-is-not-sent-back", CHAT, chatting)


async def _here(relinked: bool, table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    if relinked:
        await table.cut(link)

    async def another() -> None:
        heard = len(table.its_notes(link, "here"))
        await table.trial.punctually(
            lambda: len({note.number for note in table.its_notes(link, "here")}) > heard,
            "a new `here` in 10 s",
            QUIET_SECONDS,
            link.wire,
        )

    await another()
    await another()
    length = table.its_notes(link, "here")[-1].payload[0]
    expected = f"{len(table.record)} as the length of its record"
    table.trial.require(length == len(table.record), expected, length)


scripts.add("notes.here/while-it-waits", "no entry for a while", partial(_here, False))
scripts.add(
    "notes.here/on-a-new-link", "a new link, and no entry for a while", partial(_here, True)
)
