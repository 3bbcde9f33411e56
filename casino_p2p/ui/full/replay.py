"""Stepping through a saved game with the hands open."""

from dataclasses import replace
from functools import partial

from textual.geometry import Region

from casino_p2p import events
from casino_p2p.history.replay import Replay

from . import sheets
from .board import Board, progress
from .canvas import Canvas
from .form import Dialog, draw_title, reading
from .page import Page
from .scene import Scene
from .text import Button, Line, Text, spaced


class ReplayPage(Page):
    def __init__(self, replay: Replay) -> None:
        super().__init__()
        self.replay = replay
        self.at = -1
        self.scene = Scene()

    def opened(self) -> None:
        self.go(0)

    def go(self, to: int) -> None:
        steps = self.replay.steps
        to = min(max(to, 0), len(steps) - 1)
        if to < self.at or self.at < 0:
            self.scene, self.at = Scene(style=self.host.palette.card_style), -1
        scene = self.scene
        for index in range(self.at + 1, to + 1):
            step = steps[index]
            if index == 0 or step.game is not steps[index - 1].game:
                mine = step.game is self.replay.games[-1]
                scene.learn(replace(step.game, seat=self.replay.seat if mine else None))
            scene.learn(step.event)
            scene.position, scene.open_hands = step.position, dict(enumerate(step.hands))
        self.at = to

    def _step(self, by: int) -> None:
        self.go(self.at + by)

    def _deal(self, by: int) -> None:
        starts = [index for index, step in enumerate(self.replay.steps) if step.opens_deal]
        if by > 0:
            self.go(min((n for n in starts if n > self.at), default=len(self.replay.steps)))
        else:
            self.go(max((n for n in starts if n < self.at), default=0))

    def key(self, key: str) -> bool:
        if key in ("right", " ", "enter", "left", "backspace"):
            self._step(-1 if key in ("left", "backspace") else 1)
        elif key in ("up", "pageup", "down", "pagedown"):
            self._deal(1 if "down" in key else -1)
        elif key in ("home", "end"):
            self.go(len(self.replay.steps) * (key == "end"))
        elif key == "escape":
            self.host.close()
        else:
            return False
        return True

    def scroll(self, rows: int) -> None:
        self._step(1 if rows > 0 else -1)

    def draw(self, canvas: Canvas) -> None:
        scene, width, height = self.scene, canvas.width, canvas.height
        score = partial(reading, self, "Score", partial(sheets.standings, scene))
        keys = [Button("Score", score, "S", aside=True)]
        keys.append(Button("Quit", self.host.close, "Q", aside=True))
        draw_title(canvas, [Text("Replay · ", "quiet"), *progress(scene)], keys)
        table = Region(0, 1, width, height - 5)
        event = self.replay.steps[self.at].event
        if isinstance(event, events.DealEnded) and (rules := scene.rules):
            sheet = partial(sheets.score_sheet, scene, rules, event.result)
            Dialog(f"Deal {event.result.deal}", sheet, list, self.host.close).draw(canvas)
        elif not self.dialog:
            table = Board(canvas, scene).draw(table)
        caption: Line = scene.log[-1] if scene.log else ()
        canvas.flow(Region(1, height - 3, table.width - 2, 2), caption, centred=True)
        buttons = [
            Button("Back", partial(self._step, -1), "←", aside=True),
            Button("Forward", partial(self._step, 1), "→", aside=True),
            Button("Earlier deal", partial(self._deal, -1), "↑", aside=True),
            Button("Next deal", partial(self._deal, 1), "↓", aside=True),
        ]
        del buttons[2 if width < 66 else 4 :]
        last = Region(0, height - 1, width, 1)
        canvas.fill(last, "bar")
        place = Text(f"{self.at + 1}/{len(self.replay.steps)}", "quiet")
        canvas.centre(last, last.y, spaced([*buttons, place]))
