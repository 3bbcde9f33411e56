"""`casino --help`, to the least that any program on click can take."""

import subprocess
import sys
import sysconfig
import time
from pathlib import Path
from statistics import median

from benchmarks.figure import Figure

RUNS = 31


def seconds(*command: str | Path) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def figures() -> list[Figure]:
    casino = Path(sysconfig.get_path("scripts"), "casino")
    runs = [
        (seconds(casino, "--help"), seconds(sys.executable, "-c", "import click"))
        for _ in range(RUNS)
    ]
    ours, least = (1000 * median(column) for column in zip(*runs, strict=True))
    ratio = median(ours / least for ours, least in runs)
    return [Figure("casino --help, to importing click", ratio, 2, f"{ours:.0f} to {least:.0f} ms")]
