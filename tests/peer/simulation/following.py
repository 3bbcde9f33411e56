"""Taking simulated players into a following game."""

from casino_p2p.events import CarryOn, Round, Started, Status


async def ask_to_carry_on(room, machine, bots=True):
    """As soon as that is allowed."""
    word = "carry on with bots" if bots else "carry on"
    await room.until(lambda: any(word in last.allowed for last in machine.told(Status)[-1:]))
    machine.ask(CarryOn(bots))


async def offer(room, machine, bots=True):
    """Ask to carry on, and wait out any warning until the offer stands."""
    await ask_to_carry_on(room, machine, bots)
    people = machine.told(Started)[-1].people
    await room.until(lambda: any(each.seat in people for each in machine.told(Status)[-1].offers))


async def carry_on(room, stayers, bots):
    """Up to the first cards of the game that follows, whose verdict is returned."""
    room.moves_allowed = 0
    for machine in stayers:
        await ask_to_carry_on(room, machine, bots)
    await room.all_told(Started, stayers, 2)
    await room.until(lambda: all(dealt_in_last_game(machine) for machine in stayers))
    assert len({machine.game for machine in stayers}) == 1
    verdicts = [machine.verdict() for machine in stayers]
    for verdict in verdicts:
        assert (verdict.verdict, verdict.opening_unchecked) == ("unfinished", False)
        assert (verdict.scores, verdict.follows) == (verdicts[0].scores, verdicts[0].follows)
    return verdicts[0]


def dealt_in_last_game(machine):
    return any(isinstance(last, Round) for last in machine.told(Started | Round)[-1:])


def names(verdict):
    return [player.name for player in verdict.players]
