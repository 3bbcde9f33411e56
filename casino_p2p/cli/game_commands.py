"""The commands that sit down at a table."""

from typing import Any

import click

from casino_p2p.cli import options

_SEATS = click.IntRange(2, 4)
_people = options.together(
    options.name_option,
    click.option(
        "--person",
        "persons",
        multiple=True,
        metavar="NAME",
        help="Seat one of several people at this computer. Repeat it, in place of --name.",
    ),
)
_sitting = options.together(
    options.auto_options, options.record_option, options.stay_option, options.display_flags
)


@click.command()
@options.bots_option
@click.option("--players", type=_SEATS, metavar="N", help="Fill N seats, with normal bots.")
@options.rules_options
@click.option("--seed", type=int, metavar="N", help="Repeat the cards and bots of this seed.")
@click.option("--open-hands", is_flag=True, help="Show every person's cards, but never a bot's.")
@_people
@_sitting
def play(
    bots: tuple[str, ...],
    players: int | None,
    preset: str | None,
    house: tuple[str, ...],
    seed: int | None,
    open_hands: bool,
    name: str | None,
    persons: tuple[str, ...],
    **flags: Any,
) -> None:
    """Play against bots, or each other, with no network."""
    from casino_p2p.cli import tables, wiring

    rules = options.chosen_rules(preset, house)
    chosen = wiring.Flags(**flags, preset=options.chosen_preset(preset))
    tables.play(chosen, tables.people(name, persons), rules, bots, players, seed, open_hands)


@click.command()
@click.option(
    "--players", type=_SEATS, metavar="N", help="Start once N seats, bots included, are filled."
)
@options.bots_option
@options.rules_options
@click.option("--private", is_flag=True, help="Give the table a code that joiners must know.")
@click.option(
    "--public",
    is_flag=True,
    help="Let anyone who can reach the table join with no code. Default: local addresses only.",
)
@click.option(
    "--watchers",
    is_flag=True,
    help="Let others follow with `casino watch`. They read the chat and learn every address.",
)
@click.option("--hints", is_flag=True, help="Let players ask for hints.")
@options.listen_options
@_people
@options.wait_option
@options.trace_option
@_sitting
def host(
    players: int | None,
    bots: tuple[str, ...],
    preset: str | None,
    house: tuple[str, ...],
    private: bool,
    public: bool,
    watchers: bool,
    hints: bool,
    name: str | None,
    persons: tuple[str, ...],
    **flags: Any,
) -> None:
    """Open a table for others to join.

    It listens on port 21052, or the next free one.
    """
    from casino_p2p.cli import menu_state, tables, wiring

    if private and public:
        raise click.UsageError("A table is either --private or --public. Leave one out.")
    chosen = wiring.Flags(**flags, preset=options.chosen_preset(preset))
    rules = options.chosen_rules(preset, house)
    names = tables.people(name, persons)
    if players is None and chosen.auto and not options.at_terminal():
        players = tables.seats_to_start_by_itself(rules, len(names) + len(bots))
    terms = tables.terms(rules, bots, players, watchers=watchers, hints=hints, people=len(names))
    # The menu names everybody with flags, even one who has only the login name.
    typed = bool(name or persons) and not options.from_menu()
    name_chosen = typed or menu_state.usual_name() is not None
    tables.host(chosen, names, terms, private=private, public=public, name_chosen=name_chosen)


@click.command()
@click.argument("address", nargs=-1, metavar="[ADDRESS]")
@options.code_option
@_people
@click.option(
    "--queue",
    is_flag=True,
    help="Wait for a seat if a game is on or the table is full, as a person at a terminal does.",
)
@options.wait_option
@options.trace_option
@_sitting
def join(
    address: tuple[str, ...],
    code: str | None,
    name: str | None,
    persons: tuple[str, ...],
    **flags: Any,
) -> None:
    """Sit down at someone's table.

    ADDRESS is on the host's screen. Without it, the tables on this network are listed.
    """
    from casino_p2p.cli import tables, wiring

    chosen, names = wiring.Flags(**flags), tables.people(name, persons)
    if address:
        tables.join(chosen, names, options.address(" ".join(address)), code)
    else:
        from casino_p2p.cli.lan import pick_table

        if picked := pick_table(as_json=chosen.ui == "json"):
            picked_address, pasted_code = picked
            tables.join(chosen, names, picked_address, pasted_code or code)


@click.command()
@click.argument("game", required=False)
@click.option(
    "--peer", "peers", multiple=True, metavar="ADDRESS", help="Where another seat is now."
)
@click.option("--seat", type=int, metavar="N", help="Which seat, if you had several (from 0).")
@options.listen_options
@options.wait_option
@options.trace_option
@_sitting
def resume(game: str | None, peers: tuple[str, ...], seat: int | None, **flags: Any) -> None:
    """Return to an unfinished game or an open table.

    GAME is an id from `casino games`. Without it, the latest one.
    """
    from casino_p2p.cli import tables, wiring

    tables.resume(wiring.Flags(**flags), game, seat, tuple(map(options.address, peers)))


@click.command()
@click.argument("address", nargs=-1, required=True, metavar="ADDRESS")
@options.code_option
@options.wait_option
@options.trace_option
@options.record_option
@options.stay_option
@options.display_flags
def watch(address: tuple[str, ...], code: str | None, **flags: Any) -> None:
    """Follow a game, checking every move and seeing no hand."""
    from casino_p2p.cli import tables, wiring

    tables.watch(wiring.Flags(**flags), options.address(" ".join(address)), code)
