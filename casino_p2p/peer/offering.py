"""Our side of a rematch or of carrying on: making offers, and setting up the agreed game."""

from collections.abc import Callable

from casino_p2p.events import Notice
from casino_p2p.peer import sequel
from casino_p2p.peer.exchange import Exchange
from casino_p2p.peer.lobby import CannotDo
from casino_p2p.peer.match import Match
from casino_p2p.peer.notes import Offer
from casino_p2p.peer.opening import draw_seed
from casino_p2p.peer.seats import LocalSeat
from casino_p2p.peer.sitting import Sitting
from casino_p2p.record.setup import Plan
from casino_p2p.record.signing import Tag
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.store.memory import Memory

DISPUTED = (
    "Another player says that deal {} ended differently for them, so carrying on leaves out its "
    "points. Your record keeps them."
)


class Offering:
    def __init__(self, sitting: Sitting, memory: Memory, entropy: Callable[[int], bytes]) -> None:
        self._sitting, self._memory, self._entropy = sitting, memory, entropy

    def rematch(self, exchange: Exchange) -> None:
        """Raises CannotDo, as `carry_on` does."""
        gone = [seat for key in exchange.presence.gone for seat in exchange.seats_of(key)]
        self._offer(exchange, sequel.rematch_plan(exchange.match, gone))

    def carry_on(self, exchange: Exchange, bots: bool) -> None:
        down = [key for key, up in exchange.presence.up.items() if not up]
        unreachable = [seat for key in down for seat in exchange.seats_of(key)]
        match, offers, mine = exchange.match, exchange.board.offers, self._sitting.seats
        self._offer(exchange, sequel.carry_on_plan(match, offers, mine, unreachable, bots))
        if match.settled is not match.completed:
            self._sitting.announce(Notice(DISPUTED.format(match.settled.deal.number)))

    def _next_holder(self, seat: LocalSeat) -> Keyholder:
        """Drawn once, however often we offer."""
        who = seat.seed.name, seat.seed.bot
        if not any((seed.name, seed.bot) == who for seed in self._sitting.spare_seeds()):
            draw_seed(self._memory, self._entropy, *who)
        spare = next(seed for seed in self._sitting.spare_seeds() if (seed.name, seed.bot) == who)
        return Keyholder(spare.secret)

    def _offer(self, exchange: Exchange, plan: Plan) -> None:
        seeds = [seat.seed for seat in self._sitting.seats.values()]
        if not set(seeds) <= set(self._memory.seeds):
            # The finished game was forgotten, but we need it to keep our offer after a crash.
            done = (note.as_item() for note in exchange.board.lasting_of("done"))
            self._memory.start_over(seeds, *exchange.match.items(), *done)
        for seat in self._sitting.seats.values():
            key = self._next_holder(seat).key.public
            consent = seat.holder.key.sign(Tag.FOLLOW, plan.consent(key))
            offer = Offer(len(exchange.match.entries), plan, key, consent)
            if not exchange.post(seat.number, "offer", offer.payload()):
                raise CannotDo("That is too many offers at once. Wait a moment.")

    def agreed_game(self, exchange: Exchange) -> Match | None:
        """The next game, if everyone has agreed and it falls to us to set it up."""
        match, offers, seats = exchange.match, exchange.board.offers, self._sitting.seats
        plan = sequel.agreed_plan(match, offers, min(seats)) if seats else None
        if plan is None:
            return None
        stayers = [seat for seat in range(match.game.seats) if seat not in plan.without]
        if any(match.link_of(seat) in exchange.presence.gone for seat in stayers):
            return None
        host = stayers[0]
        if host not in seats or any(
            self._next_holder(seat).key.public != offers[seat.number].key for seat in seats.values()
        ):
            return None

        def stand_in(name: str) -> bytes:
            return draw_seed(self._memory, self._entropy, name, sequel.STAND_IN_LEVEL)

        holder = self._next_holder(seats[host])
        return Match(
            holder.set_up(sequel.next_setup(match, plan, offers, self._entropy(32), stand_in))
        )
