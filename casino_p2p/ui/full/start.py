"""The screen of bare `casino`. All it does is choose a command line."""

from collections.abc import Callable, Sequence
from functools import partial

from textual.geometry import Region

from casino_p2p.bots import LEVELS
from casino_p2p.events import MAX_NAME
from casino_p2p.history.saved import SavedGame
from casino_p2p.rules import DECK
from casino_p2p.rules.presets import TABLE
from casino_p2p.ui.choices import SEATS, BadPeople, Choices
from casino_p2p.ui.wording import WATCHERS_LEARN, listed, read_join_line

from . import house
from .canvas import Canvas, Spot
from .cards import LARGE, draw_card
from .house import choices, label
from .page import Prompt
from .saved_menus import Form, SavedMenus
from .text import Button, Line, Text, clip, pad, spaced, width_of, wrap_all

Listing = Sequence[tuple[str, str]]
_LOOK_AGAIN = 2.0
# The cards that score: the aces around Big and Little Casino.
_EMBLEM = (DECK[0], DECK[1], DECK[38], DECK[4], DECK[2], DECK[3])
# For each flag of `casino host`: the question, and the answers without the flag and with it.
_HOST_CHOICES = {
    "--private": ("Who joins", "anyone on this network", "only with a code"),
    "--hints": ("Hints", "off", "allowed"),
    "--watchers": ("Watchers", "none", "welcome"),
}


class StartPage(SavedMenus):
    """The menu, and the forms that lead to a table."""

    home = "go"

    def __init__(
        self,
        chosen: Choices,
        saved: Sequence[SavedGame],
        browse: Callable[[], Listing],
        news: str = "",
        bad: bool = False,
    ) -> None:
        """`browse` may block, and gives (address, description) of tables.

        `news` is how the last command ended; if `bad`, why it failed.
        """
        super().__init__(saved)
        self.chosen, self.browse = chosen, browse
        self.news = Text(news, "bad" if bad else "accent") if news else None
        self.host_flags = dict.fromkeys(_HOST_CHOICES, False)
        self._tables: Listing | None = None
        self._looking = False

    def draw(self, canvas: Canvas) -> None:
        keys = [Button("Back", self.back, "Esc", aside=True)] * bool(self.forms)
        keys.append(Button("Quit", self.host.close, "Q", aside=True))
        canvas.title([Text("Casino", "strong")], keys)
        width = min(canvas.width - 3, 72)
        lines = self.forms[-1]() if self.forms else self._menu(width, airy=canvas.height >= 32)
        rows = wrap_all([[self.news], []] if self.news else [], width) + wrap_all(lines, width, 10)
        top = 2
        if canvas.height - len(rows) >= 12:
            top += max(canvas.height - 28, 0) // 3
            self._draw_emblem(canvas, Region(0, top - 1, canvas.width, LARGE.height + 2))
            top += LARGE.height + 2
        left = (canvas.width - width) // 2
        canvas.form(Region(left, top, width, canvas.height - top - 1 - bool(self.prompt)), rows)
        if self.dialog:
            return
        if self.prompt:
            canvas.put(left, canvas.height - 2, self.prompt.help(), "quiet")
            canvas.prompt(Region(left, canvas.height - 1, width, 1), self.prompt.label)
        else:
            hint = Text("Arrows move, Enter chooses. Or click.", "quiet")
            canvas.centre(canvas.region, canvas.height - 1, [hint])

    def _draw_emblem(self, canvas: Canvas, region: Region) -> None:
        canvas.fill(region, "felt")
        cards = _EMBLEM if region.width >= 60 else _EMBLEM[1:-1]
        left = (region.width - len(cards) * (LARGE.width + 2) + 2) // 2
        for index, card in enumerate(cards):
            draw_card(canvas, left + index * (LARGE.width + 2), region.y + 1, LARGE, card)

    def key(self, key: str, spots: list[Spot]) -> bool:
        if key == "escape":
            self.back()
        return key == "escape"

    def stray(self, text: str) -> None:
        if self.forms == [self._join]:
            self._type_address(text)

    def go(self, form: Form) -> None:
        super().go(form)
        self.news = None

    def _menu(self, width: int, airy: bool) -> list[Line]:
        me, *others = self.chosen.people
        company = f", with {listed(others)}" * bool(others)
        resume = partial(self.resume_form, me)
        items: list[tuple[str, str, Callable[[], object], str]] = [
            ("P", "Play", partial(self.go, self._play), "against the computer, or each other"),
            ("H", "Host", partial(self.go, self._host), "a table for friends"),
            ("J", "Join", self._open_join, "a friend's table"),
            ("R", "Resume", partial(self.go, resume), "an unfinished game"),
            ("S", "Standings", self.open_standings, "who is winning"),
            ("G", "Games", partial(self.go, self.games_form), "replay or review a past game"),
            ("L", "Learn", partial(self.run, "tutorial"), "new to Casino? Start here"),
            ("M", "More", partial(self.go, self._courses), "learn Stealing Bundles, and others"),
            ("N", "Name", partial(self._rename, 0), f"you play as {me}{company}"),
        ]
        lines: list[Line] = []
        indent = max(width - 52, 0) // 2
        for key, word, press, rest in items:
            ready = word != "Resume" or any(game.journal for game in self.saved)
            button = Button(pad(word, 9), press, key, word, ready)
            about = Text(clip(f"  {rest}", width - indent - width_of([button])), "quiet")
            lines += [[" " * indent, button, about], *[[]] * airy]
        return lines[: -1 if airy else None]

    def _courses(self) -> list[Line]:
        lines: list[Line] = [[Text("Learn a game", "accent")]]
        for name, preset in TABLE.items():
            button = Button(pad(name, 9), partial(self.run, "tutorial", "--rules", name), name=name)
            lines.append([button, Text(f" {preset.about}", "quiet")])
        return lines

    def _rename(self, place: int) -> None:
        """Of the person at this place in the list, or of a new one after its end."""
        people = self.chosen.people

        def keep(name: str) -> None:
            try:
                if name or place:
                    self.chosen.set_people(
                        [*people[:place], *filter(None, [name]), *people[place + 1 :]]
                    )
                self.news, self.focus = None, self.home if self.forms else self.focus
            except BadPeople as error:
                self.news = Text(str(error), "bad")

        old = "".join(people[place : place + 1])
        self.prompt = Prompt("Name:" if place else "Your name:", keep, MAX_NAME, old)
        leaving = " With no name, the person leaves." * bool(place and old)
        self.prompt.help = lambda: f"Enter keeps it.{leaving} Esc goes back."

    def _people(self) -> Line:
        people = self.chosen.people
        buttons = [
            Button(name, partial(self._rename, place), name=f"person {place}")
            for place, name in enumerate(people)
        ]
        if len(people) < SEATS:
            buttons.append(Button("Add a person", partial(self._rename, len(people)), "+"))
        return [label("People"), *spaced(buttons)]

    def _play(self) -> list[Line]:
        chosen = self.chosen
        level = choices("level", LEVELS, chosen.level, partial(setattr, chosen, "level"))
        return [
            self._people(),
            [],
            [label("Bots"), *choices("bots", chosen.bot_counts, chosen.bots, chosen.set_bots)],
            *[[label("Level"), *level]] * bool(chosen.bots),
            [],
            *house.rules_lines(self, lambda: chosen.rules, chosen.set_rules, chosen.preset),
            *house.advice(chosen.rules, chosen.bots + len(chosen.people), chosen.set_rules),
            [],
            [label(""), self._go_button("Deal the cards", "play")],
        ]

    def _go_button(self, words: str, *command: str) -> Button:
        return Button(words, lambda: self.run(*self.chosen.command(*command)), name="go")

    def _host(self) -> list[Line]:
        def answer(flag: str, chosen: str) -> None:
            self.host_flags[flag] = chosen == _HOST_CHOICES[flag][-1]

        lines: list[Line] = [self._people(), []]
        for flag, (question, *answers) in _HOST_CHOICES.items():
            row = choices(flag, answers, answers[self.host_flags[flag]], partial(answer, flag))
            lines += [[label(question), *row], []]
        flags = (flag for flag, given in self.host_flags.items() if given)
        return [
            *lines[:-1],
            [label(""), Text(WATCHERS_LEARN, "quiet")],
            [],
            [label("Rules"), self.chosen.rules.summary(self.chosen.preset)],
            [label(""), Text("You can change them and add bots at the table.", "quiet")],
            [],
            [label(""), self._go_button("Open the table", "host", *flags)],
        ]

    def _open_join(self) -> None:
        self.go(self._join)
        self._look()

    def _look(self) -> None:
        if not self._looking and self.forms == [self._join]:
            self._looking = True
            self.host.in_thread(self._search, self._found)

    def _search(self) -> Listing:
        try:
            return self.browse()
        except OSError:  # With no network to search, an address can still be typed.
            return []

    def _found(self, tables: Listing) -> None:
        if tables and not self._tables and self.forms == [self._join]:
            self.focus = f"table {tables[0][0]}"
        self._tables, self._looking = tables, False
        self.host.later(_LOOK_AGAIN, self._look)

    def _join(self) -> list[Line]:
        lines: list[Line] = [
            [
                label("" if index else "Tables"),
                Button(about, partial(self._dial, address), name=f"table {address}"),
            ]
            for index, (address, about) in enumerate(self._tables or ())
        ]
        if not lines:
            lines.append([label("Tables"), "Looking for tables on this network…"])
        if not self._tables and self._tables is not None:
            advice = "None yet. Ask a friend to choose Host, or type the address on their screen."
            lines.append([label(""), Text(advice, "quiet")])
        if last := self.chosen.last_table:
            lines += [[], [label("Last table"), Button(last, partial(self._dial, last), "L")]]
        typed = Button("Type an address", self._type_address, "A")
        return [*lines, [], [label(""), typed], [], self._people()]

    def _type_address(self, pasted: str = "") -> None:
        self.prompt = Prompt("Address:", self._typed, 300, pasted)

    def _typed(self, text: str) -> None:
        """The host's whole join line may be pasted, code and all."""
        address, code = read_join_line(text)
        if address:
            self._dial(address, *(["--code", code] if code else []))
        elif text.strip():
            advice = "An address looks like 192.168.1.5. The host's screen shows it."
            self.news = Text(advice, "bad")

    def _dial(self, address: str, *flags: str) -> None:
        self.run(*self.chosen.command("join", address, *flags))
