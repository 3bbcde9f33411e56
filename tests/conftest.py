import pytest


@pytest.fixture(autouse=True)
def casino_home(tmp_path, monkeypatch):
    """Keep every test, and every process it starts, off the user's folders and network."""
    home = tmp_path / "home"
    monkeypatch.setenv("CASINO_HOME", str(home))
    monkeypatch.setenv("CASINO_BIND", "127.0.0.1")
    return home
