"""The interface for programs: one JSON object a line out, moves and words in."""

from dataclasses import replace

from casino_p2p import events
from casino_p2p.bots import Hint
from casino_p2p.rules import MoveError
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.json_events import Json, json_line, refusal, to_json
from casino_p2p.ui.lines.console import Output
from casino_p2p.ui.lines.menu import Menu
from casino_p2p.ui.lines.runner import run_interface
from casino_p2p.ui.state import TableState

__all__ = ["run"]


def run(table: events.Table, display_options: DisplayOptions) -> events.Ending:
    return run_interface(table, replace(display_options, cards="letters"), JsonInterface)


class JsonInterface:
    human = False

    def __init__(self, state: TableState, display_options: DisplayOptions, output: Output) -> None:
        self._state, self._output = state, output

    def show(self, event: events.Event) -> None:
        if not isinstance(event, events.Checking):  # Programs expect the table to speak first.
            self._write(to_json(event))

    def settle(self) -> None:
        """Nothing is ever held back."""

    def conceal(self) -> None:
        """A front end clears its own screen."""

    def untold_plan(self) -> list[str]:
        return []  # Every `status` has it.

    def answer(self, lines: list[str]) -> None:
        self._write({"event": "answer", "text": "\n".join(lines)})

    def repeat(self) -> None:
        self.refuse("Only the plain interface repeats itself.")

    def refuse(self, reason: str) -> None:
        self._refuse({"event": "refused", "reason": reason})

    def refuse_move(self, error: MoveError, menu: Menu) -> None:
        self._refuse(refusal(error))

    def hint(self, advice: Hint) -> None:
        why = {"reason": advice.reason, "comparison": advice.comparison}
        best = [
            {"move": str(move), "points": round(points, 2)} for move, points in advice.alternatives
        ]
        self._write({"event": "hint", "move": str(advice.move), **why, "alternatives": best})

    def _refuse(self, message: Json) -> None:
        self._write(message)
        if self._state.view:
            self.show(events.MyTurn(self._state.view))

    def _write(self, message: Json) -> None:
        self._output.write(json_line(message))
