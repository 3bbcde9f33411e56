"""What is saved beside the record of a game that this process is in."""

from collections.abc import Mapping

from casino_p2p.peer.match import Match
from casino_p2p.peer.seats import LocalSeat
from casino_p2p.store.summary import Summary


def summary_of(
    match: Match, seats: Mapping[int, LocalSeat], state: str | None, fate: str | None
) -> Summary:
    """`state` overrides what the record shows, and `fate` applies if it shows no ending."""
    people = tuple(seat.number for seat in seats.values() if seat.is_users)
    ended = "finished" if match.played_out else "resigned" if match.resignations else None
    return Summary(
        game=match.game.id.hex(),
        seat=min(people, default=None),
        names=[player.name for player in match.game.players],
        scores=match.referee.position.scores,
        rules=match.game.rules.summary(),
        state=state or ("cheat" if match.cheat else ended or fate or "unfinished"),
        winners=match.winners,
        cheater=match.cheat.seat if match.cheat else None,
        people=people,
        levels=[seats[n].level if n in seats else "" for n in range(match.game.seats)],
    )
