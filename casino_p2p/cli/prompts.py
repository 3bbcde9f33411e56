"""Questions that a command asks at a terminal. Each also accepts back, quit and help."""

import contextlib
import importlib
from collections.abc import Callable, Sequence

import click

from casino_p2p.cli.errors import UNFINISHED

ALWAYS = "You can also type back to go back, or quit to leave casino."


class Back(click.exceptions.Exit):
    """The user typed back. It ends the command, unless the menu catches it."""

    def __init__(self) -> None:
        super().__init__(UNFINISHED)


class Quit(click.exceptions.Exit):
    """The user typed quit."""

    def __init__(self) -> None:
        super().__init__(UNFINISHED)


def ask(
    question: str, help: str, default: str | None = None, check: Callable[[str], str] = str
) -> str:
    """Return what `check` makes of the answer. It raises ValueError to ask again.

    Raises Back or Quit.
    """
    with contextlib.suppress(ImportError):  # For the arrow keys, which Windows handles by itself.
        importlib.import_module("readline")
    suffix = " " if question.endswith("?") else ": "
    while True:
        typed = click.prompt(question, default, show_default=bool(default), prompt_suffix=suffix)
        word = typed.strip().lower()
        if word == "back":
            raise Back
        if word in ("quit", "exit"):
            raise Quit
        if word in ("help", "?"):
            click.echo(f"{help}\n{ALWAYS}")
            continue
        try:
            return check(typed.strip())
        except ValueError as error:
            click.echo(str(error))


def choose(question: str, help: str, words: Sequence[str], default: str) -> str:
    """Return one of `words`, typed in any case, whole or as the start of the first that fits."""

    def meant(typed: str) -> str:
        start = typed.lower()
        if start in words:
            return start
        fitting = [word for word in words if start and word.startswith(start)]
        if fitting:
            return fitting[0]
        if start == "b":
            raise Back
        if start == "q":
            raise Quit
        raise ValueError(f'I did not understand "{typed[:40]}". Type help to see the choices.')

    return ask(question, help, default, meant)


def confirm(question: str, help: str, default: bool) -> bool:
    """Return whether the answer is yes."""
    return choose(question, help, ["yes", "no"], "yes" if default else "no") == "yes"


def pick(lines: Sequence[str], page: int, default: int | None) -> int:
    """Return the place of one of these, which are numbered and shown a page at a time."""
    shown = 0
    while True:
        for number, line in enumerate(lines[shown : shown + page], shown + 1):
            click.echo(f"{number}. {line}")
        shown = min(shown + page, len(lines))
        words = [str(number) for number in range(1, shown + 1)]
        question = "Type a number or back"
        if shown < len(lines):
            words.append("more")
            question = "Type a number, more or back"
        help = f"Type the number at the start of a line, from 1 to {shown}."
        typed = choose(question, help, words, "back" if default is None else str(default + 1))
        if typed != "more":
            return int(typed) - 1
