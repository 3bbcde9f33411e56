"""One line of typing: a move, a chat line, a name or an address."""

from collections.abc import Callable
from dataclasses import dataclass

from rich.cells import cell_len

from casino_p2p.events import printable

from .text import Line, Text


@dataclass
class Editor:
    prompt: str
    submit: Callable[[str], object]
    limit: int
    text: str = ""
    #: Told each new text, and the empty one when the line is given up.
    changed: Callable[[str], object] = lambda text: None
    #: What Up brings back.
    earlier: str = ""
    #: Characters to the right of the cursor.
    after: int = 0

    def press(self, key: str) -> None:
        at = len(self.text) - self.after
        left, right = self.text[:at], self.text[at:]
        moves = {"left": at - 1, "right": at + 1, "home": 0, "end": len(self.text)}
        if key == "enter":
            self.submit(self.text.strip())
        elif key in moves:
            self.after = len(self.text) - min(max(moves[key], 0), len(self.text))
        elif key == "up" and self.earlier:
            self._become(self.earlier, "")
        elif key == "backspace":
            self._become(left[:-1], right)
        elif key == "delete":
            self._become(left, right[1:])
        elif key == "ctrl+w":
            self._become(left[: left.rstrip().rfind(" ") + 1], right)
        elif key in ("ctrl+u", "escape"):
            self._become("", "")
        elif len(key) == 1:
            self.insert(key)

    def insert(self, text: str) -> None:
        at = len(self.text) - self.after
        text = printable(" ".join(text[: self.limit].splitlines()))
        self._become(self.text[:at] + text[: self.limit - len(self.text)], self.text[at:])

    def _become(self, left: str, right: str) -> None:
        self.text, self.after = left + right, len(right)
        self.changed(self.text)

    def line(self, width: int) -> Line:
        at = len(self.text) - self.after
        left, right = self.text[:at][-width:], self.text[at:] + " "
        while left and cell_len(self.prompt + left) > width - 3:
            left = left[1:]
        return [Text(self.prompt + " ", "accent"), left, Text(right[0], "cursor"), right[1:]]
