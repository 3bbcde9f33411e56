"""The installed command in a pseudo-terminal."""

import contextlib
import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

termios = pytest.importorskip("termios")
PATIENCE = 90
ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"
# Makes the pseudo-terminal the command's own, so that closing it is a real hang-up.
LOGIN = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"


class Terminal:
    def __init__(self, *arguments, **environ):
        self.master, self.slave = os.openpty()
        termios.tcsetwinsize(self.master, (24, 80))
        self.modes = termios.tcgetattr(self.master)
        self.output, self._read_to = b"", 0
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES")}
        self.process = subprocess.Popen(
            [sys.executable, "-c", LOGIN, Path(sys.executable).with_name("casino"), *arguments],
            stdin=self.slave,
            env=inherited | {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8"} | environ,
        )

    def expect(self, text):
        deadline = time.monotonic() + PATIENCE
        while (at := self.output.find(text, self._read_to)) < 0:
            assert time.monotonic() < deadline, self.output[-2000:]
            if select.select([self.master], [], [], 0.1)[0]:
                self.output += os.read(self.master, 65536)
        self._read_to = at + len(text)

    def drain(self):
        while select.select([self.master], [], [], 0)[0]:
            self.output += os.read(self.master, 65536)

    def send(self, keys):
        os.write(self.master, keys)

    def check_restored(self):
        assert self.output.count(ENTER_SCREEN) == self.output.count(LEAVE_SCREEN) > 0
        assert SHOW_CURSOR in self.output.rpartition(LEAVE_SCREEN)[2]
        assert termios.tcgetattr(self.master) == self.modes
        assert b"Traceback" not in self.output

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        for descriptor in (self.master, self.slave):
            with contextlib.suppress(OSError, TypeError):
                os.close(descriptor)


def test_from_the_menu_to_a_move_and_out():
    with Terminal() as terminal:
        for seen, keys in (
            (b"against the computer", b"\r"),
            (b"Deal the cards", b"\r"),
            (b"Your turn.", b"1r"),
            (b"You trail", b"\x03"),
            (b"Leave the game?", b"\x03"),
        ):
            terminal.expect(seen)
            terminal.send(keys)
        terminal.expect(b"The game is adjourned")
        assert terminal.process.wait(PATIENCE) == 3
        assert "♠".encode() in terminal.output
        terminal.check_restored()


def test_sigterm_restores_the_terminal_and_cp1252_gets_ascii():
    with Terminal("play", "--name", "Ann", PYTHONIOENCODING="cp1252") as terminal:
        terminal.expect(b"Your turn.")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.expect(b"The game is adjourned")
        assert terminal.process.wait(PATIENCE) == 3
        assert terminal.output.isascii()
        terminal.check_restored()


def test_a_closed_terminal_leaves_a_game_to_resume(command):
    with Terminal("play") as terminal:
        terminal.expect(b"Your turn.")
        os.close(terminal.master)
        terminal.master = None
        terminal.process.wait(PATIENCE)
    assert "unfinished" in command("games")[1]


def test_a_signal_in_the_tutorial_does_not_lead_back_to_the_menu():
    with Terminal() as terminal:
        terminal.expect(b"against the computer")
        terminal.send(b"l")
        terminal.expect(b"Welcome")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.expect(LEAVE_SCREEN)
        assert terminal.process.wait(PATIENCE) == -signal.SIGTERM
        terminal.drain()
        terminal.check_restored()
