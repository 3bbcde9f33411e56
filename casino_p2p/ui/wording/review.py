"""The parts of a review, in the words that both interfaces use."""

from collections.abc import Iterable, Iterator, Sequence

from casino_p2p.bots import Alternative
from casino_p2p.events import name_and_figure
from casino_p2p.history.replay import Replay
from casino_p2p.history.review import Judged, Lead, Performance
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.wording.play import Wording, plural

COSTLIEST = 5
BAR_WIDTH = 24


def unit(replay: Replay) -> str:
    """What this game counts."""
    return "points" if replay.games[-1].rules.scores_points else "cards"


def costliest(judged: Iterable[Judged | None]) -> list[Judged]:
    """The mistakes, the worst first."""
    return sorted((each for each in judged if each and each.cost), key=lambda each: -each.cost)


def opening(name: str, judged: Sequence[Judged | None]) -> Iterator[str]:
    """How many of the player's moves were judged, and found wanting."""
    known = sum(each is not None for each in judged)
    yield plural(
        known,
        "Review for {name}: {count} move judged, using only what the player could know then.",
        "Review for {name}: {count} moves judged, using only what the player could know then.",
        name=name,
    )
    if unknown := len(judged) - known:
        yield plural(
            unknown,
            "{count} move cannot be judged, because some cards of that hand were never shown.",
            "{count} moves cannot be judged, because some cards of that hand were never shown.",
        )
    if costly := costliest(judged):
        yield f"A clearly better move was found for {len(costly)} of them. The costliest first:"
    elif known:
        yield "No clearly better move was found for any of them."


def heading(judged: Judged, unit: str) -> str:
    """When a mistake was made, and what it cost."""
    choice = judged.choice
    return f"Deal {choice.deal}, move {choice.number}: about {judged.cost:.1f} {unit} lost"


def account(judged: Judged, style: str) -> Iterator[str]:
    """The position of a mistake, both moves, and how they compare."""
    choice, view = judged.choice, judged.choice.view
    assert view is not None
    words = Wording(style, choice.names)
    yield from words.table(view.position)
    yield f"Hand: {words.hand(view.hand)}"
    yield from comparison(judged, style)


def comparison(judged: Judged, style: str) -> Iterator[str]:
    """The move that was made and the better one, for a screen that draws the position."""
    yield f"Played: {judged.choice.played.text(style)}"
    yield f"Better: {judged.best.text(style)}. {restyle(judged.reason, style)}"
    if judged.comparison:
        yield f"Why: {restyle(judged.comparison, style)}"
    yield from best_moves(judged.alternatives, style)


def best_moves(alternatives: Sequence[Alternative], style: str) -> Iterator[str]:
    """The line that ranks the best moves of a hint or a mistake, if there is a choice."""
    if len(alternatives) > 1:
        # Adding 0.0 turns a rounded -0.0 into 0.0.
        moves = (f"{move.text(style)} ({round(lead, 1) + 0.0:+})" for move, lead in alternatives)
        yield f"Best moves, by expected lead: {'; '.join(moves)}."


def averages(performances: Sequence[Performance], unit: str) -> Iterator[str]:
    """What each player's moves cost on average, and who lost in spite of good play."""
    if performances:
        figures = ", ".join(
            name_and_figure(each.name, f"{each.average:.2f}") for each in performances
        )
        yield f"Average {unit} lost per move: {figures}."
    for each in performances:
        if each.lost and not each.mistakes:
            yield f"{each.name} lost the game, although no mistake was found in their play."
        elif each.outplayed_winners:
            yield f"{each.name} lost the game, although their average was better than the winner's."


def lead(
    name: str, leads: Sequence[Lead], unit: str, display_options: DisplayOptions
) -> Iterator[str]:
    """How the lead went: as a chart or, for a screen reader, in sentences."""
    return (
        _story(name, leads)
        if display_options.cards == "words"
        else _chart(name, leads, unit, display_options)
    )


def _chart(
    name: str, leads: Sequence[Lead], unit: str, display_options: DisplayOptions
) -> Iterator[str]:
    block, axis = "#|" if display_options.ascii_only else "█│"
    scale = min(2, BAR_WIDTH / max(1, *(abs(lead.points) for lead in leads)))
    bars = [block * max(round(abs(lead.points) * scale), bool(lead.points)) for lead in leads]
    left = max([7, *(len(bar) for bar, lead in zip(bars, leads, strict=True) if lead.points < 0)])
    yield f"{name}'s lead after each round, in {unit}:"
    yield f"{'':22}{'behind ':>{left}}{axis} ahead"
    for index, (lead, bar) in enumerate(zip(leads, bars, strict=True)):
        deal = "" if index and leads[index - 1].deal == lead.deal else f"Deal {lead.deal}"
        when = "scored" if lead.ends_deal else f"round {lead.round}"
        figure = f"{lead.points:+}" if lead.points else "0"
        behind, ahead = (bar, "") if lead.points < 0 else ("", bar)
        yield f"{deal:<9}{when:<8}{figure:>4} {behind:>{left}}{axis}{ahead}"


def _story(name: str, leads: Sequence[Lead]) -> Iterator[str]:
    yield "How the lead went:"
    for lead in leads:
        if lead.ends_deal:
            yield _by_lead(
                lead,
                "After deal {deal}, {name} was {gap} ahead.",
                "After deal {deal}, {name} was level.",
                "After deal {deal}, {name} was {gap} behind.",
                name,
            )
    yield _by_lead(
        max(leads, key=lambda lead: lead.points),
        "At best, {name} was {gap} ahead, after round {round} of deal {deal}.",
        "At best, {name} was level, after round {round} of deal {deal}.",
        "At best, {name} was {gap} behind, after round {round} of deal {deal}.",
        name,
    )
    yield _by_lead(
        min(leads, key=lambda lead: lead.points),
        "At worst, {name} was {gap} ahead, after round {round} of deal {deal}.",
        "At worst, {name} was level, after round {round} of deal {deal}.",
        "At worst, {name} was {gap} behind, after round {round} of deal {deal}.",
        name,
    )


def _by_lead(lead: Lead, ahead: str, level: str, behind: str, name: str) -> str:
    template = level
    if lead.points:
        template = ahead if lead.points > 0 else behind
    return template.format(name=name, gap=abs(lead.points), deal=lead.deal, round=lead.round)
