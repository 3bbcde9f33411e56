"""The small file beside each record, from which games are listed and counted quickly."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from casino_p2p.record.setup import MAX_SEATS
from casino_p2p.store.folders import StoreError, replace_file
from casino_p2p.store.outline import Outline
from casino_p2p.store.record_file import MAGIC

MAX_SUMMARY = 64 * 2**10
#: Stored for "unfinished" beside a record of format 2. The first release prints it as it stands.
_TOO_NEW = "needs a later casino"


@dataclass(frozen=True)
class Summary:
    """How a game stands. The first release kept only the fields without a default."""

    game: str
    #: The first of `people`; None for a watcher.
    seat: int | None
    names: Sequence[str]
    scores: Sequence[int]
    rules: str
    #: "unfinished", "finished", "resigned", "cheat", "carried on", "left out" or "called off".
    state: str
    winners: Sequence[int] = ()
    cheater: int | None = None
    #: The seats of the people at this computer.
    people: Sequence[int] = ()
    #: By seat, the level of the bot that played it here, or "program"; "" for any other seat.
    levels: Sequence[str] = ()
    #: The store adds these. With `size`, the record's, a summary that fell behind can be told.
    outline: Outline = Outline()  # noqa: RUF009
    size: int = 0

    @property
    def fair_winners(self) -> Sequence[int]:
        """Nobody, if one of them was caught cheating after the last move."""
        return () if self.cheater in self.winners else self.winners


def write_summary(record: Path, summary: Summary) -> None:
    """If that fails, the next reader works it out from the record."""
    with suppress(StoreError, OSError):
        with record.open("rb") as file:
            if summary.state == "unfinished" and file.read(len(MAGIC)) != MAGIC:
                summary = replace(summary, state=_TOO_NEW)
        replace_file(record.with_suffix(".json"), [json.dumps(asdict(summary)).encode()])


def read_summary(record: Path) -> Summary | None:
    """None if it is missing or damaged: the record says nearly the same, more slowly."""
    try:
        with record.with_suffix(".json").open("rb") as file:
            return _parse(json.loads(file.read(MAX_SUMMARY)))
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return None


def _parse(fields: Any) -> Summary:
    names, scores = _all(str, fields["names"]), _all(int, fields["scores"])
    if not 0 < len(scores) == len(names) <= MAX_SEATS:
        raise ValueError("not a score for each seat")

    def seats(value: Any) -> tuple[int, ...]:
        if not all(0 <= seat < len(names) for seat in _all(int, value)):
            raise ValueError("no such seat")
        return tuple(value)

    def seat(value: Any) -> int | None:
        return None if value is None else seats([value])[0]

    game, rules, state = _all(str, [fields["game"], fields["rules"], fields["state"]])
    state = "unfinished" if state == _TOO_NEW else state
    mine = seat(fields["seat"])
    first, alone = (game, mine, names, scores, rules, state), () if mine is None else (mine,)
    if "size" not in fields:
        return Summary(*first, people=alone)
    inner = fields["outline"]
    size, entries = _all(int, [fields["size"], inner["entries"]])
    (teams,) = _all(bool, [inner["teams"]])
    texts = (_all(str, inner[name]) for name in ("earlier", "left", "stand_ins"))
    return Summary(
        *first,
        winners=seats(fields["winners"]),
        cheater=seat(fields["cheater"]),
        people=seats(fields["people"]) or alone,
        levels=_all(str, fields["levels"])[: len(names)],
        outline=Outline(entries, teams, seats(inner["bots"]), seats(inner["resigned"]), *texts),
        size=size,
    )


def _all(kind: type, value: Any) -> tuple[Any, ...]:
    if type(value) is not list or any(type(each) is not kind for each in value):
        raise TypeError(f"not a list of {kind.__name__}")
    return tuple(value)
