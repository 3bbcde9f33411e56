"""The CPU of a whole deal, to that of the libsodium and signature calls in it.

A real peer plays a seeded one-deal game of four bots, with its journal, record file and threads.
A first run notes every call and its arguments; the bare figure is those calls made again in a loop.
"""

import time
from collections.abc import Callable
from contextlib import closing
from statistics import median
from typing import Any
from unittest.mock import patch

import trio
from benchmarks.figure import Figure

from casino_p2p.cli import tables, wiring
from casino_p2p.deck import group
from casino_p2p.peer import opening
from casino_p2p.record import signing
from casino_p2p.rules import Rules
from casino_p2p.store.journal import JournalFile

RUNS = 9
Call = tuple[Callable[..., Any], tuple[Any, ...]]


class Noting:
    """Stands in for a module or a key, and notes the calls that are made on it."""

    def __init__(self, real: Any, calls: list[Call]) -> None:
        self._real, self._calls = real, calls

    def __getattr__(self, name: str) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            function = getattr(self._real, name)
            if name.startswith("from_"):
                return Noting(function(*arguments), self._calls)
            self._calls.append((function, arguments))
            return function(*arguments)

        return call


def play(seed: int) -> None:
    rules, entropy = Rules().with_house(["target=1"]), wiring.seeded_entropy(seed)
    terms = tables.terms(rules, ("easy",) * 3, 4, watchers=False, hints=False)
    with closing(JournalFile()) as disk:
        memory = opening.to_play(disk, entropy, "Bench", terms)
        peer = wiring.make_table(wiring.Flags(auto="easy"), memory, attended=False, entropy=entropy)
        ending = trio.run(peer.run, lambda _event: None)
    assert ending.outcome == "finished", ending.message


def calls_of(seed: int) -> list[Call]:
    calls: list[Call] = []
    with (
        patch.object(group, "sodium", Noting(group.sodium, calls)),
        patch.object(signing, "Ed25519PrivateKey", Noting(signing.Ed25519PrivateKey, calls)),
        patch.object(signing, "Ed25519PublicKey", Noting(signing.Ed25519PublicKey, calls)),
    ):
        play(seed)
    return calls


def figures() -> list[Figure]:
    play(0)  # what is worked out once in a process is in neither figure
    runs = []
    for seed in range(1, RUNS + 1):
        calls = calls_of(seed)
        start = time.process_time()
        play(seed)
        middle = time.process_time()
        for function, arguments in calls:
            function(*arguments)
        runs.append((middle - start, time.process_time() - middle, len(calls)))
    whole, bare, count = map(median, zip(*runs, strict=True))
    detail = f"{1000 * whole:.0f} ms to {1000 * bare:.0f} ms in {count:,} calls"
    return [
        Figure("CPU of a deal, to its bare calls", median(w / b for w, b, _ in runs), 1.25, detail)
    ]
