"""Lines of text and buttons, and wrapping them. There is no markup: text is only ever text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from rich.cells import cell_len, chop_cells, set_cell_size

from casino_p2p.rules import DECK, Card

_CARDS = {
    style: {card.text(style): card for card in DECK} for style in ("symbols", "letters", "words")
}
_CARD = re.compile(r"\b((?:10|[2-9AJQK])(?:[♠♥♦♣]|[SHDC]\b))")


@dataclass(frozen=True)
class Text:
    text: str
    ink: str = ""


@dataclass(frozen=True)
class Button:
    label: str
    press: Callable[[], object]
    #: The key that presses it, as printed.
    key: str = ""
    #: What the cursor knows it by, where the label changes.
    name: str = ""
    #: A button that is not ready can still be pressed, to hear why not.
    ready: bool = True
    #: A reminder of a key: the mouse can press it, and the cursor passes it by.
    aside: bool = False

    @property
    def text(self) -> str:
        return f" {self.key} {self.label} " if self.key else f" {self.label} "


Piece = str | Text | Button | Card
Line = Sequence[Piece]
Row = list[Text | Button | Card]


def width_of(line: Iterable[Piece]) -> int:
    return sum(cell_len(_letters(piece)) for piece in line)


def _letters(piece: Piece) -> str:
    return str(piece) if isinstance(piece, str | Card) else piece.text


def clip(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(width - 1, 0)) + "…"


def pad(text: str, width: int) -> str:
    return set_cell_size(clip(text, width), width)


def spaced(pieces: Iterable[Piece], gap: Piece = " ") -> list[Piece]:
    return [each for piece in pieces for each in (gap, piece)][1:]


def tinted(sentence: str, style: str, ink: str = "") -> list[Piece]:
    """`sentence` letter for letter, with the cards that are written in `style` in their colours."""
    return [_CARDS[style].get(part, Text(part, ink)) for part in _CARD.split(sentence) if part]


def wrap(line: Line, width: int, indent: int = 0) -> list[Row]:
    """`line` in rows of at most `width` cells. Rows after the first are indented."""
    rows: list[Row] = [[]]
    used = 0
    for word in _words(line, max(width - indent, 2)):
        size = width_of(word)
        if used + size > width and used:
            if isinstance(word[0], Text) and word[0].text.isspace():
                used = width
                continue
            rows.append([Text(" " * indent)])
            used = indent
        rows[-1] += word
        used += size
    return rows


def _words(line: Line, longest: int) -> list[Row]:
    """Runs that stay together: a card keeps the full stop that follows it."""
    words: list[Row] = []
    for piece in line:
        if isinstance(piece, Button):
            spare = longest - width_of([replace(piece, label="")])
            name = piece.name or piece.label
            words.append([replace(piece, label=clip(piece.label, spare), name=name)])
        elif isinstance(piece, Card):
            words.append([piece])
        else:
            text = Text(piece) if isinstance(piece, str) else piece
            for word in re.findall(r" +|[^ ]+", text.text):
                if words and word in ".,:;":
                    words[-1].append(Text(word, text.ink))
                else:
                    parts = [word] if len(word) * 2 <= longest else chop_cells(word, longest)
                    words += [[Text(part, text.ink)] for part in parts]
    return words
