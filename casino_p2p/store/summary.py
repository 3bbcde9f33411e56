"""A summary is all that is needed to list and count one copy of a game."""

from dataclasses import dataclass
from functools import lru_cache

from casino_p2p.record.setup import Options
from casino_p2p.rules import Rules
from casino_p2p.store.facts import LocalFacts
from casino_p2p.store.outcome import Outcome


@dataclass(frozen=True)
class Summary:
    """What a game's record proves, together with what only this computer knows."""

    outcome: Outcome
    facts: LocalFacts

    @property
    def game(self) -> str:
        """The game's id."""
        return self.outcome.game

    @property
    def scores(self) -> tuple[int, ...]:
        """The scores after the last completed deal."""
        return self.outcome.scores

    @property
    def people(self) -> tuple[int, ...]:
        """The seats of the people who played it at this computer."""
        return tuple(person.seat for person in self.facts.people)

    @property
    def state(self) -> str:
        """The record's ending, or else the game's fate, or else "unfinished"."""
        # A game that was carried on is listed as such, even if a cheat or a resignation stopped it.
        if self.facts.fate == "carried on":
            return "carried on"
        return self.outcome.ending or self.facts.fate or "unfinished"

    @property
    def rules(self) -> Rules:
        """The game's rules. Raises BadRules if this version does not know them."""
        return _rules(self.outcome.options)


@lru_cache(maxsize=256)
def _rules(options: Options) -> Rules:
    return Rules.from_options(dict(options))
