"""Defines the outcome of a record's last game, which depends only on the record's bytes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from casino_p2p.record.encoding import Value, array, blob
from casino_p2p.record.entry import Entry
from casino_p2p.record.note import Note
from casino_p2p.record.setup import Options, Setup


class Predecessor(NamedTuple):
    """The game that a following game carries on."""

    game: str
    #: The deal that was open in it, and is void.
    void_deal: int
    #: For each seat of the following game, its seat number in this one.
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Outcome:
    """The state of a game at the end of its record, whether or not the game has ended."""

    game: str
    names: tuple[str, ...]
    options: Options
    #: The scores after the last completed deal.
    scores: tuple[int, ...]
    #: The number of the deal in progress, or None once the game has been played to its end.
    open_deal: int | None = 1
    #: The seats that won by play or by resignation. It is empty if one of them cheated.
    winners: tuple[int, ...] = ()
    resigned: tuple[int, ...] = ()
    cheater: int | None = None
    entries: int = 1
    #: The seats that declared themselves bots.
    bots: tuple[int, ...] = ()
    follows: Predecessor | None = None
    #: Whether a bot took over somebody's points, in this game or in one that it carries on.
    has_stand_in: bool = False
    #: Whether the opening scores come from a game that is not in the record.
    opening_unchecked: bool = False

    @classmethod
    def of(
        cls,
        items: Iterable[Value],
        *,
        scores: Sequence[int],
        open_deal: int | None,
        winners: Sequence[int],
        cheater: int | None,
    ) -> "Outcome":
        """Combine a record's items with the referee's findings. Raises Malformed."""
        setups: list[Setup] = []
        game = ""
        entries = 0
        resigned: set[int] = set()
        for item in items:
            kind, body, signature = array(item, 3)
            if kind == "note":  # A record's only notes are resignations.
                resigned.add(Note.read(blob(body), blob(signature)).seat)
                continue
            entry = Entry.read(blob(body), blob(signature))
            if entry.opens_a_game:
                setups.append(Setup.read(entry.payload()))
                game = entry.hash.hex()
                entries = 0
                resigned.clear()
            entries += 1
        last = setups[-1]
        return cls(
            game=game,
            names=tuple(seat.name for seat in last.seats),
            options=last.options,
            scores=tuple(scores),
            open_deal=open_deal,
            winners=() if cheater in winners else tuple(winners),
            resigned=tuple(sorted(resigned)),
            cheater=cheater,
            entries=entries,
            bots=tuple(number for number, seat in enumerate(last.seats) if seat.bot),
            follows=_predecessor(last),
            has_stand_in=any(setup.follows.plan.bots for setup in setups if setup.follows),
            opening_unchecked=setups[0].follows is not None,
        )

    @property
    def played_out(self) -> bool:
        """Whether the game's last move has been made."""
        return self.open_deal is None

    @property
    def ending(self) -> str | None:
        """What stopped the game: "cheat", "finished" or "resigned". None if nothing has."""
        if self.cheater is not None:
            return "cheat"
        if self.played_out:
            return "finished"
        return "resigned" if self.resigned else None

    def side(self, seat: int) -> int:
        """Return the side that this seat plays for. Partners share one."""
        return seat % 2 if ("teams", "on") in self.options else seat


def _predecessor(setup: Setup) -> Predecessor | None:
    follows = setup.follows
    if follows is None:
        return None
    seats = tuple(heir.seat for heir in follows.heirs)
    return Predecessor(follows.plan.game.hex(), follows.void_deal, seats)
