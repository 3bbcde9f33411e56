"""The game in this process: entries are judged, journalled, told and answered, in that order."""

import hmac
import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import trio

from casino_p2p.bots import choose
from casino_p2p.events import (
    Cheated,
    DealEnded,
    Event,
    GameEnded,
    Left,
    MyTurn,
    Notice,
    Refused,
    Seated,
    Tell,
    printable,
)
from casino_p2p.peer.match import Accepted, Match
from casino_p2p.peer.seats import EXEC, LocalSeat, Programs
from casino_p2p.peer.world import Settings, World
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.referee.faults import BadSetup, Cheat, LinkFault
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import IllegalMove, Move
from casino_p2p.store.memory import Memory, Seed
from casino_p2p.store.shelf import Summary

DAMAGE_WARNING = (
    "This game's journal was damaged, so your moves were fetched from the other players. If you "
    "remember making this move already, make the same one: two different ones count as cheating."
)


class Sitting:
    def __init__(
        self,
        world: World,
        settings: Settings,
        memory: Memory,
        tell: Tell,
        nursery: trio.Nursery,
        changed: Callable[[], None],
    ) -> None:
        self._world, self._settings, self._memory = world, settings, memory
        self._tell, self._changed = tell, changed
        self.programs = Programs(world, nursery, self._program_plays)
        self.match: Match | None = None
        self.seats: dict[int, LocalSeat] = {}
        self.record_path = ""
        #: False after a resume, until we know that no other seat has more of the record.
        self.caught_up = True
        self._past = False
        self._untold: list[tuple[Tell, Event]] = []
        self._told_end = False
        self._judging = trio.Lock()
        self._news = trio.Event()
        #: The turn that a person or program has been asked about, and the answer.
        self._asked: Referee | None = None
        self._answer: Move | None = None
        #: Our own entries from beyond a gap in a damaged journal, by predecessor.
        self._stranded: dict[bytes, Entry] = {}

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

    def begin(self, match: Match) -> None:
        """Take up a game that has been agreed to."""
        old, seats = self.match, self.seats_in(match)
        if old is not None:
            try:
                match.check_follows(old)
                match.earlier = old.items()
            except BadSetup:
                pass  # a rematch, or we missed the old game's end: the record starts anew
            if not self._past:
                self.save("carried on" if match.game.setup.follows else None)
                if not match.game.setup.follows:
                    self._memory.forget_game(keep=[seat.seed for seat in seats.values()])
        if not self._past:
            self._memory.write(match.entries[0].as_item(), sync=True)
        self.match, self.seats, self._told_end, self._untold = match, seats, False, []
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
                elif self.match is None:
                    self._stranded[item.previous] = item
                else:
                    await self.receive(item)
            except (LinkFault, BadSetup):
                if isinstance(item, Entry) and kind == "entry":
                    self._stranded[item.previous] = item
        self._past = False
        self.save()

    def tell_the_past(self) -> None:
        """Apart from `replay`, so that a host's first word is where it listens."""
        told, self._untold = self._untold, []
        for tell, event in told:
            tell(event)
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
        if match and match.winners and not self._told_end and not self._past:
            self._told_end = True
            scores, head = match.referee.position.scores, match.referee.head.hex()
            self.announce(GameEnded(scores, match.winners, head, forfeit=not match.played_out))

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
        """Tell the face and the programs, each with its own seat's cards only."""
        assert self.match is not None
        told = [(self._tell, event)] if self.users_seat is None else []
        for seat in self.seats.values():
            for tell in (self._tell if seat.is_users else None, self.programs.tell_for(seat)):
                if tell:
                    told.append((tell, seat.as_seen(event, self.match.referee)))
        for tell, seen in told:
            if self._past:
                # `seated` comes first on resuming, as on any other day.
                self._untold.append((tell, replace(seen, past=not isinstance(seen, Seated))))
            else:
                tell(seen)

    def _touch(self) -> None:
        self._news.set()
        if not self._past:
            self._changed()

    def wake(self) -> None:
        self._news.set()

    def play(self, move: Move) -> None:
        """The user's move."""
        seat = self._seat_to_sign()
        if seat is None or seat.bot or not self._answer_with(seat, move, self._tell):
            self._tell(Refused("It is not your turn."))

    def _program_plays(self, name: str, move: Move) -> None:
        seat = self._seat_to_sign()
        if seat and Programs.name_of(seat) == name and (tell := self.programs.tell_for(seat)):
            self._answer_with(seat, move, tell)

    def _answer_with(self, seat: LocalSeat, move: Move, tell: Tell) -> bool:
        assert self.match is not None
        if self._asked is not self.match.referee or self._answer is not None:
            return False
        view = seat.holder.view(self._asked)
        try:
            view.check(move)
        except IllegalMove as error:
            tell(Refused(str(error)))
            tell(MyTurn(view))
        else:
            self._answer = move
            self.wake()
        return True

    def _seat_to_sign(self) -> LocalSeat | None:
        if self.match is None or self.match.stopped or not self.caught_up:
            return None
        owed = self.match.referee.owed
        return self.seats.get(owed.seat) if owed else None

    async def sign_what_is_owed(self) -> None:
        while True:
            self._news = news = trio.Event()
            seat = self._seat_to_sign()
            if seat is None or not await self._sign(seat):
                await news.wait()

    async def _sign(self, seat: LocalSeat) -> bool:
        """False if a person or a program has yet to choose."""
        match = self.match
        assert match is not None
        referee, move = match.referee, None
        entry = self._stranded.pop(referee.head, None)
        if entry is None and referee.owed and referee.owed.kind == "move":
            move = await self._choose(seat, referee)
            if move is None:
                return False
        async with self._judging:
            write = partial(_write_and_judge, seat.holder, referee, move, entry)
            entry, accepted = await self._world.compute(write)
            if self.match is match and match.referee is referee and not match.stopped:
                self._extend(match, entry, accepted)
        return True

    async def _choose(self, seat: LocalSeat, referee: Referee) -> Move | None:
        view = seat.holder.view(referee)
        if self._asked is not referee:
            self._asked, self._answer = referee, None
            if self._memory.damaged:
                self._memory.write(["damaged", 0])
                self._tell(Notice(DAMAGE_WARNING))
            if tell := self.programs.tell_for(seat) if seat.bot else self._tell:
                tell(MyTurn(view))
        if not seat.bot or seat.bot.startswith(EXEC):
            return self._answer
        # Fixed by seed and record, so a bot asked twice about one turn gives one answer.
        rng = random.Random(hmac.digest(seat.holder.coins, b"bot" + referee.head, "sha256"))
        return await self._world.compute(partial(choose, view, seat.bot, rng, self._settings.think))


def _write_and_judge(
    holder: Keyholder, referee: Referee, move: Move | None, written: Entry | None
) -> tuple[Entry, Accepted]:
    """Our own entries face the referee too, so a fault of ours is never sent."""
    entry = written or holder.write(referee, move)
    return entry, Accepted(*referee.accept(entry))
