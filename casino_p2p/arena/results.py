"""What sets of games add up to, with 95% intervals."""

from dataclasses import asdict
from math import sqrt
from statistics import NormalDist, fmean, stdev
from typing import Any

from casino_p2p.arena.match import ROLES, Game, Match

Z = NormalDist().inv_cdf(0.975)
FORFEITS_SHOWN = 10


def summary(match: Match, sets: list[list[Game]]) -> dict[str, Any]:
    """The object that `--json` prints."""
    games = [game for each in sets for game in each]
    rate, low, high = win_rate(sets)
    result: dict[str, Any] = {
        "rules": match.rules.options(),
        "seats": match.seats,
        "seed": match.seed,
    }
    forfeits = [game.forfeit for game in games if game.forfeit]
    for index, (role, player) in enumerate(zip(ROLES, match.players, strict=True)):
        seconds = [each for game in games for each in game.seconds[index]]
        times = {"mean": fmean(seconds), "longest": max(seconds)} if seconds else None
        result[role] = {
            "name": player.name,
            "think": player.think,
            "cpu": None if player.is_program else times,
            "seconds": times if player.is_program else None,
            "forfeits": sum(each.player == role for each in forfeits),
        }
    return result | {
        "games": len(games),
        "won": sum(game.won for game in games),
        "win_rate": {"mean": rate, "low": low, "high": high},
        "deals": sum(game.deals for game in games),
        "lead": lead_per_deal(sets),
        "forfeited": [asdict(each) for each in forfeits],
    }


def in_words(match: Match, result: dict[str, Any]) -> str:
    first, second, rate = match.challenger, match.opponent, result["win_rate"]
    against = f" against {second.think:g}" * (first.think != second.think)
    lines = [
        f"{first.name} against {second.name}: {match.rules.summary()}, {match.seats} seats, "
        f"think {first.think:g}{against}, seed {match.seed}",
        f"won {result['won']} of {result['games']} games: {rate['mean']:.1%} (95% interval "
        f"{rate['low']:.1%} to {rate['high']:.1%}; an equal player wins {1 / match.sides:.0%})",
    ]
    if result["deals"]:
        lines.append(f"lead per deal {_figure(result['lead'])} over {result['deals']} deals")
    for role, whose in zip(ROLES, ("", "the opponent's "), strict=True):
        for field, label in (("cpu", "CPU"), ("seconds", "time")):
            if times := result[role][field]:
                figures = f"mean {times['mean']:.4f} s, longest {times['longest']:.3f} s"
                lines.append(f"{whose}{label} per move: {figures}")
    return "\n  ".join([*lines, *_forfeits(result)])


def _forfeits(result: dict[str, Any]) -> list[str]:
    forfeited = result["forfeited"]
    lines = [
        f"the {role} forfeited {count} of {result['games']} games"
        for role in ROLES
        if (count := result[role]["forfeits"])
    ]
    for each in forfeited[:FORFEITS_SHOWN]:
        lines += [
            f"game {each['game']} of seed {result['seed']}, deal {each['deal']}: the "
            f'{each["player"]} in seat {each["seat"]}, with hand "{each["hand"]}" and '
            f'table "{each["table"]}"',
            f"  {each['cause']}",
        ]
    if len(forfeited) > FORFEITS_SHOWN:
        lines.append(f"and {len(forfeited) - FORFEITS_SHOWN} more, which --json would list")
    return lines


def _figure(lead: dict[str, Any]) -> str:
    return f"{lead['mean']:+.2f}" + ("" if lead["margin"] is None else f" ± {lead['margin']:.2f}")


def win_rate(sets: list[list[Game]]) -> tuple[float, float, float]:
    """The share won, and its 95% Wilson interval.

    Games of a set are not independent, so where the sets vary more than separate games would,
    the interval is that of correspondingly fewer games.
    """
    shares = [fmean(game.won for game in games) for games in sets]
    rate, count = fmean(shares), float(sum(map(len, sets)))
    if len(sets) > 1 and (spread := stdev(shares)):
        count = min(count, rate * (1 - rate) * len(sets) / spread**2)
    middle = (rate + Z * Z / (2 * count)) / (1 + Z * Z / count)
    half = Z * sqrt(rate * (1 - rate) / count + Z * Z / (4 * count**2)) / (1 + Z * Z / count)
    return rate, max(0.0, middle - half), min(1.0, middle + half)


def lead_per_deal(sets: list[list[Game]]) -> dict[str, float | None]:
    """The mean lead in a deal, and half the width of its interval if there are sets enough."""
    totals = [(sum(g.lead for g in games), sum(g.deals for g in games)) for games in sets]
    totals = [(lead, count) for lead, count in totals if count]  # not wholly forfeited
    deals = sum(count for _, count in totals)
    if not deals:
        return {"mean": None, "margin": None}
    mean = sum(lead for lead, _ in totals) / deals
    if len(totals) < 2:
        return {"mean": mean, "margin": None}
    spread = stdev(lead - mean * count for lead, count in totals)
    return {"mean": mean, "margin": Z * spread * sqrt(len(totals)) / deals}
