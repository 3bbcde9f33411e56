"""Passing entries and ending a game, for a joiner and a host alike."""

import os
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import trio

from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import Link, Table, honestly, new_key
from casino_p2p.conformance.live.wire import shown
from casino_p2p.net.frames import Frame
from casino_p2p.record.encoding import encode
from casino_p2p.record.entry import MAX_BODY, Entry
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder

scripts = Scripts[Table]()


@scripts("report.lines/a-whole-game", "an honest game, to its end")
async def _whole_game(table: Table) -> None:
    await table.sit_down()
    await table.play()
    await table.ends()


def _check_have(table: Table, link: Link, have: list[bytes]) -> None:
    kinds = [kind for kind in link.wire.kinds if kind in ("have", "entry", "note")]
    table.trial.require(kinds[0] == "have", "`have` before any entry or note", kinds)
    numbers = {entry.hash: entry.number for entry in table.record}
    named = [numbers.get(item, -1) for item in have]
    sound = named and named == sorted(named, reverse=True) and named[-1] == 0
    table.trial.require(sound, "hashes from its head down to its setup", shown(have))


@scripts("sync.have/on-taking-up-a-game", "an honest start")
async def _have_at_start(table: Table) -> None:
    await table.sit_down()
    link = table.links[0]
    await table.trial.until(lambda: any(link.haves), "a `have` of the game", [link.wire])
    table.trial.require(not link.haves[0], "an empty `have` in the lobby", shown(link.haves[0]))
    _check_have(table, link, link.haves[-1])


@scripts("sync.have/on-a-new-link", "a cut, and a new link")
async def _have_again(table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    await table.plays_on()
    await table.our_turn()
    await link.wire.cut()
    await table.relink(link)
    _check_have(table, link, have := link.haves[0])
    signed = max(entry.number for entry in table.record if entry.seat not in table.ours)
    latest = [entry.hash for entry in table.record[signed:]]
    table.trial.require(have[0] in latest, "its head first", shown(have))


async def _catch_up(length: int, table: Table, unknown: bool = False) -> None:
    await table.sit_down()
    await table.our_turn("reveal")
    await table.plays_on()
    _, link = await table.our_turn()
    await link.wire.cut()
    have: Frame = ["have", [os.urandom(32), table.referee.game.id]] if unknown else ()
    await table.relink(link, length, have)
    await table.caught_up(link, table.referee)
    await table.plays_on()


scripts.add("sync.send/from-nothing", "a new link with an empty `have`", partial(_catch_up, 0))
scripts.add("sync.send/from-the-setup", "a `have` of the setup alone", partial(_catch_up, 1))
scripts.add("sync.send/from-the-middle", "a `have` of three entries", partial(_catch_up, 3))
scripts.add(
    "sync.send/from-an-unknown-head",
    "a `have` of an unknown hash and the setup",
    partial(_catch_up, 1, unknown=True),
)


@scripts("sync.once/its-shuffle-is-lost", "a new link whose `have` lacks its shuffle")
async def _lost(table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("shares")
    lost = next(e for e in table.record if e.kind == "shuffle" and e.seat not in table.ours)
    await link.wire.cut()
    await table.relink(link, lost.number)
    await table.caught_up(link, table.referee)
    await table.plays_on()


async def _repeating(again: Callable[[Table, Entry], list[Frame]], table: Table) -> None:
    await table.sit_down()
    for _ in range(2):
        me, link = await table.our_turn()
        await table.publish(link, entry := honestly(me, table.referee, table.record))
        await link.wire.send(*again(table, entry))
    await table.plays_on()


_REPEATS: dict[str, Callable[[Table, Entry], list[Frame]]] = {
    "each-entry-twice": lambda _, entry: [entry.as_item()],
    "the-whole-record-again": lambda t, e: [old.as_item() for old in t.record[: e.number + 1]],
    "the-record-backwards": lambda t, e: [old.as_item() for old in t.record[e.number :: -1]],
    "a-have-after-each-entry": lambda t, entry: [t.have(entry.number + 1)],
}
for _name, _again in _REPEATS.items():
    scripts.add(f"sync.duplicate/{_name}", _name.replace("-", " "), partial(_repeating, _again))


def _signed(me: Keyholder, body: bytes, tag: Tag = Tag.ENTRY) -> Frame:
    return ["entry", body, me.key.sign(tag, body)]


def _due(table: Table, me: Keyholder) -> Entry:
    return honestly(me, table.referee, table.record)


def _rival(table: Table, ours: bool) -> Frame:
    """It would be a fork, if the seat had signed it."""
    old = next(entry for entry in table.record[1:] if (entry.seat in table.ours) == ours)
    return Entry.sign(
        new_key(), old.number, old.previous, old.seat, "commit", [bytes(32)]
    ).as_item()


def _body(table: Table, previous: bytes, seat: int, size: int = 32) -> bytes:
    return encode([len(table.record), previous, seat, "reveal", [bytes(size)]])


def _oversize(table: Table, me: Keyholder) -> Frame:
    body = partial(_body, table, table.referee.head, me.seat(table.referee))
    return _signed(me, body(MAX_BODY + 1 - len(body(256)) + 256))


_FAULTS: dict[str, Callable[[Table, Keyholder], Frame]] = {
    "a-true-entry-under-another-key": lambda t, me: [
        "entry",
        body := _due(t, me).body,
        new_key().sign(Tag.ENTRY, body),
    ],
    "a-true-entry-under-the-note-tag": lambda t, me: _signed(me, _due(t, me).body, Tag.NOTE),
    "a-forged-fork-by-our-seat": lambda t, _: _rival(t, ours=True),
    "a-forged-fork-by-its-own-seat": lambda t, _: _rival(t, ours=False),
    "an-entry-of-another-game": lambda t, me: _signed(
        me, _body(t, os.urandom(32), me.seat(t.referee))
    ),
    "an-entry-by-seat-4": lambda t, me: _signed(me, _body(t, t.referee.head, 4)),
    "an-entry-of-16385-bytes": _oversize,
    "an-unreadable-header": lambda t, me: _signed(me, _due(t, me).body[:20]),
}


async def _fault(make: Callable[[Table, Keyholder], Frame], table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    await link.wire.send(make(table, me))
    await table.dropped(link)


for _name, _make in _FAULTS.items():
    _about = f"{_name.replace('-', ' ')}, and then a new link"
    scripts.add(f"sync.fault/{_name}", _about, partial(_fault, _make))


@scripts("offer.setup/a-second-setup", "another setup with the same seats, in a game")
async def _second_setup(table: Table) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    setup = replace(table.referee.game.setup, nonce=os.urandom(32))
    if 0 not in table.ours:  # only seat 0 can sign a setup
        setup = replace(setup, seats=(setup.seats[min(table.ours)], setup.seats[0]))
    await link.wire.send(table.ours[min(table.ours)].set_up(setup).as_item())
    # It may end the link or not, so we do.
    await table.trial.within(1, lambda: link.wire.ended)
    await link.wire.cut()
    await table.relink(link)
    await table.plays_on()


@scripts("end.done/after-the-last-move", "an honest game, to its end")
async def _done(table: Table) -> None:
    await table.sit_down()
    await table.play()

    def told(link: Link) -> bool:
        its = (note for note in link.notes if note.seat not in table.ours)
        return any((note.kind, note.payload) == ("done", table.done()) for note in its)

    await table.trial.until(
        lambda: all(map(told, table.links)), "`done` with both hashes, on each link"
    )
    await table.ends()


@scripts("end.serve/the-last-moves-are-lost", "a `done` of an earlier head, a cut, an old `have`")
async def _serve(table: Table) -> None:
    await table.sit_down()
    await table.play()
    await table.trial.line("game_end")
    await table.say("done", table.done(len(table.record) - 2))
    await trio.sleep(1)
    await (link := table.links[0]).wire.cut()
    await table.relink(link, len(table.record) - 2)
    await table.caught_up(link, table.referee)
    await table.ends()
