"""Writes the entries that this process's seats owe, and asks for their moves."""

import hmac
import random
from functools import partial

import trio

from casino_p2p.bots import choose
from casino_p2p.events import Emit, MyTurn, Notice, Refused
from casino_p2p.messages import message, message_of
from casino_p2p.peer.context import PeerContext
from casino_p2p.peer.game.live_game import LiveGame
from casino_p2p.peer.game.own_shuffle import make_checked_shuffle, make_early_shuffle
from casino_p2p.peer.game.recovery import reconstruct_entries
from casino_p2p.peer.game.seats import EXEC_PREFIX, LocalSeat, ProgramPlays, Programs
from casino_p2p.record.entry import Entry
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.shuffling import VerifiedShuffle
from casino_p2p.rules import IllegalMove, Move

DAMAGE_WARNING = message(
    "This saved game was damaged, so a move of yours may be missing from it. If you remember "
    "making this move already, make the same one: two different ones count as cheating."
)
BEYOND_REPAIR = message(
    "This saved game was damaged, and nobody who is here has the part that was lost. Playing on "
    "could give your cards away, so you cannot move. You can wait for a player who has that part, "
    "or resign."
)


def may_sign(game: LiveGame) -> LocalSeat | None:
    """Return the seat of ours that owes an entry, if it is safe for it to write a new one."""
    owed = game.match.referee.owed
    if owed is None or game.match.stopped or game.orphan_entries or not game.caught_up:
        return None
    return game.seats.get(owed.seat)


class Signer:
    """The one task that signs entries."""

    def __init__(self, context: PeerContext, game: LiveGame) -> None:
        self._context = context
        self._game = game
        self._match = game.match
        #: The turn that a person or program has been asked about, and the answer.
        self._asked: Referee | None = None
        self._answer: Move | None = None
        #: The head at which we last tried to reconstruct what a damaged journal lost.
        self._tried: Referee | None = None
        #: When we found that nobody can fill the gap.
        self.stuck_since: float | None = None
        #: The people whose last move a damaged journal may have lost.
        self._unsure = set(game.people)
        #: Our next shuffle, unsigned, made while the one before it was being judged.
        self._early: VerifiedShuffle | None = None
        self._wakeup = trio.Event()

    def wake(self) -> None:
        """Make the task look for something to sign."""
        self._wakeup.set()

    async def run(self, scope: trio.CancelScope) -> None:
        """Sign whatever becomes due, until the scope is cancelled."""
        with scope:
            await trio.lowlevel.checkpoint_if_cancelled()
            while True:
                self._wakeup = trio.Event()
                head = self._match.referee
                if self._game.orphan_entries:
                    await self._repair()
                elif seat := may_sign(self._game):
                    await self._sign(seat)
                elif theirs := self._game.take_shuffle_before_ours():
                    await self._shuffle_early(theirs)
                if self._match.referee is not head:
                    self._context.reevaluate()
                await self._wakeup.wait()

    async def _repair(self) -> None:
        """Try to fill the gap before the orphan entries, and tell the user if nobody can."""
        game = self._game
        await game.adopt_orphans()
        referee, all_reported = self._match.referee, game.caught_up
        if game.orphan_entries and self._tried is not referee:
            following = min(game.orphan_entries, key=lambda entry: entry.number)
            work = partial(reconstruct_entries, referee, game.seats, following)
            lost = await self._context.world.compute(work)
            self._tried = referee
            for entry in lost:
                await game.receive(entry)
        stuck = game.orphan_entries and all_reported and self._match.referee is referee
        if stuck and self.stuck_since is None:
            self.stuck_since = trio.current_time()
            self._context.emit(Notice(BEYOND_REPAIR))

    async def _shuffle_early(self, theirs: Entry) -> None:
        holder = self._game.seats[theirs.seat + 1].holder
        work = partial(make_early_shuffle, holder, self._match.referee, theirs)
        self._early = await self._context.world.compute(work)

    async def _shuffle(self, seat: LocalSeat, referee: Referee) -> None:
        ours, inputs = self._early, referee.shuffle_inputs(seat.number)
        if ours is None or ours.inputs != inputs:
            work = partial(make_checked_shuffle, seat.holder, inputs)
            ours = await self._context.world.compute(work)
        sign = partial(seat.holder.sign, referee, "shuffle", ours.payload)
        await self._game.add_own(referee, sign, ours)

    async def _sign(self, seat: LocalSeat) -> None:
        referee, journal = self._match.referee, self._context.journal
        move = None
        if referee.owed and referee.owed.kind == "shuffle":
            await self._shuffle(seat, referee)
            return
        if referee.owed and referee.owed.kind == "move":
            move = await self._choose(seat, referee)
            if move is None:
                return
        await self._game.add_own(referee, partial(seat.holder.write, referee, move))
        if move and seat.is_person and journal.damaged and self._match.referee is not referee:
            self._unsure.discard(seat.number)
            if not self._unsure:
                journal.write(["damaged", 0])

    async def _choose(self, seat: LocalSeat, referee: Referee) -> Move | None:
        """Return the seat's move, or None if a person or a program has yet to choose it."""
        context, view = self._context, seat.holder.view(referee)
        if self._asked is not referee:
            self._asked = referee
            self._answer = None
            if context.journal.damaged and (seat.is_person or seat.bot.startswith(EXEC_PREFIX)):
                context.emit(Notice(DAMAGE_WARNING))
            emit = context.programs.emitter_for(seat) if seat.bot else context.emit
            if emit:
                emit(MyTurn(view))
        if not seat.bot or seat.bot.startswith(EXEC_PREFIX):
            return self._answer
        # The seed and the record fix the choice, so a bot that is asked twice gives one answer.
        rng = random.Random(hmac.digest(seat.holder.coins, b"bot" + referee.head, "sha256"))
        think = context.settings.think
        return await context.world.compute(partial(choose, view, seat.bot, rng, think))

    def _being_asked(self) -> LocalSeat | None:
        unanswered = self._match.referee is self._asked and not self._answer
        return may_sign(self._game) if unanswered else None

    @property
    def answer_in_flight(self) -> bool:
        """Whether a program has yet to answer its turn, or an answer has yet to be signed."""
        seat = may_sign(self._game) if self._match.referee is self._asked else None
        return seat is not None and (self._answer is not None or seat.bot.startswith(EXEC_PREFIX))

    def play(self, move: Move) -> None:
        """Take the user's move, or refuse it."""
        seat = self._being_asked()
        if seat is None or seat.bot:
            self._context.emit(Refused(message("It is not your turn.")))
        else:
            self._answer_with(seat, move, self._context.emit)

    def program_plays(self, play: ProgramPlays) -> None:
        """Take a program's move. It is ignored unless it is that program's turn."""
        seat = self._being_asked()
        emit = self._context.programs.emitter_for(seat) if seat else None
        if seat and emit and Programs.name_of(seat) == play.name:
            self._answer_with(seat, play.move, emit)

    def remind(self) -> None:
        """Ask the user again, if a move is due."""
        seat = self._being_asked()
        if seat and not seat.bot:
            self._context.emit(MyTurn(seat.holder.view(self._match.referee)))

    def _answer_with(self, seat: LocalSeat, move: Move, emit: Emit) -> None:
        view = seat.holder.view(self._match.referee)
        try:
            view.check(move)
        except IllegalMove as error:
            emit(Refused(message_of(error), of_move=True))
            emit(MyTurn(view))
        else:
            self._answer = move
