"""The table as its events have told it. Each interface draws this, and keeps no game itself."""

from dataclasses import dataclass, field, replace

from casino_p2p import events
from casino_p2p.history.replay import Replay, build_replay, position_shown
from casino_p2p.rules import Card, DealResult, Move, Over, Position, Rules, Turn, View

#: Nobody is prompted to carry on without a player who is only thinking, until this many seconds.
THINKING_SECONDS = 30
#: The words of `Status.allowed` that make an offer, and the command for each.
OFFERS: dict[str, events.Command] = {
    "carry on with bots": events.CarryOn(bots=True),
    "carry on": events.CarryOn(bots=False),
    "rematch": events.Rematch(),
}
_REPLAYED = (events.Started, events.Round, events.Drew, events.Moved, events.DealEnded)


class Terminated(events.Ending):
    """A sitting's ending when the whole program is to end with it, and not return to a menu."""


@dataclass
class TableState:
    """Fold events into it with `apply`. Absences, offers and what is allowed are in `status`."""

    #: The first of `people`, the seats of those at this computer. A watcher has none.
    seat: int | None = None
    people: tuple[int, ...] = ()
    players: tuple[events.Player, ...] = ()
    rules: Rules | None = None
    hints: bool = False
    listening: events.Listening | None = None
    #: Set while a saved game is being checked again.
    checking: events.Checking | None = None
    #: Set until the game starts, and `game` from then on.
    lobby: events.Lobby | None = None
    lobby_before: events.Lobby | None = None
    game: events.Started | None = None
    status: events.Status = field(default=events.Status("joining"))
    status_before: events.Status = field(default=events.Status("joining"))
    #: The names in `status.hinted`, and in the one before: a seat's number can change in a lobby.
    hinted: tuple[str, ...] = ()
    hinted_before: tuple[str, ...] = ()
    number: str | None = None
    #: The rules' position, which a deal's last move turns into the next deal's at once.
    position: Position | None = None
    #: The one to draw, which stays with a deal until the next is dealt.
    shown: Position | None = None
    hand: tuple[Card, ...] = field(default=(), repr=False)
    #: Set while my move is due.
    view: View | None = field(default=None, repr=False)
    #: With several people, the turn that is due and stays out of `view` and `hand` until `uncover`.
    covered: View | None = field(default=None, repr=False)
    #: Each person's cards by seat, if they play with open hands; else empty.
    open_hands: dict[int, tuple[Card, ...]] = field(default_factory=dict, repr=False)
    #: The seat at the foot of the table: the person who last had the computer.
    viewpoint: int = 0
    #: This game's events, for a replay.
    told: list[events.Event] = field(default_factory=list, repr=False)
    #: The latest move of each seat, the oldest first.
    last_moves: dict[int, Move] = field(default_factory=dict)
    moves_checked: int = 0
    #: The seats that have shuffled, by deal.
    shuffled: dict[int, list[int]] = field(default_factory=dict)
    results: list[DealResult] = field(default_factory=list)
    waiting: events.Waiting | None = None
    #: The game was won, resigned or cheated in.
    stopped: bool = False
    ended: events.GameEnded | None = None
    cheated: events.Cheated | None = None
    #: The evening up to the last game that ended. It outlasts that game.
    tally: tuple[events.Tally, ...] = ()
    #: As `GameEnded.joined`.
    joined: bool = False

    @property
    def hosting(self) -> bool:
        """The lobby, this one or the next, is ours to arrange."""
        return self.seat == 0

    @property
    def shared(self) -> bool:
        """Several people sit at this computer."""
        return len(self.people) > 1

    @property
    def me(self) -> int | None:
        """The seat that is spoken to as "you". Several people go by their names."""
        return None if self.shared else self.seat

    @property
    def names(self) -> list[str]:
        """By seat."""
        return [player.name for player in self.players]

    @property
    def queued(self) -> bool:
        """We wait for a seat."""
        return self.status.phase == "queued"

    @property
    def serving(self) -> bool:
        """Our table is closed, and only hands out the endings of its games."""
        return self.status.phase == "serving"

    @property
    def may_hint(self) -> bool:
        """Whether the person in turn, or else anybody here, may ask for a hint."""
        due = self.view or self.covered
        seats = [due.seat] if due else self.people
        return self.hints or any(seat in self.status.hinted for seat in seats)

    @property
    def started(self) -> bool:
        return self.game is not None

    @property
    def in_company(self) -> bool:
        """Another machine plays or watches."""
        return len({player.machine for player in self.players}) > 1 or self.status.watchers > 0

    @property
    def on_network(self) -> bool:
        """Other machines are at the table, or could come to it."""
        return self.in_company or self.listening is not None or self.seat is None

    @property
    def hides_hands(self) -> bool:
        """Several people sit here, who must not see each other's cards."""
        return self.shared and not (self.game and self.game.open_hands)

    @property
    def open_deal(self) -> int:
        return len(self.results) + 1

    @property
    def scored(self) -> bool:
        """The deal on show is complete, and the next has not been dealt."""
        return self.shown is not None and self.shown.deal < self.open_deal

    @property
    def played_out(self) -> bool:
        """The last deal has been scored, as against a game that was given up."""
        return self.position is not None and isinstance(self.position.due, Over)

    @property
    def turn(self) -> int | None:
        """The seat whose move is due."""
        due = self.position.due if self.position and not self.stopped else None
        return due.seat if isinstance(due, Turn) else None

    @property
    def latest(self) -> tuple[int, Move] | None:
        return next(reversed(self.last_moves.items()), None)

    @property
    def waited(self) -> int:
        return self.waiting.seconds if self.waiting else 0

    @property
    def ways_on(self) -> list[str]:
        """The words of `OFFERS` to put to the player now."""
        status = self.status
        proposed = any(offer.without == status.without for offer in status.offers)
        if self.stopped or status.absent or proposed or self.waited >= THINKING_SECONDS:
            return [word for word in OFFERS if word in status.allowed]
        return []

    @property
    def may_carry_on(self) -> bool:
        """With bots or without."""
        return any(word.startswith("carry on") for word in self.status.allowed)

    @property
    def unanswered(self) -> events.CallingOff | None:
        """Another machine's wish to call the game off, which needs our consent."""
        wishes = self.status.calling_off
        involved = (seat for wish in wishes for seat in (wish.seat, *wish.without))
        asked = wishes and self.people and not any(map(self.shares_my_machine, involved))
        return wishes[0] if asked else None

    def calling_off(self, status: events.Status) -> list[events.CallingOff]:
        """The wishes worth a mention: the seats of one machine wish alike."""
        last = {self.players[each.seat].machine: each for each in reversed(status.calling_off)}
        return list(last.values())[::-1]

    def offers(self, status: events.Status) -> list[events.Offered]:
        """Those worth a mention: the first person here who would stay speaks for this computer."""

        def speaks(offer: events.Offered) -> bool:
            staying = [seat for seat in self.people if seat not in offer.without]
            return offer.seat in staying[:1] or not self.shares_my_machine(offer.seat)

        return list(filter(speaks, status.offers))

    def our_offer(self, status: events.Status) -> events.Offered | None:
        """The one that this computer has made, if it stands."""
        return next((each for each in status.offers if self.shares_my_machine(each.seat)), None)

    def counting_down(self, status: events.Status) -> bool:
        """Whether this computer has warned somebody, and has yet to make its offer."""
        return any(self.shares_my_machine(warning.by) for warning in status.warnings)

    def warns_us(self, warning: events.Warned) -> bool:
        """Whether another computer means to leave out somebody at this one."""
        named = any(seat in warning.without for seat in self.people)
        return named and not self.shares_my_machine(warning.by)

    def calls_for_us(self, event: events.Event) -> bool:
        """Whether the event just learnt nudges somebody here, or starts a countdown on them."""
        if isinstance(event, events.Status):
            warned_before = any(map(self.warns_us, self.status_before.warnings))
            return any(map(self.warns_us, event.warnings)) and not warned_before
        return isinstance(event, events.Nudged) and event.seat in self.people

    def shares_my_machine(self, seat: int) -> bool:
        mine = self.seat
        return mine is not None and self.players[mine].machine == self.players[seat].machine

    def uncover(self) -> None:
        """The person in turn is ready, and nobody else is looking."""
        if self.covered:
            self.view, self.hand, self.covered = self.covered, self.covered.hand, None

    def replay(self) -> Replay:
        """This game so far. It shows only cards that have been played."""
        public = (
            replace(each, seat=self.me, people=()) if each is self.game else each
            for each in self.told
        )
        return build_replay(public, self.me)

    def _forget_the_game(self) -> None:
        # Seats may be renumbered, so what the status said of them is forgotten too.
        was = self.status
        status = events.Status(was.phase, watchers=was.watchers, hinted=was.hinted, queue=was.queue)
        fresh = TableState(listening=self.listening, status=status, hinted=self.hinted)
        vars(self).update(vars(fresh), tally=self.tally, joined=self.joined)

    def apply(self, event: events.Event) -> None:
        """Take in the next event."""
        self.checking = event if isinstance(event, events.Checking) else None
        if isinstance(event, events.Lobby | events.Started):
            if self.game:
                self._forget_the_game()
            self.people = event.people or (() if event.seat is None else (event.seat,))
            self.viewpoint = event.seat or 0
        if isinstance(event, events.Lobby | events.Started | events.Seated):
            self.seat, self.players, self.rules = event.seat, event.players, event.rules
        if isinstance(event, _REPLAYED) or stops_the_game(event):
            self.told.append(event)
        self.shown = position_shown(self.shown, event)
        match event:
            case events.Listening():
                self.listening = event
            case events.Lobby():
                self.lobby_before, self.lobby, self.hints = self.lobby, event, event.hints
                if self.listening and self.listening.resumed:  # That was for the last game.
                    self.listening = None
            case events.Started():
                self.game, self.lobby, self.hints = event, None, event.hints
            case events.Seated():
                self.number = event.number
            case events.Status():
                self.status_before, self.status = self.status, event
                hinted = (name for seat, name in enumerate(self.names) if seat in event.hinted)
                self.hinted_before, self.hinted = self.hinted, tuple(hinted)
                if self.queued:
                    self.lobby = None
            case events.Waiting():
                self.waiting = event
            case events.LinkChanged(up=True) if self.waiting and self.waiting.seat == event.seat:
                self.waiting = None
            case events.Shuffled():
                self.shuffled.setdefault(event.deal, []).append(event.seat)
                self.waiting = None
            case events.Round() | events.Drew():
                self.position, self.hand, self.waiting = event.position, event.hand, None
            case events.Moved():
                self.position, self.hand = event.position, event.hand
                self.view = self.covered = self.waiting = None
                self.last_moves.pop(event.seat, None)
                self.last_moves[event.seat] = event.move
                self.moves_checked += 1
            case events.MyTurn(view=view) if not event.past:
                self.position, self.viewpoint, self.covered = view.position, view.seat, view
                if not self.shared or self.open_hands or self.view == view:
                    self.uncover()
            case events.OpenHands():
                self.open_hands = dict(event.hands)
            case events.DealEnded():
                self.results.append(event.result)
            case events.GameEnded():
                self.ended, self.tally, self.joined = event, event.tally, event.joined
            case events.Cheated():
                self.cheated = event
        if stops_the_game(event):
            self.stopped = True
            self.view = self.covered = self.waiting = None
            self.hand = () if self.shared else self.hand


def stops_the_game(event: events.Event) -> bool:
    resigned = isinstance(event, events.Left) and event.resigned
    return resigned or isinstance(event, events.GameEnded | events.Cheated)
