"""Notes, for a joiner and a host alike."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count

from casino_p2p.conformance.live.frame_scripts import QUIET_SECONDS
from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import Table, new_key
from casino_p2p.net.frames import Frame
from casino_p2p.record.note import Note
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder

Maker = Callable[[Table, Keyholder], Frame]

scripts = Scripts[Table]()


def _forged_resignation(table: Table, ours: bool) -> Frame:
    seat = next(seat for seat in range(table.referee.game.seats) if (seat in table.ours) == ours)
    return Note.sign(new_key(), table.referee.game.id, seat, 2**64 - 1, "resign", []).as_item()


def _under_the_entry_tag(table: Table, me: Keyholder) -> Frame:
    body = table.note(me, "resign", []).body
    return ["note", body, me.key.sign(Tag.ENTRY, body)]


async def _noted(make: Maker, fault: bool, table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    await link.wire.send(make(table, me))
    await (table.dropped(link) if fault else table.plays_on())


_IGNORED: dict[str, Maker] = {
    "a-resignation-from-another-game": lambda t, me: Note.sign(
        me.key, os.urandom(32), me.seat(t.referee), 1, "resign", []
    ).as_item(),
    "a-note-of-an-unknown-kind": lambda t, me: t.note(me, "wink", [1, ["x"]]).as_item(),
}
_FAULTS: dict[str, Maker] = {
    "a-forged-resignation-by-our-seat": lambda t, _: _forged_resignation(t, ours=True),
    "a-forged-resignation-by-its-own-seat": lambda t, _: _forged_resignation(t, ours=False),
    "a-resignation-under-the-entry-tag": _under_the_entry_tag,
    "a-resignation-with-a-payload": lambda t, me: t.note(me, "resign", [1]).as_item(),
    "an-unreadable-note": lambda _, me: ["note", b"\x90", me.key.sign(Tag.NOTE, b"\x90")],
}
for _name, _make in _IGNORED.items():
    scripts.add(f"notes.ignore/{_name}", _name.replace("-", " "), partial(_noted, _make, False))
for _name, _make in _FAULTS.items():
    _about = f"{_name.replace('-', ' ')}, and then a new link"
    scripts.add(f"notes.fault/{_name}", _about, partial(_noted, _make, True))


@scripts("notes.ignore/a-note-before-the-setup", "a resignation in the lobby")
async def _early(table: Table) -> None:
    link = await table.meet()
    await link.wire.send(Note.sign(new_key(), os.urandom(32), 0, 1, "resign", []).as_item())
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


@scripts("notes.here/while-it-waits", "no entry for a while")
async def _here(table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn()

    def heard() -> set[int]:
        return {n.number for n in link.notes if n.kind == "here" and n.seat not in table.ours}

    limit = QUIET_SECONDS + table.trial.patience / 4
    await table.trial.until(heard, "a `here` in 10 s", [link.wire], limit)
    before = heard()
    await table.trial.until(lambda: heard() - before, "a new `here` in 10 s", [link.wire], limit)


async def resigning(kind: str, table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn(kind)
    await link.wire.send(table.note(me, "resign", []).as_item())

    def stopped() -> bool:
        heard = (note for link in table.links for note in link.notes)
        return any(note.kind == "done" and note.seat not in table.ours for note in heard)

    await table.trial.until(stopped, "it to stop the game and send `done`")
    await table.ends(resigned=[me.seat(table.referee)])


scripts.add("end.resign/at-once", "a resignation before any commit", partial(resigning, "commit"))
scripts.add("end.resign/in-a-deal", "a resignation in place of a move", partial(resigning, "move"))
