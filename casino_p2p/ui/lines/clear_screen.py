"""Taking a hand off the screen and out of the scrollback, as far as the terminal allows."""

import contextlib
import sys

from casino_p2p.ui.lines.console import Output

# Some terminals move a cleared screen into the scrollback, so that goes second.
_CLEAR = "\x1b[H\x1b[2J\x1b[3J"


def clear_screen(output: Output) -> None:
    """Clear the screen, the scrollback, and the lines that Up would bring back."""
    output.forget_typing()
    if output.moves_cursor:
        output.write(_CLEAR)


def what_remains(output: Output) -> str:
    """What `clear_screen` does here, for people who are about to rely on it."""
    if not output.moves_cursor:
        return "This screen cannot be cleared, so earlier hands stay on it. Do not read back."
    if not _can_clear_scrollback():
        return (
            "The screen is cleared after each turn, but this terminal may keep earlier hands in "
            "its scrollback. Do not scroll back."
        )
    return "The screen and its scrollback are cleared after each turn. Type log to read back."


def _can_clear_scrollback() -> bool:
    """By the terminal's own description, in which the capability is called E3."""
    if sys.platform != "win32":
        with contextlib.suppress(ImportError):
            import curses

            with contextlib.suppress(curses.error, OSError):
                curses.setupterm(fd=1)
                return curses.tigetstr("E3") is not None
    return False
