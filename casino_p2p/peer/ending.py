"""What the user is told on leaving the table, and whether the secrets are still needed."""

from casino_p2p.events import Ending
from casino_p2p.peer.exchange import Exchange


def names(exchange: Exchange, keys: list[bytes]) -> str:
    players = exchange.match.game.players
    return " and ".join(players[exchange.seats_of(key)[0]].name for key in keys)


def describe(exchange: Exchange, record: str, seated: bool, cause: str = "") -> Ending:
    match, players = exchange.match, exchange.match.game.players
    resume = f"`casino resume {match.game.id.hex()[:8]}`"
    if cheat := match.cheat:
        account = f"{players[cheat.seat].name} {cheat.reason} (rule {cheat.rule})."
        return Ending("cheat", f"{account} `casino verify {record}` shows it to anyone.")
    saved = f"The record is in {record}"
    if seated and match.stopped and (unaware := exchange.unconfirmed()):
        saved = f"{names(exchange, unaware)} may not have heard; {resume} tells them. {saved}"
    quitters = " and ".join(players[seat].name for seat in match.resignations)
    if match.winners:
        how = "Game over." if match.played_out else f"{quitters} resigned, so the game is over."
        return Ending("finished", f"{how} {saved}")
    if quitters:
        void = f"deal {match.referee.position.deal} is void"
        return Ending("unfinished", f"{quitters} resigned: {void} and nobody has won. {saved}")
    state = f"The game is adjourned: {resume} takes it up again." if seated else saved
    return Ending("unfinished", f"{cause} {state}".strip())


def secrets_are_spent(exchange: Exchange, my_key: bytes) -> bool:
    """Everyone has heard how the game stopped, and nobody could want to carry on with us."""
    match = exchange.match
    if not match.stopped or exchange.unconfirmed():
        return False
    out = {match.link_of(seat) for seat in match.out}
    return bool(match.winners) or my_key in out or set(exchange.presence.up) <= out
