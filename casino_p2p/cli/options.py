"""Flags that several commands share, and what they come to once the config file has had its say."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from casino_p2p.cli.errors import BAD_USAGE, Failure

if TYPE_CHECKING:
    from click.shell_completion import CompletionItem

    from casino_p2p.net.addresses import Address
    from casino_p2p.rules import Rules
    from casino_p2p.ui.display_options import DisplayOptions

F = TypeVar("F", bound=Callable[..., Any])

MAX_COMMAND = 4096
LEVELS = ("easy", "casual", "normal", "hard")


def together(*decorators: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(command: F) -> F:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def _completing(words: tuple[str, ...]) -> Callable[[click.Context, Any, str], list[str]]:
    return lambda _ctx, _param, typed: [word for word in words if word.startswith(typed)]


class _Presets(click.Option):
    """Looks the presets up only for help or completion, so that other commands start quickly."""

    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        from casino_p2p.rules import PRESETS

        first, *others, last = PRESETS
        self.help = f"{first} (the default), {', '.join(others)} or {last}."
        return super().get_help_record(ctx)

    def shell_complete(self, ctx: click.Context, incomplete: str) -> list[CompletionItem]:
        from click.shell_completion import CompletionItem

        from casino_p2p.rules import PRESETS

        return [CompletionItem(name) for name in PRESETS if name.startswith(incomplete)]


def _bot(typed: str) -> str:
    if typed.startswith("'exec:"):
        raise click.BadParameter('this shell needs double quotes, as in "exec:python bot.py".')
    if typed.startswith("exec:") and typed[5:].strip():
        # It is kept in the journal, as text.
        if len(typed) > MAX_COMMAND or typed.encode(errors="replace").decode() != typed:
            raise click.BadParameter(f"a command is text of {MAX_COMMAND} characters at most.")
        return typed
    if typed.strip().lower() not in LEVELS:
        raise click.BadParameter(f"a bot is {', '.join(LEVELS)} or exec:COMMAND, not {typed!r}.")
    return typed.strip().lower()


def _seconds(typed: str) -> float:
    try:
        if (seconds := float(typed)) >= 0:
            return seconds
    except ValueError:
        pass
    raise click.BadParameter(f"{typed!r} is not a number of seconds.")


def _think(typed: str) -> float:
    if (seconds := _seconds(typed)) > 60:
        raise click.BadParameter("a bot thinks for 60 seconds at most.")
    return seconds


def address(typed: str) -> Address:
    from casino_p2p.net.addresses import BadAddress, parse_address

    try:
        return parse_address(typed)
    except BadAddress as error:
        raise Failure(str(error), BAD_USAGE) from error


def _choice(*words: str) -> click.Choice[str]:
    return click.Choice(words, case_sensitive=False)


rules_options = together(
    click.option("--rules", "preset", cls=_Presets, metavar="PRESET"),
    click.option(
        "--house", multiple=True, metavar="NAME=VALUE", help="Change one rule, like sweeps=on."
    ),
)
cards_option = click.option(
    "--cards",
    type=_choice("symbols", "letters", "words"),
    help="How cards are written; words suits a screen reader.",
)
display_flags = together(
    click.option(
        "--ui",
        type=_choice("full", "plain", "json"),
        help="Full screen (the default on a terminal), plain lines, or JSON for programs.",
    ),
    cards_option,
)
name_option = click.option(
    "--name", help="Your name at the table. Default: the one you gave the menu, or your login name."
)
record_option = click.option("--record", metavar="FILE", help="Keep a copy of the record in FILE.")
trace_option = click.option(
    "--trace", metavar="FILE", help="Write each frame that is sent or received to FILE, as JSON."
)
code_option = click.option("--code", help="The code of a private table.")
bots_option = click.option(
    "--bot",
    "bots",
    multiple=True,
    type=_bot,
    metavar="LEVEL",
    shell_complete=_completing(LEVELS),
    help=f"Add a bot: {', '.join(LEVELS)} or exec:COMMAND. Repeatable.",
)
auto_options = together(
    click.option(
        "--auto",
        type=_bot,
        metavar="LEVEL",
        shell_complete=_completing(LEVELS),
        help="Let a bot play your seat.",
    ),
    click.option(
        "--think", type=_think, default="1", metavar="SECONDS", help="A hard bot's time for a move."
    ),
)
stay_option = click.option(
    "--stay",
    is_flag=True,
    help="Stay for a rematch or to carry on, as a person at a terminal does.",
)
wait_option = click.option(
    "--wait",
    type=_seconds,
    metavar="SECONDS",
    help="Adjourn once a seat has been unreachable this long. Default: 60; at a terminal, never.",
)
listen_options = together(
    click.option(
        "--bind",
        metavar="ADDRESS",
        help="Listen here only. Default: every interface, or a resumed game's earlier choice.",
    ),
    click.option("--port", type=click.IntRange(0, 65535), metavar="P", help="0 picks a free one."),
)


def chosen_bind(bind: str | None) -> str | None:
    return (bind or os.environ.get("CASINO_BIND") or "").strip().strip("[]") or None


def chosen_rules(preset: str | None, house: tuple[str, ...]) -> Rules:
    from casino_p2p.cli import preferences
    from casino_p2p.rules import Rules

    favourite = preferences.load().rules
    return (favourite if preset is None else Rules.preset(preset)).with_house(house)


def _login_name() -> str:
    import getpass

    from casino_p2p.events import MAX_NAME
    from casino_p2p.text import printable, shortened

    try:
        return printable(shortened(getpass.getuser(), MAX_NAME).strip())
    except (OSError, KeyError, ImportError):
        return "Player"


def chosen_preset(preset: str | None) -> str:
    """The name of the preset that `chosen_rules` starts from, or "" if the user named none."""
    from casino_p2p.cli import preferences

    return preferences.load().preset if preset is None else preset.strip().lower()


def chosen_name(name: str | None) -> str:
    from casino_p2p.cli import preferences
    from casino_p2p.events import MAX_NAME
    from casino_p2p.text import printable

    if name is None:
        name = preferences.load().name or _login_name()
    if not 0 < len(name.strip()) <= MAX_NAME:
        problem = f"A name has 1 to {MAX_NAME} characters, and that one has {len(name.strip())}."
        raise Failure(f"{problem} Choose another with --name.", BAD_USAGE)
    return printable(name.strip())


def from_menu() -> bool:
    """Return whether the menu is running this command."""
    return click.get_current_context().find_root().invoked_subcommand is None


def at_terminal() -> bool:
    return all(s is not None and not s.closed and s.isatty() for s in (sys.stdin, sys.stdout))


def _has_suits() -> bool:
    # Python writes UTF-8 under LANG=C, but the terminal of such a user may not read it.
    locales = (os.environ.get(name) for name in ("LC_ALL", "LANG"))
    coerced = os.environ.get("LC_CTYPE", "C.UTF-8") == "C.UTF-8" or "LC_ALL" in os.environ
    asked = "PYTHONIOENCODING" in os.environ or os.environ.get("PYTHONUTF8") == "1"
    if next(filter(None, locales), None) in ("C", "POSIX") and coerced and not asked:
        return False
    try:
        "♠♥♦♣╭".encode(getattr(sys.stdout, "encoding", None) or "ascii")
    except (UnicodeError, LookupError):
        return False
    return True


def chosen_display(ui: str | None, cards: str | None) -> tuple[str, DisplayOptions]:
    from casino_p2p.cli import preferences
    from casino_p2p.ui.display_options import DisplayOptions

    saved, has_suits = preferences.load().look, _has_suits()
    style = cards or saved.get("cards", "symbols")
    capable = at_terminal() and os.environ.get("TERM") not in ("dumb", "unknown")
    if ui == "full" and not capable:
        raise Failure("The full screen needs a terminal. Use --ui plain or --ui json.", BAD_USAGE)
    interface = ui or saved.get("ui") or ("plain" if style == "words" else "full")
    return ("plain" if interface == "full" and not capable else interface), DisplayOptions(
        cards="letters" if style == "symbols" and not has_suits else style,
        theme=saved.get("theme", "auto"),
        four_colour=saved.get("four-colour") == "on",
        bell=saved.get("bell") != "off",
        ascii_only=not has_suits,
    )
