"""Coming back: after quitting or a full disk. And when the secrets go."""

import math
from contextlib import closing

import pytest
import trio

from casino_p2p.events import (
    Cheated,
    GameEnded,
    Left,
    Listening,
    Moved,
    Notice,
    Rematch,
    Round,
    Said,
    Say,
    Seated,
)
from casino_p2p.history.saved import audit_path, saved_games
from casino_p2p.net.addresses import Address
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import JournalFile
from casino_p2p.store.records import RecordStore
from tests.peer.simulation.room import simulated, terms
from tests.peer.test_leaving_out import until_turn_of
from tests.peer.test_reopening import tell


@simulated
async def test_an_adjourned_seat_returns_to_the_same_table_and_is_told_the_past(room):
    ann, bob = await room.table(2, moves=3)
    before = bob.told(Seated | Round | Moved)
    await room.adjourn(bob)
    assert (bob.result, ann.told(Left)) == ("unfinished", [Left(1, resigned=False)])
    bob.resume()
    await room.play([ann, bob], 4)
    again = bob.told(Seated | Round | Moved)
    assert [event.past for event in again] == [False, True, True, True, True, False]
    assert [vars(event) | {"past": False} for event in again[:5]] == list(map(vars, before))


@simulated
async def test_everyone_quits_and_comes_back_at_new_addresses(room):
    machines = ann, bob, cy = await room.table(3, moves=2)
    await room.adjourn(*machines)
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
    await room.adjourn(ann, bob)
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

    await room.adjourn(other)
    room.moves_allowed = math.inf
    await room.all_told(GameEnded, [mover])
    await room.adjourn(mover)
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
    await room.adjourn(other)
    assert mover.disk.data is other.disk.data is None


@simulated
async def test_on_a_real_disk_only_the_record_is_left(room, casino_home):
    ann = room.machine("Ann")
    with closing(JournalFile()) as ann.disk:
        ann.world["save"] = RecordStore(ann.disk.name).save
        ann.play_bots(terms(2, bots=("easy",)), stays=False)
        await room.all_told(Moved, [ann])
        [unfinished], secrets = saved_games(), [seed.secret for seed in ann.journal.seeds]
        assert unfinished.journal == ann.disk.path
        await room.all_gone(ann)
    [game] = saved_games()
    assert (game.state, game.journal, audit_path(game.record).verdict) == (
        "finished",
        None,
        "finished",
    )
    files = [path for path in casino_home.rglob("*") if path.is_file()]
    assert sorted(path.suffix for path in files) == [".casino", ".facts", ".outcome"]
    assert not any(secret in path.read_bytes() for path in files for secret in secrets)


@pytest.mark.long
@simulated
async def test_a_folder_restored_to_before_a_rematch_waits_for_reports(room):
    machines = ann, bob, cy = await room.table(3)
    await room.finish(machines)
    await tell(bob, Rematch())
    backup, room.moves_allowed = bob.back_up(), 48
    await tell(cy, Rematch())
    await tell(ann, Rematch())
    await room.until(lambda: room.on_turn(machines))
    await until_turn_of(room, machines, 1)
    room.part(ann, bob, cy)
    room.moves_allowed += 1
    await room.all_told(Moved, [cy], room.moves_allowed)  # only Cy hears Bob's move
    for machine in machines:
        machine.kill()
    await room.all_gone(*machines)
    room.heal()
    room.witness.dishonest.add(1)  # or the witness would stop the test at the second entry
    room.moves_allowed = 0
    bob.restore(backup)
    ann.resume()
    bob.resume()
    await trio.sleep(30)
    room.moves_allowed = math.inf
    await trio.sleep(5)
    cy.resume()
    await trio.sleep(30)
    assert not [(c.seat, c.rule) for c in ann.told(Cheated)]
