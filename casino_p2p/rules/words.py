"""Reading loosely typed text into cards and brackets, before any table is looked at."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from .cards import (
    BIG_CASINO,
    DECK,
    LITTLE_CASINO,
    RANK_LETTERS,
    RANK_WORDS,
    SUIT_LETTERS,
    SUIT_SYMBOLS,
    SUIT_WORDS,
    Card,
)
from .errors import UnreadableMove

MAX_LENGTH = 4000

_RANKS = {
    spelling.lower(): rank
    for spellings in (RANK_LETTERS, RANK_WORDS)
    for rank, spelling in enumerate(spellings, 1)
} | {"1": 1, "t": 10, "x": 10, "deuce": 2}
_SUITS = {
    spelling.lower(): suit
    for spellings in (SUIT_LETTERS, SUIT_SYMBOLS, "♤♡♢♧", SUIT_WORDS, [w[:-1] for w in SUIT_WORDS])
    for suit, spelling in enumerate(spellings)
}
_CARDS = {
    spelling: DECK[4 * (rank - 1) + suit]
    for rank_text, rank in _RANKS.items()
    for suit_text, suit in _SUITS.items()
    if len(rank_text) <= 2 and len(suit_text) == 1
    for spelling in (rank_text + suit_text, suit_text + rank_text)
}
_CASINOS = {"big": BIG_CASINO, "little": LITTLE_CASINO}
_NUMBERS = {word: value for value, word in enumerate(RANK_WORDS[1:10], 2)} | {
    "one": 1,
    "t": 10,
    "x": 10,
    "eleven": 11,
    "twelve": 12,
    "thirteen": 13,
    "fourteen": 14,
}
_FILLERS = ("and", "on", "the")
# Phones add a variation selector to a suit, and editors a byte order mark to a file.
_INVISIBLE = dict.fromkeys((0xFE0E, 0xFE0F, 0xFEFF))


@dataclass(frozen=True, slots=True)
class Rank:
    """A card typed without its suit."""

    rank: int


@dataclass(frozen=True, slots=True)
class Bracket:
    """`[8]`, `[9 mine: 7H 2C]` or `[bundle: 7H]`."""

    value: int | None
    mine: bool
    cards: tuple[Card | Rank, ...]


Item = Card | Rank | Bracket


def split_words(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise UnreadableMove(f"That is too long to read: {MAX_LENGTH} characters at most.")
    plain = unicodedata.normalize("NFKC", text).translate(_INVISIBLE).lower()
    return [word for word in re.findall(r"[][:]|[^][:\s,+]+", plain) if word not in _FILLERS]


def quote(word: str) -> str:
    return repr(word[:20])


def pop_value(words: list[str]) -> int | None:
    """Remove and return a leading number, unless it starts a card, as in `6 of spades`."""
    if not words or _suit_follows(words):
        return None
    if words[0].isascii() and words[0].isdigit():
        return int(words.pop(0)[:6])
    return _NUMBERS[words.pop(0)] if words[0] in _NUMBERS else None


def read_items(words: list[str]) -> list[Item]:
    """Use up `words`, as cards and brackets."""
    items: list[Item] = []
    while words:
        items.append(_pop_bracket(words) if words[0] == "[" else _pop_card(words))
    return items


def _suit_follows(words: list[str]) -> bool:
    return len(words) > 1 and (words[1] == "of" or words[1] in _SUITS)


def _pop_card(words: list[str]) -> Card | Rank:
    suited = _suit_follows(words)
    word = words.pop(0)
    if word in _CARDS:
        return _CARDS[word]
    if word in _CASINOS and words[:1] == ["casino"]:
        words.pop(0)
        return _CASINOS[word]
    if word not in _RANKS:
        raise UnreadableMove(
            f"{quote(word)} is not a card. A card is a rank and a suit, like AS, 10D or QH."
        )
    if not suited:
        return Rank(_RANKS[word])
    if words[0] == "of":
        words.pop(0)
    if not words or words[0] not in _SUITS:
        raise UnreadableMove(f"After '{word} of' comes spades, hearts, diamonds or clubs.")
    return DECK[4 * (_RANKS[word] - 1) + _SUITS[words.pop(0)]]


def _pop_bracket(words: list[str]) -> Bracket:
    if "]" not in words:
        raise UnreadableMove("A [ has no ] to close it. A build is written like [8: 6S 2D].")
    end = words.index("]")
    inside = words[1:end]
    del words[: end + 1]
    value = pop_value(inside)
    labels = []
    while inside and inside[0] in ("bundle", "mine", "theirs"):
        labels.append(inside.pop(0))
    if inside[:1] == [":"]:
        inside.pop(0)
    cards = []
    while inside:
        cards.append(_pop_card(inside))
    if value is None and not cards:
        raise UnreadableMove("Those brackets name no build. A build is written like [8: 6S 2D].")
    return Bracket(value, "mine" in labels, tuple(cards))
