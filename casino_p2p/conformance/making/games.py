"""Whole games, the catalogue's cheats, and single deals chosen for how they are scored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import count, islice
from typing import NamedTuple

from casino_p2p.conformance.cheats import CHEATERS, Cheater
from casino_p2p.conformance.forging import play_anyway
from casino_p2p.conformance.illegal_moves import ILLEGAL_MOVES
from casino_p2p.conformance.making import scenes
from casino_p2p.conformance.making.stacking import stacked
from casino_p2p.conformance.making.vector import Vector, cheat, classic, sound
from casino_p2p.conformance.sitting import Sitting, any_move, seed
from casino_p2p.record.entry import Entry
from casino_p2p.referee.payloads import Play
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import DECK, PRESETS, Card, Dealing, Move, Position, Rules, View

CLASSIC, STANDARD, BUNDLES = PRESETS["classic"], PRESETS["standard"], PRESETS["bundles"]
Policy = Callable[[View, bytes], Move]


@cache
def first_deal() -> Sitting:
    return classic("move").until(lambda referee: referee.deal.number == 2)


@cache
def second_deal() -> Sitting:
    return first_deal().until_owed("shuffle")


@cache
def whole(preset: str) -> Sitting:
    start = second_deal() if preset == "classic" else Sitting.open(PRESETS[preset], 2, preset)
    return start.played_out()


def presets() -> Iterator[Vector]:
    for preset in PRESETS:
        yield sound("verdict.finished", preset, whole(preset), finished=True)
    yield sound("deal.dealer", "the second deal", second_deal().until_owed("move").until(_moved))
    refilled = classic("move").until_owed("shares").until_owed("move").until(_moved)
    yield sound("deal.refill", "the second round", refilled)
    for seats in (2, 3, 4):
        opened = _with_dealer(CLASSIC, seats, dealer=seats - 2).until_owed("move").until(_moved)
        yield sound("deal.first", f"{seats} seats", opened)
        if seats == 3:
            round_trip = opened.until(lambda referee: len(referee.deal.played) == 4)
            yield sound("deal.turns", "once round three seats", round_trip)
            right = opened.keyholders[(opened.referee.position.mover() + 1) % seats]
            backwards = right.sign(opened.referee, "move", [])
            yield cheat("entry.turn", "anticlockwise", opened, backwards, under="deal.turns")
    for label in "ab":
        start = Sitting.open(CLASSIC, 2, f"lot {label}").until_owed("move")
        dealer = start.keyholders[start.referee.position.dealer]
        early = dealer.sign(start.referee, "move", [])
        yield cheat("entry.turn", f"the dealer leads {label}", start, early, under="deal.lot")


def crowded() -> Iterator[Vector]:
    """Every ace to nine lies loose, which is too many for a verifier that tries subsets."""
    sitting = stacked(Sitting.open(CLASSIC, 2, "crowded"), DECK)
    while len(sitting.referee.position.table) < 36:
        me, referee = sitting.owing, sitting.referee
        sitting = sitting.after(me.write(referee, _trail(me.view(referee), b""))).until_owed("move")
    me, referee = sitting.owing, sitting.referee
    slot, ten = min(me.hand(referee).items())

    def take(*left: int) -> Entry:
        names = [name for name in range(36) if name not in left]
        return play_anyway(me, referee, Play(slot, int(ten), "take", names, 0))

    yield sound("take.groups", "allows a ten to take 36 cards", sitting.after(take()))
    # An ace, a four and a five stay: the rest add up to 170, but one nine has no ace.
    yield cheat("take.groups", "refuses 33 cards that add up to tens", sitting, take(0, 12, 16))


def draws() -> Iterator[Vector]:
    sitting = scenes.trials("drawing")[0].sitting
    drawer, drawing = sitting.owing, sitting.after(sitting.honest_entry())
    nothing = drawer.sign(drawing.referee, "shares", [])
    yield cheat("entry.turn", "no shares from the seat that draws", drawing, nothing, "deal.draw")


def _moved(referee: Referee) -> bool:
    return bool(referee.deal.played)


def _near_the_chance(cheater: Cheater) -> Sitting:
    if cheater.rule == "entry.over":
        return whole("classic")
    if cheater in ILLEGAL_MOVES:
        places = scenes.where_refused(cheater.rule)
        return next(s for s in places if cheater.attempt(s.owing, s.referee, s.record))
    if cheater.name == "a-key-copied-from-the-last-deal":
        return first_deal()
    if cheater.owing in ("shuffle", "shares", "move"):
        return classic(cheater.owing)
    return classic()


def catalogue() -> Iterator[Vector]:
    for cheater in CHEATERS.values():
        start = _near_the_chance(cheater)
        seat = 1 if cheater.copies or start.referee.owed is None else start.referee.owed.seat
        struck = cheater.strike(start, seat)
        assert struck is not None, cheater.name
        sitting, entries = struck
        if len(entries) == 2:
            sitting = sitting.after(entries[0])
        yield cheat(cheater.rule, cheater.name, sitting, entries[-1])


class Rehearsal(NamedTuple):
    """A deal played in the open, dealt by the last seat."""

    deck: list[Card]
    moves: list[Move]
    before_last: Position
    end: Position

    @property
    def sizes(self) -> list[int]:
        assert self.end.result is not None
        return sorted(map(len, self.end.result.captured), reverse=True)


def _greedy(view: View, salt: bytes) -> Move:
    takes = [move for move in islice(view.legal_moves(), 1000) if move.kind == "take"]
    return (
        max(takes, key=lambda m: (len(m.cards), sorted(m.cards))) if takes else any_move(view, salt)
    )


def _trail(view: View, _salt: bytes) -> Move:
    return Move("trail", min(view.hand))


def _rehearse(rules: Rules, seats: int, policy: Policy, salt: bytes) -> Rehearsal:
    deck = sorted(DECK, key=lambda card: seed(salt.hex(), card))
    before = position = Position.start(rules, seats, seats - 1)
    stock, moves = iter(deck), []
    places: dict[int | None, list[Card]] = {place: [] for place in (*range(seats), None)}
    while position.result is None:
        if isinstance(position.due, Dealing):
            for place in position.due.order:
                places[place].append(next(stock))
            position, places[None] = position.dealt(places[None]), []
        else:
            seat = position.mover()
            moves.append(policy(View(position, seat, places[seat]), salt))
            places[seat].remove(moves[-1].card)
            before, position = position, position.play(moves[-1])
    return Rehearsal(deck, moves, before, position)


def _find(
    rules: Rules, seats: int, wanted: Callable[[Rehearsal], object], policy: Policy = any_move
) -> Rehearsal:
    return next(filter(wanted, (_rehearse(rules, seats, policy, seed(n)) for n in count())))


def _with_dealer(rules: Rules, seats: int, dealer: int, scores: Sequence[int] = ()) -> Sitting:
    """At the first shuffle. Opening scores are those of a game that it claims to follow."""
    for label in count():
        sitting = Sitting.open(rules, seats, f"dealer {label}")
        if scores:
            sitting = sitting.carried_on((seats - 1,), True)
            setup = sitting.referee.game.setup
            assert setup.follows is not None
            pairs = zip(setup.follows.heirs, scores, strict=True)
            follows = replace(setup.follows, heirs=tuple(replace(h, score=s) for h, s in pairs))
            sitting = Sitting.at(sitting.keyholders, replace(setup, follows=follows))
        sitting = sitting.until_owed("shuffle")
        if sitting.referee.position.dealer == dealer:
            break
    return sitting


def _staged(rehearsal: Rehearsal, scores: Sequence[int] = ()) -> Sitting:
    rules, seats = rehearsal.end.rules, rehearsal.end.seats
    sitting = stacked(_with_dealer(rules, seats, seats - 1, scores), rehearsal.deck)
    for move in rehearsal.moves:
        sitting = sitting.until_owed("move")
        sitting = sitting.after(sitting.owing.write(sitting.referee, move))
    return sitting


def scoring() -> Iterator[Vector]:
    def ends(rehearsal: Rehearsal, *scores: int) -> Sitting:
        opening = [end - won for end, won in zip(scores, rehearsal.end.scores, strict=True)]
        return _staged(rehearsal, opening)

    def last_sweeps(r: Rehearsal) -> bool:
        return r.moves[-1].kind == "take" and len(r.moves[-1].piles) == len(r.before_last.table)

    def left_over(r: Rehearsal) -> bool:
        return (
            r.end.result is not None
            and r.end.result.leftovers_to == 0
            and any(r.before_last.sweeps)
        )

    sweeps = replace(STANDARD, sweeps=True)
    even = _find(CLASSIC, 2, lambda r: r.sizes == [26, 26])
    yield sound("score.win", "26 cards each and 22 all plays on", ends(even, 22, 22))
    bare = _find(CLASSIC, 2, lambda r: r.sizes == [27, 25])
    yield sound("score.win", "27 cards and 24 beats 22", ends(bare, 22, 24), True)
    swept = _find(sweeps, 2, last_sweeps, _greedy)
    yield sound(
        "score.win", "a sweep on the last move makes 21 against 20", ends(swept, 21, 20), True
    )
    yield sound(
        "score.leftovers", "they are no sweep", _staged(_find(sweeps, 2, left_over, _greedy))
    )
    yield sound("score.leftovers", "nobody took", _staged(_find(CLASSIC, 2, bool, _trail)))
    short = _find(CLASSIC, 3, lambda r: r.sizes[0] == 26)
    yield sound("score.points", "26 cards of three are no majority", _staged(short))
    most = _find(STANDARD, 3, lambda r: r.sizes[1] < r.sizes[0] < 27)
    yield sound("score.points", "the most cards of three", _staged(most))
    tied = _find(STANDARD, 3, lambda r: r.sizes[0] == r.sizes[1])
    yield sound("score.points", "a tie for the most", _staged(tied))
    teams = _find(replace(sweeps, teams=True, target=5), 4, lambda r: r.sizes[0] < 27, _greedy)
    yield sound("score.points", "partners pool", _staged(teams), True)
    drawn = _find(replace(PRESETS["royal"], draw=True, target=1), 3, _decided)
    yield sound("deal.draw", "a whole game of three", _staged(drawn), True)
    undecided = _find(BUNDLES, 3, lambda r: r.sizes[0] == 26)
    yield sound(
        "score.bundles", "26 plays on and replaces the scores", _staged(undecided, [9, 20, 23])
    )
    largest = _find(replace(BUNDLES, majority="most"), 4, lambda r: r.sizes[1] < r.sizes[0] < 27)
    yield sound("score.bundles", "the largest of four", _staged(largest), True)


def _decided(rehearsal: Rehearsal) -> bool:
    return rehearsal.end.scores.count(max(rehearsal.end.scores)) == 1
