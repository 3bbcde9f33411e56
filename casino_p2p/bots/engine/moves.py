"""Builds and moves as the engine has them. Every set of cards is a mask."""

from typing import NamedTuple


class Build(NamedTuple):
    value: int
    cards: int
    owner: int
    multiple: bool


Builds = tuple[Build, ...]


class ScoredMove(NamedTuple):
    """A move, told by the table that it leaves. The score is first, so `max` finds the best."""

    score: float
    card: int
    loose: int
    builds: Builds
    """A build that the move makes is the last."""
    won: int
    """The cards that a take captures, with the played one."""

    @property
    def effect(self) -> tuple[int, int, Builds, int]:
        """All but the score, for telling whether two are the same move."""
        return self[1:]


# The fields of a ScoredMove as a plain tuple, which is several times quicker to make.
MoveFields = tuple[float, int, int, Builds, int]
