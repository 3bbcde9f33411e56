"""Stepping through a saved game with the hands open."""

from rich.text import Text
from textual.app import ComposeResult

from casino_p2p import events
from casino_p2p.history.replay import Replay
from casino_p2p.history.review import Judged
from casino_p2p.ui.wording import counted, review

from .app import MainScreen
from .board import Board, table_width
from .dialogs import TextDialog
from .keys import Key, bind, clickable, key_row
from .practice import PracticeScreen
from .prose import Prose, TitleBar
from .replay_state import Judging, advance, scene_at
from .scene import Scene
from .score import ScoreDialog, SheetView, deal_sheet
from .status_lines import progress
from .table_view import TableView
from .text import clip, first_rows, inked, joined, line, restyled, tinted

_SHEET_WIDTH = 62
_SHORTEST_TIMELINE = 8
_STEPS = (
    Key("←", "Back", "step(-1)"),
    Key("→", "Forward", "step(1)"),
    Key("↑", "Earlier deal", "deal(-1)"),
    Key("↓", "Next deal", "deal(1)"),
)


class ReplayScreen(MainScreen):
    """Marks the mistakes of `name`, by default my own. A mark is on the step before the move."""

    BINDINGS = [
        bind("right,space,enter", "step(1)"),
        bind("left,backspace", "step(-1)"),
        bind("down,pagedown", "deal(1)"),
        bind("up,pageup", "deal(-1)"),
        bind("home", "go(0)"),
        bind("end", "end"),
        bind("n", "jump(1)"),
        bind("p", "jump(-1)"),
        bind("w", "why"),
        bind("t", "try"),
        bind("v", "next_player"),
        bind("s", "score"),
        bind("q,escape", "close"),
    ]

    def __init__(self, replay: Replay, name: str | None = None) -> None:
        super().__init__()
        self.replay = replay
        self._me = None if replay.seat is None else replay.games[-1].players[replay.seat].name
        name = name or self._me
        self.judging = None if name is None else Judging(replay, name)
        #: The step on show.
        self.at = 0
        self.scene = Scene()

    def compose(self) -> ComposeResult:
        self._table = TableView(lambda canvas: Board(canvas, self.scene).draw())
        self._sheet, self._caption = SheetView(), Prose(classes="caption")
        self._timeline, self._steps = Prose(classes="timeline"), Prose(classes="steps")
        return TitleBar(), self._table, self._sheet, self._caption, self._timeline, self._steps

    def on_mount(self) -> None:
        self.scene = scene_at(self.replay, self.at, self._me, self.app.palette.card_style)
        self._judge()

    def _judge(self) -> None:
        if self.judging and not self.judging.done:
            self.run_worker(self.judging.run(self.app.update_views), exclusive=True)

    def action_go(self, to: int) -> None:
        """Show this step, or the nearest that there is."""
        to = min(max(to, 0), len(self.replay.steps) - 1)
        if to < self.at:
            self.scene = scene_at(self.replay, to, self._me, self.scene.style)
        else:
            advance(self.scene, self.replay, range(self.at + 1, to + 1), self._me)
        self.at, self.note = to, Text()

    def action_step(self, by: int) -> None:
        self.action_go(self.at + by)

    def action_end(self) -> None:
        self.action_go(len(self.replay.steps))

    def action_deal(self, by: int) -> None:
        starts = [index for index, step in enumerate(self.replay.steps) if step.opens_deal]
        if by > 0:
            self.action_go(min((n for n in starts if n > self.at), default=len(self.replay.steps)))
        else:
            self.action_go(max((n for n in starts if n < self.at), default=0))

    def on_mouse_scroll_down(self) -> None:
        self.action_step(1)
        self.app.after_input()

    def on_mouse_scroll_up(self) -> None:
        self.action_step(-1)
        self.app.after_input()

    @property
    def _marks(self) -> dict[int, Judged]:
        mistakes = self.judging.mistakes if self.judging else []
        return {each.choice.step - 1: each for each in mistakes}

    @property
    def _mistake_here(self) -> Judged | None:
        return self._marks.get(self.at) or self._marks.get(self.at - 1)

    def action_jump(self, by: int) -> None:
        judging = self.judging
        beyond = [step for step in self._marks if (step - self.at) * by > 0]
        if beyond:
            return self.action_go(beyond[0 if by > 0 else -1])
        note = "The moves are still being judged. Try again in a moment."
        if judging is None:
            note = "Press V to choose whose mistakes are marked."
        elif by > 0 and judging.done:
            note = "No later mistake was found."
        elif by < 0 and (judging.done or judging.choices[len(judging.judged)].step >= self.at):
            note = "No earlier mistake was found."
        self.note = inked(note, "accent")

    def action_next_player(self) -> None:
        games = self.replay.games
        names = list(dict.fromkeys(each.name for game in games for each in game.players))
        after = names.index(self.judging.name) + 1 if self.judging else 0
        self.judging, self.note = Judging(self.replay, names[after % len(names)]), Text()
        self._judge()

    def action_try(self) -> None:
        if mistake := self._mistake_here:
            self.app.show(PracticeScreen(self.replay, mistake))

    def action_why(self) -> None:
        if mistake := self._mistake_here:
            style, title = self.scene.style, review.heading(mistake, review.unit(self.replay))
            lines = [tinted(sentence, style) for sentence in review.account(mistake, style)]
            self.app.show(TextDialog(title, lines))

    def action_score(self) -> None:
        self.app.toggle(ScoreDialog(self.scene))

    def titles(self) -> list[Text]:
        return progress(self.scene, ("Replay", "quiet"))

    def title_keys(self) -> list[Key]:
        keys = [Key("V", "Next player", "next_player"), Key("S", "Score", "score")]
        return [*keys, *super().title_keys()]

    def update_view(self) -> None:
        super().update_view()
        scene, event, sheet = self.scene, self.replay.steps[self.at].event, None
        width = self.app.size.width
        if isinstance(event, events.DealEnded) and scene.rules:
            sheet = deal_sheet(scene, scene.rules, event.result, min(width - 2, _SHEET_WIDTH))
        self._sheet.show(sheet)
        self._table.display = sheet is None
        self._table.redraw()
        rows = 3 if self.app.size.height >= 24 and not sheet else 2
        self._caption.styles.width, self._caption.styles.height = table_width(width), rows
        caption = self.note or self._what_happened()
        self._caption.show(*first_rows(caption, table_width(width) - 2, rows) or [Text()])
        self._timeline.show(self._marks_row(width - 2))
        place = inked(f"{self.at + 1}/{len(self.replay.steps)}", "quiet")
        self._steps.show(joined([key_row(_STEPS, width - place.cell_len - 1), place]))

    def _what_happened(self) -> Text:
        scene, marks = self.scene, self._marks
        if mistake := marks.get(self.at):
            number, unit = list(marks).index(self.at) + 1, review.unit(self.replay)
            mark = f"Mistake {number} of {len(marks)} (about {mistake.cost:.1f} {unit}):"
            why = mistake.comparison or mistake.reason
            advice = f"{mistake.choice.played} comes next. Better: {mistake.best}. {why}"
            return joined([(mark, "bad"), restyled(advice, scene.style)])
        news = scene.log[-1] if scene.log else Text()
        return joined([news, ("That was the mistake.", "bad")]) if self.at - 1 in marks else news

    def _marks_row(self, width: int) -> Text:
        """The game as a line with a mark at each mistake, and the keys for those."""
        marks, judging = self._marks, self.judging
        keys = [Key("P", "Previous", "jump(-1)"), Key("N", "Next", "jump(1)")]
        if self._mistake_here:
            keys += [Key("W", "Why", "why"), Key("T", "Try it", "try")]
        whose = "Press V for mistakes"
        if judging:
            name = "You" if judging.name == self._me else clip(judging.name, 8)
            whose = f"{name}: {counted(len(marks), 'mistake')}{'' if judging.done else '…'}"
        left, right = inked(f"{whose} ", "quiet"), line(*(key.text() for key in keys))
        length = width - left.cell_len - right.cell_len
        if length < _SHORTEST_TIMELINE:
            return line(left, right) if length >= 0 else right
        cells = [inked("─", "quiet")] * length
        for step in (*marks, self.at):
            sign = inked("│", "accent")
            if step in marks:
                sign = inked("!", "turn" if step == self.at else "bad")
            cells[step * length // len(self.replay.steps)] = clickable(sign, f"go({step})")
        return line(left, *cells, right)
