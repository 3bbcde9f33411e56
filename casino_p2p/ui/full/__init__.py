"""The full-screen face. Each function gives the terminal back, however it ends."""

import signal
from dataclasses import replace
from functools import partial

from casino_p2p.events import Ending, Table
from casino_p2p.history.replay import Replay
from casino_p2p.ui.lessons import CLASSIC, Course
from casino_p2p.ui.look import Look
from casino_p2p.ui.state import Terminated

from .app import CasinoApp
from .game import GamePage
from .guest import attend
from .replay import ReplayPage, ReviewPage
from .start import StartPage
from .terminal import errors_diverted, occupy, show
from .tutorial import TutorialPage

__all__ = ["StartPage", "choose_start", "run", "run_replay", "run_review", "run_tutorial"]


def run(table: Table, look: Look) -> Ending:
    """Sit at `table`, from its lobby until we leave. Raises `TableError`."""
    page = GamePage(table.ask)

    async def main(app: CasinoApp) -> Ending:
        with errors_diverted(lambda lines: app.soon(partial(page.overhear, lines))):
            return await attend(table, page, app, app.run_async())

    caught: list[int] = []

    def signalled(number: int) -> None:
        caught.append(number)
        if number != signal.SIGINT:  # Ctrl-C is the user's own choice.
            page.leaving.how = replace(page.leaving.how, interrupted=True)

    ending = occupy(page, look, main, signalled)
    return Terminated(ending.outcome, ending.message) if caught else ending


def choose_start(page: StartPage, look: Look) -> list[str] | None:
    """The command line to run next, or None to quit."""
    show(page, look)
    return page.command


def run_tutorial(look: Look, course: Course = CLASSIC) -> None:
    """Teach the course on the table's own screen."""
    show(TutorialPage(course), look)


def run_replay(replay: Replay, look: Look, name: str | None = None) -> None:
    """`replay` has at least one step. The mistakes of `name` are marked."""
    show(ReplayPage(replay, name), look)


def run_review(replay: Replay, look: Look, name: str, think: float) -> None:
    """Judge each move of `name` for `think` seconds, and show the costliest."""
    show(ReviewPage(replay, name, think), look)
