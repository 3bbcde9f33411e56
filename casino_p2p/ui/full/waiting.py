"""The screen before there is a table to show: reaching it, or waiting for a seat at it."""

from rich.text import Text
from textual.app import ComposeResult

from casino_p2p.ui.wording import CHECKING

from .dialogs import Confirm, TextDialog
from .prose import Prose, TitleBar
from .session_screen import SessionScreen
from .text import inked, line

_BAR = 16


class WaitingScreen(SessionScreen):
    """Says what is being waited for, for as long as the wait lasts."""

    def compose(self) -> ComposeResult:
        self._lines = Prose(classes="waiting")
        yield TitleBar()
        yield self._lines

    def update_view(self) -> None:
        super().update_view()
        self._lines.show(*self._reasons(), self.note)

    def _reasons(self) -> list[Text]:
        scene = self.scene
        if checking := scene.checking:
            done = _BAR * checking.done // max(checking.total, 1)
            return [line(f"{CHECKING} ", ("━" * done, "accent"), ("─" * (_BAR - done), "quiet"))]
        if scene.queued:
            lines = [
                inked("Waiting for a seat…", "strong"),
                line("You will sit down as soon as the host has a seat for you."),
            ]
        elif scene.serving:
            lines = [inked("This table is closed.", "strong"), line("Press Q to stop waiting.")]
        else:
            lines = [inked("Getting the table ready…", "quiet")]
        return [*lines, Text(), *list(scene.log)[-1:]]

    def action_help(self) -> None:
        self.app.toggle(TextDialog("Help", [line("There is nothing to do but wait. Q leaves.")]))

    def action_quit(self) -> None:
        if self.scene.queued or self.scene.serving:
            self.app.exit()
        elif not isinstance(self.app.top, Confirm):
            lines = ["The table is still opening."]
            self.app.show(Confirm("Leave the game?", lines, {"Leave": self.app.exit}, "Stay"))
