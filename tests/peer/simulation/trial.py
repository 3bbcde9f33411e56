"""A whole game in bad weather, which a seed chooses. It must finish once the weather clears."""

import hashlib
from collections import Counter
from dataclasses import replace

import trio

from casino_p2p.events import (
    CarryOn,
    Ending,
    GameEnded,
    Leave,
    Left,
    LinkChanged,
    Moved,
    Offered,
    Rematch,
    Started,
    TableError,
)
from casino_p2p.net.addresses import DEFAULT_PORT, Address
from casino_p2p.record.note import Note
from casino_p2p.rules import PRESETS
from casino_p2p.store import journal
from tests.peer.simulation import plots
from tests.peer.simulation.machine import THINK_SECONDS
from tests.peer.simulation.process import STEPS
from tests.peer.simulation.room import NAMES, ONE_DEAL, terms
from tests.peer.simulation.witness import require

#: Simulated seconds. A deal in calm weather takes about 15.
LONGEST_STORM = 600
TIME_TO_FINISH = 300
#: What a player who is sent away with an error may have been told.
EXCUSES = ("Nothing is listening", "No answer", "connection was lost", "The host is gone")
EXCUSES += ("not a Casino table", "never got a seat", "carried on without you")


def regional_rules(rng):
    """A short game, which under some of them ends in mid-deal."""
    regional = [rules for rules in PRESETS.values() if rules.extensions()]
    return replace(rng.choice(regional), target=3, count_out=False, must_take=rng.random() < 0.3)


class Trial:
    def __init__(self, room, story, seats=None, regional=False):
        self.room, self.network, self.rng = room, room.network, room.rng
        rng = self.rng
        self.story = story
        crowd = self.story in ("return", "replay")
        seats = seats or rng.choices([2, 3, 4], [0, 1, 0] if crowd else [55, 35, 10])[0]
        bots = ("easy",) if seats > 2 and not crowd and rng.random() < 0.1 else ()
        rules = rng.choice([ONE_DEAL, replace(PRESETS["royal"], target=1, draw=seats == 2)])
        if self.story == "two deals":
            rules = replace(ONE_DEAL, target=12 if seats == 2 else 7)
        elif regional and self.story in ("one game", "rematch"):
            rules = regional_rules(rng)
        self.terms = terms(seats, rules, watchers=True, bots=bots)
        self.private = rng.random() < 0.05
        self.players = [room.machine(name) for name in NAMES[: seats - len(bots)]]
        self.host = self.players[0]
        self.watchers = [room.machine("Watcher")] if rng.random() < 0.1 else []
        self.quitter = rng.choice(self.players) if self.story == "carry on" else None
        #: The one whom the others offer to leave out, whenever it is slow to move.
        self.slow = rng.choice(self.players) if self.story == "return" else None
        if self.slow:
            self.slow.think = self._dither
        self.quits_after = rng.randrange(12)
        self.relay_only = not (self.quitter or crowd) and rng.random() < 0.15
        #: Where each was last heard of, for those who come back and ask around.
        self.addresses = {}
        self.stormy = True
        self.happened = Counter({self.story: 1, f"{seats} seats": 1})
        self.happened["regional games"] += bool(rules.extensions())
        self.trace = hashlib.sha256()

    async def _dither(self):
        """Often until the very moment when one of the others offers to go on without it."""
        await trio.sleep(THINK_SECONDS)
        if self.stormy and self.rng.random() < 0.7:
            offered = trio.Event()

            def tap(_, frame):
                if frame[0] == "note" and Note.read(*frame[1:]).kind == "offer":
                    offered.set()

            self.room.taps.append(tap)
            with trio.move_on_after(60):
                await offered.wait()
            await trio.sleep(self.rng.uniform(0, self.network.delay))

    def brew_storm(self):
        rng, network = self.rng, self.network
        network.delay = rng.choice([0.001, 0.02, 0.3])
        network.stalls = rng.choice([0, 0.001, 0.003])
        network.repeats = rng.choice([0, 0.02, 0.2])
        network.cuts = rng.choice([0, 0.003, 0.015])
        # Choosing the kind of step first gives the rare kinds their share of crashes.
        due = [
            [rng.choice(self.players), step, rng.randint(1, _how_often(step, len(self.players)))]
            for step in rng.choices(STEPS, k=rng.randint(1, 6))
        ]
        for machine in self.players:
            machine.at_step = lambda step, machine=machine: self._count_down(due, machine, step)
        self.room.nursery.start_soon(self._partitions)
        if self.story == "one game":
            self.room.nursery.start_soon(self._adjournments)

    def _count_down(self, due, machine, step):
        for crash in due:
            if self.stormy and crash[:2] == [machine, step]:
                crash[2] -= 1
                if crash[2] == 0:
                    self.crash(machine, step)

    def crash(self, machine, step):
        self.happened[f"crash at {step}"] += 1
        if self.rng.random() < 0.6:
            self.happened["power cuts"] += 1
            machine.cut_power()
        else:
            machine.kill()

    def _join_up(self):
        self.room.heal()
        for joiner in self.players[1:] if self.relay_only else ():
            self.room.part(joiner, *self.players[1:])

    async def _partitions(self):
        while await self._still_stormy_after(self.rng.expovariate(1 / 20)):
            self.happened["partitions"] += 1
            some = self.rng.sample(self.players, self.rng.randint(1, len(self.players) - 1))
            for machine in some:
                self.room.part(machine, *(other for other in self.players if other not in some))
            await trio.sleep(self.rng.choice([1, 10, 40]))
            self._join_up()

    async def _adjournments(self):
        while await self._still_stormy_after(self.rng.expovariate(1 / 25)):
            machine = self.rng.choice(self.players)
            if machine.running and machine.told(Started):
                self.happened["adjournments"] += 1
                machine.ask(Leave())

    async def _still_stormy_after(self, seconds):
        await trio.sleep(seconds)
        return self.stormy

    async def _attend_all(self, scope):
        with scope:
            async with trio.open_nursery() as nursery:
                for machine in self.room.machines:
                    nursery.start_soon(self._attend, machine)

    async def _attend(self, machine):
        """Do as a patient player would: come back, and answer what there is to answer."""
        while True:
            if machine.running:
                self._look_at_screen(machine)
            elif self._wants_to_come(machine):
                self._come_back(machine)
            await trio.sleep(self.rng.choice([0.3, 0.3, 1] if machine.running else [0.3, 3, 30]))

    def _wants_to_come(self, machine):
        return machine.disk.data is not None or not machine.shelf

    def _come_back(self, machine):
        if machine.outcome and not isinstance(machine.outcome, Ending):
            excused = isinstance(machine.outcome, TableError) and (
                machine in self.watchers or any(word in machine.result for word in EXCUSES)
            )
            require(excused, f"{machine} was sent away: {machine.result}")
        table = Address(self.host.ip, DEFAULT_PORT)
        code = self.host.journal.code if self.host.journal else ""
        if machine.disk.data is not None:
            self._resume(machine)
        elif machine is self.host:
            machine.rewind_entropy()
            machine.host(self.terms, self.private)
        elif table in self.network.listeners:
            machine.rewind_entropy()
            (machine.watch if machine in self.watchers else machine.join)(table, code)

    def _resume(self, machine):
        self.happened["resumes"] += 1
        # Only after a proper exit is the record file sure to have what an older journal lacks.
        adjourned = isinstance(machine.outcome, Ending) and self.story == "one game"
        if self.stormy and adjourned and self.rng.random() < 0.6:
            self.happened["stale journals"] += machine.disk.put_back_an_older_copy()
        elif self.stormy and self.rng.random() < 0.2:
            self.happened["spoilt bytes"] += machine.disk.spoil_a_byte()
        self.happened["damaged journals"] += journal.parse(machine.disk.data).damaged
        begun = all(player.shelf for player in self.players)
        if begun and self.stormy and not self.relay_only and self.rng.random() < 0.15:
            self.happened["new addresses"] += 1
            machine.ip = self.room.new_ip()
        others = [address for other, address in self.addresses.items() if other is not machine]
        machine.resume(peers=tuple(others) if self.happened["new addresses"] else ())

    def _look_at_screen(self, machine):
        started = machine.told(Started)
        if not started or machine in self.watchers or machine.game != self._first_game():
            return
        offered = any(offer.seat == started[-1].seat for offer in machine.told(Offered))
        resigned = [left.seat for left in machine.told(Left) if left.resigned]
        if machine is self.quitter:
            if len(machine.told(Moved)) >= self.quits_after:
                machine.ask(Leave(resign=True))
        elif self.slow:
            if self.stormy and self.rng.random() < 0.5:
                plots.offer_without(self.slow, machine)
        elif offered:
            return
        elif self.story == "rematch" and machine.told(GameEnded):
            machine.ask(Rematch())
        elif resigned and self._sees_all_stayers(machine, started[-1], resigned[0]):
            machine.ask(CarryOn(bots=True))

    def _sees_all_stayers(self, machine, started, quitter):
        hosts = [player.machine for player in started.players]
        up = dict.fromkeys(range(len(hosts)), not started.past)
        up |= {change.seat: change.up for change in machine.told(LinkChanged)}
        return all(up[s] for s, at in enumerate(hosts) if at not in (started.seat, hosts[quitter]))

    def _first_game(self):
        return next(iter(self.host.shelf), None)

    def _sees_frame(self, machine, frame):
        self.trace.update(repr((trio.current_time(), machine, frame)).encode())
        self.happened["frames"] += 1
        self.happened["sent away"] |= frame == ["goodbye", "moved-on"]

    def _note_address(self, machine):
        for address in self.network.listeners:
            if address.host == machine.ip:
                self.addresses[machine] = address

    def _check_deletion(self, machine):
        """Secrets go only once every other seat has the whole record on its disk."""
        if machine.shelf and not (self.quitter or self.slow or self.story == "crossing"):
            last = list(machine.shelf.values())[-1][1][-1]
            for other in self.players:
                shelved = any(last in items for _, items in other.shelf.values())
                saved = shelved or journal.frame([last]) in other.disk.durable
                require(saved, f"{machine} deleted its secrets while {other} lacked the last entry")

    @property
    def _stayers(self):
        return [machine for machine in self.players if machine not in (self.quitter, self.slow)]

    def _last_game(self):
        games = max((list(machine.shelf) for machine in self._stayers), key=len)
        if self.slow:  # some were called off
            shelf = self._stayers[0].shelf
            games = [game for game in shelf if shelf[game][0].state == "finished"]
        return games[-1] if games else None

    def _over(self):
        for machine in self.players:
            self._note_address(machine)
        game, stayers = self._last_game(), self._stayers
        if not all(game in m.shelf and m.shelf[game][0].state == "finished" for m in stayers):
            return False
        # Whoever crashes with the secrets deleted and no offer made has gone home.
        gone = any(not m.running and m.disk.data is None for m in stayers)
        return self.story != "rematch" or game != self._first_game() or gone

    async def play(self):
        room = self.room
        room.taps.append(self._sees_frame)
        self._join_up()
        for machine in room.machines:
            goes_on = self.story in ("rematch", "carry on", "return", "evening")
            machine.settings["stays"] = goes_on or self.rng.random() < 0.3
            machine.deleting = lambda machine=machine: self._check_deletion(machine)
        attending = trio.CancelScope()
        room.nursery.start_soon(self._attend_all, attending)
        if self.story == "replay":
            room.nursery.start_soon(plots.replay_offers, room, self.players, self.happened)
        elif self.story == "crossing":
            # A bot would not pause, and could make the last move.
            room.moves_allowed = self.rng.choice([self.quits_after, 47 - len(self.terms.bots)])
        # Nothing happens in the rest of a storm once the players of a crossing have paused.
        storm = self.rng.uniform(0, LONGEST_STORM) / (10 if self.story == "crossing" else 1)
        with trio.move_on_after(storm):
            await room.until(self._over, LONGEST_STORM + 1)
        self.stormy = False
        self.network.stalls = self.network.cuts = 0
        self.network.delay = 0.01
        self._join_up()
        if self.story == "crossing":
            await plots.resign_at_once(room, self.players, self.happened, attending.cancel)
        else:
            await room.until(self._over, TIME_TO_FINISH)
            self._check_records()
        return self.happened + self.network.happened, self.trace.hexdigest()

    def _check_records(self):
        game, first = self._last_game(), self._stayers[0]
        verdict = first.verdict(game)
        require(verdict.verdict == "finished", f"the record is {verdict}")
        self.happened["second games"] += game != self._first_game()
        states = {
            game: summary.state for m in self.players for game, (summary, _) in m.shelf.items()
        }
        self.happened["games called off"] += [*states.values()].count("called off")
        if game == self._first_game():
            require(not self.happened["sent away"], "a seat was sent away from a game that went on")
        require(self.story != "replay" or len(states) == 1, "a lapsed offer was taken up")
        for machine in self.room.machines:
            for each in machine.shelf:
                for entry in machine.entries(each):
                    self.room.witness.sees_entry(entry)
        for machine in self._stayers:
            require(machine.entries(game)[-1].hash.hex() == verdict.head, "the heads differ")
            require(machine.shelf[game][0].scores == verdict.scores, "the scores differ")
            # Entries that crossed a resignation may be missing from the game that was carried on.
            same = machine.record(game) == first.record(game)
            require(self.quitter or self.slow or same, "records differ")


def _how_often(step, seats):
    """About how many times one process takes this step in a game."""
    usual = {"app": 40 * seats, "hal": 40 * seats, "syn": 35, "sen": 60 * seats, "del": 1}
    return usual.get(step[:3], 3)
