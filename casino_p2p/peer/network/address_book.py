"""The addresses at which each other process might be found."""

from collections import Counter
from collections.abc import Callable, Sequence

from casino_p2p.net.addresses import MAX_ADDRESSES, Address, may_dial
from casino_p2p.store.journal_state import JournalState

#: A process that keeps changing its addresses must not fill the disk.
MAX_JOURNALLED_CHANGES = 32


class AddressBook:
    """Addresses by link key, from the user, from `here` notes and from the LAN."""

    def __init__(
        self, journal: JournalState, hints: Sequence[Address], changed: Callable[[bytes], None]
    ) -> None:
        """`hints` are addresses from the user, and could be those of any process."""
        self._journal = journal
        self._hints = hints
        self._changed = changed
        self._reported = {
            key: [Address(*pair) for pair in pairs]
            for key, pairs in journal.reported_addresses.items()
        }
        self._discovered: dict[bytes, list[Address]] = {}
        self._changes: Counter[bytes] = Counter()

    def known(self) -> list[bytes]:
        """Return the link keys that we have an address for, the host's first."""
        return list(dict.fromkeys([*self._journal.given_addresses, *self._reported]))

    def addresses_of(self, key: bytes) -> list[Address]:
        """Return every address that is worth dialling for this process."""
        given = [Address(*pair) for pair in self._journal.given_addresses.get(key, [])]
        learned = [*self._reported.get(key, []), *self._discovered.get(key, [])]
        return list(dict.fromkeys([*self._hints, *given, *learned]))

    def given(self, key: bytes, address: Address) -> None:
        """Note that the host answered at the address that the user gave."""
        self._journal.write(["given", key, [address]])

    def start_over(self, host: bytes | None) -> None:
        """Forget everybody but the host, since a guest in a lobby dials nobody else."""
        if host in self._journal.given_addresses:
            # Keep the address that the user gave, and those that the host has reported since.
            places = [*self._journal.given_addresses[host][:1], *self._reported.get(host, [])]
            self._journal.write(["given", host, list(dict.fromkeys(places))])
        self._journal.forget_others()
        self._reported.clear()
        self._changes.clear()

    def reported(self, key: bytes, addresses: Sequence[Address], told_by: str) -> None:
        """Note the addresses in a `here`, which came from the neighbour at `told_by`."""
        usable = [address for address in addresses if may_dial(address, told_by)]
        # The filter depends on the link that brought the note, so a subset is not a change.
        if not set(usable) <= set(self._reported.get(key, [])):
            self._reported[key] = usable
            self._changes[key] += 1
            if self._changes[key] <= MAX_JOURNALLED_CHANGES:
                self._journal.write(["reported", key, usable])
            self._changed(key)

    def discovered(self, key: bytes, addresses: list[Address]) -> None:
        """Note the addresses in an advert. Anyone can forge one, so they are not journalled."""
        if addresses[:MAX_ADDRESSES] != self._discovered.get(key):
            self._discovered[key] = addresses[:MAX_ADDRESSES]
            self._changed(key)
