"""Defines the 52 cards, and how they are written."""

from __future__ import annotations

import re
from collections.abc import Callable

from casino_p2p.messages import Message, context_message, message

RANK_LETTERS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_WORDS = (
    context_message("rank", "ace"),
    context_message("rank", "two"),
    context_message("rank", "three"),
    context_message("rank", "four"),
    context_message("rank", "five"),
    context_message("rank", "six"),
    context_message("rank", "seven"),
    context_message("rank", "eight"),
    context_message("rank", "nine"),
    context_message("rank", "ten"),
    context_message("rank", "jack"),
    context_message("rank", "queen"),
    context_message("rank", "king"),
)
RANKS_WITH_ARTICLE = (
    context_message("any one card of a rank", "an ace"),
    context_message("any one card of a rank", "a two"),
    context_message("any one card of a rank", "a three"),
    context_message("any one card of a rank", "a four"),
    context_message("any one card of a rank", "a five"),
    context_message("any one card of a rank", "a six"),
    context_message("any one card of a rank", "a seven"),
    context_message("any one card of a rank", "an eight"),
    context_message("any one card of a rank", "a nine"),
    context_message("any one card of a rank", "a ten"),
    context_message("any one card of a rank", "a jack"),
    context_message("any one card of a rank", "a queen"),
    context_message("any one card of a rank", "a king"),
)
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
SUIT_WORDS = (
    context_message("suit in a card's name", "spades"),
    context_message("suit in a card's name", "hearts"),
    context_message("suit in a card's name", "diamonds"),
    context_message("suit in a card's name", "clubs"),
)

ACE = 1
HIGH_ACE = 14
SPADES, HEARTS, DIAMONDS, CLUBS = range(4)


class Card(int):
    """A playing card, held as the number 4 * (rank - 1) + suit. `Card("10D")` reads a name."""

    __slots__ = ()

    def __new__(cls, number: int | str) -> Card:
        if isinstance(number, str):
            name = number.strip().upper()
            if name not in _BY_NAME:
                raise ValueError(_not_a_card(number))
            return _BY_NAME[name]
        if not hasattr(number, "__index__"):
            raise TypeError(_not_a_card(number))
        if not 0 <= number < 52:
            raise ValueError(f"Cards are numbered 0 to 51, not {number}.")
        return super().__new__(cls, number)

    @property
    def rank(self) -> int:
        """The rank, from 1 for an ace to 13 for a king."""
        return (self >> 2) + 1

    @property
    def suit(self) -> int:
        """The suit: 0 for spades, 1 for hearts, 2 for diamonds and 3 for clubs."""
        return self & 3

    def text(self, style: str = "letters") -> str:
        """Return `10D`, `10♦` or `ten of diamonds`, for style `letters`, `symbols` or `words`."""
        rank_index, suit = divmod(self, 4)
        if style == "letters":
            return RANK_LETTERS[rank_index] + SUIT_LETTERS[suit]
        if style == "symbols":
            return RANK_LETTERS[rank_index] + SUIT_SYMBOLS[suit]
        if style == "words":
            return str(card_name(self))
        raise ValueError(f"A card's style is letters, symbols or words, not {style!r}.")

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(self.text(), spec)

    def __bool__(self) -> bool:
        # The ace of spades is number 0, and `if card:` must be true for it too.
        return True


def card_name(card: Card) -> Message:
    """Return a card's name in words, such as "ten of diamonds"."""
    return message("{rank} of {suit}", rank=RANK_WORDS[card.rank - 1], suit=SUIT_WORDS[card.suit])


def _not_a_card(value: object) -> str:
    return f"A card is a name like 'AS' or '10D', or a number from 0 to 51, not {value!r}."


DECK = tuple(Card(number) for number in range(52))
_BY_NAME: dict[str, Card] = {
    card.text(style): card for card in DECK for style in ("letters", "symbols")
}
CARD_IN_LETTERS = r"\b(?:10|[2-9AJQK])[SHDC]\b"
BIG_CASINO = Card("10D")
LITTLE_CASINO = Card("2S")
SPADE_JACK = Card("JS")


def card_of(rank: int, suit: int) -> Card:
    return DECK[4 * (rank - 1) + suit]


def cards_of_rank(rank: int) -> tuple[Card, ...]:
    return DECK[4 * (rank - 1) : 4 * rank]


def separator(style: str) -> str:
    """Return what stands between two cards. Without commas, cards in words would run together."""
    return ", " if style == "words" else " "


def restyle(text: str, style: str, write: Callable[[Card, str], str] = Card.text) -> str:
    """Return `text` with every card that is written in letters rewritten in `style`."""
    if style == "letters":
        return text  # A `Message` stays one, and can still be translated.

    def rewrite(run: re.Match[str]) -> str:
        return separator(style).join(write(Card(name), style) for name in run[0].split())

    return re.sub(f"{CARD_IN_LETTERS}(?: {CARD_IN_LETTERS})*", rewrite, text)
