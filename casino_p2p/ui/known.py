"""What the events have told a face so far."""

from dataclasses import dataclass, field

from casino_p2p import events
from casino_p2p.rules import Card, Move, Position, Rules, View


@dataclass
class Known:
    seat: int | None = None
    players: tuple[events.Player, ...] = ()
    rules: Rules | None = None
    hints: bool = False
    hosting: bool = False
    #: Set until the game starts.
    lobby: events.Lobby | None = None
    started: bool = False
    #: The game was won, resigned or cheated in.
    stopped: bool = False
    number: str | None = None
    position: Position | None = None
    hand: tuple[Card, ...] = ()
    #: Set while my move is due.
    view: View | None = None
    #: The latest move of each seat, the oldest first.
    last_moves: dict[int, Move] = field(default_factory=dict)

    def shares_my_machine(self, seat: int) -> bool:
        mine = self.seat
        return mine is not None and self.players[mine].machine == self.players[seat].machine

    def learn(self, event: events.Event) -> None:
        match event:
            case events.Listening():
                self.hosting = True
            case events.Lobby():
                self.seat, self.players, self.rules = event.seat, event.players, event.rules
                self.lobby, self.hints = event, event.hints
            case events.Started():
                self.seat, self.players, self.rules = event.seat, event.players, event.rules
                self.started, self.stopped, self.hints = True, False, event.hints
                self.lobby = self.number = self.position = self.view = None
                self.hand, self.last_moves = (), {}
            case events.Seated():
                self.seat, self.players, self.rules = event.seat, event.players, event.rules
                self.started, self.lobby, self.number = True, None, event.number
            case events.Round() | events.Drew():
                self.position, self.hand = event.position, event.hand
            case events.Moved():
                self.position, self.hand, self.view = event.position, event.hand, None
                self.last_moves.pop(event.seat, None)
                self.last_moves[event.seat] = event.move
            case events.MyTurn(view=view) if not event.past:
                self.position, self.hand, self.view = view.position, view.hand, view
            case events.GameEnded() | events.Cheated() | events.Left(resigned=True):
                self.stopped, self.view = True, None
