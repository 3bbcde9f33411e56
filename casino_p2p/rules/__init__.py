"""Casino itself: cards, options, moves, scoring and notation. No secrets and no I/O."""

from .cards import DECK, Card
from .errors import AmbiguousMove, BadRules, IllegalMove, MoveError, UnreadableMove
from .explanation import explain
from .moves import Move, Pile, cards_text, table_text
from .options import PRESETS, Rules
from .position import Dealing, Over, Play, Position, Turn
from .scoring import DealResult, ScoreLine
from .typed_table import parse_cards, parse_table
from .view import LocalGame, View

__all__ = [
    "DECK",
    "PRESETS",
    "AmbiguousMove",
    "BadRules",
    "Card",
    "DealResult",
    "Dealing",
    "IllegalMove",
    "LocalGame",
    "Move",
    "MoveError",
    "Over",
    "Pile",
    "Play",
    "Position",
    "Rules",
    "ScoreLine",
    "Turn",
    "UnreadableMove",
    "View",
    "cards_text",
    "explain",
    "parse_cards",
    "parse_table",
    "table_text",
]
