"""Helpers that run the real application without a terminal, and read what is on its screen."""

import asyncio
import random
import re
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from unittest.mock import patch

from rich.cells import cell_len
from textual import events as input_events
from textual._compositor import Compositor
from textual._context import visible_screen_stack
from textual.css.stylesheet import Stylesheet
from textual.keys import _character_to_key

from casino_p2p import bots, events
from casino_p2p.rules import Card, Rules, View
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.full.app import CasinoApp
from casino_p2p.ui.full.table.controller import TableController
from casino_p2p.ui.full.table.runner import run_table
from casino_p2p.ui.full.widgets.controls import SelectList
from tests.ui.fake_table import game_events

NAMES = ("Ann", "Bob", "Cleo", "Dev")
BORDERS = re.compile("[│▁-▇]")
TIMEOUT = 90
PARSED_STYLE_SHEETS = {}


def key_event(key):
    if len(key) == 1:
        return input_events.Key(_character_to_key(key), key)
    return input_events.Key(key, None)


def mouse_event(kind, x, y, button=0):
    return kind(
        None, x, y, delta_x=0, delta_y=0, button=button, shift=False, meta=False, ctrl=False
    )


def needs_a_frame(screen):
    return screen._update_timer._active.is_set()


class User:
    """A simulated user, who presses keys, clicks, and reads the screen."""

    def __init__(self, pilot, controller=None):
        self.pilot = pilot
        self.app = pilot.app
        self.controller = controller
        self.session = controller.session if controller else None

    @property
    def main_screen(self):
        return self.app.main_screen

    @property
    def strips(self):
        """The styled rows that Textual would send to the terminal."""
        visible_screen_stack.set(self.app._background_screens)
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        """The text on the screen."""
        return "\n".join(strip.text.rstrip() for strip in self.strips)

    def sees(self, text):
        """Return whether `text` is on the screen, ignoring line breaks and borders."""
        return text in " ".join(BORDERS.sub(" ", self.screen).split())

    async def send(self, event):
        self.app.post_message(event)
        await self.settle()

    async def settle(self):
        """Wait until every widget has handled its messages and is laid out."""
        idle_rounds = 0
        while idle_rounds < 2 and self._running:
            screens = [*self.app._background_screens, self.app.screen]
            nodes = [node for screen in screens for node in screen.walk_children(with_self=True)]
            busy = [node for node in nodes if node.message_queue_size or not node.is_mounted]
            for node in [self.app, *busy]:
                await self._drain_messages(node)
            await asyncio.sleep(0)
            if not self._running:
                return
            for screen in filter(needs_a_frame, screens):
                screen._on_timer_update()  # This saves waiting for the frame timer.
                busy.append(screen)
            if busy or self.app.screen is not screens[-1]:
                idle_rounds = 0
            else:
                idle_rounds += 1

    @property
    def _running(self):
        return self.app.is_running and not self.app._exit

    async def _drain_messages(self, node):
        handled = asyncio.Event()
        if node.call_later(handled.set):
            while not handled.is_set() and node.is_running and not self.app._exit:
                await asyncio.sleep(0)

    async def press(self, *keys):
        for key in keys:
            await self.send(key_event(key))

    async def burst(self, keys):
        """Queue all the keys before the first of them is handled."""
        for key in keys:
            self.app.post_message(key_event(key))
        await self.settle()

    async def type(self, text):
        await self.burst([*text, "enter"])

    async def click(self, text):
        """Click the last place where `text` appears on the screen."""
        rows = [(y, row) for y, row in enumerate(self.screen.splitlines()) if text in row]
        assert rows, f"{text!r} is not on the screen:\n{self.screen}"
        y, row = rows[-1]
        await self.click_at(cell_len(row[: row.rindex(text)]), y)

    async def click_card(self, name):
        """Click a card in the hand, or the pile that is named after this card."""
        table = self.main_screen.table_view
        for target, region in table.canvas.hit_regions.items():
            if str(target if isinstance(target, Card) else target.name) == str(name):
                return await self.click_at(*(table.region.offset + region.offset))
        raise AssertionError(f"{name} cannot be clicked:\n{self.screen}")

    async def click_on(self, selector):
        await self.click_at(*self.app.screen.query(selector).last().region.offset)

    async def choose(self, start):
        """Move to the list item that starts with this text, and press Enter."""
        menu = self.app.screen.query_one(SelectList)
        texts = [option.prompt.plain for option in menu.options]
        menu.highlighted = [text.startswith(start) for text in texts].index(True)
        await self.press("enter")

    async def click_at(self, x, y):
        for kind in (input_events.MouseDown, input_events.MouseUp):
            await self.send(mouse_event(kind, x, y, button=1))

    async def resize(self, width, height):
        await self.pilot.resize_terminal(width, height)
        await self.until(lambda: self.app._resize_timer is None)
        await self.settle()

    async def until(self, condition):
        loop = asyncio.get_running_loop()
        deadline = loop.time() + TIMEOUT
        tries = 0
        while not condition():
            assert not self.app.failure, repr(self.app.failure)
            assert loop.time() < deadline, f"Gave up waiting at:\n{self.screen}"
            tries += 1
            # Most conditions come true within a few turns of the event loop.
            await asyncio.sleep(0 if tries < 20 else 0.005)
        await self.settle()

    async def until_seen(self, text):
        await self.until(lambda: self.sees(text))

    async def emit(self, *table_events):
        """Deliver events to the screen as if they came from the table."""
        for event in table_events:
            self.app.call_later(self.controller.receive, event)
        await self.settle()


@contextmanager
def faster_textual():
    """Speed tests up: parse each style sheet once, and skip painting."""
    parse = Stylesheet._parse_rules

    def parse_once(sheet, css, *rest, **options):
        key = css, rest, tuple(options.items()), tuple(sheet._variables.items())
        if key not in PARSED_STYLE_SHEETS:
            PARSED_STYLE_SHEETS[key] = parse(sheet, css, *rest, **options)
        return PARSED_STYLE_SHEETS[key]

    def paint_nothing(compositor, **_):
        compositor._dirty_regions.clear()

    with (
        patch.object(Stylesheet, "_parse_rules", parse_once),
        patch.object(Compositor, "render_update", paint_nothing),
    ):
        yield


async def run_headless(app, script, size=(80, 24), controller=None):
    """Run `script(user)` on the application, and return the application's result."""
    async with app.run_test(size=size) as pilot:
        user = User(pilot, controller)
        await user.settle()
        await script(user)
    return app.return_value


def run_app(first_screen, display_options, main):
    """Return the result of `main(app)`, or raise the exception that ended the application."""

    async def run():
        app = CasinoApp(first_screen, display_options or DisplayOptions())
        try:
            return await main(app)
        finally:
            if app.failure:
                raise app.failure

    with faster_textual():
        return asyncio.run(run())


def run_screen(screen, script, display_options=None, size=(80, 24)):
    """Run `script(user)` on a screen, and return the command line that was chosen, if any."""
    return run_app(screen, display_options, lambda app: run_headless(app, script, size))


def at_real_table(table, script, display_options):
    """Run `script(user)` at a real table, and return its ending."""
    controller = TableController(table.ask, pause_seconds=0)

    def main(app):
        return run_table(table, controller, app, run_headless(app, script, controller=controller))

    return run_app(controller.first_screen, display_options, main)


def at_table(script, display_options=None, size=(80, 24), pause_seconds=0):
    """Run `script(user)` at a fake table, whose events the script sends with `user.tell`.

    The commands that the screen sends to the table are collected in `user.asked`.
    """
    asked = []
    controller = TableController(asked.append, pause_seconds)

    async def with_commands(user):
        user.asked = asked
        await script(user)

    main = partial(run_headless, script=with_commands, size=size, controller=controller)
    run_app(controller.first_screen, display_options, main)


def players(seats, names=NAMES):
    """Return people who each have their own computer."""
    return tuple(events.Player(names[seat], bot=False, machine=seat) for seat in range(seats))


def lobby_event(seats, seat=0, names=NAMES, **changes):
    """Return the event for a lobby with this many players, as `seat` sees it."""
    lobby = events.Lobby(
        seat, players(seats, names), Rules(), wanted=None, watchers=False, hints=False
    )
    return replace(lobby, **changes)


def started(rules, seats, seat=0, names=NAMES):
    """Return the event that starts a new game with hints."""
    return events.Started(
        seat,
        players(seats, names),
        rules,
        game="ab" * 32,
        hints=True,
        scores=(0,) * seats,
        follows=None,
    )


def turn(hand, table, rules="classic", seats=2, names=NAMES):
    """Return the events that bring seat 0 to its turn with this hand and this table."""
    view = View.imagine(Rules.preset(rules), hand, table, seats)
    position = view.position
    return [
        started(position.rules, position.seats, names=names),
        events.Round(position, fresh=False, hand=view.hand),
        events.MyTurn(view),
    ]


def game(rules, seats, seed=1, seat=0, past=False):
    """Return every event of a game between bots, as `seat` would receive it."""
    choose = partial(bots.choose, level="normal", rng=random.Random(seed), think=0)
    _, _, *table_events = game_events(rules, seats, seed, seat, choose)
    play = (event for event in table_events if not isinstance(event, events.MyTurn))
    return [replace(event, past=past) for event in (started(rules, seats, seat), *play)]


def first_of(kind, table_events):
    return next(event for event in table_events if isinstance(event, kind))


def cards_in(text):
    """Return the cards that `text` names in letters, such as "10D"."""
    return re.findall(r"\b(?:10|[2-9AJQK])[SHDC]\b", text)


async def wait_for_turn_or_dialog(user):
    def ready():
        my_turn = getattr(user.main_screen, "picker", None)
        return my_turn or user.app.top_screen is not user.main_screen

    await user.until(ready)
