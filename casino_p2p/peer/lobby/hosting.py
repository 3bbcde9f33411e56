"""The phase in which our lobby fills, until we sign the setup."""

import math
from dataclasses import replace

import trio

from casino_p2p.events import (
    Command,
    Ending,
    Leave,
    LobbyCommand,
    Notice,
    Say,
    SetHints,
    SetRules,
    Status,
)
from casino_p2p.messages import Message, joined, listed, message, plural_message
from casino_p2p.net.advert import Advert
from casino_p2p.net.faults import BrokenRule
from casino_p2p.net.frames import Frame
from casino_p2p.net.link import Link
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game.keys import draw_seed
from casino_p2p.peer.game.match import Match
from casino_p2p.peer.game.seats import ProgramPlays
from casino_p2p.peer.lobby.chat import LobbyChat
from casino_p2p.peer.lobby.host_lobby import HostLobby
from casino_p2p.peer.lobby.state import LEFT_EARLY, NOT_STARTED, LobbyState, read_party
from casino_p2p.peer.network.admission import Roster
from casino_p2p.peer.network.feed import EVENING, Feed
from casino_p2p.peer.phase import Agreed, CannotDo, Phase, Step
from casino_p2p.record.setup import Seat, Setup
from casino_p2p.referee.game import options_of
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.rules import Rules

#: How many links may be open without having asked for a seat.
MAX_UNSEATED = 8
#: How long a seat may take to come back to the lobby before the user hears of it.
RETURN_SECONDS = 4
#: How long a resumed lobby keeps the seat of a guest that has not linked again.
KEPT_SECONDS = 30
NOT_STARTING = message("The table has changed, so the game has not started. Start it again.")
CANNOT_PLAY = message(
    "Somebody could not join, because their program does not support these rules."
)
RULES_UNSUPPORTED_BY_WATCHER = message(
    "A watcher's program does not support those rules. Turn watchers off first, or choose other "
    "rules."
)


def _hints_unsupported(names: list[str], consequence: Message) -> Message:
    problem = message(
        "The program used by {names} does not support hints for only some players.",
        names=listed(names),
    )
    return joined(" ", [problem, consequence])


def _can_play(feed: Feed, rules: Rules) -> bool:
    return rules.extensions().keys() <= feed.knows


class Hosting(Phase):
    """Shows a `HostLobby` to the joiners and the user, and applies their requests to it."""

    def __init__(self, context: PeerContext, lobby: HostLobby, ending: Ending = LEFT_EARLY) -> None:
        """`ending` is what the user is told on leaving before a game starts."""
        self._context = context
        self._links = context.links
        self.lobby = lobby
        self._ending = ending
        self._chat = LobbyChat(context, hosts=True)
        #: The first game against bots has no lobby to look at.
        self._visible = context.journal.role != "play" or not lobby.ready
        #: The state that the interface was last sent.
        self._emitted: LobbyState | None = None
        #: The state that each link was last sent.
        self._shown: dict[Feed, LobbyState] = {}
        self._warned_cannot_play = False
        #: When to tell the user whom a start is waiting for.
        self._name_awaited_at = trio.current_time() + RETURN_SECONDS
        self._kept_until = trio.current_time() + KEPT_SECONDS

    def enter(self) -> None:
        if self._ending is not LEFT_EARLY:
            self._context.net.emit_listening()

    def review(self) -> Step | None:
        lobby = self.lobby
        if trio.current_time() > self._kept_until:
            for key in lobby.awaited():
                self._free_seats_of(key)
        if lobby.state.hinted:
            self._drop_unsupported_hints()
        self._store()
        for feed in self._links.feeds:
            if feed.link.open:
                self._show(feed)
        if lobby.state != self._emitted and self._visible:
            self._emitted = lobby.state
            self._context.emit(lobby.state.event(self._links.key))
        if lobby.starting and lobby.awaited() and trio.current_time() > self._name_awaited_at:
            self._name_awaited_at = math.inf
            self._announce_awaited()
        return self._start() if lobby.ready else None

    def _announce_awaited(self) -> None:
        names = self._names_at(self.lobby.awaited())
        awaited = plural_message(
            "The game starts once {names} is back in the lobby. You can also remove them.",
            "The game starts once {names} are back in the lobby. You can also remove them.",
            len(names),
            names=listed(names),
        )
        self._context.emit(Notice(awaited))

    def _drop_unsupported_hints(self) -> None:
        """Turn single players' hints off if somebody could not see who has them."""
        names = self._names_at(self._links.without_evening())
        if names:
            self.lobby.state = replace(self.lobby.state, hinted=frozenset())
            self._context.emit(Notice(_hints_unsupported(names, message("Hints are now off."))))

    def _store(self) -> None:
        """Save a change before anybody sees it, so that a resumed lobby is the one they saw."""
        journal = self._context.journal
        settings, seating = self.lobby.settings(), self.lobby.seating()
        if (settings, seating) == (journal.lobby_settings, journal.seating):
            return
        if journal.damaged:  # Starting over would hide the damage.
            journal.write(settings.as_item(), seating.as_item(), sync=True)
        else:  # Start over, so that guests who keep coming and going cannot fill the disk.
            journal.start_over(list(journal.seeds), settings.as_item(), seating.as_item())

    def _show(self, feed: Feed) -> None:
        state, before = self.lobby.state, self._shown.get(feed)
        # Rules with extensions wait for their `have`, which comes after any `knows`.
        if state == before or (state.rules.extensions() and feed.their_locator is None):
            return
        self._shown[feed] = state
        feed.send_urgent("lobby", state.frame())
        if state.hinted or (before and before.hinted):
            feed.send_urgent("hinted", ["hinted", sorted(state.hinted)])
        if not _can_play(feed, state.rules):  # The lobby frame has shown them why.
            feed.link.close("version")
            if not self._warned_cannot_play:
                self._warned_cannot_play = True
                self._context.emit(Notice(CANNOT_PLAY))

    def _names_at(self, keys: set[bytes]) -> list[str]:
        players = self.lobby.state.event(self._links.key).players
        places = zip(players, self.lobby.state.seats, strict=True)
        return [player.name for player, seat in places if seat.link in keys]

    def _start(self) -> Agreed:
        state, bots = self.lobby.state, self.lobby.bots
        journal, entropy = self._context.journal, self._context.world.entropy
        seats = []
        for seat in state.seats:
            if seat.name in bots:
                seat = replace(seat, key=draw_seed(journal, entropy, seat.name, bots[seat.name]))
            seats.append(seat)
        options = options_of(state.rules)
        nonce = entropy(32)
        setup = Setup(nonce, options, state.watchers, state.hints, tuple(seats))
        host = Keyholder(journal.seeds[0].secret)
        return Agreed(Match(host.set_up(setup)), state.hinted)

    def status(self) -> Status:
        allowed = []
        if self.lobby.why_not_start() is None:
            allowed.append("start")
        if self._links.feeds:
            allowed.append("say")
        return Status(
            "hosting",
            allowed=tuple(allowed),
            watchers=self._links.watchers,
            hinted=self.lobby.state.hinted_seats,
            queue=self._links.queue(),
        )

    def on_command(self, command: Command | ProgramPlays) -> Step | None:
        if isinstance(command, Leave):
            return self._ending
        if isinstance(command, Say):
            self._chat.say(self.lobby.state, command)
            return None
        if not isinstance(command, LobbyCommand):
            raise CannotDo(NOT_STARTED)
        self._check_all_can_follow(command)
        starting = self.lobby.starting
        self.lobby.change(command)
        if starting and not self.lobby.starting:
            self._context.emit(Notice(NOT_STARTING))
        if isinstance(command, SetRules):
            preset, house_rules = command.rules.nearest()
            if not house_rules:
                self._context.journal.write(["preset", preset])
        return None

    def _check_all_can_follow(self, command: LobbyCommand) -> None:
        """Raise CannotDo if somebody's program does not support this change."""
        feeds = [each.feed for each in self._links.neighbours if each.link.open]
        if isinstance(command, SetRules):
            unable = [feed for feed in feeds if not _can_play(feed, command.rules)]
            if names := self._names_at({feed.link.key for feed in unable}):
                refusal = message(
                    "The program used by {names} does not support those rules. "
                    "You can remove them, or choose other rules.",
                    names=listed(names),
                )
                raise CannotDo(refusal)
            if any(feed.link.role == "watch" and feed.their_locator is not None for feed in unable):
                raise CannotDo(RULES_UNSUPPORTED_BY_WATCHER)
        elif isinstance(command, SetHints) and command.on and command.seat is not None:
            names = self._names_at({feed.link.key for feed in feeds if EVENING not in feed.knows})
            if names:
                raise CannotDo(_hints_unsupported(names, message("You can turn them on for all.")))

    def can_delete_journal(self) -> bool:
        return not self._context.journal.damaged

    def advert(self) -> Advert:
        state = self.lobby.state
        full = self.lobby.free <= 0
        return Advert(
            self._links.key,
            open=not full,
            host_name=state.seats[0].name,
            rules=state.rules.summary(),
            seated=len(state.seats),
            wanted=state.wanted,
            private=bool(self._context.journal.code),
            playing=full,
            between_games=full,
        )

    def roster(self) -> Roster:
        return self.lobby.roster()

    def wants(self, key: bytes) -> bool:
        return False

    def link_opened(self, feed: Feed, party: tuple[Seat, ...]) -> None:
        state = self.lobby.state
        links = [each.link for each in self._links.feeds if each.link.open]
        self._shown.pop(feed, None)
        unseated = [
            link for link in links if link.role == "seat" and state.seat_of(link.key) is None
        ]
        if len(unseated) > MAX_UNSEATED:
            unseated[0].close("busy")
        if party and state.seat_of(feed.link.key) is None and self.lobby.accepts(party):
            self._seat(feed, party)

    def link_ended(self, link: Link) -> None:
        self._shown = {feed: seen for feed, seen in self._shown.items() if feed.link is not link}
        if link.role == "seat":
            self._free_seats_of(link.key)

    def _free_seats_of(self, key: bytes) -> None:
        """Free a process's seats, unless it still has a link."""
        if not self._context.net.linked(key):
            starting = self.lobby.starting
            self.lobby.remove_party(key)
            if starting and not self.lobby.starting:
                self._context.emit(
                    Notice(message("Somebody has left, so the game has not started."))
                )

    async def on_frame(self, feed: Feed, frame: Frame) -> None:
        if frame[0] == "have" and feed.link.role == "watch":
            if not feed.their_locator and feed.started:  # It has followed us from the last game.
                feed.set_match(None)
            self._shown.pop(feed, None)
        elif frame[0] == "have" and feed.their_locator:
            feed.link.close("moved-on")
        elif frame[0] == "entry":
            raise BrokenRule("sync.fault", "an entry before the game")
        elif frame[0] in ("sit", "party"):
            self._seat(feed, read_party(frame, feed.link.key))
        elif frame[0] == "chat":
            self._chat.on_frame(self.lobby.state, feed, frame)

    def _seat(self, feed: Feed, party: tuple[Seat, ...]) -> None:
        if self._links.has_room_for(feed, party) and _can_play(feed, self.lobby.state.rules):
            self.lobby.sit(party)
