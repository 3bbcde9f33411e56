"""The page of one sitting: the lobby, then the game and any that follow it."""

import time
from functools import cache, partial
from itertools import accumulate, takewhile

from textual.geometry import Region

from casino_p2p import events
from casino_p2p.bots import Hint, hint
from casino_p2p.rules import Move
from casino_p2p.ui import words
from casino_p2p.ui.look import BELL_AFTER_SECONDS, SLIP_SECONDS
from casino_p2p.ui.wording import join_lines

from . import sheets
from .board import fairness, progress
from .canvas import Canvas
from .countdown import Countdown
from .interlude import Interlude
from .leaving import Leaving
from .lobby import Lobby
from .pacer import PAUSE, Pacer
from .page import Prompt, Timer
from .scene import LOG_LINES
from .text import Button, Line, Text, width_of, wrap_all
from .typed_moves import TypedMoves

_CHAT_SECONDS = 20
_BOT_SECONDS = 5
# So much of the log can be wrapped with no wait.
_LOG_CELLS = 100_000


class GamePage(TypedMoves):
    home = "start"

    def __init__(self, ask: events.Ask, pause: float = PAUSE) -> None:
        super().__init__()
        self.ask = ask
        self.pacer = Pacer(self._show, lambda *timing: self.host.later(*timing), pause)
        self.lobby, self.interlude = Lobby(self, ask), Interlude(self, ask, self.pacer)
        self.leaving = Leaving(self, self.interlude)
        self.countdown = Countdown(self)
        self._active_at = time.monotonic()
        self._chat_timer: Timer | None = None
        self._bot_timer: Timer | None = None

    def tell(self, event: events.Event) -> None:
        self.pacer.add(event)

    def overhear(self, lines: list[str]) -> None:
        """Log what a bot program wrote to standard error."""
        self.scene.log.extend(
            [Text(f"stderr: {line[:200]}", "quiet")] for line in lines[-LOG_LINES:]
        )

    def table_closed(self, ending: events.Ending) -> None:
        """What is left to show stays up, unless there is no result to read."""
        self.interlude.closed = True
        if ending.outcome == "unfinished" and not self.scene.stopped:
            self.host.close()
        elif not self.pacer.waiting and not self.interlude.sheet:
            self.interlude.open_sheet()

    def _show(self, event: events.Event) -> None:
        scene = self.scene
        new_lobby = isinstance(event, events.Lobby) and not scene.lobby
        new_table = new_lobby or isinstance(event, events.Started)
        was_open = scene.view is not None
        scene.learn(event)
        self.interlude.update()
        if isinstance(event, events.Status):
            self.countdown.update()
        if scene.calls_for_us(event):
            self.host.recall()  # A replay would hide the reason.
            self._ring()
        if scene.view is None:
            self.picker = None
            if scene.shared and was_open:
                self.forget_typing()
        if new_table:
            self.host.recall()
            self.interlude.sheet = self.focus = None
            self.dialogs, self.note = [], ()
            # A game that comes back follows a notice, which says why.
            self.heard = self.heard if event.past else ()
        if isinstance(event, events.Lobby) and event != scene.lobby_before:
            self.note = ()  # What was refused may now be possible.
        if isinstance(event, events.Round | events.Drew | events.Moved):
            self._await_my_bot(0)
        match event:
            case events.MyTurn() if scene.view or scene.covered:
                if scene.view:
                    self.begin_turn(scene.view)
                if time.monotonic() > self._active_at + BELL_AFTER_SECONDS:
                    self._ring()
            case events.Nudged():
                self._hear(scene.news)
            case events.Refused():
                self.note = [Text(event.reason, "bad")]
            case events.DealEnded() if not event.past or scene.played_out:
                self.pacer.held = True
                self.interlude.open_sheet()
            case events.GameEnded() | events.Cheated() | events.Left(resigned=True):
                self.interlude.open_sheet()
            case events.Said() | events.Notice() | events.Status() | events.Left() | events.Lobby():
                if scene.news and not event.past:
                    self._hear(scene.news)
            case events.Moved() | events.Waiting() if not self.picker and not event.past:
                self.note = ()

    def _ring(self) -> None:
        if self.host.palette.look.bell:
            self.host.bell()

    def _uncover(self) -> None:
        self.scene.uncover()
        if self.scene.view:
            self.forget_typing()
            self.begin_turn(self.scene.view)

    def _await_my_bot(self, seconds: int) -> None:
        """The table counts the wait for other machines only."""
        scene, seat = self.scene, self.scene.turn
        if self._bot_timer:
            self._bot_timer.stop()
        if seat is not None and scene.shares_my_machine(seat) and not (scene.view or scene.covered):
            if seconds and not self.pacer.waiting:
                scene.learn(events.Waiting(seat, seconds, reachable=True))
            again = partial(self._await_my_bot, seconds + _BOT_SECONDS)
            self._bot_timer = self.host.later(_BOT_SECONDS, again)

    def _hear(self, line: Line) -> None:
        if self._chat_timer:
            self._chat_timer.stop()
        self.heard = line
        self._chat_timer = self.host.later(_CHAT_SECONDS, partial(setattr, self, "heard", ()))

    def play(self, move: Move) -> None:
        self.picker = None
        self.pacer.hurry()
        self.ask(events.Play(move))

    def intercept(self, key: str) -> bool:
        before, self._active_at = self._active_at, time.monotonic()
        if self.prompt or self.dialog:
            return False
        if not self.pacer.waiting:
            slip = self._active_at < before + SLIP_SECONDS and key in ("enter", " ", "click")
            return slip and self.scene.covered is not None
        self.pacer.skip()
        # A key pressed to hurry the moves must not also dismiss the sheet, or start to play a card.
        return self.dialog is not None or key in ("enter", " ")

    @property
    def may_type(self) -> bool:
        # Out of turn too, or `take 9C 5S` would be sent as chat from the C on.
        seated = self.scene.started and not self.host.palette.look.hands_off
        return seated and not self.interlude.over

    def use(self, button: Button) -> None:
        if self.scene.lobby:
            self.note = ()
        super().use(button)

    def draw(self, canvas: Canvas) -> None:
        scene, width = self.scene, canvas.width
        if not scene.started:
            canvas.title([Text("Casino", "strong")], self._keys())
            self.lobby.draw_in(canvas, Region(0, 1, width, canvas.height - 3))
            below = int(not self.prompt and not self.dialog)
            self.draw_controls(canvas, Region(1, canvas.height - 3 + below, width - 2, 3), [])
            return
        canvas.title(progress(scene), self._keys())
        if not self.dialog:
            air = canvas.height >= 30
            body = Region(0, 1, width, canvas.height - 5 - air)
            width, top = self.board(canvas).draw(body).width, body.bottom
        else:
            top = canvas.height - 4
        self.draw_controls(canvas, Region(1, top, width - 2, 3), self._buttons(), self._status())
        last = Region(0, canvas.height - 1, width, 1)
        if scene.status.warnings:
            self.countdown.draw(canvas, last)
        else:
            canvas.centre(last, last.y, fairness(scene, last.width))

    def guidance(self) -> Line:
        line, scene = super().guidance(), self.scene
        if wish := scene.unanswered:
            return [Text(scene.words.calling_off(wish), "accent"), " Press\xa0O to answer."]
        if not self.picker or self.picker.card is not None or self.picker.piles:
            return line
        for plan in scene.offers(scene.status):
            if self.picker.view.seat in plan.without:
                return [Text(scene.words.offer(plan), "bad"), " It is not too late to move."]
        if not scene.results and scene.viewpoint not in scene.last_moves:
            offer = ", and H suggests a move" * scene.may_hint
            return [
                *line,
                Text(f" New\xa0to\xa0Casino?\xa0Press\xa0? for the rules{offer}.", "quiet"),
            ]
        return line

    def _keys(self) -> list[Button]:
        scene = self.scene
        keys = [("Score", self._score, "S")] if scene.started else []
        keys += [("Log", self._log, "L")]
        if "say" in scene.status.allowed and scene.in_company and not self.interlude.closed:
            keys += [("Chat", self._chat, "C")]
        keys += [("Quit", self.quit, "Q"), ("Help", self._help, "?")]
        return [Button(*key, aside=True) for key in keys]

    def _buttons(self) -> list[Button]:
        if self.dialog:
            return []
        scene, buttons = self.scene, self.move_buttons()
        if covered := scene.covered:
            name = scene.short_name(covered.seat, 20)
            buttons.append(Button(f"Show {name}'s hand", self._uncover, "Y"))
        if self.picker and scene.may_hint:
            buttons.append(Button("Hint", self._hint, "H", aside=True))
        if "nudge" in scene.status.allowed and scene.turn not in (None, *scene.people):
            buttons.append(Button("Nudge", partial(self.ask, events.Nudge()), "!", aside=True))
        if "lobby" in scene.status.allowed:
            buttons.append(Button("Call off", self.interlude.offer_to_call_off, "O", aside=True))
        if self.interlude.ways_on():
            buttons.append(Button("Carry on", self.interlude.offer_to_carry_on, "G", aside=True))
        return buttons

    def _status(self) -> Line:
        scene = self.scene
        if self.picker:
            return [Text("Your turn.", "accent")]
        if self.interlude.sheet:
            return ()
        if scene.covered:
            return [Text(scene.words.ready(scene.covered.seat), "accent")]
        line: list[Text] = []
        if scene.waiting:
            line.append(Text(scene.words.waiting(scene.waiting), "accent"))
            line.append(Text(" Press Q to leave.", "quiet"))
        elif scene.turn is not None and scene.turn != scene.me:
            line.append(Text(f"{scene.players[scene.turn].name}'s turn.", "quiet"))
        elif scene.turn is None and not scene.stopped:
            line.append(Text("Shuffling…" if scene.scored else "Dealing…", "quiet"))
        if scene.listening and scene.listening.resumed and scene.status.absent:
            for command, _ in join_lines(scene.listening)[:1]:
                line.append(Text(f" If they cannot find you, they type: {command}"))
        elif scene.game and scene.game.follows and not scene.moves_checked:
            line.append(Text(f" {scene.words.following(scene.game.follows)}"))
        return line

    def _hint(self) -> None:
        picker = self.picker
        if not picker:
            return

        def show(advice: Hint) -> None:
            if self.picker is picker:
                self.show_move(advice.move)
                self.say(f"Hint: {advice.move}. {advice.reason} {advice.comparison}".strip())

        self.say("Thinking…", "quiet")
        self.host.in_thread(partial(hint, picker.view), show)

    def _chat(self) -> None:
        def send(text: str) -> None:
            if text:
                self.obey(f"say {text}")

        self.prompt = Prompt("Say:", send, events.MAX_CHAT)
        if self.scene.shared:
            name = self.scene.names[self.scene.people[-1]]
            self.prompt.help = lambda: f"Enter sends it. Begin with {name}: to speak as {name}."

    def _score(self) -> None:
        self.read("Score", partial(sheets.standings, self.scene))

    def _log(self) -> None:
        log = self.scene.log
        sizes = accumulate(map(width_of, reversed(log)))
        fitting = len(list(takewhile(lambda size: size <= _LOG_CELLS, sizes)))
        lines = list(log)[-fitting:] or [["Nothing has happened yet."]]
        self.read("Log", cache(lambda width: wrap_all(lines, width)), at_end=True)

    def _help(self) -> None:
        lines = sheets.help_text(self.scene) if self.scene.started else self.lobby.help()
        self.read("Keys and rules", lambda _: lines)

    def obey(self, text: str) -> bool:
        try:
            command = words.table_command(text, self.scene)
        except words.BadCommand as error:
            self.note = [Text(str(error), "bad")]
            return True
        if isinstance(command, events.CarryOn) and self.scene.may_carry_on:
            self.interlude.offer_to_carry_on()  # Nobody agrees to a plan that they have not seen.
        elif command:
            self.ask(command)
        return command is not None or super().obey(text)

    def quit(self) -> None:
        self.leaving.quit()

    def interrupt(self) -> None:
        self.leaving.interrupt()

    def suspend(self) -> None:
        self.leaving.suspend()
