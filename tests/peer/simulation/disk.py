"""A journal's file, with the system's cache between it and the disk."""

from itertools import accumulate

from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError


class File:
    def __init__(self, rng, deleting=lambda: None):
        self._rng, self._deleting = rng, deleting
        self.process = None
        #: As a reader sees it, or None if there is no file, and how much of that is on the disk.
        self.data = None
        self.synced = 0
        self.full = False

    @property
    def durable(self):
        return (self.data or b"")[: self.synced]

    def lose_power(self):
        """Any start of what was not synced may be left, and some of that may read as zeros."""
        if self.data is None:
            return
        unsynced = self.data[self.synced :]
        left = unsynced[: self._rng.choice([0, self._rng.randint(0, len(unsynced)), None])]
        if self._rng.random() < 0.2:
            start, end = sorted(self._rng.randint(0, len(left)) for _ in range(2))
            left = left[:start] + bytes(end - start) + left[end:]
        self.data = self.durable + left
        self.synced = len(self.data)

    def entry_lines(self):
        """Where each line starts and ends that holds an entry and is followed by no key."""
        lines = self.data.splitlines(keepends=True)
        ends = list(accumulate(map(len, lines)))
        kinds = [(journal.parse(journal.MAGIC + line).items or [["?"]])[0][0] for line in lines]
        places = zip(ends, lines, kinds, [*kinds[1:], "entry"], strict=True)
        return [
            (end - len(line), end)
            for end, line, kind, following in places
            if kind == "entry" and following in ("entry", "epoch")
        ]

    def spoil_a_byte(self):
        """Of an entry, if there is one. The byte that ends a line takes two with it."""
        if lines := self.entry_lines():
            start, end = self._rng.choice([self._rng.choice(lines), *lines[-3:]])
            at = self._rng.choice([self._rng.randrange(start, end), end - 1])
            self.data = self.data[:at] + bytes([self.data[at] ^ 1]) + self.data[at + 1 :]
        return bool(lines)

    def zero(self, start, end):
        self.data = self.data[:start] + bytes(len(self.data[start:end])) + self.data[end:]

    def put_back_an_older_copy(self):
        if lines := self.entry_lines():
            self.data = self.data[: self._rng.choice(lines)[0]]
            self.synced = len(self.data)
        return bool(lines)

    def _check_room(self):
        if self.full:
            raise StoreError("Cannot write the journal: No space left on device.")

    def exists(self):
        return self.data is not None

    def read(self):
        return self.data

    def append(self, data):
        self.process.step("append")
        half = self._rng.randint(0, len(data))
        self.data += data[:half]
        self._check_room()
        self.process.step("half appended")
        self.data += data[half:]

    def sync(self):
        self.process.step("sync")
        self._check_room()
        self.synced = len(self.data)
        self.process.step("synced")

    def replace(self, data):
        self.process.step("replace")
        self._check_room()
        self.data, self.synced = data, len(data)
        self.process.step("replaced")

    def delete(self):
        self.process.step("delete")
        self._deleting()
        self.data, self.synced = None, 0
        self.process.step("deleted")


class Disk(File):
    name = "simulated"

    def __init__(self, rng, deleting=lambda: None):
        super().__init__(rng, deleting)
        self.shuffles = File(rng)
        #: The journals that were set aside, each with its shuffles.
        self.copies = []

    def lose_power(self):
        super().lose_power()
        self.shuffles.lose_power()

    def keep_copy(self):
        self.process.step("replace")
        self.copies.append(self.contents())
        self.process.step("replaced")

    def contents(self):
        return self.data, self.shuffles.data

    def put_back(self, contents):
        for file, data in zip((self, self.shuffles), contents, strict=True):
            file.data, file.synced = data, len(data or b"")
