"""The client of sociable.py with the feature `safeguards`. It takes the same words."""

import asyncio
import os

from minimal import Game, main, need
from sociable import Sociable, has_stopped, parse

from casino_p2p.record.encoding import array, flag, uint
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Plan
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder


class Careful(Sociable):
    kinds = (*Sociable.kinds, "warning", "auto")

    def __init__(self, wanted):
        super().__init__(wanted)
        self.warning = False
        #: The games before the last.
        self.older = []

    def hear_note(self, source, note):
        if note.game == self.game.id and note.kind == "warning":
            length, without, seconds = array(note.payload, 3)
            uint(length), uint(seconds, 31), [uint(seat, 4) for seat in array(without, most=4)]
        if note.game == self.game.id and note.kind == "auto":
            flag(array(note.payload, 1)[0])
        super().hear_note(source, note)
        self.game.lasting.pop((note.seat, "warning"), None)

    # Leaving out

    def do(self, line):
        if not line.startswith("carry on"):
            return super().do(line)
        game, bots = self.game, "bots" in line
        without = game.out | {seat for offer in self.offers(game).values() for seat in offer[2]}
        if without:
            self.offer(without, bots)
        elif not (self.warning or has_stopped(game)):
            self.warn({game.referee.owed.seat}, bots)

    def warn(self, without, bots):
        game, length = self.game, len(self.game.record)

        def time_is_up():
            self.warning = False
            if all(entry.seat not in without for entry in game.record[length:]):
                self.offer(without, bots)
                self.advance()

        self.warning = True
        self.say("warning", [length, sorted(without), 30])
        asyncio.get_running_loop().call_later(30, time_is_up)

    def offer(self, without, bots):
        """For its lowest seat, which is the only one that stays in any case of the kit."""
        game = self.game
        plan = Plan(game.id, game.referee.settled, tuple(sorted(without)), bots)
        self.withdraw()
        self.heir = Keyholder(os.urandom(32))
        key, me = self.heir.key.public, min(game.holders.items())[1]
        terms = [len(game.record), plan.head, plan.without, int(bots)]
        self.say("offer", [*terms, key, me.key.sign(Tag.FOLLOW, plan.consent(key))])

    def hear_later_setup(self, link, entry):
        game, seats = self.game, Game(entry, []).setup.seats
        try:
            need(all(seat.key not in self.dead for seat in seats))
            super().hear_later_setup(link, entry)
        finally:
            if self.game is game and seats[0].key in self.keys_of_stayers(game):
                self.withdraw()

    def keys_of_stayers(self, game):
        offers = self.offers(game)
        ours = offers.get(min(game.holders))
        return {offer[4] for seat, offer in offers.items() if ours and seat not in ours[2]}

    # Older endings

    def reopen(self, without):
        if self.last:
            self.older.append(self.last)
        super().reopen(without)

    def older_game_of(self, link):
        if self.played_last(link):
            return None
        return next((game for game in self.older if game.setup.seats_of(link.key)), None)

    def admits(self, link):
        return super().admits(link) or self.older_game_of(link)

    async def serve(self, link):
        if not (game := self.older_game_of(link)):
            return await super().serve(link)
        link.send("knows", self.knows)
        while not has_the_ending(frame := await link.read()):
            if frame[0] == "have" and frame[1][-1] == game.id:
                send_ending(link, game, frame[1])
        link.part("moved-on")


def has_the_ending(frame):
    if frame[0] == "note":
        return Note.read(*frame[1:]).kind == "done"
    return frame == ["have", []]


def send_ending(link, game, theirs):
    link.send("have", [game.referee.head, game.id])
    common = max(entry.number for entry in game.record if entry.hash in theirs)
    notes = sorted(game.lasting.values(), key=lambda note: note.kind == "reopen")
    for item in [*game.record[common + 1 :], *notes]:
        link.send(*item.as_item())


def run():
    asyncio.run(main(Careful, *parse().table))


if __name__ == "__main__":
    run()
