"""Lists the options (house rules) with their values and defaults, and reads them from text."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from casino_p2p.messages import (
    either,
    joined,
    message,
)
from casino_p2p.rules.errors import BadRules

MAX_TARGET = 500
Setting = bool | int | str | None


@dataclass(frozen=True, slots=True)
class Option:
    """One house rule. Its values never change in the protocol, so a new one needs a new option."""

    name: str
    default: Setting
    about: str
    """What it does, in a few words for a screen."""
    words: tuple[Setting, ...] = (False, True)
    """Its values other than numbers."""
    numbers: range = range(0)
    needs: str = ""
    """The option that must be on before this one can differ from its default."""

    @property
    def field(self) -> str:
        """The name of its field in `Rules`."""
        return self.name.replace("-", "_")

    @property
    def allowed(self) -> str:
        """Its values as a phrase, such as "on or off"."""
        choices = [value_text(word) for word in self.words]
        if choices == ["off", "on"]:
            choices.reverse()
        if self.numbers:
            lowest, highest = self.numbers[0], self.numbers[-1]
            choices.append(
                message("a whole number from {lowest} to {highest}", lowest=lowest, highest=highest)
            )
        return either(choices)

    def read(self, text: object) -> Setting:
        """Return the value whose canonical text is exactly `text`. Raises BadRules."""
        for word in self.words:
            if text == value_text(word):
                return word
        if isinstance(text, str) and text.isascii() and text.isdigit() and len(text) <= 3:
            number = int(text)
            if number in self.numbers and text == str(number):
                return number
        raise BadRules(
            message(
                "The option {option} is {allowed}, not {given}.",
                option=self.name,
                allowed=self.allowed,
                given=quote(text),
            )
        )

    def check(self, value: object) -> None:
        """Raise BadRules unless `value` is one of its values, and of the right type."""
        kind = int if self.numbers else type(self.default)
        if type(value) is not kind and value is not self.default:
            raise BadRules(f"{self.name} is of type {kind.__name__}, not {value!r}.")
        self.read(value_text(value))


def value_text(value: object) -> str:
    """Return an option's value as it is typed and recorded."""
    if value is None or isinstance(value, bool):
        return "on" if value else "off"
    return str(value)


_SCORES = range(1, MAX_TARGET + 1)
_CORE = (
    Option("game", "casino", message("Casino, or Stealing Bundles"), words=("casino", "bundles")),
    Option("multiple-builds", False, message("a build may hold several equal sums")),
    Option("raise-own", False, message("you may add to your own build's value")),
    Option("owner-trails", True, message("you may trail while you own a build")),
    Option(
        "majority",
        "fixed",
        message("score for 27 cards, or just for the most"),
        words=("fixed", "most"),
    ),
    Option("royal", False, message("J, Q, K count 11, 12, 13; an ace 1 or 14")),
    Option("faces", "one", message("how many matches a J, Q or K may take"), words=("one", "all")),
    Option("sweeps", False, message("clearing the table scores 1")),
    Option("teams", False, message("four players, partners opposite")),
    Option("draw", False, message("draw a card after each move")),
    Option("target", 21, message("the score that wins"), words=(), numbers=_SCORES),
)
_EXTENSIONS = (
    Option("building", True, message("cards may be put together to take later")),
    Option("carry", False, message("tied points wait for the next deal")),
    Option("count-out", False, message("a close finish is counted in a set order")),
    Option("each-spade", False, message("every spade scores 1, and the jack 2")),
    Option("ends", "deal", message("win after a deal, or in mid-deal"), words=("deal", "at-once")),
    Option("last-take", False, message("the last take of a deal scores 1")),
    Option("most-cards", 3, message("points for the most cards"), words=(), numbers=range(6)),
    Option("most-spades", 1, message("points for the most spades"), words=(), numbers=range(6)),
    Option("must-take", False, message("a card that can take may not be trailed")),
    Option("split-spades", False, message("two tied for spades share the points")),
    Option("sweep-cancel", False, message("sweeps cancel when every side has one"), needs="sweeps"),
    Option("sweep-last", True, message("sweeps score in the last round"), needs="sweeps"),
    Option(
        "sweep-limit",
        None,
        message("no sweeps once a side has this score"),
        words=(None,),
        numbers=_SCORES,
        needs="sweeps",
    ),
    Option(
        "tie-break", "off", message("what decides between tied winners"), words=("off", "spades")
    ),
    Option(
        "values",
        "plain",
        message("special cards take as 14, 15 and 16"),
        words=("plain", "finnish"),
        needs="royal",
    ),
)

#: The names of the eleven options that every setup has, in their order.
CORE = tuple(option.name for option in _CORE)
#: The names of the options that a setup appends, in this order, if they differ from their default.
EXTENSIONS = tuple(sorted(option.name for option in _EXTENSIONS))
_BY_NAME = {option.name: option for option in _CORE + _EXTENSIONS}
OPTIONS: Mapping[str, Option] = MappingProxyType(
    {name: _BY_NAME[name] for name in CORE + EXTENSIONS}
)


def option_named(name: str) -> Option:
    """Return the option with this name. Raises BadRules, which suggests a similar name."""
    if name not in OPTIONS:
        advice = suggestion(str(name), OPTIONS)
        raise BadRules(
            joined(" ", [message("There is no option called {name}.", name=quote(name)), advice])
        )
    return OPTIONS[name]


def quote(text: object) -> str:
    """Quote text for a message. It may come from a peer, so it is shortened and escaped."""
    return repr(str(text)[:40])


def suggestion(wrong: str, names: Iterable[str]) -> str:
    """Return a sentence that suggests the most similar of `names`, or else lists them all."""
    known = list(names)
    near = difflib.get_close_matches(wrong[:40], known, n=1)
    if near:
        return message("Did you mean {name}?", name=near[0])
    return message("Choose from {names}.", names=joined(", ", known))
