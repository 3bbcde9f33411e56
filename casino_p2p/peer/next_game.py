"""Which offers stand, what we could offer, and which setup answers them. All pure."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from casino_p2p.peer import endings
from casino_p2p.peer.game import LiveGame
from casino_p2p.peer.lobby import unique_name
from casino_p2p.peer.match import Match
from casino_p2p.peer.notes import Offer
from casino_p2p.peer.phase import CannotDo
from casino_p2p.record.setup import Follows, Heir, Plan, Seat, Setup
from casino_p2p.referee.faults import BadSetup
from casino_p2p.referee.game import heir_order
from casino_p2p.rules import BadRules

STAND_IN_LEVEL = "normal"


def standing_offers(game: LiveGame) -> dict[int, Offer]:
    """The offers that have not lapsed, by seat."""
    match, notes = game.match, game.notes

    def stands(seat: int, offer: Offer) -> bool:
        without = offer.plan.without
        came_back = any(entry.seat in without for entry in match.entries[offer.length :])
        return (
            offer.plan.head == match.referee.settled
            and bool(without) != match.played_out
            and match.out <= set(without)
            and (match.stopped or not came_back)
            and offer.key not in notes.withdrawn.get(seat, ())
            # What a damaged journal has lost may be the end of a deal.
            and not game.orphan_entries
        )

    return {seat: offer for seat, offer in sorted(notes.offers.items()) if stands(seat, offer)}


def dispute(game: LiveGame) -> str | None:
    """Why there can be no following game, if a cheat has ended a deal differently for some."""
    match = game.match
    away = {match.link_of(each.seat) for each in endings.absent(game)}
    differing = [
        seat
        for seat, done in sorted(game.notes.done.items())
        if done.settled != match.referee.settled and match.link_of(seat) not in away
    ]
    if not (match.cheat and differing):
        return None
    return (
        f"The game cannot be carried on: by the word of {match.names(differing)}, the cheat has "
        "left you with different last deals, and no completed deal is ever undone."
    )


def rematch_plan(game: LiveGame) -> Plan:
    """Raises CannotDo."""
    match = game.match
    if not match.played_out or match.cheat:
        raise CannotDo("A rematch comes after a game that was played to its end.")
    if gone := [key for key, other in game.others.items() if other.gone]:
        raise CannotDo(f"{endings.players_at(game, gone[:1])} has left, so there is no rematch.")
    return Plan(match.game.id, match.referee.settled, (), False)


def carry_on_plan(game: LiveGame, bots: bool) -> Plan:
    """Without whoever is absent or is left out by others; or else, is awaited. Raises CannotDo."""
    match, mine, owed = game.match, set(game.seats), game.match.referee.owed
    if reason := dispute(game):
        raise CannotDo(reason)
    if owed is None:
        raise CannotDo("The game is over, so there is nothing to carry on.")
    if game.orphan_entries:
        raise CannotDo("A part of this game is missing from your journal, so its score is unsure.")
    absent = {each.seat for each in endings.absent(game)}
    for seat, offer in standing_offers(game).items():
        if seat not in mine and mine.isdisjoint(offer.plan.without):
            absent.update(offer.plan.without)
    # Seats on one machine come and go together.
    machines = {match.link_of(seat) for seat in absent or [owed.seat]}
    without = tuple(seat for seat in range(match.game.seats) if match.link_of(seat) in machines)
    if mine.intersection(without):
        raise CannotDo("Nobody else is missing or keeping the table waiting.")
    try:
        match.game.rules.check_seats(len(heir_order(match.game.seats, without, bots)))
    except BadRules as error:
        raise CannotDo("Too few would be left for this game. Carry on with bots.") from error
    return Plan(match.game.id, match.referee.settled, without, bots)


def agreed(game: LiveGame) -> dict[int, Offer]:
    """The offers of all that would stay, once they have the same plan as ours."""
    offers = standing_offers(game)
    if (ours := offers.get(min(game.seats, default=-1))) is None:
        return {}
    same = {seat: offer for seat, offer in offers.items() if offer.plan == ours.plan}
    stayers = game.match.game.seats - len(ours.plan.without)
    return same if len({offer.key for offer in same.values()}) == len(same) == stayers else {}


def next_setup(
    match: Match, offers: Mapping[int, Offer], nonce: bytes, stand_in: Callable[[str], bytes]
) -> Setup:
    """`stand_in` makes the key of a bot, on the new host's machine, from its name."""
    old, position, plan = match.game.setup, match.referee.position, offers[min(offers)].plan
    order = heir_order(len(old.seats), plan.without, plan.bots)
    names, seats, heirs = [seat.name for seat in old.seats], [], []
    for number in order:
        was, consent = old.seats[number], b""
        if number in plan.without:
            names.append(name := unique_name(f"Bot for {was.name}", names))
            seats.append(Seat(name, stand_in(name), old.seats[order[0]].link, True))
        else:
            seats.append(replace(was, key=offers[number].key))
            consent = offers[number].consent
        heirs.append(Heir(number, position.scores[number], was.key, consent))
    left = tuple(old.seats[number].name for number in plan.without)
    follows = Follows(plan, position.deal, left, tuple(heirs)) if plan.without else None
    return replace(old, nonce=nonce, seats=tuple(seats), follows=follows)


def withdrawn_from(old: LiveGame, new: Match) -> list[int]:
    """The seats of `old` that will never commit to `new`."""
    setup = new.game.setup
    was = [heir.seat for heir in setup.follows.heirs] if setup.follows else range(len(setup.seats))
    pairs = zip(was, setup.seats, strict=True)
    return [number for number, seat in pairs if seat.key in old.notes.withdrawn.get(number, ())]


def must_roll_back(game: LiveGame) -> bool:
    """Whether a stayer has withdrawn from this provisional game. An ending is never taken back."""
    if game.before is None or game.match.stopped or game.orphan_entries:
        return False
    return bool(withdrawn_from(game.before, game.match))


def check_next(old: LiveGame, new: Match) -> None:
    """That `new` is what our seats have offered, and still do. Raises BadSetup."""
    setup, offers = new.game.setup, standing_offers(old)
    if follows := setup.follows:
        keys = {heir.seat: seat.key for heir, seat in zip(follows.heirs, setup.seats, strict=True)}
        offered = {seat: (offer.plan, offer.key) for seat, offer in offers.items()}
        if any(offered.get(seat) != (follows.plan, keys.get(seat)) for seat in old.seats):
            raise BadSetup("offer.setup", "a following game that we do not offer")
        return new.follow_on(old.match)
    offers = agreed(old)
    if not offers or setup != next_setup(old.match, offers, setup.nonce, str.encode):
        raise BadSetup("offer.setup", "a second setup that was not agreed to")
