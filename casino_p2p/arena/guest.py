"""Run as a script by another release's Python: a move of its bots for each line of questions.

So this file may use only what release 9052872 made public.
"""

import json
import os
import random
import sys
import time
from contextlib import suppress
from dataclasses import replace
from typing import Any

from casino_p2p.bots import choose
from casino_p2p.rules import DECK, Move, Pile, Play, Position, Rules, Turn, View

_NUMBERS = ("deal", "stock", "last_taker")
_BY_SEAT = ("hand_sizes", "sweeps")


def question(view: View, level: str, seed: int, think: float) -> str:
    position = view.position
    fields = (*_NUMBERS, *_BY_SEAT, "seats", "dealer", "scores", "captured", "tops", "carried")
    told = {name: getattr(position, name) for name in fields} | {
        "rules": position.rules.options(),
        "table": _written(position.table),
        "proved": [sorted(values) for values in position.proved],
        "plays": [
            (seat, _written(table), move.kind, move.card, _written(move.piles), move.value)
            for seat, table, move in position.plays
        ],
    }
    return json.dumps([told, view.seat, view.hand, level, seed, think])


def _written(piles: tuple[Pile, ...]) -> list[Any]:
    return [(pile.cards, pile.value, pile.owner, pile.multiple) for pile in piles]


def _piles(written: list[Any]) -> tuple[Pile, ...]:
    return tuple(Pile(tuple(DECK[card] for card in cards), *rest) for cards, *rest in written)


def _position(told: dict[str, Any], seat: int) -> Position:
    start = Position.start(
        Rules.from_options(told["rules"]), told["seats"], told["dealer"], told["scores"]
    )
    fields: dict[str, Any] = {name: told[name] for name in _NUMBERS} | {
        name: tuple(told[name]) for name in _BY_SEAT
    }
    if any(told["carried"]):
        fields["carried"] = type(start.carried)(*told["carried"])
    return replace(
        start,
        **fields,
        due=Turn(seat),
        table=_piles(told["table"]),
        captured=tuple(tuple(DECK[card] for card in cards) for cards in told["captured"]),
        tops=tuple(None if top is None else DECK[top] for top in told["tops"]),
        proved=tuple(map(frozenset, told["proved"])),
        plays=tuple(
            Play(mover, _piles(table), Move(kind, DECK[card], _piles(piles), value))
            for mover, table, kind, card, piles, value in told["plays"]
        ),
    )


def answer(line: str) -> dict[str, Any]:
    told, seat, hand, level, seed, think = json.loads(line)
    try:
        view = View(_position(told, seat), seat, [DECK[card] for card in hand])
        start = time.process_time()
        move = choose(view, level, random.Random(seed), think)
    except ValueError as error:
        return {"error": str(error)}
    return {"move": str(move), "seconds": time.process_time() - start}


if __name__ == "__main__":
    # An interrupted arena is gone before the answer. Unbuffered, none is left to fail at exit.
    with suppress(OSError):
        for asked in sys.stdin:
            os.write(sys.stdout.fileno(), f"{json.dumps(answer(asked))}\n".encode())
