"""Verdicts that look beyond the head: rival entries, resignations, games that follow others."""

from collections.abc import Collection

from casino_p2p.record.entry import Entry
from casino_p2p.referee.faults import BadSetup, Cheat
from casino_p2p.referee.game import Game, heir_order
from casino_p2p.referee.referee import Referee, out_of_turn
from casino_p2p.rules import Over


def judge_rival(game: Game, accepted: Entry, rival: Entry) -> Cheat:
    """`rival` is another body on the same predecessor as `accepted`. Raises LinkFault."""
    game.check_entry_signature(rival)
    if rival.seat != accepted.seat:
        return out_of_turn(rival.seat)
    return Cheat(rival.seat, "entry.fork", "signed two different entries for the same turn")


def winners(referee: Referee, resigned: Collection[int]) -> tuple[int, ...]:
    """Who has won, if anyone has. Resigning does not undo a game that was played out."""
    position = referee.position
    if isinstance(position.due, Over):
        return position.due.winners
    lost = {position.side(seat) for seat in resigned}
    left = tuple(seat for seat in range(position.seats) if position.side(seat) not in lost)
    return left if len({position.side(seat) for seat in left}) == 1 else ()


def check_follows(old: Referee, cheat: Cheat | None, new: Game) -> None:
    """That `new` takes up where `old` was left, perhaps because of `cheat`."""
    follows, before = new.setup.follows, old.game.setup.seats
    if follows is None or follows.plan.game != old.game.id or old.owed is None:
        raise BadSetup("follows.game", "a game that does not follow an unfinished one before it")
    plan, heirs = follows.plan, follows.heirs
    order = heir_order(len(before), plan.without, plan.bots)
    left = [seat.name for number, seat in enumerate(before) if number in plan.without]
    stayers = [(h.seat, s) for h, s in zip(heirs, new.setup.seats, strict=True) if h.signature]
    if (
        [(heir.seat, heir.key) for heir in heirs] != [(seat, before[seat].key) for seat in order]
        or list(follows.left) != left
        or any(
            (seat.name, seat.link, seat.bot) != (before[n].name, before[n].link, before[n].bot)
            for n, seat in stayers
        )
    ):
        raise BadSetup("follows.heirs", "seats that are not those of the game it follows")
    scores = tuple(old.position.scores[seat] for seat in order)
    if new.opening_scores != scores or follows.void_deal != old.position.deal:
        raise BadSetup("follows.scores", "scores that are not those of the completed deals")
    was, now = old.game.setup, new.setup
    if (now.options, now.watchers, now.hints) != (was.options, was.watchers, was.hints):
        raise BadSetup("follows.rules", "other rules than those of the game it follows")
    # So a consent is to these scores, and cannot be kept for a better moment.
    if plan.head != old.settled:
        raise BadSetup("follows.head", "a game that follows another point of the one before")
    if cheat and cheat.seat not in plan.without:
        raise BadSetup("follows.cheater", "a game that keeps a seat which was caught cheating")
