"""The tables on this network, for `casino join` with no address and for the start screen."""

import json

import click

from casino_p2p.cli import menu_state, options, prompts
from casino_p2p.cli.errors import UNFINISHED, Failure
from casino_p2p.events import printable
from casino_p2p.net.addresses import Address, BadAddress, parse_address
from casino_p2p.net.discovery import Sighting, lan_interfaces, tables_nearby
from casino_p2p.net.socket_errors import permission_advice
from casino_p2p.record.signing import VERSION
from casino_p2p.ui.wording import read_join_line

_TYPE_IT = "The host's screen shows an address that `casino join ADDRESS` takes."


def describe(table: Sighting) -> str:
    advert = table.advert
    facts = [
        f"{advert.seated} of {advert.wanted} seated" if advert.wanted else f"{advert.seated} seated"
    ]
    if advert.between_games:
        facts.append("no seat is free; you can wait for one")
    elif advert.playing:
        facts.append("a game is on; you can wait for a seat")
    if advert.private:
        facts.append("private")
    if advert.version != VERSION:
        facts.append("another version")
    return printable(f"{advert.host_name}'s table ({', '.join(facts)}): {advert.rules}")


def search() -> tuple[list[Sighting], str]:
    """The tables, and what to say if there are none."""
    bind = options.chosen_bind(None)
    if not lan_interfaces(bind):
        if bind:
            return [], printable(f"No tables were looked for, because CASINO_BIND is {bind}.")
        return [], "No tables were looked for, because this machine is on no network."
    try:
        nothing = f"No open table was found on this network. {permission_advice()}"
        return tables_nearby(bind), nothing.strip()
    except OSError as error:
        return [], printable(f"This network cannot be searched ({error.strerror or error}).")


def table_choices() -> list[tuple[str, str]]:
    """(address, description)."""
    return [(table.addresses[0].short, describe(table)) for table in search()[0]]


def _as_json(table: Sighting) -> dict[str, object]:
    advert = table.advert
    return {
        "address": str(table.addresses[0]),
        "name": printable(advert.host_name),
        "rules": printable(advert.rules),
        "seated": advert.seated,
        "wanted": advert.wanted,
        "private": advert.private,
        "version": advert.version,
    }


def _to_type(table: Sighting) -> str:
    address = table.addresses[0].short
    return f"{address} --queue" if table.advert.playing else address


def join_lines(tables: list[Sighting]) -> list[str]:
    width = max((len(_to_type(table)) for table in tables), default=0)
    return [f"casino join {_to_type(t):{width}}   {describe(t)}" for t in tables]


def pick_table(as_json: bool) -> tuple[Address, str | None] | None:
    """A person chooses, and may paste a code too. A program gets the list, and None is returned."""
    if options.at_terminal() and not as_json:
        while (picked := _ask()) is None:
            pass
        return picked
    tables, nothing = search()
    if as_json:
        playing = [_as_json(table) for table in tables if table.advert.playing]
        tables = [table for table in tables if table.advert.open]
        listed = {"tables": [_as_json(table) for table in tables], "playing": playing}
        click.echo(json.dumps({"event": "tables", **listed}))
    elif tables:
        click.echo("\n".join(join_lines(tables)))
    if not any(table.advert.open for table in tables):
        raise Failure(f"{nothing} {_TYPE_IT}", UNFINISHED)
    return None


def _ask() -> tuple[Address, str | None] | None:
    """None to look again."""
    click.echo("Looking for tables...")
    tables, nothing = search()
    if not tables:
        click.echo(nothing)
    offered = [(table.addresses[0], describe(table)) for table in tables]
    last = menu_state.last_table()
    if last and all(address.short != last for address, _ in offered):
        offered.append((parse_address(last), "the table that you joined last time"))
    by_number = {}
    for number, (place, about) in enumerate(offered, 1):
        by_number[str(number)] = place
        click.echo(f"{number}. At {place.short}, {about}")
    if offered:
        question = "Type a table's number or an address (Enter looks again)"
    else:
        question = "Type the address on the host's screen (Enter looks again)"
    while True:
        help = "The host's screen shows an address, like 192.168.1.5. You can paste its whole line."
        typed = prompts.ask(question, help, default="")
        if not typed:
            return None
        if typed in by_number:
            return by_number[typed], None
        address, code = read_join_line(typed)
        try:
            return parse_address(address or typed), code
        except BadAddress as error:
            click.echo(f"There is no table {typed}." if typed.isdecimal() else str(error))
