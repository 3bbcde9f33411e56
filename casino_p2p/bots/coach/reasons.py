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
from casino_p2p.bots.engine.observation import Sight
from casino_p2p.rules import DECK, Move

RANKS = ("", "ace", *map(str, range(2, 11)), "jack", "queen", "king")


def reason_for(sight: Sight, move: Move) -> str:
    if sight.rules.has_bundles:
        clause = _bundles(sight, move)
    else:
        clause = {"take": _take, "build": _build, "trail": _trail}[move.kind](sight, move)
    return f"{clause[0].upper()}{clause[1:]}."


def prize_name(sight: Sight, card: int) -> str:
    terms = sight.rules.terms
    names = {BIG_CASINO: terms.big_casino, LITTLE_CASINO: terms.little_casino}
    return names.get(card) or str(DECK[card.bit_length() - 1])


def _take(sight: Sight, move: Move) -> str:
    _, _, loose, builds, won = sight.option_of(move)
    position, prizes = sight.position, _prizes(sight, won)
    what = f"{won.bit_count()} cards" + (f", with {prizes}" if prizes else "")
    owners = {position.side(pile.owner) for pile in move.piles if pile.owner is not None}
    if sight.worth.points[won] >= sight.short_of_winning(sight.seat):
        return f"wins {what}, and so the game"
    if owners - {position.side(sight.seat)}:
        return f"steals a build and wins {what}"
    if not loose and not builds:
        sweep = f"scores a {sight.rules.terms.sweep}"
        return f"{sweep if position.sweeps_score else 'clears the table'} and wins {what}"
    if position.last and len(sight.turns()) == 1:
        point = "a point and " if sight.rules.last_take else ""
        return f"wins {what}; as the last take it gets {point}the rest of the table too"
    return f"wins {what}"


def _prizes(sight: Sight, cards: int) -> str:
    prizes = [prize_name(sight, card) for card in (BIG_CASINO, LITTLE_CASINO) if cards & card]
    if aces := (cards & ACES).bit_count():
        prizes.append("an ace" if aces == 1 else f"{aces} aces")
    if not prizes and (spades := (cards & SPADES).bit_count()):
        prizes.append("a spade" if spades == 1 else f"{spades} spades")
    return " and ".join(prizes)


def _build(sight: Sight, move: Move) -> str:
    assert move.value is not None
    kind, cards = sight.values.holders[move.value], mask_of(move.cards)
    raised = any(pile.value not in (None, move.value) for pile in move.piles)
    prizes = f", with {_prizes(sight, cards)}," if sight.worth.points[cards] else ""
    verb = "raises a build to gather" if raised else "gathers"
    plan = f"{verb} {cards.bit_count()} cards{prizes} for your {_name(sight, kind)}"
    return f"{plan}; {_rivals(sight, kind)}"


def _trail(sight: Sight, move: Move) -> str:
    lister, points, worth = sight.lister, sight.worth.points, sight.worth.of
    _, card, loose, builds, _ = sight.option_of(move)
    rest, face = sight.hand ^ card, move.card.rank > lister.highest
    hauls = {each: lister.haul(each, sight.loose, sight.builds) for each in bits(sight.hand)}
    could_take = [each for each, haul in hauls.items() if haul]
    if not rest and not could_take:
        return "your last card takes nothing, so it has to be laid down"
    for each in sorted(bits(rest), key=lambda each: -worth[each]):
        if lister.haul(each, loose, builds) & card:
            return _take_back(sight, each, move)
    if face and not sight.unseen & _kind(sight, card):
        return f"nobody else has {_a(sight, card)} to take it with"
    if waiting := [each for each in could_take if each != card]:
        each = max(waiting, key=lambda each: worth[hauls[each] | each])
        return (
            f"keeps your {_name(sight, each)}, which has a take, for later; {_rivals(sight, each)}"
        )
    opening = "" if could_take else "you have no take, and "
    if points[rest] and not points[card]:
        return f"{opening}this keeps {_prizes(sight, rest)} in your hand"
    if face:
        return f"{opening}a face card adds to no sum on the table"
    takers, unseen = _takers(sight, card), sight.unseen.bit_count()
    if rest and all(takers < _takers(sight, each) for each in bits(rest)):
        return f"{opening}this card is your hardest to take: {takers} of {unseen} unseen cards can"
    if not points[card]:
        return f"{opening}this card scores nothing by itself"
    risk = f"this risks {_prizes(sight, card)}: {takers} of {unseen} unseen cards can take it"
    if rest and not could_take and all(points[each] for each in bits(rest)):
        return f"you have no take and every card in your hand scores, so {risk}"
    return opening + risk


def _take_back(sight: Sight, taker: int, move: Move) -> str:
    other = "other " if _kind(sight, taker) >> move.card & 1 else ""
    return f"your {other}{_name(sight, taker)} can take it back next turn, if it is still there"


def _takers(sight: Sight, card: int) -> int:
    """How many unseen cards could take `card` if it were trailed."""
    return (sight.lister.reach(rank_of(card), sight.loose) & sight.unseen).bit_count()


def _kind(sight: Sight, cards: int) -> int:
    """Every card that plays as these do."""
    return next(kind for kind in sight.values.kinds if kind & cards)


def _name(sight: Sight, cards: int) -> str:
    kind = _kind(sight, cards)
    return prize_name(sight, kind) if kind.bit_count() == 1 else RANKS[rank_of(kind)]


def _a(sight: Sight, cards: int) -> str:
    name = _name(sight, cards)
    return f"{'an' if name in ('ace', '8') else 'a'} {name}" if name in RANKS else name


def _rivals(sight: Sight, cards: int) -> str:
    position, kind = sight.position, _kind(sight, cards)
    count, name = (sight.unseen & kind).bit_count(), _name(sight, kind)
    if not count:
        return f"nobody else can have {_a(sight, kind)}"
    for seat, values in enumerate(position.proved):
        opposed = position.side(seat) != position.side(sight.seat)
        if opposed and any(sight.values.holders[value] == kind for value in values):
            return f"a build showed that an opponent has {_a(sight, kind)} too"
    return f"{count} other {name}{' is' if count == 1 else 's are'} unseen"


def _bundles(sight: Sight, move: Move) -> str:
    position, alike = sight.position, OF_VALUE[move.card.rank]
    if move.kind == "take":
        owners = [pile.owner for pile in move.piles if pile.owner is not None]
        won = len(move.cards) + sum(len(position.captured[seat]) - 1 for seat in owners)
        what = f"steals a bundle and wins {won} cards" if owners else f"wins {won} cards"
        return what if sight.unseen & alike else f"{what}; nobody else can match your new top card"
    if (sight.hand ^ 1 << move.card) & alike:
        return _take_back(sight, alike, move)
    if not any(each.kind == "take" for each in sight.view.legal_moves()):
        return f"you have no match; {_rivals(sight, alike)}"
    top = position.tops[sight.seat]
    if top is None:
        return "saves your match for later"
    return f"keeps the {RANKS[top.rank]} on top of your bundle; {_rivals(sight, 1 << top)}"
