import pytest

from tests.net.lab import Lab, why_not


@pytest.fixture
def lab():
    if reason := why_not():
        pytest.skip(reason)
    lab = Lab()
    yield lab
    lab.close()


@pytest.fixture
def on(lab, casino, tmp_path):
    """Starts casino on a machine, which has its own saved games."""

    def start(machine, *words, bind="", **variables):
        env = {"CASINO_BIND": bind, "CASINO_HOME": str(tmp_path / str(machine.pid))}
        return casino(*words, env=env | variables, prefix=machine.prefix)

    return start
