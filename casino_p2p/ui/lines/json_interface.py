"""The interface for programs. It writes a JSON object a line, and reads moves and commands."""

from dataclasses import replace

from casino_p2p import events
from casino_p2p.bots import Hint
from casino_p2p.rules import MoveError
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.json_events import Json, json_line, refusal, to_json
from casino_p2p.ui.lines.console import Output
from casino_p2p.ui.lines.move_chooser import MoveChooser
from casino_p2p.ui.lines.runner import run_interface
from casino_p2p.ui.state import TableState

__all__ = ["run"]


def run(table: events.Table, display_options: DisplayOptions) -> events.Ending:
    """Play at `table` on standard input and output, and return how it ended."""
    return run_interface(table, replace(display_options, cards="letters"), JsonInterface)


class JsonInterface:
    """The `Interface` that writes JSON."""

    human = False

    def __init__(self, state: TableState, display_options: DisplayOptions, output: Output) -> None:
        self._state = state
        self._output = output

    def show(self, event: events.Event) -> None:
        if not isinstance(event, events.Checking):  # Programs expect a table event first.
            self._write(to_json(event))

    def flush(self) -> None:
        """Do nothing, because no event is ever held back."""

    def hide_hand(self) -> None:
        """Do nothing, because a front end clears its own screen."""

    def unseen_plan(self) -> list[str]:
        return []  # Every `status` event includes the plan.

    def answer(self, lines: list[str]) -> None:
        self._write({"event": "answer", "text": "\n".join(lines)})

    def repeat(self) -> None:
        self.refuse("The repeat command works only in the plain interface.")

    def refuse(self, reason: str) -> None:
        self._refuse({"event": "refused", "reason": reason})

    def refuse_move(self, error: MoveError, chooser: MoveChooser) -> None:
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
