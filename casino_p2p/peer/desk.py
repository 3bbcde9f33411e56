"""The user's commands: carried out, or refused in a sentence."""

from casino_p2p.events import MAX_CHAT, CarryOn, Command, Leave, Play, Rematch, Say
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.lobby import CannotDo
from casino_p2p.peer.offering import Offering
from casino_p2p.peer.signer import Signer
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.staying import Staying
from casino_p2p.peer.switchboard import Switchboard


class Desk:
    def __init__(
        self,
        sitting: Sitting,
        board: Switchboard,
        signer: Signer,
        offering: Offering,
        staying: Staying,
    ) -> None:
        self._sitting, self._board, self._signer = sitting, board, signer
        self._offering, self._staying = offering, staying

    def carry_out(self, command: Command) -> None:
        """Raises CannotDo."""
        exchange, seat = self._board.exchange, self._sitting.users_seat
        if isinstance(command, Leave):
            self._staying.leave(command.resign)
        elif not isinstance(command, Play | Say | Rematch | CarryOn):
            if self._board.seating is None:
                raise CannotDo("The game has started, so the table can no longer be changed.")
            self._board.seating.obey(command)
        elif self._board.watching:
            raise CannotDo("You are only watching.")
        elif exchange is None or seat is None:
            raise CannotDo("The game has not started yet.")
        elif isinstance(command, Play):
            self._signer.play(command.move)
        elif isinstance(command, Say):
            _say(exchange, seat, command.text)
        elif isinstance(command, Rematch):
            self._offering.rematch(exchange)
        else:
            self._offering.carry_on(exchange, command.bots)


def _say(exchange: Exchange, seat: int, text: str) -> None:
    line = text.strip().encode(errors="replace").decode()
    if not 0 < len(line) <= MAX_CHAT:
        raise CannotDo(f"A chat line has 1 to {MAX_CHAT} characters; that had {len(line)}.")
    if not exchange.post(seat, "chat", [line]):
        raise CannotDo("That is too many chat lines at once. Wait a moment.")
