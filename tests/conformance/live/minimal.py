"""SPEC.md's minimal client: `python minimal.py join HOST:PORT`, or `host PORT SEATS`.

It shares the referee with `casino`, but not its links, lobby or sync, and none of its habits: it
never pings or says goodbye, skips no entry, and sends the shortest `have`. The cases must pass it.
"""

import asyncio
import json
import os
import ssl
import sys
from itertools import count
from pathlib import Path

from casino_p2p.net import tls
from casino_p2p.record.encoding import Malformed, array, blob, decode, encode, text
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Seat, Setup
from casino_p2p.record.signing import BadSignature, SigningKey, Tag, verify
from casino_p2p.referee.faults import BadSetup, Cheat, LinkFault
from casino_p2p.referee.game import is_key, options_of, read_entry
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.referee.standing import judge_rival, winners
from casino_p2p.rules import Rules
from casino_p2p.store import record_file

KEY, ME = SigningKey(os.urandom(32)), Keyholder(os.urandom(32))
OPTIONS = options_of(Rules(target=1))
FAULTS = (Malformed, LinkFault, BadSignature, OSError, EOFError)


def need(condition):
    if not condition:
        raise Malformed


class Link:
    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer
        self.key = self.theirs = self.cursor = None
        self.notes = []

    def send(self, *frame):
        data = encode(frame)
        self.writer.write(len(data).to_bytes(4, "big") + data)

    async def read(self):
        size = int.from_bytes(await self.reader.readexactly(4), "big")
        need(size <= 65536)
        frame = array(decode(await self.reader.readexactly(size)))
        text(frame[0] if frame else 0, 32)
        return frame


class Client:
    def __init__(self, wanted=None):
        self.wanted, self.seats = wanted, [Seat("Min", ME.key.public, KEY.public, True)]
        self.links, self.record, self.referee, self.shown = [], [], None, None
        self.offence, self.resigned, self.stopped = None, {}, False
        self.numbers, self.latest, self.lasting, self.done = count(), {}, {}, {}
        self.status = asyncio.Future()

    def leave(self, status):
        if not self.status.done():
            self.status.set_result(status)

    async def join(self, host, port):
        pinned = None
        while not self.status.done():
            try:
                link = Link(*await asyncio.open_connection(host, port, ssl=tls.dialler_context()))
                try:
                    link.key = tls.link_key(link.writer.get_extra_info("ssl_object").getpeercert(1))
                    need(link.key == (pinned := pinned or link.key))
                    kind, versions, nonce, _ = array(await link.read(), 4)
                    need(kind == "hello" and 1 in versions)
                    signed = encode([blob(nonce, 32), link.key, KEY.public, "seat"])
                    link.send("auth", 1, "seat", KEY.public, KEY.sign(Tag.LINK, signed), b"")
                    need((await link.read())[0] == "welcome")
                    await self.serve(link)
                finally:
                    link.writer.transport.abort()
            except (*FAULTS, BadSetup, ssl.SSLError):
                pass
            if not self.record:
                self.leave(3)
            await asyncio.sleep(0.2)

    async def greet(self, reader, writer):
        link, nonce = Link(reader, writer), os.urandom(32)
        try:
            link.send("hello", [1], nonce, 0)
            kind, version, role, link.key, signature, _ = array(await link.read(), 6)
            need((kind, version, role) == ("auth", 1, "seat") and is_key(blob(link.key, 32)))
            verify(link.key, Tag.LINK, encode([nonce, KEY.public, link.key, role]), signature)
            need(not self.record or self.referee.game.setup.seats_of(link.key))
            link.send("welcome", b"")
            await self.serve(link)
        except FAULTS:
            pass
        writer.transport.abort()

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
            if self.wanted and not self.record:
                self.seats = [seat for seat in self.seats if seat.link != link.key]
                self.show(self.links)

    def send_have(self, link):
        ends = self.record[-1:] + self.record[:1]
        link.send("have", list(dict.fromkeys(entry.hash for entry in ends)))

    def show(self, links):
        seats = [[seat.name, seat.link, int(seat.bot)] for seat in self.seats]
        for link in links if self.wanted and not self.record else ():
            link.send("lobby", OPTIONS, self.wanted, 0, 0, seats)

    def hear(self, link, kind, *items):
        items = list(items)
        if kind == "have":
            link.theirs = [blob(item, 32) for item in array(array(items, 1)[0], most=64)]
        elif kind == "entry":
            self.hear_entry(link, read_entry(*map(blob, array(items, 2))))
        elif kind == "note" and self.record:
            self.hear_note(link, Note.read(*map(blob, array(items, 2))))
        elif kind == "lobby" and not self.record and not self.wanted:
            if self.shown is None:
                link.send("sit", "Min", ME.key.public, 1)
            self.shown = items
        elif kind == "sit" and not self.record and self.wanted:
            self.seat(link, *array(items, 3))

    def seat(self, link, name, key, bot):
        seat = Seat.read([name, key, link.key, bot])
        if all(other.link != link.key for other in self.seats):
            need(is_key(key) and all(other.key != key for other in self.seats))
            self.seats.append(Seat(link.key.hex()[:8], key, link.key, seat.bot))
            self.show(self.links)
        if len(self.seats) == self.wanted:
            self.begin(ME.set_up(Setup(os.urandom(32), OPTIONS, False, False, tuple(self.seats))))

    def begin(self, entry):
        self.record, self.referee = [entry], Referee.open(entry)
        for link in self.links:
            self.send_have(link)

    def hear_entry(self, link, entry):
        if any(entry.hash == old.hash for old in self.record) or self.offence:
            return
        if not self.record:
            need(self.shown)
            setup = Referee.open(entry).game.setup
            seats = [[seat.name, seat.link, int(seat.bot)] for seat in setup.seats]
            terms = [[list(o) for o in setup.options], setup.watchers, setup.hints, seats]
            need(terms == [self.shown[0], *self.shown[2:]] and not setup.follows)
            need(seats[0][1] == link.key and setup.seats_of(KEY.public) == (ME.seat_in(setup),))
            return self.begin(entry)
        if entry.opens_a_game:
            return
        try:
            for old in self.record:
                if old.previous == entry.previous:
                    raise judge_rival(self.referee.game, old, entry)
            self.accept(entry)
        except Cheat as cheat:
            self.offence, path = entry, Path(os.environ["CASINO_HOME"], "evidence.casino")
            record_file.write(path, [item.as_item() for item in [*self.record, entry]])
            self.report("cheat", seat=cheat.seat, rule=cheat.rule, evidence=str(path))

    def accept(self, entry):
        self.referee = self.referee.accept(entry)[0]
        self.record.append(entry)

    def hear_note(self, source, note):
        if note.game != self.referee.game.id:
            return
        self.referee.game.check_note(note)
        slot = note.seat, note.kind.replace("bye", "here")
        known = note.kind in ("here", "done", "resign", "bye", "chat", "offer")
        if not known or note.number <= self.latest.get(slot, -1):
            return
        self.latest[slot] = note.number
        if note.kind == "resign":
            need(not note.payload)
            self.resigned[note.seat] = note
        if note.kind == "done":
            self.done[note.seat] = array(note.payload, 2)[0]
        if note.kind in ("done", "resign", "offer"):
            self.lasting[slot] = note
        author = self.referee.game.setup.seats[note.seat].link
        for link in self.links:
            if link is not source and link.key != author:
                link.notes.append(note)

    def say(self, kind, payload):
        game, seat = self.referee.game.id, ME.seat(self.referee)
        self.hear_note(None, Note.sign(ME.key, game, seat, next(self.numbers), kind, payload))

    def report(self, event, **fields):
        print(json.dumps({"event": event, **fields}), flush=True)

    def advance(self):
        if not self.record:
            return
        while (owed := self.referee.owed) and not (self.offence or self.resigned):
            if owed.seat != ME.seat(self.referee):
                return self.flush()
            move = next(iter(ME.view(self.referee).legal_moves())) if owed.kind == "move" else None
            self.accept(ME.write(self.referee, move))
        referee, won = self.referee, winners(self.referee, self.resigned)
        if not self.stopped:
            self.stopped = True
            if won:
                scores = referee.position.scores
                self.report("game_end", scores=scores, winners=won, head=referee.head.hex())
            commits = [e for e in self.record if (e.kind, e.seat) == ("commit", 0)]
            begun = len(commits) >= referee.deal.number
            self.say("done", [referee.head, commits[-1].previous if begun else referee.head])
        self.flush()
        out = {*self.resigned, *([self.offence.seat] if self.offence else [])}
        out |= {seat for seat, head in self.done.items() if head == referee.head or out}
        machines = [seat.link for seat in referee.game.setup.seats]
        if {machines[seat] for seat in out} == set(machines):
            self.leave(1 if self.offence else 0 if won else 3)

    def flush(self):
        chain = [*self.record, *([self.offence] if self.offence else [])]
        for link in self.links:
            if link.cursor is None and link.theirs is not None:
                common = (entry.number for entry in self.record if entry.hash in link.theirs)
                link.cursor = max(common, default=-1) + 1
                link.notes += self.lasting.values()
            if link.cursor is not None:
                for item in [*chain[link.cursor :], *link.notes]:
                    link.send(*item.as_item())
                link.cursor, link.notes = len(chain), []

    async def beat(self):
        while True:
            await asyncio.sleep(8)
            if self.record:
                self.say("here", [len(self.record), []])
                self.flush()
            for link in () if self.record else self.links:
                link.send("still-here")


async def main(role, where, seats=None):
    client = Client(seats and int(seats))
    tasks = [asyncio.create_task(client.beat())]
    if role == "join":
        tasks.append(asyncio.create_task(client.join(*where.split(":"))))
    else:
        context = tls.listener_context(KEY)
        await asyncio.start_server(client.greet, "127.0.0.1", int(where), ssl=context)
    status = await client.status
    await asyncio.sleep(0.2)
    os._exit(status)


asyncio.run(main(*sys.argv[1:]))
