"""SPEC.md's minimal client: `python minimal.py join HOST:PORT`, or `host PORT SEATS`.

It shares the referee with `casino`, but not its links, lobby or sync, and none of its habits: it
never pings, skips no entry, and sends the shortest `have`. The cases must pass it.
"""

import asyncio
import json
import os
import ssl
import sys
from itertools import count
from pathlib import Path

from casino_p2p.net import tls
from casino_p2p.record.encoding import Malformed, array, blob, decode, encode, flag, text, uint
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Seat, Setup
from casino_p2p.record.signing import BadSignature, SigningKey, Tag, verify
from casino_p2p.referee.beyond_head import judge_rival, winners
from casino_p2p.referee.faults import BadSetup, Cheat, LinkFault
from casino_p2p.referee.game import is_key, options_of, read_entry
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import Rules
from casino_p2p.store import record_file

KEY, ME = SigningKey(os.urandom(32)), Keyholder(os.urandom(32))
OPTIONS = options_of(Rules(target=1))
FAULTS = (Malformed, LinkFault, BadSignature, BadSetup)
BREAKS = (OSError, EOFError)
PAUSE = 0.2


def need(condition):
    if not condition:
        raise Malformed


def report(event, **fields):
    print(json.dumps({"event": event, **fields}), flush=True)


class Link:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.key = self.theirs = self.cursor = self.shown = self.frame = self.role = None
        self.notes = []

    def send(self, *frame):
        data = encode(frame)
        if not self.writer.is_closing():
            self.writer.write(len(data).to_bytes(4, "big") + data)

    def part(self, reason):
        self.send("goodbye", reason)
        self.writer.close()

    async def read(self):
        self.frame = None
        size = int.from_bytes(await self.reader.readexactly(4), "big")
        need(size <= 65536)
        frame = array(decode(await self.reader.readexactly(size)))
        text(frame[0] if frame else 0, 32)
        self.frame = frame
        return frame


class Game:
    def __init__(self, setup, holders):
        self.id, self.record, self.referee = setup.hash, [setup], Referee.open(setup)
        self.setup = self.referee.game.setup
        self.holders = {holder.seat_in(self.setup): holder for holder in holders}
        self.offence = self.told = None
        self.reported = False
        self.resigned, self.latest, self.lasting, self.done = set(), {}, {}, {}

    @property
    def out(self):
        return self.resigned | ({self.offence.seat} if self.offence else set())

    def accept(self, entry):
        self.referee = self.referee.accept(entry)[0]
        self.record.append(entry)

    def awaited(self):
        """The machines that have yet to say `done`."""
        any_head = self.out and self.referee.owed
        done = {seat for seat, head in self.done.items() if head == self.referee.head or any_head}
        machines = [seat.link for seat in self.setup.seats]
        return set(machines) - {machines[seat] for seat in done | self.out}


class Client:
    kinds = ("here", "done", "resign", "bye", "chat", "offer")
    #: The extensions that it plays, the role that it dials in, and those that it welcomes.
    knows, role, roles = (), "seat", ("seat",)

    def __init__(self, wanted=None):
        self.wanted, self.seats = wanted, [Seat("Min", ME.key.public, KEY.public, True)]
        self.links, self.game, self.numbers = [], None, count()
        self.status, self.dialled = asyncio.Future(), None

    def leave(self, status):
        if not self.status.done():
            self.status.set_result(status)

    async def join(self, host, port):
        pinned = None
        while not self.status.done():
            link = None
            try:
                link = Link(*await asyncio.open_connection(host, port, ssl=tls.dialler_context()))
                self.dialled = link
                link.key = tls.link_key(link.writer.get_extra_info("ssl_object").getpeercert(1))
                need(link.key == (pinned := pinned or link.key))
                kind, versions, nonce, private = array(await link.read(), 4)
                need(kind == "hello" and 1 in versions and uint(private, 2) >= 0)
                signed = encode([blob(nonce, 32), link.key, KEY.public, self.role])
                link.send("auth", 1, self.role, KEY.public, KEY.sign(Tag.LINK, signed), b"")
                need((await link.read())[0] == "welcome")
                await self.serve(link)
                final = True
            except (*FAULTS, ssl.SSLError):
                final = True
            except BREAKS:
                final = not pinned
            if link:
                link.writer.close()
            if final and not self.game:
                self.leave(3)
            await asyncio.sleep(PAUSE)

    async def greet(self, reader, writer):
        link, nonce = Link(reader, writer), os.urandom(32)
        try:
            link.send("hello", [1], nonce, 0)
            kind, version, role, link.key, signature, _ = array(await link.read(), 6)
            need((kind, version) == ("auth", 1) and is_key(blob(link.key, 32)))
            need(role in self.roles)
            link.role = role
            verify(link.key, Tag.LINK, encode([nonce, KEY.public, link.key, role]), signature)
            need(self.admits(link))
            link.send("welcome", b"")
            await self.serve(link)
        except (*FAULTS, *BREAKS):
            pass
        writer.close()

    def admits(self, link):
        return not self.game or self.is_seated(link.key)

    def is_seated(self, key):
        return self.game.setup.seats_of(key)

    async def serve(self, link):
        self.links.append(link)
        try:
            self.send_have(link)
            self.show([link])
            while (frame := await link.read())[0] != "goodbye":
                self.hear(link, *frame)
                self.advance()
        finally:
            self.links.remove(link)
            if self.wanted and not self.game:
                self.seats = [seat for seat in self.seats if seat.link != link.key]
                self.show(self.links)

    def send_have(self, link):
        ends = [self.game.referee.head, self.game.id] if self.game else []
        link.send("have", list(dict.fromkeys(ends)))

    def show(self, links):
        seats = [[seat.name, seat.link, int(seat.bot)] for seat in self.seats]
        for link in links if self.wanted and not self.game else ():
            link.send("lobby", OPTIONS, self.wanted, 0, 0, seats)

    def hear(self, link, kind, *items):
        items = list(items)
        if kind == "have":
            link.theirs = [blob(item, 32) for item in array(array(items, 1)[0], most=64)]
        elif kind == "entry":
            self.hear_entry(link, read_entry(*map(blob, array(items, 2))))
        elif kind == "note" and self.game:
            self.hear_note(link, Note.read(*map(blob, array(items, 2))))
        elif kind == "lobby" and not self.game and not self.wanted:
            self.hear_lobby(link, *array(items, 5))
        elif kind == "sit" and not self.game and self.wanted:
            self.seat(link, *array(items, 3))

    def hear_lobby(self, link, options, wanted, watchers, hints, seats):
        uint(wanted, 5)
        need([text(array(seat, 3)[0], 32, 1) for seat in array(seats, most=4)])
        shown = [options, flag(watchers), flag(hints), seats]
        if link.shown is None:
            link.send("sit", "Min", ME.key.public, 1)
        link.shown = shown

    def seat(self, link, name, key, bot):
        seat = Seat.read([name, key, link.key, bot])
        if all(other.link != link.key for other in self.seats):
            need(is_key(key) and all(other.key != key for other in self.seats))
            self.seats.append(Seat(link.key.hex()[:8], key, link.key, seat.bot))
            self.show(self.links)
        if len(self.seats) == self.wanted:
            setup = Setup(os.urandom(32), OPTIONS, False, False, tuple(self.seats))
            self.begin(Game(ME.set_up(setup), [ME]))

    def begin(self, game):
        self.game = game
        for link in self.links:
            if self.is_seated(link.key):
                link.cursor, link.notes = None, []
                self.send_have(link)
            else:
                link.part("started")

    def holders(self):
        return [ME]

    def hear_first_setup(self, link, entry):
        game = Game(entry, self.holders())
        setup = game.setup
        seats = [[seat.name, seat.link, int(seat.bot)] for seat in setup.seats]
        terms = [[list(o) for o in setup.options], setup.watchers, setup.hints, seats]
        need(link.shown in (terms, None))
        need(not setup.follows)
        need(seats[0][1] == link.key)
        need({*setup.seats_of(KEY.public)} == game.holders.keys())
        need(all(name in self.knows for name, _ in setup.options[11:]))
        self.begin(game)

    def hear_later_setup(self, link, entry):
        """We have offered nothing."""

    def hear_entry(self, link, entry):
        if not (game := self.game):
            need(not self.wanted)
            return self.hear_first_setup(link, entry)
        if any(entry.hash == old.hash for old in game.record):
            return
        if entry.opens_a_game:
            return self.hear_later_setup(link, entry)
        if game.offence or (link.theirs and link.theirs[-1] != game.id):
            return
        try:
            for old in game.record:
                if old.previous == entry.previous:
                    raise judge_rival(game.referee.game, old, entry)
            game.accept(entry)
        except Cheat as cheat:
            game.offence, path = entry, Path(os.environ["CASINO_HOME"], "evidence.casino")
            record_file.write(path, [item.as_item() for item in [*game.record, entry]])
            report("cheat", seat=cheat.seat, rule=cheat.rule, evidence=str(path))

    def hear_note(self, source, note):
        game, slot = self.game, (note.seat, note.kind.replace("bye", "here"))
        if note.game != game.id or note.number <= game.latest.get(slot, -1):
            return
        game.referee.game.check_note(note)
        if note.kind not in self.kinds:
            return
        if note.kind == "resign":
            need(not note.payload)
            game.resigned.add(note.seat)
        if note.kind == "done":
            game.done[note.seat] = blob(array(note.payload, 2)[0], 32)
        game.latest[slot] = note.number
        if note.kind not in ("here", "bye", "chat"):
            game.lasting[slot] = note
        author = game.setup.seats[note.seat].link
        for link in self.links:
            if link is not source and link.key != author and link.cursor is not None:
                link.notes.append(note)

    def say(self, kind, payload):
        seat, me = min(self.game.holders.items())
        self.hear_note(
            None, Note.sign(me.key, self.game.id, seat, next(self.numbers), kind, payload)
        )

    def advance(self):
        if not (game := self.game):
            return
        while (owed := game.referee.owed) and not game.out:
            if not (me := game.holders.get(owed.seat)):
                return self.flush()
            move = next(iter(me.view(game.referee).legal_moves())) if owed.kind == "move" else None
            game.accept(me.write(game.referee, move))
        if game.told != game.referee.head:
            game.told = game.referee.head
            self.say("done", [game.referee.head, game.referee.settled])
        self.flush()
        self.end(game)

    def end(self, game):
        referee, won = game.referee, winners(game.referee, game.resigned)
        if won and not game.reported and self.may_report(game):
            game.reported = True
            report("game_end", scores=referee.position.scores, winners=won, head=referee.head.hex())
        if not game.awaited():
            self.leave(1 if game.offence else 0 if won else 3)

    def may_report(self, game):
        return True

    def flush(self):
        game = self.game
        chain = [*game.record, *([game.offence] if game.offence else [])]
        for link in self.links:
            if link.cursor is None and link.theirs is not None and self.may_send(link):
                common = (entry.number for entry in game.record if entry.hash in link.theirs)
                link.cursor = max(common, default=-1) + 1
                link.notes += game.lasting.values()
            if link.cursor is not None:
                for item in [*chain[link.cursor :], *link.notes]:
                    link.send(*item.as_item())
                link.cursor, link.notes = len(chain), []

    def may_send(self, link):
        return link.theirs[-1:] in ([], [self.game.id])

    async def beat(self):
        while True:
            await asyncio.sleep(8)
            if self.game:
                self.say("here", [len(self.game.record), []])
                self.flush()
            for link in () if self.game else self.links:
                link.send("still-here")


async def main(make, role, where, seats=None):
    client = make(seats and int(seats))
    tasks = [asyncio.create_task(client.beat())]
    if role == "join":
        tasks.append(asyncio.create_task(client.join(*where.split(":"))))
    else:
        context = tls.listener_context(KEY)
        await asyncio.start_server(client.greet, "127.0.0.1", int(where), ssl=context)
    await asyncio.wait([client.status, *tasks], return_when=asyncio.FIRST_COMPLETED)
    for task in tasks:
        if task.done():
            task.result()
    await asyncio.sleep(0.2)
    os._exit(client.status.result())


if __name__ == "__main__":
    asyncio.run(main(Client, *sys.argv[1:]))
