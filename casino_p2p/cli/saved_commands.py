"""`casino games` and `casino verify`."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

import click

from casino_p2p.cli.errors import BAD_RECORD, BAD_USAGE, UNFINISHED, Failure

if TYPE_CHECKING:
    from pathlib import Path

    from casino_p2p.events import Followed
    from casino_p2p.history.audit import Verdict
    from casino_p2p.history.omissions import Omitted
    from casino_p2p.history.saved import SavedGame


def checking(records: Sequence[Path]) -> Iterator[Path]:
    """A progress bar over the records whose outcomes are not in the cache."""
    quiet = len(records) < 3 or sys.stderr is None or not sys.stderr.isatty()
    label = "Checking records, once"
    with click.progressbar(records, label=label, file=sys.stderr, hidden=quiet) as each:
        yield from each


def warn_of_problems(saved: Sequence[SavedGame]) -> None:
    """Say which of these games' files are damaged or lost."""
    from casino_p2p.history.saved import problems

    if found := problems(saved):
        from casino_p2p.ui.wording.standings import warnings

        click.echo("\n".join(warnings(found)), err=True)


@click.command()
@click.option(
    "--forget", metavar="GAME", help="Delete a game or table's secrets: it can never be resumed."
)
@click.option("--json", "as_json", is_flag=True, help="Print the list as one JSON object.")
def games(forget: str | None, as_json: bool) -> None:
    """List your saved games, and who won them."""
    import json

    from casino_p2p.history.saved import saved_games
    from casino_p2p.store.folders import record_folder

    if forget is not None and as_json:
        raise Failure("--forget prints no list. Leave out --json.", BAD_USAGE)
    saved = saved_games(checking)
    if forget is not None:
        _forget(forget, saved)
    elif as_json:
        click.echo(json.dumps({"games": list(map(_game_json, saved))}))
    elif not saved:
        click.echo("No game has been saved yet. `casino play` starts one.")
    else:
        click.echo("\n".join(map(_game_line, saved)))
        warn_of_problems(saved)
        if any(game.journal for game in saved):
            click.echo("`casino resume GAME` returns to one, by the id on its left.", err=True)
        else:
            click.echo(f"The records are in {record_folder()}", err=True)


def _forget(query: str, saved: list[SavedGame]) -> None:
    from contextlib import closing

    from casino_p2p.history.catching_up import complete_record
    from casino_p2p.history.saved import keeping_ending, matching
    from casino_p2p.store.journal import JournalFile

    found = matching(query, saved)
    for game in filter(lambda game: game.journal, found):
        with closing(JournalFile(game.journal)) as disk:
            complete_record(game)
            disk.delete()
    if not (found[0].record or found[0].summary):
        return click.echo(f"Table {found[0].id} can no longer be resumed.")
    click.echo(f"Game {found[0].id} can no longer be resumed. Its public record is kept.")
    for table in keeping_ending(found[0].id, (game for game in saved if game not in found)):
        click.echo(
            "Your table still keeps its ending for any player who missed it. "
            f"`casino games --forget {table.id}` deletes that table."
        )


def _game_line(game: SavedGame) -> str:
    from casino_p2p.text import printable

    rules = f" ({game.rules})" if game.rules else ""
    when = game.when("%Y-%m-%d %H:%M")
    return printable(f"{game.id}  {when}  {game.label:<11}  {game.players()}{rules}")


def _game_json(game: SavedGame) -> dict[str, object]:
    from datetime import datetime

    summary = game.summary
    return {
        "id": game.id,
        "game": summary and summary.game,
        "saved": datetime.fromtimestamp(int(game.saved_at)).astimezone().isoformat(),
        "state": game.listed_state,
        "rules": game.rules or None,
        "names": game.names,
        "scores": summary.scores if summary else [],
        "winners": summary.outcome.winners if summary else [],
        "people": game.people,
        "resumable": game.journal is not None,
        "open_table": game.is_open_table,
        "set_aside": game.is_set_aside,
        "record": game.record and str(game.record),
        "problem": game.problem or None,
    }


@click.command()
@click.argument("file")
@click.option("--json", "as_json", is_flag=True, help="Print the verdict as one JSON object.")
def verify(file: str, as_json: bool) -> None:
    """Check a record or evidence file, offline.

    The exit status is 0 if it is sound, 1 if it shows a cheat or is corrupt, and 3 if it needs
    rules that this version lacks.
    """
    import json
    from pathlib import Path

    from casino_p2p.history.audit import audit_file
    from casino_p2p.history.omissions import omissions
    from casino_p2p.history.saved import find_game, my_seats, opened

    path = Path(file)
    if not path.exists() and len(file) >= 4 and set(file) <= set("0123456789abcdef"):
        path = find_game(file, checking).record or path
    if path.is_dir():
        raise Failure(f"{click.format_filename(file)} is a folder. Name a record.", BAD_USAGE)
    with opened(path) as record:
        verdict = audit_file(record)
        omitted = omissions(record, verdict)
    mine = my_seats(verdict.game) if verdict.game else []
    if as_json:
        click.echo(json.dumps(verdict_json(verdict, omitted) | {"mine": bool(mine)}))
    else:
        click.echo("\n".join(_account(verdict, mine, omitted)))
    if verdict.verdict in ("cheat", "corrupt"):
        raise click.exceptions.Exit(BAD_RECORD)
    if verdict.verdict == "unsupported":
        raise click.exceptions.Exit(UNFINISHED)


def verdict_json(
    verdict: Verdict, omitted: Mapping[str, Omitted] | None = None
) -> dict[str, object]:
    plain = ["verdict", "game", "head", "scores", "seat", "rule", "reason", "key", "winners"]
    yours = {game: vars(more) for game, more in (omitted or {}).items()}
    follows = [
        vars(old)
        | {"resigned": verdict.earlier_resigned.get(old.game, ()), "omitted": yours.get(old.game)}
        for old in verdict.follows
    ]
    if verdict.verdict == "unsupported":
        plain.append("lacks")
    return {name: getattr(verdict, name) for name in plain} | {
        "names": [player.name for player in verdict.players],
        "bots": [seat for seat, player in enumerate(verdict.players) if player.bot],
        "resigned": verdict.resigned,
        "earlier_cheats": [{"name": name, "rule": rule} for name, rule in verdict.earlier_cheats],
        "follows": follows,
        "opening_unchecked": verdict.opening_unchecked,
    }


def _carried_on(old: Followed, verdict: Verdict, more: Omitted | None) -> Iterator[str]:
    agreed, left, game = " and ".join(old.agreed), " and ".join(old.left), old.game[:8]
    yield (
        f"{agreed} agreed to carry on from game {game} without {left}; "
        f"its deal {old.void_deal} does not count."
    )
    resigned = verdict.earlier_resigned.get(old.game, ())
    for name in resigned:
        if name in old.agreed:
            yield f"{name} had resigned that game, yet carried it on."
        else:
            yield f"{name} had resigned that game."
    shown = {*resigned, *(name for name, _ in verdict.earlier_cheats)}
    said = [name for name in old.left if name not in shown]
    if len(said) == 1:
        yield f"That {said[0]} was absent is only the word of {agreed}."
    elif said:
        yield f"That {' and '.join(said)} were absent is only the word of {agreed}."
    if more:
        yield f"But your own record of game {game} holds more than this file: {_omitted(more)}."


def _omitted(more: Omitted) -> str:
    from casino_p2p.ui.wording import plural

    held = [f"the resignation of {name}" for name in more.resigned]
    if more.entries and more.played_out:
        one = "{count} more entry, which plays it to its end"
        held.append(plural(more.entries, one, "{count} more entries, which play it to its end"))
    elif more.entries:
        held.append(plural(more.entries, "{count} more entry", "{count} more entries"))
    return " and ".join(held)


def _account(verdict: Verdict, mine: list[int], omitted: Mapping[str, Omitted]) -> Iterator[str]:
    from casino_p2p.events import name_and_figure, printable

    reason = printable(verdict.reason or "")
    names = [f"{each.name} (bot)" if each.bot else each.name for each in verdict.players]
    if verdict.verdict == "unsupported":
        yield f"unsupported: {reason}."
        yield "Nothing is known to be wrong with it, and nothing in it was judged."
        return
    if verdict.verdict == "corrupt":
        yield f"corrupt: {reason} (rule {verdict.rule})."
        yield "This blames nobody. Ask for another copy."
        return
    if verdict.seat is not None:
        yield f"cheat: {names[verdict.seat]} (seat {verdict.seat}) {reason} (rule {verdict.rule})."
        yield f"Signed with the key {verdict.key}"
    else:
        yield f"{verdict.verdict}: every entry is signed, proved and legal."
    for old in verdict.follows:
        yield from _carried_on(old, verdict, omitted.get(old.game))
    if verdict.opening_unchecked:
        yield "The players agreed to the opening scores, whose record is not in this file."
    for name, rule in verdict.earlier_cheats:
        yield f"Before that, {name} cheated (rule {rule})."
    for seat in verdict.resigned if verdict.open_deal else ():
        yield f"{names[seat]} resigned, and deal {verdict.open_deal} does not count."
    scores = zip(names, verdict.scores or (), strict=True)
    figures = ", ".join(name_and_figure(name, score) for name, score in scores)
    yield f"Scores: {figures}."
    if verdict.winners:
        winners = " and ".join(names[seat] for seat in verdict.winners)
        yield f"Won by {winners}."
    yield f"Game {verdict.game}"
    yield f"Head {verdict.head}"
    if mine:
        own = " and ".join(names[seat] for seat in mine)
        yield f"This is a game of yours: you were {own}."
    else:
        yield "This is not one of your saved games. Names prove nothing: anyone can take one."
