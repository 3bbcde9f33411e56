"""The next game on the same links: a rematch, or one that carries on without somebody."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from itertools import dropwhile

from casino_p2p.peer.lobby import CannotDo, unique_name
from casino_p2p.peer.match import Match
from casino_p2p.peer.notes import Offer
from casino_p2p.record.setup import MAX_NAME, Follows, Heir, Plan, Seat, Setup
from casino_p2p.record.signing import BadSignature, Tag, verify
from casino_p2p.referee.faults import BadSetup
from casino_p2p.referee.game import heir_order, is_key
from casino_p2p.rules import BadRules

STAND_IN_LEVEL = "normal"


def stands(match: Match, seat: int, offer: Offer) -> bool:
    """An offer lapses when a deal is completed, or when a seat that it leaves out plays again."""
    plan, without, settled = offer.plan, offer.plan.without, match.settled
    well_made = without == tuple(s for s in range(match.game.seats) if s in without)
    timely = plan.head == settled.head and bool(without) != (settled.owed is None)
    came_back = any(entry.seat in without for entry in match.entries[offer.length :])
    if not (well_made and timely and match.out <= set(without)) or seat in without:
        return False
    if came_back and not match.stopped:
        return False
    try:
        old_key = match.game.setup.seats[seat].key
        verify(old_key, Tag.FOLLOW, plan.consent(offer.key), offer.consent)
    except BadSignature:
        return False
    return is_key(offer.key)


def standing(match: Match, offers: Mapping[int, Offer]) -> dict[int, Offer]:
    return {seat: offer for seat, offer in offers.items() if stands(match, seat, offer)}


def rematch_plan(match: Match, gone: Collection[int]) -> Plan:
    if not match.played_out or match.cheat:
        raise CannotDo("A rematch comes after a game that was played to its end.")
    if gone:
        raise CannotDo(f"{match.game.players[min(gone)].name} has left, so there is no rematch.")
    return Plan(match.game.id, match.settled.head, (), False)


def carry_on_plan(
    match: Match,
    offers: Mapping[int, Offer],
    mine: Collection[int],
    unreachable: Collection[int],
    bots: bool,
) -> Plan:
    owed, game = match.referee.owed, match.game
    if match.settled.owed is None:
        raise CannotDo("The game is over, so there is nothing to carry on.")
    absent = {*match.out, *unreachable}
    for seat, offer in standing(match, offers).items():
        if seat not in mine and not set(mine) & set(offer.plan.without):
            absent.update(offer.plan.without)
    if not absent and owed:
        absent = {owed.seat}
    # Seats on one machine come and go together.
    machines = {match.link_of(seat) for seat in absent}
    without = tuple(seat for seat in range(game.seats) if match.link_of(seat) in machines)
    if set(mine) & set(without):
        raise CannotDo("Nobody else is missing or keeping the table waiting.")
    try:
        game.rules.check_seats(len(heir_order(game.seats, without, bots)))
    except BadRules as error:
        raise CannotDo("Too few would be left for this game. Carry on with bots.") from error
    return Plan(game.id, match.settled.head, without, bots)


def agreed_plan(match: Match, offers: Mapping[int, Offer], seat: int) -> Plan | None:
    """This seat's plan, once every seat that it keeps has offered the same."""
    if seat not in offers:
        return None
    plan = offers[seat].plan
    stayers = [other for other in range(match.game.seats) if other not in plan.without]
    if any(other not in offers or offers[other].plan != plan for other in stayers):
        return None
    if len({offers[other].key for other in stayers}) != len(stayers):
        return None
    return plan if all(stands(match, other, offers[other]) for other in stayers) else None


def next_setup(
    match: Match,
    plan: Plan,
    offers: Mapping[int, Offer],
    nonce: bytes,
    stand_in: Callable[[str], bytes],
) -> Setup:
    """`stand_in` makes the key of a bot, on the new host's machine, from its name."""
    old, position = match.game.setup, match.settled.position
    order = heir_order(len(old.seats), plan.without, plan.bots)
    names, seats, heirs = [seat.name for seat in old.seats], [], []
    for number in order:
        was, consent = old.seats[number], b""
        if number in plan.without:
            names.append(name := unique_name(f"Bot for {was.name}"[:MAX_NAME], names))
            seats.append(Seat(name, stand_in(name), old.seats[order[0]].link, True))
        else:
            seats.append(replace(was, key=offers[number].key))
            consent = offers[number].consent
        heirs.append(Heir(number, position.scores[number], was.key, consent))
    left = tuple(old.seats[number].name for number in plan.without)
    follows = Follows(plan, position.deal, left, tuple(heirs)) if plan.without else None
    return replace(old, nonce=nonce, seats=tuple(seats), follows=follows)


def _host_saw_it_lapse(old: Match, new: Match, offer: Offer) -> bool:
    """A setup may cross a seat's return on its way, but not once its host has played on."""
    host, a_deal_ago = new.link_of(0), offer.plan.head != old.completed.head
    if a_deal_ago and not old.cheat and not old.may_lack_last_deal(host):
        return True
    if old.out and old.out <= set(offer.plan.without):
        return False
    later = old.entries[offer.length :]
    since_return = dropwhile(lambda entry: entry.seat not in offer.plan.without, later)
    return any(old.link_of(entry.seat) == host for entry in since_return)


def check_sequel(
    old: Match, new: Match, offers: Mapping[int, Offer], ours: Mapping[Plan, Offer]
) -> None:
    """That `new` is what every seat in it agreed to, and still does. Raises BadSetup."""
    setup = new.game.setup
    if setup.follows:
        offer = ours.get(setup.follows.plan)
        if offer is None or _host_saw_it_lapse(old, new, offer):
            raise BadSetup("offer.setup", "a following game whose offer has lapsed")
        return new.follow_on(old)
    plan = agreed_plan(old, offers, 0)
    if (
        plan is None
        or plan.without
        or setup != next_setup(old, plan, offers, setup.nonce, str.encode)
    ):
        raise BadSetup("offer.setup", "a second setup that was not agreed to")
