"""The plain face: sentences that only ever scroll, for any terminal and for screen readers."""

import trio

from casino_p2p import events
from casino_p2p.rules import Move, MoveError
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.console import Output
from casino_p2p.ui.known import Known
from casino_p2p.ui.look import Look
from casino_p2p.ui.menu import Menu
from casino_p2p.ui.narrator import Narrator
from casino_p2p.ui.sitting import run_face

__all__ = ["run"]

BELL_AFTER_SECONDS = 5


def run(table: events.Table, look: Look) -> events.Ending:
    return run_face(table, look, PlainFace)


class PlainFace:
    human = True

    def __init__(self, known: Known, look: Look, output: Output) -> None:
        self._known, self._look, self._output = known, look, output
        self._narrator = Narrator(known, look)
        self._idle_since: float | None = None
        self._spoken = False

    def show(self, event: events.Event) -> None:
        self._say(self._narrator.tell(event))
        if isinstance(event, events.MyTurn):
            self._ring()
        elif self._idle_since is None and self._known.view is None:
            self._idle_since = trio.current_time()

    def settle(self) -> None:
        self._say(self._narrator.sum_up())

    def answer(self, lines: list[str]) -> None:
        self._say(lines)

    def refuse(self, reason: str) -> None:
        self._say([reason])

    def refuse_move(self, error: MoveError, menu: Menu) -> None:
        self._say(menu.explain(error))

    def hint(self, move: Move, reason: str) -> None:
        style = self._look.cards
        self._say([f"Hint: {move.text(style)}. {restyle(reason, style)}"])

    def _ring(self) -> None:
        since, self._idle_since = self._idle_since, None
        waited = since is not None and trio.current_time() - since >= BELL_AFTER_SECONDS
        if waited and self._look.bell and self._output.terminal:
            self._output.write("\a")

    def _say(self, lines: list[str]) -> None:
        if lines:
            self._output.say(*(lines if self._spoken or lines[0] else lines[1:]))
            self._spoken = True
