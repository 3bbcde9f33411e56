"""Memory, idle CPU and the wait after a score sheet, of `casino play` on the full screen.

The real command runs in a pseudo-terminal of 120 by 40 against three bots. The wait is from the
key that leaves the sheet, read for a second, to the next deal's cards arriving at the terminal.
Memory and CPU come from /proc, so this needs Linux.
"""

import os
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from dataclasses import dataclass
from pathlib import Path

from nacl.bindings import crypto_scalarmult_ed25519_base_noclamp, crypto_scalarmult_ed25519_noclamp

GOAL_MB, GOAL_IDLE_PERCENT, GOAL_MULTIPLICATIONS = 120, 1, 700
TRAIL_A_CARD, SKIP = b"\x1b[Zr", b"x"


@dataclass(frozen=True)
class Measurement:
    peak_mb: float
    idle_percent: float
    next_hand_ms: float
    multiplication_us: float

    @property
    def multiplications(self) -> float:
        return 1000 * self.next_hand_ms / self.multiplication_us


class Seat:
    def __init__(self, home: str) -> None:
        self.terminal, theirs = os.openpty()
        termios.tcsetwinsize(self.terminal, (40, 120))
        command = [sys.executable, "-m", "casino_p2p", "play", "--ui", "full", "--seed", "1"]
        self.process = subprocess.Popen(
            [*command, *["--bot", "normal"] * 3, "--house", "target=500"],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | {"CASINO_HOME": home, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8"},
        )
        os.close(theirs)

    def send(self, keys: bytes) -> None:
        os.write(self.terminal, keys)

    def wait_for(self, *texts: bytes, nudge: bytes = b"") -> bytes:
        seen, deadline = b"", time.monotonic() + 60
        while not (found := [text for text in texts if text in seen]):
            if time.monotonic() > deadline:
                raise TimeoutError(f"The screen never showed any of {texts}.")
            if select.select([self.terminal], [], [], 0.1)[0]:
                seen += os.read(self.terminal, 65536)
            else:
                self.send(nudge)
        return found[0]

    def rest(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            if select.select([self.terminal], [], [], left)[0]:
                os.read(self.terminal, 65536)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        user, system = map(int, fields[11:13])
        return (user + system) / os.sysconf("SC_CLK_TCK")

    def peak_mb(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def multiplication_seconds() -> float:
    scalar = bytes(range(1, 32)) + b"\x01"
    point = crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.thread_time()
    for _ in range(500):
        crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.thread_time() - start) / 500


def measure(deals: int = 5, idle_seconds: float = 10) -> Measurement:
    waits, multiplications = [], []
    with tempfile.TemporaryDirectory() as home:
        seat = Seat(home)
        try:
            for deal in range(2, deals + 2):
                while seat.wait_for(b"Next deal", b"Your turn.", nudge=SKIP) != b"Next deal":
                    seat.send(TRAIL_A_CARD)
                seat.rest(1)
                start = time.perf_counter()
                seat.send(b"\r")
                # The log's line for a deal is drawn in the same frame as its cards.
                seat.wait_for(b"Deal %d. " % deal)
                waits.append(time.perf_counter() - start)
                multiplications.append(multiplication_seconds())
                seat.send(TRAIL_A_CARD)
            seat.rest(4)
            before = seat.cpu_seconds()
            seat.rest(idle_seconds)
            idle = 100 * (seat.cpu_seconds() - before) / idle_seconds
            wait, unit = statistics.median(waits), statistics.median(multiplications)
            return Measurement(seat.peak_mb(), idle, 1000 * wait, 1e6 * unit)
        finally:
            seat.process.kill()
            seat.process.wait()
            os.close(seat.terminal)


def main() -> int:
    result = measure()
    rows = (
        ("Peak resident memory, MB", result.peak_mb, GOAL_MB),
        ("CPU while waiting, % of a core", result.idle_percent, GOAL_IDLE_PERCENT),
        ("Score sheet to next hand, multiplications", result.multiplications, GOAL_MULTIPLICATIONS),
    )
    for name, figure, goal in rows:
        print(f"{name:<44}{figure:>8.2f}  goal {goal}: {'met' if figure < goal else 'MISSED'}")
    print(f"({result.next_hand_ms:.1f} ms, and {result.multiplication_us:.0f} µs a multiplication)")
    return 0 if all(figure < goal for _, figure, goal in rows) else 1


if __name__ == "__main__":
    raise SystemExit(main())
