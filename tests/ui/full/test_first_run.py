"""From the very first menu to a scored deal, through the real command and a real table."""

import pytest

from casino_p2p.cli import casino, options
from casino_p2p.ui.full.app import CasinoApp
from casino_p2p.ui.full.table.pacer import Pacer
from casino_p2p.ui.lessons import course
from tests.ui.full.harness import faster_textual, run_headless, wait_for_turn_or_dialog


@pytest.fixture
def bare_casino(monkeypatch):
    """Run `casino`, with one script for each time that it takes over the terminal."""

    def run(*scripts):
        waiting = list(scripts)

        async def headless(app):
            return await run_headless(app, waiting.pop(0))

        monkeypatch.setattr(CasinoApp, "run_async", headless)
        monkeypatch.setattr(Pacer, "_pause_after", lambda *_: 0)
        monkeypatch.setattr(options, "at_terminal", lambda: True)
        monkeypatch.setenv("TERM", "xterm-256color")
        with faster_textual():
            assert not casino([], standalone_mode=False) and not waiting

    return run


async def my_turn(user):
    """Wait for the user's turn. Return False if the deal's score sheet comes instead."""
    await wait_for_turn_or_dialog(user)
    return user.app.top_screen is user.main_screen


async def check_the_undo(user, before):
    await user.until(lambda: user.main_screen.picker and user.main_screen.picker.view == before)
    assert user.sees("Kim (you)") and user.sees("Easy bot") and user.sees("H Hint")
    assert (
        not user.sees("U Undo")
        and user.main_screen.scene.viewpoint not in user.main_screen.scene.last_moves
    )


async def back_at_the_menu(user):
    assert user.sees("you play as Kim") and not user.sees("Your name:")
    await user.click("Quit")


def test_by_keyboard(bare_casino):
    async def menu(user):
        await user.type("Kim")
        await user.press("l", "enter")

    async def lessons(user):
        await user.press("enter")
        for _ in course("classic").lessons:
            await user.press("h", "enter", "enter")
        assert user.sees("▸Play now")
        await user.press("enter")

    async def game(user):
        await my_turn(user)
        before = user.main_screen.picker.view
        for undo in (["u", "left", "enter"], ["u"]):  # Only the first undo asks.
            await user.press("tab", "enter")
            await my_turn(user)
            assert user.main_screen.picker.view != before
            await user.press(*undo)
            await check_the_undo(user, before)
        while await my_turn(user):
            await user.press("tab", "enter")
        assert user.sees("Deal 1 · scored") and user.sees("Big Casino")
        await user.press("q", "left", "enter")

    bare_casino(menu, lessons, game, back_at_the_menu)


@pytest.mark.ci
def test_by_mouse(bare_casino):
    async def click_move(user, move):
        await user.click_card(move.card)
        if move.piles:
            await user.click_card(move.piles[0].name)
        else:
            await user.click("R Trail")

    async def click_any_move(user):
        await click_move(user, next(user.main_screen.picker.view.legal_moves()))

    async def menu(user):
        await user.type("Kim")
        await user.click("Learn")
        await user.click("Stealing Bundles")

    async def lessons(user):
        await user.click("Begin")
        for lesson in course("bundles").lessons:
            await click_move(user, lesson.solution)
            await user.click("Go on")
        await user.click("Play now")

    async def game(user):
        await my_turn(user)
        before = user.main_screen.picker.view
        assert before.position.rules.has_bundles
        await click_any_move(user)
        await my_turn(user)
        await user.click("U Undo")
        assert user.sees("does not count in the standings")
        await user.click("Undo")
        await check_the_undo(user, before)
        while await my_turn(user):
            await click_any_move(user)
        assert user.sees("Deal 1 · scored")
        await user.click("Quit")
        if not user.app._exit:  # With 26 cards each, the game is not over.
            await user.click("Save and leave")

    bare_casino(menu, lessons, game, back_at_the_menu)
