"""Writes cards, and text that names cards, in the player's style and language."""

from collections.abc import Iterable

from casino_p2p.rules import Card
from casino_p2p.rules.cards import card_name, restyle, separator
from casino_p2p.ui.language import translate


def card_text(card: Card, style: str) -> str:
    """Write a card as `Card.text` does, but with its words translated."""
    return translate(card_name(card)) if style == "words" else card.text(style)


def cards_text(cards: Iterable[Card], style: str) -> str:
    """Write cards in the order given."""
    return separator(style).join(card_text(card, style) for card in cards)


def styled(text: str, style: str) -> str:
    """Translate `text` if it is a `Message`, and rewrite the cards that it names in letters."""
    return restyle(translate(text), style, card_text)
