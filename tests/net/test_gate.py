"""The handshake from both sides, with each way of lying in it."""

import hashlib
import os
from dataclasses import replace

import pytest
import trio
from trio.testing import wait_all_tasks_blocked

from casino_p2p.net.codes import stretch
from casino_p2p.net.dialler import link_up
from casino_p2p.net.errors import Broken, Goodbye, LinkError
from casino_p2p.net.gate import Gate
from casino_p2p.net.handshake import Greeting, Transcript, knock
from casino_p2p.net.locality import LocalOnly
from casino_p2p.record.signing import Tag
from tests.net.wires import GUEST, HOST, TABLE, THIRD, Wires, connection_pair

SECRET, WRONG = b"s" * 32, b"w" * 32


class Table(Wires):
    def __init__(self, nursery, secret=None, local_only=None):
        super().__init__()
        self.links, self.seated, self.reason = [], set(), None
        nursery.start_soon(Gate(self, self._serve, os.urandom, secret, None, local_only).run, self)

    async def _serve(self, link):
        self.links.append(link)

    def is_seated(self, key):
        return key in self.seated

    def refusal(self, key, role):
        return self.reason

    async def enter(self, secret=None, role="seat"):
        return await link_up(await knock(self, TABLE), GUEST, role, secret)

    async def answer_to(self, forge):
        """`forge` makes the dialler's frame from the true transcript."""
        greeting = await knock(self, TABLE)
        frames = greeting.connection.frames
        await frames.send(forge(Transcript(greeting.nonce, HOST.public, GUEST.public, "seat")))
        try:
            return (await frames.receive())[0]
        except Goodbye as goodbye:
            return goodbye.cause


def auth(said, key=GUEST, tag=Tag.LINK, proof=b"", **signed):
    signature = key.sign(tag, replace(said, **signed).message())
    return ["auth", 1, said.role, said.dialler, signature, proof]


@pytest.mark.parametrize("secret", [None, SECRET])
async def test_each_side_learns_the_others_key(nursery, autojump_clock, secret):
    table = Table(nursery, secret)
    link = await table.enter(secret, "watch")
    await wait_all_tasks_blocked()
    assert link.key == HOST.public
    assert [(link.key, link.role) for link in table.links] == [(GUEST.public, "watch")]


FORGED = {
    "another's key": lambda said: auth(said, key=THIRD),
    "an old nonce": lambda said: auth(said, nonce=bytes(32)),
    "relayed by a listener in the middle": lambda said: auth(said, listener=THIRD.public),
    "another role": lambda said: auth(said, role="watch"),
    "an unknown role": lambda said: auth(replace(said, role="dealer")),
    "signed as an entry": lambda said: auth(said, tag=Tag.ENTRY),
    "signed as a note": lambda said: auth(said, tag=Tag.NOTE),
    "a short proof": lambda said: auth(said, proof=b"x"),
    "an item too many": lambda said: [*auth(said), 0],
    "another frame": lambda said: ["ping"],
}


@pytest.mark.parametrize("forge", FORGED.values(), ids=FORGED)
async def test_a_false_dialler_is_turned_away(nursery, autojump_clock, forge):
    table = Table(nursery)
    assert await table.answer_to(forge) == "fault"
    assert table.links == []
    assert await table.answer_to(auth) == "welcome"


async def test_a_dialler_of_another_version_is_told_so(nursery, autojump_clock):
    assert await Table(nursery).answer_to(lambda _: ["auth", 2, "anything"]) == "version"


def test_no_signature_tag_starts_another():
    assert not any(a != b and a.value.startswith(b.value) for a in Tag for b in Tag)


@pytest.mark.parametrize(
    ("hello", "cause"),
    [
        (["hello", [1], bytes(31), 0], "not-casino"),
        (["hello", [1], bytes(33), 0], "not-casino"),
        (["hello", [1], bytes(32), 2], "not-casino"),
        (["welcome", b""], "not-casino"),
        (["hello", [2, 3], "anything"], "version"),
        (None, "silent"),
    ],
)
async def test_a_dialler_signs_only_a_nonce_of_32_bytes_in_its_own_version(
    nursery, autojump_clock, hello, cause
):
    wires = Wires()

    async def listen():
        connection = await wires.accept()
        if hello:
            await connection.frames.send(hello)

    nursery.start_soon(listen)
    with pytest.raises(LinkError) as caught:
        await knock(wires, TABLE)
    assert caught.value.cause == cause


FALSE_PROOFS = {
    "none": lambda said: b"",
    "a wrong code": lambda said: said.mac(WRONG, "dialler"),
    "the listener's": lambda said: said.mac(SECRET, "listener"),
    "an old one": lambda said: replace(said, nonce=bytes(32)).mac(SECRET, "dialler"),
    "another dialler's": lambda said: replace(said, dialler=THIRD.public).mac(SECRET, "dialler"),
    "for another table": lambda said: replace(said, listener=THIRD.public).mac(SECRET, "dialler"),
}


@pytest.mark.parametrize("proof", FALSE_PROOFS.values(), ids=FALSE_PROOFS)
async def test_a_private_table_tells_nothing_until_the_dialler_has_proved_the_code(
    nursery, autojump_clock, proof
):
    table = Table(nursery, SECRET)
    table.reason = "full"
    assert await table.answer_to(lambda said: auth(said, proof=proof(said))) == "code"
    with pytest.raises(Goodbye, match="full"):
        await table.enter(SECRET)


@pytest.mark.parametrize("answer", [lambda proof: proof, lambda _: b""], ids=["an echo", "none"])
async def test_a_listener_that_does_not_know_the_code_is_found_out(nursery, autojump_clock, answer):
    near, far = connection_pair()

    async def pose():
        await far.frames.send(["welcome", answer((await far.frames.receive())[5])])

    nursery.start_soon(pose)
    with pytest.raises(LinkError, match="does not know your code"):
        await link_up(Greeting(near, bytes(32), private=True), GUEST, "seat", SECRET)


async def test_a_seat_of_the_game_needs_no_code(nursery, autojump_clock):
    table = Table(nursery, SECRET)
    table.seated.add(GUEST.public)
    assert await table.answer_to(auth) == "welcome"


def test_the_code_is_stretched_with_the_hosts_key_as_salt():
    expected = hashlib.scrypt(
        b"K7QM-2XD9", salt=HOST.public, n=2**15, r=8, p=1, dklen=32, maxmem=2**26
    )
    assert stretch("K7QM-2XD9", HOST.public) == expected


async def test_guesses_from_one_place_are_judged_one_a_second_and_slow_nobody_else(
    nursery, autojump_clock
):
    table, answered = Table(nursery, SECRET), []

    async def guess(secret):
        try:
            await table.enter(secret)
        except Goodbye:
            assert secret == WRONG
        answered.append(trio.current_time())

    async with trio.open_nursery() as guesses:
        for _ in range(4):
            guesses.start_soon(guess, WRONG)
    # A right guess waits too, or the lack of a quick welcome would be an answer.
    await guess(SECRET)
    await guess(WRONG)
    table.source = "10.0.0.3"
    await guess(SECRET)
    assert answered == [0, 1, 2, 3, 4, 4, 4]


async def closing_time(greeting):
    with pytest.raises(Broken):
        await greeting.connection.frames.receive()
    return trio.current_time()


async def test_32_strangers_may_wait_ten_seconds_and_cannot_crowd_out_a_guest(
    nursery, autojump_clock
):
    table = Table(nursery)
    guest = await knock(table, TABLE)
    table.source = "10.0.0.66"
    crowd = [await knock(table, TABLE) for _ in range(40)]
    await link_up(guest, GUEST, "seat", None)
    assert [await closing_time(greeting) for greeting in crowd] == [0] * 9 + [10] * 31


OUTSIDE = "203.0.113.9"


@pytest.mark.parametrize("role", ["seat", "queue", "watch"])
async def test_with_no_code_an_outsider_is_refused_and_reported_once(nursery, autojump_clock, role):
    reported = []
    table = Table(nursery, local_only=LocalOnly(list, reported.append))
    table.source = OUTSIDE
    for _ in range(2):
        with pytest.raises(LinkError, match="only from its own network") as refused:
            await table.enter(role=role)
        assert refused.value.cause == "code"
    assert (reported, table.links) == ([OUTSIDE], [])


async def test_a_seated_key_returns_from_anywhere(nursery, autojump_clock):
    table = Table(nursery, local_only=LocalOnly(list, pytest.fail))
    table.source, table.seated = OUTSIDE, {GUEST.public}
    assert await table.answer_to(auth) == "welcome"


@pytest.mark.parametrize(
    ("role", "reason", "answer"),
    [("seat", None, "welcome"), ("watch", None, "code"), ("seat", "full", "code")],
)
async def test_only_a_guest_who_was_welcomed_returns_from_anywhere(
    nursery, autojump_clock, role, reason, answer
):
    table = Table(nursery, local_only=LocalOnly(list, lambda _host: None))
    table.reason = reason
    await table.answer_to(lambda said: auth(replace(said, role=role)))
    table.source, table.reason = OUTSIDE, None
    assert await table.answer_to(auth) == answer
