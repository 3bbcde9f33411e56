"""Who can play in the arena: our levels, the greedy baseline, and those of another release."""

import json
import os
import random
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from casino_p2p import bots
from casino_p2p.arena import guest
from casino_p2p.bots import LEVELS
from casino_p2p.events import TableError
from casino_p2p.rules import Move, Position, View
from casino_p2p.rules.cards import SPADES

NAMES = ("greedy", *LEVELS)


@dataclass(frozen=True)
class Player:
    """`name` is one of NAMES, LEVEL@RELEASE or exec:CMD. Raises ValueError."""

    name: str
    think: float

    def __post_init__(self) -> None:
        level, at, release = self.name.partition("@")
        if self.command is not None:
            return
        if level not in (LEVELS if at else NAMES):
            raise ValueError(f"{self.name!r} is not {', '.join(NAMES)}, LEVEL@RELEASE or exec:CMD.")
        place = Path(release).expanduser()
        if at and not (release and (place.is_file() or (place / "casino_p2p").is_dir())):
            raise ValueError(f"{release!r} is neither a Python nor a folder with casino_p2p in it.")

    @property
    def command(self) -> str | None:
        return self.name.removeprefix("exec:") if self.name.startswith("exec:") else None

    def choose(self, view: View, rng: random.Random) -> tuple[Move, float]:
        """A move, and the CPU time that it took. Raises TableError."""
        level, _, release = self.name.partition("@")
        if release:
            return _ask(release, guest.question(view, level, rng.getrandbits(64), self.think), view)
        start = time.process_time()
        move = greedy(view) if level == "greedy" else bots.choose(view, level, rng, self.think)
        return move, time.process_time() - start


@cache
def _running(release: str) -> subprocess.Popen[str]:
    """One process for all games, so that its caches are as warm as ours. It ends when we do."""
    place = Path(release).expanduser().absolute()
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    if place.is_dir():
        environment["PYTHONPATH"] = str(place)
    command = [sys.executable if place.is_dir() else str(place), "-P", guest.__file__]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment, text=True)


def _ask(release: str, question: str, view: View) -> tuple[Move, float]:
    try:
        process = _running(release)
        assert process.stdin and process.stdout
        print(question, file=process.stdin, flush=True)
        answer = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        raise TableError(
            f"The release at {release!r} does not answer. Is it a Python with casino-p2p installed?"
        ) from None
    if "error" in answer:
        raise TableError(f"The release at {release!r} cannot play this: {answer['error']}")
    return view.parse(answer["move"]), answer["seconds"]


def greedy(view: View) -> Move:
    """Takes the most points, then the most cards; never builds; else trails its cheapest card."""
    moves, points = list(view.legal_moves()), view.position.rules.card_points
    if takes := [move for move in moves if move.kind == "take"]:
        return max(takes, key=lambda move: _gain(view.position, move))
    trails = [move for move in moves if move.kind == "trail"]
    return min(
        trails, key=lambda move: (points(move.card), move.card.suit == SPADES, move.card.rank)
    )


def _gain(position: Position, move: Move) -> tuple[int, int, int]:
    if position.rules.has_bundles:
        stolen = [position.captured[pile.owner] for pile in move.piles if pile.owner is not None]
        return 0, len(move.cards) + sum(len(bundle) - 1 for bundle in stolen), 0
    sweep = position.sweeps_score and len(move.piles) == len(position.table)
    points = sum(map(position.rules.card_points, move.cards)) + sweep
    return points, len(move.cards), sum(card.suit == SPADES for card in move.cards)
