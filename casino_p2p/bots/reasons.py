"""One line on what a move does for its player. Each clause is a fact that the seat can check."""

from casino_p2p.bots.lister import Lister
from casino_p2p.bots.masks import (
    ACES,
    BIG_CASINO,
    LITTLE_CASINO,
    OF_VALUE,
    SPADES,
    WORTH,
    bits,
    mask_of,
    points,
    rank_of,
)
from casino_p2p.bots.sight import Sight
from casino_p2p.rules import Move

RANKS = ("", "ace", *map(str, range(2, 11)), "jack", "queen", "king")


def reason_for(sight: Sight, move: Move) -> str:
    if sight.rules.game == "bundles":
        clause = _bundles(sight, move)
    else:
        clause = {"take": _take, "build": _build, "trail": _trail}[move.kind](sight, move)
    return f"{clause[0].upper()}{clause[1:]}."


def _take(sight: Sight, move: Move) -> str:
    _, _, loose, builds, won = sight.option_of(move)
    prizes = _prizes(won)
    what = f"{won.bit_count()} cards" + (f", with {prizes}" if prizes else "")
    side = sight.position.side
    owners = {side(pile.owner) for pile in move.piles if pile.owner is not None}
    if owners - {side(sight.seat)}:
        return f"steals a build and wins {what}"
    if not loose and not builds:
        return f"{'scores a sweep' if sight.rules.sweeps else 'clears the table'} and wins {what}"
    if sight.position.last and len(sight.turns()) == 1:
        return f"wins {what}; as the last take it gets the rest of the table too"
    return f"wins {what}"


def _prizes(cards: int) -> str:
    prizes = ["Big Casino"] if cards & BIG_CASINO else []
    if cards & LITTLE_CASINO:
        prizes.append("Little Casino")
    if aces := (cards & ACES).bit_count():
        prizes.append("an ace" if aces == 1 else f"{aces} aces")
    if not prizes and (spades := (cards & SPADES).bit_count()):
        prizes.append("a spade" if spades == 1 else f"{spades} spades")
    return " and ".join(prizes)


def _build(sight: Sight, move: Move) -> str:
    assert move.value is not None
    rank, cards = move.value % 13 or 13, mask_of(move.cards)
    raised = any(pile.value not in (None, move.value) for pile in move.piles)
    prizes = f", with {_prizes(cards)}," if points(cards) else ""
    verb = "raises a build to gather" if raised else "gathers"
    plan = f"{verb} {cards.bit_count()} cards{prizes} for your {RANKS[rank]}"
    return f"{plan}; {_rivals(sight, rank)}"


def _trail(sight: Sight, move: Move) -> str:
    lister = Lister(sight.rules)
    _, card, loose, builds, _ = sight.option_of(move)
    rest = sight.hand ^ card
    could_take = [each for each in bits(sight.hand) if _haul(lister, each, sight.loose, sight)]
    if not rest and not could_take:
        return "your last card takes nothing, so it has to be laid down"
    for each in sorted(bits(rest), key=lambda each: -WORTH[each]):
        if lister.haul(rank_of(each), loose, builds) & card:
            return _take_back(rank_of(each), move)
    if move.card.rank > lister.highest and not sight.may_hide(move.card.rank):
        return f"nobody else has {_a(move.card.rank)} to take it with"
    if waiting := [each for each in could_take if each != card]:
        each = max(waiting, key=lambda each: WORTH[_haul(lister, each, sight.loose, sight) | each])
        rank = rank_of(each)
        return f"keeps your {RANKS[rank]}, which has a take, for later; {_rivals(sight, rank)}"
    opening = "" if could_take else "you have no take, and "
    if points(rest) and not points(card):
        return f"{opening}this keeps {_prizes(rest)} in your hand"
    if move.card.rank > lister.highest:
        return f"{opening}a face card adds to no sum on the table"
    takers, unseen = _takers(lister, card, sight), sight.unseen.bit_count()
    if rest and all(takers < _takers(lister, each, sight) for each in bits(rest)):
        return f"{opening}this card is your hardest to take: {takers} of {unseen} unseen cards can"
    if not points(card):
        return f"{opening}this card scores nothing by itself"
    return f"{opening}this risks {_prizes(card)}: {takers} of {unseen} unseen cards can take it"


def _take_back(rank: int, move: Move) -> str:
    other = "other " if rank == move.card.rank else ""
    return f"your {other}{RANKS[rank]} can take it back next turn, if it is still there"


def _takers(lister: Lister, card: int, sight: Sight) -> int:
    """How many unseen cards could take `card` if it were trailed."""
    return (lister.reach(rank_of(card), sight.loose) & sight.unseen).bit_count()


def _haul(lister: Lister, card: int, loose: int, sight: Sight) -> int:
    return lister.haul(rank_of(card), loose, sight.builds)


def _rivals(sight: Sight, rank: int) -> str:
    position, count = sight.position, sight.may_hide(rank)
    for seat, values in enumerate(position.proved):
        opposed = position.side(seat) != position.side(sight.seat)
        if count and opposed and rank in {value % 13 or 13 for value in values}:
            return f"a build showed that an opponent has {_a(rank)} too"
    if not count:
        return f"nobody else can have {_a(rank)}"
    return f"{count} other {RANKS[rank]}{' is' if count == 1 else 's are'} unseen"


def _a(rank: int) -> str:
    return f"{'an' if rank in (1, 8) else 'a'} {RANKS[rank]}"


def _bundles(sight: Sight, move: Move) -> str:
    position, rank = sight.position, move.card.rank
    unseen = sight.may_hide(rank)
    if move.kind == "take":
        owners = [pile.owner for pile in move.piles if pile.owner is not None]
        won = len(move.cards) + sum(len(position.captured[seat]) - 1 for seat in owners)
        what = f"steals a bundle and wins {won} cards" if owners else f"wins {won} cards"
        return what if unseen else f"{what}; nobody else can match your new top card"
    if (sight.hand ^ 1 << move.card) & OF_VALUE[rank]:
        return _take_back(rank, move)
    if not any(each.kind == "take" for each in sight.view.legal_moves()):
        return f"you have no match; {_rivals(sight, rank)}"
    top = position.tops[sight.seat]
    if top is None:
        return "saves your match for later"
    return f"keeps the {RANKS[top.rank]} on top of your bundle; {_rivals(sight, top.rank)}"
