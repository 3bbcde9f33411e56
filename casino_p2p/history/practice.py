"""Plays the rest of a deal again from a position in a saved game. Nothing is saved."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from casino_p2p import events
from casino_p2p.history.replay import Replay, Step
from casino_p2p.rules import DECK, Card, Dealing, DealResult, Move, Position, View

#: This many random swaps leave no trace of the first valid deal that was found.
_MIXING_SWAPS = 3000


class Practice:
    """A deal with the cards of the real one. Those that the record never shows are random."""

    def __init__(self, replay: Replay, step: int, rng: random.Random) -> None:
        """Start just before the move at this step. The mover's whole hand must be known."""
        view = replay.steps[step].view
        assert view is not None
        self.seat, self.position = view.seat, view.position
        rest = list(takewhile(lambda later: not later.opens_deal, replay.steps[step:]))
        ends = (each.event for each in rest if isinstance(each.event, events.DealEnded))
        #: The result of the real deal, if it was finished.
        self.real: DealResult | None = next((end.result for end in ends), None)
        #: The result of this attempt, once it is over.
        self.result: DealResult | None = None
        known = replay.steps[step - 1].hands
        self._hands, self._stock = _deal(self.position, known, _stock(self.position, rest), rng)

    @property
    def view(self) -> View | None:
        """The view of the seat whose turn it is, or None once the deal is over."""
        if self.result:
            return None
        seat = self.position.mover()
        return View(self.position, seat, self._hands[seat])

    def play(self, move: Move) -> list[events.Event]:
        """Play the next move, and return the events for `seat`. Raises IllegalMove."""
        view, before = self.view, self.position
        assert view is not None
        view.check(move)
        self.position = before.play(move)
        self._hands[view.seat].remove(move.card)
        moved = replace(events.Moved.of(before, move, self.position), hand=self._hand)
        result = self.position.result
        if result and result.deal == before.deal:
            self.result = result
            return [moved, events.DealEnded(result)]
        return [moved, *self._deal_due_cards(view.seat)]

    @property
    def _hand(self) -> tuple[Card, ...]:
        return tuple(self._hands[self.seat])

    def _deal_due_cards(self, mover: int) -> Iterator[events.Event]:
        due = self.position.due
        if isinstance(due, Dealing):
            for seat in due.order:
                assert seat is not None
                self._hands[seat].append(self._stock.pop(0))
            self.position = self.position.dealt()
            if due.draw:
                card = self._hand[-1] if mover == self.seat else None
                yield events.Drew(mover, self.position, card, self._hand)
            else:
                yield events.Round(self.position, False, self._hand)


def _stock(position: Position, rest: Sequence[Step]) -> list[Card | None]:
    """Return the stock in dealing order, with None for each card that was never played."""
    moves = (step.event for step in rest if isinstance(step.event, events.Moved))
    played = {each.slot: each.move.card for each in moves}
    return [played.get(slot) for slot in range(len(DECK) - position.stock, len(DECK))]


def _deal(
    position: Position,
    known: Sequence[Sequence[Card]],
    stock: Sequence[Card | None],
    rng: random.Random,
) -> tuple[list[list[Card]], list[Card]]:
    """Deal the unknown cards at random, so that each seat holds the values that it has proved."""
    placed = {*stock, *(card for hand in known for card in hand)}
    hidden = [card for card in DECK if card not in placed and not position.has_seen(card)]
    rng.shuffle(hidden)
    # The seat of each unknown card in a hand. These get the first of `hidden`, in order.
    holders = [
        seat
        for seat, hand in enumerate(known)
        for _ in range(position.hand_sizes[seat] - len(hand))
    ]

    def hands() -> list[list[Card]]:
        dealt = [list(hand) for hand in known]
        for seat, card in zip(holders, hidden, strict=False):
            dealt[seat].append(card)
        return dealt

    def count_missing_values() -> int:
        values = (map(position.rules.values_of, hand) for hand in hands())
        return sum(
            len(proved.difference(*held))
            for proved, held in zip(position.proved, values, strict=True)
        )

    # Reshuffling until nothing is missing could take a million tries, so cards are swapped instead.
    # A swap is kept unless it makes more values missing. If the first try is valid, none is needed.
    missing = count_missing_values()
    mixed = 0 if missing else _MIXING_SWAPS
    while mixed < _MIXING_SWAPS:
        one, other = rng.randrange(len(holders)), rng.randrange(len(hidden))
        hidden[one], hidden[other] = hidden[other], hidden[one]
        now = count_missing_values()
        if now <= missing:
            missing = now
        else:
            hidden[one], hidden[other] = hidden[other], hidden[one]
        if not missing:
            mixed += 1
    spare = iter(hidden[len(holders) :])
    return hands(), [next(spare) if card is None else card for card in stock]
