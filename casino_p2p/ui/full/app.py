"""The Textual application: one widget, which shows a page's canvas and hands it the input."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from casino_p2p.ui.look import Look

from .canvas import Canvas
from .page import Page
from .palette import Palette

T = TypeVar("T")
SMALLEST = (44, 17)


class Surface(Widget):
    DEFAULT_CSS = "Surface { width: 100%; height: 100%; }"

    def __init__(self, canvas: Canvas) -> None:
        super().__init__()
        self.canvas = canvas

    def show(self, canvas: Canvas) -> None:
        before, self.canvas = self.canvas, canvas
        if before.region != canvas.region:
            self.refresh()
        elif rows := canvas.changed_rows(before):
            self.refresh(*(Region(0, y, canvas.width, 1) for y in rows))

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.height:
            return Strip.blank(self.size.width)
        return self.canvas.strip(y).adjust_cell_length(self.size.width)


class CasinoApp(App[None], inherit_bindings=False):
    """The `Host` of a page."""

    ENABLE_COMMAND_PALETTE = False
    ALLOW_SELECT = False

    def __init__(self, page: Page, look: Look) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"
        # Textual takes an empty NO_COLOR for a set one, and the palette must agree with it.
        depth = None if self.no_color else self.console.color_system
        self.palette = Palette(look, depth, os.environ)
        self.page = page
        #: A fault of ours, to be raised once the terminal is restored.
        self.failure: Exception | None = None
        self._surface = Surface(Canvas(0, 0, self.palette))
        self._stale = True
        page.host = self

    def compose(self) -> ComposeResult:
        yield self._surface

    def on_mount(self) -> None:
        self._run(self.page.opened)

    @property
    def canvas(self) -> Canvas:
        """The page as it is now, even if the terminal has yet to catch up."""
        if self._stale:
            self._stale = False
            canvas = self._painted()
            self._surface.show(self._painted() if self.page.settle(canvas) else canvas)
        return self._surface.canvas

    def _painted(self) -> Canvas:
        canvas = Canvas(*self.size, self.palette)
        if self._fits:
            self.page.paint(canvas)
        else:
            need = "Make the window at least {} by {}. Ctrl-C leaves.".format(*SMALLEST)
            canvas.flow(canvas.region, [need])
        return canvas

    @property
    def _fits(self) -> bool:
        return self.size.width >= SMALLEST[0] and self.size.height >= SMALLEST[1]

    async def on_event(self, event: events.Event) -> None:
        # Input is taken here, in order of arrival, and never waits for a widget's queue.
        if isinstance(event, events.Key):
            key = event.character if event.is_printable and event.character else event.key
            self._run(partial(self._press, key))
        elif isinstance(event, events.MouseDown):
            if event.button == 1:
                self._run(partial(self._click, event.screen_x, event.screen_y))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            rows = 2 if isinstance(event, events.MouseScrollDown) else -2
            self._run(partial(self.page.top.scroll, rows))
        elif isinstance(event, events.Paste):
            self._run(partial(self.page.paste, event.text))
        elif not isinstance(event, events.MouseEvent):
            await super().on_event(event)
            if isinstance(event, events.Resize):
                self._run(lambda: None)

    def _press(self, key: str) -> None:
        if not self._fits:
            if key == "ctrl+c":
                self.close()
        elif key == "ctrl+c" or not self.page.intercept(key):
            self._stale = True
            self.page.press(key, self.canvas)

    def _click(self, x: int, y: int) -> None:
        # The click was aimed at what was on the screen, so it is dropped if that then changes.
        aimed_at = self.canvas
        if not self.page.intercept("click"):
            self._stale = True
            if self.canvas.region == aimed_at.region and not self.canvas.changed_rows(aimed_at):
                self.page.click(x, y, self.canvas)

    def _run(self, action: Callable[[], object]) -> None:
        self._guard(action)
        self._stale = True
        asyncio.get_running_loop().call_soon(self._guard, lambda: self.is_running and self.canvas)

    def _guard(self, action: Callable[[], object]) -> None:
        try:
            with self._context():
                action()
        except Exception as error:
            # Textual's own report prints local variables, and so a hand of cards.
            self.failure = self.failure or error
            self.close()

    def later(self, seconds: float, callback: Callable[[], object]) -> asyncio.Handle:
        loop = asyncio.get_running_loop()
        if not seconds:
            return loop.call_soon(self._run, callback)
        return loop.call_later(seconds, self._run, callback)

    def in_thread(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        loop = asyncio.get_running_loop()

        def fail(error: Exception) -> None:
            raise error

        def labour() -> None:
            report: Callable[[], object]
            try:
                report = partial(done, work())
            except Exception as error:
                report = partial(fail, error)
            with contextlib.suppress(RuntimeError):  # The loop has closed: nobody is waiting.
                loop.call_soon_threadsafe(self._run, report)

        # A daemon, unlike the loop's executor, does not hold up quitting.
        threading.Thread(target=labour, daemon=True).start()

    def close(self) -> None:
        self.exit()
