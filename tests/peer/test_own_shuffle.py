"""A seat gets its shuffle ready while it judges the one before, and signs once both are sound."""

import pytest
import trio

from casino_p2p.conformance.cheats import CHEATERS
from casino_p2p.conformance.seeded_game import SeededGame
from casino_p2p.deck import shuffle
from casino_p2p.deck.one_of import BadProof
from casino_p2p.peer.game import signer
from casino_p2p.peer.game.own_shuffle import make_checked_shuffle, make_early_shuffle
from casino_p2p.record.entry import Entry
from casino_p2p.referee.faults import Cheat
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.rules import Rules
from tests.peer.helpers import (
    assert_caught,
    play_until_cheat,
    table_with_a_cheater,
)
from tests.peer.simulation import machine
from tests.peer.simulation.harness import NAMES, simulated, terms


@pytest.fixture
def calls(monkeypatch):
    """Return a log of each shuffle made early, each verified, and each entry signed."""
    log = []

    def spy(owner, name, describe):
        real = getattr(owner, name)

        def spying(*arguments):
            result = real(*arguments)
            log.append(describe(*arguments))
            return result

        monkeypatch.setattr(owner, name, spying)

    async def taking_time(work):
        await trio.sleep(0.01)
        result = work()
        await trio.sleep(0.01)
        return result

    monkeypatch.setattr(machine, "compute_inline", taking_time)
    spy(signer, "make_early_shuffle", lambda _holder, _referee, theirs: ("early", theirs.seat + 1))
    spy(shuffle, "verify", lambda context, *_: ("sound", context[1]))
    spy(Keyholder, "sign", lambda holder, referee, kind, _: (kind, holder.seat(referee)))
    return log


@pytest.fixture
def first():
    """Return a game of two in which the first shuffle is due."""
    return SeededGame.open(Rules(), 2, "classic").until_owed("shuffle")


@simulated
async def test_every_seat_still_checks_every_shuffle_once(sim, calls):
    await sim.start_game(3)
    assert [call for call in calls if call[0] == "early"] == [("early", 1), ("early", 2)]
    for seat in range(3):
        assert calls.count(("sound", seat)) == 3
        assert calls.index(("sound", seat)) < calls.index(("shuffle", seat))


@simulated
async def test_what_was_made_after_a_false_shuffle_is_never_signed(sim, calls):
    scripted, honest = await table_with_a_cheater(sim, 0)
    [bad_entry] = await play_until_cheat(scripted, CHEATERS["a-swapped-card"])
    await trio.sleep(0.1)
    await scripted.send(honest[0], bad_entry)
    await assert_caught(sim, honest, 0, "shuffle.proof")
    assert ("early", 1) in calls
    assert ("shuffle", 1) not in calls


def test_a_faulty_shuffle_of_our_own_is_never_signed(calls, monkeypatch):
    def duplicating(witness, Y, before, real=shuffle.Witness.apply):
        after = real(witness, Y, before)
        return (after[1], *after[1:])

    async def script(sim):
        await sim.fill_lobby([sim.machine(name) for name in NAMES[:2]], terms(2))
        await trio.sleep(10)

    monkeypatch.setattr(shuffle.Witness, "apply", duplicating)
    with pytest.raises(BadProof):
        simulated(script)()
    assert calls[-1] == ("reveal", 1)


def test_an_early_shuffle_has_the_bytes_of_a_late_one(first):
    theirs = first.honest_entry()
    second = first.after(theirs)
    early = make_early_shuffle(second.owing, first.referee, theirs)
    assert early.matches(second.referee.shuffle_inputs(1), second.honest_entry().payload())


def test_no_work_is_done_for_a_forged_or_unreadable_shuffle(first):
    me = first.keyholders[1]
    referee = first.referee
    honest = first.honest_entry()
    deck, proof = honest.payload()
    decks = [deck[1:], [[bytes(32), bytes(32)], *deck[1:]], [deck[0][:1], *deck[1:]], 7]
    bad = [first.owing.sign(referee, "shuffle", [each, proof]) for each in decks]
    for theirs in [Entry.read(honest.body, bytes(64)), *bad]:
        assert make_early_shuffle(me, referee, theirs) is None


def test_a_check_counts_only_for_its_own_shuffle_and_place(first):
    second = first.after(first.honest_entry())
    checked = make_checked_shuffle(first.owing, first.referee.shuffle_inputs(0))
    deck, proof = checked.payload
    for seeded, payload in (first, [deck[::-1], proof]), (second, checked.payload):
        entry = seeded.owing.sign(seeded.referee, "shuffle", payload)
        with pytest.raises(Cheat) as caught:
            seeded.referee.accept(entry, checked)
        assert caught.value.rule == "shuffle.proof"
