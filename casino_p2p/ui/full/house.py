"""Choosing the rules, in the lobby and on the start screen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from casino_p2p.rules import PRESETS, BadRules, Rules
from casino_p2p.rules.house import OPTIONS, Option, spell
from casino_p2p.rules.options import house_options
from casino_p2p.rules.presets import TABLE

from .page import Dialog, Page, Prompt
from .text import Button, Line, Piece, Text, pad, spaced, width_of

T = TypeVar("T")
_GROUPS = {
    "Game": ("target", "teams", "draw"),
    "Taking": ("royal", "values", "faces", "must-take"),
    "Building": ("building", "multiple-builds", "raise-own", "owner-trails"),
    "Points": ("majority", "most-cards", "most-spades", "carry", "each-spade", "last-take"),
    "Sweeps": ("sweeps", "sweep-cancel", "sweep-last", "sweep-limit"),
    "Winning": ("ends", "count-out", "tie-break"),
}
#: An option with more values than this is chosen from a list, or typed.
_FEW = 6
_USUAL_SCORES = (1, 11, 31, 51, 101)
_NAME, _VALUE = 16, 7


def preset_of(rules: Rules) -> str:
    return rules.nearest()[0]


def choices(
    name: str, values: Sequence[T], chosen: T, choose: Callable[[T], object]
) -> list[Piece]:
    """A row of buttons of which one is chosen."""
    return spaced(
        Button(
            f"({'*' if value == chosen else ' '}) {value}",
            partial(choose, value),
            name=f"{name} {value}",
            ready=value == chosen,
        )
        for value in values
    )


def label(text: str) -> Text:
    return Text(pad(text, 10), "accent")


def rules_lines(
    page: Page, current: Callable[[], Rules], change: Callable[[Rules], object], chosen: str = ""
) -> list[Line]:
    preset, changes = current().nearest(chosen)
    presets = choices("rules", list(PRESETS), preset, lambda name: change(PRESETS[name]))
    house = Button("House rules", _Options(page, current, change).open)
    return [
        [label("Rules"), *presets],
        [label(""), Text(TABLE[preset].about, "quiet")],
        [label(""), house, " ", ", ".join(changes)],
    ]


def advice(rules: Rules, seats: int, change: Callable[[Rules], object] | None) -> list[Line]:
    """Why these rules suit this many seats badly, with a button for whoever can change them."""
    if not (sentence := rules.advice(seats)):
        return []
    line: list[Piece] = [label(""), Text(sentence, "chat")]
    if change:
        most = partial(change, rules.with_house(["majority=most"]))
        line += [" ", Button("Play for most cards", most)]
    return [line]


def about(rules: Rules) -> Line:
    summary = Text(rules.summary(), "strong")
    return [label("Rules"), summary, ". ", TABLE[preset_of(rules)].about]


class _Options:
    """The dialog of house rules. Pressing a value steps to the next, or offers a choice."""

    def __init__(
        self, page: Page, current: Callable[[], Rules], change: Callable[[Rules], object]
    ) -> None:
        self.page, self.current, self.change = page, current, change

    def open(self) -> None:
        done = [Button("Done", self.page.dismiss, "Esc")]
        self.page.dialogs.append(Dialog("House rules", self._body, lambda: done, 76))

    def _body(self, width: int) -> list[Line]:
        rules = self.current()
        offered, settings = house_options(rules), rules.settings()
        lines: list[Line] = []
        for heading, group in _GROUPS.items():
            if names := [name for name in group if name in offered]:
                lines.append([Text(heading, "accent")])
            for name in names:
                option = OPTIONS[name]
                value = Button(pad(settings[name], _VALUE), partial(self._press, option), name=name)
                row: list[Piece] = [pad(name, _NAME), value]
                about = Text(f" {option.about}", "quiet")
                # The scroll bar takes two cells.
                fits = width_of([*row, about]) <= width - 2
                lines += [[*row, about]] if fits else [row, [about]]
        return lines

    def _set(self, option: Option, value: str) -> None:
        self.change(self.current().with_house([f"{option.name}={value}"]))

    def _press(self, option: Option) -> None:
        values = [spell(value) for value in (*option.words, *option.numbers)]
        if len(values) > _FEW:
            return self._choose(option)
        now = values.index(self.current().settings()[option.name])
        self._set(option, values[(now + 1) % len(values)])

    def _choose(self, option: Option) -> None:
        page, now = self.page, self.current().settings()[option.name]
        numbers = {getattr(rules, option.field) for rules in PRESETS.values()} - {None}
        usual = [spell(each) for each in (*option.words, *sorted({*numbers, *_USUAL_SCORES}))]

        def keep(text: str) -> None:
            try:
                self._set(option, text)
            except BadRules as error:
                lines[2:] = [[Text(str(error), "bad")]]
            else:
                page.dialogs = [each for each in page.dialogs if each is not dialog]

        def ask() -> None:
            page.prompt = Prompt(f"{option.name}:", keep, 3, help=lambda: f"Type {option.allowed}.")

        lines: list[Line] = [[Text(option.about, "quiet")], choices(option.name, usual, now, keep)]
        buttons = [Button("Type a number", ask, "N"), Button("Back", page.dismiss, "Esc")]
        dialog = Dialog(
            option.name, lambda _: lines, lambda: buttons, 76, focus=f"{option.name} {now}"
        )
        page.dialogs.append(dialog)
