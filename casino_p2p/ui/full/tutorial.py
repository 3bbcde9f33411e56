"""The lessons, played on the same table as a game."""

from dataclasses import replace

from textual.geometry import Region

from casino_p2p.events import Player
from casino_p2p.rules import Dealing, Move
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.lessons import CLOSING, LESSONS, NAMES, OPENING

from . import sheets
from .canvas import Canvas
from .choosing import Choosing
from .form import Dialog, draw_title, reading
from .text import Button, Line, Text, tinted, wrap


class TutorialPage(Choosing):
    def __init__(self) -> None:
        super().__init__()
        self.number = 0
        self.scene.seat = 0
        self.scene.players = tuple(Player(name, False, seat) for seat, name in enumerate(NAMES))

    def opened(self) -> None:
        super().opened()
        self._begin(0)
        self._announce("Welcome", OPENING, Button("Begin", self.dismiss))

    def _announce(self, title: str, text: str, button: Button) -> None:
        self.open(Dialog(title, lambda _: [self._sentence(text)], lambda: [button], button.press))

    def _sentence(self, text: str, ink: str = "") -> Line:
        return tinted(restyle(text, self.scene.style), self.scene.style, ink)

    def _begin(self, number: int) -> None:
        if number == len(LESSONS):
            self._announce("Well played", CLOSING, Button("Finish", self.host.close))
            return
        self.number, self.note = max(number, 0), ()
        scene, view = self.scene, LESSONS[self.number].view
        scene.rules, scene.position, scene.hand = view.position.rules, view.position, view.hand
        scene.last_moves = {}
        self.begin_turn(view)

    def play(self, move: Move) -> None:
        lesson, scene = LESSONS[self.number], self.scene
        passed, comment = lesson.judge(move)
        if passed:
            scene.position = replace(lesson.view.position.play(move), due=Dealing(()))
            scene.hand = tuple(card for card in scene.hand if card != move.card)
            scene.last_moves, self.picker = {0: move}, None
        else:
            self._begin(self.number)
        self.say(comment, "good" if passed else "accent")

    def _hint(self) -> None:
        solution = LESSONS[self.number].solution
        self.show_move(solution)
        self.say(f"The move is {solution}. Enter plays it.")

    def _keys(self) -> list[Button]:
        keys = [Button("Quit", self.host.close, "Q", aside=True)]
        if not self.dialog:
            keys[:0] = [
                Button("Previous", lambda: self._begin(self.number - 1), "P", aside=True),
                Button("Next", lambda: self._begin(self.number + 1), "N", aside=True),
            ]
        lines = sheets.help_text(self.scene, in_game=False)
        show = Button("Help", lambda: reading(self, "Keys and rules", lambda _: lines), "?")
        return [*keys, replace(show, aside=True)]

    def draw(self, canvas: Canvas) -> None:
        lesson, width = LESSONS[self.number], canvas.width
        title: Line = [
            f"Lesson {self.number + 1} of {len(LESSONS)} · ",
            Text(lesson.title, "strong"),
        ]
        draw_title(canvas, title, self._keys())
        prose = min(width - 2, 100)
        y = top = 1 + (canvas.height >= 24)
        for line in (self._sentence(lesson.text), self._sentence(lesson.task, "accent")):
            if line and (canvas.height >= 22 or y > top or len(wrap(line, prose)) < 3):
                y += canvas.flow(Region((width - prose) // 2, y, prose, 5), line, centred=True)
        y += canvas.height >= 28
        board = self.board(canvas, with_log=False)
        board.draw_alone(Region(0, y, width, canvas.height - 3 - y))
        if self.picker:
            buttons = [*self.move_buttons(), Button("Show me", self._hint, "H", aside=True)]
        else:
            buttons = [Button("Go on", lambda: self._begin(self.number + 1))]
        self.draw_controls(canvas, Region(1, canvas.height - 3, width - 2, 3), buttons)
