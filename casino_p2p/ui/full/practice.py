"""A position from a replay, played again against the bot to the end of its deal."""

import asyncio
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult

from casino_p2p import bots, events
from casino_p2p.history.practice import Practice
from casino_p2p.history.replay import Replay
from casino_p2p.history.review import Judged
from casino_p2p.rules import DealResult, Move

from .dialogs import Dialog
from .keys import Key, bind
from .pacer import PAUSE
from .picker import Picker
from .replay_state import scene_at
from .score import SheetView, deal_sheet
from .status_lines import progress
from .text import inked
from .threads import in_thread
from .typed_move import TypedMoveScreen
from .widgets import Action

_LEVEL, _THINK = "hard", 0.3
_NOTHING_COUNTS = "Practice is saved nowhere, and counts for nothing."


class PracticeScreen(TypedMoveScreen):
    """The hard bot plays every other seat."""

    BINDINGS = [bind("g", "again")]
    practice: Practice

    def __init__(self, replay: Replay, mistake: Judged) -> None:
        super().__init__()
        self._replay, self._mistake = replay, mistake
        self._rng = random.Random()

    def on_mount(self) -> None:
        self.action_again()

    def action_again(self) -> None:
        self.workers.cancel_node(self)
        self.app.close_above(self)
        step = self._mistake.choice.step
        self.practice = Practice(self._replay, step, self._rng)
        name = self._mistake.choice.names[self.practice.seat]
        self.scene = scene_at(self._replay, step - 1, name, self.app.palette.card_style)
        self.scene.open_hands = {}
        self.scene.players = tuple(
            replace(each, bot=each.name != name, machine=self.practice.seat)
            for each in self.scene.players
        )
        self._go_on()
        self.say(f"Try again: the {_LEVEL} bot plays the others. {_NOTHING_COUNTS}", "accent")

    def play(self, move: Move) -> None:
        for event in self.practice.play(move):
            self.scene.apply(event)
        self._go_on()

    def _go_on(self) -> None:
        view = self.practice.view
        if view and view.seat == self.practice.seat:
            self.scene.apply(events.MyTurn(view))
            self.begin_turn(view)
        else:
            self.picker = None
            self._after_a_pause()

    @work
    async def _after_a_pause(self) -> None:
        await asyncio.sleep(PAUSE)
        if view := self.practice.view:
            self.play(await in_thread(partial(bots.choose, view, _LEVEL, self._rng, _THINK)))
        elif self.practice.result:
            self.app.close_above(self)
            self.app.show(PracticeResult(self, self.practice.result))
        self.app.update_views()

    def action_hint(self) -> None:
        picker, first = self.picker, self._mistake.choice.view
        if picker and first and picker.view.position == first.position:
            mistake = self._mistake
            self.show_hint(bots.Hint(mistake.best, mistake.reason, "", mistake.alternatives))
        elif picker:
            self.say("Thinking…", "quiet")
            self._find_hint(picker)

    @work(group="hint", exclusive=True, description="hint")
    async def _find_hint(self, picker: Picker) -> None:
        advice = await in_thread(partial(bots.hint, picker.view))
        if self.picker is picker:
            self.show_hint(advice)
            self.app.update_views()

    def titles(self) -> list[Text]:
        return progress(self.scene, ("Practice", "accent"))

    def title_keys(self) -> list[Key]:
        return [Key("G", "Again", "again"), Key("Q", "Back", "quit"), Key("?", "Help", "help")]

    def keys(self) -> list[Key]:
        return [*super().keys(), Key("H", "Hint", "hint")] if self.picker else []

    def message(self) -> Text:
        if self.picker or self.scene.turn is None:
            return super().message()
        return inked(f"{self.scene.players[self.scene.turn].name}'s turn.", "quiet")


class PracticeResult(Dialog):
    """The score sheet of the practice, beside what happened in the game."""

    BINDINGS = [bind("g", "title_key('G')")]

    def __init__(self, table: PracticeScreen, result: DealResult) -> None:
        super().__init__("Practice")
        self._table, self._result = table, result

    def contents(self) -> ComposeResult:
        self._sheet = SheetView()
        yield self._sheet

    def buttons(self) -> Sequence[Action]:
        back = Action("Back", self.action_close, "Esc")
        return [back, Action("Again", self._table.action_again, "G")]

    def action_close(self) -> None:
        self._table.action_close()

    def update_view(self) -> None:
        super().update_view()
        scene, practice = self._table.scene, self._table.practice
        rules = practice.position.rules
        sheet = deal_sheet(scene, rules, self._result, self.inner_width)
        sheet.above.insert(0, inked(_NOTHING_COUNTS, "quiet"))
        if practice.real:
            template = "Cards this time: {now}. In the game: {then}."
            if rules.scores_points:
                template = "Points this time: {now}. In the game: {then}."
            now = scene.words.by_side(rules, self._result.points)
            then = scene.words.by_side(rules, practice.real.points)
            sheet.above.insert(0, inked(template.format(now=now, then=then), "accent"))
        self._sheet.show(sheet)
