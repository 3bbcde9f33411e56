"""Choosing a move by mouse, by keys or by typing. The game and the tutorial share this."""

from functools import partial

from textual.geometry import Region

from casino_p2p.rules import AmbiguousMove, Card, IllegalMove, Move, MoveError, Pile, View
from casino_p2p.rules.cards import restyle

from .board import Board, card_spot
from .canvas import Canvas
from .editor import Editor
from .felt import spot_name
from .form import Dialog, keep_key
from .guidance import guidance
from .page import Page
from .picker import Picker
from .scene import Scene
from .text import Button, Line, Text, clip, spaced, tinted, width_of, wrap

_KINDS = {"t": "take", "b": "build", "r": "trail"}
_MOVE = "Move:"


class Choosing(Page):
    def __init__(self) -> None:
        super().__init__()
        self.scene = Scene()
        #: Set while my move is due.
        self.picker: Picker | None = None
        #: An answer to the last thing done. It covers the guidance until the next.
        self.note: Line = ()
        #: The latest chat line, while it is fresh.
        self.heard = ""
        self._last_typed = ""
        #: The card that was picked when typing began.
        self._typed_over: Card | None = None

    def opened(self) -> None:
        self.scene.style = self.host.palette.card_style

    def play(self, move: Move) -> None:
        """Make a move that is known to be legal."""
        raise NotImplementedError

    def begin_turn(self, view: View) -> None:
        self.picker = Picker(view)
        self.focus = card_spot(self.picker.playable[0])
        if self.editor and self.typing_a_move:
            self._preview(self.editor.text)

    @property
    def typing_a_move(self) -> bool:
        return self.editor is not None and self.editor.prompt == _MOVE

    def start_typing(self, key: str) -> bool:
        """Open the line for a move, if `key` begins one. Returns whether it does."""
        if key.lower() not in (*_KINDS, ":", "/"):
            return False
        self._typed_over = self.picker.card if self.picker else None
        self._edit_move(key.strip(":/"))
        return True

    def _edit_move(self, text: str) -> None:
        self.editor = Editor(_MOVE, self._typed, 300, text, self._preview, self._last_typed)

    def say(self, sentence: str, ink: str = "") -> None:
        """Answer with a sentence of the rules' or the bots'."""
        self.note = tinted(restyle(sentence, self.scene.style), self.scene.style, ink)

    def board(self, canvas: Canvas, with_log: bool = True) -> Board:
        if not self.picker:
            return Board(canvas, self.scene, with_log=with_log)
        return Board(canvas, self.scene, self.picker, self._pick, self._toggle, with_log)

    def key(self, key: str) -> bool:
        picker = self.picker
        if not picker:
            return False
        hand = sorted(picker.view.hand)
        kind = _KINDS.get(key.lower())
        self.note = ()
        if key in ("1", "2", "3", "4") and int(key) <= len(hand):
            self._pick(hand[int(key) - 1])
        elif kind and picker.card is not None and (picker.piles or kind == "trail"):
            self._choose(kind)
        elif key in ("tab", "shift+tab"):
            self._suggest(1 if key == "tab" else -1)
        elif key in ("escape", "backspace"):
            self.focus = card_spot(hand[0] if picker.card is None else picker.card)
            picker.clear()
        elif key == " " and (pile := self._pile_under_cursor()):
            picker.toggle(pile)
        else:
            return self.start_typing(key)
        return True

    def _piles(self) -> tuple[Pile, ...]:
        position = self.scene.position
        return position.table + position.bundles if position else ()

    def _pile_under_cursor(self) -> Pile | None:
        return next((pile for pile in self._piles() if spot_name(pile) == self.focus), None)

    def _pick(self, card: Card) -> None:
        picker = self.picker
        assert picker
        self.note = ()
        if picker.card == card:
            picker.clear()
            self.focus = card_spot(card)
            return
        picker.pick(card)
        usable = [pile for pile in self._piles() if pile in picker.reach]
        self.focus = spot_name(usable[0]) if usable else "trail"
        if picker.piles:
            self._offer()

    def _toggle(self, pile: Pile) -> None:
        picker = self.picker
        assert picker
        self.note = ()
        picker.toggle(pile)
        if pile in picker.piles:
            self._offer()

    def _offer(self) -> None:
        """Once the picks make a move, the cursor waits on its button."""
        if self.picker and (legal := self.picker.legal()):
            self.focus = _button_name(legal[0])

    def _suggest(self, step: int) -> None:
        picker = self.picker
        assert picker
        pointed = [card for card in picker.playable if card_spot(card) == self.focus]
        card = (pointed or picker.playable)[0] if picker.card is None else picker.card
        self.note = ()
        if move := picker.suggest(card, step):
            self.focus = _button_name(move)
        else:
            self._try(Move("trail", card))

    def show_move(self, move: Move) -> None:
        if self.picker:
            self.picker.show(move)
            self.focus = _button_name(move)

    def _choose(self, kind: str) -> None:
        moves = self.picker.moves(kind) if self.picker else []
        if not moves:
            self.say("Pick a card from your hand first.", "bad")
        elif len(moves) > 1:
            self.focus = _button_name(moves[0])
            self.say("These cards make more than one build. Choose its value.")
        else:
            self._try(moves[0])

    def _try(self, move: Move) -> None:
        if not self.picker:
            return
        try:
            self.picker.view.check(move)
        except IllegalMove as refusal:
            self.say(str(refusal), "bad")
        else:
            self.note = ()
            self.play(move)

    def _preview(self, text: str) -> None:
        self.note = ()
        if self.picker:
            try:
                self.picker.show(self.picker.view.parse(text))
            except MoveError:
                self.picker.clear()
                if self._typed_over is not None:
                    self.picker.pick(self._typed_over)

    def _completed(self, text: str) -> str:
        """T or B alone, with a card picked, means that card's takes or builds."""
        alone = self._typed_over is not None and text.lower() in ("t", "b")
        return f"{text} {self._typed_over}" if alone else text

    def _typed(self, text: str) -> None:
        if not text:
            return
        if not self.picker:
            return self._edit_move(text)
        self._last_typed = text = self._completed(text)
        try:
            self._try(self.picker.view.parse(text))
        except AmbiguousMove as doubt:
            if len(doubt.candidates) == 1 and not doubt.more:
                self.show_move(doubt.candidates[0])
            elif doubt.candidates:
                self.open(self._candidates(doubt))
            else:
                self.say(str(doubt), "bad")
        except MoveError as refusal:
            self.say(str(refusal), "bad")

    def _candidates(self, doubt: AmbiguousMove) -> Dialog:
        def choose(move: Move) -> None:
            self.dismiss()
            self._try(move)

        style = self.host.palette.face_style
        lines: list[Line] = [
            [Button(move.text(style), partial(choose, move), name=str(move))]
            for move in doubt.candidates
        ]
        if doubt.more:
            lines.append([Text("There are more. Name the cards to get another.", "quiet")])
        back = [Button("Back", self.dismiss, "Esc")]
        return Dialog("Which move?", lambda _: lines, lambda: back, self.dismiss)

    def move_buttons(self) -> list[Button]:
        picker = self.picker
        if not picker:
            return []
        legal = picker.legal()
        buttons = []
        for key, kind in _KINDS.items():
            moves = [move for move in legal if move.kind == kind]
            for move in moves:
                raises = any(pile.value not in (None, move.value) for pile in move.piles)
                verb = "Raise to" if raises and kind == "build" else kind.title()
                label = f"{verb} {move.value or ''}".strip()
                buttons.append(
                    Button(label, partial(self._try, move), key.upper(), _button_name(move))
                )
            if not moves and not (picker.bundles and kind == "build"):
                press = partial(self._choose, kind)
                buttons.append(Button(kind.title(), press, key.upper(), kind, ready=False))
        return [*buttons, Button("Moves", partial(self._suggest, 1), "Tab", aside=True)]

    def guidance(self) -> Line:
        if not self.picker:
            return ()
        ready = [move for move in self.picker.legal() if _button_name(move) == self.focus]
        return guidance(self.scene, self.picker, next(iter(ready), None), self._pile_under_cursor())

    def draw_controls(
        self, canvas: Canvas, region: Region, buttons: list[Button], otherwise: Line = ()
    ) -> None:
        """A message, which grows upwards if it must, over a row of buttons."""
        above, row = region.split_horizontal(-1)
        if self.editor:
            canvas.line(above.x, above.bottom - 1, self.editor.line(above.width), above.right)
            canvas.put(row.x, row.y, self._typing_help(self.editor), "quiet", row.right)
            return
        line = self.note or (() if self.dialog else self.guidance()) or otherwise
        needed = len(wrap(line, above.width))
        rows = min(needed, above.height + 3 * bool(self.note))
        # A dialog covers all but the last two rows.
        covered = bool(self.dialog) or rows > above.height + 2
        while buttons and (covered or width_of(spaced(buttons)) > row.width):
            keep_key(canvas, buttons.pop())
        canvas.centre(row, row.y, spaced(buttons))
        rows = min(rows, 2) if self.dialog else rows
        if self.heard and rows < 2:
            heard = Text(clip(self.heard, above.width), "chat")
            canvas.centre(above, above.bottom + covered - 2, [heard])
        message = Region(above.x, above.bottom + covered - rows, above.width, rows)
        canvas.fill(message, "screen")
        canvas.flow(message, line, centred=True)

    def _typing_help(self, editor: Editor) -> str:
        if not self.typing_a_move:
            return "Enter sends it. Esc goes back."
        if not self.picker:
            return "It is not your turn yet, but you can type your move now. Esc goes back."
        if self._typed_over is not None and self._completed(editor.text) != editor.text:
            kind, card = _KINDS[editor.text.lower()], self._typed_over.text(self.scene.style)
            return f"Enter shows what {card} can {kind}. Or type a whole move. Esc goes back."
        return "Like take 9H 5S 4D, build 8 6S 2D or trail KD: your card first. Esc goes back."


def _button_name(move: Move) -> str:
    return f"{move.kind} {move.value or ''}".strip()
