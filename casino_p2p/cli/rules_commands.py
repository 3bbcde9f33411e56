"""`casino moves` and `casino rules`, which need no game."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from casino_p2p.cli.errors import BAD_USAGE, Failure
from casino_p2p.cli.options import cards_option, chosen_display, chosen_rules, rules_options

if TYPE_CHECKING:
    from casino_p2p.rules import View

_ILLEGAL = 1


def _style(cards: str | None) -> str:
    # A script reads letters, whatever look its user has saved.
    return chosen_display("plain", cards)[1].cards if cards or sys.stdout.isatty() else "letters"


@click.command()
@click.option("--hand", required=True, metavar="CARDS", help='Your cards, like "6S 8H".')
@click.option(
    "--table",
    default="",
    metavar="PILES",
    help='The table, like "5C KD [8: 6S 2D] [9 mine: 7H 2C]"; a bundle is "[bundle: 7H]".',
)
@click.option("--try", "attempt", metavar="MOVE", help='Judge one move, like "take 8H 6S 2D".')
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=100_000,
    metavar="N",
    help="List at most N moves (default 100000).",
)
@rules_options
@cards_option
def moves(
    hand: str,
    table: str,
    attempt: str | None,
    limit: int,
    preset: str | None,
    house: tuple[str, ...],
    cards: str | None,
) -> None:
    """List the legal moves of a hand, or judge one.

    With --try, the exit status is 0 if the move is legal, 1 if it is illegal, and 2 if it is
    unreadable or ambiguous.
    """
    from casino_p2p.rules import MoveError, View
    from casino_p2p.ui.streams import nobody_reads

    style = _style(cards)
    try:
        view = View.imagine(chosen_rules(preset, house), hand, table)
    except MoveError as error:
        raise Failure(error.text(style), BAD_USAGE) from error
    if attempt is not None:
        _judge(view, attempt, style)
        return
    for listed, move in enumerate(view.legal_moves()):
        if listed == limit:
            click.echo(f"There are more than {limit:,} moves. --limit lists more.", err=True)
            break
        click.echo(move.text(style))
        if nobody_reads():
            break


def _judge(view: View, attempt: str, style: str) -> None:
    from casino_p2p.rules import AmbiguousMove, IllegalMove, UnreadableMove

    try:
        click.echo(f"Legal: {view.parse(attempt).text(style)}")
    except IllegalMove as error:
        click.echo(f"Illegal: {error.text(style)}")
        raise click.exceptions.Exit(_ILLEGAL) from error
    except AmbiguousMove as error:
        click.echo(f"Ambiguous: {error.text(style)}")
        for move in error.candidates:
            click.echo(move.text(style))
        if error.more:
            click.echo("There are more. Leave out --try to list every move.", err=True)
        raise click.exceptions.Exit(BAD_USAGE) from error
    except UnreadableMove as error:
        raise Failure(error.text(style), BAD_USAGE) from error


@click.command()
@click.option("--players", type=click.IntRange(2, 4), metavar="N", help="Explain it for N players.")
@rules_options
@cards_option
def rules(
    players: int | None, preset: str | None, house: tuple[str, ...], cards: str | None
) -> None:
    """Explain the chosen game, with examples."""
    import shutil
    import textwrap

    from casino_p2p.rules import explain

    text = explain(chosen_rules(preset, house), players, _style(cards))
    width = max(30, min(shutil.get_terminal_size().columns, 100) - 1)
    for line in text.splitlines():
        click.echo(textwrap.fill(line, width, subsequent_indent="    " * line.startswith(" ")))
