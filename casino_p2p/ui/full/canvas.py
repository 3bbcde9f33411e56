"""A grid of cells that a page is drawn on, and the spots on it that can be pressed."""

import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from rich.cells import cell_len
from rich.segment import Segment
from textual.geometry import Region
from textual.strip import Strip

from casino_p2p.events import printable
from casino_p2p.rules import Card

from .palette import Palette
from .text import Button, Line, Text, width_of, wrap

_ASCII = str.maketrans("╭╮╰╯─│▏▸◂·…━░←→↑↓–—♠♥♦♣▲’", "++++-||><-~=:<>^v--SHDC^'")


@dataclass(frozen=True)
class Spot:
    name: str
    region: Region
    press: Callable[[], object]
    key: str = ""
    aside: bool = False


class Canvas:
    """Each cell has a character, the role of its ground and that of its ink. Drawing clips."""

    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.width, self.height, self.palette = width, height, palette
        self.region = Region(0, 0, width, height)
        self.spots: list[Spot] = []
        #: The name of the spot under the cursor.
        self.focus: str | None = None
        self._cells = [[(" ", "screen", "")] * width for _ in range(height)]

    def fill(self, region: Region, ground: str, character: str = " ") -> None:
        x, y, width, height = region.intersection(self.region)
        cells = [(self._safe(character), ground, "")] * width
        for row in self._cells[y : y + height] if width else ():
            _mend(row, x, x + width)
            row[x : x + width] = cells

    def put(self, x: int, y: int, text: str, ink: str = "", right: int | None = None) -> int:
        """Write `text`, as far as column `right`. Returns the column after it."""
        if not 0 <= y < self.height:
            return x
        row = self._cells[y]
        right = self.width if right is None else min(right, self.width)
        for character in self._safe(text):
            size = 1 if character < "\x7f" else cell_len(character)
            if size and x >= 0 and x + size <= right:
                _mend(row, x, x + size)
                row[x : x + size] = [(character, row[x][1], ink), ("", row[x][1], ink)][:size]
            elif not size and 0 < x <= right and unicodedata.combining(character):
                row[x - 1] = (row[x - 1][0] + character, *row[x - 1][1:])
            x += size
        return x

    def _safe(self, text: str) -> str:
        if not text.isprintable():
            text = printable(text)
        if not self.palette.look.ascii_only or text.isascii():
            return text
        return "".join(map(_in_ascii, text.translate(_ASCII)))

    def line(self, x: int, y: int, line: Line, right: int | None = None) -> int:
        for piece in line:
            if isinstance(piece, Button):
                x = self._button(x, y, piece)
            elif isinstance(piece, Card):
                ink = self.palette.suits[piece.suit] + "-text"
                x = self.put(x, y, piece.text(self.palette.face_style), ink, right)
            else:
                text = Text(piece) if isinstance(piece, str) else piece
                x = self.put(x, y, text.text, text.ink, right)
        return x

    def centre(self, region: Region, y: int, line: Line) -> None:
        self.line(region.x + max(region.width - width_of(line), 0) // 2, y, line, region.right)

    def flow(self, region: Region, line: Line, centred: bool = False) -> int:
        """Wrap `line` into `region`. Returns the number of rows used."""
        rows = wrap(line, region.width)[: region.height]
        for y, row in enumerate(rows, region.y):
            if centred:
                self.centre(region, y, row)
            else:
                self.line(region.x, y, row, region.right)
        return len(rows)

    def frame(self, region: Region, ink: str = "") -> None:
        x, y, width, height = region
        self.put(x, y, "╭" + "─" * (width - 2) + "╮", ink)
        for row in range(y + 1, y + height - 1):
            self.put(x, row, "│", ink)
            self.put(x + width - 1, row, "│", ink)
        self.put(x, y + height - 1, "╰" + "─" * (width - 2) + "╯", ink)

    def spot(self, name: str, region: Region, press: Callable[[], object]) -> bool:
        """Make `region` pressable. Returns whether the cursor is on it."""
        self.spots.append(Spot(name, region, press))
        return name == self.focus

    def _button(self, x: int, y: int, button: Button) -> int:
        name, inside = button.name or button.label, button.text[1:-1]
        region = Region(x, y, cell_len(button.text), 1)
        self.spots.append(Spot(name, region, button.press, button.key.lower(), button.aside))
        if button.aside:
            self.put(self.put(x + 1, y, button.key, "accent") + 1, y, button.label, "quiet")
            return region.right
        ink = "turn" if name == self.focus else "button" if button.ready else "off"
        left, right = "[]" if self.palette.outlined and button.ready else "  "
        return self.put(x, y, f"{'▸' if name == self.focus else left}{inside}{right}", ink)

    def strip(self, y: int) -> Strip:
        runs = groupby(self._cells[y], key=lambda cell: cell[1:])
        segments = [
            Segment("".join([cell[0] for cell in cells]), self.palette.style(*roles))
            for roles, cells in runs
        ]
        return Strip(segments, self.width)

    def changed_rows(self, before: "Canvas") -> list[int]:
        return [y for y, row in enumerate(self._cells) if row != before._cells[y]]

    def __str__(self) -> str:
        return "\n".join("".join(cell[0] for cell in row).rstrip() for row in self._cells)


def _mend(row: list[tuple[str, str, str]], start: int, end: int) -> None:
    """Blank the other half of a wide character that is about to be half overwritten."""
    if not row[start][0]:
        row[start - 1] = (" ", *row[start - 1][1:])
    if end < len(row) and not row[end][0]:
        row[end] = (" ", *row[end][1:])


def _in_ascii(character: str) -> str:
    base = unicodedata.normalize("NFKD", character)[0]
    return (base if base.isascii() else "?").ljust(cell_len(character), "?")[: cell_len(character)]
