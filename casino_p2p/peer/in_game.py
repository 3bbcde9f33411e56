"""What the playing and stopped phases share: links, chat, and the way to a next game."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import trio

from casino_p2p import events
from casino_p2p.events import Command, LeftOut, LinkChanged, Notice, Offered, Status
from casino_p2p.net.advert import Advert
from casino_p2p.net.errors import LinkError
from casino_p2p.net.frames import Frame
from casino_p2p.net.link import Link
from casino_p2p.peer import endings, next_game, offers, reopening
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.feed import Feed
from casino_p2p.peer.game import LiveGame
from casino_p2p.peer.match import Match
from casino_p2p.peer.notes import TOO_MUCH_CHAT, chat_line
from casino_p2p.peer.phase import Agreed, CannotDo, Phase, Step
from casino_p2p.peer.presence import HERE_SECONDS
from casino_p2p.peer.seats import ProgramPlays, check_seated
from casino_p2p.peer.sync import WATCHED_GAME_SECONDS, Sync, entry_in
from casino_p2p.record.setup import Plan

ASTRAY = (
    "{} has gone on to a game that was called off, and has not come back from it; the first "
    "release of casino cannot. You can carry on without them, or all start a new game."
)
CALLED_OFF_WITHOUT_US = "The others have called the game off, without you. It counts for nobody."
RELAYED = (
    "You have no link of your own to {0}, only one through {1}, whose machine could be holding "
    "back what {0} sends."
)


class InGame(Phase):
    """A phase with a game."""

    match: Match

    def __init__(self, context: PeerContext, game: LiveGame) -> None:
        self._context, self._links = context, context.links
        self.game, self.match = game, game.match
        self._sync = Sync(context, game)
        self._said_here = trio.current_time()
        self._notices: set[str] = set()
        #: The neighbours whose last `have` was empty, as a host's is in its lobby.
        self._gameless: set[bytes] = set()

    def _keep_up(self) -> None:
        """The part of a review that both phases need."""
        game, now = self.game, trio.current_time()
        if game.before and self.match.committed:
            game.before = None
            self._meet_neighbours()
        self._review_presence()
        for feed in self._links.waiting.ready():
            self._links.turn_away(feed, "started")
        if now - self._said_here >= HERE_SECONDS:
            self._said_here = now
            self._sync.say_here()
        offers.withdraw_lapsed(self._context, game)
        standing = self._offered()
        for offer in (offer for offer in standing if offer not in game.told_offers):
            game.announce(offer)
        game.told_offers = standing

    def _next_game(self) -> Agreed | None:
        match = offers.agreed_game(self._context, self.game)
        return Agreed(match) if match else None

    def _meet_neighbours(self) -> None:
        for feed in list(self._links.waiting.parties):
            if feed.link.open and feed.link.key in self.game.others:  # it linked again just now
                self._links.let_in(feed)
        for feed in list(self._links.feeds):
            if feed.link.role == "seat" and (refusal := self.refusal(feed.link.key)):
                self._links.turn_away(feed, refusal)
            else:
                self._sync.align(feed)

    def _review_presence(self) -> None:
        game = self.game
        astray = {feed.link.key for feed in self._links.feeds if feed.game in game.called_off}
        for key, other in game.others.items() if game.seats else ():
            if other.changes(self._context.net.linked(key) and key not in astray):
                for seat in () if self._sync.quiet else self.match.seats_of(key):
                    game.announce(LinkChanged(seat, other.up))
            if key in astray and other.seconds_down > HERE_SECONDS:
                self._notify_once(ASTRAY.format(endings.players_at(game, [key])))

    def _notify_once(self, text: str) -> None:
        if text not in self._notices:
            self._notices.add(text)
            self._context.emit(Notice(text))

    def _offered(self) -> tuple[Offered, ...]:
        standing = next_game.standing(self.game).items()
        return tuple(Offered(seat, offer.plan.without, offer.plan.bots) for seat, offer in standing)

    def _status(self, allowed: list[str], next_game_due: bool) -> Status:
        """With chat, and with each way to a next game that is open, if it is time for one."""
        game, without = self.game, tuple[int, ...]()
        ways: dict[str, Callable[[], Plan]] = {
            "rematch": partial(next_game.rematch_plan, game),
            "carry on": partial(next_game.carry_on_plan, game, False),
            "carry on with bots": partial(next_game.carry_on_plan, game, True),
        }
        for word, plan in ways.items() if next_game_due and game.seats else ():
            with suppress(CannotDo):
                without = plan().without
                allowed.append(word)
        chat = ["say"] if game.others or self._links.watchers else []
        return Status(
            "stopped" if self.match.stopped else "playing",
            endings.absent(game),
            game.told_offers,
            (*chat, *allowed) if game.seats else (),
            without,
            self._links.watchers,
            hinted=game.hinted,
            queue=self._links.waiting.names(),
            outdated=reopening.outdated(self._context, game) if 0 in game.seats else (),
        )

    def _person(self, seat: int | None) -> int:
        """That person's seat; for None the one in turn, or else the first. Raises CannotDo."""
        people, mover = self.game.people, self.match.mover
        if seat is None:
            return mover if mover is not None and mover in people else people[0]
        if seat not in people:
            raise CannotDo("Nobody at this computer has that seat.")
        return seat

    def on_command(self, command: Command | ProgramPlays) -> Step | None:
        game = self.game
        match command:
            case _ if isinstance(command, events.LobbyCommand):
                raise CannotDo("The game has started, so the table can no longer be changed.")
            case _ if not game.people:
                raise CannotDo("You are only watching.")
            case events.Play():
                raise CannotDo("It is not your turn.")
            case events.Nudge():
                raise CannotDo("The game has stopped, so it is nobody's turn.")
            case events.Say(text, seat):
                if not self._sync.post(self._person(seat), "chat", [chat_line(text)]):
                    raise CannotDo(TOO_MUCH_CHAT)
            case events.Rematch():
                offers.offer(self._context, game, next_game.rematch_plan(game))
            case events.CarryOn(bots):
                plan = next_game.carry_on_plan(game, bots)
                offers.offer(self._context, game, plan)
                # The status says this of those who are absent, but not of one who seems idle.
                for idle in set(plan.without) - {each.seat for each in endings.absent(game)}:
                    self._warn_if_relayed(idle)
        return None

    def _warn_if_relayed(self, seat: int) -> None:
        if (relay := endings.through(self.game, seat)) is not None:
            names = self.match.names
            self._context.emit(Notice(RELAYED.format(names([seat]), names([relay]))))

    def save(self) -> None:
        self.game.save()

    def say_goodbye(self) -> None:
        self.game.frozen = True
        self.game.save()
        if self.game.seats:
            self._sync.post(min(self.game.seats), "bye", [])

    def can_delete_journal(self) -> bool:
        return endings.can_delete_journal(self.game)

    def advert(self) -> Advert:
        key, game, private = self._links.key, self.match.game, bool(self._context.journal.code)
        missing = frozenset(
            other for other in self.game.others if not self._context.net.linked(other)
        )
        if not self._links.is_host(key):
            return Advert(key, missing=missing)
        about = game.setup.seats[0].name, game.rules.summary(), game.seats, None
        return Advert(key, False, *about, private, missing, playing=True)

    def is_seated(self, key: bytes) -> bool:
        return key in self.game.others or key in self.game.left_out

    def refusal(self, key: bytes) -> str | None:
        game: LiveGame | None = self.game
        while game and key not in game.others:
            game = game.before
        return None if game else "moved-on" if key in self.game.left_out else "started"

    def allows_watchers(self) -> bool:
        return self.match.game.setup.watchers

    def wants(self, key: bytes) -> bool:
        other = self.game.others.get(key)
        return self._links.watching or bool(other and not (self.match.stopped and other.gone))

    def name_of(self, key: bytes) -> str | None:
        return endings.players_at(self.game, [key]) if key in self.game.others else None

    def link_ended(self, link: Link) -> Step | None:
        other = self.game.others.get(link.key)
        if other and link.role == "seat" and not self._context.net.linked(link.key):
            other.heard = None
            self._sync.say_here()
        return self.turned_away(link.key, link.goodbye) if link.goodbye and link.dialled else None

    def turned_away(self, key: bytes, error: LinkError) -> Step | None:
        others = self.game.others
        if error.cause != "moved-on" or key not in others:
            return None
        others[key].moved_on = True
        # One seat's word is not enough to make us leave the others.
        in_reach = any(other.up and not other.moved_on for other in others.values())
        if in_reach and self.game.seats:
            return None
        game = self.game
        # One who speaks from a lobby has not carried this game on.
        from_a_lobby = game.notes.reopened is not None or key in self._gameless
        if game.seats and reopening.was_called_off(game):
            game.fate = "called off"
        elif game.seats and not (self.match.winners or from_a_lobby):
            game.fate = "left out"
        return LeftOut(CALLED_OFF_WITHOUT_US if game.fate == "called off" else str(error))

    async def on_frame(self, feed: Feed, frame: Frame) -> Step | None:
        if self.game.frozen:
            return None
        if frame[0] == "have":
            (self._gameless.discard if feed.theirs else self._gameless.add)(feed.link.key)
            self._sync.align(feed)
        elif frame[0] == "note":
            undecided = not self.match.winners
            self._sync.on_note(feed, frame)
            if undecided and self.match.winners:  # an earlier offer must not undo a forfeit
                offers.withdraw(self._context, self.game, keep=None)
        elif frame[0] == "entry":
            entry = entry_in(frame)
            if entry.opens_a_game and entry.hash != self.match.game.id:
                return await self._consider(Match(entry))
            await self._sync.on_entry(feed, entry)
        return None

    async def _consider(self, match: Match) -> Agreed | None:
        """A setup other than our game's. Raises BadSetup."""
        game = self.game
        if self._links.watching:
            await trio.sleep(WATCHED_GAME_SECONDS)
            if not (self.match.stopped or match.game.setup.follows):
                warning = "The host has set up another game in the middle of this one."
                self._context.emit(Notice(warning))
        elif next_game.withdrawn_from(game, match):
            game.called_off.append(match.game.id)
            return None
        else:
            check_seated(match.game.setup, self._context.journal.seeds, self._links.key)
            next_game.check_next(game, match)
        return Agreed(match)
