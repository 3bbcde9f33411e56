"""The seats played in this process, and who is told what for each: the face, or a program."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import trio

from casino_p2p.events import (
    Command,
    Drew,
    Event,
    Moved,
    Play,
    Round,
    Seated,
    Started,
    TableError,
    Tell,
)
from casino_p2p.peer.world import World
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import Move
from casino_p2p.store.memory import Seed

EXEC = "exec:"


@dataclass(frozen=True)
class LocalSeat:
    number: int
    seed: Seed
    holder: Keyholder
    #: A level or `exec:CMD`; "" when the user chooses the moves.
    bot: str

    @property
    def is_users(self) -> bool:
        return not self.seed.bot

    def as_seen(self, event: Event, referee: Referee) -> Event:
        """The public event with what this seat alone knows."""
        if isinstance(event, Started | Seated):
            return replace(event, seat=self.number)
        if isinstance(event, Round | Drew | Moved):
            event = replace(event, hand=tuple(self.holder.hand(referee).values()))
        if isinstance(event, Drew) and event.seat == self.number:
            return replace(event, card=event.hand[-1])
        return event


class Programs:
    """The `exec:` bots. Each lives as long as the peer, through rematches."""

    def __init__(
        self, world: World, nursery: trio.Nursery, play: Callable[[str, Move], None]
    ) -> None:
        self._world, self._nursery, self._play = world, nursery, play
        self._channels: dict[str, trio.MemorySendChannel[Event]] = {}
        self._ended: list[trio.Event] = []
        self._closed = False

    def tell_for(self, seat: LocalSeat) -> Tell | None:
        if self._closed or not seat.bot.startswith(EXEC):
            return None
        name = self.name_of(seat)
        if name not in self._channels:
            self._channels[name], events = trio.open_memory_channel[Event](math.inf)
            self._ended.append(ended := trio.Event())
            self._nursery.start_soon(self._run, name, seat.bot.removeprefix(EXEC), events, ended)
        return self._channels[name].send_nowait

    @staticmethod
    def name_of(seat: LocalSeat) -> str:
        return "" if seat.is_users else seat.seed.name

    async def _run(
        self, name: str, command: str, events: trio.abc.ReceiveChannel[Event], ended: trio.Event
    ) -> None:
        def ask(wish: Command) -> None:
            if isinstance(wish, Play):
                self._play(name, wish.move)

        if self._world.program is None:
            raise TableError("Bot programs cannot be started here.")
        await self._world.program(command).run(events, ask)
        ended.set()

    async def close(self) -> None:
        self._closed = True
        for channel in self._channels.values():
            channel.close()
        for ended in self._ended:
            await ended.wait()
