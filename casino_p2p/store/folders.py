"""Locates the user's folders, and writes files so that a crash cannot leave half of one."""

import errno
import os
import secrets
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

import platformdirs

from casino_p2p.messages import Message, joined, message

APP = "casino-p2p"
#: The pauses between tries at a file that another program holds: about four seconds in all.
RETRY_PAUSES = tuple(0.002 * 2**n for n in range(11))

T = TypeVar("T")


class StoreError(Exception):
    """A file cannot be read or written. The message names the cause and the next step."""


class CannotWrite(StoreError):
    """Something could not be saved."""


def _home_or(usual: Path) -> Path:
    chosen = os.environ.get("CASINO_HOME")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else usual


def data_folder() -> Path:
    return _home_or(platformdirs.user_data_path(APP, appauthor=False))


def config_path() -> Path:
    return _home_or(platformdirs.user_config_path(APP, appauthor=False)) / "config.ini"


def journal_folder() -> Path:
    return data_folder() / "journals"


def record_folder() -> Path:
    return data_folder() / "games"


def _advice_on_writing(path: Path, error: OSError) -> Message:
    can_move = data_folder() in path.parents
    if error.errno == errno.ENAMETOOLONG:
        if can_move:
            return message("Choose a shorter name, or set CASINO_HOME to another folder.")
        return message("Choose a shorter name.")
    if isinstance(error, PermissionError):
        if can_move:
            return message(
                "Close any program that has it open, or make the folder writable, or set "
                "CASINO_HOME to another folder."
            )
        return message("Close any program that has it open, or make the folder writable.")
    if can_move:
        return message(
            "Free some space or make the folder writable, or set CASINO_HOME to another folder."
        )
    return message("Free some space or make the folder writable.")


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn an OSError in the block into CannotWrite, with advice."""
    try:
        yield
    except OSError as error:
        problem = message(
            "Cannot write {path}: {reason}.", path=path, reason=error.strerror or error
        )
        raise CannotWrite(joined(" ", [problem, _advice_on_writing(path, error)])) from error


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn an OSError in the block into StoreError."""
    try:
        yield
    except OSError as error:
        raise StoreError(
            message("Cannot read {path}: {reason}.", path=path, reason=error.strerror or error)
        ) from error


def read_at_most(path: Path, limit: int) -> bytes:
    """Return the first `limit` bytes of a file. Raises StoreError."""
    with reading(path), path.open("rb") as file:
        # Python allocates as many bytes as are asked for, which is slow with a large limit.
        return file.read(min(os.fstat(file.fileno()).st_size, limit))


def with_retries(action: Callable[[], T]) -> T:
    """Call `action`, and retry for a few seconds if it raises PermissionError.

    On Windows, a file that a virus scanner or an indexer has open cannot be moved or deleted.
    """
    for pause in RETRY_PAUSES:
        try:
            return action()
        except PermissionError:
            time.sleep(pause)
    return action()


def remove(path: Path) -> None:
    """Delete a file, if it is there. Raises OSError."""
    with_retries(lambda: path.unlink(missing_ok=True))


def sync_file(descriptor: int) -> None:
    """Make what was written outlast a power cut. Raises OSError."""
    if sys.platform == "darwin":
        import fcntl

        # There fsync leaves the data in the drive's cache. Some file systems can do no better.
        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.EOPNOTSUPP, errno.ENOTTY, errno.EINVAL):
                raise
    os.fsync(descriptor)


def sync_folder(folder: Path) -> None:
    """Make a new file name outlast a power cut, where the system allows it.

    Windows cannot open a folder, and some file systems cannot sync one.
    """
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            sync_file(descriptor)
        finally:
            os.close(descriptor)


def replace_file(path: Path, chunks: Iterable[bytes], mode: int = 0o666) -> None:
    """Write a file atomically: after a crash it is the old one or the new one, never a mix."""
    # The name is truncated, since it may already be as long as the file system allows.
    temporary = path.with_name(f".{path.name[:48]}.{secrets.token_hex(4)}.tmp")
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as f:
                f.writelines(chunks)
                f.flush()
                sync_file(f.fileno())
            with_retries(lambda: os.replace(temporary, path))
        except BaseException:
            with suppress(OSError):
                remove(temporary)
            raise
    sync_folder(path.parent)
