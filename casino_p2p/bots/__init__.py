"""Bots and a coach. They choose from one seat's `View`, so they cannot see another hand."""

from casino_p2p.bots.coach.advice import Assessment, Hint, assess, hint
from casino_p2p.bots.levels import LEVELS, choose
from casino_p2p.bots.search.ranking import Alternative
from casino_p2p.bots.serving import serve

__all__ = ["LEVELS", "Alternative", "Assessment", "Hint", "assess", "choose", "hint", "serve"]
