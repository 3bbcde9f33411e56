"""How long we stay at the table: who is awaited, when patience ends, and what is left behind."""

import math
from collections.abc import Callable

import trio

from casino_p2p.events import Ending, Notice, TableError, Tell, Waiting
from casino_p2p.peer import ending
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.seating import Hosting
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.switchboard import Switchboard
from casino_p2p.peer.world import Settings
from casino_p2p.store.memory import Memory

WAITING_SECONDS = 10
#: How long a seat that has resigned stays to see the others hear of it.
RESIGNING_SECONDS = 3


class Staying:
    def __init__(
        self,
        settings: Settings,
        memory: Memory,
        sitting: Sitting,
        board: Switchboard,
        tell: Tell,
        finish: Callable[[Ending | TableError], None],
    ) -> None:
        self._settings, self._memory, self._sitting = settings, memory, sitting
        self._board, self._tell, self._finish = board, tell, finish
        #: When the game last moved, and how much of the wait since then has been told.
        self._since = self._last_linked = trio.current_time()
        self._told_waiting = 0
        self._told_lost = False
        self._leave_at = math.inf
        #: The host may have seated us without our hearing of it, so the seed is worth keeping.
        self.maybe_seated = False

    def game_moved(self) -> None:
        self._since, self._told_waiting = trio.current_time(), 0

    def leave(self, resign: bool) -> None:
        exchange, seat = self._board.exchange, self._sitting.users_seat
        if resign and exchange and seat is not None and not exchange.match.stopped:
            exchange.post(seat, "resign", [])
            self._leave_at = trio.current_time() + RESIGNING_SECONDS
        elif self._leave_at == math.inf:
            self._depart()

    def _depart(self, cause: str = "") -> None:
        if exchange := self._board.exchange:
            seated = bool(self._sitting.seats)
            self._finish(ending.describe(exchange, self._sitting.record_path, seated, cause))
        elif self._memory.damaged or self._memory.history:
            self._finish(Ending("unfinished", "The game is adjourned: `casino resume` returns."))
        else:
            self._finish(Ending("unfinished", "You left the table before the game began."))

    def review(self) -> None:
        board, now = self._board, trio.current_time()
        if board.feeds or isinstance(board.seating, Hosting):
            self._last_linked = now
        if board.exchange is None:
            self._review_lobby(now - self._last_linked)
        elif board.exchange.match.stopped:
            self._review_end(board.exchange, now)
        else:
            self._review_wait(board.exchange, now)

    def _review_lobby(self, alone_for: float) -> None:
        settings = self._settings
        patience = settings.patience if self._memory.resumed else settings.lobby_patience
        if patience is not None and alone_for > patience:
            self.maybe_seated = True
            advice = "If the game had begun, `casino resume` returns to it; if not, join again."
            self._finish(TableError(f"The host is gone: no answer for {patience:g} s. {advice}"))
        elif (lost := alone_for > 2) != self._told_lost:
            self._told_lost = lost
            if lost:
                self._tell(Notice("The host cannot be reached. Trying again."))

    def _review_end(self, exchange: Exchange, now: float) -> None:
        unaware, patience = exchange.unconfirmed(), self._settings.patience
        if exchange.match.played_out and not unaware and not exchange.we_want_more():
            self._memory.forget()
        awaited = set(unaware) - exchange.presence.gone
        if self._leave_at < math.inf:
            if not awaited or now >= self._leave_at:
                self._depart()
        elif not self._settings.stays:
            if not awaited or (patience is not None and now - self._since > patience):
                self._depart()
            elif now - self._since > WAITING_SECONDS / 2 and not self._told_waiting:
                self._told_waiting = 1
                who = ending.names(exchange, sorted(awaited))
                self._tell(Notice(f"Waiting for {who} to get the end of the record."))

    def _review_wait(self, exchange: Exchange, now: float) -> None:
        match, presence, watching = exchange.match, exchange.presence, self._board.watching
        assert match.referee.owed is not None
        seat = match.referee.owed.seat
        if not self._sitting.caught_up:
            behind = next(key for key in presence.up if not exchange.has_no_more(key))
            seat = exchange.seats_of(behind)[0]
        if seat in self._sitting.seats:
            return
        key, waited = match.link_of(seat), int(now - self._since)
        down = now - self._last_linked if watching else presence.seconds_down(key)
        if watching and key in presence.gone:
            down = waited
        if (patience := self._settings.patience) is not None and down > patience:
            name = match.game.players[seat].name
            self._depart(f"{name} could not be reached for {patience:g} seconds.")
        elif waited // WAITING_SECONDS > self._told_waiting:
            self._told_waiting = waited // WAITING_SECONDS
            self._sitting.announce(Waiting(seat, waited, reachable=down == 0))

    def forget_spent_secrets(self) -> None:
        """On the way out."""
        if exchange := self._board.exchange:
            spent = ending.secrets_are_spent(exchange, self._board.key.public)
        else:
            spent = not (self.maybe_seated or self._memory.history or self._memory.damaged)
        if spent:
            self._memory.forget()
