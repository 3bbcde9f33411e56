"""The story of the game so far, for a player who asks to hear it again."""

import re
from collections import deque

from casino_p2p import events
from casino_p2p.ui.state import TableState, stops_the_game
from casino_p2p.ui.wording import TableWording, counted
from casino_p2p.ui.words import BadCommand

USUAL_LINES = 10
MAX_LINES = 5000
_PLAY = (events.Round, events.Drew, events.Moved, events.DealEnded)


def chat_line(said: events.Said, words: TableWording) -> str:
    """It is indented, and so is what wraps, so that no part of it can pass for a line of ours."""
    mine, theirs = '    You say: "{text}"', '    {name} says: "{text}"'
    return words.about(said.seat, mine, theirs, text=said.text)


class Log:
    """Moves, scores and chat, those from before a resume too. `state` learns each event first."""

    def __init__(self, state: TableState, style: str) -> None:
        self._state, self._style = state, style
        self._lines: deque[str] = deque(maxlen=MAX_LINES)

    def on_event(self, event: events.Event) -> None:
        words = TableWording(self._state, self._style)
        if isinstance(event, events.Started):
            self._lines.clear()
        elif isinstance(event, events.Said):
            self._lines.append(chat_line(event, words))
        elif isinstance(event, _PLAY) or stops_the_game(event):
            self._lines += words.news(event)

    def latest(self, how_many: str) -> list[str]:
        """The answer to `log`, `log 30` or `log all`. Raises BadCommand."""
        if not re.fullmatch("|all|[1-9][0-9]{0,5}", how_many):
            raise BadCommand("Type log, log all, or log and a number of lines.")
        count = MAX_LINES if how_many == "all" else int(how_many or USUAL_LINES)
        lines = list(self._lines)[-count:] or ["Nothing has happened yet."]
        if len(self._lines) > count:
            earlier = counted(len(self._lines) - count, "earlier line")
            lines.insert(0, f"Type log all to include {earlier}.")
        return lines
