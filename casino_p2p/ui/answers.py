"""Answers to the words that ask about the game and change nothing."""

from collections.abc import Callable

from casino_p2p.rules import Position, explain
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.known import Known
from casino_p2p.ui.wording import Wording, counted

MOVE_HELP = (
    "A move names your card first, then what it touches on the table:",
    "  take 9H 5S 4D: your 9 takes a 5 and a 4",
    "  build 8 6S 2D: your 6 goes on a 2, to make 8",
    "  trail KD: lay your king on the table",
    "Any letter case will do, t, b and tr are enough, and so is a rank alone if one card fits.",
    "  moves: list your moves, then #2 plays the second. moves 9H lists one card's",
)
LOBBY_HELP = (
    "You are the host. Before the game you can type:",
    "  start: begin with those who are seated",
    "  rules NAME: classic, standard, royal or bundles",
    "  house OPTION=VALUE: change one rule, like house sweeps=on",
    "  players N: begin by itself once N seats are filled. players any undoes it",
    "  bot LEVEL: seat an easy, normal or hard bot",
    "  remove NAME: send someone away",
)
NO_CARDS = ["No cards have been dealt yet."]


def wording(known: Known, style: str) -> Wording:
    return Wording(style, [player.name for player in known.players], known.seat)


def _help(known: Known, words: Wording) -> list[str]:
    if known.lobby:
        lines = list(LOBBY_HELP) if known.seat == 0 else ["Until the host starts you can type:"]
    else:
        lines = [restyle(line, words.style) for line in MOVE_HELP]
        if known.hints:
            lines.append("  hint: a good move, and why")
        lines.append("  hand, table, score: see them again")
        lines.append("  last: everyone's latest move, and how much of the deal is left")
        lines.append("  who: the players, and the table number")
        lines.append("  rematch: play again, after the game")
        lines.append("  carry on, carry on with bots: go on without someone who has gone")
        lines.append("  say TEXT: chat")
    return [*lines, "  rules: how this game is played", "  quit: leave"]


def _rules(known: Known, words: Wording) -> list[str]:
    if known.rules is None:
        return ["The rules are not known yet."]
    seats = len(known.players) if known.started else None
    return explain(known.rules, seats, words.style).split("\n")


def _hand(known: Known, words: Wording) -> list[str]:
    if known.position is None:
        return NO_CARDS
    if known.seat is None:
        return ["You are watching, so you have no hand."]
    return [f"Your hand: {words.hand(known.hand)}"]


def _table(known: Known, words: Wording) -> list[str]:
    return NO_CARDS if known.position is None else words.table(known.position)


def _score(known: Known, words: Wording) -> list[str]:
    position = known.position
    if position is None:
        return NO_CARDS
    lines = [words.score(position.rules, position.scores)]
    if position.result:
        lines = words.sheet(position.rules, position.result)
    if known.stopped:
        return lines
    if position.rules.game == "bundles":
        return [words.score(position.rules, position.points_so_far())]
    return [*lines, f"So far in deal {position.deal}:", *_captures(position, words)]


def _captures(position: Position, words: Wording) -> list[str]:
    lines = []
    for side, name in words.sides(position.rules):
        seats = [seat for seat in range(position.seats) if position.side(seat) == side]
        cards = [card for seat in seats for card in position.captured[seat]]
        spades = counted(sum(card.suit == 0 for card in cards), "spade")
        points = counted(position.points_so_far()[side], "point")
        lines.append(f"  {name}: {counted(len(cards), 'card')}, {spades}, {points} for certain")
    return lines


def _last(known: Known, words: Wording) -> list[str]:
    position = known.position
    if position is None:
        return NO_CARDS
    lines = [words.move(seat, move) for seat, move in known.last_moves.items()]
    if position.last:
        stock = "Last! All the cards of this deal have been dealt."
    else:
        stock = f"{counted(position.stock, 'card')} still to be dealt."
    return [*(lines or ["Nobody has moved yet."]), stock]


def seating(known: Known) -> list[str]:
    """Who plays, whose machine each bot runs on, and which seats share one."""
    lines = []
    for seat, player in enumerate(known.players):
        mine = known.shares_my_machine(seat)
        machine = "your" if mine else f"{known.players[player.machine].name}'s"
        notes = ["you"] if seat == known.seat else []
        if player.machine != seat and seat != known.seat:
            notes.append(f"{'a bot, on' if player.bot else 'shares'} {machine} machine")
        elif player.bot:
            notes.append("played by a bot" if mine else "a bot, on its own machine")
        if known.rules and known.rules.teams and len(known.players) == 4:
            notes.append(f"partner of {known.players[seat ^ 2].name}")
        lines.append(f"  {player.name}{' (' + ', '.join(notes) + ')' if notes else ''}")
    return lines


def _who(known: Known, words: Wording) -> list[str]:
    number = [f"Table number: {known.number}"] if known.number else []
    return ["Players, clockwise:", *seating(known), *number]


ANSWERS: dict[str, Callable[[Known, Wording], list[str]]] = {
    "help": _help,
    "?": _help,
    "rules": _rules,
    "who": _who,
    "hand": _hand,
    "table": _table,
    "score": _score,
    "last": _last,
}
