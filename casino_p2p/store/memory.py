"""All that a process must remember to come back to its table, kept in a journal."""

from dataclasses import dataclass, field

from casino_p2p.record.encoding import (
    Malformed,
    Value,
    array,
    blob,
    decode,
    encode,
    flag,
    text,
    uint,
)
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.record.setup import MAX_NAME, Options, read_options
from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import Disk

HostPort = tuple[str, int]
_LONG_TEXT = 2**15


@dataclass(frozen=True)
class Seed:
    secret: bytes = field(repr=False)
    name: str
    #: The bot that plays this seat, or "" for the user's own.
    bot: str


@dataclass(frozen=True)
class Terms:
    """A host's lobby, less the joiners, who come back by themselves."""

    options: Options
    wanted: int | None
    watchers: bool
    hints: bool
    bots: tuple[str, ...]

    def as_item(self) -> list[Value]:
        allowed = [int(self.watchers), int(self.hints)]
        return ["terms", self.options, self.wanted or 0, *allowed, self.bots]


class Memory:
    """State changes only through items, so what is in use is what a resume would rebuild."""

    def __init__(self, disk: Disk | None) -> None:
        """A watcher has no disk."""
        self.disk = disk
        self.link_secret = b""
        #: "host", "join", "play" or "watch".
        self.role = ""
        self.code = ""
        self.seeds: list[Seed] = []
        self.terms: Terms | None = None
        self.listened: HostPort | None = None
        #: By link key: addresses that the user gave, and that its process reported.
        self.given: dict[bytes, list[HostPort]] = {}
        self.reported: dict[bytes, list[HostPort]] = {}
        self.note_epoch = 0
        #: By game and seat, the number of the last chat line.
        self.heard: dict[tuple[bytes, int], int] = {}
        #: As read on opening; ("entry" | "fault" | "note", what).
        self.history: list[tuple[str, Entry | Note]] = []
        self.damaged = False
        self._exists = False
        #: The items that outlast a game.
        self._lasting: dict[object, list[Value]] = {}

    @classmethod
    def parse(cls, data: bytes) -> "Memory":
        return cls._of(journal.parse(data))

    @classmethod
    def _of(cls, contents: journal.Contents) -> "Memory":
        memory = cls(None)
        memory.damaged = contents.damaged
        for item in contents.items:
            try:
                memory._apply(item)
                memory._recall(item)
            except Malformed:
                memory.damaged = True
        if not memory.link_secret or not memory.seeds:
            raise StoreError(
                "This saved game is damaged and its keys are lost, so it cannot be resumed. "
                "The others can carry on without you."
            )
        return memory

    @classmethod
    def open(cls, disk: Disk) -> "Memory":
        contents = journal.parse(disk.read())
        memory = cls._of(contents)
        memory.disk, memory._exists = disk, True
        if contents.torn or contents.damaged:
            mark: list[list[Value]] = [["damaged", 1]] if contents.damaged else []
            disk.replace(journal.MAGIC + journal.frame(contents.items + mark))
        # What we have just read may have got no further than the system's cache before the crash.
        disk.sync()
        return memory

    def write(self, *items: list[Value], sync: bool = False) -> None:
        if self.disk is not None and self._exists:
            self.disk.append(journal.frame(items))
            if sync:
                self.disk.sync()
        elif self.disk is not None and sync:
            self.disk.replace(journal.MAGIC + journal.frame([*self._lasting.values(), *items]))
            self._exists = True
        for item in items:
            self._apply(array(decode(encode(item))))

    def forget_game(self, keep: list[Seed]) -> None:
        """Delete the record and every seed but these; with none, the whole journal."""
        for seed in self.seeds:
            if seed not in keep:
                del self._lasting["seed", seed.secret]
        self.seeds, self.history, self.damaged = list(keep), [], False
        self._lasting.pop("terms", None)
        existed, self._exists = self._exists, False
        if keep:
            self.write(sync=True)
        elif existed and self.disk is not None:
            self.disk.delete()

    def _recall(self, item: list[Value]) -> None:
        if item[0] in ("entry", "fault", "note"):
            kind, body, signature = array(item, 3)
            read = Note.read if kind == "note" else Entry.read
            self.history.append((str(kind), read(blob(body), blob(signature))))

    def _apply(self, item: list[Value]) -> None:
        slot: object = item[0]
        match item:
            case ["process", secret, role, code]:
                self.link_secret = blob(secret, 32)
                self.role, self.code = text(role, 8), text(code, 9)
            case ["seed", secret, name, bot]:
                seed = Seed(blob(secret, 32), text(name, MAX_NAME, 1), text(bot, _LONG_TEXT))
                if (slot := ("seed", seed.secret)) not in self._lasting:
                    self.seeds.append(seed)
            case ["terms", options, wanted, watchers, hints, bots]:
                levels = tuple(text(bot, _LONG_TEXT) for bot in array(bots, most=3))
                allowed = flag(watchers), flag(hints)
                self.terms = Terms(read_options(options), uint(wanted, 5) or None, *allowed, levels)
            case ["listened", host, port]:
                self.listened = text(host, 253), uint(port, 2**16)
            case ["given" | "reported" as source, key, addresses]:
                pairs = (array(pair, 2) for pair in array(addresses))
                book = self.given if source == "given" else self.reported
                book[blob(key, 32)] = [(text(host, 253), uint(port, 2**16)) for host, port in pairs]
                slot = source, key
            case ["epoch", epoch]:
                self.note_epoch = uint(epoch, 2**39)
            case ["heard", game, seat, number]:
                self.heard[blob(game, 32), uint(seat)] = uint(number)
                return
            case ["damaged", damaged]:
                self.damaged = flag(damaged)
                return
            case ["entry" | "fault" | "note", _, _]:
                return
            case _:
                raise Malformed("an unknown journal item")
        self._lasting[slot] = item
