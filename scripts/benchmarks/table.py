"""How long four real processes on loopback keep their players waiting.

Each table is new: four commands with `--ui json`, one deal. This process plays all four by their
standard input, and notes when each line of their output arrives. A multiplication is timed before
and after each part, since a shared machine changes speed.
"""

import json
import os
import random
import selectors
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import closing
from statistics import mean, median, quantiles
from typing import Any

from benchmarks.figure import Figure, multiplication

TABLES = 9
SEATS = 4
#: Seconds between the last seat being filled and the host's `start`.
LOOKING_ROUND = 0.3
Event = dict[str, Any]


class Table:
    def __init__(self) -> None:
        self.processes: list[subprocess.Popen[bytes]] = []
        self._selector = selectors.DefaultSelector()
        self._partial = [b""] * SEATS
        self._lines: list[deque[tuple[float, bytes]]] = [deque() for _ in range(SEATS)]

    def launch(self, *words: str) -> None:
        command = [sys.executable, "-m", "casino_p2p", *words, "--ui", "json"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        process = subprocess.Popen(command, bufsize=0, **pipes)
        self._selector.register(process.stdout, selectors.EVENT_READ, len(self.processes))
        self.processes.append(process)

    def type(self, who: int, line: str) -> float:
        now = time.perf_counter()
        self.processes[who].stdin.write(f"{line}\n".encode())
        return now

    def _read(self) -> None:
        ready = self._selector.select(60)
        if not ready:
            raise TimeoutError("The table said nothing for a minute.")
        now = time.perf_counter()
        for key, _ in ready:
            if not (data := os.read(key.fd, 2**16)):
                raise EOFError("A seat ended before the game did.")
            *lines, self._partial[key.data] = (self._partial[key.data] + data).split(b"\n")
            self._lines[key.data].extend((now, line) for line in lines)

    def next(self, who: int, wanted: Callable[[Event], bool]) -> tuple[float, Event]:
        while True:
            while not self._lines[who]:
                self._read()
            when, line = self._lines[who].popleft()
            if wanted(event := json.loads(line)):
                return when, event

    def all_show(self, wanted: Callable[[Event], bool]) -> tuple[float, Event]:
        return max((self.next(who, wanted) for who in range(SEATS)), key=lambda shown: shown[0])

    def close(self) -> None:
        for process in self.processes:
            with process:
                process.kill()
        self._selector.close()


def a(kind: str) -> Callable[[Event], bool]:
    return lambda event: event["event"] == kind


def one_deal(table: Table, rng: random.Random) -> tuple[float, float, float]:
    """Multiplications to the first hand, and for a slow move; and the seconds that one took."""
    table.launch("host", "--port", "0", "--stay", "--house", "target=1")
    port = table.next(0, a("listening"))[1]["port"]
    for who in range(1, SEATS):  # one at a time, so that process n has seat n
        table.launch("join", f"127.0.0.1:{port}", "--stay")
        table.next(0, lambda event, who=who: len(event.get("players", ())) > who)
    time.sleep(LOOKING_ROUND)
    before = multiplication()
    start = table.type(0, "start")
    dealt, first_round = table.all_show(a("round"))
    between = multiplication()
    waits = []
    for turn in range(1, 49):
        who = (first_round["dealer"] + turn) % SEATS
        entered = table.type(who, rng.choice(table.next(who, a("turn"))[1]["moves"]))
        waits.append(table.all_show(a("move"))[0] - entered)
    slow_move, after = quantiles(waits, n=20)[-1], multiplication()
    return (dealt - start) / mean([before, between]), slow_move / mean([between, after]), between


def figures() -> list[Figure]:
    rng, runs = random.Random(1), []
    for _ in range(TABLES):
        with closing(Table()) as table:
            runs.append(one_deal(table, rng))
    starts, moves, units = zip(*runs, strict=True)

    def figure(name: str, counts: tuple[float, ...], goal: int) -> Figure:
        spread = f"{min(counts):,.0f} to {max(counts):,.0f}"
        detail = f"{1000 * median(counts) * median(units):.0f} ms; tables gave {spread}"
        return Figure(f"{name}, in multiplications", median(counts), goal, detail)

    return [
        figure("Full lobby to first hand", starts, 9000),
        figure("A move to all four seats, 95th percentile", moves, 400),
    ]
