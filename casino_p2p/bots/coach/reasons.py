"""One line on what a move does for its player. Each clause is a fact that the seat can check."""

from casino_p2p.bots.engine.masks import (
    ACES,
    BIG_CASINO,
    LITTLE_CASINO,
    OF_VALUE,
    SPADES,
    bits,
    mask_of,
    rank_of,
)
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.rules import DECK, Move

RANKS = ("", "ace", *map(str, range(2, 11)), "jack", "queen", "king")


def reason_for(observation: Observation, move: Move) -> str:
    if observation.rules.has_bundles:
        clause = _bundles(observation, move)
    else:
        clause = {"take": _take, "build": _build, "trail": _trail}[move.kind](observation, move)
    return f"{clause[0].upper()}{clause[1:]}."


def prize_name(observation: Observation, card: int) -> str:
    terms = observation.rules.terms
    names = {BIG_CASINO: terms.big_casino, LITTLE_CASINO: terms.little_casino}
    return names.get(card) or str(DECK[card.bit_length() - 1])


def _take(observation: Observation, move: Move) -> str:
    _, _, loose, builds, won = observation.scored_move(move)
    position, prizes = observation.position, _prizes(observation, won)
    what = f"{won.bit_count()} cards" + (f", with {prizes}" if prizes else "")
    owners = {position.side(pile.owner) for pile in move.piles if pile.owner is not None}
    if observation.worth.points[won] >= observation.short_of_winning(observation.seat):
        return f"wins {what}, and so the game"
    if owners - {position.side(observation.seat)}:
        return f"steals a build and wins {what}"
    if not loose and not builds:
        sweep = f"scores a {observation.rules.terms.sweep}"
        return f"{sweep if position.sweeps_score else 'clears the table'} and wins {what}"
    if position.last and len(observation.turns()) == 1:
        point = "a point and " if observation.rules.last_take else ""
        return f"wins {what}; as the last take it gets {point}the rest of the table too"
    return f"wins {what}"


def _prizes(observation: Observation, cards: int) -> str:
    prizes = [prize_name(observation, card) for card in (BIG_CASINO, LITTLE_CASINO) if cards & card]
    if aces := (cards & ACES).bit_count():
        prizes.append("an ace" if aces == 1 else f"{aces} aces")
    if not prizes and (spades := (cards & SPADES).bit_count()):
        prizes.append("a spade" if spades == 1 else f"{spades} spades")
    return " and ".join(prizes)


def _build(observation: Observation, move: Move) -> str:
    assert move.value is not None
    kind, cards = observation.values.holders[move.value], mask_of(move.cards)
    raised = any(pile.value not in (None, move.value) for pile in move.piles)
    prizes = f", with {_prizes(observation, cards)}," if observation.worth.points[cards] else ""
    verb = "raises a build to gather" if raised else "gathers"
    plan = f"{verb} {cards.bit_count()} cards{prizes} for your {_name(observation, kind)}"
    return f"{plan}; {_rivals(observation, kind)}"


def _trail(observation: Observation, move: Move) -> str:
    lister = observation.lister
    points = observation.worth.points
    worth = observation.worth.capture_value
    _, card, loose, builds, _ = observation.scored_move(move)
    rest, face = observation.hand ^ card, move.card.rank > lister.highest
    captures = {
        each: lister.best_capture(each, observation.loose, observation.builds)
        for each in bits(observation.hand)
    }
    could_take = [each for each, capture in captures.items() if capture]
    if not rest and not could_take:
        return "your last card takes nothing, so it has to be laid down"
    for each in sorted(bits(rest), key=lambda each: -worth[each]):
        if lister.best_capture(each, loose, builds) & card:
            return _take_back(observation, each, move)
    if face and not observation.unseen & _kind(observation, card):
        return f"nobody else has {_a(observation, card)} to take it with"
    if waiting := [each for each in could_take if each != card]:
        each = max(waiting, key=lambda each: worth[captures[each] | each])
        name, rivals = _name(observation, each), _rivals(observation, each)
        return f"keeps your {name}, which has a take, for later; {rivals}"
    opening = "" if could_take else "you have no take, and "
    if points[rest] and not points[card]:
        return f"{opening}this keeps {_prizes(observation, rest)} in your hand"
    if face:
        return f"{opening}a face card adds to no sum on the table"
    takers, unseen = _takers(observation, card), observation.unseen.bit_count()
    if rest and all(takers < _takers(observation, each) for each in bits(rest)):
        return f"{opening}this card is your hardest to take: {takers} of {unseen} unseen cards can"
    if not points[card]:
        return f"{opening}this lays down no points; {takers} of {unseen} unseen cards can take it"
    risk = f"this risks {_prizes(observation, card)}: {takers} of {unseen} unseen cards can take it"
    if rest and not could_take and all(points[each] for each in bits(rest)):
        return f"you have no take and every card in your hand scores, so {risk}"
    return opening + risk


def _take_back(observation: Observation, taker: int, move: Move) -> str:
    other = "other " if _kind(observation, taker) >> move.card & 1 else ""
    return (
        f"your {other}{_name(observation, taker)} can take it back next turn, if it is still there"
    )


def _takers(observation: Observation, card: int) -> int:
    """How many unseen cards could take `card` if it were trailed."""
    return (
        observation.lister.reach(rank_of(card), observation.loose) & observation.unseen
    ).bit_count()


def _kind(observation: Observation, cards: int) -> int:
    """Every card that plays as these do."""
    return next(kind for kind in observation.values.kinds if kind & cards)


def _name(observation: Observation, cards: int) -> str:
    kind = _kind(observation, cards)
    return prize_name(observation, kind) if kind.bit_count() == 1 else RANKS[rank_of(kind)]


def _a(observation: Observation, cards: int) -> str:
    name = _name(observation, cards)
    return f"{'an' if name in ('ace', '8') else 'a'} {name}" if name in RANKS else name


def _rivals(observation: Observation, cards: int) -> str:
    position, kind = observation.position, _kind(observation, cards)
    count, name = (observation.unseen & kind).bit_count(), _name(observation, kind)
    if not count:
        return f"nobody else can have {_a(observation, kind)}"
    for seat, values in enumerate(position.proved):
        opposed = position.side(seat) != position.side(observation.seat)
        if opposed and any(observation.values.holders[value] == kind for value in values):
            return f"a build showed that an opponent has {_a(observation, kind)} too"
    return f"{count} other {name}{' is' if count == 1 else 's are'} unseen"


def _bundles(observation: Observation, move: Move) -> str:
    position, alike = observation.position, OF_VALUE[move.card.rank]
    if move.kind == "take":
        owners = [pile.owner for pile in move.piles if pile.owner is not None]
        won = len(move.cards) + sum(len(position.captured[seat]) - 1 for seat in owners)
        what = f"steals a bundle and wins {won} cards" if owners else f"wins {won} cards"
        return (
            what
            if observation.unseen & alike
            else f"{what}; nobody else can match your new top card"
        )
    if (observation.hand ^ 1 << move.card) & alike:
        return _take_back(observation, alike, move)
    if not any(each.kind == "take" for each in observation.view.legal_moves()):
        return f"you have no match; {_rivals(observation, alike)}"
    top = position.tops[observation.seat]
    if top is None:
        return "saves your match for later"
    return f"keeps the {RANKS[top.rank]} on top of your bundle; {_rivals(observation, 1 << top)}"
