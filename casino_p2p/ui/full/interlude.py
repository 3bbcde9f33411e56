"""The dialogs that interrupt play: the score sheet, a game's end, calling off, carrying on."""

from functools import partial
from time import monotonic

from casino_p2p import events
from casino_p2p.ui.seen_plan import SeenPlan
from casino_p2p.ui.state import OFFERS

from . import sheets
from .choosing import Choosing
from .pacer import Pacer
from .page import Dialog
from .replay import ReplayPage, ReviewPage
from .text import Button, Line, Text

# With nobody at the keys, a score sheet stays up for this many pauses.
_SHEET_PAUSES = 6
_KEYS = {"carry on with bots": "B", "carry on": "W", "rematch": "R"}


class Interlude:
    def __init__(self, page: Choosing, ask: events.Ask, pacer: Pacer) -> None:
        self.page, self.scene, self.ask, self.pacer = page, page.scene, ask, pacer
        self.sheet: Dialog | None = None
        #: The table has closed, and the screen only stays up to be read.
        self.closed = False
        self._seen_plan = SeenPlan()

    def update(self) -> None:
        """Call it after each event."""
        self._seen_plan.update(self.scene.status.without, monotonic())

    @property
    def over(self) -> bool:
        return self.scene.stopped or self.scene.played_out

    def open_sheet(self) -> None:
        """The score sheet, or the account of a game that stopped. It lies under other dialogs."""
        page, scene = self.page, self.scene
        if scene.cheated:
            title = "A cheat was caught"
        elif scene.ended or scene.played_out:
            title = "Game over"
        else:
            title = "The game has stopped" if scene.stopped else f"Deal {len(scene.results)}"
        others = [] if scene.stopped else [each for each in page.dialogs if each is not self.sheet]
        self.sheet = Dialog(
            title, self._body, self._buttons, escape=self._next_deal, terms=self._sheet_terms
        )
        page.dialogs, page.note = [self.sheet, *others], ()
        if page.host.palette.look.hands_off:
            page.host.later(self.pacer.pause * _SHEET_PAUSES, partial(self._read, self.sheet))

    def _read(self, sheet: Dialog) -> None:
        host = self.page.host
        if self.sheet is not sheet:
            return
        if not self.over:
            self._next_deal()
        elif self.closed:
            host.close()
        elif not host.palette.look.stays:
            host.later(1, partial(self._read, sheet))

    def _body(self, width: int) -> list[Line]:
        scene = self.scene
        # News comes first, where a short window still shows it.
        lines = sheets.banner(scene, width)
        if not scene.rules or not scene.results or (scene.stopped and not scene.played_out):
            return lines + sheets.account(scene)
        lines += sheets.account(scene) if scene.cheated else sheets.company(scene)
        sheet = sheets.score_sheet(scene, scene.rules, scene.results[-1], width)
        return [*lines, [], *sheet] if lines else sheet

    def _sheet_terms(self) -> list[Line]:
        return self._plan() if self.over and self.ways_on() else []

    def _plan(self) -> list[Line]:
        lines: list[Line] = [[sentence] for sentence in self.scene.words.carrying_on()]
        return [*lines, []] if lines else []

    def _buttons(self) -> list[Button]:
        if not self.over:
            return [Button("Next deal", self._next_deal)]
        scene, buttons = self.scene, self.ways_on()
        if "lobby" in scene.status.allowed and not self.closed:
            buttons.append(Button("Lobby", self._reopen, "O"))
        if scene.stopped and scene.moves_checked:
            buttons.append(Button("Replay", self._replay, "P"))
            buttons += [Button("Review", self._choose_review, "V")] * bool(scene.people)
        return [*buttons, Button("Leave", self.page.host.close, "Q")]

    def _replay(self) -> None:
        self.page.host.visit(ReplayPage(self.scene.replay()))

    def _choose_review(self) -> None:
        page, scene = self.page, self.scene

        def review(seat: int) -> None:
            del page.dialogs[1:]
            page.host.visit(ReviewPage(scene.replay(), scene.names[seat]))

        if not scene.shared:
            return review(scene.people[0])
        whose = [Button(scene.names[seat], partial(review, seat)) for seat in scene.people]
        whose.append(Button("Back", page.dismiss, "Esc"))
        page.dialogs.append(Dialog("Review", lambda _: [["Whose moves?"]], lambda: whose))

    def _reopen(self) -> None:
        if warning := self.scene.words.outdated():
            reopen = Button("Reopen", partial(self._send, events.Reopen()))
            self.page.confirm("Back to the lobby?", [[warning]], "Stay", reopen)
        else:
            self.ask(events.Reopen())

    def _send(self, command: events.Command) -> None:
        self.page.dismiss()
        self.ask(command)

    def offer_to_call_off(self) -> None:
        """Ask whether to go back to the lobby before the first move, and without whom."""
        scene, words = self.scene, self.scene.words
        wishes = [words.calling_off(wish) for wish in scene.calling_off(scene.status)]
        lines: list[Line] = [[Text(wish, "accent")] for wish in wishes]
        lines.append(["The lobby opens again, and this game counts for nobody."])
        lines += [["Hands have been seen, so all who stay must agree."]] * scene.in_company
        lines += [[warning] for warning in [words.outdated()] if warning]
        without = scene.unanswered.without if scene.unanswered else ()
        agree = partial(self._send, events.Reopen(without))
        choices = [Button("Agree" if scene.unanswered else "Call off", agree)]
        # The host keeps these, or a stranger could take them away by asking first.
        for seat, player in enumerate(scene.players) if not wishes or scene.seat == 0 else ():
            if player.machine == seat != 0 and not scene.shares_my_machine(seat):
                leave_out = partial(self._send, events.Reopen((seat,)))
                choices.append(Button(f"Without {player.name}", leave_out))
        self.page.confirm("Call the game off?", lines, "Play on", *choices)

    def _next_deal(self) -> None:
        if self.sheet and not self.over:
            self.page.dialogs.remove(self.sheet)
            self.sheet, self.page.note = None, ()
            self.pacer.release()

    def offer_to_carry_on(self) -> None:
        """Show what carrying on would mean, with a button for each way that is allowed."""
        scene = self.scene

        def buttons() -> list[Button]:
            # Closing the dialog takes nothing back.
            proposed = scene.counting_down(scene.status) or scene.our_offer(scene.status)
            undecided = scene.may_carry_on and not proposed
            close = Button("Keep waiting" if undecided else "Close", self.page.dismiss, "Esc")
            ways = [way for way in OFFERS if way in scene.status.allowed]
            return [close, *map(self._offer_button, ways)]

        def body(_: int) -> list[Line]:
            if scene.may_carry_on:
                return sheets.account(scene)
            return sheets.company(scene) or [["Everybody is here again."]]

        self.page.dialogs.append(Dialog("Carry on without them?", body, buttons, terms=self._plan))

    def ways_on(self) -> list[Button]:
        stays = self.page.host.palette.look.stays and not self.closed
        return [self._offer_button(way) for way in self.scene.ways_on] if stays else []

    def _offer_button(self, way: str) -> Button:
        return Button(way.capitalize(), partial(self._offer, OFFERS[way]), _KEYS[way])

    def _offer(self, command: events.Command) -> None:
        if isinstance(command, events.CarryOn):
            command = events.CarryOn(command.bots, self._seen_plan.seats(monotonic()))
        self.ask(command)
