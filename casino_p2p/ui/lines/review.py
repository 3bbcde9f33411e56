"""A review as text."""

from collections.abc import Iterator, Sequence

from casino_p2p.history.replay import Replay
from casino_p2p.history.review import (
    Judged,
    Lead,
    Performance,
    all_choices,
    judge,
    leads,
    performances,
)
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.wording import review


def review_text(
    replay: Replay,
    name: str,
    display_options: DisplayOptions,
    judged: Sequence[Judged | None] | None = None,
) -> list[str]:
    """The whole review. `judged` goes by `all_choices`; without it, this takes some seconds."""
    moves = all_choices(replay)
    if judged is None:
        judged = [judge(choice) for choice in moves]
    own = [each for choice, each in zip(moves, judged, strict=True) if choice.player == name]
    went, players = list(leads(replay, name)), performances(replay, judged)
    return list(review_lines(name, own, went, review.unit(replay), display_options, players))


def review_lines(
    name: str,
    judged: Sequence[Judged | None],
    leads: Sequence[Lead],
    unit: str,
    display_options: DisplayOptions,
    players: Sequence[Performance] = (),
) -> Iterator[str]:
    """`judged` has one item for each of the player's moves. `unit` is what the game counts."""
    yield from review.opening(name, judged)
    for rank, each in enumerate(review.costliest(judged)[: review.COSTLIEST], 1):
        yield ""
        yield f"{rank}. {review.heading(each, unit)}"
        yield from (f"   {line}" for line in review.account(each, display_options.cards))
    if players:
        yield ""
        yield from review.averages(players, unit)
    if leads:
        yield ""
        yield from review.lead(name, leads, unit, display_options)
