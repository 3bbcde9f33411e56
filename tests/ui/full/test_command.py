"""The installed command in a pseudo-terminal."""

import os
import re
import shlex
import signal
import sys

import pytest

from tests.ui.full.pseudo_terminal import CASINO, LEAVE_SCREEN, TIMEOUT, Terminal, termios

pytestmark = pytest.mark.ci

PLAY = ("play", "--seed", "2", "--name", "Ann")


def test_from_the_menu_to_a_move_and_back():
    with Terminal() as terminal:
        for seen, keys in (
            (b"Type your name", b"Ann\r\r"),
            (b"Deal the cards", b"\r"),
            (b"Your turn.", b"1r"),
            (b"You trail", b"\x03"),
            (b"Leave the game?", b"\x03"),
        ):
            terminal.expect(seen)
            terminal.send(keys)
        terminal.see("who is winning")
        terminal.see("choose Resume")
        terminal.send(b"q")
        assert terminal.process.wait(TIMEOUT) == 0
        terminal.drain()
        assert "♠".encode() in terminal.output
        terminal.check_restored()


def test_sigterm_restores_the_terminal_and_cp1252_gets_ascii():
    with Terminal("play", "--name", "Ann", PYTHONIOENCODING="cp1252") as terminal:
        terminal.expect(b"Your turn.")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.expect(b"The game is adjourned")
        assert terminal.process.wait(TIMEOUT) == 3
        assert terminal.output.isascii()
        terminal.check_restored()


def test_a_closed_terminal_leaves_a_game_to_resume(command):
    with Terminal("play") as terminal:
        terminal.expect(b"Your turn.")
        os.close(terminal.master)
        terminal.master = None
        terminal.process.wait(TIMEOUT)
    assert "unfinished" in command("games")[1]


def test_a_signal_in_the_tutorial_does_not_lead_back_to_the_menu():
    with Terminal() as terminal:
        terminal.expect(b"who is winning")
        terminal.send(b"Ann\rl\r")
        terminal.expect(b"Begin")
        terminal.process.send_signal(signal.SIGTERM)
        terminal.expect(LEAVE_SCREEN)
        assert terminal.process.wait(TIMEOUT) == -signal.SIGTERM
        terminal.drain()
        terminal.check_restored()


def test_stray_input_never_ends_a_game_but_ctrl_c_does_on_any_layout():
    name = "प्रिया👍🏽"
    with Terminal("play", "--name", name) as terminal:
        terminal.see("Your turn.")
        assert name.encode() in terminal.output
        # Latin-1, two old mouse reports, a key with its alternates, and a key code out of range.
        terminal.send(b"\xe9\x1b[MC\x84+\x1b[M qq\x1b[1078::59;5u:a\xe9b")
        terminal.see("Move: ab ")
        terminal.send(b"\x1b[99999999999u")
        terminal.see("Move: ab! ", nudge=b"\x15ab!")
        terminal.send(
            b"\x15\rqueen \rq\ta\rqr\r\x1b[200~q\nr\ny\n\x1b[201~\r\x1b[27u\x1b[27u:queen of hearts"
        )
        terminal.see("Move: queen of hearts")
        terminal.screen.reset()
        terminal.send(b"\x0c")
        terminal.see("Deal 1", "Move: queen of hearts")
        terminal.send(b"\x1b[1089;5u")
        terminal.see("Leave the game?")
        terminal.send(b"\x1b[1089;5u")
        terminal.expect(b"The game is adjourned")
        assert terminal.process.wait(TIMEOUT) == 3
        terminal.check_restored()


def test_an_escape_code_in_a_paste_does_not_turn_the_rest_into_keys():
    with Terminal(*PLAY) as terminal:
        terminal.see("Your turn.")
        terminal.send(b"\x1b[200~red \x1b[31m\x03\x03 \x1b\x1b[2 end\x1b[201~")
        terminal.see("Move: red [31m?? [2 end")


@pytest.mark.parametrize("size", [1, 2, 5, 100])
def test_a_paste_is_filtered_however_it_is_split_between_reads(size):
    from casino_p2p.ui.full.terminal.posix_driver import PasteFilter  # Not on Windows.

    typed = "\x1b[D\x1b[200~a\x1b[20b\x1b\x1b[201~\x1b"
    pastes = PasteFilter()
    passed = [pastes.feed(typed[start : start + size]) for start in range(0, len(typed), size)]
    assert "".join(passed) == "\x1b[D\x1b[200~a[20b\x1b[201~\x1b"


def test_an_input_method_types_text_and_the_screen_follows_a_resize():
    with Terminal(*PLAY, COLUMNS="80", LINES="24") as terminal:
        terminal.see("Your turn.")
        # In any other mode, the terminal would send an input method's text as key codes.
        assert re.findall(rb"\x1b\[>(\d+)u", terminal.output) == [b"1"]
        terminal.send(":今天谁先出牌".encode())
        terminal.see("Move: 今天谁先出牌")
        termios.tcsetwinsize(terminal.master, (12, 60))
        terminal.see("Make the window at least")


@pytest.mark.skipif(not os.path.exists("/bin/bash"), reason="needs a shell with job control")
@pytest.mark.parametrize("wrapped", [False, pytest.param(True, marks=pytest.mark.long)])
def test_a_suspended_game_gives_the_shell_its_terminal_and_is_redrawn(wrapped):
    command = shlex.join([CASINO, *PLAY])
    with Terminal("--norc", "-i", program="/bin/bash", HISTFILE="") as terminal:
        if wrapped:  # A script that runs the command has to stop with it.
            command = f"sh -c '{command}; exit $?'"
        terminal.send(f"{command}\r".encode())
        terminal.see("Your turn.")
        job = os.tcgetpgrp(terminal.master)
        try:
            for how in ["ctrl-z"] if wrapped else ["ctrl-z", "signal"]:
                if how == "ctrl-z":
                    terminal.send(b"\x1a")
                else:
                    os.kill(job, signal.SIGTSTP)
                terminal.expect(LEAVE_SCREEN)
                terminal.expect(b"Stopped")
                terminal.screen.reset()
                terminal.send(b"fg\r")
                terminal.see("Deal 1", "Your turn.", "Tab Moves")
            terminal.send(b"\x03\x03")
            terminal.expect(b"The game is adjourned")
        except BaseException:
            os.killpg(job, signal.SIGKILL)
            raise


@pytest.mark.long
def test_ctrl_z_asks_at_a_network_table_and_the_links_come_back(casino):
    host = casino("host", "--port", 0, "--players", 2, "--name", "Bob")
    with Terminal("join", host.address) as terminal:
        terminal.see("Deal 1")
        terminal.send(b"\x1a")
        terminal.see("Suspend the program?")
        terminal.send(b"\x1a")
        terminal.expect(LEAVE_SCREEN)
        host.event("link", up=False)
        ups = len(host.all("link", up=True))
        terminal.screen.reset()
        terminal.process.send_signal(signal.SIGCONT)
        host.event("link", ups + 1, up=True)
        host.type("say welcome back")
        terminal.see("Deal 1", "Bob: welcome back")


def bot(code):
    """Return the flags that let a program play the user's seat, so that it starts unprompted."""
    return "--auto", "exec:" + shlex.join([sys.executable, "-I", "-S", "-c", f"import sys; {code}"])


def test_a_bots_errors_go_to_the_log_and_its_silence_is_timed():
    noisy = "[print('\\x1b[2Jline', n, file=sys.stderr) for n in range(5000)]; sys.stdin.read()"
    with Terminal(*PLAY, *bot(noisy)) as terminal:
        terminal.see("Waiting for your bot: ", "seconds so far. Press Q to leave.")
        terminal.send(b"l")
        terminal.see("Log", "stderr: ?[2Jline 4992", "stderr: ?[2Jline 4999", "Close")
        assert b"\x1b[2Jline" not in terminal.output


def test_a_failed_bots_errors_are_printed_after_the_screen_closes():
    with Terminal(*PLAY, *bot("sys.exit('no idea')")) as terminal:
        for text in (LEAVE_SCREEN, b"no idea\r\n", b"exited with status 1"):
            terminal.expect(text)


def test_redirected_errors_stay_where_they_were_sent(tmp_path):
    command = shlex.join([CASINO, *PLAY, *bot("sys.exit('no' + ' idea')")])
    with Terminal("-c", f"exec {command} 2>{tmp_path}/errors", program="/bin/sh") as terminal:
        terminal.expect(LEAVE_SCREEN)
        terminal.process.wait(TIMEOUT)
        assert (tmp_path / "errors").read_text().startswith("no idea\n")
        assert b"no idea" not in terminal.output
