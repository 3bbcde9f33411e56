"""When a piped line's time has come, and when the end of input means leaving."""

import math
from enum import Flag, auto

import trio

from casino_p2p import events
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.state import THINKING_SECONDS, TableState, stops_the_game

_OFFERING = (events.Rematch, events.CarryOn, events.Reopen)
# After a resignation the table takes a few seconds to learn whether the game can be carried on.
_SETTLING_SECONDS = 5


class Due(Flag):
    """When a piped command is carried out, beside on our turn and after the game."""

    MY_TURN = 0
    #: Out of turn too, unless it was sent ahead among a script's moves.
    ANY_TIME = auto()
    #: Also in the queue, and at a closed table.
    WITHOUT_A_SEAT = auto()
    ONCE_DEALT = auto()
    ONCE_SEATED = auto()
    #: At once, unless the lobby is about to reopen.
    LOBBY = auto()
    AFTER_THE_GAME = auto()
    BEFORE_THE_FIRST_MOVE = auto()
    #: Also while another computer keeps us waiting.
    OFFER = auto()
    #: Not while a short wait could make it allowed.
    CARRYING_ON = auto()
    #: At once for a person, for whom it is no move.
    EMPTY_LINE = auto()


class Timing:
    """Knows what the table has accepted, and has yet to finish."""

    def __init__(self, state: TableState, display_options: DisplayOptions, human: bool) -> None:
        self._state, self._display_options, self._human = state, display_options, human
        self._pending: set[type[events.Command]] = set()
        #: No command is sent until the last is accepted or refused, so a refusal is about this one.
        self._last: events.Command | None = None
        self._awaiting_another = False
        self._settled_at = -math.inf

    def asked(self, command: events.Command) -> None:
        """The table has been sent `command`."""
        self._last = command
        self._pending.add(type(command))

    def on_event(self, event: events.Event) -> None:
        """Note what `event` answers."""
        if stops_the_game(event):
            self._pending.discard(events.Leave)
            self._settled_at = trio.current_time() + _SETTLING_SECONDS
        match event:
            case events.Refused() if self._last:
                self._pending.discard(type(self._last))
                self._last = None
            case events.Waiting():
                self._awaiting_another = True
            case events.Lobby():
                self._pending &= set() if self._calls_off_start(event) else {events.Start}
                self._awaiting_another = False
            case events.Started() | events.MyTurn() | events.Moved():
                self._pending.clear()
                self._awaiting_another = False
            case events.Left(resigned=False):
                self._pending -= {events.Rematch, events.CarryOn}
            case events.Status():
                self._follow_our_proposal()

    def _calls_off_start(self, lobby: events.Lobby) -> bool:
        """Whether the host has changed the table, or somebody has left it."""
        before, last = self._state.lobby_before, self._last
        changed = isinstance(last, events.LobbyCommand) and not isinstance(last, events.Start)
        return changed or (before is not None and len(lobby.players) < len(before.players))

    def _follow_our_proposal(self) -> None:
        """We wait through our countdown and our offer, and no longer once they have lapsed."""
        state, before = self._state, self._state.status_before
        had_proposed = state.counting_down(before) or state.our_offer(before)
        if state.counting_down(state.status):
            self._pending.add(events.CarryOn)
        elif had_proposed and not state.our_offer(state.status):
            self._pending.discard(events.CarryOn)

    def next_deadline(self) -> float:
        """When a line may become due though no event has come."""
        return self._settled_at if trio.current_time() < self._settled_at else math.inf

    @property
    def _offer_to_come(self) -> bool:
        """We have asked to carry on, and the table has yet to make that offer."""
        state = self._state
        asked = self._awaits(events.CarryOn) and not state.our_offer(state.status)
        return asked or state.counting_down(state.status)

    @property
    def _may_yet_carry_on(self) -> bool:
        """Carrying on is not allowed now, but a short wait could change that."""
        state = self._state
        if state.may_carry_on or state.ended or self.my_turn:
            return False
        if state.stopped:
            return self._display_options.stays and trio.current_time() < self._settled_at
        return state.waited < THINKING_SECONDS

    def _awaits(self, *kinds: type[events.Command]) -> bool:
        return not self._pending.isdisjoint(kinds)

    @property
    def my_turn(self) -> bool:
        """A move is due from this computer, and has not been sent."""
        return bool(self._state.view or self._state.covered) and not self._awaits(events.Play)

    def is_due(self, due: Due, *, ahead: bool) -> bool:
        """Whether to carry out a line now. A script's lines, sent `ahead`, go turn by turn."""
        state = self._state
        if self._awaits(events.Leave) or (ahead and self._offer_to_come):
            return False
        early = Due.CARRYING_ON in due and self._may_yet_carry_on
        if early and (ahead or state.stopped):
            return False
        if Due.LOBBY in due and self._awaits(events.Reopen):
            return False
        if self.my_turn or (state.stopped and not self._awaits(*_OFFERING)):
            return True
        if state.queued or state.serving:
            return Due.WITHOUT_A_SEAT in due
        if self._awaits(events.Play) or not state.players:
            return False
        if Due.ONCE_SEATED in due and state.lobby and state.seat not in (None, 0):
            return "say" in state.status.allowed  # A guest sees its seat just before it has it.
        if Due.LOBBY in due and not state.started:
            return True
        if Due.AFTER_THE_GAME in due:
            if not state.started:
                # In a lobby that only we can start, waiting would hold up the `start` behind it.
                return self.needs_input()
            # A script can arrive after its game has started, and a bot's has no move to wait for.
            calls_off = (
                Due.BEFORE_THE_FIRST_MOVE in due and state.in_company and not state.moves_checked
            )
            return not ahead and (calls_off or not self._display_options.hands_off)
        if Due.OFFER in due:
            return not ahead or self._awaiting_another
        if Due.ONCE_DEALT in due and state.position is None:
            return False
        if (
            self._display_options.hands_off
            or Due.LOBBY in due
            or (self._human and Due.EMPTY_LINE in due)
        ):
            return True
        begun = state.started or self._awaits(events.Start)
        return Due.ANY_TIME in due and (self._awaiting_another or not (ahead and begun))

    def needs_input(self) -> bool:
        """Whether nothing more can happen for us without a line."""
        state = self._state
        if self._awaits(events.Leave) or state.counting_down(state.status):
            return False
        if state.stopped:
            return self._display_options.stays and not self._awaits(*_OFFERING)
        if self.my_turn:
            return True
        if state.lobby:
            return state.hosting and state.lobby.wanted is None and not self._awaits(events.Start)
        if self._display_options.hands_off:
            return False
        # Do not sit out a long wait for a game that we could not finish.
        now = state.position
        more_to_play = not now or now.stock or any(now.hand_sizes[seat] for seat in state.people)
        return self._awaiting_another and bool(more_to_play) and not self._awaits(*_OFFERING)
