"""Listing and counting 1,000 saved games, to the same command on a folder with one.

Each record is a setup of its own, followed by the entries of one real deal, four times over for the
size of a usual game. These commands check no proof, so they cannot tell. An unfinished game has a
real journal. `casino resume` is asked for a seat that nobody has, and so stops once it has looked.
"""

import json
import os
import shutil
import subprocess
import sysconfig
import time
from dataclasses import asdict
from pathlib import Path
from statistics import median

from benchmarks.figure import Figure

from casino_p2p.conformance.sitting import Sitting
from casino_p2p.rules import Rules
from casino_p2p.store import record_file
from casino_p2p.store.outline import Outline
from casino_p2p.store.summary import Summary

GAMES, RUNS = 1000, 5
JOURNAL = Path(__file__).parents[2] / "tests" / "fixtures" / "format-1" / "unfinished.journal"


def fill(home: Path, games: int, filler: list, kind: str) -> None:
    for folder in ("games", "journals"):
        (home / folder).mkdir(parents=True)
    for number in range(games):
        setup = Sitting.open(Rules(), label=str(number)).record[0]
        record = home / "games" / f"{setup.hash.hex()[:16]}-{number:08x}.casino"
        size = record.write_bytes(b"".join(record_file.chunks([setup.as_item(), *filler])))
        state, winners = ("unfinished", []) if kind == "unfinished" else ("finished", [0])
        first = setup.hash.hex(), 0, ["North", "East"], [21, 9], "classic", state
        fields = asdict(Summary(*first, winners, outline=Outline(len(filler)), size=size))
        kept = list(fields.items())[: len(first) if kind == "first release's" else None]
        record.with_suffix(".json").write_text(json.dumps(dict(kept)))
        if kind == "unfinished":
            shutil.copy(JOURNAL, home / "journals" / f"{number:08x}.journal")


def seconds(home: Path, words: str) -> float:
    command = [Path(sysconfig.get_path("scripts"), "casino"), *words.split()]
    start = time.perf_counter()
    done = subprocess.run(command, env=os.environ | {"CASINO_HOME": str(home)}, capture_output=True)
    assert not done.returncode or b"no unfinished game in seat" in done.stderr, done.stderr
    return time.perf_counter() - start


def figures() -> list[Figure]:
    deal = Sitting.open(Rules(target=1)).played_out().record[1:]
    filler, found = [entry.as_item() for entry in deal] * 4, []
    for kind, commands in (
        ("unfinished", ["games", "resume --seat 3"]),
        ("finished", ["standings"]),
        ("first release's", ["standings"]),
    ):
        folder = Path(os.environ["CASINO_HOME"], "saved")
        fill(folder / "many", GAMES, filler, kind)
        fill(folder / "one", 1, filler, kind)
        for words in commands:
            runs = [
                [seconds(folder / each, words) for each in ("many", "one")] for _ in range(RUNS)
            ]
            many, one = (1000 * median(column) for column in zip(*runs, strict=True))
            name = f"casino {words.split()[0]}, {GAMES:,} {kind} games, to one"
            found.append(Figure(name, many / one, 2.5, f"{many:.0f} to {one:.0f} ms"))
        shutil.rmtree(folder)
    return found
