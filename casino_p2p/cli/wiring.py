"""Handing a peer the real world, and a face."""

import hashlib
import os
import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import click

from casino_p2p.cli import options
from casino_p2p.cli.errors import BAD_RECORD, BAD_USAGE, UNFINISHED, Failure
from casino_p2p.events import Ending, Table, printable
from casino_p2p.net.addresses import Address, literal
from casino_p2p.net.advert import Beacon
from casino_p2p.net.tcp import TcpNetwork
from casino_p2p.peer.peer import Peer
from casino_p2p.peer.world import Settings, World
from casino_p2p.store.memory import Memory
from casino_p2p.store.record_file import MAGIC
from casino_p2p.store.shelf import Shelf
from casino_p2p.ui.look import Look
from casino_p2p.ui.program import Program

UNATTENDED_PATIENCE = 60


@dataclass(frozen=True)
class Flags:
    """Those that every sitting may have. Making one checks them, before anything is opened."""

    ui: str | None = None
    cards: str | None = None
    auto: str | None = None
    think: float = 1.0
    record: str | None = None
    stay: bool = False
    wait: float | None = None
    bind: str | None = None
    port: int | None = None

    def __post_init__(self) -> None:
        options.chosen_look(self.ui, self.cards)
        if self.record is not None:
            _check_record_target(Path(self.record))


def _check_record_target(path: Path) -> None:
    problem = None
    try:
        if not path.parent.is_dir():
            problem = "its folder does not exist"
        elif not os.access(path.parent, os.W_OK):
            problem = "its folder is not writable"
        elif path.exists() and not path.is_file():
            problem = "it is not a file"
        elif path.exists():
            with path.open("rb") as file:
                if file.read(len(MAGIC)) not in (b"", MAGIC):
                    problem = "it holds something else, which would be lost"
    except OSError as error:
        problem = str(error.strerror)
    if problem:
        shown = click.format_filename(path)
        raise Failure(f"Cannot keep the record in {shown}: {problem}. Name another.", BAD_USAGE)


def seeded_entropy(seed: int) -> Callable[[int], bytes]:
    """For `casino play --seed` alone: whoever knows the number knows every card."""
    drawn = count()
    return lambda size: hashlib.shake_256(f"play/{seed}/{next(drawn)}".encode()).digest(size)


def _beacon(bind: str | None) -> Beacon | None:
    ip = literal(bind or "")
    if bind == "localhost" or (ip is not None and ip.is_loopback):
        return None
    from casino_p2p.net.discovery import LanBeacon

    return LanBeacon(bind)


def make_table(
    flags: Flags,
    memory: Memory,
    *,
    attended: bool,
    entropy: Callable[[int], bytes] = os.urandom,
    table: Address | None = None,
    peers: tuple[Address, ...] = (),
) -> Table:
    online, bind = memory.role != "play", options.chosen_bind(flags.bind)
    owner = memory.disk.name if memory.disk else secrets.token_hex(4)
    world = World(
        network=TcpNetwork() if online else None,
        save=Shelf(owner, Path(flags.record) if flags.record else None).save,
        program=Program,
        beacon=_beacon(bind) if online else None,
        entropy=entropy,
    )
    usual = None if attended else UNATTENDED_PATIENCE
    settings = Settings(
        auto=flags.auto,
        think=flags.think,
        stays=flags.stay or attended,
        patience=usual if flags.wait is None else flags.wait,
        lobby_patience=Settings.lobby_patience if flags.wait is None else flags.wait,
        table=table,
        peers=peers,
        bind=bind,
        port=flags.port,
    )
    return Peer(world, settings, memory)


def _face(name: str) -> Callable[[Table, Look], Ending]:
    if name == "full":
        from casino_p2p.ui.full import run
    elif name == "plain":
        from casino_p2p.ui.plain import run
    else:
        from casino_p2p.ui.json_face import run
    return run


def sit(
    flags: Flags,
    memory: Memory,
    entropy: Callable[[int], bytes] = os.urandom,
    table: Address | None = None,
    peers: tuple[Address, ...] = (),
) -> None:
    """Play to the end, say how it ended, and exit accordingly."""
    face, look = options.chosen_look(flags.ui, flags.cards)
    attended = options.at_terminal() and face != "json" and not flags.auto
    hands_off = bool(flags.auto) or memory.role == "watch"
    look = replace(look, hands_off=hands_off, stays=flags.stay or attended)
    peer = make_table(flags, memory, attended=attended, entropy=entropy, table=table, peers=peers)
    ending = _face(face)(peer, look)
    click.echo(printable(ending.message), err=face == "json")
    status = {"finished": 0, "cheat": BAD_RECORD, "unfinished": UNFINISHED}[ending.outcome]
    raise click.exceptions.Exit(status)
