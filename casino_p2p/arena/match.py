"""Games between two kinds of player, in sets that share their cards."""

import random
import signal
from dataclasses import dataclass

import trio

from casino_p2p.arena.players import Player
from casino_p2p.arena.programs import ProgramSeat
from casino_p2p.events import TableError
from casino_p2p.rules import LocalGame, Over, Rules


@dataclass(frozen=True)
class Game:
    """How one game went for the challenger."""

    won: bool
    deals: int
    lead: float
    """Its points over all deals, less the mean of the other sides'."""
    seconds: tuple[list[float], list[float]]
    """CPU time of each of its moves, and of the opponent's. A program's is not known."""


@dataclass(frozen=True)
class Match:
    """Raises BadRules if it cannot be played."""

    challenger: Player
    opponent: Player
    rules: Rules
    seats: int
    seed: int

    def __post_init__(self) -> None:
        self.rules.check_seats(self.seats)

    @property
    def sides(self) -> int:
        return 2 if self.rules.teams else self.seats

    def play_set(self, number: int) -> list[Game]:
        """The same shuffles, with the challenger on each side in turn. Raises TableError."""
        outside = self.challenger.command is not None or self.opponent.command is not None
        play = self._play_until_terminated if outside else self._play
        try:
            return [trio.run(play, number, side) for side in range(self.sides)]
        except ExceptionGroup as group:
            if isinstance(group.exceptions[0], TableError):
                raise group.exceptions[0] from None
            raise

    async def _play_until_terminated(self, number: int, side: int) -> Game:
        """A pool ends its workers by SIGTERM, which must wait until the programs are ended."""
        scope, token, terminated = trio.CancelScope(), trio.lowlevel.current_trio_token(), False

        def put_off(*_: object) -> None:
            nonlocal terminated
            terminated = True
            token.run_sync_soon(scope.cancel)

        usual = signal.signal(signal.SIGTERM, put_off)
        try:
            with scope:
                game = await self._play(number, side)
        finally:
            signal.signal(signal.SIGTERM, usual)
            if terminated:
                signal.raise_signal(signal.SIGTERM)
        return game

    async def _play(self, number: int, side: int) -> Game:
        game = LocalGame(self.rules, self.seats, random.Random(f"cards {self.seed} {number}"))
        seats, deals, lead = range(self.seats), 0, 0.0
        seconds: tuple[list[float], list[float]] = [], []
        opposed = [game.position.side(seat) != side for seat in seats]
        players = [self.opponent if opposed[seat] else self.challenger for seat in seats]
        rngs = [random.Random(f"bot {self.seed} {number} {side} {seat}") for seat in seats]
        async with trio.open_nursery() as nursery:
            labels = [f"Seat {seat}" for seat in seats]
            programs = {
                seat: ProgramSeat(player.command, game.view(seat), labels, nursery)
                for seat, player in enumerate(players)
                if player.command is not None
            }
            while not isinstance(game.position.due, Over):
                view = game.view()
                if view.seat in programs:
                    move = await programs[view.seat].choose(view)
                else:
                    move, spent = players[view.seat].choose(view, rngs[view.seat])
                    seconds[opposed[view.seat]].append(spent)
                before = {seat: game.view(seat) for seat in programs}
                game.play(move)
                for seat, program in programs.items():
                    program.observe(before[seat], move, game.view(seat))
                if (result := game.position.result) and result.deal > deals:
                    deals, points = result.deal, result.points[: self.sides]
                    lead += points[side] - (sum(points) - points[side]) / (self.sides - 1)
        return Game(side in game.position.due.winners, deals, lead, seconds)
