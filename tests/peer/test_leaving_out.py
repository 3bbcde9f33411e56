"""Nobody is put out of a game unfairly."""

import pytest
import trio

from casino_p2p.events import (
    CarryOn,
    Leave,
    Offered,
    Refused,
    Started,
    Warned,
)
from casino_p2p.peer.after_game.next_game import next_setup
from casino_p2p.peer.game.notes import Offer
from casino_p2p.record.setup import Plan
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder
from tests.peer.helpers import (
    ask_to_carry_on,
    carry_on,
    make_offer,
    others_than,
    player_names,
    status,
    until_turn_of,
)
from tests.peer.simulation.harness import simulated, terms
from tests.peer.simulation.scripted import ScriptedSeat


async def waiting_for_one(sim, seats=2):
    """Return the machine in turn, its seat, and the other machines."""
    machines = await sim.start_game(seats)
    slow = sim.in_turn(machines)
    return slow, machines.index(slow), others_than(slow, machines)


async def table_of(sim, *machine_names, bots=()):
    sim.moves_allowed = 0
    machines = [sim.machine(name) for name in machine_names]
    seats = sum(len(machine.people) for machine in machines) + len(bots)
    await sim.fill_lobby(machines, terms(seats, bots=bots))
    await sim.until(lambda: sim.in_turn(machines))
    await trio.sleep(1)
    return machines


def offer_note(scripted, without, key):
    plan = Plan(scripted.referee.game.id, scripted.referee.settled, without, True)
    consent = scripted.holder.key.sign(Tag.FOLLOW, plan.consent(key))
    return scripted.note("offer", *Offer(len(scripted.record), plan, key, consent).payload())


@simulated
async def test_carrying_on_is_refused_unless_it_is_allowed(sim):
    leader, _, (trailer,) = await waiting_for_one(sim)
    assert "carry on with bots" not in status(trailer).allowed
    trailer.ask(CarryOn(bots=True))
    await trio.sleep(60)
    assert "has kept you waiting for 10 seconds" in trailer.events_of(Refused)[0].reason
    assert leader.running and not leader.events_of(Offered | Warned)


@simulated
async def test_a_connected_seat_gets_a_countdown_of_30_seconds(sim):
    slow, seat, (other,) = await waiting_for_one(sim)
    await ask_to_carry_on(sim, other)
    await trio.sleep(15)
    other.ask(CarryOn(bots=True))  # Asking again does not hurry it, nor start it afresh.
    await trio.sleep(14.5)
    assert slow.events_of(Warned) == [Warned(1 - seat, (seat,), left) for left in (30, 20, 10)]
    assert status(slow).warnings == (Warned(1 - seat, (seat,), 10),)
    assert not slow.events_of(Offered) and len(other.events_of(Started)) == 1
    await trio.sleep(2)
    assert len(other.events_of(Started)) == 2


@simulated
async def test_a_move_ends_the_countdown(sim):
    slow, _, others = await waiting_for_one(sim, 3)
    await ask_to_carry_on(sim, others[0])
    await trio.sleep(25)
    assert status(slow).warnings
    await sim.play_to([slow, *others], 1)
    assert [status(machine).warnings for machine in (slow, *others)] == [(), (), ()]
    await trio.sleep(60)
    assert not slow.events_of(Offered)


@simulated
async def test_a_countdown_that_is_given_up_leaves_the_screen(sim):
    slow, _, (other,) = await waiting_for_one(sim)
    await ask_to_carry_on(sim, other)
    await sim.wait_for(Warned, [slow])
    other.kill()
    await trio.sleep(14)
    assert status(slow).warnings == ()


@simulated
async def test_agreeing_to_a_standing_offer_is_not_delayed(sim):
    _, _, (first, second) = await waiting_for_one(sim, 3)
    await ask_to_carry_on(sim, first)
    await trio.sleep(20)
    second.ask(CarryOn(bots=True))
    await trio.sleep(12)
    assert len(first.events_of(Started)) == len(second.events_of(Started)) == 2


@simulated
async def test_an_absent_seat_needs_no_warning(sim):
    ann, bob = await sim.start_game(2)
    await sim.adjourn(ann)
    await ask_to_carry_on(sim, bob)
    await trio.sleep(1)
    assert len(bob.events_of(Started)) == 2 and not bob.events_of(Warned)


@simulated
async def test_a_player_agrees_to_the_plan_that_was_on_the_screen(sim):
    machines = await sim.start_game(4)
    ann, bob, _, di = machines
    await sim.adjourn(di)
    bob, _ = await ScriptedSeat.take_over(sim, bob, machines[:3])
    await trio.sleep(1)
    seen = status(ann).without
    await bob.send(ann, offer_note(bob, (2, 3), Keyholder(b"h" * 32).key.public))
    await sim.wait_for(Offered, [ann])
    assert (seen, status(ann).without) == ((3,), (2, 3))
    ann.ask(CarryOn(True, seen))
    await trio.sleep(1)
    assert ann.events_of(Offered)[1:] == [Offered(0, (3,), True)]


@simulated
async def test_a_plan_that_no_longer_holds_is_refused(sim):
    machines = await sim.start_game(3)
    ann, bob, cy = machines
    await sim.adjourn(cy)
    await trio.sleep(1)
    seen = status(ann).without
    cy.resume()
    await sim.adjourn(bob)
    await sim.until(lambda: status(ann).without == (1,))
    ann.ask(CarryOn(True, seen))
    await sim.wait_for(Refused, [ann])
    assert "would now leave out Bob" in ann.events_of(Refused)[0].reason
    assert not any(machine.events_of(Offered) for machine in machines)


@simulated
async def test_a_seat_that_refuses_a_setup_with_its_old_key_lets_the_others_go_back(sim):
    machines = await sim.start_game(4)
    ann, bob, cy, di = machines
    first_game = ann.game
    await sim.adjourn(di)
    cy, _ = await ScriptedSeat.take_over(sim, cy, machines[:3])
    await make_offer(sim, bob, bots=False)
    old_key = Keyholder(bob.journal.seeds[-1].secret).key.public
    bob.ask(CarryOn(bots=True))
    await cy.send(ann, offer_note(cy, (3,), old_key))
    await trio.sleep(1)
    ann.ask(CarryOn(bots=True))
    await sim.wait_for(Started, [ann], 3)
    await trio.sleep(5)
    assert ann.game == bob.game == first_game
    assert "carry on with bots" in status(bob).allowed


@simulated
async def test_a_seat_that_is_left_out_cannot_undo_an_offer_with_a_false_setup(sim):
    machines = await sim.start_game(3)
    _, bob, cy = machines
    await until_turn_of(sim, machines, 2)
    cy, _ = await ScriptedSeat.take_over(sim, cy, machines)
    await make_offer(sim, bob)
    heir = Keyholder(b"h" * 32)
    bobs_key = Keyholder(bob.journal.seeds[-1].secret).key.public
    plan = Plan(cy.referee.game.id, cy.referee.settled, (0, 1), True)
    consent = cy.holder.key.sign(Tag.FOLLOW, plan.consent(heir.key.public))
    keys = iter([bobs_key, Keyholder(b"b" * 32).key.public])
    offers = {2: Offer(0, plan, heir.key.public, consent)}
    setup = next_setup(bob.peer._phase.match, offers, bytes(32), lambda _: next(keys))
    await cy.send(bob, heir.set_up(setup))
    await sim.until(lambda: cy.links[bob].ended)
    assert status(bob).offers == (Offered(1, (2,), True),)


@pytest.mark.parametrize("resumed", [False, True])
@simulated
async def test_two_people_go_on_when_the_third_at_their_computer_resigns(sim, resumed):
    sim.moves_allowed = 0
    home = sim.machine("Ann+Bob+Cy")
    home.play_bots(terms(3))
    await sim.until(lambda: sim.in_turn([home]))
    home.ask(Leave(resign=True, seat=0))
    await trio.sleep(5)
    if resumed:
        await sim.adjourn(home)
        home.resume()
    assert player_names(await carry_on(sim, [home], bots=False)) == ["Bob", "Cy"]
    await sim.finish([home])
    assert home.disk.data is None


@simulated
async def test_a_resignation_leaves_out_one_seat_of_a_machine(sim):
    machines = await table_of(sim, "Ann", "Bob+Cy")
    ann, shared = machines
    shared.ask(Leave(resign=True, seat=1))
    await trio.sleep(5)
    assert status(ann).without == status(shared).without == (1,)
    assert player_names(await carry_on(sim, machines, bots=True)) == ["Ann", "Bot for Bob", "Cy"]
    assert shared.last(Started).people == (2,)
    await sim.finish(machines)


@simulated
async def test_a_resignation_that_decides_the_game_still_leaves_the_table(sim):
    sim.moves_allowed = 0
    home = sim.machine("Ann+Bob")
    home.play_bots(terms(2))
    await sim.until(lambda: sim.in_turn([home]))
    home.ask(Leave(resign=True, seat=0))
    await sim.wait_for_exit(home)
    assert (home.result, home.disk.data) == ("finished", None)


@simulated
async def test_an_idle_person_is_left_out_alone_if_the_others_there_agree(sim):
    machines = await table_of(sim, "Ann", "Bob+Cy")
    ann, shared = machines
    await until_turn_of(sim, machines, 1)
    await make_offer(sim, ann, bots=False)
    assert status(ann).offers == (Offered(0, (1,), False),)
    assert player_names(await carry_on(sim, [shared], bots=False)) == ["Ann", "Cy"]


@simulated
async def test_a_machine_at_which_nobody_answers_can_be_left_out_whole(sim):
    machines = await table_of(sim, "Ann", "Bob+Cy")
    ann, shared = machines
    await until_turn_of(sim, machines, 1)
    await make_offer(sim, ann)
    await sim.until(lambda: status(ann).without == (1, 2))
    assert player_names(await carry_on(sim, [ann], bots=True)) == [
        "Ann",
        "Bot for Bob",
        "Bot for Cy",
    ]
    assert Warned(0, (1, 2), 30) in shared.events


@simulated
async def test_an_idle_host_takes_its_bots_with_it(sim):
    machines = await table_of(sim, "Ann", "Bob", bots=("easy",))
    _, bob = machines
    await until_turn_of(sim, machines, 0)
    await sim.until(lambda: status(bob).without)
    assert status(bob).without == (0, 1)


@simulated
async def test_a_bot_that_takes_over_on_resuming_is_shown_to_the_others(sim):
    ann, bob, cy = await sim.start_game(3)
    sim.partition(bob, cy)
    for auto, shown in ("easy", (1,)), (None, ()):
        await sim.adjourn(bob)
        bob.resume(auto=auto)
        await trio.sleep(30)
        assert status(ann).auto == status(cy).auto == status(bob).auto == shown


@simulated
async def test_resuming_is_no_way_round_the_countdown(sim):
    leader, _, (trailer,) = await waiting_for_one(sim)
    await sim.adjourn(trailer)
    sim.network.delay = 0.3
    trailer.resume()
    await ask_to_carry_on(sim, trailer)
    await trio.sleep(5)
    assert leader.events_of(Warned) and len(trailer.events_of(Started)) == 1


@pytest.mark.ci
@simulated
async def test_an_idle_seat_cannot_shield_itself_with_an_offer(sim):
    machines = await sim.start_game(3)
    ann, bob, cy = machines
    await until_turn_of(sim, machines, 2)
    await sim.adjourn(bob)
    await make_offer(sim, cy)  # Without Bob; and then Cy never moves.
    bob.resume()
    await trio.sleep(600)
    assert not status(ann).absent
    before = status(ann).without
    await make_offer(sim, bob)  # Without Cy.
    await trio.sleep(600)
    assert (2,) in (before, status(ann).without)


@simulated
async def test_resuming_with_an_offer_is_no_way_round_the_countdown(sim):
    machines = await sim.start_game(3)
    ann, bob, _ = machines
    await until_turn_of(sim, machines, 2)
    await make_offer(sim, ann)  # Without Cy only.
    await sim.adjourn(ann)
    sim.network.delay = 0.3
    ann.resume()
    await ask_to_carry_on(sim, ann)
    await trio.sleep(5)
    warned = any(1 in warning.without for warning in bob.events_of(Warned))
    assert warned or "Bot for Bob" not in [p.name for p in ann.last(Started).players]
