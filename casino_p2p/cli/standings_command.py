"""`casino standings`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from casino_p2p.cli import options
from casino_p2p.cli.saved_commands import checking, warn_of_problems

if TYPE_CHECKING:
    from casino_p2p.history.standings import Standings


@click.command()
@click.option(
    "--rules", "preset", metavar="PRESET", help="Only games of this preset, with any house rules."
)
@click.option("--by-rules", is_flag=True, help="Count each ruleset by itself.")
@click.option("--json", "as_json", is_flag=True, help="Print the standings as one JSON object.")
@options.cards_option
def standings(preset: str | None, by_rules: bool, as_json: bool, cards: str | None) -> None:
    """Show who is winning, over all your saved games.

    Names prove nothing: anyone can take one.
    """
    import json

    from casino_p2p.history.saved import problems, recorded_games
    from casino_p2p.history.standings import Standings, by_ruleset, saved_results
    from casino_p2p.rules import Rules
    from casino_p2p.ui.wording.standings import report

    wanted = None if preset is None else Rules.preset(preset).summary()
    saved = recorded_games(checking)
    counted = saved_results(saved, wanted)
    apart = by_ruleset(counted) if by_rules else {}
    if as_json:
        whole = _as_json(Standings(counted)) | {"problems": problems(saved)}
        if by_rules:
            whole["rulesets"] = [{"rules": rules} | _as_json(each) for rules, each in apart.items()]
        click.echo(json.dumps(whole))
    else:
        spoken = options.chosen_display("plain", cards)[1].cards == "words"
        click.echo("\n".join(report(apart or {wanted or "": Standings(counted)}, spoken)))
        warn_of_problems(saved)


def _as_json(standings: Standings) -> dict[str, object]:
    return {
        "games": standings.games,
        "players": list(map(vars, standings.players())),
        "head_to_head": list(map(vars, standings.head_to_head())),
        "against_bots": list(map(vars, standings.against_bots())),
    }
