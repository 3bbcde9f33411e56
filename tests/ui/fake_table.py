"""A table with open hands and no proofs, to test interfaces. Also a program that shows one."""

import math
import random
import sys
from dataclasses import replace

import trio

from casino_p2p import events
from casino_p2p.rules import Dealing, LocalGame, Over, Position, Rules
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.lines import json_interface, plain

ONE_DEAL = Rules(target=1)


def first_move(view):
    return next(view.legal_moves())


def game_events(rules=ONE_DEAL, seats=2, seed=1, me=None, choose=first_move, names=None):
    """The events of a game. After a MyTurn, send the move, or iterate to have one chosen."""
    names = names or ("Ann", "Bob", "Cat", "Dan")[:seats]
    players = tuple(events.Player(name, bot=i > 0, machine=0) for i, name in enumerate(names))
    game = LocalGame(rules, seats, random.Random(seed))

    def hand():
        return () if me is None else tuple(game.hands[me])

    slots = {}

    def note_slots(dealing):
        first = 52 - game.position.stock - len(dealing.order)
        for seat, cards in enumerate(game.hands):
            places = [first + at for at, to in enumerate(dealing.order) if to == seat]
            slots.update(zip(reversed(cards), reversed(places), strict=False))

    note_slots(Position.start(rules, seats).due)
    yield events.Started(me, players, rules, "ab" * 32, True, (0,) * seats, None)
    yield events.Seated(me, players, rules, "012345")
    yield events.Round(game.position, True, hand())
    while not isinstance(game.position.due, Over):
        view = game.view()
        move = (yield events.MyTurn(view)) if view.seat == me else None
        move = move or choose(view)
        after = game.position.play(move)
        kept = tuple(card for card in hand() if card != move.card)
        game.play(move)
        yield replace(events.Moved.of(view.position, move, after, slots[move.card]), hand=kept)
        if isinstance(after.due, Dealing):
            note_slots(after.due)
        if after.result is not view.position.result:
            yield events.DealEnded(after.result)
        if isinstance(after.due, Dealing) and after.due.draw:
            yield events.Drew(
                view.seat, game.position, hand()[-1] if view.seat == me else None, hand()
            )
        elif isinstance(after.due, Dealing):
            yield events.Round(game.position, after.due.fresh, hand())
    yield events.GameEnded(game.position.scores, game.position.due.winners, "cd" * 32)


def shared_game(people=(0, 1), **options):
    """As `game_events`, told to several people at one computer. Each plays its first move."""
    views = []

    def choose(view):
        views.append(view)
        return first_move(view)

    for event in game_events(choose=choose, **options):
        if views and (view := views.pop()).seat in people:
            yield events.MyTurn(view)
        if isinstance(event, events.Started | events.Seated):
            players = tuple(
                events.Player(player.name, False, people[0] if seat in people else seat)
                for seat, player in enumerate(event.players)
            )
            event = replace(event, seat=people[0], players=players)
        yield replace(event, people=people) if isinstance(event, events.Started) else event


def my_moves(**options):
    """Seat 0's moves in the game where everyone plays the first one listed."""
    told = game_events(me=0, **options)
    return [str(e.move) for e in told if isinstance(e, events.Moved) and e.seat == 0]


def changed(lobby, command):
    """The lobby after a command that later lines depend on, or None."""
    if isinstance(command, events.SetRules):
        return replace(lobby, rules=command.rules)
    if isinstance(command, events.Swap):
        players, first, second = list(lobby.players), command.first, command.second
        players[first], players[second] = players[second], players[first]
        return replace(lobby, players=tuple(players))
    return None


class FakeTable:
    """Tells `script`, waiting for a Play after each MyTurn, and pausing at each number."""

    def __init__(self, script, stays=False, outlasts_resigning=False):
        self.script = script
        self.stays = stays
        self.outlasts_resigning = outlasts_resigning
        self.asked, self._answered, self._lobby = [], 0, None
        self._plays, self._played = trio.open_memory_channel(math.inf)
        self._leaving = trio.CancelScope()

    def ask(self, command):
        self.asked.append(command)
        if isinstance(command, events.Leave):
            if command.seat is None or not self.outlasts_resigning:
                self._leaving.cancel()
        elif isinstance(command, events.Play):
            self._plays.send_nowait(command.move)

    async def wait_for_commands(self):
        await trio.lowlevel.checkpoint()
        for command in self.asked[self._answered :]:
            if self._lobby and (lobby := changed(self._lobby, command)):
                self._emit(lobby)
        self._answered = len(self.asked)

    def _emit(self, event):
        if isinstance(event, events.Lobby):
            self._lobby = event
        self._tell(event)

    async def run(self, emit):
        self._tell = emit
        with self._leaving:
            await self._tell_all(self._emit)
            if self.stays:
                await trio.sleep_forever()
            return events.Ending("finished", "Done.")
        return events.Ending("unfinished", "Left.")

    async def _tell_all(self, emit):
        move = None
        script = self.script if hasattr(self.script, "send") else (e for e in self.script)
        while True:
            try:
                event, move = script.send(move), None
            except StopIteration:
                return
            if isinstance(event, Exception):
                raise event
            await trio.sleep(event if isinstance(event, int | float) else 0)
            if isinstance(event, events.Event):
                emit(event)
            if isinstance(event, events.MyTurn):
                move = await self._played.receive()
                event.view.check(move)


if __name__ == "__main__":
    interface = {"plain": plain, "json": json_interface}[sys.argv[1]]
    watching = "watch" in sys.argv
    script = [0.3, *game_events()] if watching else game_events(me=0)
    ending = interface.run(FakeTable(script), DisplayOptions(hands_off=watching))
    print(ending.message, file=sys.stderr if interface is json_interface else sys.stdout)
    sys.exit(0 if ending.outcome == "finished" else 3)
