"""The phase after a game has stopped: we agree on its ending, and see that all have heard it."""

from contextlib import suppress

import trio

from casino_p2p.events import Command, Leave, Notice, Reopen, Status
from casino_p2p.peer import endings, next_game, reopening
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game import LiveGame
from casino_p2p.peer.in_game import InGame
from casino_p2p.peer.phase import CannotDo, Reopened, Step
from casino_p2p.peer.seats import ProgramPlays

#: How long we wait for whatever crossed the stop. Some clients send their `done` late.
CROSSING_SECONDS = 3
FOLLOW_OR_CARRY_ON = "The host has gone back to the lobby. Follow, or carry on without the host."


class Stopped(InGame):
    """Lasts until the user leaves or, if there is nobody to stay, until all have heard."""

    def __init__(self, context: PeerContext, game: LiveGame, leaving: bool) -> None:
        super().__init__(context, game)
        self._leaving = leaving
        self._since = trio.current_time()
        #: The head that our last `done` gave.
        self._done: bytes | None = None
        self._told_cheat = False
        #: The user's wish to reopen the lobby, which waits until the ending is agreed.
        self._reopening = False

    def leave(self) -> None:
        self._announce()

    @property
    def _waited(self) -> float:
        return trio.current_time() - self._since

    @property
    def _agreed(self) -> bool:
        """Whether the ending is as final as we can know it to be."""
        in_doubt = self.match.resignations and not endings.nothing_can_cross(self.game)
        return not in_doubt or self._waited >= CROSSING_SECONDS

    def review(self) -> Step | None:
        game, match, referee = self.game, self.match, self.match.referee
        if match.cheat and not self._told_cheat:
            self._told_cheat = True
            game.announce_cheat(match.cheat)
        if self._done != referee.head:
            self._done = referee.head
            if not match.played_out:  # an entry may have crossed the stop
                game.save()
            if game.seats:
                self._sync.post(min(game.seats), "done", [referee.head, referee.settled])
        if self._agreed or match.played_out:
            self._announce()
        self._keep_up()
        if not self._agreed:
            return None
        if self._waited >= CROSSING_SECONDS and game.seats and (why := next_game.dispute(game)):
            self._notify_once(why)
        if self._leaving:
            return endings.describe(game)
        return self._back_to_lobby() or self._next_game() or self._serve()

    def _back_to_lobby(self) -> Reopened | None:
        context, game = self._context, self.game
        asked, self._reopening = self._reopening, False
        if context.settings.stays and reopening.may_follow(context, game):
            if asked or not reopening.wants_to_carry_on(game):
                return Reopened()
            self._notify_once(FOLLOW_OR_CARRY_ON)
        elif asked:
            with suppress(CannotDo):
                return Reopened(reopening.after_game(context, game))
        return None

    def _check_lobby(self) -> None:
        """That we could reopen it, or follow the host there. Raises CannotDo."""
        if not reopening.may_follow(self._context, self.game):
            reopening.after_game(self._context, self.game)

    def _announce(self) -> None:
        game, winners = self.game, self.match.winners
        if game.told_winners is None and winners:
            game.announce_winners()
        elif game.told_winners not in (None, winners):
            game.told_winners = winners
            now = f"{self.match.names(winners)} won." if winners else ""
            late = "Word that crossed the resignation has come late, and changes the result."
            self._context.emit(Notice(f"{late} {endings.result(game)} {now}".strip()))

    def _serve(self) -> Step | None:
        game, settings = self.game, self._context.settings
        unaware = endings.unconfirmed(game)
        wants_more = any(offer.seat in game.seats for offer in game.told_offers)
        if self.match.played_out and not unaware and not wants_more:
            self._context.journal.forget()
        if settings.stays:
            return None
        awaited = [key for key in unaware if not game.others[key].gone]
        if not awaited or (settings.timeout is not None and self._waited > settings.timeout):
            return endings.describe(game)
        if self._waited > 5:
            who = endings.players_at(game, awaited)
            self._notify_once(f"Waiting for {who} to get the end of the record.")
        return None

    def status(self) -> Status:
        due, allowed = self._agreed and self._context.settings.stays and not self._leaving, []
        with suppress(CannotDo):
            self._check_lobby()
            allowed = ["lobby"] if due else []
        return self._status(allowed, due)

    def on_command(self, command: Command | ProgramPlays) -> Step | None:
        if isinstance(command, Leave):
            self._leaving = True
        elif isinstance(command, Reopen) and self.game.people:
            self._check_lobby()
            if command.without:
                raise CannotDo("Reopen the lobby first. There you can remove a player.")
            self._reopening = True
        else:
            return super().on_command(command)
        return None
