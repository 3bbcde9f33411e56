"""Finding and reopening a saved game or table, for `casino resume`."""

from contextlib import closing, suppress
from dataclasses import replace

from casino_p2p.cli import options
from casino_p2p.cli.errors import BAD_USAGE, Failure
from casino_p2p.cli.games_command import with_progress_bar
from casino_p2p.cli.session import Flags, run_session
from casino_p2p.cli.tables import auto_start_seats
from casino_p2p.history.saved import (
    SavedGame,
    likeliest_first,
    matching,
    resumable_games,
    saved_games,
    tables_with_ending,
)
from casino_p2p.net.addresses import Address
from casino_p2p.referee.game import rules_of
from casino_p2p.store.journal import InUse, JournalFile
from casino_p2p.store.journal_state import JournalState
from casino_p2p.ui.language import _


def resume(flags: Flags, query: str | None, seat: int | None, peers: tuple[Address, ...]) -> None:
    """Return to a saved game or table, with everybody who played there at this computer."""
    games = likeliest_first(resumable_games(with_progress_bar))
    if query is not None:
        games = _games_with_id(query, games)
    if seat is not None:
        games = [game for game in games if seat == game.seat or seat in game.people]
    if not games:
        if seat is None:
            problem = _(
                "You have no unfinished game or open table. `casino games` lists all games."
            )
        else:
            problem = _(
                "You have no unfinished game in seat {seat}. `casino games` lists all games.",
                seat=seat,
            )
        raise Failure(problem, BAD_USAGE)
    for game in games:
        with suppress(InUse), closing(JournalFile(game.journal)) as disk:
            state = JournalState.open(disk)
            if flags.auto and not flags.stay and not options.at_terminal():
                _make_lobby_auto_start(state)
            run_session(flags, state, peers=peers)
    raise Failure(_("That game is open in another terminal. Play on there."), BAD_USAGE)


def _games_with_id(query: str, resumable: list[SavedGame]) -> list[SavedGame]:
    """Return the saved games and tables from which the one with this id can be resumed."""
    if any(game.matches(query) for game in resumable):
        found = matching(query, resumable)
        # The players may share this folder, and then the host's journal is wanted too.
        tables = [game for game in resumable if not game.summary and game not in found]
        return found + tables_with_ending(query, tables)
    # Finished games are loaded only now, because all their records may need checking.
    game = matching(query, saved_games(with_progress_bar))[0]
    if tables := tables_with_ending(game.id, resumable):
        return tables
    problem = _(
        "Game {id} cannot be resumed ({state}). `casino replay {id}` shows it.",
        id=game.id,
        state=game.state,
    )
    raise Failure(problem, BAD_USAGE)


def _make_lobby_auto_start(state: JournalState) -> None:
    """Make a resumed lobby start by itself, as `casino host --auto` does without a terminal."""
    settings = state.lobby_settings
    if state.role == "host" and settings and settings.wanted is None and not state.last_setup:
        our_seats = len(state.seeds) + len(settings.bots)
        wanted = auto_start_seats(rules_of(settings.options), our_seats)
        seated = len(state.seating.seats) if state.seating else our_seats
        state.write(replace(settings, wanted=max(wanted, seated)).as_item())
