"""Turns a saved game into steps in which every hand is shown.

A record holds no hands, so each is worked out from the cards that its seat went on to play. In an
unfinished deal, or one that was won before its end, the cards that were never played stay secret.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from casino_p2p import events
from casino_p2p.rules import DECK, Card, Dealing, Position, View

__all__ = ["Replay", "Step", "build_replay", "position_shown"]

Hands = tuple[tuple[Card, ...], ...]
_PLAY = events.Round | events.Drew | events.Moved | events.DealEnded
_ENDING = events.GameEnded | events.Left | events.Cheated


@dataclass(frozen=True)
class Step:
    """One thing that happened, and how the table looked just after it."""

    #: Round, Drew (with its card, if known), Moved, DealEnded, GameEnded, Left or Cheated.
    event: events.Event
    #: The players and rules, which change where one game carries on another.
    game: events.Started
    #: The position to show, as `position_shown` gives it.
    position: Position
    #: By seat. A hand shorter than `position.hand_sizes` has cards that were never played.
    hands: Hands
    #: For a move, what the mover saw; None if part of its hand is unknown.
    view: View | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(player.name for player in self.game.players)

    @property
    def opens_deal(self) -> bool:
        return isinstance(self.event, events.Round) and self.event.fresh


@dataclass(frozen=True)
class Replay:
    """The steps of a saved game, and of any games that it carried on."""

    #: Empty if the game stopped before any card was dealt.
    steps: tuple[Step, ...]
    games: tuple[events.Started, ...]
    #: The user's seat in the last of `games`, if they played.
    seat: int | None = None

    def events_at(self, index: int) -> list[events.Event]:
        """Return the events that take an interface from the previous step to this one."""
        step = self.steps[index]
        opens_game = index == 0 or self.steps[index - 1].game is not step.game
        return [step.game, step.event] if opens_game else [step.event]


def build_replay(record_events: Iterable[events.Event], seat: int | None = None) -> Replay:
    """Build a replay from the public events of a record."""
    games: list[events.Started] = []
    deals: list[tuple[events.Started, list[events.Event]]] = []
    for event in record_events:
        if isinstance(event, events.Started):
            games.append(event)
        elif isinstance(event, events.Round) and event.fresh:
            deals.append((games[-1], [event]))
        elif isinstance(event, _PLAY | _ENDING) and deals:
            game, deal = deals[-1]
            if game is games[-1]:  # Otherwise the current game has not dealt any cards yet.
                deal.append(event)
    steps = tuple(step for game, deal in deals for step in _deal_steps(game, deal))
    return Replay(steps, tuple(games), seat)


def _deal_steps(game: events.Started, deal: Sequence[events.Event]) -> Iterator[Step]:
    assert isinstance(deal[0], events.Round)
    position = deal[0].position
    # The cards that are still to be played. Those that have been dealt make up the hands.
    unplayed = _played_cards(deal)
    hands: Hands = ()
    for event in deal:
        view = None
        before = position
        position = position_shown(before, event) or before
        if isinstance(event, events.Drew):
            slot = _cards_dealt(position) - 1
            drawn = next((card for card, (_, at) in unplayed.items() if at == slot), None)
            event = replace(event, card=drawn)
        elif isinstance(event, events.Moved):
            if len(hands[event.seat]) == before.hand_sizes[event.seat]:
                view = View(before, event.seat, hands[event.seat])
            unplayed.pop(event.move.card, None)
        hands = _hands(unplayed, position)
        yield Step(event, game, position, hands, view)


def _played_cards(deal: Sequence[events.Event]) -> dict[Card, tuple[int, int]]:
    """Map each card played in the deal to its seat and its slot in the deck."""
    moves = (event for event in deal if isinstance(event, events.Moved))
    return {each.move.card: (each.seat, each.slot) for each in moves if each.slot is not None}


def _cards_dealt(position: Position) -> int:
    return len(DECK) - position.stock


def _hands(unplayed: dict[Card, tuple[int, int]], position: Position) -> Hands:
    dealt = _cards_dealt(position)
    held = sorted((card, seat) for card, (seat, slot) in unplayed.items() if slot < dealt)
    return tuple(
        tuple(card for card, holder in held if holder == seat) for seat in range(position.seats)
    )


def position_shown(before: Position | None, event: events.Event) -> Position | None:
    """Return the position to show after `event`.

    A finished deal stays on the table, before and after it is scored, until the next is dealt.
    """
    match event:
        case events.Moved(position=after) if before and after.result != before.result:
            return replace(before.unscored(event.move), due=Dealing((), fresh=True))
        case events.Round() | events.Drew() | events.Moved():
            return event.position
        case events.DealEnded(result=result) if before:
            table = before.table if result.early else ()
            return replace(before, table=table, captured=result.captured, scores=result.scores)
    return before
