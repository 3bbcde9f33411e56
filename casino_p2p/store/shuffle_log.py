"""Keeps a second copy of each deal's last shuffle, in a file beside the journal.

Sending shares for two different last shuffles would give cards away. With this copy, a seat whose
journal has lost a shuffle still knows which one it answered.
"""

from contextlib import suppress

from casino_p2p.record.encoding import Malformed, array, blob
from casino_p2p.record.entry import Entry
from casino_p2p.store import journal
from casino_p2p.store.journal import File


class ShuffleLog:
    """The last shuffle of each deal. The file holds only public entries."""

    def __init__(self, file: File | None) -> None:
        self._file = file
        #: Each shuffle, with the id of its game.
        self._games: dict[Entry, bytes] = {}

    def load(self) -> None:
        """Read the undamaged lines, and rewrite the file so that nothing follows a torn one."""
        if self._file is None or not self._file.exists():
            return
        for item in journal.parse(journal.MAGIC + self._file.read()).items:
            with suppress(Malformed):
                game, body, signature = array(item, 3)
                self._games[Entry.read(blob(body), blob(signature))] = blob(game, 32)
        self._file.replace(b"".join(_line(game, entry) for entry, game in self._games.items()))

    def __contains__(self, shuffle: Entry) -> bool:
        return shuffle in self._games

    def of_game(self, game: bytes) -> list[Entry]:
        """Return this game's shuffles, in the order of their deals."""
        return [entry for entry, its_game in self._games.items() if its_game == game]

    def add(self, game: bytes, shuffle: Entry) -> None:
        """Store a shuffle. It has been synced to disk when this returns."""
        if self._file is not None:
            if self._games:
                self._file.append(_line(game, shuffle))
                self._file.sync()
            else:  # The file may not exist yet.
                self._file.replace(_line(game, shuffle))
        self._games[shuffle] = game

    def clear(self) -> None:
        """Delete every shuffle, because the journal no longer holds their games."""
        self._games.clear()
        if self._file is not None and self._file.exists():
            self._file.delete()


def _line(game: bytes, shuffle: Entry) -> bytes:
    return journal.frame([[game, shuffle.body, shuffle.signature]])
