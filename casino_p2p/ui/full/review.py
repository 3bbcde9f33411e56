"""One player's mistakes in a game, the costliest first."""

from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.containers import Vertical

from casino_p2p.history.replay import Replay
from casino_p2p.history.review import THINK, Judged, leads, performances, player_names
from casino_p2p.ui.wording import review

from .app import HEIGHTS, MainScreen
from .board import Board
from .flow import Row
from .form import Form
from .keys import bind
from .practice import PracticeScreen
from .prose import Prose, TitleBar
from .replay import ReplayScreen
from .replay_state import Judging, scene_at
from .table_view import TableView
from .text import inked, tinted
from .widgets import Action, Body


class ReviewScreen(Form, MainScreen):
    """Shows each position as cards, with a way to see it in the replay and to try it again."""

    VERTICAL_BREAKPOINTS = HEIGHTS
    BINDINGS = [bind("q,escape", "close")]

    def __init__(self, replay: Replay, name: str, think: float = THINK) -> None:
        super().__init__()
        self.replay, self.judging = replay, Judging(replay, name, think)
        self._others = [
            Judging(replay, each, think) for each in player_names(replay) if each != name
        ]

    def titles(self) -> list[Text]:
        return [inked("Review", "strong")]

    def compose(self) -> ComposeResult:
        self._opening = Prose()
        hint = inked("Arrows move and scroll, Enter chooses. Esc goes back.", "quiet")
        yield TitleBar()
        yield Vertical(Body(self._opening), classes="page")
        yield Prose(hint, classes="news")

    def on_mount(self) -> None:
        self._judge()

    @work
    async def _judge(self) -> None:
        self._show_progress()
        await self.judging.run(self._show_progress)
        await self.query_one(Body).mount_all(self._findings())
        self._opening.show(*review.opening(self.judging.name, self.judging.judged))
        self.set_focus(self.first_focus(), scroll_visible=False)
        # The mistakes can be read while the others' moves are judged.
        for other in self._others:
            await other.run(lambda: None)
        judged = [each for player in (self.judging, *self._others) for each in player.judged]
        self._averages.show(
            *review.averages(performances(self.replay, judged), review.unit(self.replay))
        )

    def _show_progress(self) -> None:
        done, moves = len(self.judging.judged), len(self.judging.choices)
        self._opening.show(f"Judging move {min(done + 1, moves)} of {moves}…")

    def _findings(self) -> ComposeResult:
        name, unit = self.judging.name, review.unit(self.replay)
        style = self.app.palette.card_style
        for rank, mistake in enumerate(
            review.costliest(self.judging.judged)[: review.COSTLIEST], 1
        ):
            show = Action("Show", partial(self._show, mistake))
            again = Action("Try it", partial(self._try, mistake))
            heading = Prose(inked(f"{rank}. {review.heading(mistake, unit)}", "accent"))
            yield Row(heading, show, again, classes="section")
            yield self._position(mistake)
            yield Prose(*(tinted(line, style) for line in review.comparison(mistake, style)))
        self._averages = Prose(
            inked("Judging the other players' moves…", "quiet"), classes="section"
        )
        yield self._averages
        if went := list(leads(self.replay, name)):
            yield Prose(*review.lead(name, went, unit, self.app.display_options), classes="section")

    def _position(self, mistake: Judged) -> TableView:
        step, style = mistake.choice.step - 1, self.app.palette.card_style
        scene = scene_at(self.replay, step, self.judging.name, style)
        scene.last_moves.clear()  # Only the choice matters here, not the move before it.
        return TableView(lambda canvas: Board(canvas, scene).draw_alone())

    def _show(self, mistake: Judged) -> None:
        screen = ReplayScreen(self.replay)
        screen.judging, screen.at = self.judging, mistake.choice.step - 1
        self.app.show(screen)

    def _try(self, mistake: Judged) -> None:
        self.app.show(PracticeScreen(self.replay, mistake))
