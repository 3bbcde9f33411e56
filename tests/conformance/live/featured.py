"""The minimal client with every feature but `evening`. It takes the same words."""

import asyncio
import os
import sys
from dataclasses import replace

from minimal import FAULTS, KEY, Client, Game, main, need

from casino_p2p.record.encoding import Malformed
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Follows, Heir, Plan, Seat
from casino_p2p.record.signing import BadSignature, Tag, verify
from casino_p2p.referee.beyond_head import check_follows
from casino_p2p.referee.game import heir_order
from casino_p2p.referee.keyholder import Keyholder

STAYS = sys.argv[-1] == "--stay"


def rule_of(error, frame):
    if frame and frame[0] == "note" and len(frame) == 3 and isinstance(error, Malformed):
        try:
            Note.read(*frame[1:])
        except Malformed:
            return "note.form"
        return "notes.fault"
    return getattr(error, "rule", "frame.form")


class Featured(Client):
    kinds = (*Client.kinds, "withdraw")

    def __init__(self, wanted):
        super().__init__(wanted)
        self.stays, self.dead, self.gone = STAYS, [], {}
        #: Our standing offer's new keyholder, and the game before this one.
        self.heir = self.old = None
        if STAYS:
            asyncio.get_running_loop().add_reader(0, self.obey)

    async def serve(self, link):
        try:
            await super().serve(link)
        except FAULTS as error:
            link.send("fault", rule_of(error, link.frame), (link.frame or [""])[0], "")
            link.part("fault")
            raise

    def obey(self):
        for line in os.read(0, 100).decode().splitlines():
            self.do(line)
            self.advance()

    def do(self, line):
        game = self.game
        if line == "resign":
            self.stays = False
            self.say("resign", [])
        else:
            named = (seat for offer in self.offers(game).values() for seat in offer[2])
            plan = Plan(
                game.id, game.referee.settled, (*sorted({*game.out, *named}),), "bots" in line
            )
            self.withdraw()
            self.heir = Keyholder(os.urandom(32))
            key, me = self.heir.key.public, min(game.holders.items())[1]
            terms = [len(game.record), plan.head, plan.without, int(plan.bots)]
            self.say("offer", [*terms, key, me.key.sign(Tag.FOLLOW, plan.consent(key))])

    def withdraw(self):
        if self.heir:
            self.dead.append(self.heir.key.public)
            self.heir = None
            self.say("withdraw", [self.dead])

    def offers(self, game):
        """Those that stand, by seat."""
        notes = (note for note in game.lasting.values() if note.kind == "offer")
        return {note.seat: note.payload for note in notes if self.stands(game, note)}

    def stands(self, game, note):
        length, head, without, bots, key, consent = note.payload
        message = Plan(game.id, head, tuple(without), bots).consent(key)
        try:
            verify(game.setup.seats[note.seat].key, Tag.FOLLOW, message, consent)
        except BadSignature:
            return False
        withdrawal = game.lasting.get((note.seat, "withdraw"))
        return (
            head == game.referee.settled
            and game.out <= set(without)
            and not (withdrawal and key in withdrawal.payload[0])
            and (game.out or all(entry.seat not in without for entry in game.record[length:]))
        )

    def agreed(self, game):
        """Our plan and its offers, once all who stay have made one."""
        offers, me = self.offers(game), min(game.holders)
        if self.heir and me in offers:
            _, head, without, bots, *_ = offers[me]
            stayers = [seat for seat in range(len(game.setup.seats)) if seat not in without]
            if all(seat in offers and offers[seat][1:4] == offers[me][1:4] for seat in stayers):
                return Plan(game.id, head, tuple(without), bool(bots)), {
                    s: offers[s] for s in stayers
                }
        return None, {}

    def next_setup(self, plan, offers, nonce, stand_ins):
        old, position = self.game.setup, self.game.referee.position
        seats, heirs = [], []
        for number in heir_order(len(old.seats), plan.without, plan.bots):
            was, consent = old.seats[number], b""
            if number in offers:
                *_, key, consent = offers[number]
                seats.append(replace(was, key=key))
            else:
                stand_ins.append(Keyholder(os.urandom(32)))
                seats.append(Seat(f"Bot {number}", stand_ins[-1].key.public, KEY.public, True))
            heirs.append(Heir(number, position.scores[number], was.key, consent))
        left = tuple(old.seats[number].name for number in plan.without)
        follows = Follows(plan, position.deal, left, tuple(heirs)) if left else None
        return replace(old, nonce=nonce, seats=tuple(seats), follows=follows)

    def go_over(self, game):
        self.old, self.heir = self.game, None
        self.begin(game)

    def provisional(self):
        follows = self.game.setup.follows
        stayers = [n for n, heir in enumerate(follows.heirs) if heir.signature] if follows else []
        return bool(stayers) and len(self.game.record) < max(stayers) + 2

    def is_seated(self, key):
        return super().is_seated(key) or (self.old and self.old.setup.seats_of(key))

    def hear_later_setup(self, link, entry):
        plan, offers = self.agreed(self.game)
        if plan is None:
            return
        game = Game(entry, [self.heir])
        if plan.without:
            check_follows(self.game.referee, None, game.referee.game)
            need(game.setup.follows.plan == plan and None not in game.holders)
        else:
            need(game.setup == self.next_setup(plan, offers, game.setup.nonce, []))
        self.go_over(game)

    def hear_note(self, source, note):
        if self.old and (note.game, note.kind) == (self.old.id, "withdraw") and self.provisional():
            self.old.referee.game.check_note(note)
            if any(seat.key in note.payload[0] for seat in self.game.setup.seats):
                self.heir = min(self.game.holders.items())[1]
                self.game, self.old = self.old, None
                self.withdraw()
                for link in self.links:
                    link.part("busy")
        super().hear_note(source, note)
        if (
            note.kind in ("here", "bye")
            and self.game.latest.get((note.seat, "here")) == note.number
        ):
            self.gone[note.seat] = note.kind == "bye"

    def may_send(self, link):
        if not self.game.setup.seats_of(link.key):
            return False
        if self.old and link.theirs[-1:] == [self.old.id]:
            for note in self.old.lasting.values():
                if note.kind == "offer":
                    link.send(*note.as_item())
            return True
        if not super().may_send(link):
            for note in self.game.lasting.values():
                if note.kind == "withdraw":
                    link.send(*note.as_item())
        return super().may_send(link)

    def advance(self):
        super().advance()
        if not (game := self.game):
            return
        if self.heir and min(game.holders) not in self.offers(game):
            self.withdraw()
        plan, offers = self.agreed(game)
        if plan and min(offers) in game.holders and not any(map(self.gone.get, offers)):
            holders = [self.heir]
            setup = self.next_setup(plan, offers, os.urandom(32), holders)
            self.go_over(Game(self.heir.set_up(setup), holders))
        for link in () if self.provisional() else self.links:
            if not self.game.setup.seats_of(link.key):
                link.part("moved-on")
        super().advance()

    def may_report(self, game):
        """Our own resignation may have been crossed, so we wait to hear."""
        same = {seat for seat, head in game.done.items() if head == game.referee.head}
        return game.resigned.isdisjoint(game.holders) or len(same) == len(game.setup.seats)

    def leave(self, status):
        if not (self.game and (self.stays or not self.may_report(self.game))):
            super().leave(status)


if __name__ == "__main__":
    asyncio.run(main(Featured, *sys.argv[1 : -1 if STAYS else None]))
