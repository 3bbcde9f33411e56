"""Finding the legal move that loosely typed text means."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice, product
from typing import NamedTuple, NoReturn

from .cards import RANK_WORDS, Card
from .errors import AmbiguousMove, IllegalMove, UnreadableMove
from .judge import judge, matches
from .listing import CardMoves
from .moves import KINDS, Move, Pile
from .position import Position
from .words import Bracket, Item, Rank, pop_value, quote, read_items, split_words

MAX_CANDIDATES = 20
_MAX_READINGS = 200
_VERBS = {"t": "take", "steal": "take", "b": "build", "raise": "build", "tr": "trail"} | {
    kind: kind for kind in KINDS
}
_EXAMPLES = "take 8H 6S 2D, build 8 6S 2D or trail KD"


class _Choice(NamedTuple):
    """One meaning of some typed words: these `piles`, and any `size` of the cards in `pool`.

    The pool is loose cards of one rank, so which of them are picked never changes what is legal.
    """

    piles: frozenset[Pile]
    pool: tuple[Pile, ...] = ()
    size: int = 0


def parse_move(position: Position, seat: int, hand: Sequence[Card], text: str) -> Move:
    kind, value, played, touched = _read(text)
    position.mover(seat)
    named = [card for item in (played, *touched) for card in _cards(item) if isinstance(card, Card)]
    if twice := [card for card, times in Counter(named).items() if times > 1]:
        raise IllegalMove("pile.twice", f"{twice[0]} is named twice. A card can be used only once.")
    cards = [card for card in hand if played in (card, Rank(card.rank))]
    if not cards:
        what = played if isinstance(played, Card) else f"any {RANK_WORDS[played.rank - 1]}"
        order = "a build's value, then your card," if kind == "build" else "your card"
        hint = f" Name {order} before the table's cards." if touched or value else ""
        raise IllegalMove("card.hand", f"You do not hold {what}.{hint}")
    reader = _Reader(position, seat, hand, kind, value)
    if touched or kind == "trail":
        return reader.only_move(cards, _choices(position, seat, touched))
    if position.rules.game == "bundles":
        return reader.only_move(cards, [[_Choice(frozenset(matches(position, seat, cards[0])))]])
    reader.offer(cards)


def _read(text: str) -> tuple[str, int | None, Card | Rank, list[Item]]:
    words = split_words(text)
    if not words:
        raise UnreadableMove(f"Type a move, like {_EXAMPLES}.")
    verb = words.pop(0)
    if verb not in _VERBS:
        near = difflib.get_close_matches(verb, KINDS, n=1)
        hint = f"Did you mean {near[0]}?" if near else f"For example: {_EXAMPLES}."
        raise UnreadableMove(f"A move starts with take, build or trail, not {quote(verb)}. {hint}")
    kind = _VERBS[verb]
    value = pop_value(words) if kind == "build" else None
    items = read_items(words)
    if not items or isinstance(items[0], Bracket):
        raise UnreadableMove(f"Name the card from your hand first, like {_EXAMPLES}.")
    return kind, value, items[0], items[1:]


def _cards(item: Item) -> tuple[Card | Rank, ...]:
    return item.cards if isinstance(item, Bracket) else (item,)


def _choices(position: Position, seat: int, touched: Sequence[Item]) -> list[list[_Choice]]:
    """For each thing typed, what it could mean on this table, the plainest meaning first."""
    piles = position.table + position.bundles
    unnamed = {card: pile for pile in piles for card in pile.cards}
    choices = []
    for item in touched:
        if isinstance(item, Card):
            if item not in unnamed:
                _not_there(f"{item} is not on the table.")
            choices.append([_Choice(frozenset([unnamed.pop(item)]))])
    for item, times in Counter(touched).items():
        if isinstance(item, Rank):
            choices.append(_rank_choices(item.rank, times, unnamed, piles))
        elif isinstance(item, Bracket):
            fitting = [pile for pile in piles if _fits(item, pile, seat)]
            if len(fitting) < times:
                what = "such pile" if item.cards else f"build of {item.value}"
                whose = " of yours" if item.mine else ""
                _not_there(f"There is no {'other ' if fitting else ''}{what}{whose} on the table.")
            ways = islice(combinations(fitting, times), _MAX_READINGS + 1)
            choices.append([_Choice(frozenset(way)) for way in ways])
    return choices


def _rank_choices(
    rank: int, times: int, unnamed: dict[Card, Pile], piles: Sequence[Pile]
) -> list[_Choice]:
    holders = [pile for card, pile in sorted(unnamed.items()) if card.rank == rank]
    if len(holders) < times:
        # With no such card left to mean, "8" is the build of eight.
        holders += [pile for pile in piles if pile.value == rank and pile not in holders]
    if len(holders) < times:
        other = any(card.rank == rank for pile in piles for card in pile.cards)
        _not_there(f"There is no {'other ' if other else ''}{RANK_WORDS[rank - 1]} on the table.")
    loose = tuple(pile for pile in holders if pile.owner is None)
    owned = [pile for pile in holders if pile.owner is not None]
    ways = (
        _Choice(frozenset(way), loose, size)
        for size in range(min(times, len(loose)), -1, -1)
        for way in combinations(owned, times - size)
    )
    return list(dict.fromkeys(islice(ways, _MAX_READINGS + 1)))


def _fits(typed: Bracket, pile: Pile, seat: int) -> bool:
    if pile.owner is None or (typed.mine and pile.owner != seat):
        return False
    spellings = {*pile.cards, *[Rank(card.rank) for card in pile.cards]}
    return typed.value in (None, pile.value) and spellings.issuperset(typed.cards)


def _not_there(message: str) -> NoReturn:
    raise IllegalMove("pile.unknown", message)


class _Reader:
    """Tries the meanings of one typed move against the rules."""

    def __init__(
        self, position: Position, seat: int, hand: Sequence[Card], kind: str, value: int | None
    ) -> None:
        self.position, self.seat, self.hand = position, seat, hand
        self.kind, self.value = kind, value

    def only_move(self, cards: Sequence[Card], choices: list[list[_Choice]]) -> Move:
        readings = list(product(islice(product(*choices), _MAX_READINGS + 1), cards))
        refusals: list[IllegalMove] = []
        found: dict[Move, None] = {}
        for reading, card in readings:
            for value in self._legal_values(card, next(_pile_sets(reading)), refusals):
                some = islice(_pile_sets(reading), MAX_CANDIDATES + 1)
                found |= {Move(self.kind, card, piles, value): None for piles in some}
            if len(found) > MAX_CANDIDATES:
                break
        if len(found) > 1 or len(readings) > _MAX_READINGS * len(cards):
            _ask("That could mean more than one move.", found)
        if not found:
            # A meaning that is legal at other tables is most likely the one intended.
            raise next((each for each in refusals if each.allowed_by), refusals[0])
        return next(iter(found))

    def _legal_values(
        self, card: Card, piles: tuple[Pile, ...], refusals: list[IllegalMove]
    ) -> Iterator[int | None]:
        values = [self.value]
        if self.kind == "build" and self.value is None:
            # No value was announced. The plain sum goes first, to be the one that is explained.
            total = card.rank + sum(pile.value or pile.name.rank for pile in piles)
            held = CardMoves(self.position, self.seat, self.hand, card).held
            values = [total, *sorted(held - {total})]
        for value in values:
            try:
                judge(self.position, self.seat, Move(self.kind, card, piles, value), self.hand)
            except IllegalMove as refusal:
                refusals.append(refusal)
            else:
                yield value

    def offer(self, cards: Sequence[Card]) -> NoReturn:
        """Only the played card was named: offer its takes or builds, or say why it has none."""
        listers = [CardMoves(self.position, self.seat, self.hand, card) for card in cards]
        if found := [move for lister in listers for move in self._first_moves(lister)]:
            found.sort(key=lambda move: len(move.cards), reverse=True)
            _ask("Say what to take." if self.kind == "take" else "Say what to build on.", found)
        # A move that only the hand forbids has a better explanation than "there is none".
        lister = listers[0]
        lister.stranded = ()
        lister.held = set(range(1, self.position.rules.highest_value + 1))
        for move in self._first_moves(lister):
            judge(self.position, self.seat, move, self.hand)
        if self.kind == "take":
            raise IllegalMove(
                "take.empty", f"There is nothing on the table for {cards[0]} to take."
            )
        goal = "a build" if self.value is None else f"a build of {self.value}"
        raise IllegalMove("build.empty", f"Nothing on the table makes {goal} with {cards[0]}.")

    def _first_moves(self, lister: CardMoves) -> Iterator[Move]:
        values = sorted(lister.held) if self.value is None else [self.value]
        for moves in [lister.takes()] if self.kind == "take" else map(lister.builds, values):
            yield from islice(moves, MAX_CANDIDATES + 1)


def _pile_sets(reading: Sequence[_Choice]) -> Iterator[tuple[Pile, ...]]:
    always = frozenset[Pile]().union(*[choice.piles for choice in reading])
    for picks in product(*[combinations(choice.pool, choice.size) for choice in reading]):
        yield tuple(always.union(*picks))


def _ask(message: str, moves: Iterable[Move]) -> NoReturn:
    candidates = list(moves)
    if not candidates:
        message += " Give each card its suit."
    raise AmbiguousMove(message, candidates[:MAX_CANDIDATES], len(candidates) > MAX_CANDIDATES)
