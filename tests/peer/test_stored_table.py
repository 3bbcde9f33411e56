"""The journals of an open table, as commit 2be637c left them. Never remake them.

Di had resigned while Bob was away. Ann then reopened her lobby, and Cy followed her there.
"""

import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from casino_p2p.events import Left, Lobby, Moved
from casino_p2p.store.journal import JournalFile
from casino_p2p.store.records import RecordStore
from tests.peer.simulation.following import ask_to_carry_on, dealt_in_last_game
from tests.peer.simulation.room import simulated
from tests.peer.test_reopening import seated, status

FOLDER = Path(__file__).parents[1] / "fixtures" / "open-table"


@pytest.fixture
def resume(casino_home):
    shutil.copytree(FOLDER, casino_home)
    with ExitStack() as files:

        def resume(machine, journal):
            disk = files.enter_context(closing(JournalFile(casino_home / "journals" / journal)))
            store = RecordStore(disk.name)
            machine.disk = disk
            machine.world |= {"save": store.save, "recall": store.recall}
            machine.room.moves_allowed = 0
            machine.room.witness.sees_frame = lambda *_: None  # it reads simulated disks
            machine.resume()

        yield resume


@simulated
async def test_the_lobby_comes_back_and_serves_its_ending(room, resume):
    ann, bob, cy = map(room.machine, ["Ann", "Bob", "Cy"])
    resume(ann, "789db8ce.journal")
    resume(cy, "88496545.journal")
    await room.all_told(Lobby, [ann, cy])
    assert (seated(ann), status(ann).hinted) == (["Ann", "Easy bot", "Cy"], (2,))
    assert ann.journal.owes_endings
    resume(bob, "9f347955.journal")
    await room.until(lambda: "Bob" in seated(ann))
    assert Left(3, resigned=True) in bob.events and not ann.journal.owes_endings


@simulated
async def test_the_game_that_was_set_aside_can_be_carried_on(room, resume):
    _, _, cy = map(room.machine, ["Ann", "Bob", "Cy"])
    resume(cy, "88496545-9d51fd84.journal")
    await room.all_told(Moved, [cy])
    assert cy.journal.is_set_aside and cy.journal.shuffles.of_game(bytes.fromhex(cy.game))
    first = cy.game
    await ask_to_carry_on(room, cy)
    await room.until(lambda: cy.game != first and dealt_in_last_game(cy))
