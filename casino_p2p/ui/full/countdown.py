"""The bar that counts down to an offer to carry on without a player who is still connected."""

from dataclasses import replace
from time import monotonic

from textual.geometry import Region

from casino_p2p import events

from .canvas import Canvas
from .choosing import Choosing
from .page import Timer
from .text import Text, cells


class Countdown:
    """The table announces the time left every ten seconds. This counts those in between."""

    def __init__(self, page: Choosing) -> None:
        self.page, self.scene = page, page.scene
        self._ends_at: dict[events.Warned, float] = {}
        self._timer: Timer | None = None

    def update(self) -> None:
        """Call it after each `Status`."""
        self._ends_at = {
            warning: self._ends_at.get(warning, monotonic() + warning.seconds)
            for warning in self.scene.status.warnings
        }
        self._redraw_each_second()

    def _redraw_each_second(self) -> None:
        if self._timer:
            self._timer.stop()
        if self.scene.status.warnings:
            self._timer = self.page.host.later(1, self._redraw_each_second)

    def draw(self, canvas: Canvas, row: Region) -> None:
        """Show the most urgent of the warnings. There must be one."""
        scene = self.scene
        ours = [each for each in scene.status.warnings if scene.warns_us(each)]
        first = min(ours or scene.status.warnings, key=self._ends_at.__getitem__)
        warning = replace(first, seconds=max(round(self._ends_at[first] - monotonic()), 0))
        sentence = scene.words.warning(warning)
        if cells(sentence) > row.width:
            sentence = scene.words.short_warning(warning)
        if ours:
            canvas.fill(row, "turn")
        canvas.centre(row, row.y, [Text(sentence, "turn" if ours else "accent")])
