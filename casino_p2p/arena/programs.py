"""An outside program in the arena: it is told what a table would tell its seat."""

import hashlib
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import trio

from casino_p2p import events
from casino_p2p.arena.players import Player
from casino_p2p.rules import Move, Over, View
from casino_p2p.ui.program import Program, kill_program


class NoMove(Exception):
    """A program has crashed, is late or gives no legal move. The message says which."""


class ProgramSeat:
    def __init__(self, player: Player, seed: str) -> None:
        self._program = Program(player.command(seed), player.name.removeprefix("exec:"))
        self._events, self._unread = trio.open_memory_channel[events.Event](math.inf)
        self._answer, self._answers = trio.open_memory_channel[events.Command | NoMove](math.inf)
        self._moves = hashlib.sha256()

    async def run(self, pid_folder: Path) -> None:
        """Until `close`. Meanwhile `pid_folder` has a file that is named after the process."""
        try:
            async with self._program.started() as process:
                pid_file = pid_folder / str(process.pid)
                pid_file.touch()
                try:
                    await self._program.play(process, self._unread, self._answer.send_nowait)
                except events.TableError as error:
                    self._answer.send_nowait(NoMove(error))
            pid_file.unlink()
        except events.TableError as error:  # it could not be started
            self._answer.send_nowait(NoMove(error))

    def send(self, news: Iterable[events.Event]) -> None:
        for event in news:
            self._events.send_nowait(event)

    def close(self) -> None:
        self._events.close()

    async def choose(self, view: View, seconds: float) -> Move:
        """Raises NoMove."""
        self.send([events.MyTurn(view)])
        with trio.move_on_after(seconds):
            answer = await self._answers.receive()
            if isinstance(answer, NoMove):
                raise answer
            assert isinstance(answer, events.Play)
            return answer.move
        raise NoMove(
            f"{self._program.title} did not move within {seconds:g} s. "
            "It may have forgotten to flush, or need a longer --move-time."
        )

    def observe(self, before: View, move: Move, after: View) -> None:
        """Any seat has moved, and any cards due have been dealt."""
        self._moves.update(f"{move}\n".encode())
        self.send(news(before, move, after, self._moves.hexdigest()))


def kill_programs(pid_folder: Path) -> None:
    """Kill the programs that `ProgramSeat.run` has not ended, because its process was killed."""
    for pid_file in pid_folder.iterdir():
        kill_program(int(pid_file.name))


def opening(view: View, game: int) -> Iterator[events.Event]:
    """What a seat is told before the first move of the game with this number."""
    position, seat = view.position, view.seat
    players = tuple(events.Player(_name(each), True, 0) for each in range(position.seats))
    # There is no record here to take an id and a table number from. The seed would give the cards.
    game_id = hashlib.sha256(f"arena {game}".encode()).hexdigest()
    yield events.Started(seat, players, position.rules, game_id, False, position.scores, None)
    yield events.Seated(seat, players, position.rules, "000000")
    yield from _new_deal(view)


def news(before: View, move: Move, after: View, head: str) -> Iterator[events.Event]:
    """What a seat is told of a move that changed its view, and of any cards dealt after it."""
    mover, moved, now = before.position.mover(), before.position.play(move), after.position
    kept = tuple(card for card in before.hand if card != move.card)
    yield replace(events.Moved.of(before.position, move, moved), hand=kept)
    ended = now.result is not before.position.result
    if ended and now.result:
        yield events.DealEnded(now.result)
    if isinstance(now.due, Over):
        winners = now.due.winners
        ranked = sorted(range(now.seats), key=lambda seat: seat not in winners)
        tally = tuple(events.Tally(_name(seat), 1, int(seat in winners)) for seat in ranked)
        yield events.GameEnded(now.scores, winners, head, tally=tally)
    elif ended:
        yield from _new_deal(after)
    elif now.stock < moved.stock and now.rules.draw:
        drawn = after.hand[-1] if mover == after.seat else None
        yield events.Drew(mover, now, drawn, after.hand)
    elif now.stock < moved.stock:
        yield events.Round(now, False, after.hand)


def _new_deal(view: View) -> Iterator[events.Event]:
    for seat in range(view.position.seats):
        yield events.Shuffled(view.position.deal, seat)
    yield events.Round(view.position, True, view.hand)


def _name(seat: int) -> str:
    return f"Seat {seat}"
