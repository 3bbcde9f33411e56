"""Typed lines become commands for the table. The plain and JSON interfaces read the same words."""

from collections.abc import Awaitable, Callable
from typing import Protocol

import trio

from casino_p2p import events
from casino_p2p.bots import Hint, hint
from casino_p2p.rules import Move, MoveError, UnreadableMove
from casino_p2p.ui import words
from casino_p2p.ui.display_options import SLIP_SECONDS, DisplayOptions
from casino_p2p.ui.lines.answers import Answer, waiting_for
from casino_p2p.ui.lines.console import MAX_LINE_BYTES, TOO_LONG
from casino_p2p.ui.lines.log import Log
from casino_p2p.ui.lines.looking_back import LookingBack
from casino_p2p.ui.lines.menu import Menu
from casino_p2p.ui.lines.timing import Due, Timing
from casino_p2p.ui.seen_plan import SeenPlan
from casino_p2p.ui.state import TableState
from casino_p2p.ui.wording import TableWording, listed
from casino_p2p.ui.words import BadCommand


class Interface(Protocol):
    """How one interface puts things."""

    #: A person reads it: `quit` asks before it leaves, an empty line is no move, and each of
    #: several people says when their hand may be shown.
    human: bool

    def show(self, event: events.Event) -> None: ...

    def settle(self) -> None:
        """No event has come for a moment, or the last one has."""

    def conceal(self) -> None:
        """Take away all that has been shown or typed of a hand."""

    def untold_plan(self) -> list[str]:
        """What carrying on would mean, unless that has been shown. The caller shows it."""

    def answer(self, lines: list[str]) -> None: ...

    def repeat(self) -> None: ...

    def refuse(self, reason: str) -> None: ...

    def refuse_move(self, error: MoveError, menu: Menu) -> None: ...

    def hint(self, advice: Hint) -> None: ...


class Dialogue:
    """The handlers of `COMMANDS`. Each event goes to `state` first, and is shown afterwards."""

    def __init__(
        self,
        state: TableState,
        interface: Interface,
        display_options: DisplayOptions,
        ask: events.Ask,
        terminal: bool,
    ) -> None:
        self._state, self._interface, self._display_options, self._table = (
            state,
            interface,
            display_options,
            ask,
        )
        self._terminal = terminal
        self._timing = Timing(state, display_options, interface.human)
        self._log = Log(state, display_options.cards)
        self._looking_back = LookingBack(state, display_options, interface.human)
        self._seen_plan = SeenPlan()
        self._menu: Menu | None = None
        self._last_line_at = -SLIP_SECONDS
        #: The last line's answer asked whether to leave, and so did the one before it.
        self._quitting = self._was_quitting = False
        self.left = False

    def on_event(self, event: events.Event) -> None:
        """Keep up with the table."""
        for listener in (self._log, self._timing, self._looking_back):
            listener.on_event(event)
        self._seen_plan.update(self._state.status.without, trio.current_time())
        if not self._interface.human:
            self._state.uncover()
        if self._state.view is None:
            self._menu = None

    @property
    def _words(self) -> TableWording:
        return TableWording(self._state, self._display_options.cards)

    def _ask(self, command: events.Command) -> None:
        self._timing.asked(command)
        self._table(command)

    def leave(self, how: events.Leave | None = None) -> None:
        """Adjourn, unless told `how` else to go. No line is carried out afterwards."""
        if not self.left:
            self.left = True
            self._ask(how or events.Leave())

    def is_due(self, due: Due, *, ahead: bool) -> bool:
        """A typed line is carried out at once, and a piped one when its time has come."""
        return self._terminal or self._quitting or self._timing.is_due(due, ahead=ahead)

    def next_deadline(self) -> float:
        """When a line may become due though no event has come."""
        return self._timing.next_deadline()

    def needs_input(self) -> bool:
        """Whether the end of input is the moment to leave."""
        typing = self._terminal and not self._display_options.hands_off
        return typing or self._quitting or self._timing.needs_input()

    async def run(
        self, handler: Callable[["Dialogue", str], Awaitable[None] | None], line: str
    ) -> None:
        """Carry out one line, or say why not."""
        self._was_quitting, self._quitting = self._quitting, False
        try:
            if self._looking_back.stepping:
                self._interface.answer(self._looking_back.step(line))
            elif self._was_quitting and line.lower() in ("", "stay", "no"):
                self._interface.answer(["You stay in the game."])
            elif (work := handler(self, line)) is not None:
                await work
        except BadCommand as error:
            self._interface.refuse(str(error))
        self._last_line_at = trio.current_time()

    def answer(self, answer: Answer) -> None:
        """Answer a question about the table."""
        self._interface.answer(answer(self._state, self._words))

    def quit(self, _line: str) -> None:
        """Leave, but during a game first ask a person how."""
        if self._in_a_game and self._interface.human and not self._was_quitting:
            self._offer_to_leave()
        else:
            self.leave()

    def adjourn(self, _line: str) -> None:
        """Leave without asking."""
        self.leave()

    def resign(self, line: str) -> None:
        """Give the game up, or just leave if none is on."""
        word, name = words.split(line)
        if self._in_a_game:
            self._resign(words.person(word, name, self._state))
        elif name:
            self.move(line)
        else:
            self.leave()

    def repeat(self, _line: str) -> None:
        """Say the last thing again. If that was a question, it still stands."""
        self._quitting = self._was_quitting
        self._interface.repeat()

    def log(self, line: str) -> None:
        """Give the game's latest lines."""
        self._interface.answer(self._log.latest(words.split(line)[1].lower()))

    def send(self, line: str) -> None:
        """Send the table a command that every interface reads alike."""
        command = words.table_command(line, self._state)
        assert command is not None
        if isinstance(command, events.CarryOn) and self._terminal and self._interface.human:
            self._carry_on(command.bots, " ".join(line.lower().split()))
        else:
            self._ask(command)

    def undo(self, _line: str) -> None:
        """Take back the last move that a person made."""
        self._ask(events.Undo())

    def replay(self, _line: str) -> None:
        """Begin the replay of the game that has ended."""
        self._interface.answer(self._looking_back.replay())

    async def review(self, line: str) -> None:
        """Judge the moves of the game that has ended."""
        await self._looking_back.review(words.split(line)[1], self._interface.answer)

    def ready(self, line: str) -> None:
        """Show the hand of the person in turn. With none to show, read the line as a move."""
        if self._state.covered:
            self._get_ready(
                slip=not line and trio.current_time() < self._last_line_at + SLIP_SECONDS
            )
        elif line or not self._interface.human:
            self.move(line)

    @property
    def _in_a_game(self) -> bool:
        return self._state.started and not self._state.stopped and self._state.seat is not None

    def _resign(self, seat: int) -> None:
        shared = self._state.shared
        command = events.Leave(resign=True, seat=seat if shared else None)
        if shared and self._display_options.stays:
            self._ask(command)  # The table ends by itself, unless the others here can carry on.
        else:
            self.leave(command)

    def _carry_on(self, bots: bool, typed: str) -> None:
        """A person offers only what they have been shown, and have had time to read."""
        if plan := self._interface.untold_plan():
            self._interface.answer([*plan, f"To go ahead, type {typed} again."])
        else:
            self._ask(events.CarryOn(bots, self._seen_plan.seats(trio.current_time())))

    def _offer_to_leave(self) -> None:
        self._quitting = True
        if self._state.shared:
            resign = "  resign NAME: that player gives it up for good"
        else:
            resign = "  resign: give it up for good"
        self._interface.answer(
            [
                "Leave this game? Type one of these words:",
                "  adjourn: save it, and come back later with casino resume",
                resign,
                "  stay: play on",
            ]
        )

    def arrange(self, line: str) -> None:
        """Carry out one of the host's commands in the lobby."""
        state, lobby, (word, rest) = self._state, self._state.lobby, words.split(line)
        if lobby is None or not state.hosting:
            raise BadCommand("Only the host can change the table, and only in the lobby.")
        self._ask(words.lobby_command(word, rest, lobby.rules, state.names))

    def _get_ready(self, slip: bool = False) -> None:
        view = self._state.covered
        assert view
        if slip and self._terminal:
            raise BadCommand(self._words.ready(view.seat))
        self._state.uncover()
        self._interface.show(events.MyTurn(view))

    def _this_turn(self) -> Menu:
        state = self._state
        if state.covered and not self._terminal:  # A script need not say that it is ready.
            self._get_ready()
        if state.view and self._timing.my_turn:
            to = self._words.to(state.view.seat)
            self._menu = self._menu or Menu(state.view, to, self._interface.human)
            return self._menu
        if waiting := waiting_for(state):
            raise BadCommand(waiting)
        if not state.started:
            raise BadCommand("The game has not started. Type help to see what you can do.")
        if state.stopped:
            raise BadCommand("The game is over. Type help to see what you can do, or quit.")
        if state.seat is None:
            raise BadCommand("You are watching, so you cannot move.")
        if self._display_options.hands_off:
            raise BadCommand("A bot is playing for you. Type help to see what you can do.")
        if state.hides_hands:
            self._interface.conceal()  # The line may have named a card.
        if state.covered:
            raise BadCommand(self._words.ready(state.covered.seat))
        if state.on_network:
            raise BadCommand("It is not your turn. To chat, start the line with say.")
        raise BadCommand("It is not your turn.")

    def move(self, line: str) -> None:
        """Play a move, or list some."""
        menu = self._this_turn()
        try:
            if line == TOO_LONG:
                raise UnreadableMove(f"That line is over {MAX_LINE_BYTES} bytes long.")
            choice = menu.read(line)
        except MoveError as error:
            self._interface.refuse_move(error, menu)
            return
        if isinstance(choice, Move):
            self._ask(events.Play(choice))
        else:
            self._interface.answer(choice)

    async def hint(self, _line: str) -> None:
        """Suggest a move."""
        if waiting := waiting_for(self._state):
            raise BadCommand(waiting)
        if not self._state.may_hint:
            if names := listed(self._state.hinted):
                raise BadCommand(
                    f"Hints are only for {names} at this table. The host decides that."
                )
            raise BadCommand("Hints are off at this table. The host decides that.")
        menu = self._this_turn()
        advice = await trio.to_thread.run_sync(hint, menu.view, abandon_on_cancel=True)
        if menu is self._menu:
            self._interface.hint(advice)
