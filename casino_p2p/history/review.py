"""Reviews a game: what each move cost, given what its player could know, and how the lead went."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import fmean

from casino_p2p import events
from casino_p2p.bots import Alternative, assess
from casino_p2p.history.replay import Replay, Step
from casino_p2p.messages import message
from casino_p2p.rules import Move, View

__all__ = [
    "Choice",
    "Judged",
    "Lead",
    "Performance",
    "all_choices",
    "choices",
    "judge",
    "leads",
    "performances",
    "player_names",
]

#: Seconds for each move, unless the user asks for more.
THINK = 0.2
_HAND_SIZE = 4
_MOVES_IN_A_DEAL = 48


@dataclass(frozen=True)
class Choice:
    """A move that the player made."""

    #: The deal's number, counted through all the games of the file.
    deal: int
    #: The move's number among this player's moves in that deal.
    number: int
    names: tuple[str, ...]
    played: Move
    #: None where the deal was left unfinished, and part of the hand was never shown.
    view: View | None
    #: Its place among the replay's steps.
    step: int = 0
    player: str = ""


@dataclass(frozen=True)
class Judged:
    """A move that was played, together with the best one that was found."""

    choice: Choice
    best: Move
    #: In expected points of lead; 0 if nothing was clearly better.
    cost: float
    reason: str
    #: What the played move gave up or risked, and what the best one gains.
    comparison: str = ""
    #: The best three moves.
    alternatives: tuple[Alternative, ...] = ()


@dataclass(frozen=True)
class Lead:
    """The player's points, banked and certain, less those of the best other side."""

    deal: int
    round: int
    points: int
    ends_deal: bool


@dataclass(frozen=True)
class Performance:
    """How well one player played, apart from the luck of the cards."""

    name: str
    #: The mean cost of the moves that could be judged, to the two places that are shown.
    average: float
    mistakes: int
    #: The game was played to its end, and another side won.
    lost: bool
    #: The player lost with a lower average than every winner.
    outplayed_winners: bool


def _steps_with_player(replay: Replay, name: str) -> Iterator[tuple[int, int, int, Step]]:
    """Yield (index, deal, seat, step) for each step at which this player has a seat.

    Players are found by name, because seats shift when a game is carried on.
    """
    deal = 0
    for index, step in enumerate(replay.steps):
        if step.opens_deal:
            deal += 1
        if name in step.names:
            yield index, deal, step.names.index(name), step


def choices(replay: Replay, name: str) -> Iterator[Choice]:
    """Yield every move that this player made."""
    number = 0
    for index, deal, seat, step in _steps_with_player(replay, name):
        if step.opens_deal:
            number = 0
        elif isinstance(step.event, events.Moved) and step.event.seat == seat:
            number += 1
            yield Choice(deal, number, step.names, step.event.move, step.view, index, name)


def player_names(replay: Replay) -> list[str]:
    """Return everybody who had a seat, even before the game was carried on."""
    return list(dict.fromkeys(player.name for game in replay.games for player in game.players))


def all_choices(replay: Replay) -> list[Choice]:
    """Return every player's moves, one player after another."""
    return [choice for name in player_names(replay) for choice in choices(replay, name)]


def performances(replay: Replay, judged: Iterable[Judged | None]) -> list[Performance]:
    """Return the performance of each player who has a move in `judged`."""
    costs: dict[str, list[float]] = {}
    for each in filter(None, judged):
        costs.setdefault(each.choice.player, []).append(each.cost)
    averages = {name: round(fmean(each), 2) for name, each in costs.items()}
    winners, losers = _winners_and_losers(replay)
    best_winner = min((averages.get(name, 0.0) for name in winners), default=0.0)
    return [
        Performance(
            name,
            average,
            mistakes=sum(cost > 0 for cost in costs[name]),
            lost=name in losers,
            outplayed_winners=name in losers and average < best_winner,
        )
        for name, average in averages.items()
    ]


def _winners_and_losers(replay: Replay) -> tuple[set[str], set[str]]:
    """Return their names. Both sets are empty unless the game was played to its end."""
    for step in replay.steps:
        if isinstance(step.event, events.GameEnded) and not step.event.forfeit:
            winners = {step.names[seat] for seat in step.event.winners}
            return winners, set(step.names) - winners
    return set(), set()


def judge(choice: Choice, think: float = THINK) -> Judged | None:
    """Compare a move with the best one. Return None if part of the hand is unknown."""
    if choice.view is None:
        return None
    if len(list(islice(choice.view.legal_moves(), 2))) == 1:
        return Judged(choice, choice.played, 0.0, message("It was the only move."))
    verdict = assess(choice.view, choice.played, think)
    return Judged(
        choice, verdict.best, verdict.cost, verdict.reason, verdict.comparison, verdict.alternatives
    )


def leads(replay: Replay, name: str) -> Iterator[Lead]:
    """Yield the player's lead after each round. Under `draw`, a round is four moves each."""
    moves = 0
    for _, deal, seat, step in _steps_with_player(replay, name):
        position = step.position
        is_move = isinstance(step.event, events.Moved)
        if step.opens_deal:
            moves = 0
        elif is_move:
            moves += 1
        rounds, extra_moves = divmod(moves, _HAND_SIZE * position.seats)
        ends_deal = isinstance(step.event, events.DealEnded)
        if ends_deal:
            totals = position.scores
            if extra_moves:  # A game can end in the middle of a round.
                rounds += 1
        elif is_move and not extra_moves and moves < _MOVES_IN_A_DEAL:
            totals = position.points_so_far()
            if position.rules.scores_points:
                totals = tuple(map(sum, zip(totals, position.scores, strict=True)))
        else:
            continue
        side = position.side(seat)
        rivals = [points for other, points in enumerate(totals) if position.side(other) != side]
        yield Lead(deal, rounds, totals[seat] - max(rivals), ends_deal)
