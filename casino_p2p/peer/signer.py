"""Writing what the seats of this process owe, and asking for their moves."""

import hmac
import random
from functools import partial

import trio

from casino_p2p.bots import choose
from casino_p2p.events import MyTurn, Notice, Refused, Tell
from casino_p2p.peer.audience import Audience
from casino_p2p.peer.seats import EXEC, LocalSeat, Programs
from casino_p2p.peer.sitting import Sitting
from casino_p2p.peer.world import Settings, World
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import IllegalMove, Move
from casino_p2p.store.memory import Memory

DAMAGE_WARNING = (
    "This game's journal was damaged, so a move of yours may be missing from it. If you remember "
    "making this move already, make the same one: two different ones count as cheating."
)


class Signer:
    def __init__(
        self, world: World, settings: Settings, memory: Memory, sitting: Sitting, audience: Audience
    ) -> None:
        self._world, self._settings, self._memory = world, settings, memory
        self._sitting, self._face, self._programs = sitting, audience.face, audience.programs
        #: The turn that a person or program has been asked about, and the answer.
        self._asked: Referee | None = None
        self._answer: Move | None = None

    async def run(self) -> None:
        while True:
            self._sitting.news = news = trio.Event()
            seat = self._owing()
            if seat is None or not await self._sign(seat):
                await news.wait()

    def play(self, move: Move) -> None:
        """The user's move."""
        seat = self._being_asked()
        if seat is None or seat.bot:
            self._face(Refused("It is not your turn."))
        else:
            self._answer_with(seat, move, self._face)

    def program_plays(self, name: str, move: Move) -> None:
        seat = self._being_asked()
        if seat and Programs.name_of(seat) == name and (tell := self._programs.tell_for(seat)):
            self._answer_with(seat, move, tell)

    def remind(self) -> None:
        """Ask the user again, if a move is due."""
        if (seat := self._being_asked()) and not seat.bot and self._asked:
            self._face(MyTurn(seat.holder.view(self._asked)))

    def _owing(self) -> LocalSeat | None:
        match = self._sitting.match
        if match is None or match.stopped or not self._sitting.caught_up:
            return None
        owed = match.referee.owed
        return self._sitting.seats.get(owed.seat) if owed else None

    def _being_asked(self) -> LocalSeat | None:
        match = self._sitting.match
        return (
            self._owing() if match and match.referee is self._asked and not self._answer else None
        )

    def _answer_with(self, seat: LocalSeat, move: Move, tell: Tell) -> None:
        assert self._asked is not None
        view = seat.holder.view(self._asked)
        try:
            view.check(move)
        except IllegalMove as error:
            tell(Refused(str(error)))
            tell(MyTurn(view))
        else:
            self._answer = move
            self._sitting.wake()

    async def _sign(self, seat: LocalSeat) -> bool:
        """False if a person or a program has yet to choose."""
        assert self._sitting.match is not None
        referee, move = self._sitting.match.referee, None
        if written := self._sitting.stranded.pop(referee.head, None):
            await self._sitting.add_own(referee, lambda: written)
            return True
        if referee.owed and referee.owed.kind == "move":
            move = await self._choose(seat, referee)
            if move is None:
                return False
        await self._sitting.add_own(referee, partial(seat.holder.write, referee, move))
        if move and self._memory.damaged:
            self._memory.write(["damaged", 0])
        return True

    async def _choose(self, seat: LocalSeat, referee: Referee) -> Move | None:
        view = seat.holder.view(referee)
        if self._asked is not referee:
            self._asked, self._answer = referee, None
            if self._memory.damaged:
                self._face(Notice(DAMAGE_WARNING))
            if tell := self._programs.tell_for(seat) if seat.bot else self._face:
                tell(MyTurn(view))
        if not seat.bot or seat.bot.startswith(EXEC):
            return self._answer
        # Fixed by seed and record, so a bot asked twice about one turn gives one answer.
        rng = random.Random(hmac.digest(seat.holder.coins, b"bot" + referee.head, "sha256"))
        return await self._world.compute(partial(choose, view, seat.bot, rng, self._settings.think))
