"""The one place where errors become a sentence and an exit status."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

BAD_RECORD = 1
BAD_USAGE = 2
UNFINISHED = 3
_SITTINGS = (None, "play", "host", "join", "resume")


class Failure(click.ClickException):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.exit_code = status  # type: ignore[misc]


@contextmanager
def reported() -> Iterator[None]:
    for stream in (sys.stdout, sys.stderr):
        # A name that the terminal's encoding lacks must not end the program.
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(errors="replace")
    try:
        yield
    except (KeyboardInterrupt, click.Abort):
        sitting = click.get_current_context().invoked_subcommand in _SITTINGS
        advice = " `casino games` lists what can be resumed." * sitting
        raise Failure(f"Interrupted.{advice}", UNFINISHED) from None
    except (click.ClickException, click.exceptions.Exit):
        raise
    except Exception as error:
        from casino_p2p.events import TableError, printable
        from casino_p2p.net.errors import LinkError
        from casino_p2p.rules import BadRules
        from casino_p2p.store.folders import StoreError

        if isinstance(error, TableError | LinkError):
            raise Failure(printable(str(error)), UNFINISHED) from error
        if isinstance(error, StoreError | BadRules):
            raise Failure(printable(str(error)), BAD_USAGE) from error
        raise
