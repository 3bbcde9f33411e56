"""Everything that a process must remember to return to its table, stored in a journal."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from casino_p2p.messages import message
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
from casino_p2p.record.setup import (
    MAX_NAME,
    MAX_SEATS,
    extension_names,
    extensions_of,
    read_options,
)
from casino_p2p.rules.option_table import EXTENSIONS
from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import Disk
from casino_p2p.store.journal_items import LONG_TEXT, LobbySettings, Seating, Seed, StoredEnding
from casino_p2p.store.shuffle_log import ShuffleLog

HostPort = tuple[str, int]
KEYS_LOST = message(
    "This saved game is damaged and its keys are lost, so it cannot be resumed. The others can "
    "carry on without you."
)


def _rewrite(disk: Disk, items: Iterable[Value]) -> None:
    disk.replace(journal.MAGIC + journal.frame(items))


class JournalState:
    """A process's stored state.

    It changes only by applying items, so the state in use is always what a resume would rebuild.
    """

    def __init__(self, disk: Disk | None) -> None:
        """`disk` is None for a watcher, which stores nothing."""
        self.disk = disk
        self.link_secret = b""
        #: "host", "join", "play" or "watch".
        self.role = ""
        self.code = ""
        self.seeds: list[Seed] = []
        self.lobby_settings: LobbySettings | None = None
        self.seating: Seating | None = None
        #: For a host, the link keys that wait for a seat, in order of arrival.
        self.queue: tuple[bytes, ...] = ()
        #: For a guest, whether it has been asked to wait for a seat.
        self.queued = False
        #: The user has quit this table between games, so `casino resume` prefers any other.
        self.closed = False
        #: Whether the people play with their cards face up.
        self.open_hands = False
        #: The games in which a move was taken back.
        self.undone: set[bytes] = set()
        #: The preset that the user last chose for this table, or "".
        self.preset = ""
        #: Its place among the user's games and tables. A later one has a higher number.
        self.order = 0
        #: The address on which the process last listened.
        self.listen_address: HostPort | None = None
        self._bind: str | None = None
        #: Whether a table without a code takes newcomers from any address.
        self.public = False
        #: Whether the host chose its name, which may then be announced.
        self.name_chosen = False
        #: By link key, the addresses that the user gave, and those that the process itself sent.
        self.given_addresses: dict[bytes, list[HostPort]] = {}
        self.reported_addresses: dict[bytes, list[HostPort]] = {}
        #: The high bits of our notes' numbers. Each run that sends a note takes a higher epoch.
        self.note_epoch = 0
        self._note_numbers: Iterator[int] | None = None
        #: By game and seat, the number of the last chat line.
        self.last_chat_numbers: dict[tuple[bytes, int], int] = {}
        #: The entries and notes that were read on opening, each as "entry", "fault" or "note".
        self.history: list[tuple[str, Entry | Note]] = []
        #: By game, oldest first. One that is neither the last nor owed to anybody is dropped.
        self.endings: dict[bytes, StoredEnding] = {}
        self.shuffles = ShuffleLog(disk.shuffles if disk else None)
        self.damaged = False
        self.resumed = False
        self._file_exists = False
        self._failure: StoreError | None = None
        #: The items that outlast a game, with which a new file begins. See `_apply` for the keys.
        self._lasting: dict[object, list[Value]] = {}

    @classmethod
    def parse(cls, data: bytes) -> "JournalState":
        """Return the state in a journal's bytes, for reading only. Raises StoreError."""
        return cls._from_contents(journal.parse(data))

    @classmethod
    def _from_contents(cls, contents: journal.Contents) -> "JournalState":
        state = cls(None)
        state.damaged = contents.damaged
        for item in contents.items:
            try:
                state._apply(item)
                state._add_to_history(item)
            except Malformed:
                state.damaged = True
        if unknown := state._extensions_needed(contents.items).difference(EXTENSIONS):
            raise StoreError(
                message(
                    "This saved game has rules that this version does not know ({extensions}). "
                    "Upgrade casino to resume it.",
                    extensions=", ".join(sorted(unknown)),
                )
            )
        if not state.link_secret or not (state.seeds or state.endings):
            raise StoreError(KEYS_LOST)
        return state

    @classmethod
    def open(cls, disk: Disk) -> "JournalState":
        """Load a journal in order to resume its table. Raises StoreError."""
        contents = journal.parse(disk.read())
        state = cls._from_contents(contents)
        state.disk = disk
        state._file_exists = True
        state.resumed = True
        # The file is rewritten, since what we have read may be torn, or only in the system's cache.
        items = list(contents.items)
        if contents.damaged:
            items.append(["damaged", 1])
        _rewrite(disk, items)
        state.shuffles = ShuffleLog(disk.shuffles)
        state.shuffles.load()
        return state

    def _extensions_needed(self, items: Iterable[Value]) -> set[str]:
        """Return the extensions that the lobby's rules and the games among `items` use."""
        needed = {name for item in items for name in extensions_of(item)}
        if self.lobby_settings:
            needed.update(extension_names(self.lobby_settings.options))
        return needed

    @property
    def bind(self) -> str | None:
        """The address to which the user confined this process, if any."""
        if self._bind is None and self.role == "host" and self.listen_address:
            # Older journals have no "bind" item. A host's address is empty unless it was bound.
            return self.listen_address[0] or None
        return self._bind

    @property
    def last_setup(self) -> Entry | None:
        """The setup of the current game. A process that returns to a game writes it again."""
        entries = (item for _, item in reversed(self.history) if isinstance(item, Entry))
        return next((entry for entry in entries if entry.opens_a_game), None)

    @property
    def owes_endings(self) -> bool:
        """Whether somebody has not yet heard how an earlier game at our table ended."""
        return any(ending.owed for ending in self.endings.values())

    @property
    def is_set_aside(self) -> bool:
        """Whether the host has left our current game for its lobby."""
        setup = self.last_setup
        return setup is not None and bool(self.reopening_notes(setup.hash))

    def reopening_notes(self, game: bytes) -> list[Note]:
        """Return the stored notes that end this game, or [] unless one of them is a `reopen`."""
        kinds = ("resign", "done", "reopen")
        notes = [n for _, n in self.history if isinstance(n, Note) and n.game == game]
        notes = [note for note in notes if note.kind in kinds]
        return notes if any(note.kind == "reopen" for note in notes) else []

    def write(self, *items: Value, sync: bool = False) -> None:
        """Apply these items, and append them to the file. Raises StoreError.

        The file exists from the first synced write that has a seed to protect, until `forget`.
        """
        # Appending after half a line would turn a harmless torn write into damage.
        if self._failure:
            raise self._failure
        for item in items:
            self._apply(array(decode(encode(item))))
        try:
            self._store(items, sync)
        except StoreError as error:
            self._failure = error
            raise

    def write_twice(self, item: Value) -> None:
        """Write and sync two copies, with a line between, so that no damaged byte loses both."""
        # Repeating the present epoch changes nothing, so it serves as the line between.
        self.write(item, ["epoch", self.note_epoch], item, sync=True)

    def _store(self, items: Sequence[Value], sync: bool) -> None:
        if self.disk is None:
            return
        if self._file_exists:
            self.disk.append(journal.frame(items))
            if sync:
                self.disk.sync()
        elif sync and (self.seeds or self.owes_endings):
            lasting = list(self._lasting.values())
            others = [item for item in items if item not in lasting]
            _rewrite(self.disk, [*lasting, *others])
            self._file_exists = True

    def remove(self, entries: Sequence[Entry]) -> None:
        """Rewrite the file without these entries, which no other process may have seen."""
        if self.disk is not None:
            unwanted = [entry.as_item() for entry in entries]
            items = journal.parse(self.disk.read()).items
            _rewrite(self.disk, [item for item in items if item not in unwanted])

    def next_note_number(self, now: float) -> int:
        """Return a number above all earlier ones, even if the clock or the journal went back."""
        if self._note_numbers is None:
            self.write(["epoch", max(self.note_epoch + 1, int(now))], sync=True)
            self._note_numbers = count(self.note_epoch << 24)
        return next(self._note_numbers)

    def start_over(self, seeds: Sequence[Seed], *items: Value) -> None:
        """Atomically replace all the seeds and games so far with these seeds and items."""
        for seed in self.seeds:
            del self._lasting["seed", seed.secret]
        self._lasting.pop("terms", None)
        self._lasting.pop("seating", None)
        self.seating = None
        self.seeds = []
        self.history = []
        self.damaged = False
        existed = self._file_exists
        self._file_exists = False
        if seeds or self.owes_endings:
            self.write(*(seed.as_item() for seed in seeds), *items, sync=True)
        elif existed and self.disk is not None:
            self.disk.delete()
        self.shuffles.clear()

    def forget_others(self) -> None:
        """Drop the addresses that others reported. They leave the file at the next `start_over`."""
        for key in self.reported_addresses:
            del self._lasting["reported", key]
        self.reported_addresses = {}

    def forget(self) -> None:
        """Delete the seats' secrets. The journal goes too, unless it owes somebody an ending."""
        if self.seeds or not self.owes_endings:
            self.start_over([])

    def _add_to_history(self, item: list[Value]) -> None:
        if item[0] in ("entry", "fault", "note"):
            kind, body, signature = array(item, 3)
            read = Note.read if kind == "note" else Entry.read
            self.history.append((str(kind), read(blob(body), blob(signature))))

    def _apply(self, item: list[Value]) -> None:
        """Update the state with one item. Raises Malformed.

        An item that outlasts a game replaces the earlier one with the same key in `_lasting`.
        """
        item_key: object = item[0]
        match item:
            case ["process", secret, role, code]:
                self.link_secret = blob(secret, 32)
                self.role, self.code = text(role, 8), text(code, 9)
            case ["seed", secret, name, bot]:
                seed = Seed(blob(secret, 32), text(name, MAX_NAME, 1), text(bot, LONG_TEXT))
                item_key = "seed", seed.secret
                if item_key not in self._lasting:
                    self.seeds.append(seed)
            case ["terms", options, wanted, watchers, hints, bots]:
                levels = tuple(text(bot, LONG_TEXT) for bot in array(bots, most=3))
                seats = uint(wanted, MAX_SEATS + 1) or None
                self.lobby_settings = LobbySettings(
                    read_options(options), seats, flag(watchers), flag(hints), levels
                )
            case ["preset", name]:
                self.preset = text(name, 32)
            case ["order", number]:
                self.order = uint(number)
            case ["seating", seated, hinted, removed]:
                self.seating = Seating.read(seated, hinted, removed)
            case ["queue", keys]:
                self.queue = tuple(blob(key, 32) for key in array(keys))
            case ["queued", queued]:
                self.queued = flag(queued)
            case ["closed", closed]:
                self.closed = flag(closed)
            case ["open hands", on]:
                self.open_hands = flag(on)
            case ["undone", game]:
                self.undone.add(blob(game, 32))
                return
            case ["listened", host, port]:
                self.listen_address = text(host, 253), uint(port, 2**16)
            case ["bind", host]:
                self._bind = text(host, 253, 1)
            case ["exposure", public, name_chosen]:
                self.public, self.name_chosen = flag(public), flag(name_chosen)
            case ["given" | "reported" as source, key, addresses]:
                pairs = (array(pair, 2) for pair in array(addresses))
                book = self.given_addresses if source == "given" else self.reported_addresses
                book[blob(key, 32)] = [(text(host, 253), uint(port, 2**16)) for host, port in pairs]
                item_key = source, key
            case ["ending", game, last, owed, notes]:
                pairs = (array(pair, 2) for pair in array(notes))
                ending = StoredEnding(
                    blob(game, 32),
                    flag(last),
                    tuple(blob(key, 32) for key in array(owed)),
                    tuple(Note.read(blob(body), blob(signature)) for body, signature in pairs),
                )
                item_key = "ending", ending.game
                if not (ending.last or ending.owed):
                    self.endings.pop(ending.game, None)
                    self._lasting.pop(item_key, None)
                    return
                self.endings[ending.game] = ending
            case ["epoch", epoch]:
                self.note_epoch = uint(epoch, 2**39)
            case ["heard", game, seat, number]:
                self.last_chat_numbers[blob(game, 32), uint(seat)] = uint(number)
                return
            case ["damaged", damaged]:
                self.damaged = flag(damaged)
                return
            case ["entry" | "fault" | "note", _, _]:
                return
            case _:
                raise Malformed("an unknown journal item")
        self._lasting[item_key] = item
