"""The 52 cards."""

from __future__ import annotations

import re

RANK_LETTERS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
RANK_WORDS = (
    *("ace", "two", "three", "four", "five", "six", "seven"),
    *("eight", "nine", "ten", "jack", "queen", "king"),
)
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
SUIT_WORDS = ("spades", "hearts", "diamonds", "clubs")

ACE = 1
HIGH_ACE = 14
SPADES = 0


class Card(int):
    """A card, which is its number: 4 * (rank - 1) + suit. `Card("10D")` reads its name."""

    __slots__ = ()

    def __new__(cls, number: int | str) -> Card:
        if isinstance(number, str) and number.strip().upper() in _BY_NAME:
            return _BY_NAME[number.strip().upper()]
        if isinstance(number, str) or not hasattr(number, "__index__"):
            error = ValueError if isinstance(number, str) else TypeError
            raise error(
                f"A card is a name like 'AS' or '10D', or a number from 0 to 51, not {number!r}."
            )
        if not 0 <= number < 52:
            raise ValueError(f"Cards are numbered 0 to 51, not {number}.")
        return super().__new__(cls, number)

    @property
    def rank(self) -> int:
        """1 for an ace to 13 for a king."""
        return (self >> 2) + 1

    @property
    def suit(self) -> int:
        """0 to 3: spades, hearts, diamonds, clubs."""
        return self & 3

    def text(self, style: str = "letters") -> str:
        """`10D`, `10♦` or `ten of diamonds`, for style `letters`, `symbols` or `words`."""
        if style == "letters":
            return RANK_LETTERS[self >> 2] + SUIT_LETTERS[self & 3]
        if style == "symbols":
            return RANK_LETTERS[self >> 2] + SUIT_SYMBOLS[self & 3]
        if style == "words":
            return f"{RANK_WORDS[self >> 2]} of {SUIT_WORDS[self & 3]}"
        raise ValueError(f"A card's style is letters, symbols or words, not {style!r}.")

    def __str__(self) -> str:
        return self.text()

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        return format(self.text(), spec)

    def __bool__(self) -> bool:
        # The ace of spades is number 0, and `if card:` must not lose it.
        return True


DECK = tuple(Card(number) for number in range(52))
_BY_NAME: dict[str, Card] = {
    card.text(style): card for card in DECK for style in ("letters", "symbols")
}
BIG_CASINO = DECK[38]
LITTLE_CASINO = DECK[4]
SPADE_JACK = DECK[40]


def cards_of_rank(rank: int) -> tuple[Card, ...]:
    return DECK[4 * rank - 4 : 4 * rank]


def restyle(text: str, style: str) -> str:
    """`text` with every card that it spells in letters written in `style`."""
    cards = {str(card): card for card in DECK}
    card = r"\b(?:10|[2-9AJQK])[SHDC]\b"
    if style == "words":  # Without commas, several cards in a row would run together.
        text = re.sub(f"({card}) (?={card})", r"\1, ", text)
    return re.sub(card, lambda found: cards[found[0]].text(style), text)
