"""What a peer caches of its games must be what checking their records gives."""

from casino_p2p.conformance.cheats import CHEATERS
from casino_p2p.events import Cheated, Leave
from casino_p2p.history.results import results
from casino_p2p.store.record_file import Item
from tests.peer.simulation.following import carry_on
from tests.peer.simulation.room import simulated
from tests.peer.test_cheats import strike, table_with_a_cheater


def checked_losers(machine):
    for game, (summary, items) in machine.shelf.items():
        assert summary.outcome == machine.verdict(game).outcome(map(Item.read, items))
    (result,) = results(summary for summary, _ in machine.shelf.values())
    return [part.name for part in result.parts if part.lost]


@simulated
async def test_after_a_resignation_and_carrying_on(room):
    ann, *stayers = await room.table(3, moves=1)
    ann.ask(Leave(resign=True))
    await room.all_gone(ann)
    await carry_on(room, stayers, bots=False)
    assert [checked_losers(machine) for machine in (ann, *stayers)] == [["Ann"]] * 3


@simulated
async def test_after_a_cheat(room):
    puppet, honest = await table_with_a_cheater(room, 1)
    [offence] = await strike(puppet, CHEATERS["a-copied-commit-and-key"])
    await puppet.send(honest[-1], offence)
    await room.all_told(Cheated, honest)
    assert [checked_losers(machine) for machine in honest] == [["Bob"]] * 2
