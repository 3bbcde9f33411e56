"""Carrying on without somebody, and rematches."""

import math

import pytest
import trio

from casino_p2p.events import (
    CarryOn,
    Cheated,
    DealEnded,
    GameEnded,
    Leave,
    LinkChanged,
    Notice,
    Offered,
    Refused,
    Rematch,
    Started,
    Status,
    Waiting,
)
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.rules import PRESETS
from casino_p2p.store.journal_state import JournalState
from tests.peer.simulation.following import carry_on, dealt_in_last_game, names, offer
from tests.peer.simulation.puppet import Puppet
from tests.peer.simulation.room import LONG_GAME, NAMES, ONE_DEAL, simulated


@pytest.mark.parametrize(
    ("bots", "seated"),
    [
        pytest.param(False, ["Bob", "Cy"], marks=pytest.mark.long),
        (True, ["Bob", "Cy", "Bot for Ann"]),
    ],
)
@simulated
async def test_the_rest_carry_on_when_the_host_resigns(room, bots, seated):
    ann, *stayers = await room.table(3, moves=1)
    ann.ask(Leave(resign=True))
    await room.all_gone(ann)
    assert (ann.result, ann.disk.data) == ("unfinished", None)
    verdict = await carry_on(room, stayers, bots)
    assert names(verdict) == seated
    assert [(each.left, each.void_deal) for each in verdict.follows] == [(("Ann",), 1)]
    await room.finish(stayers)
    assert [machine.disk.data for machine in stayers] == [None, None]
    assert [summary.state for summary, _ in stayers[0].shelf.values()] == ["carried on", "finished"]


@pytest.mark.parametrize("rules", [LONG_GAME, PRESETS["finnish"]], ids=["core", "extended"])
@simulated
async def test_carrying_on_after_silence_keeps_the_completed_deals(room, rules):
    machines = await room.table(3, rules, moves=49)
    ann, *stayers = machines
    scores = ann.told(DealEnded)[0].result.scores
    ann.cut_power()
    await room.all_told(LinkChanged, stayers)
    verdict = await carry_on(room, stayers, bots=False)
    assert verdict.scores == scores[1:] != (0, 0)
    assert verdict.follows[0].void_deal == 2
    assert [started.rules for started in stayers[0].told(Started)] == [rules, rules]
    stayers[0].kill()
    await room.all_gone(stayers[0])
    stayers[0].resume()
    ann.resume()
    await room.all_gone(ann)
    assert "carried on without you" in ann.result
    assert stayers[0].verdict().follows == verdict.follows


@simulated
async def test_a_seat_that_is_there_but_never_moves_can_be_left_out(room):
    machines = await room.table(3)
    idle = room.on_turn(machines)
    stayers = [machine for machine in machines if machine is not idle]
    await room.all_told(Waiting, stayers)
    assert stayers[0].told(Waiting) == [Waiting(machines.index(idle), 10, reachable=True)]
    idle.ask(CarryOn(bots=False))
    stayers[0].ask(CarryOn(bots=False))
    await trio.sleep(5)
    assert "Nobody else is missing" in idle.told(Refused)[0].reason
    assert [len(machine.told(Started)) for machine in machines] == [1, 1, 1]
    await carry_on(room, stayers, bots=False)
    await room.all_gone(idle)
    assert "carried on without you" in idle.result


@simulated
async def test_an_offer_lapses_when_the_absent_seat_plays_again(room):
    machines = await room.table(3)
    slow = room.on_turn(machines)
    first, second = (machine for machine in machines if machine is not slow)
    await offer(room, first)
    await room.all_told(Offered, machines)
    await room.play(machines, 3)
    await offer(room, second)
    await room.all_told(Offered, machines, 2)
    await trio.sleep(5)
    assert {each.without for each in first.told(Offered)} == {(machines.index(slow),)}
    assert [len(machine.told(Started)) for machine in machines] == [1, 1, 1]


@simulated
async def test_one_player_can_carry_on_only_with_a_bot(room):
    ann, bob = await room.table(2)
    ann.ask(Leave())
    await room.all_gone(ann)
    await trio.sleep(2)
    bob.ask(CarryOn(bots=False))
    await room.all_told(Refused, [bob])
    assert "Carry on with bots" in bob.told(Refused)[0].reason
    assert names(await carry_on(room, [bob], bots=True)) == ["Bob", "Bot for Ann"]


async def assert_no_following_game(room, honest):
    for machine in honest:
        machine.ask(CarryOn(bots=True))
    await trio.sleep(10)
    for machine in honest:
        assert "left you with different last deals" in machine.told(Refused)[0].reason
        assert machine.told(Notice)[0].text == machine.told(Refused)[0].reason
        assert len(machine.shelf) == 1 and set(machine.told(Status)[-1].allowed) <= {"say", "lobby"}


async def cheater_about_to_move(room, moves, rules=LONG_GAME):
    machines = await room.table(3, rules, moves=moves)
    puppet, honest = await Puppet.in_place_of(room, room.on_turn(machines), machines)
    # With other coins the same move is another entry, so a fork needs no choice of moves.
    twin = Keyholder(puppet.seed)
    twin.coins = bytes(32)
    room.moves_allowed = math.inf
    return puppet, honest, puppet.honest_entry(), puppet.honest_entry(twin)


@pytest.mark.parametrize(
    ("moves", "other"),
    [
        (47, "move"),
        pytest.param(47, "rubbish", marks=pytest.mark.long),
        pytest.param(46, "move", marks=pytest.mark.long),
    ],
    ids=str,
)
@simulated
async def test_a_deal_that_a_cheat_ended_for_some_only_is_not_carried_on_from(room, moves, other):
    puppet, honest, move, rival = await cheater_about_to_move(room, moves)
    if other == "rubbish":
        rival = puppet.holder.sign(puppet.referee, "move", [])
    room.part(*honest)
    await puppet.send(honest[0], move)
    await puppet.send(honest[1], rival)
    await trio.sleep(2)
    assert any(machine.told(DealEnded) for machine in honest)
    room.heal()
    await room.all_told(Cheated, honest)
    await trio.sleep(2)
    await assert_no_following_game(room, honest)
    assert [machine.verdict().seat for machine in honest] == [puppet.seat] * 2


@pytest.mark.long
@simulated
async def test_a_fork_of_the_games_last_move_undoes_neither_ending(room):
    puppet, honest, *pair = await cheater_about_to_move(room, 47, rules=ONE_DEAL)
    room.part(*honest)
    for machine, entry in zip(honest, pair, strict=True):
        await puppet.send(machine, entry)
    await trio.sleep(2)
    room.heal()
    await room.all_told(Cheated, honest)
    await trio.sleep(2)
    assert len({machine.told(GameEnded)[0].head for machine in honest}) == 2
    await assert_no_following_game(room, honest)


@simulated
async def test_a_late_fork_does_not_undo_a_deal_that_all_completed(room):
    puppet, honest, move, rival = await cheater_about_to_move(room, 47)
    await puppet.send(honest[0], move)
    await room.all_told(DealEnded, honest)
    await puppet.send(honest[0], rival, puppet.note("done", rival.hash, rival.hash))
    await room.all_told(Cheated, honest)
    await trio.sleep(2)
    verdict = await carry_on(room, honest, bots=True)
    assert sorted(verdict.scores) == sorted(honest[0].told(DealEnded)[0].result.scores)
    assert verdict.follows[0].void_deal == 2
    assert verdict.earlier_cheats == ((NAMES[puppet.seat], "entry.fork"),)


@simulated
async def test_a_rematch_needs_everyone_and_keeps_links_bots_and_watchers(room):
    machines = ann, bob = await room.table(3, bots=("easy",), watchers=True)
    watcher = room.machine("Watcher")
    watcher.watch(ann.address)
    ann.ask(Rematch())
    await room.finish([*machines, watcher])
    assert "played to its end" in ann.told(Refused)[0].reason
    old_setup, sockets = bob.entries()[0], list(room.network.sockets)
    room.moves_allowed = 0
    ann.ask(Rematch())
    await trio.sleep(5)
    assert {offer.seat for offer in bob.told(Offered)} == {0, 1}
    assert len(bob.told(Started)) == 1
    bob.ask(Rematch())
    await room.all_told(Started, [ann, bob, watcher], 2)
    await room.until(lambda: all(map(dealt_in_last_game, [ann, bob, watcher])))
    first, second = bob.told(Started)
    assert (second.players, second.scores, second.follows) == (first.players, (0, 0, 0), None)
    assert ann.game == bob.game == watcher.game != first.game
    assert room.network.sockets == sockets
    memory = JournalState.parse(bob.disk.data)
    assert len(memory.seeds) == 1
    assert Keyholder(memory.seeds[0].secret).key.public not in old_setup.body


@pytest.mark.parametrize(("seat", "replacements"), [(0, 2), (0, 3), (1, 2)])
@simulated
async def test_a_rematch_survives_a_power_cut_as_it_is_agreed(room, seat, replacements):
    """The journal is replaced on opening, again on offering, and for the new game."""
    machines = await room.table(2)
    await room.finish(machines)
    room.moves_allowed, steps, victim = 0, ["replaced"], machines[seat]

    def cut_power_soon_after(step):
        steps.append(step)
        if step in ("send", "save") and steps.count("replaced") == replacements:
            victim.at_step = lambda step: None
            victim.cut_power()

    victim.at_step = cut_power_soon_after
    for machine in machines:
        machine.ask(Rematch())
    await room.all_gone(victim)
    victim.resume()
    await room.until(lambda: all(len(machine.shelf) == 2 for machine in machines))
    await room.until(lambda: all(map(dealt_in_last_game, machines)))
    assert machines[0].game == machines[1].game


@simulated
async def test_there_is_no_rematch_with_someone_who_offered_and_left(room):
    ann, bob = await room.table(2)
    await room.finish([ann, bob])
    bob.ask(Rematch())
    bob.ask(Leave())
    await room.all_gone(bob)
    ann.ask(Rematch())
    ann.ask(CarryOn(bots=True))
    await room.all_told(Refused, [ann], 2)
    assert [refusal.reason for refusal in ann.told(Refused)] == [
        "Bob has left, so there is no rematch.",
        "The game is over, so there is nothing to carry on.",
    ]
    await room.adjourn(ann)
    assert ann.disk.data is bob.disk.data is None


@simulated
async def test_a_seat_that_was_left_out_while_we_dialled_it_is_not_sent_the_new_game(room):
    ann, bob = await room.table(2)
    setups = []

    def stall_the_handshake(machine, frame):
        if frame[0] == "auth" and machine is bob and len(bob.shelf) == 1:
            room.part(ann, bob)
        elif frame[0] == "entry" and len(bob.shelf) == 2:
            setups.append(frame)

    room.taps.append(stall_the_handshake)
    closed = room.network.listeners.pop(address := bob.address)
    room.network.cut()
    await room.until(lambda: room.network.apart)
    await trio.sleep(1)
    await carry_on(room, [bob], bots=True)
    room.heal()
    await trio.sleep(2)
    room.network.listeners[address] = closed
    await room.all_gone(ann)
    assert "carried on without you" in ann.result
    assert not setups
