"""Casino itself: cards, options, moves, scoring and notation. No secrets and no I/O."""

from .cards import DECK, Card
from .errors import AmbiguousMove, BadRules, IllegalMove, MoveError, UnreadableMove
from .local import LocalGame
from .moves import Move, Pile, cards_text, table_text
from .options import PRESETS, Rules
from .position import Dealing, Over, Position, Turn
from .scoring import DealResult, ScoreLine
from .view import View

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
    "Position",
    "Rules",
    "ScoreLine",
    "Turn",
    "UnreadableMove",
    "View",
    "cards_text",
    "table_text",
]
