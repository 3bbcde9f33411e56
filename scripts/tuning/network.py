"""Running the trainer, and holding the package's reading of its weights against it."""

import json
import os
import subprocess
import sys
import tempfile
import zlib
from array import array
from dataclasses import astuple
from pathlib import Path

import click

from casino_p2p.bots.engine import weights
from casino_p2p.bots.engine.moves import Build, ScoredMove
from casino_p2p.bots.network.network import RIVAL, SCALE, VALUE, Accumulator, terms
from casino_p2p.bots.network.public_state import PublicState, Seat

SOURCE = Path(__file__).with_name("trainer") / "train.c"
# Rounding the weights moves a value by about a hundredth of a point.
TOLERANCE = 0.1


def train(deals, seed):
    with tempfile.TemporaryDirectory() as folder:
        program, fitted, *trained = (Path(folder, name) for name in ("train", "fit", "1", "2"))
        flags = ["-O3", "-march=native", "-ffast-math"]
        subprocess.run(
            [os.environ.get("CC", "cc"), *flags, "-o", program, SOURCE, "-lm"], check=True
        )
        fitted.write_bytes(scores())
        shown = subprocess.check_output([program, str(deals), str(seed), fitted, *trained])
        for network, floats in zip((VALUE, RIVAL), trained, strict=True):
            network.file.write_bytes(packed(floats.read_bytes()))
    check(shown)


def scores():
    fit = weights.load(weights.family(2))
    fields = [field for part in (*fit.stages, fit.outlook) for field in astuple(part)]
    return array("f", [each for field in fields for each in field]).tobytes()


def packed(floats):
    steps = array("H", [round(each * SCALE) + 2**15 for each in array("f", floats)])
    if sys.byteorder == "big":
        steps.byteswap()
    return zlib.compress(steps.tobytes(), 9)


def check(shown):
    found = [each for line in shown.splitlines() for each in errors(*json.loads(line))]
    wrong = sum(each > TOLERANCE for each in found)
    click.echo(f"networks: {len(found) - wrong} of {len(found)} values agree with the trainer's")
    # On a crowded table the two may group the cards differently.
    if wrong > len(found) / 100:
        raise click.ClickException("The trainer and features.py describe positions differently.")


def errors(options, loose, hidden, rounds, taker, cards, spades, lead, *moves):
    seats = Seat(4, cards[0], spades[0], lead), Seat(4, cards[1], spades[1], 0)
    state = PublicState(loose, (), hidden, rounds, taker, seats)
    for turn, (card, touched, value, multiple, hand, *values) in enumerate(moves):
        seat = turn % 2
        builds = tuple(build for build in state.builds if not build.cards & touched)
        if value:
            builds += (Build(value, touched | card, seat, multiple),)
        loose = state.loose & ~touched if touched else state.loose | card
        won = touched | card if touched and not value else 0
        state = state.after(seat, ScoredMove(0, card, loose, builds, won))
        for network, expected in zip((VALUE, RIVAL), values, strict=True):
            yield abs(expected - Accumulator(network, state, seat, options).value(terms(hand)))
