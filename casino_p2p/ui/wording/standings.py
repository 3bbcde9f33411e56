"""The standings as lines of text: in columns, or in sentences for a screen reader."""

from collections.abc import Iterator, Mapping, Sequence

from casino_p2p.history.standings import Standing, Standings
from casino_p2p.text import printable
from casino_p2p.ui.wording import counted

NAMES_PROVE_NOTHING = "Names prove nothing: anyone can take one."
_MOST_PROBLEMS = 3


def report(rulesets: Mapping[str, Standings], spoken: bool) -> Iterator[str]:
    """`rulesets` has the standings under each ruleset's name, or all of them under ""."""
    for rules, standings in rulesets.items():
        yield _heading(standings.games, printable(rules))
        if not (players := standings.players()):
            return
        yield from (_sentences if spoken else _columns)(players)
        yield from _section("Head to head", _meetings(standings))
        yield from _section("Against the bots on this computer", _bots(standings))
        yield ""
    yield NAMES_PROVE_NOTHING


def _heading(games: int, rules: str) -> str:
    of_rules = f" of {rules}" if rules else ""
    if games == 0:
        return f"No game{of_rules} has a result yet."
    return f"Standings after {counted(games, 'game')}{of_rules}"


def _section(title: str, lines: Sequence[str]) -> list[str]:
    return ["", title, *(f"  {line}" for line in lines)] if lines else []


def _columns(players: Sequence[Standing]) -> Iterator[str]:
    columns = {
        "Games": [each.games for each in players],
        "  Won": [each.won for each in players],
        "Walked away": [each.walked_away for each in players],
    }
    if any(each.cheated for each in players):
        columns["Cheated"] = [each.cheated for each in players]
    if any(each.unfinished for each in players):
        columns["Unfinished"] = [each.unfinished for each in players]
        columns["While behind"] = [each.unfinished_behind for each in players]
    # The name comes last, where its width and direction can move no figure.
    yield "  ".join(["", *columns, "Name"])
    for row, each in enumerate(players):
        figures = (f"{column[row]:>{len(title)}}" for title, column in columns.items())
        yield "  ".join(["", *figures, each.name])


def _sentences(players: Sequence[Standing]) -> Iterator[str]:
    for each in players:
        clauses = [f"played {each.games}", f"won {each.won}"]
        if each.walked_away:
            clauses.append(f"walked away from {each.walked_away}")
        if each.cheated:
            clauses.append(f"cheated in {each.cheated}")
        if each.unfinished:
            clauses.append(f"has {each.unfinished} unfinished")
        if each.unfinished_behind:
            clauses.append(f"was behind in {each.unfinished_behind} of those")
        yield f"  {each.name}: {', '.join(clauses)}."


def _meetings(standings: Standings) -> list[str]:
    lines = []
    for pair in (pair for pair in standings.head_to_head() if any(pair.won)):
        line = f"{pair.names[0]} against {pair.names[1]}: won {pair.won[0]}, lost {pair.won[1]}"
        if others := pair.games - sum(pair.won):
            line += f", and somebody else won {others}"
        lines.append(line)
    return lines


def _bots(standings: Standings) -> list[str]:
    lines = []
    for row in standings.against_bots():
        player = f"{row.name}, played by a bot," if row.auto else row.name
        level = "programs" if row.level == "program" else row.level
        lines.append(f"{player} against {level}: won {row.won} of {row.games}")
    return lines


def warnings(problems: Sequence[str]) -> list[str]:
    """The first few problems with saved files, and how many more there are."""
    if len(problems) <= _MOST_PROBLEMS + 1:
        return list(problems)
    more = len(problems) - _MOST_PROBLEMS
    rest = f"{more} more games have such problems. `casino games --json` lists them all."
    return [*problems[:_MOST_PROBLEMS], rest]
