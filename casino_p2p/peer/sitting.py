"""The game in this process: entries are judged, journalled and told, in that order."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

import trio

from casino_p2p.events import Cheated, DealEnded, Event, GameEnded, Left, printable
from casino_p2p.peer.audience import Audience
from casino_p2p.peer.match import Accepted, Match
from casino_p2p.peer.seats import LocalSeat
from casino_p2p.peer.world import Settings, World
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import BadSetup, Cheat, LinkFault
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.store.memory import Memory, Seed
from casino_p2p.store.shelf import Summary


class Sitting:
    def __init__(
        self,
        world: World,
        settings: Settings,
        memory: Memory,
        audience: Audience,
        changed: Callable[[], None],
    ) -> None:
        self._world, self._settings, self._memory = world, settings, memory
        self._audience, self._changed = audience, changed
        self.match: Match | None = None
        self.seats: dict[int, LocalSeat] = {}
        self.record_path = ""
        #: False after a resume, until we know that no other seat has more of the record.
        self.caught_up = True
        #: Entries from beyond a gap in a damaged journal, by predecessor.
        self.stranded: dict[bytes, Entry] = {}
        #: Set when a seat here may have something to sign.
        self.news = trio.Event()
        self._past = False
        self._told_end: GameEnded | None = None
        self._judging = trio.Lock()

    @property
    def users_seat(self) -> int | None:
        return next((seat.number for seat in self.seats.values() if seat.is_users), None)

    def spare_seeds(self) -> list[Seed]:
        """Those drawn for a game that has not been set up."""
        seated = [seat.seed for seat in self.seats.values()]
        last = max(map(self._memory.seeds.index, set(seated) & {*self._memory.seeds}), default=-1)
        return self._memory.seeds[last + 1 :]

    def seats_in(self, match: Match) -> dict[int, LocalSeat]:
        seats = {}
        for seed in self.spare_seeds():
            holder = Keyholder(seed.secret)
            if (number := holder.seat_in(match.game.setup)) is not None:
                bot = seed.bot or self._settings.auto or ""
                seats[number] = LocalSeat(number, seed, holder, bot)
        return dict(sorted(seats.items()))

    def begin(self, match: Match, offers: Iterable[Note] = ()) -> None:
        """Take up a game that has been agreed to; a rematch, by these offers."""
        old, seats, follows = self.match, self.seats_in(match), match.game.setup.follows
        if old is not None:
            with suppress(BadSetup):  # a rematch, or we missed the old game's end
                match.follow_on(old)
            self.save("carried on" if follows else None)
        setup = match.entries[0].as_item()
        if old is not None and not follows and not self._past:
            seeds = [seat.seed for seat in seats.values()]
            self._memory.start_over(seeds, *(offer.as_item() for offer in offers), setup)
        elif not self._past:
            self._memory.write(setup, sync=True)
        self.match, self.seats, self._told_end = match, seats, None
        self._audience.drop_the_past()
        self.save()
        self.announce(match.game.started())

    async def replay(self) -> None:
        """The journal goes through the same referee as everything else."""
        self._past = True
        for kind, item in self._memory.history:
            try:
                if isinstance(item, Note):
                    if self.match and (item.kind, item.game) == ("resign", self.match.game.id):
                        self.resign(item)
                elif item.opens_a_game:
                    self.begin(Match(item))
                elif self.match:
                    await self.receive(item)
                elif kind == "entry":
                    self.stranded[item.previous] = item
            except (LinkFault, BadSetup):
                if isinstance(item, Entry) and kind == "entry":
                    self.stranded[item.previous] = item
        self._past = False
        if self.stranded and not self._memory.damaged and self._has_a_gap():
            self._memory.write(["damaged", 1])
        self.save()

    def _has_a_gap(self) -> bool:
        known = self.match.numbers if self.match else {}
        return any(entry.hash not in known for entry in self.stranded.values())

    def tell_the_past(self) -> None:
        self._audience.tell_the_past()
        if self.match:
            if self.match.cheat:
                self._tell_cheat(self.match.cheat)
            self._tell_end()

    async def receive(self, entry: Entry, taken: Callable[[], None] = lambda: None) -> None:
        """`taken` is called before any link can send the entry on. Raises LinkFault."""
        match = self.match
        assert match is not None
        if entry.hash in match.numbers:
            return
        async with self._judging:
            verdict = await self._world.compute(partial(match.judge, entry))
            if match is not self.match or verdict is None:
                return
            if isinstance(verdict, Cheat):
                self._stop(match, entry, verdict)
            else:
                self._extend(match, entry, verdict)
                taken()

    async def add_own(self, referee: Referee, write: Callable[[], Entry]) -> None:
        """Our own entries face the referee too, so a fault of ours is never sent."""

        def write_and_judge() -> tuple[Entry, Accepted]:
            entry = write()
            return entry, Accepted(*referee.accept(entry))

        async with self._judging:
            entry, accepted = await self._world.compute(write_and_judge)
            if self.match and self.match.referee is referee and not self.match.stopped:
                self._extend(self.match, entry, accepted)

    def _extend(self, match: Match, entry: Entry, accepted: Accepted) -> None:
        if not self._past:
            # Links send only what is in the match, so ours is on the disk before anyone sees it.
            last = accepted.referee.owed is None
            self._memory.write(entry.as_item(), sync=entry.seat in self.seats or last)
        match.extend(entry, accepted)
        for event in accepted.events:
            if isinstance(event, DealEnded):
                self.save()
            if not isinstance(event, GameEnded):
                self.announce(event)
        self._tell_end()
        self._touch()

    def _stop(self, match: Match, entry: Entry, cheat: Cheat) -> None:
        if not self._past:
            self._memory.write(["fault", entry.body, entry.signature], sync=True)
        match.fault, match.cheat = entry, cheat
        if not self._past:
            self.save()
            self._tell_cheat(cheat)
        self._touch()

    def resign(self, note: Note) -> None:
        match = self.match
        assert match is not None
        if note.seat in match.resignations or match.played_out:
            return
        if not self._past:
            self._memory.write(note.as_item(), sync=True)
        match.resignations[note.seat] = note
        self.save()
        self.announce(Left(note.seat, resigned=True))
        self._tell_end()
        self._touch()

    def _tell_cheat(self, cheat: Cheat) -> None:
        self.announce(Cheated(cheat.seat, cheat.rule, printable(cheat.reason), self.record_path))

    def _tell_end(self) -> None:
        """Never as a past event: on resuming, the end is still the news."""
        match = self.match
        if match is None or not match.winners or self._past:
            return
        # A last move that crossed a resignation on its way decides the game after all.
        if self._told_end is None or (self._told_end.forfeit and match.played_out):
            scores, head = match.referee.position.scores, match.referee.head.hex()
            self._told_end = GameEnded(scores, match.winners, head, forfeit=not match.played_out)
            self.announce(self._told_end)

    def save(self, state: str | None = None) -> None:
        match = self.match
        if match is None or self._past:
            return
        ended = "finished" if match.played_out else "resigned" if match.resignations else None
        summary = Summary(
            game=match.game.id.hex(),
            seat=self.users_seat,
            names=[player.name for player in match.game.players],
            scores=match.referee.position.scores,
            rules=match.game.rules.summary(),
            state=state or ("cheat" if match.cheat else ended or "unfinished"),
        )
        self.record_path = self._world.save(summary, match.items())

    def announce(self, event: Event) -> None:
        assert self.match is not None
        self._audience.announce(event, self.seats.values(), self.match.referee, self._past)

    def _touch(self) -> None:
        self.wake()
        if not self._past:
            self._changed()

    def wake(self) -> None:
        self.news.set()
