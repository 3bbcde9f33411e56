"""`casino arena`: many games between two bots, and how they went."""

import json
import os
import sys
from math import isfinite

import click

from casino_p2p.cli.errors import UNFINISHED, Failure


def _seconds(
    _context: click.Context, _option: click.Parameter, value: float | None
) -> float | None:
    if value is not None and not (isfinite(value) and value >= 0):
        raise click.BadParameter("it is a number of seconds, from 0 up.")
    return value


def _time_limit(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if not (isfinite(value) and value > 0):
        raise click.BadParameter("it is a number of seconds, more than 0.")
    return value


@click.command(short_help="Play many games between two bots, and compare them.")
@click.argument("challenger")
@click.argument("opponent")
@click.option("--rules", "preset", default="standard", show_default=True, metavar="PRESET")
@click.option("--house", multiple=True, metavar="NAME=VALUE", help="Change one option.")
@click.option("--players", "seats", type=int, help="Seats: 2, or 4 with teams, by default.")
@click.option("--games", type=click.IntRange(min=1), default=200, show_default=True)
@click.option(
    "--think", default=0.2, callback=_seconds, metavar="SECONDS", help="For `hard` (default 0.2)."
)
@click.option(
    "--opponent-think",
    type=float,
    callback=_seconds,
    metavar="SECONDS",
    help="OPPONENT's, if it differs.",
)
@click.option(
    "--move-time",
    default=60.0,
    callback=_time_limit,
    metavar="SECONDS",
    help="A program that takes longer over a move forfeits (default 60).",
)
@click.option("--seed", type=int, default=1, show_default=True)
@click.option("--jobs", type=click.IntRange(min=1), help="Processes: one per core by default.")
@click.option("--json", "as_json", is_flag=True, help="Print the result as one JSON object.")
def arena(
    challenger: str,
    opponent: str,
    preset: str,
    house: tuple[str, ...],
    seats: int | None,
    games: int,
    think: float,
    opponent_think: float | None,
    move_time: float,
    seed: int,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Play CHALLENGER against OPPONENT, who fills every other side, and report how it went.

    Each is greedy, easy, casual, normal or hard; "exec:CMD" for a program that speaks the JSON
    interface; or LEVEL@RELEASE, where RELEASE is a Python that has another release installed, or
    the folder of its source.

    Games come in sets that share their shuffles, with the challenger on each side in turn. Hands
    are dealt in the open, without proofs, but each player is given its own view only. A program
    that crashes or is late forfeits that game. Ctrl-C reports the sets played so far.
    """
    from casino_p2p.arena.match import Match
    from casino_p2p.arena.players import Player
    from casino_p2p.arena.results import in_words, summary
    from casino_p2p.arena.run import Run, Stopped
    from casino_p2p.rules import Rules

    try:
        rules = Rules.preset(preset).with_house(house)
        first = Player(challenger, think)
        second = Player(opponent, think if opponent_think is None else opponent_think)
        seats = (4 if rules.teams else 2) if seats is None else seats
        match = Match(first, second, rules, seats, seed, move_time)
    except ValueError as error:
        raise click.UsageError(str(error)) from None
    count = -(-games // match.sides)
    run, length, quiet = Run(match, count), count * match.sides, not sys.stderr.isatty()
    try:
        with click.progressbar(length=length, show_pos=True, file=sys.stderr, hidden=quiet) as bar:
            run.play(jobs or os.cpu_count() or 1, lambda _, games: bar.update(len(games)))
    except Stopped as stopped:
        nothing = "" if run.sets else " No set of games was finished."
        raise Failure(f"{stopped}{nothing}", UNFINISHED) from None
    finally:
        if sets := run.sets:
            result = summary(match, sets) | {"complete": len(sets) == count}
            click.echo(json.dumps(result) if as_json else in_words(match, result))
