"""Which piles a card could take or build on, found without listing its moves.

A pile is in some legal move only if it is in one with the fewest groups, so a handful of small
moves is put to the judge for each pile, however crowded the table.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from casino_p2p.rules import Card, IllegalMove, Move, Pile, View

Group = tuple[Pile, ...]
_LISTED = 200


def is_legal(view: View, move: Move) -> bool:
    try:
        view.check(move)
    except IllegalMove:
        return False
    return True


def reach(view: View, card: Card) -> dict[Pile, set[str]]:
    """For each pile that `card` can touch, the kinds of move that do."""
    found: dict[Pile, set[str]] = {}
    # On most tables this is every move there is.
    moves = list(islice(view.legal_moves(card), _LISTED))
    for move in moves:
        for pile in move.piles:
            found.setdefault(pile, set()).add(move.kind)
    if len(moves) == _LISTED:
        for pile in view.position.table:
            for kind, tries in (("take", _takes), ("build", _builds)):
                if kind not in found.get(pile, ()) and any(
                    is_legal(view, move) for move in tries(view, card, pile)
                ):
                    found.setdefault(pile, set()).add(kind)
    return found


def _takes(view: View, card: Card, pile: Pile) -> Iterator[Move]:
    table = view.position.table
    for value in view.position.rules.values_of(card):
        mine = [each for each in table if each.owner == view.seat and each.value == value]
        for group in islice(_groups_with(pile, table, value), 1):
            yield Move("take", card, tuple({*group, *mine}))


def _builds(view: View, card: Card, pile: Pile) -> Iterator[Move]:
    table, rules = view.position.table, view.position.rules
    for value in {value for each in view.hand if each != card for value in rules.values_of(each)}:
        missing = value - card.rank
        # The played card's own group is a raise, or loose cards. `pile` is in it, or beside it.
        for build in [each for each in table if each.value == missing]:
            yield from _beside(card, (build,), pile, table, value)
        if not pile.value:
            for base in islice(_groups_with(pile, table, missing, loose=True), 1):
                yield Move("build", card, base, value)
        if rules.multiple_builds:
            bases = _sums([each for each in table if each != pile], missing)
            moves = (move for base in bases for move in _beside(card, base, pile, table, value))
            yield from islice(moves, 1)


def _beside(card: Card, base: Group, pile: Pile, table: Group, value: int) -> Iterator[Move]:
    rest = [each for each in table if each not in base]
    for group in [()] if pile in base else islice(_groups_with(pile, rest, value), 1):
        yield Move("build", card, (*base, *group), value)


def _groups_with(
    pile: Pile, table: Sequence[Pile], value: int, loose: bool = False
) -> Iterator[Group]:
    high_ace = not loose and not pile.value and (pile.name.rank, value) == (1, 14)
    if pile.value == value or high_ace:
        yield (pile,)
    elif not pile.value:
        others = [each for each in table if each != pile]
        yield from ((pile, *rest) for rest in _sums(others, value - pile.name.rank))


def _sums(table: Sequence[Pile], total: int) -> Iterator[Group]:
    """Loose cards that add up to `total`, once for each choice of ranks."""
    if total == 0:
        yield ()
    loose = sorted((each for each in table if not each.value), key=lambda each: each.name)
    for index, pile in enumerate(loose):
        rank = pile.name.rank
        if rank <= total and (index == 0 or loose[index - 1].name.rank != rank):
            yield from ((pile, *rest) for rest in _sums(loose[index + 1 :], total - rank))
