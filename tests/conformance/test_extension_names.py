"""A verifier that reads extension names with another language's habits fails a record."""

import re
import unicodedata
from functools import cache
from itertools import pairwise

import pytest

from casino_p2p.conformance import vectors
from casino_p2p.record.encoding import decode
from casino_p2p.record.setup import extensions_of
from casino_p2p.rules.option_table import CORE, EXTENSIONS


def verdict(names, sort_key=str.encode, read=list, lookup=str, pattern="[a-z0-9-]+"):
    """Judge a setup's extensions by their names alone. The defaults are what SPEC.md says."""
    names = read(names)
    valid = all(re.fullmatch(pattern, name) and name not in CORE for name in names)
    if not valid or any(sort_key(a) >= sort_key(b) for a, b in pairwise(names)):
        return "corrupt"
    if all(lookup(name) in EXTENSIONS for name in names):
        return "known"
    return "unsupported"


@cache
def records():
    """Return the names and verdict of each record that is only a setup, refused for its names."""
    found = []
    for vector in vectors.load("extensions/records")["records"]:
        if "base" in vector or len(vector.get("append", ())) != 1:
            continue
        names = extensions_of(decode(bytes.fromhex(vector["append"][0])))
        if verdict(names) == vector["expected"]["verdict"]:
            found.append((names, vector["expected"]["verdict"]))
    return found


def as_javascript_object(names):
    """Order names as a JavaScript object orders its keys: integers first, in numeric order."""
    integers = [name for name in names if re.fullmatch("0|[1-9][0-9]*", name)]
    return sorted(integers, key=int) + [name for name in names if name not in integers]


def without_hyphens(name):
    return name.replace("-", "")


def finding(wrong_name):
    """Return a lookup that also finds this name."""
    return lambda name: "carry" if name == wrong_name else name


def by_prefix(name):
    return next((known for known in EXTENSIONS if known.startswith(name)), name)


def ignoring_hyphens(name):
    return {without_hyphens(known): known for known in EXTENSIONS}.get(without_hyphens(name), name)


def converting(convert):
    return lambda names: [convert(name) for name in names]


HABITS = {
    "sorts without hyphens": {"sort_key": without_hyphens},
    "sorts with underscores": {"sort_key": lambda name: name.replace("-", "_")},
    "sorts shorter names first": {"sort_key": lambda name: (len(name), name)},
    "sorts digits as numbers": {
        "sort_key": lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(32), name)
    },
    "sorts letters before digits": {"sort_key": lambda name: name.encode("cp037", "replace")},
    "sorts in Danish": {"sort_key": lambda name: name.replace("aa", "\xe5")},
    "sorts in Czech": {"sort_key": lambda name: name.replace("ch", "h~")},
    "puts integer keys first": {"read": as_javascript_object},
    "loses __proto__": {"read": lambda names: [name for name in names if name != "__proto__"]},
    "loses a false name": {"read": lambda names: [name for name in names if name != "0"]},
    "folds case": {"read": converting(str.casefold)},
    "normalises": {"read": converting(lambda name: unicodedata.normalize("NFKC", name))},
    "ends at a zero byte": {"read": converting(lambda name: name.partition("\0")[0])},
    "drops a byte order mark": {"read": converting(lambda name: name.removeprefix("\ufeff"))},
    "finds constructor": {"lookup": finding("constructor")},
    "finds length": {"lookup": finding("length")},
    "looks up a prefix": {"lookup": by_prefix},
    "looks up without hyphens": {"lookup": ignoring_hyphens},
    "allows any script's digits": {"pattern": r"[a-z\d-]+"},
    "needs a letter first": {"pattern": "[a-z][a-z0-9-]*"},
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_habit_fails_a_record(habit):
    assert any(verdict(names, **HABITS[habit]) != expected for names, expected in records())
