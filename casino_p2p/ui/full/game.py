"""The page of one sitting: the lobby, then the game and any that follow it."""

import time
from functools import partial

from textual.geometry import Region

from casino_p2p import events
from casino_p2p.rules import Move
from casino_p2p.ui.lobby_news import join_lines
from casino_p2p.ui.wording import listed

from . import sheets
from .board import fairness, progress
from .canvas import Canvas
from .choosing import Choosing
from .editor import Editor
from .form import Dialog, draw_title, reading
from .interlude import Interlude
from .lobby import Lobby
from .pacer import PAUSE, Pacer
from .page import Timer
from .text import Button, Line, Text

# The bell is for someone who has had time to look away.
_BELL_AFTER = 6.0
_CHAT_SECONDS = 20
# Nobody is offered to go on without a player who is only thinking, until this long has passed.
_PATIENCE = 30
_LEAVING = "Leave the game?"


class GamePage(Choosing):
    home = "start"

    def __init__(self, ask: events.Ask, pause: float = PAUSE) -> None:
        super().__init__()
        self.ask, self.pause = ask, pause
        self.pacer = Pacer(self._show, lambda *timing: self.host.later(*timing), pause)
        self.lobby, self.interlude = Lobby(self), Interlude(self)
        #: How to leave the table once the screen has gone.
        self.resigning = False
        self.ending: events.Ending | None = None
        self._active_at = time.monotonic()
        self._chat_timer: Timer | None = None

    def tell(self, event: events.Event) -> None:
        self.scene.style = self.host.palette.card_style
        self.pacer.add(event)

    def table_closed(self, ending: events.Ending) -> None:
        """What is left to show stays up, unless there is no result to read."""
        self.ending = ending
        if ending.outcome == "unfinished" and not self.scene.stopped:
            self.host.close()
        elif not self.pacer.waiting and not self.interlude.sheet:
            self.interlude.open_sheet()

    def _show(self, event: events.Event) -> None:
        scene = self.scene
        newest = scene.log[-1] if scene.log else None
        scene.learn(event)
        if scene.view is None and self.picker:
            self.picker = None
        if self.typing_a_move and (scene.stopped or isinstance(event, events.DealEnded)):
            self.editor = None
        match event:
            case events.Started():
                self.dialog = self.interlude.sheet = self.focus = None
                self.note = ()
            case events.MyTurn() if scene.view:
                self.begin_turn(scene.view)
                if self.host.palette.look.bell and time.monotonic() > self._active_at + _BELL_AFTER:
                    self.host.bell()
            case events.Refused():
                self.note = [Text(event.reason, "bad")]
            case events.DealEnded() if not event.past or scene.winners:
                self.pacer.held = True
                self.interlude.open_sheet()
            case events.GameEnded() | events.Cheated() | events.Left(resigned=True):
                self.interlude.open_sheet()
            case events.Said() if not event.past:
                self._hear(scene.chat(event))
            case events.Offered() | events.Left() if scene.stopped:
                pass  # The sheet says it.
            case events.Notice() | events.Offered() | events.Left():
                if not event.past and scene.log and scene.log[-1] is not newest:
                    self.note = scene.log[-1]
            case events.Moved() | events.Waiting() | events.LinkChanged() if not self.picker:
                self.note = ()

    def _hear(self, line: str) -> None:
        if self._chat_timer:
            self._chat_timer.cancel()
        self.heard = line
        self._chat_timer = self.host.later(_CHAT_SECONDS, partial(setattr, self, "heard", ""))

    def play(self, move: Move) -> None:
        self.picker = None
        self.pacer.hurry()
        self.ask(events.Play(move))

    def intercept(self, key: str) -> bool:
        self._active_at = time.monotonic()
        if self.editor or self.dialog or not self.pacer.waiting:
            return False
        self.pacer.skip()
        # A key pressed to hurry the moves must not also dismiss the sheet, or start to play a card.
        return self.dialog is not None or key in ("enter", " ")

    def key(self, key: str) -> bool:
        if self.scene.lobby:
            self.note = ()
            return self.lobby.key(key)
        if self.picker:
            return super().key(key)
        # Were it not taken as a move, `take 9C 5S` out of turn would be sent as chat from the C on.
        playing = self.scene.started and not self.host.palette.look.hands_off
        return playing and self.start_typing(key)

    def scroll(self, rows: int) -> None:
        self.lobby.scroll(rows)

    def draw(self, canvas: Canvas) -> None:
        scene, width = self.scene, canvas.width
        if not scene.started:
            draw_title(canvas, [Text("Casino", "strong")], self._keys())
            self.lobby.draw_in(canvas, Region(0, 1, width, canvas.height - 3))
            below = int(not self.editor and not self.dialog)
            self.draw_controls(canvas, Region(1, canvas.height - 3 + below, width - 2, 3), [])
            return
        draw_title(canvas, progress(scene), self._keys())
        if not self.dialog:
            air = canvas.height >= 30
            body = Region(0, 1, width, canvas.height - 5 - air)
            width, top = self.board(canvas).draw(body).width, body.bottom
        else:
            top = canvas.height - 4
        self.draw_controls(canvas, Region(1, top, width - 2, 3), self._buttons(), self._status())
        last = Region(0, canvas.height - 1, width, 1)
        canvas.centre(last, last.y, fairness(scene, last.width))

    def guidance(self) -> Line:
        line, scene = super().guidance(), self.scene
        first_turn = not scene.results and scene.seat not in scene.last_moves
        if self.picker and self.picker.card is None and not self.picker.piles and first_turn:
            hint = ", and H suggests a move" * scene.hints
            return [
                *line,
                Text(f" New\xa0to\xa0Casino?\xa0Press\xa0? for the rules{hint}.", "quiet"),
            ]
        return line

    def _keys(self) -> list[Button]:
        scene = self.scene
        keys = [("Score", self._score, "S")] if scene.started else []
        keys += [("Log", self._log, "L")]
        if scene.started and scene.seat is not None and not (self.ending or scene.alone):
            keys += [("Chat", self._chat, "C")]
        keys += [("Quit", self._quit, "Q"), ("Help", self._help, "?")]
        return [Button(*key, aside=True) for key in keys]

    def _buttons(self) -> list[Button]:
        if self.dialog:
            return []
        buttons = self.move_buttons()
        if self.picker and self.scene.hints:
            buttons.append(Button("Hint", self._hint, "H", aside=True))
        scene = self.scene
        thinking = scene.waiting and scene.waiting.seconds < _PATIENCE
        in_doubt = scene.left or scene.unreachable or scene.offers
        if self.interlude.can_go_on and (in_doubt or not thinking):
            go_on = self.interlude.offer_to_go_on
            buttons.append(Button("Go on without them", go_on, "G", aside=True))
        return buttons

    def _status(self) -> Line:
        scene = self.scene
        if self.picker:
            return [Text("Your turn.", "accent")]
        if self.interlude.sheet:
            return ()
        line: list[Text] = []
        if scene.waiting:
            name, wait = scene.players[scene.waiting.seat].name, scene.waiting.seconds
            why = "" if scene.waiting.reachable else ", who is offline"
            line.append(Text(f"Waiting for {name}{why}: {sheets.duration(wait)}.", "accent"))
        elif scene.turn is not None and scene.turn != scene.seat:
            line.append(Text(f"{scene.players[scene.turn].name}'s turn.", "quiet"))
        elif scene.turn is None and not scene.stopped:
            line.append(Text("Shuffling…" if scene.scored else "Dealing…", "quiet"))
        if scene.listening and scene.listening.resumed and scene.absent:
            for command, _ in join_lines(scene.listening)[:1]:
                line.append(Text(f" If they cannot find you, they type: {command}"))
        elif scene.follows and not scene.results and not scene.last_moves:
            who, deal = listed(scene.follows.left), scene.follows.void_deal
            line.append(Text(f" Going on without {who}; the old deal {deal} is void."))
        return line

    def _hint(self) -> None:
        picker = self.picker
        if not picker:
            return

        def think() -> tuple[Move, str]:
            from casino_p2p.bots import hint

            found = hint(picker.view)
            return found.move, found.reason

        def show(found: tuple[Move, str]) -> None:
            if self.picker is picker:
                self.show_move(found[0])
                self.say(f"Hint: {found[0]}. {found[1]}")

        self.say("Thinking…", "quiet")
        self.host.in_thread(think, show)

    def _chat(self) -> None:
        def send(text: str) -> None:
            if text:
                self.ask(events.Say(text))

        self.editor = Editor("Say:", send, events.MAX_CHAT)

    def _score(self) -> None:
        reading(self, "Score", partial(sheets.standings, self.scene))

    def _log(self) -> None:
        lines = list(self.scene.log) or [["Nothing has happened yet."]]
        reading(self, "Log", lambda _: lines).scroll(1_000_000)

    def _help(self) -> None:
        scene = self.scene
        lines = sheets.help_text(scene) if scene.started else self.lobby.help()
        reading(self, "Keys and rules", lambda _: lines)

    def _quit(self) -> None:
        scene = self.scene
        if self._asked_to_leave:
            return
        if not scene.started or scene.stopped or scene.winners or scene.seat is None or self.ending:
            self.host.close()
            return
        lines: list[Line] = [
            [Text("Adjourn", "strong"), " keeps the game. Come back to it with casino resume."],
            [Text("Resign", "strong"), " gives it up for good."],
        ]
        buttons = [
            Button("Adjourn", self.host.close, "A"),
            Button("Resign", self._resign, "R"),
            Button("Keep playing", self.dismiss, "Esc"),
        ]
        self.open(Dialog(_LEAVING, lambda _: lines, lambda: buttons, self.dismiss))

    @property
    def _asked_to_leave(self) -> bool:
        return isinstance(self.top, Dialog) and self.top.title == _LEAVING

    def interrupt(self) -> None:
        if self._asked_to_leave:
            self.host.close()
        else:
            self._quit()

    def _resign(self) -> None:
        self.resigning = True
        self.host.close()
