"""Running one trial, which a seed chooses."""

from tests.peer.simulation.evening import Evening
from tests.peer.simulation.hostile import Hostile
from tests.peer.simulation.lost_files import LostFiles
from tests.peer.simulation.room import run
from tests.peer.simulation.trial import Trial

STORIES = {"one game": 20, "evening": 15, "rematch": 9, "carry on": 9, "two deals": 2}
STORIES |= {"crossing": 10, "return": 10, "replay": 5, "hostile": 10, "damage": 5, "restored": 5}


def in_storm(seed, story=None, seats=None):
    """How often each thing happened, and a hash of every frame and its time."""

    async def play(room):
        told = story or room.rng.choices(list(STORIES), list(STORIES.values()))[0]
        if told == "evening":
            trial = Evening(room)
        elif told == "hostile":
            trial = Hostile(room, seats)
        elif told in ("damage", "restored"):
            trial = LostFiles(room, told, seats)
        else:
            trial = Trial(room, told, seats, seed % 3 == 0)
        trial.brew_storm()
        return await trial.play()

    return run(play, seed)


def with_one_crash(number):
    """One game of two in calm weather, but for a power cut at the step with this number."""

    async def play(room):
        trial = Trial(room, "one game", 2)

        def count_step(machine, step):
            trial.happened["steps"] += 1
            if trial.happened["steps"] == number:
                trial.happened[f"crash at {step}"] += 1
                machine.cut_power()

        for machine in trial.players:
            machine.at_step = lambda step, machine=machine: count_step(machine, step)
        return await trial.play()

    return run(play, 0)
