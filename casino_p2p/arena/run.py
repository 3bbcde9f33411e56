"""Playing a match's sets in worker processes, and leaving none behind however the run ends."""

import math
import multiprocessing
import os
import shutil
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from casino_p2p.arena.match import Game, Match
from casino_p2p.arena.programs import kill_programs

# The run stops if this many games in a row from the start are forfeited.
TRIAL_GAMES = 3
# On Windows, a process pool can have at most 61 workers.
MAX_JOBS = 60
POLL_SECONDS = 0.2
SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopped(Exception):
    """The run ended early. The message says why."""


class Run:
    """A run of `count` sets of a match. `finished` has, by number, any sets already played."""

    def __init__(
        self, match: Match, count: int, finished: dict[int, list[Game]] | None = None
    ) -> None:
        self._match, self._count = match, count
        self._finished = dict(finished or {})

    @property
    def sets(self) -> list[list[Game]]:
        """Return the finished sets by number, so that the order of finishing changes nothing."""
        return [self._finished[number] for number in sorted(self._finished)]

    def play(self, jobs: int, progress: Callable[[int, list[Game]], None]) -> None:
        """Play the remaining sets in `jobs` processes. Raises Stopped if the run ends early.

        `progress` is called with the number and games of each set that finishes.
        """
        jobs = min(jobs, self._count, MAX_JOBS)
        unplayed = iter([each for each in range(self._count) if each not in self._finished])
        playing: dict[Future[list[Game]], int] = {}
        with _signal_received() as interrupted, _workers(jobs) as (pool, pid_folder):
            try:
                while len(self._finished) < self._count and not interrupted():
                    for number in islice(unplayed, 2 * jobs - len(playing)):
                        playing[pool.submit(self._match.play_set, number, pid_folder)] = number
                    done, _ = wait(playing, POLL_SECONDS, FIRST_COMPLETED)
                    # A set that failed comes last, so that those finished with it are kept.
                    for future in sorted(done, key=lambda each: each.exception() is not None):
                        number = playing.pop(future)
                        self._finished[number] = future.result()
                        progress(number, self._finished[number])
                    self._check_first_games()
            except BrokenProcessPool:
                if not interrupted():
                    raise Stopped(
                        "A worker process was killed. If memory ran out, try fewer --jobs."
                    ) from None
        if len(self._finished) < self._count:
            raise Stopped("Interrupted.")

    def _check_first_games(self) -> None:
        """Raise Stopped if all of the first few games were forfeited."""
        wanted = min(TRIAL_GAMES, self._count * self._match.sides)
        first_sets = range(math.ceil(wanted / self._match.sides))
        games = [game for number in first_sets for game in self._finished.get(number, [])]
        forfeits = [game.forfeit for game in games[:wanted] if game.forfeit]
        complete = all(number in self._finished for number in first_sets)
        if not complete or len(forfeits) < wanted:
            return
        first = forfeits[0]
        if all(each.player == first.player for each in forfeits):
            raise Stopped(f"The {first.player} forfeited its first {wanted} games. {first.cause}")
        # Two broken programs take turns to forfeit, since whoever moves first fails first.
        raise Stopped(f"The two programs forfeited the first {wanted} games. {first.cause}")


@contextmanager
def _signal_received() -> Iterator[Callable[[], bool]]:
    """Catch the signals that ask us to end, and yield a function that says if one came.

    A signal that is already ignored, as under `nohup`, stays ignored.
    """
    received: list[int] = []
    previous = {
        each: signal.signal(each, lambda number, _: received.append(number))
        for each in SIGNALS
        if signal.getsignal(each) != signal.SIG_IGN
    }
    try:
        yield lambda: bool(received)
    finally:
        for each, handler in previous.items():
            signal.signal(each, handler)


@contextmanager
def _workers(jobs: int) -> Iterator[tuple[ProcessPoolExecutor, Path]]:
    """Yield a pool, and the folder where its workers list the programs that they are running."""
    with TemporaryDirectory(prefix="casino-arena-") as name:
        pid_folder = Path(name)
        with ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(pid_folder,)) as pool:
            try:
                yield pool, pid_folder
            finally:
                # The pool alone would wait for every set that it was given.
                for worker in multiprocessing.active_children():
                    worker.kill()
                kill_programs(pid_folder)


def _start_worker(pid_folder: Path) -> None:
    # The parent decides when to stop. The pool itself ends its workers by SIGTERM.
    for each in SIGNALS:
        signal.signal(each, signal.SIG_DFL if each == signal.SIGTERM else signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, args=(pid_folder,), daemon=True).start()


def _end_with_parent(pid_folder: Path) -> None:
    """Wait for the parent to die, and then clean up, since a killed parent cannot."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    try:
        # Killing a program makes its worker start the next. With the folder moved, that one cannot
        # be listed, so it is never given a turn, and ends when its input does.
        moved = pid_folder.rename(pid_folder.with_suffix(".ended"))
        kill_programs(moved)
        shutil.rmtree(moved)
    finally:  # another worker may have moved the folder first
        os._exit(1)
