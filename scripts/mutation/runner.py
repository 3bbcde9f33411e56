"""Runs the record cases on a mutant, and skips the work that its change cannot affect.

Every case is first run unchanged, to note the lines that each step runs. Under a mutant, a step
with the same input that ran none of the changed lines has the same result.

A set of lines is an integer with one bit for each line, which is quick to intersect.
"""

import gc
import io
import json
import signal
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from types import FrameType, FunctionType, ModuleType
from typing import Any, NamedTuple

from mutation.mutants import Mutant
from nacl import bindings

from casino_p2p.conformance import vectors
from casino_p2p.history import audit
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import moves, options, scoring
from casino_p2p.rules.option_table import EXTENSIONS
from casino_p2p.store import record_file

#: CPU seconds for one case, after which a mutant counts as stuck.
TIMEOUT = 20
CRASH = "a crash"
WRONG_VERDICT = "a wrong verdict"
#: This many of the cases that last caught a mutant are tried first on the next.
_RECENT_CATCHERS = 6


class Failure(NamedTuple):
    case_id: str
    #: CRASH or WRONG_VERDICT.
    how: str


@dataclass(eq=False)
class Record:
    """A record case, with the lines that judging it uses."""

    id: str
    data: bytes
    expected: dict[str, Any]
    lines_run: int = 0
    #: The lines that an exception passes through, which are those that refuse the record.
    lines_raising: int = 0

    def judge(self) -> Failure | None:
        try:
            verdict = vars(audit.audit_file(io.BytesIO(self.data)))
        except Exception:
            return Failure(self.id, CRASH)
        seen = {field: verdict[field] for field in self.expected}
        if json.dumps(seen) != json.dumps(self.expected):
            return Failure(self.id, WRONG_VERDICT)
        return None


class _Step(NamedTuple):
    """What one call returned without a mutant, and the lines that it ran."""

    result: object
    lines: int


def _time_out(_signal: int, _frame: FrameType | None) -> None:
    raise TimeoutError


def _cache_group_arithmetic() -> None:
    for name, function in list(vars(bindings).items()):
        if "ed25519" in name and "scalar_" not in name and callable(function):
            setattr(bindings, name, cache(function))


class Runner:
    """Finds a record case that a mutant fails. Creating one patches the package permanently."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self._files = {module.__file__ for module in modules}
        self._functions = {
            (each.__code__.co_filename, each.__code__.co_qualname): each
            for each in gc.get_objects()
            if isinstance(each, FunctionType)
        }
        # Any mutant of a module with a cache reruns every step that uses the module. To spare
        # these two modules that, the score sheet is not cached, and the nearest preset, which only
        # affects wording, stays cached throughout.
        scoring.score_items = scoring.score_items.__wrapped__
        values = (value for module in modules for value in vars(module).values())
        self._caches = {value for value in values if hasattr(value, "cache_clear")}
        self._caches -= {options._nearest, options._changes}

        #: The bit of each file and line number.
        self._bits: dict[tuple[str, int], int] = {}
        self._lines_run = 0
        self._lines_raising = 0
        self._unchanged_steps: dict[Hashable, _Step] = {}
        #: The current mutant's lines, and its results. The second is None before the first mutant.
        self._changed_lines = 0
        self._mutated_results: dict[Hashable, object] | None = None
        self._equal_means_unchanged = True
        self._recent_catchers: list[Record] = []

        _cache_group_arithmetic()
        self._memoize_steps()
        self._records = sorted(self._trace_records(), key=lambda record: len(record.data))
        gc.freeze()

    def _memoize_steps(self) -> None:
        Referee.accept = self._memoized(
            Referee.accept, lambda referee, entry: (id(referee), entry.body, entry.signature)
        )
        Referee.open = self._memoized(
            Referee.open, lambda entry, allowed: (entry.body, entry.signature, *allowed)
        )
        audit.read_entry = self._memoized(audit.read_entry, lambda *item: item)
        record_file.decode = self._memoized(record_file.decode, lambda data: data)

    def _memoized(
        self, function: Callable[..., object], key_of: Callable[..., Hashable]
    ) -> Callable[..., object]:
        def memoized(*arguments: Any) -> object:
            key = function, key_of(*arguments)
            step = self._unchanged_steps.get(key)
            if self._mutated_results is None:
                if step is None:
                    return self._trace_step(key, function, arguments)
                self._lines_run |= step.lines
                return step.result
            if step is not None and not step.lines & self._changed_lines:
                return step.result
            if key not in self._mutated_results:
                result = function(*arguments)
                # A referee's key is its identity, so reusing an equal one keeps later steps cached.
                if step is not None and self._equal_means_unchanged and result == step.result:
                    result = step.result
                self._mutated_results[key] = result
            return self._mutated_results[key]

        return memoized

    def _trace_step(
        self, key: Hashable, function: Callable[..., object], arguments: tuple[Any, ...]
    ) -> object:
        lines_before = self._lines_run
        self._lines_run = 0
        try:
            result = function(*arguments)
            self._unchanged_steps[key] = _Step(result, self._lines_run)
            return result
        finally:
            self._lines_run |= lines_before

    def _trace_records(self) -> Iterator[Record]:
        """Judge each record without a mutant, and yield it with the lines that it used."""

        def trace(frame: FrameType, event: str, _argument: object) -> Any:
            file = frame.f_code.co_filename
            if file not in self._files:
                return None
            line = file, frame.f_lineno
            if line not in self._bits:
                self._bits[line] = 1 << len(self._bits)
            self._lines_run |= self._bits[line]
            if event == "exception":
                self._lines_raising |= self._bits[line]
            return trace

        for vector in vectors.records(EXTENSIONS):
            data = vectors.record_bytes(vector).ljust(vector.get("pad_to", 0), b"\0")
            record = Record(vector["id"], data, vector["expected"])
            self._lines_run = self._lines_raising = 0
            sys.settrace(trace)
            failure = record.judge()
            sys.settrace(None)
            if failure:
                sys.exit(f"{record.id} fails unchanged, by {failure.how}.")
            record.lines_run = self._lines_run
            record.lines_raising = self._lines_raising
            yield record

    def _has_a_cache(self, module: ModuleType) -> bool:
        return any(cached.__module__ == module.__name__ for cached in self._caches)

    def _lines_of(self, mutant: Mutant) -> int:
        # A cached line ran for only one record, so in such a module every line counts as changed.
        whole_module = self._has_a_cache(mutant.module)
        return sum(
            bit
            for (file, line), bit in self._bits.items()
            if file == mutant.module.__file__ and (whole_module or line in mutant.lines)
        )

    @contextmanager
    def _applied(self, mutant: Mutant) -> Iterator[None]:
        function = self._functions[mutant.module.__file__, mutant.function]
        caches = self._caches if self._has_a_cache(mutant.module) else ()
        original = function.__code__
        function.__code__ = mutant.code()
        signal.signal(signal.SIGVTALRM, _time_out)
        try:
            for cached in caches:
                cached.cache_clear()
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            function.__code__ = original
            for cached in caches:
                cached.cache_clear()

    def first_failure(self, mutant: Mutant) -> Failure | None:
        """Return a case that fails under the mutant, or None if all pass."""
        self._changed_lines = changed = self._lines_of(mutant)
        self._mutated_results = {}
        # Piles compare equal even if their names differ, which only this module can cause.
        self._equal_means_unchanged = mutant.module is not moves

        def likeliest_first(record: Record) -> tuple[bool, bool]:
            return record not in self._recent_catchers, not record.lines_raising & changed

        affected = [record for record in self._records if record.lines_run & changed]
        with self._applied(mutant):
            for record in sorted(affected, key=likeliest_first):
                signal.setitimer(signal.ITIMER_VIRTUAL, TIMEOUT)
                failure = record.judge()
                if failure:
                    if record not in self._recent_catchers:
                        self._recent_catchers = [record, *self._recent_catchers][:_RECENT_CATCHERS]
                    return failure
        return None
