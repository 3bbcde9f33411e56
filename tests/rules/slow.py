"""A slow, obvious reading of the rules, which shares no code with the engine.

It tries every subset of the table and every way to divide that subset into groups.
"""

from itertools import combinations


def key(move):
    return move.kind, int(move.card), frozenset(move.piles), move.value


def subsets(items):
    for size in range(len(items) + 1):
        yield from combinations(items, size)


def rank(card):
    return int(card) // 4 + 1


def takes_as(rules, card):
    if rules.royal:
        return [1, 14] if rank(card) == 1 else [rank(card)]
    return [rank(card)] if rank(card) <= 10 else []


def divisions(items, is_group):
    """Every way to divide all the items into groups."""
    if not items:
        yield []
        return
    first, rest = items[0], items[1:]
    for others in subsets(rest):
        if is_group((first, *others)):
            left = [item for item in rest if item not in others]
            for groups in divisions(left, is_group):
                yield [(first, *others), *groups]


def is_build(item):
    return getattr(item, "value", None) is not None


def card_of(item):
    return item.cards[0] if hasattr(item, "cards") else item


def is_plain_group(rules, group, value):
    """A build of the value alone, a card of the value alone, or loose cards that add up to it."""
    if any(map(is_build, group)):
        return len(group) == 1 and group[0].value == value
    cards = [card_of(item) for item in group]
    if len(cards) == 1:
        return value in takes_as(rules, cards[0])
    return all(takes_as(rules, card) for card in cards) and sum(map(rank, cards)) == value


def can_take(rules, card, piles):
    if not takes_as(rules, card):
        paired = all(not is_build(pile) and rank(card_of(pile)) == rank(card) for pile in piles)
        return paired and (len(piles) == 1 or rules.faces == "all")
    return any(
        True
        for value in takes_as(rules, card)
        for _ in divisions(piles, lambda group, v=value: is_plain_group(rules, group, v))
    )


def build_groups(rules, seat, card, piles, value):
    """How many groups the build has, or 0 if it cannot be made."""

    def is_group(group):
        if len(group) == 2 and group[0] is card and is_build(group[1]):
            build = group[1]
            allowed = not build.multiple and (rules.raise_own or build.owner != seat)
            return allowed and bool(takes_as(rules, card)) and build.value + rank(card) == value
        return is_plain_group(rules, group, value)

    for groups in divisions([card, *piles], is_group):
        if len(groups) == 1 or rules.multiple_builds:
            return len(groups)
    return 0


def legal_moves(view):
    position, seat, hand = view.position, view.seat, view.hand
    rules, table = position.rules, position.table
    if rules.game == "bundles":
        return bundles_moves(view)
    moves = set()
    for card in hand:
        held = {value for other in hand if other != card for value in takes_as(rules, other)}
        for piles in subsets(table):
            owned = {pile.value for pile in table if pile.owner == seat and pile not in piles}
            if not owned <= held:
                continue
            if not piles:
                if rules.owner_trails or not owned:
                    moves.add(("trail", int(card), frozenset(), None))
                continue
            if can_take(rules, card, piles):
                moves.add(("take", int(card), frozenset(piles), None))
            for value in held:
                if not {1, 14} <= owned | {value} and build_groups(rules, seat, card, piles, value):
                    moves.add(("build", int(card), frozenset(piles), value))
    return moves


def bundles_moves(view):
    position = view.position
    moves = set()
    for card in view.hand:
        moves.add(("trail", int(card), frozenset(), None))
        others = [pile for pile in position.bundles if pile.owner != view.seat]
        matched = [pile for pile in [*position.table, *others] if rank(pile.cards[0]) == rank(card)]
        if matched:
            moves.add(("take", int(card), frozenset(matched), None))
    return moves


def points(rules, captured, sweeps):
    """Each seat's points for a finished deal."""
    if rules.game == "bundles":
        return [len(cards) for cards in captured]
    sides = [[0, 2], [1, 3]] if rules.teams else [[seat] for seat in range(len(captured))]
    won = [[str(card) for seat in side for card in captured[seat]] for side in sides]
    by_seat = [0] * len(captured)
    for side, cards in zip(sides, won, strict=True):
        total = 2 * ("10D" in cards) + ("2S" in cards) + sum(card[0] == "A" for card in cards)
        total += sum(sweeps[seat] for seat in side)
        for suits, needed, worth in (("SHDC", 27, 3), ("S", 7, 1)):
            counts = [sum(card[-1] in suits for card in each) for each in won]
            mine = counts.pop(sides.index(side))
            total += worth * (mine > max(counts) if rules.majority == "most" else mine >= needed)
        for seat in side:
            by_seat[seat] = total
    return by_seat
