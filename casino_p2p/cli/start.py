"""Bare `casino`: choose what to do, run that command, and come back for the next."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

import click

from casino_p2p.cli import options, prompts
from casino_p2p.cli.errors import Failure, reported
from casino_p2p.cli.saved_commands import checking

if TYPE_CHECKING:
    from casino_p2p.history.saved import SavedGame
    from casino_p2p.ui.choices import Choices


def start(ctx: click.Context) -> None:
    """Show the menu until the user quits it."""
    if not options.at_terminal():
        return click.echo(ctx.get_help())
    from casino_p2p.cli import menu_state
    from casino_p2p.history.saved import saved_games
    from casino_p2p.store.folders import StoreError

    interface, display_options = options.chosen_display(ctx.params["ui"], ctx.params["cards"])
    choices, words, news, bad = menu_state.recall(), [""], "", False
    while options.at_terminal():
        try:
            saved = saved_games(checking)
        except StoreError as error:
            saved, news, bad = [], news or str(error), bad or not news
        if interface == "full":
            from casino_p2p.ui.full import choose_start
            from casino_p2p.ui.full.menu import StartScreen

            screen = StartScreen(choices, saved, _browse, news, bad)
            if words[0] in ("replay", "review"):
                screen.open_game(words[1])
            chosen = choose_start(screen, display_options)
        else:
            from casino_p2p.cli.plain_menu import PlainMenu

            if bad:
                click.echo(news)
            chosen = PlainMenu(choices, saved).choose(again=bool(words[0]))
        menu_state.remember(choices)
        if chosen is None:
            return
        words, last_order = chosen, max((game.order for game in saved), default=0)
        if interface == "full" and words[0] == "review":  # which is otherwise printed
            words += ["--ui", "full"]
        try:
            news, bad = _run(ctx, words), False
        except prompts.Back:
            news, bad = "", False
        except prompts.Quit:
            return
        except (Failure, click.UsageError) as error:
            news, bad = error.format_message(), True
        choices.last_table = menu_state.last_table()
        if words[0] == "host":
            with suppress(StoreError):
                _keep_rules(choices, [game for game in saved_games() if game.order > last_order])
            menu_state.remember(choices)


def _run(ctx: click.Context, words: list[str]) -> str:
    """The closing sentence, if it was a game."""
    assert isinstance(ctx.command, click.Group)
    command = ctx.command.commands[words[0]]
    if words[0] == "join" and words[1:] and not words[1].startswith("-"):
        click.echo("Reaching the table...")
    try:
        with reported(), command.make_context(words[0], words[1:], parent=ctx) as chosen:
            command.invoke(chosen)
    except click.exceptions.Exit as leaving:
        from casino_p2p.cli.wiring import SittingEnded

        if not isinstance(leaving, SittingEnded) or leaving.signalled:
            raise
        return leaving.ending.for_menu or leaving.ending.message
    return ""


def _keep_rules(choices: Choices, hosted: list[SavedGame]) -> None:
    """A host chooses the rules in the lobby, where the menu does not see it."""
    for game in hosted:
        if game.summary and game.verified and game.seat == 0:
            return choices.set_rules(game.summary.rules, game.summary.facts.preset)


def _browse() -> list[tuple[str, str]]:
    from casino_p2p.cli.lan import table_choices

    return table_choices()
