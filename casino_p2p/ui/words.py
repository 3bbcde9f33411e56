"""The words that a player types to the table, as its commands. Every interface reads them alike."""

import re
from collections.abc import Sequence

from casino_p2p import events
from casino_p2p.bots import LEVELS
from casino_p2p.rules import BadRules, Rules
from casino_p2p.rules.options import house_options
from casino_p2p.ui.state import OFFERS, TableState

OFFER_WORDS = OFFERS | {"carry on with a bot": events.CarryOn(bots=True)}
_SWITCH = {"on": True, "off": False}
_BETWEEN_NAMES = re.compile(r",? (?:and|with) |, ?| ", re.IGNORECASE)
_MOST_NAMED = 3


class BadCommand(ValueError):
    """The message tells the player what to type instead."""


def split(line: str) -> tuple[str, str]:
    """The first word in lower case, and the rest as it was typed."""
    word, _, rest = line.strip().partition(" ")
    return word.lower(), rest.strip()


def table_command(line: str, state: TableState) -> events.Command | None:
    """What `line` asks of the table, if it is chat, a nudge or an offer. Raises BadCommand."""
    word, rest = split(line)
    if word == "say":
        return chat(rest, state)
    if word == "nudge" and not rest:
        return events.Nudge()
    if word == "lobby":
        return _reopen(rest, state)
    return OFFER_WORDS.get(" ".join(line.lower().split()))


def chat(text: str, state: TableState) -> events.Say:
    """Of several people, `Bob: hello` is said by Bob. Raises BadCommand."""
    name, colon, rest = text.partition(":")
    seat = _seat(name.strip(), state.names) if state.shared and not name.isdigit() else None
    if colon and seat in state.people:
        text = rest.strip()
    else:
        seat = None
    if not text:
        raise BadCommand("Type say and then your message.")
    if len(text) > events.MAX_CHAT:
        raise BadCommand(f"A chat line has at most {events.MAX_CHAT} characters.")
    return events.Say(text, seat)


def person(word: str, rest: str, state: TableState) -> int:
    """Which person at this computer `word` is for: the one named, in turn, or alone here."""
    seat = _seat(rest, state.names) if rest else state.view.seat if state.view else state.me
    if seat is None or seat not in state.people:
        here = ", ".join(state.names[each] for each in state.people)
        raise BadCommand(f"Type {word} and then a name. At this computer: {here}.")
    return seat


def _reopen(rest: str, state: TableState) -> events.Reopen:
    if state.lobby:
        raise BadCommand("The lobby is open already.")
    word, names = split(rest)
    without = _seats(names, state.names) if word == "without" else []
    if rest and not without:
        raise _needs_names("Type lobby, or lobby without and then a name.", state.names)
    return events.Reopen(tuple(sorted(set(without))))


def lobby_command(word: str, rest: str, rules: Rules, names: Sequence[str]) -> events.LobbyCommand:
    """For a line of the host's in the lobby. Raises BadCommand."""
    if word == "start":
        return events.Start()
    if word == "players":
        if rest.lower() not in ("2", "3", "4", "any"):
            raise BadCommand("Type players and then 2, 3, 4 or any.")
        return events.SetPlayers(int(rest) if rest.isdigit() else None)
    if word == "bot":
        if rest.lower() not in ("", *LEVELS):
            raise BadCommand(f"Type bot and then {', '.join(LEVELS[:-1])} or {LEVELS[-1]}.")
        return events.AddBot(rest.lower() or "normal")
    if word == "remove":
        if (seat := _seat(rest, names)) is None:
            raise _needs_names("Type remove and then a name.", names)
        return events.Remove(seat)
    if word == "swap":
        seats = _seats(rest, names)
        if len(seats) != 2 or seats[0] == seats[1]:
            raise _needs_names("Type swap and then two names.", names)
        return events.Swap(*seats)
    if word == "watchers":
        if rest.lower() not in _SWITCH:
            raise BadCommand("Type watchers on or watchers off.")
        return events.SetWatchers(_SWITCH[rest.lower()])
    return _hints(rest, names) if word == "hints" else _rules(word, rest, rules)


def _hints(rest: str, names: Sequence[str]) -> events.SetHints:
    """`on`, `on for Cat`, `on Cat` or `Cat on`."""
    if rest.lower() in _SWITCH:
        return events.SetHints(_SWITCH[rest.lower()])
    before, _, last = rest.rpartition(" ")
    for switch, name in (split(rest), (last.lower(), before)):
        for spelling in (name, re.sub("(?i)^for +", "", name)):
            if switch in _SWITCH and (seat := _seat(spelling, names)) is not None:
                return events.SetHints(_SWITCH[switch], seat)
    raise _needs_names("Type hints on or hints off. For one player, add their name.", names)


def _rules(word: str, rest: str, rules: Rules) -> events.SetRules:
    if not rest:
        options = " ".join(f"{name}={rules.settings()[name]}" for name in house_options(rules))
        raise BadCommand(
            "To change a rule, type house and a setting, like house target=11. "
            f"The settings are now: {options}"
        )
    try:
        if word == "rules":
            return events.SetRules(Rules.preset(rest))
        changes = "=".join(part.strip() for part in rest.split("="))
        return events.SetRules(rules.with_house(changes.replace(",", " ").split()))
    except BadRules as error:
        raise BadCommand(str(error)) from None


def _needs_names(advice: str, names: Sequence[str]) -> BadCommand:
    return BadCommand(f"{advice} At the table: {', '.join(names)}.")


def _seat(text: str, names: Sequence[str]) -> int | None:
    """A name as it is spelled, a name in any case, or a seat's number, in that order."""
    numbers = [str(seat) for seat in range(len(names))]
    folded = [name.casefold() for name in names]
    for wanted, spellings in ((text, names), (text.casefold(), folded), (text, numbers)):
        if spellings.count(wanted) == 1:
            return spellings.index(wanted)
    return None


def _seats(text: str, names: Sequence[str], most: int = _MOST_NAMED) -> list[int]:
    """Names may have spaces, so the longest that fits comes first. Empty unless all is names."""
    text = " ".join(text.split())
    if (seat := _seat(text, names)) is not None:
        return [seat]
    for gap in reversed(list(_BETWEEN_NAMES.finditer(text))) if most > 1 else ():
        seat = _seat(text[: gap.start()], names)
        if seat is not None and (others := _seats(text[gap.end() :], names, most - 1)):
            return [seat, *others]
    return []
