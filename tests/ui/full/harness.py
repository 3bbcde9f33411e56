"""Driving the real application headless, by what is on its screen."""

import asyncio
import random
from dataclasses import replace

from rich.cells import cell_len
from textual import events as terminal

from casino_p2p import bots, events
from casino_p2p.rules import LocalGame, Over, Rules, View
from casino_p2p.ui.full.app import CasinoApp
from casino_p2p.ui.full.game import GamePage
from casino_p2p.ui.full.guest import attend
from casino_p2p.ui.look import Look

NAMES = ("Ann", "Bob", "Cleo", "Dev")
PATIENCE = 90


class User:
    def __init__(self, app):
        self.app, self.page = app, app.page

    @property
    def screen(self):
        return str(self.app.canvas)

    def sees(self, text):
        return text in " ".join(self.screen.split())

    async def send(self, event):
        self.app.post_message(event)
        handled = asyncio.Event()
        if self.app.call_later(handled.set):
            await self.until(lambda: handled.is_set() or not self.app.is_running)

    async def press(self, *keys):
        for key in keys:
            await self.send(terminal.Key(key, key if len(key) == 1 else None))

    async def type(self, text):
        await self.press(*text, "enter")

    async def click(self, text):
        """Click the last place on the screen where `text` stands."""
        rows = [(y, row) for y, row in enumerate(self.screen.splitlines()) if text in row]
        assert rows, f"{text!r} is not on the screen:\n{self.screen}"
        y, row = rows[-1]
        await self.click_at(cell_len(row[: row.rindex(text)]), y)

    async def click_on(self, name):
        (spot,) = [spot for spot in self.app.canvas.spots if spot.name == name]
        await self.click_at(spot.region.x, spot.region.y)

    async def click_at(self, x, y):
        await self.send(terminal.MouseDown(None, x, y, 0, 0, 1, False, False, False))

    async def resize(self, width, height):
        size = terminal.Size(width, height)
        await self.send(terminal.Resize(size, size))

    async def until(self, condition):
        loop = asyncio.get_running_loop()
        deadline, tries = loop.time() + PATIENCE, 0
        while not condition():
            assert not self.app.failure, repr(self.app.failure)
            assert loop.time() < deadline, f"Gave up waiting at:\n{self.screen}"
            tries += 1
            await asyncio.sleep(0 if tries < 20 else 0.005)

    async def until_seen(self, text):
        await self.until(lambda: self.sees(text))

    async def tell(self, *told):
        for event in told:
            self.app.later(0, lambda event=event: self.page.tell(event))
        await asyncio.sleep(0)


def use(page, script, look=None, size=(80, 24), table=None):
    """Run `script(user)` on `page`. With a table, returns its ending."""

    async def screen(app):
        async with app.run_test(size=size):
            await script(User(app))

    async def main():
        app = CasinoApp(page, look or Look())
        try:
            return await (attend(table, page, screen(app)) if table else screen(app))
        finally:
            if app.failure:
                raise app.failure

    return asyncio.run(main())


def at_table(script, look=None, size=(80, 24), pause=0):
    """Run `script(user)` on a game's page that it feeds itself. `user.asked` has the commands."""
    asked = []

    async def with_commands(user):
        user.asked = asked
        await script(user)

    use(GamePage(asked.append, pause), with_commands, look, size)


def players(seats, names=NAMES):
    return tuple(events.Player(names[seat], False, seat) for seat in range(seats))


def started(rules, seats, seat=0, names=NAMES):
    return events.Started(seat, players(seats, names), rules, "ab" * 32, True, (0,) * seats, None)


def turn(hand, table, rules="classic", seats=2, names=NAMES):
    """The events that bring seat 0 to its turn in a typed position."""
    view = View.imagine(Rules.preset(rules), hand, table, seats)
    position = view.position
    return [
        started(position.rules, position.seats, names=names),
        events.Round(position, False, view.hand),
        events.MyTurn(view),
    ]


def game(rules, seats, seed=1, seat=0, past=False):
    """Every event of a game between bots, as `seat` would be told it."""
    rng = random.Random(seed)
    local = LocalGame(rules, seats, rng)

    def hand():
        return () if seat is None else tuple(local.hands[seat])

    told = [started(rules, seats, seat), events.Round(local.position, True, hand())]
    while not isinstance(local.position.due, Over):
        before, view = local.position, local.view()
        move = bots.choose(view, "normal", rng, 0)
        after = before.play(move)
        kept = tuple(card for card in hand() if card != move.card)
        local.play(move)
        told.append(events.Moved(view.seat, move, after, kept))
        if after.result is not before.result:
            told.append(events.DealEnded(after.result))
        if local.position.stock != after.stock and rules.draw and after.deal == before.deal:
            told.append(events.Drew(view.seat, local.position, None, hand()))
        elif local.position.stock != after.stock:
            told.append(events.Round(local.position, after.deal != before.deal, hand()))
    told.append(events.GameEnded(local.position.scores, local.position.due.winners, "cd" * 32))
    return [replace(event, past=past) for event in told]
