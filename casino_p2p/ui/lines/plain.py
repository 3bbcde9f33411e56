"""The plain interface: sentences that only ever scroll, for any terminal and for screen readers."""

import trio

from casino_p2p import events
from casino_p2p.bots import Hint
from casino_p2p.rules import MoveError
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.display_options import BELL_AFTER_SECONDS, DisplayOptions
from casino_p2p.ui.lines.clear_screen import clear_screen, what_remains
from casino_p2p.ui.lines.console import Output
from casino_p2p.ui.lines.menu import Menu
from casino_p2p.ui.lines.narrator import Narrator
from casino_p2p.ui.lines.runner import run_interface
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording.review import best_moves

__all__ = ["run"]


def run(table: events.Table, display_options: DisplayOptions) -> events.Ending:
    return run_interface(table, display_options, PlainInterface)


class PlainInterface:
    human = True

    def __init__(self, state: TableState, display_options: DisplayOptions, output: Output) -> None:
        self._state, self._display_options, self._output = state, display_options, output
        self._narrator = Narrator(state, display_options)
        self._idle_since: float | None = None
        self._said: list[str] = []
        self._play_was_last = False
        #: The hand of one of several people is on the screen.
        self._hand_shown = False
        self._warned = False

    def show(self, event: events.Event) -> None:
        state = self._state
        if self._hand_shown and state.view is None:
            self.conceal()
        self._hand_shown = state.hides_hands and state.view is not None
        if state.covered and not self._warned:
            self._warned = True
            self._say(["", what_remains(self._output)])
        lead_up = self._said if self._play_was_last else []
        if lines := self._narrator.lines_for(event):
            self._say(lines)
            self._play_was_last = isinstance(event, events.Moved | events.Round | events.Drew)
            # The prompt follows a move at once, so the two are heard, and repeated, as one.
            if isinstance(event, events.MyTurn):
                self._said = lead_up + lines
        if isinstance(event, events.MyTurn):
            since, self._idle_since = self._idle_since, None
            if since is not None and trio.current_time() - since >= BELL_AFTER_SECONDS:
                self._ring()
        elif state.calls_for_us(event):
            self._ring()
        elif self._idle_since is None and not (state.view or state.covered):
            self._idle_since = trio.current_time()

    def conceal(self) -> None:
        clear_screen(self._output)
        self._narrator.screen_cleared()
        self._said, self._play_was_last, self._hand_shown = [], False, False

    def settle(self) -> None:
        self._say(self._narrator.sum_up())

    def untold_plan(self) -> list[str]:
        return self._narrator.untold_plan()

    def answer(self, lines: list[str]) -> None:
        self._say(lines)

    def repeat(self) -> None:
        self._output.say(*filter(None, self._said or ["Nothing has been said yet."]))

    def refuse(self, reason: str) -> None:
        self._say([reason])

    def refuse_move(self, error: MoveError, menu: Menu) -> None:
        self._say(menu.explain(error))

    def hint(self, advice: Hint) -> None:
        style = self._display_options.cards
        why = restyle(f"{advice.reason} {advice.comparison}".strip(), style)
        self._say(
            [f"Hint: {advice.move.text(style)}. {why}", *best_moves(advice.alternatives, style)]
        )

    def _ring(self) -> None:
        if self._display_options.bell and self._output.terminal:
            self._output.write("\a")

    def _say(self, lines: list[str]) -> None:
        if lines:
            self._output.say(*(lines if self._said or lines[0] else lines[1:]))
            self._said, self._play_was_last = lines, False
