"""The questions before a table is left, for now or for good, or the program is suspended."""

from functools import partial

from casino_p2p import events

from .choosing import Choosing
from .interlude import Interlude
from .text import Button, Line, Text

_LEAVING, _SUSPENDING = "Leave the game?", "Suspend the program?"


class Leaving:
    """Asks on the game's page."""

    def __init__(self, page: Choosing, interlude: Interlude) -> None:
        self.page, self.scene, self.interlude = page, page.scene, interlude
        #: What to ask of the table once the screen has gone.
        self.how = events.Leave()

    def quit(self) -> None:
        """Leave, asking first if a game is on."""
        page, scene, close = self.page, self.scene, self.page.host.close
        if not (scene.started or scene.lobby or scene.queued):
            lines: list[Line] = [["The table is still opening."]]
            page.confirm(_LEAVING, lines, "Stay", Button("Leave", close))
        elif (
            self.interlude.sheet and page.dialog is not self.interlude.sheet and self.interlude.over
        ):
            page.dismiss()  # Here Q also comes back from a replay, and must not end the evening.
        elif not (scene.started and scene.people) or self.interlude.over or self.interlude.closed:
            close()
        else:
            lines = [
                [Text("Adjourn", "strong"), " keeps the game. Come back to it with casino resume."],
                [Text("Resign", "strong"), " gives it up for good."],
                [],
                [Text("Choose with the arrows and Enter, or click. Ctrl-C adjourns.", "quiet")],
            ]
            choices = Button("Resign", self._ask_to_resign), Button("Adjourn", close)
            page.confirm(_LEAVING, lines, "Keep playing", *choices)

    def _ask_to_resign(self) -> None:
        scene = self.scene
        why = "You lose this game, and it cannot be resumed."
        choices = [Button("Yes, resign", partial(self._resign, None))]
        if scene.shared:
            why = "Whoever resigns loses this game."
            if self._others_stay:
                why += " If that does not decide it, the others can carry on."
            choices = [
                Button(f"{scene.names[seat]} resigns", partial(self._resign, seat))
                for seat in scene.people
            ]
        self.page.confirm("Resign for good?", [[why]], "Keep playing", *choices)

    @property
    def _others_stay(self) -> bool:
        return self.scene.shared and self.page.host.palette.look.stays

    def _resign(self, seat: int | None) -> None:
        command = events.Leave(resign=True, seat=seat)
        if self._others_stay:
            self.page.dismiss()
            self.interlude.ask(command)  # The table closes by itself if that decides the game.
        else:
            self.how = command
            self.page.host.close()

    def interrupt(self) -> None:
        """Ctrl-C: the second one adjourns."""
        if self.page.showing(_LEAVING) or not self.scene.started:
            self.page.host.close()
        else:
            self.quit()

    def suspend(self) -> None:
        """Ctrl-Z: asks first if others would be kept waiting."""
        page = self.page

        def now() -> None:
            page.dismiss()
            page.host.suspend_job()

        if page.showing(_SUSPENDING):
            now()
        elif self.scene.in_company and not self.interlude.closed:
            why = "The others cannot reach you until you type fg. Ctrl-Z again suspends."
            page.confirm(_SUSPENDING, [[why]], "Stay", Button("Suspend", now))
        else:
            page.host.suspend_job()
