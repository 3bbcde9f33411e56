"""Getting from a lobby to a first game: as its host, as a joiner or as a watcher."""

from collections.abc import Callable, Container
from dataclasses import replace

from casino_p2p.events import Lobby, LobbyCommand, Start, Tell
from casino_p2p.net.frames import Frame
from casino_p2p.peer.feed import Feed
from casino_p2p.peer.lobby import CannotDo, HostLobby, Picture
from casino_p2p.peer.match import Match
from casino_p2p.peer.opening import draw_seed
from casino_p2p.peer.world import World
from casino_p2p.record.setup import Seat, Setup
from casino_p2p.referee.faults import BadSetup
from casino_p2p.referee.game import options_of
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.store.memory import Memory

MAX_STANDING = 8


def own_seat(memory: Memory, link: bytes, auto: bool) -> Seat:
    seed = memory.seeds[0]
    return Seat(seed.name, Keyholder(seed.secret).key.public, link, auto)


def check_first_game(match: Match, dialled: Container[bytes]) -> None:
    """What holds even of a setup that comes on a new link, with no lobby before it."""
    if match.game.setup.follows:
        raise BadSetup("lobby.setup", "opening scores from a game that we never played")
    if match.link_of(0) not in dialled:
        raise BadSetup("lobby.setup", "another host than the one we dialled")


class Hosting:
    def __init__(
        self,
        world: World,
        memory: Memory,
        me: Seat,
        feeds: list[Feed],
        tell: Tell,
        adopt: Callable[[Match], None],
    ) -> None:
        assert memory.terms is not None
        self._world, self._memory, self._me = world, memory, me
        self._feeds, self._tell, self._adopt = feeds, tell, adopt
        self.lobby = HostLobby(memory.terms, me)
        self._told: Picture | None = None

    def link_opened(self, feed: Feed) -> None:
        feed.send_first("lobby", self.lobby.picture.frame())
        links = (other.link for other in self._feeds if other.link.open)
        standing = [
            link
            for link in links
            if link.role == "seat" and self.lobby.picture.seat_of(link.key) is None
        ]
        if len(standing) > MAX_STANDING:
            standing[0].part("busy")

    def link_lost(self, key: bytes) -> None:
        self.lobby.stand_up(key)
        self.publish()

    def hear(self, feed: Feed, frame: Frame) -> None:
        if frame[0] != "sit" or feed.link.role != "seat":
            return
        if refusal := self.lobby.refusal(feed.link.key):
            feed.link.part(refusal)
        else:
            self.lobby.sit(feed.link.key, frame)
            self.publish()

    def obey(self, command: LobbyCommand) -> None:
        """Raises CannotDo."""
        if isinstance(command, Start):
            self.lobby.check_start()
            return self._start()
        self.lobby.change(command)
        self._memory.write(self.lobby.terms().as_item())
        for feed in self._feeds:
            if feed.link.key in self.lobby.removed:
                feed.link.part("removed")
        self.publish()

    def publish(self) -> None:
        """Show everyone any change, and start if the table is as full as was asked."""
        picture = self.lobby.picture
        if picture != self._told:
            self._told = picture
            for feed in self._feeds:
                feed.send_first("lobby", picture.frame())
            if self._memory.role != "play":
                self._tell(picture.event(self._me.link))
        if self.lobby.ready:
            self._start()

    def _start(self) -> None:
        picture, bots, entropy = self.lobby.picture, self.lobby.bots, self._world.entropy
        seats = tuple(
            replace(seat, key=draw_seed(self._memory, entropy, seat.name, bots[seat.name]))
            if seat.name in bots
            else seat
            for seat in picture.seats
        )
        setup = Setup(
            entropy(32), options_of(picture.rules), picture.watchers, picture.hints, seats
        )
        self._adopt(Match(Keyholder(self._memory.seeds[0].secret).set_up(setup)))


class Visiting:
    """A joiner, or with no seat a watcher."""

    def __init__(self, link: bytes, me: Seat | None, tell: Tell) -> None:
        self._link, self._me, self._tell = link, me, tell
        #: What the present link has shown us.
        self._shown: Picture | None = None
        self._told: Lobby | None = None

    @property
    def sees_lobby(self) -> bool:
        return self._shown is not None

    def link_opened(self, feed: Feed) -> None:
        self._shown = None

    def link_lost(self, key: bytes) -> None:
        pass

    def hear(self, feed: Feed, frame: Frame) -> None:
        """Raises BadSetup for rules that we do not know."""
        if frame[0] != "lobby":
            return
        first, self._shown = self._shown is None, Picture.read(frame)
        picture = self._shown
        if self._me and picture.seat_of(self._link) is None:
            # The user sees the table as it will be before our key goes to the host.
            picture = picture.with_seat(self._me)
        if (event := picture.event(self._link)) != self._told:
            self._told = event
            self._tell(event)
        if self._me and first:
            feed.send_first("sit", ["sit", self._me.name, self._me.key, int(self._me.bot)])

    def obey(self, command: LobbyCommand) -> None:
        raise CannotDo("Only the host can do that.")

    def check(self, match: Match, host: bytes) -> None:
        if self._shown is not None:
            self._shown.check(match.game.setup)
            check_first_game(match, [host])
