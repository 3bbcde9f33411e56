"""Coming back: after quitting, after damage, after a full disk. And when the secrets go."""

import math
from contextlib import closing

import pytest
import trio

from casino_p2p.events import (
    Cheated,
    GameEnded,
    Leave,
    Left,
    Listening,
    Moved,
    MyTurn,
    Notice,
    Round,
    Said,
    Say,
    Seated,
)
from casino_p2p.history.saved import saved_games
from casino_p2p.net.addresses import Address
from casino_p2p.peer.signer import DAMAGE_WARNING
from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import JournalFile
from casino_p2p.store.shelf import Shelf
from tests.peer.simulation.puppet import Puppet
from tests.peer.simulation.room import simulated, terms


async def stop(room, *machines):
    for machine in machines:
        machine.ask(Leave())
    await room.all_gone(*machines)


def spoil(machine, chosen):
    """Change one byte in each line of the journal whose item is chosen."""
    data = machine.disk.data
    for item in filter(chosen, journal.parse(data).items):
        at = data.index(journal.frame([item])) + 9
        data = data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]
    assert data != machine.disk.data
    machine.disk.data = data


async def last_mover_stopped(room, seats, moves):
    machines = await room.table(seats, moves=moves)
    mover = machines[machines[0].told(Moved)[-1].seat]
    await stop(room, mover)
    return mover, [machine for machine in machines if machine is not mover]


@simulated
async def test_an_adjourned_seat_returns_to_the_same_table_and_is_told_the_past(room):
    ann, bob = await room.table(2, moves=3)
    before = bob.told(Seated | Round | Moved)
    await stop(room, bob)
    assert (bob.result, ann.told(Left)) == ("unfinished", [Left(1, resigned=False)])
    bob.resume()
    await room.play([ann, bob], 4)
    again = bob.told(Seated | Round | Moved)
    assert [event.past for event in again] == [False, True, True, True, True, False]
    assert [vars(event) | {"past": False} for event in again[:5]] == list(map(vars, before))


@simulated
async def test_everyone_quits_and_comes_back_at_new_addresses(room):
    machines = ann, bob, cy = await room.table(3, moves=2)
    await stop(room, *machines)
    for machine in machines:
        machine.ip = room.new_ip()
    cy.resume()
    await room.all_told(Listening, [cy])
    [(shown, _)] = cy.told(Listening)[0].addresses
    assert (shown, cy.told(Listening)[0].resumed) == (cy.address.short, True)
    for machine in ann, bob:
        machine.resume(peers=(cy.address,))
    await room.play(machines, 5)
    await trio.sleep(10)
    room.part(cy, ann, bob)
    ann.ask(Say("we have found each other too"))
    await room.all_told(Said, [bob])


@simulated
async def test_a_seat_found_on_the_network_is_dialled(room):
    ann, bob = await room.table(2)
    await stop(room, ann, bob)
    ann.ip, bob.ip = room.new_ip(), room.new_ip()

    class Beacon:
        async def run(self, listening, advert, found):
            await trio.sleep(3)
            for key in advert().missing:
                found(key, [Address("10.9.9.9", 1), ann.address])

    bob.world["beacon"] = Beacon()
    ann.resume()
    bob.resume()
    await room.play([ann, bob], 1)


@simulated
async def test_a_seat_catches_up_before_it_signs(room):
    """As after restoring an older copy of the journal, which nothing in it betrays."""
    machines = await room.table(2, moves=1)
    mover = room.on_turn(machines)
    older = mover.disk.data
    await room.play(machines, 2)
    await stop(room, *machines)
    mover.disk.data = older
    mover.resume()
    await trio.sleep(30)
    assert not mover.told(MyTurn)
    next(machine for machine in machines if machine is not mover).resume()
    await room.play(machines, 4)


@pytest.mark.parametrize("lost", ["the setup", "a shuffle", "its own move", "its addresses"])
@simulated
async def test_what_a_damaged_journal_lost_is_fetched_and_the_player_is_warned(room, lost):
    mover, [other] = await last_mover_stopped(room, 2, moves=3)
    entries = [item for item in journal.parse(mover.disk.data).items if item[0] == "entry"]
    target = {"the setup": entries[0], "a shuffle": entries[5], "its own move": entries[-1]}
    spoil(mover, lambda item: item == target[lost] if lost in target else item[0] == "reported")
    mover.resume()
    await room.play([mover, other], 7)
    assert mover.told(Notice) == [Notice(DAMAGE_WARNING)]
    assert [event.move for event in mover.told(Moved)] == [e.move for e in other.told(Moved)]
    await stop(room, mover)
    mover.resume()
    await room.play([mover, other], 9)
    assert not mover.told(Notice)


@simulated
async def test_after_damage_every_seat_is_asked_before_a_move_is_made_again(room):
    machines = await room.table(3, moves=1)
    mover = room.on_turn(machines)
    hearer, other = (machine for machine in machines if machine is not mover)
    await stop(room, other)
    room.moves_allowed = 2
    await room.all_told(Moved, [hearer], 2)
    await stop(room, mover, hearer)
    spoil(mover, lambda item: item == mover.record()[-1])
    mover.resume()
    other.resume()
    await trio.sleep(30)
    assert not mover.told(MyTurn)
    hearer.resume()
    await room.play(machines, 4)


@pytest.mark.parametrize("lost", ["process", "seed", "the bot's seed"])
@simulated
async def test_a_journal_that_has_lost_a_key_says_so_and_is_kept(room, lost):
    [ann] = await room.table(2, bots=("easy",))
    await stop(room, ann)
    spoil(ann, lambda item: item[0] == lost or (lost == "the bot's seed" and item[-1] == "easy"))
    ann.resume()
    await room.all_gone(ann)
    assert "its keys are lost" in ann.result
    assert ann.disk.data


@simulated
async def test_a_game_against_bots_mends_itself_after_damage(room):
    ann = room.machine("Ann")
    room.moves_allowed = 4
    ann.play_bots(terms(2, bots=("easy",)))
    await room.play([ann], 4)
    await stop(room, ann)
    moves = ann.told(Moved)
    spoil(ann, lambda item: item == ann.record()[5])
    ann.resume()
    await room.play([ann], 4)
    assert ann.told(Moved) == moves


@simulated
async def test_a_full_disk_is_an_error_before_anything_is_sent_and_costs_nothing(room):
    machines = await room.table(2, moves=1)
    mover = room.on_turn(machines)
    [other] = (machine for machine in machines if machine is not mover)
    mover.disk.full, room.moves_allowed = True, math.inf
    await room.all_gone(mover)
    assert "No space left" in mover.result
    assert len(other.told(Moved)) == 1
    mover.resume()
    await room.all_gone(mover)
    assert "No space left" in mover.result
    mover.disk.full = False
    mover.resume()
    await room.play(machines, 4)
    assert not mover.told(Notice)


@simulated
async def test_secrets_stay_until_the_last_entry_is_saved_everywhere(room):
    machines = await room.table(2, moves=47)
    mover = room.on_turn(machines)
    [other] = (machine for machine in machines if machine is not mover)

    def cannot_save(summary, items):
        raise StoreError("Cannot write the record: Read-only file system.")

    await stop(room, other)
    room.moves_allowed = math.inf
    await room.all_told(GameEnded, [mover])
    await stop(room, mover)
    assert mover.result == "finished"
    assert f"{other} may not have heard" in mover.outcome.message
    mover.resume(stays=False)
    other.world["save"] = cannot_save
    other.resume()
    await trio.sleep(30)
    assert "Read-only" in other.result
    assert mover.running and mover.disk.data and other.disk.data
    other.world.clear()
    other.resume()
    await room.finish(machines)
    assert (mover.running, other.running) == (False, True)
    assert mover.disk.data is other.disk.data is None


@simulated
async def test_on_a_real_disk_only_the_record_is_left(room, casino_home):
    ann = room.machine("Ann")
    with closing(JournalFile()) as ann.disk:
        ann.world["save"] = Shelf(ann.disk.name).save
        ann.play_bots(terms(2, bots=("easy",)), stays=False)
        await room.all_told(Moved, [ann])
        [unfinished], secrets = saved_games(), [seed.secret for seed in ann.memory.seeds]
        assert unfinished.journal == ann.disk.path
        await room.all_gone(ann)
    [game] = saved_games()
    assert (game.state, game.journal, game.audit(lambda _: None).verdict) == (
        "finished",
        None,
        "finished",
    )
    files = [path for path in casino_home.rglob("*") if path.is_file()]
    assert sorted(path.suffix for path in files) == [".casino", ".json"]
    assert not any(secret in path.read_bytes() for path in files for secret in secrets)


@simulated
async def test_a_cheats_entry_in_a_damaged_journal_is_never_taken_for_our_own(room):
    machines = await room.table(2, moves=1)
    honest = room.on_turn(machines)
    [other] = (machine for machine in machines if machine is not honest)
    puppet, _ = await Puppet.in_place_of(room, other, machines)
    await puppet.send(honest, puppet.holder.sign(puppet.referee, "move", []))
    await room.all_told(Cheated, [honest])
    honest.kill()
    await room.all_gone(honest)
    spoil(honest, lambda item: item == puppet.record[0].as_item())
    honest.resume()
    await trio.sleep(2)
    line = await puppet.link(honest)
    await puppet.send(honest, *puppet.record)
    await line.send(["have", [puppet.referee.game.id]])
    await trio.sleep(10)
    assert honest.running
    assert honest.told(MyTurn)
