"""A script is what the kit does and expects in one case."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from casino_p2p.conformance.live.table import Table

#: The feature for the duties that SPEC.md gained after `carry-on` and `evening` were released.
SAFEGUARDS = "safeguards"

T_contra = TypeVar("T_contra", bound=Table, contravariant=True)

Script = Callable[[T_contra], Awaitable[None]]


@dataclass(frozen=True)
class Listed(Generic[T_contra]):
    """A script, with all that makes a case of it."""

    #: `requirement/case`, and what is sent.
    name: str
    about: str
    script: Script[T_contra]
    #: The features and extensions that the command must have declared.
    needs: frozenset[str]
    #: Added to the command.
    words: tuple[str, ...]


class Scripts(Generic[T_contra]):
    """For a command that declares `feature`, if one is given, and that is told to stay or not."""

    def __init__(self, feature: str | None = None, stays: bool = False) -> None:
        self._needs = [feature] if feature else []
        self._last_words = ["--stay"] if stays else []
        self._listed: list[Listed[T_contra]] = []

    def within(self, declared: Collection[str]) -> list[Listed[T_contra]]:
        """Those that need nothing more than is declared."""
        return [each for each in self._listed if each.needs.issubset(declared)]

    def add(
        self,
        name: str,
        about: str,
        script: Script[T_contra],
        needs: Iterable[str] = (),
        words: str = "",
    ) -> None:
        """`needs` and `words` come on top of those of the whole group."""
        needed, added = frozenset([*self._needs, *needs]), (*words.split(), *self._last_words)
        self._listed.append(Listed(name, about, script, needed, added))

    def __call__(
        self, name: str, about: str, needs: Iterable[str] = (), words: str = ""
    ) -> Callable[[Script[T_contra]], None]:
        return lambda script: self.add(name, about, script, needs, words)
