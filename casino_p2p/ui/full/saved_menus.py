"""The start screen's forms for saved games: resuming, past games and the standings."""

from collections.abc import Callable, Sequence
from functools import partial

from casino_p2p.history.saved import SavedGame, problems
from casino_p2p.history.standings import Standings, by_ruleset, saved_results
from casino_p2p.ui import choices as offered
from casino_p2p.ui.wording.standings import report, warnings

from .page import Dialog, Page
from .text import Button, Line, Text, spaced

Form = Callable[[], list[Line]]
#: Each is a widget, and a thousand of those would take a minute to draw.
_PAGE = 12


class SavedMenus(Page):
    """A page that shows one form at a time, until a command line is chosen."""

    def __init__(self, saved: Sequence[SavedGame]) -> None:
        super().__init__()
        self.saved = saved
        self.command: list[str] | None = None
        #: The forms that lead from the menu to the one on show.
        self.forms: list[Form] = []

    def go(self, form: Form) -> None:
        """Show this form, from which Esc comes back."""
        self.forms.append(form)
        self.focus = None

    def back(self) -> None:
        """Show the form before."""
        del self.forms[-1:]
        self.focus = None

    def run(self, *command: str) -> None:
        """Leave the screen, for this command line."""
        self.command = list(command)
        self.host.close()

    def _listing(
        self,
        heading: str,
        games: Sequence[SavedGame],
        form: Callable[[SavedGame], list[Line]],
        first: int = 0,
    ) -> list[Line]:
        lines: list[Line] = [[Text(heading, "accent")]]
        for place, game in enumerate(games[first : first + _PAGE], first):
            choose = partial(self.go, partial(form, game))
            lines.append([Button(offered.about(game), choose, name=f"game {place}")])
        if len(games) > first + _PAGE:
            more = partial(self.go, partial(self._listing, heading, games, form, first + _PAGE))
            lines.append([Button("Older games", more, "O")])
        return lines

    def resume_form(self, me: str) -> list[Line]:
        """The unfinished games. `me` is whose seat the cursor waits on."""
        if not (games := offered.unfinished(self.saved)):
            return [["You have no unfinished games. Esc goes back."]]
        return self._listing("Unfinished games", games, partial(self._whose_seat, me))

    def _whose_seat(self, me: str, game: SavedGame) -> list[Line]:
        seats = offered.seats_in(game, self.saved)
        mine = next((seat for seat in seats if me in seat.names), None)
        # Enter pressed twice must not show somebody else's cards.
        buttons = [
            Button(seat.claim, partial(self.run, *seat.command), name="go" if seat is mine else "")
            for seat in seats
        ]
        buttons.append(Button("Somebody else's", self.back, name="" if mine else "go"))
        question = Text("Whose seat is it? Its cards are shown next.", "accent")
        return [[offered.about(game)], [], [question], *([button] for button in buttons)]

    def games_form(self) -> list[Line]:
        """The past games, to replay or review."""
        if not (games := offered.past(self.saved)):
            return [["No game has been saved yet. Esc goes back."]]
        return self._listing("Past games", games, self._game)

    def open_game(self, record: str) -> None:
        """Begin at the past game with this record, on coming back from it."""
        for game in (game for game in self.saved if str(game.record) == record):
            self.forms = [self.games_form, partial(self._game, game)]

    def _game(self, game: SavedGame) -> list[Line]:
        reviews = offered.reviews(game)
        buttons = [Button("Replay", partial(self.run, "replay", str(game.record)), "R", "go")]
        for name, command in reviews:
            key = "" if reviews[1:] else "V"
            buttons.append(Button(f"Review for {name}", partial(self.run, *command), key))
        return [[offered.about(game)], [Text(f"Rules: {game.rules}", "quiet")], [], spaced(buttons)]

    def open_standings(self, by_rules: bool = False) -> None:
        """In a dialog, which scrolls."""
        counted = saved_results(self.saved)
        rulesets = by_ruleset(counted) if by_rules else {}
        lines: list[Line] = [
            [Text(line, "" if line.startswith(" ") else "accent")]
            for line in report(rulesets or {"": Standings(counted)}, spoken=False)
        ]
        lines += [[Text(warning, "quiet")] for warning in warnings(problems(self.saved))]
        other = Button(
            "All games" if by_rules else "By rules", partial(self.open_standings, not by_rules), "B"
        )
        buttons = [Button("Close", self.dismiss, "Esc"), other]
        self.dialogs = [Dialog("Standings", lambda _: lines, lambda: buttons, 78)]
