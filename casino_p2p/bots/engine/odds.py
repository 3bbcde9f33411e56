"""Card counting."""

from functools import cache
from math import comb


@cache
def chance_of_any(wanted: int, unseen: int, held: int) -> float:
    """The chance that `held` cards out of `unseen` include one of `wanted`."""
    held = min(held, unseen)
    return 1 - comb(unseen - wanted, held) / comb(unseen, held)
