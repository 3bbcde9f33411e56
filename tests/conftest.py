import gc
import signal

import catalogues
import pytest
from click.testing import CliRunner

from casino_p2p import cli
from casino_p2p.referee.referee import Referee
from casino_p2p.ui import language
from tests.arithmetic import cached_arithmetic
from tests.processes import Casino

#: Every other test has the limit in pyproject.toml.
LONG_TEST_SECONDS = 1800


@pytest.fixture(autouse=True)
def casino_home(tmp_path, monkeypatch):
    """Keep every test, and every process it starts, off the user's folders and network."""
    home = tmp_path / "home"
    monkeypatch.setenv("CASINO_HOME", str(home))
    monkeypatch.setenv("CASINO_BIND", "127.0.0.1")
    monkeypatch.setenv("LANGUAGE", "en")
    return home


@pytest.fixture(autouse=True, scope="session")
def quicker_tests():
    """Remember the results of group operations, and collect garbage less often."""
    gc.freeze()
    gc.set_threshold(100_000)
    with cached_arithmetic():
        yield


@pytest.fixture(autouse=True)
def english_afterwards():
    """A test that switches language must not affect the next one."""
    yield
    language.use(language.ENGLISH)


@pytest.fixture
def casino():
    """Starts `Casino` processes, and ends those that a test leaves running."""
    started = []

    def start(*words, **options):
        started.append(Casino(*words, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()


@pytest.fixture
def command():
    """Runs a command that needs no interface in this process, which is quicker than a new one."""

    def invoke(*words):
        result = CliRunner().invoke(cli.casino, list(map(str, words)), catch_exceptions=False)
        return result.exit_code, result.output

    return invoke


@pytest.fixture
def each_entry_judged_once(monkeypatch):
    """Caches the referee's verdicts, for tests whose records share their first entries."""
    judge, accepted = Referee.accept, {}

    def accept(referee, entry):
        key = referee.head, entry.body, entry.signature
        if key not in accepted:
            accepted[key] = judge(referee, entry)
        return accepted[key]

    monkeypatch.setattr(Referee, "accept", accept)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("long"):
            item.add_marker(pytest.mark.timeout(LONG_TEST_SECONDS))


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # The workers of pytest-xdist start after this.
        catalogues.compile_all()
    # A background job ignores SIGINT, and so would the programs to which tests send it.
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)
