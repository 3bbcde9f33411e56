"""Games between two kinds of player, in sets that share their cards."""

import random
import time
from dataclasses import dataclass
from pathlib import Path

import trio

from casino_p2p import bots
from casino_p2p.arena.players import Player
from casino_p2p.arena.programs import NoMove, ProgramSeat, opening
from casino_p2p.rules import LocalGame, Over, Rules, cards_text, table_text

# The two players, as `Game.seconds` and the report order them.
ROLES = ("challenger", "opponent")


@dataclass(frozen=True)
class Forfeit:
    """Where a program failed to move, and why."""

    player: str
    """One of ROLES."""
    game: int
    """Counted from 1 through the whole run."""
    deal: int
    seat: int
    hand: str
    table: str
    cause: str


@dataclass(frozen=True)
class Game:
    """How one game went for the challenger. A forfeited game has no deals and no lead."""

    won: bool
    deals: int
    lead: float
    """Its points over all deals, less the mean of the other sides'."""
    seconds: tuple[list[float], list[float]]
    """Each of its moves, and of the opponent's: CPU time, but for a program the time waited."""
    forfeit: Forfeit | None = None


@dataclass(frozen=True)
class Match:
    """Raises BadRules if it cannot be played."""

    challenger: Player
    opponent: Player
    rules: Rules
    seats: int
    seed: int
    move_time: float = 60

    def __post_init__(self) -> None:
        self.rules.check_seats(self.seats)

    @property
    def sides(self) -> int:
        return 2 if self.rules.teams else self.seats

    @property
    def players(self) -> tuple[Player, Player]:
        return self.challenger, self.opponent

    def play_set(self, number: int, pid_folder: Path) -> list[Game]:
        """The same shuffles, with the challenger on each side in turn."""
        return [_Table(self, number, side).play(pid_folder) for side in range(self.sides)]


class _Table:
    """One game of a set, with the challenger on `side`."""

    def __init__(self, match: Match, set_number: int, side: int) -> None:
        self._match, self._side = match, side
        self._number = set_number * match.sides + side + 1
        cards = random.Random(f"cards {match.seed} {set_number}")
        self._game = LocalGame(match.rules, match.seats, cards)
        seats = range(match.seats)
        self._roles = [int(self._game.position.side(seat) != side) for seat in seats]
        self._players = [match.players[role] for role in self._roles]
        self._seeds = [f"bot {match.seed} {set_number} {side} {seat}" for seat in seats]
        self._rngs = [random.Random(seed) for seed in self._seeds]
        self._programs: dict[int, ProgramSeat] = {}
        self._seconds: tuple[list[float], list[float]] = [], []

    def play(self, pid_folder: Path) -> Game:
        return trio.run(self._play_with_programs, pid_folder)

    async def _play_with_programs(self, pid_folder: Path) -> Game:
        async with trio.open_nursery() as nursery:
            for seat, player in enumerate(self._players):
                if player.is_program:
                    program = self._programs[seat] = ProgramSeat(player, self._seeds[seat])
                    program.send(opening(self._game.view(seat), self._number))
                    nursery.start_soon(program.run, pid_folder)
            try:
                result = await self._play_out()
            except NoMove as error:
                result = self._forfeited(str(error))
            for program in self._programs.values():
                program.close()
        return result

    async def _play_out(self) -> Game:
        game, side, sides = self._game, self._side, self._match.sides
        deals, lead = 0, 0.0
        while not isinstance(game.position.due, Over):
            await self._take_turn()
            if (result := game.position.result) and result.deal > deals:
                deals, points = result.deal, result.points[:sides]
                lead += points[side] - (sum(points) - points[side]) / (sides - 1)
        return Game(side in game.position.due.winners, deals, lead, self._seconds)

    async def _take_turn(self) -> None:
        game, view = self._game, self._game.view()
        player = self._players[view.seat]
        clock = time.perf_counter if player.is_program else time.process_time
        start = clock()
        if player.is_program:
            move = await self._programs[view.seat].choose(view, self._match.move_time)
        else:
            move = bots.choose(view, player.name, self._rngs[view.seat], player.think)
        self._seconds[self._roles[view.seat]].append(clock() - start)
        before = {seat: game.view(seat) for seat in self._programs}
        game.play(move)
        for seat, program in self._programs.items():
            program.observe(before[seat], move, game.view(seat))

    def _forfeited(self, cause: str) -> Game:
        view = self._game.view()
        role, position = self._roles[view.seat], view.position
        forfeit = Forfeit(
            player=ROLES[role],
            game=self._number,
            deal=position.deal,
            seat=view.seat,
            hand=cards_text(view.hand),
            table=table_text(position.table + position.bundles, me=view.seat),
            cause=cause,
        )
        return Game(forfeit.player == "opponent", 0, 0.0, self._seconds, forfeit)
