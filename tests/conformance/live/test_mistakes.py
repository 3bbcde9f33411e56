"""The cases can fail: each planted mistake is caught by those that it names."""

import shlex
import sys
from pathlib import Path

import pytest

from casino_p2p.conformance import runner
from casino_p2p.conformance.live import ALL_FEATURES, FEATURES, host_cases, joiner_cases
from casino_p2p.rules.options import EXTENSIONS
from tests.conformance.live import evening_mistakes, mistakes, safeguard_mistakes

#: Each table of mistakes, and its sound client.
CLIENTS = {
    mistakes: "featured.py",
    evening_mistakes: "sociable.py",
    safeguard_mistakes: "careful.py",
}


def cases(table, mistake=None, patience=20):
    script = Path(table.__file__)
    words = [script, mistake] if mistake else [script.with_name(CLIENTS[table])]
    command = shlex.join([sys.executable, *map(str, words)])
    join, host = f"{command} join {{address}}", f"{command} host {{port}} 3"
    if table is mistakes:
        terms = patience, {*ALL_FEATURES} - {"evening"}
        return joiner_cases(join, *terms) + host_cases(host, *terms)
    terms = patience, FEATURES if table is safeguard_mistakes else ALL_FEATURES, EXTENSIONS
    finnish = runner.matching(host_cases(f"{host} --rules finnish", *terms), ["knows.lobby"])
    every = joiner_cases(join, *terms) + host_cases(host, *terms) + finnish
    return list({case.id: case for case in every}.values())


@pytest.mark.parametrize("table", CLIENTS, ids=CLIENTS.get)
def test_every_mistake_fits_the_client_and_names_cases(table):
    every = cases(table)
    for filters, *changes in table.MISTAKES.values():
        mistakes.sources_with((change for change in changes if not callable(change)), table.SOURCES)
        assert [word for word in filters.split() if not runner.matching(every, [word])] == []


@pytest.mark.long
@pytest.mark.parametrize(
    ("table", "mistake"),
    [pytest.param(table, name, id=name) for table in CLIENTS for name in table.MISTAKES],
)
def test_a_mistake_is_caught_by_cases_that_the_sound_client_passes(table, mistake):
    filters = table.MISTAKES[mistake][0].split()
    sound = runner.run(runner.matching(cases(table), filters), jobs=2)
    assert [result.case.id for result in sound if result.mismatch or result.skipped] == []
    wrong = runner.run(runner.matching(cases(table, mistake, patience=10), filters), jobs=2)
    assert [result.case.id for result in wrong if not result.mismatch] == []
