"""Connecting to somebody else's table, for `casino join` and `casino watch`."""

import os
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import trio

from casino_p2p.cli import menu_state, options, prompts
from casino_p2p.cli.errors import BAD_USAGE, UNFINISHED, Failure
from casino_p2p.cli.session import Flags, SessionEnded, run_session
from casino_p2p.events import LeftOut, MovedOn, TableError
from casino_p2p.history.saved import resumable_games
from casino_p2p.messages import joined, message, message_of
from casino_p2p.net.addresses import Address
from casino_p2p.net.codes import parse_code
from casino_p2p.net.handshake import ReceivedHello, start_handshake
from casino_p2p.peer.game import keys
from casino_p2p.record.setup import MAX_SEATS
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import InUse, JournalFile, read_journal
from casino_p2p.store.journal_state import JournalState
from casino_p2p.text import printable
from casino_p2p.ui.language import _, list_text, ngettext

_OPEN_ELSEWHERE = message("Your seat at that table is open in another terminal. Play on there.")


class _SavedSeat(NamedTuple):
    """A journal that holds an unfinished seat at the table that is being joined."""

    journal: Path
    people: list[str]
    #: Whether everybody who is joining now is among those people.
    same_names: bool
    #: Whether the seat is in a game, rather than in the lobby.
    in_game: bool


def join(flags: Flags, names: Sequence[str], address: Address, typed_code: str | None) -> None:
    """Take new seats at a table, or return to the unfinished seats that we have there."""
    if len(names) >= MAX_SEATS:
        problem = _("The host has one of the {seats} seats. Leave out a --person.", seats=MAX_SEATS)
        raise Failure(problem, BAD_USAGE)
    code = options.read_code(typed_code)
    hello = _peek_at_table(flags, address)
    if options.at_terminal():
        menu_state.remember_table(address)

    open_elsewhere = False
    for seat in _saved_seats_at(hello.connection.listener_key, names):
        try:
            _try_to_return(seat, flags, address)
        except InUse:
            if seat.same_names and seat.in_game:
                open_elsewhere = True
    if open_elsewhere and options.at_terminal() and not flags.queue:
        advice = message("Somebody else can join with --name.")
        raise TableError(joined(" ", [_OPEN_ELSEWHERE, advice]))

    if hello.private and not code:
        code = _ask_for_code()
    try:
        with closing(JournalFile()) as disk:
            run_session(flags, keys.to_join(disk, os.urandom, names, code), table=address)
    except TableError as error:
        if open_elsewhere:
            raise TableError(joined(" ", [message_of(error), _OPEN_ELSEWHERE])) from error
        raise


def watch(flags: Flags, address: Address, typed_code: str | None) -> None:
    """Follow the game at a table without taking a seat."""
    code = options.read_code(typed_code)
    if _peek_at_table(flags, address).private and not code:
        code = _ask_for_code()
    run_session(flags, keys.to_watch(os.urandom, code), table=address)


def _peek_at_table(flags: Flags, address: Address) -> ReceivedHello:
    """Read the table's `hello` and hang up, to learn its key and whether it needs a code.

    This runs before any screen opens, so a wrong address fails with a plain message.
    """

    async def peek() -> ReceivedHello:
        hello = await start_handshake(flags.network, address)
        await hello.connection.frames.close()
        return hello

    return trio.run(peek)


def _ask_for_code() -> str:
    if not options.at_terminal():
        raise Failure(_("This table is private. Give its code with --code."), UNFINISHED)
    return prompts.ask(
        _("This table is private. What is its code?"),
        _("The code is on the host's screen. It looks like K7QM-2XD9."),
        parse=parse_code,
    )


def _try_to_return(seat: _SavedSeat, flags: Flags, address: Address) -> None:
    """Play on in a saved seat, which ends the command by raising SessionEnded.

    This returns only if the seat is not the user's, or the table has gone on without it. The table
    may then still take us as newcomers. Raises InUse if another process has the journal.
    """
    try:
        with suppress(LeftOut), closing(JournalFile(seat.journal)) as disk:
            if seat.same_names or _confirm_seat_is_theirs(seat, flags):
                run_session(flags, JournalState.open(disk), peers=(address,))
    except SessionEnded as ended:
        if not isinstance(ended.ending, MovedOn):
            raise


def _confirm_seat_is_theirs(seat: _SavedSeat, flags: Flags) -> bool:
    """Ask about a seat under another name, which may belong to somebody who shares this folder."""
    if not options.at_terminal() or flags.ui == "json":
        return not flags.queue
    return prompts.confirm(
        ngettext(
            "{names} left a game unfinished at that table. Is that you, yes or no?",
            "{names} left a game unfinished at that table. Is that you, yes or no?",
            len(seat.people),
            names=list_text(map(printable, seat.people)),
        ),
        _("With yes, you return to that game and see its cards. With no, you ask for a new seat."),
        default=False,
    )


def _saved_seats_at(host_key: bytes, names: Sequence[str]) -> list[_SavedSeat]:
    """Return our unfinished seats at the table with this link key, those under `names` first."""
    seats = []
    for game in resumable_games():
        # The table keeps its link key when it goes on without us, so such games would match too.
        if game.journal and game.state not in ("left out", "called off"):
            with suppress(StoreError):
                if seat := _read_saved_seat(game.journal, host_key, names):
                    seats.append(seat)
    return sorted(seats, key=lambda seat: not seat.same_names)


def _read_saved_seat(journal: Path, host_key: bytes, names: Sequence[str]) -> _SavedSeat | None:
    """Return the seat in this journal, if it is at that table and these people may return to it."""
    state = JournalState.parse(read_journal(journal))
    if state.is_set_aside:
        return None
    setup = state.last_setup
    knows_host = host_key in state.given_addresses or host_key in state.reported_addresses
    if not knows_host and (setup is None or host_key not in setup.body):
        return None
    people = list(dict.fromkeys(seed.name for seed in state.seeds if not seed.bot))
    seat = _SavedSeat(journal, people, set(names) <= set(people), in_game=setup is not None)
    # One person may come back to a game under another name.
    if seat.same_names or (seat.in_game and len(names) == 1):
        return seat
    return None
