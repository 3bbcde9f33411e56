"""A replay as text: whole, for export, or a step at a time in the plain face."""

import sys
from collections.abc import Iterator, Sequence

from casino_p2p import events
from casino_p2p.history.replay import Replay, Step
from casino_p2p.rules import Dealing
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.console import Output, input_lines, is_terminal
from casino_p2p.ui.json_events import json_line, to_json
from casino_p2p.ui.look import Look
from casino_p2p.ui.wording import Wording, counted, listed

_KEYS = "Press Enter for the next step, or type back, deal and a number, all for the rest, or quit."


def caption(step: Step, words: Wording) -> list[str]:
    """What happened in this step."""
    event, rules = step.event, step.game.rules
    match event:
        case events.Round():
            return [words.dealt(step.position, event.fresh)]
        case events.Drew():
            card = event.card.text(words.style) if event.card else "a card"
            return [f"{words.does(event.seat, 'draw')} {card}.{' Last!' * step.position.last}"]
        case events.Moved():
            return [words.move(event.seat, event.move)]
        case events.DealEnded():
            return words.sheet(rules, event.result)
        case events.GameEnded():
            return [words.outcome(rules, event.scores, event.winners)]
        case events.Left():
            between_deals = step.position.due == Dealing((), fresh=True)
            void = "" if between_deals else f" Deal {step.position.deal} is void."
            return [f"{words.does(event.seat, 'resign')}.{void}"]
        case events.Cheated():
            reason = restyle(event.reason, words.style)
            return [f"The game stopped: {step.names[event.seat]} {reason} (rule {event.rule})."]
    return []


def export(replay: Replay, style: str) -> Iterator[str]:
    """The whole game, line by line."""
    for index in range(len(replay.steps)):
        yield from map(events.printable, _step_lines(replay, index, style))


def print_json(replay: Replay) -> None:
    output, game = Output(), None
    for step in replay.steps:
        if step.game is not game:
            game = step.game
            output.write(json_line(to_json(game)))
        hands = [[str(card) for card in hand] for hand in step.hands]
        output.write(json_line({**to_json(step.event), "hands": hands}))


def step_through(replay: Replay, look: Look) -> None:
    output, last = Output(), len(replay.steps) - 1
    deals = [index for index, step in enumerate(replay.steps) if step.opens_deal]
    typing = is_terminal(sys.stdin)
    if typing and not output.terminal:  # Into a pager or a file.
        output.say(*export(replay, look.cards))
        return
    lines, at = input_lines(), 0
    at_the_end = "quit" if typing else "all"
    output.say(*_step_lines(replay, at, look.cards), _KEYS)
    while not output.closed:
        word, _, rest = next(lines, at_the_end).lower().partition(" ")
        if word in ("quit", "exit", "q") or (at == last and word in ("", "next", "n")):
            return
        if word == "all":
            for index in range(at + 1, last + 1):
                output.say(*_step_lines(replay, index, look.cards))
            return
        to = _destination(word, rest.strip(), at, deals)
        if isinstance(to, str):
            output.say(to)
            continue
        at = to
        output.say(*_step_lines(replay, at, look.cards))
        if at == last:
            output.say("That is the end. Press Enter to leave, or type back.")


def _destination(word: str, rest: str, at: int, deals: Sequence[int]) -> int | str:
    """The step to go to, or why there is none."""
    if word in ("", "next", "n"):
        return at + 1
    if word in ("back", "b"):
        return at - 1 if at else "This is the start."
    if word == "deal":
        by_number = {str(number): index for number, index in enumerate(deals, 1)}
        return by_number.get(rest, f"Type deal and a number from 1 to {len(deals)}.")
    return at if word in ("hand", "hands", "table") else _KEYS


def _step_lines(replay: Replay, index: int, style: str) -> list[str]:
    step = replay.steps[index]
    words = Wording(style, step.names)
    opens_game = index == 0 or replay.steps[index - 1].game is not step.game
    lines = [""] * (index > 0) + (_heading(step, words) if opens_game else [])
    lines += caption(step, words)
    if isinstance(step.event, events.Round | events.Moved | events.Drew):
        lines += [f"  {line}" for line in (*words.table(step.position), *_hands(step, words))]
    if step is replay.steps[-1] and not isinstance(step.event, events.GameEnded):
        lines += ["", "The record ends here, with the game unfinished."]
    return lines


def _heading(step: Step, words: Wording) -> list[str]:
    game = step.game
    players = listed(player.name + " (a bot)" * player.bot for player in game.players)
    lines = [f"Game {game.game[:8]}: {players}.", f"Rules: {game.rules.summary()}."]
    if game.follows:
        lines.append(
            f"It carries on game {game.follows.game[:8]} without {listed(game.follows.left)}. "
            f"Deal {game.follows.void_deal} of that game is void."
        )
        lines.append(words.score(game.rules, game.scores))
    return [*lines, ""]


def _hands(step: Step, words: Wording) -> Iterator[str]:
    for name, hand, size in zip(step.names, step.hands, step.position.hand_sizes, strict=True):
        parts = [words.cards(hand)] if hand else []
        if size > len(hand):
            parts.append(f"{counted(size - len(hand), 'card')} never shown")
        yield f"{name} holds {listed(parts) or 'no cards'}"
