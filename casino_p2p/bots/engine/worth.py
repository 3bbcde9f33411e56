"""A ruleset's row as masks: what cards take as, and what they are worth once captured."""

from functools import lru_cache

from casino_p2p.bots.engine.masks import OF_VALUE, SPADES, Memo, mask_of
from casino_p2p.rules import DECK, Rules

# What one more card adds, on average, to 3 points for the most; and one more spade, to 1.
CARD_WORTH = 0.2
SPADE_WORTH = 0.12


class Values:
    """Which cards take as what. On the table a card always counts its rank."""

    def __init__(self, rules: Rules) -> None:
        self.holders = [mask_of(rules.cards_of_value(value)) for value in range(len(OF_VALUE))]
        """By value, the cards that take as it."""
        self.of_card = [rules.values_of(card) for card in DECK]
        alike: dict[object, int] = {}
        for card in DECK:
            key = card.rank, self.of_card[card]
            alike[key] = alike.get(key, 0) | 1 << card
        self.kinds = sorted(alike.values())
        """The deck, split into sets of cards that play alike."""
        self._as_rank = mask_of(
            card for card in DECK if card.rank in (rules.values_of(card) or [card.rank])
        )
        self._lifts = [
            (cards, 4 * value - 4 - (cards.bit_length() - 1 & ~3))
            for value, cards in enumerate(self.holders)
            if cards & ~OF_VALUE[value]
        ]

    def in_hand(self, cards: int) -> int:
        """The set with each card in the nibble of every value that it takes as."""
        valued = cards & self._as_rank
        for lifted, shift in self._lifts:
            valued |= (cards & lifted) << shift
        return valued

    def cards_at(self, nibbles: int) -> int:
        """The inverse: every card that takes as one of these values."""
        cards = nibbles & self._as_rank
        for lifted, shift in self._lifts:
            cards |= nibbles >> shift & lifted
        return cards


@lru_cache(maxsize=16)
def values_of(rules: Rules) -> Values:
    return Values(rules)


class Worth:
    """By a set of cards: its `points`, and its `capture_value`, which counts the majorities too."""

    def __init__(self, card_points: tuple[int, ...], most_cards: int, most_spades: int) -> None:
        levels = [
            mask_of(card for card in DECK if card_points[card] > level)
            for level in range(max(card_points))
        ]
        for_card, for_spade = CARD_WORTH * (most_cards / 3), SPADE_WORTH * most_spades
        self.scoring = levels[0] if levels else 0
        self.points = points = Memo[int, int](
            lambda cards: sum([(cards & level).bit_count() for level in levels])
        )
        self.capture_value = Memo[int, float](
            lambda cards: (
                points[cards]
                + for_card * cards.bit_count()
                + for_spade * (cards & SPADES).bit_count()
            )
        )
        self.each = [0.0, *(self.capture_value[1 << card] for card in DECK)]
        """By a card's bit length."""


@lru_cache(maxsize=16)
def worth_of(rules: Rules, most_cards: int, most_spades: int) -> Worth:
    """The majorities are given apart, since a tie may have carried points into them."""
    return Worth(tuple(map(rules.card_points, DECK)), most_cards, most_spades)
