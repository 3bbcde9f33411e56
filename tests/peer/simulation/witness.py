"""What must hold at every moment, checked on each frame that an honest process sends."""

from casino_p2p.events import Cheated, DealEnded, GameEnded, Started
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.store import journal


class Violation(AssertionError):
    pass


def require(condition, otherwise):
    if not condition:
        raise Violation(otherwise)


class Witness:
    def __init__(self):
        #: The seats that a test has misbehave.
        self.dishonest = set()
        #: Off only to show what comes of sending first.
        self.wants_saving_first = True
        #: The machines that a story has misbehave, whichever seats they come to have.
        self.hostile = set()
        #: In stories that lose files: whether anybody still holds an entry.
        self.is_held = lambda entry: True
        #: Every honest seat's entry that has left a process, by predecessor.
        self._after = {}
        self._sent = set()
        #: Every honest seat's shares, by game and number.
        self._shares = {}
        #: By machine and game, the last deal that its player has seen completed.
        self._completed = {}

    def sees_frame(self, machine, frame, data):
        if machine in self.hostile:
            if frame[0] == "entry":
                self._sent.add(Entry.read(*frame[1:]).hash)
            return
        seeds = [seed.secret for seed in machine.journal.seeds]
        secrets = [machine.journal.link_secret, *seeds]
        require(not any(secret in data for secret in secrets), f"{machine} sent a secret")
        if frame[0] == "goodbye" and not (self.dishonest or self.hostile):
            require(frame[1] != "fault", f"{machine} found fault with an honest link")
        elif frame[0] in ("sit", "party"):
            for seed in machine.journal.seeds[: len(machine.people)]:
                self._require_saved(machine, seed.as_item(), "its key")
        elif frame[0] == "note" and Note.read(*frame[1:]).kind == "reopen":
            if machine.journal.role == "host":
                endings = journal.parse(machine.disk.durable).items
                saved = any(item[0] == "ending" and frame[1:] in item[4] for item in endings)
                require(
                    saved or not self.wants_saving_first,
                    f"{machine} sent its reopening before saving it",
                )
        elif frame[0] == "entry" and (entry := Entry.read(*frame[1:])).hash not in self._sent:
            self._sent.add(entry.hash)
            if entry.seat not in self.dishonest:
                # Nobody else could be the first to send it, so it is this machine's own.
                self._require_saved(machine, frame, f"entry {entry.number}")
                self.sees_entry(entry)
                if entry.kind == "shares":
                    first = self._shares.setdefault((machine.game, entry.number), entry)
                    require(first == entry, f"{machine} gave shares twice")

    def sees_entry(self, entry):
        if not entry.opens_a_game and entry.seat not in self.dishonest:
            first = self._after.setdefault(entry.previous, entry)
            twice = first != entry and self.is_held(first)
            require(not twice, f"seat {entry.seat} signed entry {entry.number} twice")

    def sees_event(self, machine, event):
        if machine in self.hostile:
            return
        if isinstance(event, Cheated):
            players = machine.told(Started)[-1].players
            owner = players[players[event.seat].machine].name
            hostile = any(owner in each.people for each in self.hostile)
            require(
                hostile or event.seat in self.dishonest, f"{machine} blamed an honest seat: {event}"
            )
        elif isinstance(event, GameEnded) and not event.past:
            again = isinstance(machine.told(Started | GameEnded)[-1], GameEnded)
            require(not again, f"{machine} announced a second ending")
        elif isinstance(event, DealEnded):
            self._completed[machine, machine.game] = event.result.deal
        elif isinstance(event, Started) and event.follows:
            completed = self._completed.get((machine, event.follows.game), 0)
            require(event.follows.void_deal > completed, f"{machine} voided a completed deal")

    def sees_save(self, machine, game, items):
        if machine in self.hostile:
            return
        _, before = machine.shelf.get(game, (None, []))
        lost = (
            [item for item in before if item not in items] if items[: len(before)] != before else []
        )
        require(not lost, f"{machine} saved a record without {len(lost)} items that it had")

    def _require_saved(self, machine, item, what):
        saved = journal.frame([item]) in machine.disk.durable
        # Of a game that is behind it, only the record is kept.
        over = (items for about, items in machine.shelf.values() if about.state != "unfinished")
        saved = saved or any(item in items for items in over)
        require(saved or not self.wants_saving_first, f"{machine} sent {what} before saving it")
