"""The phase in which we wait at somebody's table, with a seat or as a watcher, for its setup."""

from dataclasses import replace

import trio

from casino_p2p.events import (
    Command,
    Ending,
    Leave,
    LobbyCommand,
    MovedOn,
    Notice,
    Say,
    Status,
    TableError,
)
from casino_p2p.messages import message, message_of
from casino_p2p.net.advert import Advert
from casino_p2p.net.errors import Goodbye, LinkError
from casino_p2p.net.frames import Frame
from casino_p2p.net.link import Link
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game.keys import own_seats
from casino_p2p.peer.game.match import Match
from casino_p2p.peer.game.recovery import Saved
from casino_p2p.peer.game.seats import ProgramPlays, check_seated
from casino_p2p.peer.game.sync import WATCHED_GAME_SECONDS, entry_in
from casino_p2p.peer.lobby.chat import LobbyChat
from casino_p2p.peer.lobby.state import (
    HOST_AWAY_SECONDS,
    HOST_IS_AWAY,
    LEFT_EARLY,
    NOT_STARTED,
    LobbyState,
    party_frame,
)
from casino_p2p.peer.network.admission import TEMPORARY_REFUSALS, Roster
from casino_p2p.peer.network.feed import EVENING, Feed
from casino_p2p.peer.phase import Agreed, CannotDo, Phase, Step
from casino_p2p.record.encoding import array, text
from casino_p2p.record.setup import MAX_NAME, MAX_SEATS
from casino_p2p.referee.faults import BadSetup, LinkFault

#: Goodbyes and errors after which dialling the host again would only bring the same.
FINAL_REFUSALS = {
    "code",
    "fault",
    "full",
    "impostor",
    "left",
    "moved-on",
    "no-watchers",
    "not-host",
    "removed",
    "started",
    "version",
    "watchers-full",
}
QUEUED = {
    "started": message(
        "A game is on at this table. You will be seated when its host reopens the lobby."
    ),
    "full": message("This table is full. You will be seated when there is room."),
}
TOO_LATE = message(
    "That is how your game ended. The table has gone on since: join it again to play."
)
NO_QUEUE = message(
    "That table has no seat for you, and the host's program does not support waiting for one."
)
NO_PARTY = message(
    "The host's program does not support several people at one computer. You can host the table "
    "yourself."
)

ADJOURNED = Ending(
    "unfinished", message("The game is adjourned. To play on, type `casino resume`.")
)
#: The longest reason that a `wait` frame may give.
MAX_REASON = 32


class Joining(Phase):
    """Waits for the host's setup. So does a seat whose damaged journal has lost the setup."""

    def __init__(self, context: PeerContext, saved: Saved, ending: Ending = LEFT_EARLY) -> None:
        """`ending` is what the user is told on leaving before a game starts."""
        self._context = context
        self._links = context.links
        self._journal = context.journal
        self.saved = saved
        self._ending = ending
        self._after_game = ending is not LEFT_EARLY
        self._party = own_seats(self._journal, context.settings)
        self._chat = LobbyChat(context, hosts=False)
        #: The host has asked us to wait, and has shown no lobby since.
        self._queued = False
        #: The lobby that each link last showed us.
        self._shown: dict[Link, LobbyState] = {}
        #: The lobby that the user last saw.
        self._emitted: LobbyState | None = None
        self._last_linked = trio.current_time()
        self._warned_host_away = False
        #: Why we wait for a seat, while that is the last thing that the user was told.
        self._announced_reason = ""
        self._refusal: TableError | None = None
        #: The host may have seated us without our hearing of it, so the seed is worth keeping.
        self._maybe_seated = False
        #: The last link on which we asked for a seat.
        self._sat_on: Link | None = None
        self._left = False

    def leave(self) -> None:
        self._context.net.stop_queueing()

    def review(self) -> Step | None:
        now = trio.current_time()
        if self._links.feeds:
            self._last_linked = now
        alone_for = now - self._last_linked
        timeout = self._timeout()
        if timeout is not None and alone_for > timeout:
            self._maybe_seated = not self._queued
            seconds = f"{timeout:g}"
            host_gone = message(
                "The host is gone: no answer for {seconds} s. "
                "If the game had begun, `casino resume` returns to it; if not, join again.",
                seconds=seconds,
            )
            return TableError(host_gone)
        host_is_away = alone_for > HOST_AWAY_SECONDS
        if host_is_away and not self._warned_host_away:
            self._context.emit(Notice(HOST_IS_AWAY))
            self._announced_reason = ""
        elif self._warned_host_away and self._links.feeds:
            self._context.emit(Notice(message("The host is back.")))
        self._warned_host_away = host_is_away
        return self._refusal

    def _timeout(self) -> float | None:
        """Return how long to wait for a host that cannot be reached, or None for no limit."""
        settings = self._context.settings
        if self._journal.resumed or self._queued or self._after_game:
            return settings.timeout
        # A person who is at the table decides for themselves how long to wait for its host.
        if self._emitted is not None and settings.timeout is None:
            return None
        return settings.lobby_timeout

    def status(self) -> Status:
        return Status(
            "queued" if self._queued else "joining",
            allowed=("say",) if self._can_chat() else (),
            watchers=self._links.watchers,
            hinted=self._emitted.hinted_seats if self._emitted else (),
        )

    def _can_chat(self) -> bool:
        shown = (state.seat_of(self._links.key) for state in self._shown.values())
        return any(seat is not None for seat in shown) and not self._links.without_evening()

    def on_command(self, command: Command | ProgramPlays) -> Step | None:
        if isinstance(command, Leave):
            self._left = True
            return ADJOURNED if self._had_a_game else self._ending
        if isinstance(command, LobbyCommand):
            raise CannotDo(message("Only the host can do that."))
        if not self._party:
            raise CannotDo(message("You are only watching."))
        if not isinstance(command, Say):
            raise CannotDo(NOT_STARTED)
        if self._links.without_evening():
            raise CannotDo(message("The host's program does not support chat in the lobby."))
        if not self._emitted or not self._can_chat():
            raise CannotDo(message("You can chat once you have a seat."))
        self._chat.say(self._emitted, command)
        return None

    @property
    def _had_a_game(self) -> bool:
        return bool(self._journal.history or self._journal.damaged)

    def can_delete_journal(self) -> bool:
        # If the host has not heard us leave, it holds our seat, and will know us by our link key.
        unheard = self._left and self._sat_on is not None and not self._sat_on.closed_by_both
        return not (unheard or self._maybe_seated or self._had_a_game)

    def advert(self) -> Advert:
        net = self._context.net
        missing = frozenset(key for key in net.book.known() if not net.linked(key))
        return Advert(self._links.key, missing=missing)

    def roster(self) -> Roster:
        return Roster(seated=set(self._context.net.book.known()), newcomer_refusal="not-host")

    def wants(self, key: bytes) -> bool:
        return key in self._context.net.book.known()

    def link_ended(self, link: Link) -> Step | None:
        saw_lobby = self._shown.pop(link, None) or self._queued
        if link.goodbye is None:
            return None
        if link.goodbye.cause == "left":
            # A host that leaves without a word of a lobby may have a game with us in it, unless
            # we have just come from its last game and have not asked for a seat.
            final = saw_lobby or (self._after_game and self._sat_on is None)
        else:
            final = saw_lobby or link.dialled
        return self.on_refused(link.key, link.goodbye) if final else None

    def on_refused(self, key: bytes, error: LinkError) -> Step | None:
        if not self.wants(key) or self._context.net.starts_queueing(error):
            return None
        if error.cause == "left" and self._after_game:
            return Ending(self._ending.outcome, message("The host has closed the table."))
        if error.cause == "moved-on" and self._after_game:
            return MovedOn(self._ending.outcome, TOO_LATE)
        if error.cause == "fault" and self._context.net.queueing and not self._queued:
            return TableError(NO_QUEUE)
        return TableError(message_of(error)) if error.cause in FINAL_REFUSALS else None

    async def on_frame(self, feed: Feed, frame: Frame) -> Step | None:
        # After a reopening, what was sent in the last game can still be on its way.
        if not self.wants(feed.link.key):
            return None
        try:
            return await self._on_host_frame(feed, frame)
        except BadSetup as fault:
            if not self._journal.damaged:
                # Translators: {fault} is a noun phrase. If it is technical, it stays in English.
                refusal = message(
                    "You did not join: the table has {fault}. "
                    "Install the same casino as the host, or ask for another table.",
                    fault=fault.reason,
                )
                self._refusal = TableError(refusal)
            raise

    async def _on_host_frame(self, feed: Feed, frame: Frame) -> Step | None:
        kind, shown = frame[0], self._shown.get(feed.link)
        if kind == "lobby":
            hinted = shown.hinted if shown else frozenset[str]()
            return self._on_lobby(feed, replace(LobbyState.read(frame), hinted=hinted))
        if kind == "wait" and self._party:
            _, reason = array(frame, 2)
            return self._on_wait(feed, text(reason, MAX_REASON))
        if kind == "hinted" and shown:
            _, names = array(frame, 2)
            hinted = frozenset(text(name, MAX_NAME, 1) for name in array(names, most=MAX_SEATS))
            return self._on_lobby(feed, replace(shown, hinted=hinted))
        if kind == "chat" and shown and self._emitted:
            self._chat.on_frame(self._emitted, feed, frame)
        elif kind == "entry" and (shown or feed.game not in self._links.left_games):
            entry = entry_in(frame)
            if not entry.opens_a_game:
                raise LinkFault("sync.fault", "an entry before its setup")
            if self._links.watching and self._links.left_games:
                await trio.sleep(WATCHED_GAME_SECONDS)
            return self._check_setup(Match(entry), feed.link)
        return None

    def _on_wait(self, feed: Feed, reason: str) -> TableError | None:
        if reason not in TEMPORARY_REFUSALS:
            reason = "started"
        if not self._context.net.may_queue:
            return TableError(message_of(Goodbye(reason)))
        if not self._queued:
            self._journal.write(["queued", 1], sync=True)
        if not self._queued or reason != self._announced_reason:
            self._announced_reason = reason
            self._context.emit(Notice(QUEUED[reason]))
        self._queued = True
        self._emitted = None
        self._shown.pop(feed.link, None)
        feed.send_urgent("sit", party_frame(self._party))
        return None

    def _on_lobby(self, feed: Feed, state: LobbyState) -> TableError | None:
        party = self._party
        is_first = feed.link not in self._shown
        if len(party) > 1 and EVENING not in feed.knows:
            return TableError(NO_PARTY)
        self._shown[feed.link] = state
        self._queued = False
        # The user sees the table as it will be before we ask for seats at it.
        unseated = state.seat_of(self._links.key) is None
        fits = len(state.seats) + len(party) <= MAX_SEATS
        self._show(state.with_seats(party) if unseated and fits else state)
        if party and is_first:
            self._sat_on = feed.link
            feed.send_urgent("sit", party_frame(party))
        return None

    def _show(self, state: LobbyState) -> None:
        event = state.event(self._links.key)
        if self._emitted is None or event != self._emitted.event(self._links.key):
            self._context.emit(event)
        self._emitted = state

    def _check_setup(self, match: Match, link: Link) -> Agreed:
        """Accept a game only if it is the one that we were shown. Raises BadSetup."""
        setup, shown = match.game.setup, self._shown.get(link)
        if shown:
            shown.check(setup)
        if self._party:
            check_seated(setup, self._journal.seeds, self._links.key)
        if shown or (self._party and not self._journal.damaged):
            if setup.follows:
                raise BadSetup("lobby.setup", "opening scores from a game that we never played")
            hosts = [link.key] if shown else list(self._journal.given_addresses)
            if match.link_of(0) not in hosts:
                raise BadSetup("lobby.setup", "another host than the one we dialled")
        if self._party and not shown and not self._had_a_game:
            # Others may have sat down while our link was broken, but the terms must stand.
            actual = LobbyState.of(setup)
            if self._emitted:
                replace(self._emitted, seats=actual.seats).check(setup)
            self._show(actual)
        return Agreed(match, shown.hinted if shown else frozenset())
