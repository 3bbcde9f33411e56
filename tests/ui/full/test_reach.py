import random

import pytest

from casino_p2p.rules import LocalGame, Over, Rules
from casino_p2p.ui.full import reach


@pytest.mark.parametrize("preset", ["classic", "standard", "royal"])
def test_the_search_for_crowded_tables_finds_what_the_full_list_does(preset, monkeypatch):
    monkeypatch.setattr(reach, "_LISTED", 1)
    rng, touched = random.Random(5), 0
    for _ in range(12):
        game = LocalGame(Rules.preset(preset).with_house(["target=1"]), 3, rng)
        while not isinstance(game.position.due, Over):
            view = game.view()
            for card in view.hand:
                expected = {}
                for move in view.legal_moves(card):
                    for pile in move.piles:
                        expected.setdefault(pile, set()).add(move.kind)
                if view.position.rules.values_of(card):
                    assert reach.reach(view, card) == expected, (view, card)
                    touched += len(expected)
            game.play(rng.choice(list(view.legal_moves())))
    assert touched > 1000
