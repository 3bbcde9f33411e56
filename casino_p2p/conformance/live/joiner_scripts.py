"""What only a joiner meets: false hosts, lobbies, setups, and tables of every kind."""

import os
import ssl
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import trio

from casino_p2p.conformance.live.hosting import ONE_DEAL, Hosting
from casino_p2p.conformance.live.note_scripts import resigning
from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import new_key
from casino_p2p.conformance.live.wire import LOOPBACK, Wire, shown
from casino_p2p.deck.group import IDENTITY
from casino_p2p.net import tls
from casino_p2p.net.frames import Frame
from casino_p2p.record.encoding import array
from casino_p2p.record.entry import NO_PREDECESSOR, Entry
from casino_p2p.record.setup import Follows, Heir, Plan, Setup
from casino_p2p.record.signing import SigningKey, Tag
from casino_p2p.referee.game import options_of
from casino_p2p.rules import PRESETS, Rules

#: For a command with `{code}` only, and for one without it only.
scripts, with_code, without_code = (Scripts[Hosting]() for _ in range(3))


async def _hangs_up(table: Hosting) -> None:
    trial, expected = table.trial, "it to hang up without `auth`, and exit"
    await trial.until(lambda: table.callers or trial.status is not None, expected)
    trial.require(not table.callers, expected, "an answer to `hello`")
    trial.require(table.hung_up, "it to dial", f"it exited with status {trial.status}")
    await trial.exits(3)


async def _leaves(table: Hosting, wire: Wire, without: str) -> None:
    trial, expected = table.trial, f"it to exit and send no `{without}`"

    def sent() -> list[Frame]:
        return [frame for frame in wire.unread if frame[0] == without]

    await trial.until(lambda: sent() or (trial.status is not None and wire.ended), expected)
    trial.require(not sent(), expected, f"it sent `{without}`")
    await trial.exits(3)


@scripts("link.tls/version-1.2", "a listener that speaks only TLS 1.2")
async def _old_tls(table: Hosting) -> None:
    table.tls.minimum_version = table.tls.maximum_version = ssl.TLSVersion.TLSv1_2
    await _hangs_up(table)


@scripts("link.pin/another-key-on-redialling", "a cut, another certificate, then the right one")
async def _pin(table: Hosting) -> None:
    await table.sit_down()
    _, link = await table.our_turn("reveal")
    right, table.tls, before = table.tls, tls.listener_context(new_key()), table.hung_up
    await link.wire.cut()
    expected = "it to dial again, and hang up without `auth`"
    await table.trial.until(lambda: table.callers or table.hung_up > before, expected)
    table.trial.require(not table.callers, expected, "an answer to `hello`")
    table.tls = right
    await table.relink(link)
    await table.plays_on()


@scripts("link.hello/several-versions", "a `hello` with versions 7, 1 and 300")
async def _versions(table: Hosting) -> None:
    table.versions = [7, 1, 300]
    await table.sit_down()
    await table.plays_on()


@scripts("link.hello/another-version", "a `hello` with version 2 alone")
async def _version(table: Hosting) -> None:
    table.versions = [2]
    await _hangs_up(table)


async def _nonce(size: int, table: Hosting) -> None:
    table.nonce_size = size
    await _hangs_up(table)


scripts.add("link.hello/a-short-nonce", "a `hello` with a nonce of 31 bytes", partial(_nonce, 31))
scripts.add("link.hello/a-long-nonce", "a `hello` with a nonce of 33 bytes", partial(_nonce, 33))


@without_code("code.dialler/no-code", "a private table, though it has no code")
async def _no_code(table: Hosting) -> None:
    table.private = True
    trial = table.trial
    await trial.until(lambda: table.callers or trial.status is not None, "`auth`, or it to exit")
    if table.callers:
        frame = table.callers[0][0].unread[0]
        trial.require(frame[-1] == b"", "an empty proof", shown(frame))
        await (await table.caller())[0].send(["goodbye", "code"])
    await trial.exits(3)


@with_code("code.dialler/a-public-table", "a `hello` that does not say private")
async def _public(table: Hosting) -> None:
    table.private, table.secret, trial = False, None, table.trial
    await trial.until(lambda: table.callers or trial.status is not None, "`auth`, or it to exit")
    if table.callers:
        await _false_welcome(lambda _: b"", table)
    await trial.exits(3)


async def _false_welcome(proof: Callable[[bytes], bytes], table: Hosting) -> None:
    wire, said, _ = await table.caller()
    its = said.mac(table.secret, "dialler") if table.secret else b""
    await wire.send(["welcome", proof(its)], table.have(0), table.lobby())
    await _leaves(table, wire, "sit")


_PROOFS: dict[str, Callable[[bytes], bytes]] = {
    "its-own-proof": lambda its: its,
    "a-random-proof": lambda _: os.urandom(32),
    "an-empty-proof": lambda _: b"",
}
for _name, _proof in _PROOFS.items():
    _about = f"a `welcome` with {_name.replace('-', ' ')}"
    with_code.add(f"code.dialler/{_name}", _about, partial(_false_welcome, _proof))


@scripts("lobby.sit/a-lobby-that-changes", "other rules, seats that come and go, a new name")
async def _changes(table: Hosting) -> None:
    table.rules, table.seats, table.place = PRESETS["bundles"], 4, 3
    link = await table.meet()
    await link.wire.send(table.lobby(table.setup().seats))
    table.rules, table.seats, table.place = ONE_DEAL, 2, 1
    del link.holders[1:]
    await table.start(_seat(table.setup(), 1, name="Renamed ♣ 2"))
    await table.plays_on()


@scripts("lobby.refused/at-the-door", "`goodbye` with the reason `full`, in answer to `auth`")
async def _full(table: Hosting) -> None:
    await (await table.caller())[0].send(["goodbye", "full"])
    await table.trial.exits(3)


@scripts("lobby.refused/after-sitting", "`goodbye` with the reason `removed`, in answer to `sit`")
async def _removed(table: Hosting) -> None:
    await (await table.meet()).wire.send(["goodbye", "removed"])
    await table.trial.exits(3)


def _seat(setup: Setup, number: int, **changes: Any) -> Setup:
    seats = list(setup.seats)
    seats[number] = replace(seats[number], **changes)
    return replace(setup, seats=tuple(seats))


async def _bad_setup(
    change: Callable[[Setup], Setup],
    table: Hosting,
    shown_too: bool = False,
    version: int = 1,
    signer: SigningKey | None = None,
) -> None:
    table.seats = 3
    link = await table.meet()
    link.wire.pass_to(None)
    honest, key = table.setup(), link.holders[0].key
    false = change(honest)
    await link.wire.send(table.lobby((false if shown_too else honest).seats))
    payload = [version, *array(false.as_value())[1:]]
    setup = Entry.sign(signer or key, 0, NO_PREDECESSOR, 0, "setup", payload)
    commit = Entry.sign(key, 1, setup.hash, 0, "commit", [os.urandom(32)])
    await link.wire.send(["have", [commit.hash, setup.hash]], setup.as_item(), commit.as_item())
    await _leaves(table, link.wire, "entry")


def _head_start(setup: Setup) -> Setup:
    """It follows a game that never was, so the host can sign every consent."""
    old, plan = new_key(), Plan(bytes(32), bytes(32), (3,), False)
    heirs = tuple(
        Heir(n, 20 * (n == 0), old.public, old.sign(Tag.FOLLOW, plan.consent(seat.key)))
        for n, seat in enumerate(setup.seats)
    )
    return replace(setup, follows=Follows(plan, 2, ("Nobody",), heirs))


_NOT_SHOWN: dict[str, Callable[[Setup], Setup]] = {
    "other-rules": lambda s: replace(s, options=options_of(Rules(target=2))),
    "watchers-allowed": lambda s: replace(s, watchers=True),
    "hints-allowed": lambda s: replace(s, hints=True),
    "opening-scores": _head_start,
    "a-seat-less": lambda s: replace(s, seats=s.seats[:2]),
    "another-name": lambda s: _seat(s, 2, name="Mallory"),
    "a-seat-on-the-hosts-machine": lambda s: _seat(s, 2, link=s.seats[0].link),
    "an-unknown-option": lambda s: replace(s, options=(*s.options, ("jokers", "on"))),
}
_SHOWN: dict[str, Callable[[Setup], Setup]] = {
    "lobby.setup/another-host": lambda s: _seat(s, 0, link=new_key().public),
    "lobby.setup/its-key-twice": lambda s: _seat(s, 2, key=s.seats[1].key),
    "lobby.setup/the-identity-for-a-key": lambda s: _seat(s, 2, key=IDENTITY.data),
    "lobby.seat/another-key-in-its-seat": lambda s: _seat(s, 1, key=new_key().public),
    "lobby.seat/its-key-on-another-link": lambda s: _seat(s, 1, link=new_key().public),
    "lobby.seat/another-seat-on-its-link": lambda s: _seat(s, 2, link=s.seats[1].link),
}
for _name, _change in _NOT_SHOWN.items():
    _about = f"a setup with {_name.replace('-', ' ')}, which the lobby did not show"
    scripts.add(f"lobby.setup/{_name}", _about, partial(_bad_setup, _change))
for _name, _change in _SHOWN.items():
    _about = f"a lobby and a setup with {_name.partition('/')[2].replace('-', ' ')}"
    scripts.add(_name, _about, partial(_bad_setup, _change, shown_too=True))
scripts.add(
    "lobby.setup/version-2", "a setup of version 2", partial(_bad_setup, lambda s: s, version=2)
)
scripts.add(
    "lobby.setup/a-false-signature",
    "a setup that seat 0 did not sign",
    partial(_bad_setup, lambda s: s, signer=new_key()),
)


async def _game(rules: Rules, seats: int, place: int, one_machine: bool, table: Hosting) -> None:
    table.rules, table.seats, table.place, table.one_machine = rules, seats, place, one_machine
    await table.sit_down()
    await table.play()
    await table.ends()


_STANDARD, _ROYAL = (replace(PRESETS[name], target=1) for name in ("standard", "royal"))
_GAMES = {
    "report.lines/standard-to-12": (replace(_STANDARD, target=12), 2, 1, False),
    "report.lines/royal-with-sweeps": (replace(_ROYAL, sweeps=True), 2, 1, False),
    "report.lines/draw": (replace(_STANDARD, draw=True, faces="all"), 2, 1, False),
    "report.lines/bundles": (replace(PRESETS["bundles"], majority="most"), 2, 1, False),
    "report.lines/two-seats-on-the-hosts-machine": (_STANDARD, 3, 2, True),
    "sync.send/three-seats-by-relay-only": (_STANDARD, 3, 1, False),
    "sync.send/teams-by-relay-only": (replace(_STANDARD, teams=True), 4, 2, False),
}
for _name, _terms in _GAMES.items():
    _about = f"an honest game of {_terms[0].summary()}, with it in seat {_terms[2]} of {_terms[1]}"
    scripts.add(_name, _about, partial(_game, *_terms))


async def _resigning(rules: Rules, seats: int, table: Hosting) -> None:
    table.rules, table.seats = rules, seats
    await resigning("reveal", table)


scripts.add("end.resign/one-of-three", "one resignation of three", partial(_resigning, ONE_DEAL, 3))
scripts.add(
    "end.resign/for-a-team",
    "a resignation by one of the other team",
    partial(_resigning, replace(ONE_DEAL, teams=True), 4),
)


@scripts("mesh.dial/a-name", "a `here` from a third machine, with the address `localhost`")
async def _a_name(table: Hosting) -> None:
    async def dialled(_stream: trio.SocketStream) -> None:
        raise table.trial.mismatch("no call to a name from a note", "a call")

    table.seats = 3
    (bait,) = await trio.open_tcp_listeners(0, host=LOOPBACK)
    table.trial.nursery.start_soon(trio.serve_listeners, dialled, [bait])
    await table.sit_down()
    address = ["localhost", bait.socket.getsockname()[1]]
    await table.links[0].wire.send(table.note(table.ours[2], "here", [1, [address]]).as_item())
    await table.plays_on()
    await trio.sleep(3)
    await table.plays_on()
