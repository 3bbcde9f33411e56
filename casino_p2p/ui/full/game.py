"""The page of one sitting: the lobby, then the game and any that follow it."""

import time
from functools import partial

from textual.geometry import Region

from casino_p2p import events
from casino_p2p.rules import Move
from casino_p2p.ui.wording import listed

from . import sheets
from .board import fairness, progress
from .canvas import Canvas
from .choosing import Choosing
from .editor import Editor
from .form import Dialog, draw_title, reading
from .lobby import Lobby, join_lines
from .pacer import PAUSE, Pacer
from .text import Button, Line, Text, tinted

# The bell is for someone who has had time to look away.
_BELL_AFTER = 6.0
# With nobody at the keys, a score sheet stays up for this many pauses.
_SHEET_PAUSES = 6


class GamePage(Choosing):
    def __init__(self, ask: events.Ask, pause: float = PAUSE) -> None:
        super().__init__()
        self.ask, self.pause = ask, pause
        self.pacer = Pacer(self._show, lambda *timing: self.host.later(*timing), pause)
        self.lobby = Lobby(self)
        #: How to leave the table once the screen has gone.
        self.resigning = False
        self.ending: events.Ending | None = None
        self._sheet: Dialog | None = None
        self._active_at = time.monotonic()

    def tell(self, event: events.Event) -> None:
        self.scene.style = self.host.palette.card_style
        self.pacer.add(event)

    def table_closed(self, ending: events.Ending) -> None:
        """What is left to show stays up, unless there is no result to read."""
        self.ending = ending
        if ending.outcome == "unfinished" and not self.scene.stopped:
            self.host.close()
        elif not self.pacer.waiting and not self._sheet:
            self._open_sheet()

    def _show(self, event: events.Event) -> None:
        scene = self.scene
        newest = scene.log[-1] if scene.log else None
        scene.learn(event)
        if scene.view is None and self.picker:
            self.picker = None
            if self.editor and self.editor.prompt == "Move:":
                self.editor = None
        match event:
            case events.Started():
                self.dialog = self._sheet = self.focus = None
                self.note = ()
            case events.MyTurn() if scene.view:
                self.begin_turn(scene.view)
                if self.host.palette.look.bell and time.monotonic() > self._active_at + _BELL_AFTER:
                    self.host.bell()
            case events.Refused():
                self.note = [Text(event.reason, "bad")]
            case events.DealEnded() if not event.past or scene.winners:
                self.pacer.held = True
                self._open_sheet()
            case events.GameEnded() | events.Cheated() | events.Left(resigned=True):
                self._open_sheet()
            case events.Said() | events.Notice() | events.Offered() | events.Left():
                if not event.past and scene.log and scene.log[-1] is not newest:
                    self.note = scene.log[-1]
            case events.Moved() | events.Waiting() | events.LinkChanged() if not self.dialog:
                self.note = ()

    def play(self, move: Move) -> None:
        self.picker = None
        self.pacer.hurry()
        self.ask(events.Play(move))

    def intercept(self) -> bool:
        self._active_at = time.monotonic()
        if self.editor or self.dialog or not self.pacer.waiting:
            return False
        self.pacer.skip()
        # A key pressed to hurry the moves must not also dismiss the sheet that follows them.
        return self.dialog is not None

    def key(self, key: str) -> bool:
        if self.scene.lobby:
            self.note = ()
            return self.lobby.key(key)
        return super().key(key)

    def scroll(self, rows: int) -> None:
        self.lobby.scroll(rows)

    def draw(self, canvas: Canvas) -> None:
        scene, width = self.scene, canvas.width
        body = Region(0, 1, width, canvas.height - 5)
        message = Region(1, canvas.height - 3, width - 2, 2)
        if not scene.started:
            draw_title(canvas, [Text("Casino", "strong")], self._keys())
            self.lobby.draw_in(canvas, body.grow((0, 0, 2, 0)))
            self.draw_message(canvas, message.translate((0, 1)))
            return
        draw_title(canvas, progress(scene), self._keys())
        table = self.board(canvas).draw(body)
        self.draw_buttons(canvas, Region(0, body.bottom, table.width, 1), self._buttons())
        if table.width < width:
            message = Region(1, message.y, table.width - 2, 2)
        self.draw_message(canvas, message, () if self.dialog else self._status())
        last = Region(0, canvas.height - 1, width, 1)
        canvas.fill(last, "bar")
        canvas.centre(last, last.y, fairness(scene, width))

    def _keys(self) -> list[Button]:
        scene = self.scene
        keys = [("Score", self._score, "S")] if scene.started else []
        keys += [("Log", self._log, "L")]
        if scene.seat is not None and not self.ending:
            keys += [("Chat", self._chat, "C")]
        keys += [("Quit", self._quit, "Q"), ("Help", self._help, "?")]
        return [Button(*key, aside=True) for key in keys]

    def _buttons(self) -> list[Button]:
        buttons = self.move_buttons()
        if self.picker and self.scene.hints:
            buttons.append(Button("Hint", self._hint, "H", aside=True))
        if self._can_go_on and not self.dialog:
            buttons.append(Button("Go on without them", self._go_on, "G", aside=True))
        return buttons

    def _status(self) -> Line:
        scene = self.scene
        line: list[Text] = []
        if scene.waiting:
            name, wait = scene.players[scene.waiting.seat].name, scene.waiting.seconds
            why = "" if scene.waiting.reachable else ", who cannot be reached"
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
        if isinstance(self.top, Dialog) and self.top.title == "Leave the game?":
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
        self.open(Dialog("Leave the game?", lambda _: lines, lambda: buttons, self.dismiss))

    def interrupt(self) -> None:
        if isinstance(self.top, Dialog) and self.top.title == "Leave the game?":
            self.host.close()
        else:
            self._quit()

    def _resign(self) -> None:
        self.resigning = True
        self.host.close()

    @property
    def _open_table(self) -> bool:
        return self.host.palette.look.stays and not self.ending and self.scene.seat is not None

    @property
    def _played_out(self) -> bool:
        scene = self.scene
        return bool(scene.winners) and not (scene.ended and scene.ended.forfeit)

    @property
    def _can_go_on(self) -> bool:
        return self._open_table and bool(self.scene.absent) and not self._played_out

    def _go_on(self) -> None:
        def buttons() -> list[Button]:
            return [Button("Keep waiting", self.dismiss, "Esc"), *self._ways_on()]

        def body(_: int) -> list[Line]:
            return self._account() if self.scene.absent else [["Everybody is here again."]]

        self.open(Dialog("Go on without them?", body, buttons, self.dismiss))

    def _account(self) -> list[Line]:
        return [*sheets.account(self.scene), *self._offers()]

    def _offers(self) -> list[Line]:
        return [[Text(self.scene.offer(each), "accent")] for each in self.scene.offers.values()]

    def _ways_on(self) -> list[Button]:
        scene = self.scene
        if not self._can_go_on:
            return []
        ways = [Button("Go on with a bot", partial(self.ask, events.CarryOn(bots=True)), "B")]
        if len(scene.players) - len(scene.absent) > 1 and not (scene.rules and scene.rules.teams):
            ways.append(Button("Go on without", partial(self.ask, events.CarryOn(bots=False)), "W"))
        return ways

    def _open_sheet(self) -> None:
        """The score sheet, or the account of a game that stopped. It lies under other dialogs."""
        scene = self.scene
        if scene.cheated:
            title = "A cheat was caught"
        elif scene.winners:
            title = sheets.verdict(scene)
        else:
            title = "The game has stopped" if scene.stopped else f"Deal {len(scene.results)}"
        sheet = Dialog(title, self._sheet_body, self._sheet_buttons, self._next_deal)
        keep = None if scene.stopped else self._sheet.dialog if self._sheet else self.dialog
        sheet.dialog, self.dialog, self._sheet, self.note = keep, sheet, sheet, ()
        look = self.host.palette.look
        if look.hands_off:
            self.host.later(self.pause * _SHEET_PAUSES, partial(self._sheet_read, sheet))

    def _sheet_read(self, sheet: Dialog) -> None:
        if self._sheet is not sheet:
            return
        if not (self.scene.stopped or self.scene.winners):
            self._next_deal()
        elif self.ending:
            self.host.close()
        elif not self.host.palette.look.stays:
            self.host.later(1, partial(self._sheet_read, sheet))

    def _sheet_body(self, width: int) -> list[Line]:
        scene = self.scene
        if not scene.rules or not scene.results or (scene.stopped and not self._played_out):
            return self._account()
        lines = sheets.score_sheet(scene, scene.rules, scene.results[-1], width)
        if scene.cheated:
            return [*sheets.account(scene), [], *lines]
        if scene.latest:
            last = f"Last play: {scene.words.move(*scene.latest)}"
            lines.append(tinted(last, scene.style, "quiet"))
        gone = [[f"{scene.players[seat].name} has left."] for seat in scene.left]
        news = [*gone, *self._offers()]
        return [*lines, *news]

    def _sheet_buttons(self) -> list[Button]:
        scene = self.scene
        if not scene.stopped and not scene.winners:
            return [Button("Next deal", self._next_deal)]
        buttons = self._ways_on()
        if self._open_table and self._played_out and not scene.left and not scene.cheated:
            asked = scene.seat in scene.offers
            press = partial(self.ask, events.Rematch())
            buttons.append(Button("Rematch", press, "R", ready=not asked))
        return [*buttons, Button("Leave", self.host.close, "Q")]

    def _next_deal(self) -> None:
        if self._sheet and not self.scene.stopped and not self.scene.winners:
            self.dialog, self._sheet, self.note = self._sheet.dialog, None, ()
            self.pacer.release()
