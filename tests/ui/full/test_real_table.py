"""The face on the real peer, with every proof."""

import pytest
import trio

from casino_p2p import events
from casino_p2p.cli.tables import terms
from casino_p2p.cli.wiring import Flags, make_table, seeded_entropy
from casino_p2p.peer.opening import to_play
from casino_p2p.rules import Rules
from casino_p2p.store.journal import JournalFile
from casino_p2p.ui.full.game import GamePage
from casino_p2p.ui.look import Look
from tests.ui.full.harness import use


def sit(script, rules, bots=("easy",), seed=1, auto=None):
    entropy = seeded_entropy(seed)
    agreed = terms(rules, bots, len(bots) + 1, watchers=False, hints=True)
    memory = to_play(JournalFile(), entropy, "Ann", agreed)
    table = make_table(Flags(auto=auto), memory, attended=not auto, entropy=entropy)
    look = Look(stays=not auto, hands_off=bool(auto))
    return use(GamePage(table.ask, pause=0), script, look, table=table)


async def my_turn(user):
    """Waits for it, through any score sheet. False once the game is over."""
    while True:
        await user.until(lambda: user.page.picker or user.page.dialog)
        if not user.sees("Next deal"):
            return user.sees("Your turn.")
        await user.press("enter")


def test_a_whole_game_by_keys_and_then_a_rematch():
    async def script(user):
        turns = 0
        while await my_turn(user):
            await user.press("tab", "enter")
            turns += 1
        deals = len(user.page.scene.results)
        assert deals > 1 and turns == 24 * deals and user.sees("Game over")
        assert user.sees(f"Shuffled by you and Easy bot · {48 * deals} moves, all checked")
        assert user.sees("Score {} {}".format(*user.page.scene.position.scores))
        number = user.page.scene.number
        await user.press("r")
        await user.until_seen("Your turn.")
        assert user.page.scene.number != number
        await user.press("q", "r")

    ending = sit(script, Rules(target=12))
    assert ending.outcome == "finished" and "Ann resigned" in ending.message


def kind_of(move):
    built = any(pile.value for pile in move.piles)
    return {"build": "raise", "take": "take a build"}[move.kind] if built else move.kind


def test_each_kind_of_move_by_mouse():
    wanted = ["raise", "take a build", "build", "take", "trail"]

    async def script(user):
        while wanted and await my_turn(user):
            moves = list(user.page.picker.view.legal_moves())
            order = [*wanted, "build", "take", "trail", "raise", "take a build"]
            move = min(moves, key=lambda move: order.index(kind_of(move)))
            await user.click_on(f"card {move.card}")
            for pile in move.piles:
                await user.click_on(f"pile {pile.name}")
            verb = "Raise to" if kind_of(move) == "raise" else move.kind.title()
            await user.click(f"{verb} {move.value or ''}")
            await user.until(lambda move=move: user.page.scene.last_moves.get(0) == move)
            if kind_of(move) in wanted:
                wanted.remove(kind_of(move))
        await user.click("Quit")
        await user.click("Adjourn")

    ending = sit(
        script,
        Rules(raise_own=True, royal=True, draw=True, target=500),
    )
    assert wanted == []
    assert ending.outcome == "unfinished" and "casino resume" in ending.message


@pytest.mark.long
def test_with_nobody_at_the_keys_it_plays_out_and_closes():
    async def script(user):
        await user.until(lambda: user.app._exit)
        assert user.page.scene.ended

    assert sit(script, Rules(target=1), auto="easy").outcome == "finished"


def test_a_table_error_comes_out_bare():
    class Unreachable:
        async def run(self, tell):
            await trio.lowlevel.checkpoint()
            raise events.TableError("Nothing answered.")

    with pytest.raises(events.TableError, match="Nothing answered"):
        use(GamePage(print), lambda user: user.until(lambda: user.app._exit), table=Unreachable())
