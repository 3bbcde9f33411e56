"""Answers to the words that ask about the game and change nothing."""

import re
from collections.abc import Callable

from casino_p2p.rules import Position, Rules, explain
from casino_p2p.rules.scoring import captured_counts
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, counted
from casino_p2p.ui.wording.play import carried

MOVE_HELP = (
    "A move names your card first, then what it touches on the table:",
    "  take 9H 5S 4D: your 9 takes a 5 and a 4",
    "  build 8 6S 2D: your 6 goes on a 2, to make 8",
    "  trail KD: lay your king on the table",
    "Your own words will do too, like take 5 and 4 with 9, put 6 on 2 or discard the king.",
    "Any letter case will do, t, b and tr are enough, and so is a rank if one card fits.",
    "A card alone, like KD, lists its moves, or plays its only one.",
    "  moves, or m: list your moves, then #2 plays the second. moves 9H lists one card's",
)
_BUILDING = re.compile(", put 6 on 2|, b(?= and)")
NO_CARDS = ["No cards have been dealt yet."]
Answer = Callable[[TableState, TableWording], list[str]]


def move_help(rules: Rules) -> list[str]:
    """How to type the moves that these rules have."""
    lines = [line for line in MOVE_HELP if rules.has_builds or "build" not in line]
    return lines if rules.has_builds else [_BUILDING.sub("", line) for line in lines]


def rules(state: TableState, words: TableWording) -> list[str]:
    if state.rules is None:
        return ["The rules are not known yet."]
    seats = len(state.players) if state.started else None
    return explain(state.rules, seats, words.style).split("\n")


def hand(state: TableState, words: TableWording) -> list[str]:
    if state.position is None:
        return NO_CARDS
    if state.seat is None:
        return ["You are watching, so you have no hand."]
    if state.shared and not state.view:
        return ["A hand is shown only in its own turn, once that player is ready."]
    return [words.holding(state.position.rules, state.hand)]


def table(state: TableState, words: TableWording) -> list[str]:
    return NO_CARDS if state.position is None else words.table(state.position)


def score(state: TableState, words: TableWording) -> list[str]:
    position = state.position
    if position is None:
        return NO_CARDS
    lines = [words.score(position.rules, position.scores)]
    if position.result:
        lines = words.sheet(position.rules, position.result)
    if state.stopped:
        return lines
    if not position.rules.scores_points:
        return [words.score(position.rules, position.points_so_far())]
    lines += filter(None, [carried(position)])
    return [*lines, f"So far in deal {position.deal}:", *_captures(position, words)]


def _captures(position: Position, words: TableWording) -> list[str]:
    lines = []
    for side, name in words.sides(position.rules):
        cards, spades = captured_counts(position.rules, position.captured, side)
        points = counted(position.points_so_far()[side], "point")
        lines.append(
            f"  {name}: {counted(cards, 'card')}, {counted(spades, 'spade')}, {points} for certain"
        )
    return lines


def captured(state: TableState, words: TableWording) -> list[str]:
    position = state.shown
    if position is None:
        return NO_CARDS
    lines = [f"Captured in deal {position.deal}:"]
    for side, name in words.sides(position.rules):
        seats = [seat for seat in range(position.seats) if position.side(seat) == side]
        cards = [card for seat in seats for card in position.captured[seat]]
        haul = f"{counted(len(cards), 'card')}: {words.hand(cards)}" if cards else "nothing"
        lines.append(f"  {name}: {haul}")
    return lines


def last(state: TableState, words: TableWording) -> list[str]:
    position = state.position
    if position is None:
        return NO_CARDS
    lines = [words.move(seat, move) for seat, move in state.last_moves.items()]
    if position.last:
        stock = "Last! All the cards of this deal have been dealt."
    else:
        stock = f"{counted(position.stock, 'card')} still to be dealt."
    return [*(lines or ["Nobody has moved yet."]), stock]


def who(state: TableState, words: TableWording) -> list[str]:
    number = [f"Table number: {state.number}"] if state.number else []
    return ["Players, clockwise:", *words.seating(), *filter(None, [words.queue()]), *number]
