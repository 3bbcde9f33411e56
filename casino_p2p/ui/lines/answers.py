"""Answers to the words that ask about the game and change nothing."""

import re
from collections.abc import Callable

from casino_p2p.bots import LEVELS
from casino_p2p.rules import PRESETS, Position, Rules, explain
from casino_p2p.rules.cards import restyle
from casino_p2p.rules.scoring import captured_counts
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, counted, listed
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
LOBBY_HELP = (
    "You are the host. Before the game you can type:",
    "  start: begin with those who are seated",
    f"  rules NAME: one of {', '.join(PRESETS)}",
    "  house OPTION=VALUE: change one rule, like house sweeps=on",
    "  players N: begin by itself once N seats are filled. players any undoes it",
    f"  bot LEVEL: seat a bot. The levels are {listed(LEVELS)}",
    "  remove NAME: send someone away",
    "  swap NAME NAME: two players change places, which chooses partners",
    "  hints on, hints off: for everybody. hints on for NAME: for one player",
    "  watchers on, watchers off: let others look on, or not",
)
_BUILDING = re.compile(", put 6 on 2|, b(?= and)")
NO_CARDS = ["No cards have been dealt yet."]
# None of these is a card or starts a move, and none does what cannot be undone.
_SHORT_FORMS = {
    "c": "captured",
    "h": "hand",
    "l": "last",
    "m": "moves",
    "r": "repeat",
    "s": "score",
    "ta": "table",
    "w": "who",
}


def move_help(rules: Rules) -> list[str]:
    """How to type the moves that these rules have."""
    lines = [line for line in MOVE_HELP if rules.has_builds or "build" not in line]
    return lines if rules.has_builds else [_BUILDING.sub("", line) for line in lines]


def spelt_out(line: str) -> str:
    """`line`, or the word that it is short for."""
    if line.lower().startswith("m "):
        return f"moves{line[1:]}"
    return _SHORT_FORMS.get(line.lower(), line)


def _help(state: TableState, words: TableWording) -> list[str]:
    chat = "  say TEXT: chat" + ". say NAME: TEXT tells who of you speaks" * state.shared
    if state.queued:
        return ["You are waiting for a seat, and need type nothing.", "  quit, or q: leave"]
    if state.serving:
        return ["This table is closed, and you need type nothing.", "  quit, or q: stop waiting"]
    if state.lobby:
        lines = list(LOBBY_HELP) if state.hosting else ["Until the host starts you can type:"]
        lines.append(chat)
    else:
        lines = [restyle(line, words.style) for line in move_help(state.rules or Rules())]
        if state.shared:
            lines.append("  Enter, or ready: show the hand of the player in turn")
        if state.may_hint:
            lines.append("  hint: a good move, and why")
        lines.append("  hand, table, score, or h, ta, s: see them again")
        lines.append("  captured, or c: the cards that each side has captured in this deal")
        lines.append("  last, or l: everyone's latest move, and how much of the deal is left")
        lines.append("  log: the game's latest lines. log 30 and log all give more")
        lines.append("  who, or w: the players, and the table number")
        lines.append("  nudge: ring the bell of the player in turn")
        lines.append("  rematch, replay, review: after the game, play again or look back at it")
        lines.append("  lobby: after the game, the host goes back to change players or rules")
        lines.append("  lobby, lobby without NAME: before the first move, call the game off")
        lines.append("  carry on, carry on with bots: go on without someone who is gone or idle")
        lines.append(chat)
    lines.append("  repeat, or r: the last thing said")
    return [*lines, "  rules: how this game is played", "  quit, or q: leave"]


def _rules(state: TableState, words: TableWording) -> list[str]:
    if state.rules is None:
        return ["The rules are not known yet."]
    seats = len(state.players) if state.started else None
    return explain(state.rules, seats, words.style).split("\n")


def _hand(state: TableState, words: TableWording) -> list[str]:
    if state.position is None:
        return NO_CARDS
    if state.seat is None:
        return ["You are watching, so you have no hand."]
    if state.shared and not state.view:
        return ["A hand is shown only in its own turn, once that player is ready."]
    return [words.holding(state.position.rules, state.hand)]


def _table(state: TableState, words: TableWording) -> list[str]:
    return NO_CARDS if state.position is None else words.table(state.position)


def _score(state: TableState, words: TableWording) -> list[str]:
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


def _captured(state: TableState, words: TableWording) -> list[str]:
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


def _last(state: TableState, words: TableWording) -> list[str]:
    position = state.position
    if position is None:
        return NO_CARDS
    lines = [words.move(seat, move) for seat, move in state.last_moves.items()]
    if position.last:
        stock = "Last! All the cards of this deal have been dealt."
    else:
        stock = f"{counted(position.stock, 'card')} still to be dealt."
    return [*(lines or ["Nobody has moved yet."]), stock]


def _who(state: TableState, words: TableWording) -> list[str]:
    number = [f"Table number: {state.number}"] if state.number else []
    return ["Players, clockwise:", *words.seating(), *filter(None, [words.queue()]), *number]


ANSWERS: dict[str, Callable[[TableState, TableWording], list[str]]] = {
    "help": _help,
    "?": _help,
    "rules": _rules,
    "who": _who,
    "hand": _hand,
    "table": _table,
    "score": _score,
    "captured": _captured,
    "last": _last,
}
