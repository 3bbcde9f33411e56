"""The dialogs that interrupt play: the score sheet, a game's end, and going on without a seat."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from casino_p2p import events

from . import sheets
from .form import Dialog
from .text import Button, Line, Text

if TYPE_CHECKING:
    from .game import GamePage

# With nobody at the keys, a score sheet stays up for this many pauses.
_SHEET_PAUSES = 6


class Interlude:
    def __init__(self, page: GamePage) -> None:
        self.page, self.scene = page, page.scene
        self.sheet: Dialog | None = None

    def open_sheet(self) -> None:
        """The score sheet, or the account of a game that stopped. It lies under other dialogs."""
        page, scene = self.page, self.scene
        if scene.cheated:
            title = "A cheat was caught"
        elif scene.winners:
            title = "Game over"
        else:
            title = "The game has stopped" if scene.stopped else f"Deal {len(scene.results)}"
        sheet = Dialog(title, self._body, self._buttons, self._next_deal)
        keep = None if scene.stopped else self.sheet.dialog if self.sheet else page.dialog
        sheet.dialog, page.dialog, self.sheet, page.note = keep, sheet, sheet, ()
        if page.host.palette.look.hands_off:
            page.host.later(page.pause * _SHEET_PAUSES, partial(self._read, sheet))

    def _read(self, sheet: Dialog) -> None:
        host = self.page.host
        if self.sheet is not sheet:
            return
        if not (self.scene.stopped or self.scene.winners):
            self._next_deal()
        elif self.page.ending:
            host.close()
        elif not host.palette.look.stays:
            host.later(1, partial(self._read, sheet))

    def _body(self, width: int) -> list[Line]:
        scene = self.scene
        if not scene.rules or not scene.results or (scene.stopped and not self._played_out):
            return self._account()
        lines = sheets.score_sheet(scene, scene.rules, scene.results[-1], width)
        if scene.cheated:
            return [*sheets.account(scene), [], *lines]
        gone: list[Line] = [[f"{scene.players[seat].name} has left."] for seat in scene.left]
        banner = [sheets.banner(scene, width), []] if scene.winners else []
        # News comes first, where a short window still shows it.
        return [*banner[:1], *gone, *self._offers(), *banner[1:], *lines]

    def _buttons(self) -> list[Button]:
        page, scene = self.page, self.scene
        if not scene.stopped and not scene.winners:
            return [Button("Next deal", self._next_deal)]
        buttons = self._ways_on()
        if self._open_table and self._played_out and not scene.left and not scene.cheated:
            asked = scene.seat in scene.offers
            press = partial(page.ask, events.Rematch())
            buttons.append(Button("Rematch", press, "R", ready=not asked))
        return [*buttons, Button("Leave", page.host.close, "Q")]

    def _next_deal(self) -> None:
        page = self.page
        if self.sheet and not self.scene.stopped and not self.scene.winners:
            page.dialog, self.sheet, page.note = self.sheet.dialog, None, ()
            page.pacer.release()

    @property
    def _open_table(self) -> bool:
        page = self.page
        return page.host.palette.look.stays and not page.ending and self.scene.seat is not None

    @property
    def _played_out(self) -> bool:
        scene = self.scene
        return bool(scene.winners) and not (scene.ended and scene.ended.forfeit)

    @property
    def can_go_on(self) -> bool:
        return self._open_table and bool(self.scene.absent) and not self._played_out

    def offer_to_go_on(self) -> None:
        page = self.page

        def buttons() -> list[Button]:
            return [Button("Keep waiting", page.dismiss, "Esc"), *self._ways_on()]

        def body(_: int) -> list[Line]:
            return self._account() if self.scene.absent else [["Everybody is here again."]]

        page.open(Dialog("Go on without them?", body, buttons, page.dismiss))

    def _account(self) -> list[Line]:
        return [*sheets.account(self.scene), *self._offers()]

    def _offers(self) -> list[Line]:
        return [[Text(self.scene.offer(each), "accent")] for each in self.scene.offers.values()]

    def _ways_on(self) -> list[Button]:
        scene, ask = self.scene, self.page.ask
        if not self.can_go_on:
            return []
        ways = [Button("Go on with a bot", partial(ask, events.CarryOn(bots=True)), "B")]
        if len(scene.players) - len(scene.absent) > 1 and not (scene.rules and scene.rules.teams):
            ways.append(Button("Go on without", partial(ask, events.CarryOn(bots=False)), "W"))
        return ways
