"""Every file of `protocol/vectors/`, by its path there."""

import json
from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from casino_p2p.conformance.making import entries, files, following, games, proofs, scenes, setups
from casino_p2p.conformance.making.primitives import positions, primitives
from casino_p2p.conformance.making.vector import Vector
from casino_p2p.conformance.making.worked_deal import worked_deal
from casino_p2p.record.encoding import encode
from casino_p2p.store import record_file

#: A vector that would add more bytes than this to a stored record is stored whole.
MOST_APPENDED = 6000

MAKERS = (
    *(games.presets, games.scoring, files.framing, files.order, files.notes, files.resignations),
    *(files.encodings, setups.headers, setups.payloads),
    *(following.alone, following.after_the_old, following.after_deals),
    *(entries.headers, entries.predecessors, entries.signatures, entries.turns, entries.forks),
    *(entries.late_faults, proofs.commits, proofs.reveals, proofs.shuffles, proofs.shares),
    *(proofs.moves, scenes.records, proofs.holdings, games.crowded, games.draws),
    games.catalogue,
)


def _vectors() -> Iterator[Vector]:
    """Each file once: some cheats of the catalogue come to the very move that a scene tries."""
    seen = set()
    for maker in MAKERS:
        for vector in maker():
            if (key := encode([vector.content, vector.pad_to])) not in seen:
                seen.add(key)
                yield vector


def _shared(left: list[bytes], right: list[bytes]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(left, right, strict=False))))


def _records(folder: dict[str, bytes]) -> Iterator[dict[str, Any]]:
    stored: dict[str, list[bytes]] = {}
    for vector in _vectors():
        path, content = f"records/{vector.id.replace('/', '--')}.casino", vector.content
        source: dict[str, Any] = {"file": path}
        if isinstance(content, bytes):
            folder[path] = content
        else:
            items = [encode(item) for item in content]
            base = max(stored, key=lambda name: _shared(stored[name], items), default="")
            keep = _shared(stored.get(base, []), items)
            if sum(map(len, items[keep:])) > MOST_APPENDED:
                stored[path], folder[path] = items, b"".join(record_file.chunks(content))
            else:
                source = {"base": base, "keep": keep} if keep else {}
                source["append"] = [item.hex() for item in items[keep:]]
        padding = {"pad_to": vector.pad_to} if vector.pad_to else {}
        yield {"id": vector.id, "expected": vector.expected, **source, **padding}


def _one_a_line(sections: dict[str, list[dict[str, Any]]]) -> bytes:
    def lines(vectors: list[dict[str, Any]]) -> str:
        return ",\n".join(json.dumps(vector) for vector in vectors)

    text = ",\n".join(f'"{name}": [\n{lines(vectors)}\n]' for name, vectors in sections.items())
    return f"{{\n{text}\n}}\n".encode()


def small_files() -> dict[str, bytes]:
    values = (f"{json.dumps(name)}: {json.dumps(value)}" for name, value in worked_deal().items())
    return {
        "primitives.json": _one_a_line(primitives()),
        "worked-deal.json": ("{\n" + ",\n".join(values) + "\n}\n").encode(),
    }


def make() -> dict[str, bytes]:
    folder = small_files()
    folder["records.json"] = _one_a_line({"records": list(_records(folder))})
    folder["positions.json"] = _one_a_line(positions())
    return folder
