"""Weights as the trainer has them, in floats, and as the package ships them."""

import json
import sys
import zlib
from array import array
from dataclasses import asdict, astuple

from casino_p2p.bots.engine.weights import Outlook, Stage, Weights
from casino_p2p.bots.network.features import ROWS
from casino_p2p.bots.network.network import SCALE, UNITS


def rounded(weights: Weights) -> Weights:
    fields = json.loads(json.dumps(asdict(weights)), parse_float=lambda x: round(float(x), 3))
    return Weights([Stage(**stage) for stage in fields["stages"]], Outlook(**fields["outlook"]))


def scores_as_json(families: dict[str, Weights]) -> bytes:
    stored = {name: asdict(weights) for name, weights in families.items()}
    text = json.dumps(stored, sort_keys=True, separators=(",", ":"))
    return (text.replace("},", "},\n") + "\n").encode()


def scores_as_floats(weights: Weights) -> bytes:
    parts = [*map(astuple, weights.stages), astuple(weights.outlook)]
    return array("f", [each for part in parts for field in part for each in field]).tobytes()


def packed(checkpoint: bytes) -> bytes:
    """A network's `.bin` file. The trainer's checkpoint starts with the rows."""
    rows = array("f", checkpoint)[: ROWS * UNITS]
    steps = array("H", [round(each * SCALE) + 2**15 for each in rows])
    if sys.byteorder == "big":
        steps.byteswap()
    return zlib.compress(steps.tobytes(), 9)


def unpacked(stored: bytes) -> bytes:
    """The rows of a `.bin` file, as floats."""
    steps = array("H", zlib.decompress(stored))
    if sys.byteorder == "big":
        steps.byteswap()
    return array("f", [(each - 2**15) / SCALE for each in steps]).tobytes()
