"""The phase in which entries are owed: our seats sign theirs, and we wait for the others'."""

from contextlib import suppress
from dataclasses import replace

import trio

from casino_p2p.events import (
    CallingOff,
    Command,
    Leave,
    Notice,
    Nudge,
    Play,
    Reopen,
    Status,
    Waiting,
)
from casino_p2p.peer import endings, next_game, offers, reopening
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game import LiveGame
from casino_p2p.peer.in_game import InGame
from casino_p2p.peer.phase import CannotDo, Halted, Reopened, RolledBack, Step
from casino_p2p.peer.seats import ProgramPlays
from casino_p2p.peer.signer import Signer
from casino_p2p.peer.sync import NUDGE_SECONDS

WAITING_SECONDS = 10
CALLED_OFF = "The new game is called off, as {} took back the offer. The game before goes on."


class Playing(InGame):
    """Every game is entered here, even one that has stopped already."""

    def __init__(self, context: PeerContext, game: LiveGame) -> None:
        super().__init__(context, game)
        self._signer, self._signing = Signer(context, game), trio.CancelScope()
        #: When the game last moved and where to, and how much of the wait since has been told.
        self._since = self._last_linked = trio.current_time()
        self._head = game.match.referee.head
        self._told_waits = 0
        self._told_calls: tuple[CallingOff, ...] = ()

    def enter(self) -> None:
        for feed in self._links.feeds:
            feed.follow(self.match)
        self._meet_neighbours()
        for key in self.game.others if self.game.seats else ():
            self._context.net.seek(key)
        self.game.resign(self.game.notes.of_kind("resign"))
        if 0 in self.game.seats and self.game.hinted and self.game.notes.hinted is None:
            self._sync.post(0, "hints", [self.game.hinted])
        self._context.nursery.start_soon(self._signer.run, self._signing)

    def leave(self) -> None:
        self._signing.cancel()

    def review(self) -> Step | None:
        game = self.game
        if self.match.stopped:
            return Halted()
        if not game.caught_up:
            told = [endings.has_no_more(game, key) for key in game.others] or [True]
            # After damage, any one of them may hold an entry of ours that the rest lack.
            in_doubt = self._context.journal.damaged or game.orphan_entries
            game.caught_up = all(told) if in_doubt else any(told)
        self._signer.wake()
        self._keep_up()
        if game.before and next_game.is_called_off(game):
            return self._call_off(game.before)
        return self._back_to_lobby() or self._next_game() or self._review_wait()

    def _back_to_lobby(self) -> Reopened | None:
        game = self.game
        calls = tuple(CallingOff(*call) for call in reopening.calls(game).items())
        for call in (call for call in calls if call not in self._told_calls):
            game.announce(call)
        self._told_calls = calls
        if (without := reopening.called_off(game)) is not None:
            return Reopened(without)
        return Reopened() if reopening.may_follow(self._context, game) else None

    def _call_off(self, old: LiveGame) -> RolledBack:
        who = old.match.names(next_game.withdrawn_from(old, self.match))
        offers.withdraw(self._context, old, keep=None)
        self._context.emit(Notice(CALLED_OFF.format(who)))
        # They may have sent entries that we let go by, so sync has to start afresh.
        for feed in self._links.feeds:
            if feed.link.role == "seat":
                feed.link.part("busy")
        return RolledBack()

    def _awaited(self) -> int:
        game, owed = self.game, self.match.referee.owed
        assert owed is not None
        behind = (key for key in game.others if not endings.has_no_more(game, key))
        return owed.seat if game.caught_up else self.match.seats_of(next(behind))[0]

    def _review_wait(self) -> Step | None:
        game, now, timeout = self.game, trio.current_time(), self._context.settings.timeout
        if self._head != self.match.referee.head:
            self._head, self._since, self._told_waits = self.match.referee.head, now, 0
        if self._links.feeds:
            self._last_linked = now
        if game.orphan_entries and (since := self._signer.stuck_since) is not None:
            over = timeout is not None and now - since > timeout
            return endings.describe(game, "A lost part of the game is missing.") if over else None
        seat, waited = self._awaited(), int(now - self._since)
        if (other := game.others.get(self.match.link_of(seat))) is None:
            return None
        down = other.seconds_down
        if self._links.watching:
            down = waited if other.gone else now - self._last_linked
        if timeout is not None and down > timeout:
            relay = endings.through(game, seat)
            how = "" if relay is None else f", and was linked through {self.match.names([relay])}"
            name = self.match.names([seat])
            cause = f"{name} could not be reached for {timeout:g} seconds{how}."
            return endings.describe(game, cause)
        if waited // WAITING_SECONDS > self._told_waits:
            self._told_waits = waited // WAITING_SECONDS
            game.announce(Waiting(seat, waited, reachable=down == 0))
        return None

    def status(self) -> Status:
        due = self._told_waits or self.game.told_offers or endings.absent(self.game)
        allowed = ["resign", *(["nudge"] if self.game.others else [])]
        with suppress(CannotDo):
            reopening.call_off_plan(self._context, self.game)
            allowed.append("lobby")
        return replace(self._status(allowed, bool(due)), calling_off=self._told_calls)

    def on_command(self, command: Command | ProgramPlays) -> Step | None:
        game = self.game
        match command:
            case Leave(resign=True, seat=seat) if game.people:
                if seat is None and len(game.people) > 1 and self.match.mover not in game.people:
                    raise CannotDo("Several people play at this computer. Say which one resigns.")
                self._sync.post(self._person(seat), "resign", [])
                return Halted(leaving=True)
            case Leave():
                return endings.describe(self.game)
            case Play(move) if game.people:
                self._signer.play(move)
            case Nudge() if game.people:
                self._nudge()
            case Reopen(named) if game.people:
                without = reopening.call_off_plan(self._context, game, named)
                if not self._sync.post(min(game.seats), "call-off", [without]):
                    raise CannotDo("That is too many offers at once. Wait a moment.")
            case ProgramPlays():
                self._signer.program_plays(command)
            case _:
                return super().on_command(command)
        return None

    def _nudge(self) -> None:
        game, mover = self.game, self.match.mover
        if mover is None or mover in game.seats:
            raise CannotDo("No other computer is being waited on for a move.")
        name = self.match.names([mover])
        if mover in endings.unreachable(game):
            raise CannotDo(f"{name} cannot be reached.")
        if mover in reopening.outdated(self._context, game):
            raise CannotDo(f"The casino of {name} is too old to be nudged. You can use the chat.")
        if trio.current_time() - game.nudged_at < NUDGE_SECONDS + 2:
            raise CannotDo("There has just been a nudge. Wait a few seconds.")
        self._sync.post(self._person(None), "nudge", [len(self.match.entries)])

    def remind(self) -> None:
        self._signer.remind()
