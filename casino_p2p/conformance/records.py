"""Cases that hand a verifier a record file and compare its verdict."""

import json
import subprocess
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from casino_p2p.conformance import failed_record, vectors
from casino_p2p.conformance.case import BadCommand, Case, Mismatch, command_line, excerpt
from casino_p2p.history.audit import audit_file
from casino_p2p.record.entry import Entry
from casino_p2p.referee.referee import AcceptResult, Referee
from casino_p2p.rules.option_table import EXTENSIONS

#: Takes a record file, and returns the object that `casino verify --json` prints.
Verifier = Callable[[Path], Mapping[str, Any]]

#: Seconds that a verifier has for one record.
TIMEOUT = 120


class NoVerdict(Exception):
    """The verifier gave no verdict. The message says what it did instead."""


def own() -> Verifier:
    """Return this implementation's verifier.

    Many records share their first entries, and a head fixes the referee's state, so it judges each
    of those entries only once.
    """
    accepted: dict[tuple[bytes, bytes, bytes], AcceptResult] = {}

    def accept(referee: Referee, entry: Entry) -> AcceptResult:
        key = referee.head, entry.hash, entry.signature
        if key not in accepted:
            accepted[key] = referee.accept(entry)
        return accepted[key]

    def verify(path: Path) -> Mapping[str, Any]:
        with path.open("rb") as file:
            return vars(audit_file(file, accept=accept))

    return verify


def external(command: str) -> Verifier:
    """Return a verifier that runs this command and reads the JSON that it prints."""

    def verify(path: Path) -> Mapping[str, Any]:
        words = command_line(command, "file", str(path))
        try:
            done = subprocess.run(
                words, stdin=subprocess.DEVNULL, capture_output=True, timeout=TIMEOUT
            )
        except OSError as error:
            raise BadCommand(f"Cannot run {words[0]}: {error.strerror or error}.") from error
        except subprocess.TimeoutExpired as error:
            raise NoVerdict(f"no answer in {TIMEOUT} s") from error
        try:
            verdict = json.loads(done.stdout)
        except (ValueError, RecursionError):
            verdict = None
        if not isinstance(verdict, dict):
            out, err = excerpt(done.stdout), excerpt(done.stderr)
            raise NoVerdict(
                f"no JSON object: status {done.returncode}, output {out!r}, errors {err!r}"
            )
        return verdict

    return verify


def _check(verifier: Verifier, vector: vectors.Vector) -> None:
    expected = vector["expected"]
    with tempfile.TemporaryDirectory(prefix="casino-") as folder:
        # The name must not give the answer away.
        path = Path(folder, "record.casino")
        vectors.write_record(vector, path)
        sent = f"a record file of {path.stat().st_size} bytes"
        try:
            verdict = verifier(path)
        except NoVerdict as error:
            details = failed_record.save_and_describe(vector)
            raise Mismatch(sent, json.dumps(expected), str(error), details) from error
    differences = failed_record.differences(expected, verdict)
    if differences:
        seen = {field: verdict.get(field) for field in expected}
        details = {"differs": "; ".join(differences), **failed_record.save_and_describe(vector)}
        raise Mismatch(sent, json.dumps(expected), json.dumps(seen), details)


def record_cases(verifier: Verifier, extensions: Collection[str] = ()) -> Iterator[Case]:
    """Yield the cases for a verifier that knows these extensions."""
    for vector in vectors.records(extensions):
        yield Case(vector["id"], vectors.describe(vector["id"]), partial(_check, verifier, vector))


def export(ids: Collection[str], folder: Path) -> int:
    """Save these cases' record files, and return how many there were."""
    chosen = [vector for vector in vectors.records(EXTENSIONS) if vector["id"] in ids]
    folder.mkdir(parents=True, exist_ok=True)
    for vector in chosen:
        vectors.write_record(vector, folder / vectors.file_name(vector["id"]))
    return len(chosen)
