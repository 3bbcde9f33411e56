"""The user's commands during and after a game, and which of them are allowed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from casino_p2p import events
from casino_p2p.events import Command, Ending, Notice
from casino_p2p.peer import endings, next_game, offers, reopening
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game import LiveGame
from casino_p2p.peer.notes import NUDGE_SECONDS, TOO_MUCH_CHAT, chat_line
from casino_p2p.peer.phase import CannotDo
from casino_p2p.peer.signer import Signer
from casino_p2p.peer.sync import Sync
from casino_p2p.record.setup import Plan

RELAYED = (
    "You have no link of your own to {0}, only one through {1}, whose machine could be holding "
    "back what {0} sends."
)


class GameCommands:
    """Carries out each command, or keeps the wish until the game's ending is agreed."""

    def __init__(self, context: PeerContext, game: LiveGame, signer: Signer) -> None:
        self._context, self._game, self._match = context, game, game.match
        self._signer, self._sync = signer, Sync(context, game)
        self.leaving = False
        self._wants_lobby = False

    def take_wish_for_lobby(self) -> bool:
        """Whether the user has asked for the lobby since the last call."""
        asked, self._wants_lobby = self._wants_lobby, False
        return asked

    def allowed(self, next_game_due: bool) -> tuple[tuple[str, ...], tuple[int, ...]]:
        """The words for `Status.allowed`, and whom carrying on would leave out."""
        game, without = self._game, tuple[int, ...]()
        if not game.seats:
            return (), ()
        allowed = ["say"] if game.others or self._context.links.watchers else []
        if not self._match.stopped:
            allowed += ["resign", "nudge"] if game.others else ["resign"]
        if next_game_due or not self._match.stopped:
            with suppress(CannotDo):
                self._check_lobby()
                allowed.append("lobby")
        ways: dict[str, Callable[[], Plan]] = {
            "rematch": partial(next_game.rematch_plan, game),
            "carry on": partial(next_game.carry_on_plan, game, False),
            "carry on with bots": partial(next_game.carry_on_plan, game, True),
        }
        for word, plan in ways.items() if next_game_due else ():
            with suppress(CannotDo):
                without = plan().without
                allowed.append(word)
        return tuple(allowed), without

    def run(self, command: Command) -> Ending | None:
        """Raises CannotDo."""
        game, stopped = self._game, self._match.stopped
        match command:
            case events.Leave() if stopped:
                self.leaving = True
            case events.Leave(resign=True, seat=seat) if game.people:
                self._resign(seat)
            case events.Leave():
                return endings.describe(game)
            case _ if isinstance(command, events.LobbyCommand):
                raise CannotDo("The game has started, so the table can no longer be changed.")
            case _ if not game.people:
                raise CannotDo("You are only watching.")
            case events.Play(move):
                self._signer.play(move)
            case events.Nudge():
                self._nudge()
            case events.Say(text, seat):
                if not self._sync.post(self._person(seat), "chat", [chat_line(text)]):
                    raise CannotDo(TOO_MUCH_CHAT)
            case events.Reopen(named) if stopped:
                self._check_lobby()
                if named:
                    raise CannotDo("Reopen the lobby first. There you can remove a player.")
                self._wants_lobby = True
            case events.Reopen(named):
                without = reopening.call_off_plan(self._context, game, named)
                if not self._sync.post(min(game.seats), "call-off", [without]):
                    raise CannotDo("That is too many offers at once. Wait a moment.")
            case events.Rematch():
                offers.offer(self._context, game, next_game.rematch_plan(game))
            case events.CarryOn(bots):
                self._carry_on(bots)
        return None

    def _person(self, seat: int | None) -> int:
        """That person's seat; for None the one in turn, or else the first. Raises CannotDo."""
        people, mover = self._game.people, self._match.mover
        if seat is None:
            return mover if mover is not None and mover in people else people[0]
        if seat not in people:
            raise CannotDo("Nobody at this computer has that seat.")
        return seat

    def _resign(self, seat: int | None) -> None:
        people = self._game.people
        if seat is None and len(people) > 1 and self._match.mover not in people:
            raise CannotDo("Several people play at this computer. Say which one resigns.")
        self._sync.post(self._person(seat), "resign", [])
        self.leaving = True

    def _nudge(self) -> None:
        game, mover = self._game, self._match.mover
        if self._match.stopped:
            raise CannotDo("The game has stopped, so it is nobody's turn.")
        if mover is None or mover in game.seats:
            raise CannotDo("No other computer is being waited on for a move.")
        name = self._match.names([mover])
        if mover in endings.unreachable(game):
            raise CannotDo(f"{name} cannot be reached.")
        if mover in reopening.outdated(self._context, game):
            raise CannotDo(f"The casino of {name} is too old to be nudged. You can use the chat.")
        if trio.current_time() - game.notes.nudged_at < NUDGE_SECONDS + 2:
            raise CannotDo("There has just been a nudge. Wait a few seconds.")
        self._sync.post(self._person(None), "nudge", [len(self._match.entries)])

    def _check_lobby(self) -> None:
        """That we could call the game off, reopen the lobby or follow the host. Raises CannotDo."""
        if not self._match.stopped:
            reopening.call_off_plan(self._context, self._game)
        elif not reopening.may_follow(self._game):
            reopening.after_game(self._game)

    def _carry_on(self, bots: bool) -> None:
        game, names = self._game, self._match.names
        plan = next_game.carry_on_plan(game, bots)
        offers.offer(self._context, game, plan)
        # The status says this of those who are absent, but not of one who seems idle.
        for idle in set(plan.without) - {each.seat for each in endings.absent(game)}:
            if (relay := endings.through(game, idle)) is not None:
                self._context.emit(Notice(RELAYED.format(names([idle]), names([relay]))))
