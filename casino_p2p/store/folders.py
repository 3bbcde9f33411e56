"""Where things are kept, and how a file is put there whole."""

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

APP = "casino-p2p"


class StoreError(Exception):
    """A file cannot be read or written. The message names the cause and the next step."""


def _home(usual: Path) -> Path:
    chosen = os.environ.get("CASINO_HOME")
    return Path(chosen).expanduser().absolute() if chosen else usual


def data_folder() -> Path:
    return _home(platformdirs.user_data_path(APP, appauthor=False))


def config_path() -> Path:
    return _home(platformdirs.user_config_path(APP, appauthor=False)) / "config.ini"


def journal_folder() -> Path:
    return data_folder() / "journals"


def record_folder() -> Path:
    return data_folder() / "games"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "Free some space or make the folder writable"
        if data_folder() in path.parents:
            advice += ", or set CASINO_HOME to another folder"
        raise StoreError(f"Cannot write {path}: {error.strerror or error}. {advice}.") from error


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(f"Cannot read {path}: {error.strerror or error}.") from error


def sync_folder(folder: Path) -> None:
    """Make a new name last. Windows cannot open a folder, and some file systems cannot sync one."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def replace_file(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """After a crash the file is the old one or the new one, never a mix."""
    temporary = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as f:
                f.writelines(chunks)
                f.flush()
                os.fsync(f.fileno())
            os.replace(temporary, path)
        finally:
            temporary.unlink(missing_ok=True)
    sync_folder(path.parent)
