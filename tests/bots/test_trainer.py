"""The C trainer repeats the rules, the scores and the features, and must get the same answers."""

import shutil
import sys

import pytest
from tuning import agreement, compiler, formats

from casino_p2p.bots.engine.weights import family, load
from casino_p2p.bots.network.network import VALUE, is_trained_for, options_of
from casino_p2p.rules import PRESETS

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not compiler.find(), reason="needs a C compiler for Unix"
)
# Three under each mixture of options.
DEALS = 24
# Compiling with the run's own flags takes longer than the whole check.
QUICKLY = ("-O0", "-Wall", "-Wno-unused-function", "-Werror")


def check(sources, folder, deals, flags=QUICKLY):
    tracer = compiler.build(sources / "trace.c", folder, flags)
    return agreement.check(tracer, load(family(2)), VALUE.file, deals)


def test_the_trainer_builds_and_agrees_with_the_package(tmp_path):
    compiler.build(compiler.SOURCES / "train.c", tmp_path, QUICKLY)
    assert check(compiler.SOURCES, tmp_path, DEALS) > 4000


@pytest.mark.long
def test_it_agrees_over_many_deals_when_built_for_speed(tmp_path):
    assert check(compiler.SOURCES, tmp_path, 240, compiler.fastest_flags()) > 40_000


def test_the_rules_checked_are_those_that_the_networks_play():
    checked = [agreement.rules_of(options) for options in range(8)]
    assert [options_of(rules) for rules in checked] == list(range(8))
    assert all(is_trained_for(rules, 2) for rules in checked)
    assert PRESETS["classic"] in checked and PRESETS["standard"] in checked


def test_a_shipped_network_survives_the_trainers_format():
    floats = formats.unpacked(VALUE.file.read_bytes())
    assert formats.unpacked(formats.packed(floats)) == floats


@pytest.mark.parametrize(
    ("file", "right", "wrong", "about"),
    [
        ("game.h", "!owned || state->rules & OWNER_TRAILS", "1", "the moves"),
        ("game.h", "end.lead + 3 *", "end.lead + 2 *", "the deal's score"),
        ("network.h", "state->taker == seat", "state->taker != seat", "the features"),
        ("network.h", "bait & state->loose & of", "bait & of", "the features"),
        ("cards.h", "CROWDED 9", "CROWDED 52", "the (moves|features)"),
        ("network.h", "-= units[UNITS / 2", "+= units[UNITS / 2", "the network's value"),
        ("playouts.h", "w->take_rank[rank]", "w->take_rank[1]", "a move's score"),
        ("playouts.h", "fitted.dealer / 4", "fitted.dealer", "the outlook"),
    ],
)
def test_a_fault_in_the_trainer_is_found(tmp_path, file, right, wrong, about):
    sources = shutil.copytree(compiler.SOURCES, tmp_path / "sources")
    text = (sources / file).read_text()
    assert text.count(right) == 1
    (sources / file).write_text(text.replace(right, wrong))
    with pytest.raises(agreement.Disagreement, match=f"about {about}"):
        check(sources, tmp_path, DEALS, flags=("-O0",))
