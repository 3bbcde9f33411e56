"""A new process's memory: its keys are drawn and on the disk before anyone hears of them."""

from collections.abc import Callable

from casino_p2p.net.codes import new_code
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.store.journal import Disk
from casino_p2p.store.memory import Memory, Seed, Terms

Entropy = Callable[[int], bytes]


def _open(disk: Disk | None, entropy: Entropy, role: str, code: str) -> Memory:
    memory = Memory(disk)
    memory.write(["process", entropy(32), role, code])
    return memory


def draw_seed(memory: Memory, entropy: Entropy, name: str, bot: str = "") -> bytes:
    """Returns the new seat's signing key."""
    seed = Seed(entropy(32), name, bot)
    memory.write(seed.as_item(), sync=True)
    return Keyholder(seed.secret).key.public


def to_host(disk: Disk, entropy: Entropy, name: str, terms: Terms, private: bool = False) -> Memory:
    memory = _open(disk, entropy, "host", new_code(entropy(5)) if private else "")
    memory.write(terms.as_item())
    draw_seed(memory, entropy, name)
    return memory


def to_play(disk: Disk, entropy: Entropy, name: str, terms: Terms) -> Memory:
    memory = _open(disk, entropy, "play", "")
    memory.write(terms.as_item())
    draw_seed(memory, entropy, name)
    return memory


def to_join(disk: Disk, entropy: Entropy, name: str, code: str = "") -> Memory:
    memory = _open(disk, entropy, "join", code)
    draw_seed(memory, entropy, name)
    return memory


def to_watch(entropy: Entropy, code: str = "") -> Memory:
    return _open(None, entropy, "watch", code)
