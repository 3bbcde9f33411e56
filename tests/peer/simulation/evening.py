"""A trial of two games with the lobby between them, for which a latecomer waits."""

import math

import trio

from casino_p2p.events import Leave, LeftOut, Lobby, Reopen, SetRules, Start, Started, Status
from casino_p2p.net.addresses import DEFAULT_PORT, Address
from tests.peer.simulation.room import ONE_DEAL, terms
from tests.peer.simulation.trial import Trial, regional_rules
from tests.peer.simulation.witness import require


class Evening(Trial):
    def __init__(self, room):
        super().__init__(room, "evening", 2)
        rng = self.rng
        self.calls_off = rng.random() < 0.5
        room.moves_allowed = 0 if self.calls_off else math.inf
        if rng.random() < 0.3:
            rng.choice(self.players).people.append("Di")
        self.first_players = list(self.players)
        self.terms = terms(self._people(), self._some_rules(), watchers=True)
        self.second_rules = self._some_rules()
        self.late = room.machine("Cy") if rng.random() < 0.5 else None
        self.players += [self.late] if self.late else []
        for machine in self.players:
            machine.settings["queues"] = True
        self.happened = type(self.happened)({"evening": 1, "latecomers": bool(self.late)})

    def _some_rules(self):
        return regional_rules(self.rng) if self.rng.random() < 0.6 else ONE_DEAL

    def _people(self):
        return sum(len(machine.people) for machine in self.players)

    def brew_storm(self):
        super().brew_storm()
        # A reopening is over in a few steps, which the storm's own crashes would seldom hit.
        victim, left = self.rng.choice(self.players), self.rng.randint(1, 25)
        usual = victim.at_step

        def at_step(step):
            nonlocal left
            usual(step)
            left -= bool(self.happened["reopenings asked"])
            if left == 0 and not victim.process.dead:
                left = -1
                self.happened["crashes while reopening"] += 1
                self.crash(victim, step)

        victim.at_step = at_step
        self.room.nursery.start_soon(self._kill_the_host_between_games)

    async def _kill_the_host_between_games(self):
        """On the game-over screen, and again in the lobby."""
        host = self.host
        for phase in ["hosting"] if self.calls_off else ["stopped", "hosting"]:
            while not (host.shelf and any(s.phase == phase for s in host.told(Status)[-1:])):
                await trio.sleep(0.1)
            await trio.sleep(self.rng.choice([0, 0.2]))
            if host.running and not self._last_game() and self.rng.random() < 0.6:
                self.happened["hosts killed between games"] += 1
                if self.rng.random() < 0.3:
                    host.ask(Leave(interrupted=True))
                else:
                    host.cut_power()

    def _wants_to_come(self, machine):
        if machine in self.watchers:
            return super()._wants_to_come(machine)
        return not self._over() and (machine is not self.late or bool(self.host.shelf))

    def _come_back(self, machine):
        if isinstance(machine.outcome, LeftOut):  # as `casino join` does, it comes as a newcomer
            self.happened["left out of a lobby"] += 1
            machine.disk.data = machine.outcome = None
        table = Address(self.host.ip, DEFAULT_PORT)
        if machine.disk.data is not None or machine in self.watchers or not self.host.shelf:
            super()._come_back(machine)
        elif self._last_game() not in machine.shelf:
            machine.join(table, self.host.journal.code)

    def _resume(self, machine):
        self.relay_only = True  # so it keeps its address: a lobby is found at no other
        super()._resume(machine)

    def _join_up(self):
        self.room.heal()

    def _look_at_screen(self, machine):
        shown, status = machine.told(Lobby | Started)[-1:], machine.told(Status)[-1:]
        if self._last_game():
            self.room.moves_allowed = math.inf
        elif not (shown and status and self.host.shelf):
            return
        elif status[0].phase == "hosting" and shown[0].rules != self.second_rules:
            machine.ask(SetRules(self.second_rules))
        elif status[0].phase == "hosting" and len(shown[0].players) == self._people():
            # A seat can be held for a while by a link whose other end has lost power.
            if all(other.running and _is_in_lobby(other) for other in self.players):
                machine.ask(Start())
        elif "lobby" in status[0].allowed and (self.calls_off or status[0].phase == "stopped"):
            self.happened["reopenings asked"] = 1
            machine.ask(Reopen())

    def _last_game(self):
        return next(iter(list(self.host.shelf)[1:]), None)

    def _check_deletion(self, machine):
        """After the first game the host serves its end to whoever lacks it."""
        if self._last_game() in machine.shelf:
            super()._check_deletion(machine)

    def _check_records(self):
        super()._check_records()
        first, expected = self._first_game(), "called off" if self.calls_off else "finished"
        self.happened["called off before a move"] += self.calls_off
        for machine in self.first_players:
            state = machine.shelf[first][0].state if first in machine.shelf else expected
            require(state == expected, f"{machine} has the first game as {state}")
            same = self.calls_off or machine.record(first) == self.host.record(first)
            require(same, "the records of the first game differ")


def _is_in_lobby(machine):
    return any(isinstance(last, Lobby) for last in machine.told(Lobby | Started)[-1:])
