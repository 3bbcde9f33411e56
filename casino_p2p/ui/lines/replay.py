"""A replay as text: whole, for export, or a step at a time in the plain interface."""

import sys
from collections.abc import Iterator, Sequence
from itertools import chain

from casino_p2p import events
from casino_p2p.history.replay import Replay, Step
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.json_events import json_line, to_json
from casino_p2p.ui.lines.console import Output, is_terminal, typed_lines
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, Wording, counted, listed

_KEYS = "Press Enter for the next step. You can also type back, deal 2, all (for the rest) or quit."


def export(replay: Replay, style: str) -> Iterator[str]:
    """The whole game, line by line."""
    for lines in _told(replay, style):
        yield from map(events.printable, lines)


def print_json(replay: Replay) -> None:
    output = Output()
    for index, step in enumerate(replay.steps):
        for started in replay.told(index)[:-1]:
            output.write(json_line(to_json(started)))
        hands = [[str(card) for card in hand] for hand in step.hands]
        output.write(json_line({**to_json(step.event), "hands": hands}))


def step_through(replay: Replay, display_options: DisplayOptions) -> None:
    output = Output()
    typing = is_terminal(sys.stdin)
    if typing and not output.terminal:  # Into a pager or a file.
        output.say(*export(replay, display_options.cards))
        return
    stepper = Stepper(replay, display_options.cards)
    with typed_lines(output) as typed:
        output.say(*stepper.opening())
        for line in chain(typed, ["quit" if typing else "all"]):
            output.say(*stepper.answer(line))
            if stepper.done or output.closed:
                return


class Stepper:
    """Answers each typed line with the lines of the step that it asks for."""

    def __init__(self, replay: Replay, style: str) -> None:
        self._steps, self._at = list(_told(replay, style)), 0
        self._deals = [index for index, step in enumerate(replay.steps) if step.opens_deal]
        #: The user has left the replay.
        self.done = False

    def opening(self) -> list[str]:
        """The first step, and what can be typed."""
        return [*self._steps[0], _KEYS]

    def answer(self, line: str) -> list[str]:
        """What to print for this line."""
        word, _, rest = line.lower().partition(" ")
        at, last = self._at, len(self._steps) - 1
        if word in ("quit", "exit", "q", "all") or (at == last and word in ("", "next", "n")):
            self.done = True
            return list(chain(*self._steps[at + 1 :])) if word == "all" else []
        to = _destination(word, rest.strip(), at, self._deals)
        if isinstance(to, str):
            return [to]
        self._at = to
        if to == last:
            return [*self._steps[to], "That is the end. Press Enter to leave, or type back."]
        return self._steps[to]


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


def _told(replay: Replay, style: str) -> Iterator[list[str]]:
    """The lines of each step."""
    state = TableState()
    for index, step in enumerate(replay.steps):
        lines = [""] if index else []
        for event in replay.told(index):
            state.apply(event)
            words = TableWording(state, style)
            if event is step.game:
                lines += [*_heading(step.game), *words.news(event), ""]
            else:
                lines += words.news(event)
        if isinstance(step.event, events.Drew) and step.event.card is None:
            lines.append(words.about(step.event.seat, "You draw a card.", "{name} draws a card."))
        if isinstance(step.event, events.Round | events.Moved | events.Drew):
            lines += [f"  {line}" for line in (*words.table(step.position), *_hands(step, words))]
        if step is replay.steps[-1] and not state.ended:
            lines += ["", "The record ends here, with the game unfinished."]
        yield lines


def _heading(game: events.Started) -> list[str]:
    players = listed(f"{each.name} (a bot)" if each.bot else each.name for each in game.players)
    title = f"Game {game.game[:8]}: {players}."
    if game.follows:
        title = f"{title} It follows game {game.follows.game[:8]}."
    return [title, f"Rules: {game.rules.summary()}."]


def _hands(step: Step, words: Wording) -> Iterator[str]:
    for name, hand, size in zip(step.names, step.hands, step.position.hand_sizes, strict=True):
        parts = [words.cards(hand)] if hand else []
        if size > len(hand):
            parts.append(f"{counted(size - len(hand), 'card')} never shown")
        yield f"{name} holds {listed(parts) or 'no cards'}"
