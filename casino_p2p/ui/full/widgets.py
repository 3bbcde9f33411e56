"""Textual's widgets, filled from a page's lines. Only the table itself is drawn by hand."""

from collections.abc import Callable, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text as RichText
from textual import widgets
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup, Vertical, VerticalScroll
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from casino_p2p.text import printable, shortened

from .canvas import Canvas
from .page import Dialog, Prompt
from .palette import Palette
from .text import Button, Row, clip, spaced, width_of, wrap, wrap_all


def place(widget: Widget, region: Region | None) -> None:
    widget.display = region is not None
    if region is not None:
        widget.styles.offset = region.offset
        widget.styles.width, widget.styles.height = region.size


class Surface(Widget):
    """Shows a canvas, repainting only the rows that change."""

    def __init__(self, palette: Palette) -> None:
        super().__init__()
        self.canvas = Canvas(0, 0, palette)

    def show(self, canvas: Canvas) -> None:
        before, self.canvas = self.canvas, canvas
        if before.region != canvas.region:
            self.refresh()
        elif rows := canvas.changed_rows(before):
            self.refresh(*(Region(0, y, canvas.width, 1) for y in rows))

    def render_line(self, y: int) -> Strip:
        if y >= self.canvas.height:
            return Strip.blank(self.size.width)
        return self.canvas.strip(y).adjust_cell_length(self.size.width)


class Prose(Widget):
    """Rows of text. Only those in view are rendered, so a long log opens at once."""

    def __init__(self, rows: list[Row], palette: Palette) -> None:
        super().__init__()
        self.rows, self.palette = rows, palette
        self.styles.height = len(rows)

    def render_line(self, y: int) -> Strip:
        row = self.rows[y] if y < len(self.rows) else []
        strip = Strip(self.palette.styled(row).render(self.app.console))
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)


class Action(widgets.Button, inherit_css=False):
    """A button one row high, which calls back at once so that keys keep their order."""

    BINDINGS = [Binding("space", "press")]  # noqa: RUF012

    def __init__(self, button: Button, palette: Palette, use: Callable[[Button], object]) -> None:
        super().__init__("", name=button.id)
        self.button, self.palette, self.use = button, palette, use
        self.styles.width = width_of([button])

    def render(self) -> RichText:
        return self.palette.styled([self.button.face(self.has_focus, self.palette.outlined)])

    def press(self) -> "Action":
        self.use(self.button)
        return self


class Form(VerticalScroll, can_focus=False, inherit_bindings=False):
    """Rows of text and buttons, which scroll when the window is short."""

    def __init__(self, palette: Palette, use: Callable[[Button], object], id: str) -> None:
        super().__init__(id=id)
        self.palette, self.use = palette, use
        self.rows: Sequence[Row] = ()

    async def show(self, rows: Sequence[Row]) -> None:
        if rows != self.rows:
            self.rows = rows
            await self.recompose()

    def compose(self) -> ComposeResult:
        for live, rows in groupby(self.rows, lambda row: Button in map(type, row)):
            if live:
                yield from (HorizontalGroup(*self._pieces(row)) for row in rows)
            else:
                yield Prose(list(rows), self.palette)

    def _pieces(self, row: Row) -> ComposeResult:
        """Gaps are margins, since every widget costs time to mount."""
        gap = 0
        for live, pieces in groupby(row, lambda piece: isinstance(piece, Button)):
            run = list(pieces)
            if live:
                for button in (each for each in run if isinstance(each, Button)):
                    yield (action := Action(button, self.palette, self.use))
                    action.styles.margin, gap = (0, 0, 0, gap), 0
            elif (text := self.palette.styled(run)).plain.strip():
                yield widgets.Label(text)
            else:
                gap = width_of(run)


class DialogBox(Vertical):
    """Shows whichever dialog is on top."""

    def __init__(self, palette: Palette, use: Callable[[Button], object]) -> None:
        self.body, self.buttons = Form(palette, use, "body"), Form(palette, use, "buttons")
        super().__init__(self.body, self.buttons)
        self.dialog: Dialog | None = None

    async def show(self, dialog: Dialog | None, room: Region) -> None:
        fresh, self.dialog = dialog is not self.dialog, dialog
        if dialog is None:
            return place(self, None)
        width = min(dialog.width, room.width)
        rows = wrap_all(dialog.body(width - 4), width - 4)
        buttons = wrap_all(dialog.terms(), width - 4)
        buttons += wrap(spaced(dialog.buttons(), "  "), width - 4)
        height = len(rows) + len(buttons) + 3
        box = Size(width, min(height, room.height))
        self.border_title = clip(dialog.title, width - 6)
        self.border_subtitle = "↑ ↓ More" if height > box.height else None
        self.buttons.styles.height = len(buttons)
        await self.body.show(rows)
        await self.buttons.show(buttons)
        place(
            self, Region((room.width - width) // 2, room.y + (room.height - box.height) // 2, *box)
        )
        if fresh:
            (self.body.scroll_end if dialog.at_end else self.body.scroll_home)(animate=False)


class PromptInput(widgets.Input):
    """Edits whichever prompt is open."""

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self.cursor_blink = False
        self.prompt: Prompt | None = None

    def show(self, prompt: Prompt | None) -> None:
        if prompt and prompt is not self.prompt:
            self.value = ""
            self._write(prompt, prompt.text)
        self.prompt = prompt

    def on_show(self) -> None:
        """A text that came before we had a width has yet to be scrolled to."""
        cursor = Region(cell_len(self.value[: self.cursor_position]), 0, 1, 1)
        self.scroll_to_region(cursor, animate=False, force=True)

    async def edit(self, key: str, text: str) -> None:
        """Act on one key or paste, at once."""
        assert self.prompt
        bound = self.screen.active_bindings.get(key)
        if key == "up" and self.prompt.earlier:
            self.value, text = "", self.prompt.earlier
        if text:
            self._write(self.prompt, text)
        elif bound and bound.node is self:
            await self.run_action(bound.binding.action)
        self.prompt.text = self.value
        self.prompt.changed(self.value)

    def _write(self, prompt: Prompt, text: str) -> None:
        """Insert as much as fits, as one line that is safe to print."""
        room = prompt.limit - len(self.value) + len(self.selected_text)
        line = " ".join(shortened(text, room).replace("\t", " ").splitlines())
        self.replace(printable(line), *self.selection)
        prompt.text = self.value
