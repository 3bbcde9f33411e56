"""The one place where errors become a sentence and an exit status.

Status 1 is a verdict, and only a command gives it. No accident ends with it, not even a bug.
"""

import errno
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from casino_p2p.ui import streams

BAD_RECORD = 1
BAD_USAGE = 2
UNFINISHED = 3
_SITTINGS = (None, "play", "host", "join", "resume")

_BAD_NAME = (errno.ENAMETOOLONG, errno.ELOOP, errno.EILSEQ)
#: ERROR_INVALID_NAME, ERROR_BAD_PATHNAME and ERROR_FILENAME_EXCED_RANGE.
_BAD_NAME_ON_WINDOWS = (123, 161, 206)
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_MACHINE_FAILS = (*_FULL, errno.EIO, errno.ENOMEM, errno.EMFILE, errno.ENFILE)


class Failure(click.ClickException):
    """A sentence and a status. If it is raised from an OSError, that may correct the status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.exit_code = status  # type: ignore[misc]


def _status(error: BaseException | None, otherwise: int) -> int:
    """A bad file name is wrong usage and a full device is not, whoever came across it."""
    while error is not None and not isinstance(error, OSError):
        error = error.__cause__
    if error is None:
        return otherwise
    if error.errno in _BAD_NAME or getattr(error, "winerror", None) in _BAD_NAME_ON_WINDOWS:
        return BAD_USAGE
    return UNFINISHED if error.errno in _MACHINE_FAILS else otherwise


def _explained(error: BaseException) -> tuple[str, int] | None:
    """The sentence and the usual status. None for a bug."""
    from casino_p2p.deck.libsodium import FlawedLibsodium
    from casino_p2p.events import TableError
    from casino_p2p.net.errors import LinkError
    from casino_p2p.rules import BadRules
    from casino_p2p.store.folders import CannotWrite, StoreError

    match error:
        case TableError() | LinkError() | CannotWrite() | FlawedLibsodium():
            return str(error), UNFINISHED
        case StoreError() | BadRules():
            return str(error), BAD_USAGE
        case OSError(filename=str(name)):
            return f"Cannot use {click.format_filename(name)}: {error.strerror}.", BAD_USAGE
        case OSError():
            return f"This machine refused something: {error.strerror or error}.", UNFINISHED
        case MemoryError():
            return "This machine ran out of memory. Close something, and try again.", UNFINISHED
    return None


@contextmanager
def reported() -> Iterator[None]:
    """Whatever goes wrong inside leaves as a `Failure`, or as an exit with its status."""
    try:
        try:
            yield
        except BaseExceptionGroup as group:  # as trio hands on whatever ends a task
            if group.subgroup(KeyboardInterrupt):
                raise KeyboardInterrupt from None
            raise
    except (KeyboardInterrupt, click.Abort):
        message = "Interrupted."
        if click.get_current_context().invoked_subcommand in _SITTINGS:
            message = "Interrupted. `casino games` lists what can be resumed."
        raise Failure(message, UNFINISHED) from None
    except Failure as failure:
        failure.exit_code = _status(failure, failure.exit_code)  # type: ignore[misc]
        raise
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Exception as error:
        import traceback

        from casino_p2p.text import printable

        cause: BaseException = error
        while isinstance(cause, BaseExceptionGroup) and len(cause.exceptions) == 1:
            cause = cause.exceptions[0]
        if explained := _explained(cause):
            raise Failure(printable(explained[0]), _status(cause, explained[1])) from None
        traceback.print_exception(error)
        click.echo("Error: That is a fault in casino. Please report the lines above.", err=True)
        raise click.exceptions.Exit(UNFINISHED) from error


@contextmanager
def output_checked() -> Iterator[None]:
    """Round the whole program. Output that nobody reads changes nothing; lost output is a 3."""
    output = streams.guard()
    try:
        yield
    except SystemExit:
        sys.stdout.flush()
        if output.problem is None:
            raise
        click.echo(f"Error: Cannot write to standard output: {output.problem}.", err=True)
        sys.exit(UNFINISHED)
