"""Answers to the words that ask about the game and change nothing."""

from collections.abc import Callable

from casino_p2p.rules import Position, Rules, explain
from casino_p2p.rules.scoring import captured_counts
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, counted
from casino_p2p.ui.wording.play import carried

NO_CARDS = ["No cards have been dealt yet."]
Answer = Callable[[TableState, TableWording], list[str]]


def move_help(rules: Rules) -> list[str]:
    """How to type the moves that these rules have."""
    lines = ["To move, type the kind of move, your card, and then any cards on the table:"]
    if rules.has_builds:
        lines += [
            "  take 9H 5S 4D: your 9 takes a 5 and a 4, and you keep all three",
            "  build 8 6S 2D: put your 6 on a 2 to make 8, which you can take later with an 8",
            "  trail KD: lay your king on the table, and take nothing",
            "You can use your own words, like take 5 and 4 with 9, put 6 on 2 or discard the king.",
            "You can type just t, b or tr, and leave out the suit if only one card fits.",
        ]
    else:
        lines += [
            "  take 9H 9S: your 9 takes another 9, and you keep both",
            "  trail KD: lay your king on the table, and take nothing",
            "You can use your own words, like take the 9 with my 9 or discard the king.",
            "You can type just t or tr, and leave out the suit if only one card fits.",
        ]
    return [*lines, "A card alone, like KD, lists its moves. If it has only one, that is played."]


def waiting_for(state: TableState) -> str:
    """What we wait for, if we have neither a lobby nor a game; else nothing."""
    if state.queued:
        return (
            "You are waiting for a seat. You get one when the host has the lobby open and there "
            "is room. You do not need to type anything. To stop waiting, type quit."
        )
    if state.serving:
        return (
            "This table is closed, and is only waiting to tell somebody how their game ended. "
            "You do not need to type anything. To stop waiting, type quit."
        )
    return ""


def open_hands(state: TableState, words: TableWording) -> list[str]:
    """A line for each person's cards."""
    return [
        f"{state.names[seat]}'s hand: {words.hand(cards)}"
        for seat, cards in state.open_hands.items()
    ]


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
    if state.shared and state.open_hands:
        return open_hands(state, words)
    if state.shared and not state.view:
        return ["A hand is shown only on that player's turn, once they are ready."]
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
        if cards:
            lines.append(f"  {name}: {counted(len(cards), 'card')}: {words.hand(cards)}")
        else:
            lines.append(f"  {name}: nothing")
    return lines


def last(state: TableState, words: TableWording) -> list[str]:
    position = state.position
    if position is None:
        return NO_CARDS
    lines = [words.move(seat, move) for seat, move in state.last_moves.items()]
    if position.last:
        stock = "The deck is empty, so this is the last round of the deal."
    else:
        stock = f"The deck has {counted(position.stock, 'card')} left."
    return [*(lines or ["Nobody has moved yet."]), stock]


def who(state: TableState, words: TableWording) -> list[str]:
    if waiting := waiting_for(state):
        return [waiting]
    lines = ["Players, clockwise:", *words.seating()]
    if state.status.queue:
        lines.append(words.queue())
    if state.number and state.on_network:
        lines.append(f"Table number: {state.number}")
    return lines
