"""The words `replay` and `review`, for the game that has just ended at this table."""

from collections.abc import Callable

import trio

from casino_p2p import events
from casino_p2p.history.replay import Replay
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.lines.replay import Stepper, export
from casino_p2p.ui.lines.review import review_text
from casino_p2p.ui.state import TableState
from casino_p2p.ui.words import BadCommand, person


class LookingBack:
    """A person steps through the replay, and a program is given it whole."""

    def __init__(self, state: TableState, display_options: DisplayOptions, human: bool) -> None:
        self._state, self._display_options, self._human = state, display_options, human
        self._stepper: Stepper | None = None

    @property
    def stepping(self) -> bool:
        """Lines are for `step`."""
        return self._stepper is not None and not self._stepper.done

    def on_event(self, event: events.Event) -> None:
        """A replay gives way to the lobby or the next game."""
        if isinstance(event, events.Lobby | events.Started):
            self._stepper = None

    def replay(self) -> list[str]:
        """Its opening lines. Raises BadCommand."""
        if not self._human:
            return list(export(self._game(), self._display_options.cards))
        self._stepper = Stepper(self._game(), self._display_options.cards)
        return self._stepper.opening()

    def step(self, line: str) -> list[str]:
        """The answer to a line typed during the replay."""
        assert self._stepper
        lines = self._stepper.answer(line)
        return [*lines, "You are back at the table."] if self._stepper.done else lines

    async def review(self, whose: str, answer: Callable[[list[str]], None]) -> None:
        """Judge the moves of a person at this computer. Raises BadCommand."""
        state, game = self._state, self._game()
        if not state.people:
            raise BadCommand("You are watching, so you have no moves to review.")
        name = state.names[person("review", whose, state)]
        if self._human:
            answer(["Judging the moves. That takes a few seconds for each deal."])
        lines = await trio.to_thread.run_sync(
            review_text, game, name, self._display_options, abandon_on_cancel=True
        )
        answer(lines)

    def _game(self) -> Replay:
        if not self._state.stopped:
            raise BadCommand("Replay and review are for when the game is over.")
        if not (replay := self._state.replay()).steps:
            raise BadCommand("This game stopped before any card was dealt.")
        return replay
