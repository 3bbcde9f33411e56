"""A trial in which one honest player's files are badly damaged, or put back from a backup."""

import trio

from casino_p2p.events import GameEnded, Lobby
from casino_p2p.store import journal
from tests.peer.simulation.trial import Trial

#: Longer than any frame is delayed, as no folder is restored in a moment.
REPAIR_SECONDS = 61


class LostFiles(Trial):
    def __init__(self, room, story, seats):
        super().__init__(room, story, seats)
        self.victim = self.rng.choice(self.players)
        self.backups = []
        self.repairing = False
        room.witness.is_held = self._is_held

    def _is_held(self, entry):
        """An entry that reached nobody, and that its author has lost, was never signed."""
        line = journal.frame([entry.as_item()])
        return any(line in (m.disk.data or b"") for m in self.players if m is not self.victim)

    def brew_storm(self):
        super().brew_storm()
        self.room.nursery.start_soon(self._accidents)

    def _wants_to_come(self, machine):
        return super()._wants_to_come(machine) and not (machine is self.victim and self.repairing)

    def _is_playing(self):
        victim = self.victim
        over = any(about.state == "finished" for about, _ in victim.shelf.values())
        return victim.disk.data and victim.shelf and not (over or victim.told(GameEnded))

    async def _accidents(self):
        victim = self.victim
        while await self._still_stormy_after(self.rng.expovariate(1 / 0.6)):
            # A host that is put back to its lobby has no table for its guests to return to.
            seated = victim is not self.host and victim.told(Lobby) and victim.disk.data
            if self._is_playing() or (seated and not victim.shelf):
                self.backups.append(victim.back_up())
            if victim.running and self._is_playing() and self.rng.random() < 0.2:
                self.repairing = True
                victim.cut_power()
                await trio.sleep(REPAIR_SECONDS)
                self._restore() if self.story == "restored" else self._damage()
                self.repairing = False

    def _restore(self):
        self.happened["restored folders"] += 1
        self.victim.restore(self.rng.choice([self.rng.choice(self.backups), *self.backups[-2:]]))

    def _damage(self):
        """Anywhere after the keys, without which there is no seat to resume."""
        disk, rng = self.victim.disk, self.rng
        if not (entries := disk.entry_lines()):
            return
        self.happened["blocks lost"] += 1
        size, length = len(disk.data), rng.choice([512, 4096, 4096, 65536])
        start = max(entries[0][0], rng.choice([size - length, rng.randrange(size)]))
        if rng.random() < 0.7:
            disk.zero(start, start + length)
        else:
            disk.data = disk.data[:start]
        disk.synced = len(disk.data)
        if disk.shuffles.data and rng.random() < 0.2:
            disk.shuffles.zero(0, length)
