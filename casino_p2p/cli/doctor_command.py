"""`casino doctor`."""

import click

from casino_p2p.cli import options
from casino_p2p.cli.errors import UNFINISHED


@click.command()
@click.argument("address", nargs=-1, metavar="[ADDRESS]")
@options.code_option
def doctor(address: tuple[str, ...], code: str | None) -> None:
    """Find out why a join fails, and what to do.

    With the ADDRESS on the host's screen, it tries each step of joining, and takes no seat.
    Without it, it checks that this machine can host, and lists the tables on this network.
    """
    from casino_p2p.cli import diagnosis
    from casino_p2p.events import printable

    if address:
        findings = diagnosis.of_table(options.address(" ".join(address)), code)
    elif code is None:
        findings = diagnosis.of_this_machine()
    else:
        raise click.UsageError("--code goes with a table's ADDRESS.")
    sound = True
    for label, text in findings:
        click.echo(f"{label + ':':9}{printable(text)}")
        sound = sound and label != diagnosis.PROBLEM
    if not sound:
        raise click.exceptions.Exit(UNFINISHED)
