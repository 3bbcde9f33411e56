"""Pages made of lines of text and buttons, which scroll when the window is short."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Region

from .canvas import Canvas, Spot
from .page import Page
from .text import Button, Line, Row, Text, clip, spaced, width_of, wrap


def draw_title(canvas: Canvas, title: Line, keys: Sequence[Button]) -> None:
    """The top row. Reminders that do not fit are left out from the left, and still work."""
    canvas.fill(Region(0, 0, canvas.width, 1), "bar")
    shown = list(keys)
    while len(shown) > 1 and width_of([*title, *shown]) + 1 > canvas.width:
        keep_key(canvas, shown.pop(0))
    start = canvas.width - width_of(shown)
    canvas.line(1, 0, title, start)
    canvas.line(start, 0, shown)


def keep_key(canvas: Canvas, button: Button, y: int = -1) -> None:
    """Let the keyboard reach a button that is out of sight."""
    name, nowhere = button.name or button.label, Region(-1, y, 1, 1)
    canvas.spots.append(Spot(name, nowhere, button.press, button.key.lower(), button.aside))


class Form(Page):
    def __init__(self) -> None:
        super().__init__()
        self.offset = 0
        self._followed: str | None = None

    def scroll(self, rows: int) -> None:
        self.offset += rows

    def key(self, key: str) -> bool:
        if key in ("pageup", "pagedown"):
            self.scroll(10 if key == "pagedown" else -10)
            return True
        return False

    def draw_rows(self, canvas: Canvas, region: Region, rows: Sequence[Row]) -> None:
        buttons = [(y, b) for y, row in enumerate(rows) for b in row if isinstance(b, Button)]
        for y, button in buttons:
            if button.name == self.focus != self._followed:
                self.offset = max(min(self.offset, y - 2), y - region.height + 1)
        self._followed = self.focus
        self.offset = max(min(self.offset, len(rows) - region.height), 0)
        for y, row in enumerate(rows, region.y - self.offset):
            if region.y <= y < region.bottom:
                canvas.line(region.x, y, row, region.right)
            else:
                for button in (piece for piece in row if isinstance(piece, Button)):
                    keep_key(canvas, button, y if y < region.y else y + canvas.height)
        if self.offset:
            canvas.put(region.right, region.y, "↑", "accent")
        if self.offset + region.height < len(rows):
            more = Button("More", partial(self.scroll, region.height - 1), "↓", aside=True)
            canvas.line(region.right - width_of([more]) + 1, region.bottom, [more])


def wrap_all(lines: Sequence[Line], width: int, indent: int = 0) -> list[Row]:
    return [row for line in lines for row in wrap(line, width, indent)]


class Dialog(Form):
    """A box over the page. `body` is given the width, and both are asked at every drawing."""

    def __init__(
        self,
        title: str,
        body: Callable[[int], Sequence[Line]],
        buttons: Callable[[], Sequence[Button]],
        escape: Callable[[], object],
        width: int = 66,
    ) -> None:
        super().__init__()
        self.title, self.body, self.buttons, self.escape = title, body, buttons, escape
        self.width = width
        self._only_text = True

    def key(self, key: str) -> bool:
        if key == "escape":
            self.escape()
        elif key in ("up", "down") and self._only_text:
            self.scroll(1 if key == "down" else -1)
        else:
            return super().key(key)
        return True

    def draw(self, canvas: Canvas) -> None:
        width = min(self.width, canvas.width)
        rows = wrap_all(self.body(width - 4), width - 4)
        self._only_text = not any(isinstance(piece, Button) for row in rows for piece in row)
        buttons = wrap(spaced(self.buttons(), "  "), width - 4)
        # The title bar and the last three rows stay in view, for chat and the fairness line.
        room = canvas.height - 4
        height = min(len(rows) + len(buttons) + 3, room)
        box = Region((canvas.width - width) // 2, 1 + (room - height) // 2, width, height)
        canvas.fill(Region(0, 1, canvas.width, room), "felt" if canvas.palette.rich else "screen")
        canvas.fill(box, "panel")
        canvas.frame(box, "quiet")
        canvas.centre(box, box.y, [Text(f" {clip(self.title, width - 4)} ", "accent")])
        self.draw_rows(
            canvas, Region(box.x + 2, box.y + 1, width - 4, height - len(buttons) - 3), rows
        )
        for y, row in enumerate(buttons, box.bottom - 1 - len(buttons)):
            canvas.centre(box, y, row)


def reading(page: Page, title: str, body: Callable[[int], Sequence[Line]]) -> Dialog:
    """A dialog that is only read and closed. Asking again for the one on top closes it."""
    dialog = Dialog(title, body, lambda: [Button("Close", page.dismiss, "Esc")], page.dismiss, 78)
    top = page.top
    if isinstance(top, Dialog) and top.title == title:
        page.dismiss()
    else:
        page.open(dialog)
    return dialog
