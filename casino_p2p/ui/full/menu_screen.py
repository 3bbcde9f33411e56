"""What the screens of the menu share. All that they do is choose a command line."""

from textual.app import ComposeResult
from textual.containers import Vertical

from casino_p2p.rules import DECK

from .app import MainScreen
from .canvas import Canvas
from .cards import LARGE, draw_card
from .form import Form
from .keys import Key, bind
from .prose import Prose, TitleBar
from .table_view import TableView
from .text import inked
from .widgets import Body

# The cards that score: the aces around Big and Little Casino.
_EMBLEM = (DECK[0], DECK[1], DECK[38], DECK[4], DECK[2], DECK[3])


class MenuScreen(Form, MainScreen):
    """A form under a row of cards. Esc goes back to the screen before."""

    BINDINGS = [bind("escape", "back"), bind("q", "quit")]
    #: The cards are left out of a window with fewer rows.
    ROWS_FOR_EMBLEM = 24

    def compose(self) -> ComposeResult:
        self._emblem, self._note = TableView(_draw_emblem), Prose(classes="note")
        yield TitleBar()
        yield self._emblem
        with Vertical(classes="page"):
            yield self._note
            yield Body(*self.contents())
        yield Prose(inked("Arrows move, Enter chooses. Or click.", "quiet"), classes="news")

    def contents(self) -> ComposeResult:
        """Yield the widgets of the form."""
        raise NotImplementedError

    def title_keys(self) -> list[Key]:
        back = [] if self is self.app.first else [Key("Esc", "Back", "back")]
        return [*back, Key("Q", "Quit", "quit")]

    def update_view(self) -> None:
        super().update_view()
        self._emblem.display = self.app.size.height >= self.ROWS_FOR_EMBLEM
        self._note.show(*([self.note] if self.note else []))

    def run(self, *command: str) -> None:
        """Leave the menu, for this command line."""
        self.app.exit(list(command))

    def action_back(self) -> None:
        if self is not self.app.first:
            self.action_close()

    def action_quit(self) -> None:
        self.app.exit()

    def action_interrupt(self) -> None:
        self.app.exit()


def _draw_emblem(canvas: Canvas) -> None:
    canvas.fill(canvas.region, "felt")
    cards = _EMBLEM if canvas.width >= 60 else _EMBLEM[1:-1]
    left = (canvas.width - len(cards) * (LARGE.width + 2) + 2) // 2
    for index, card in enumerate(cards):
        draw_card(canvas, left + index * (LARGE.width + 2), 1, LARGE, card)
