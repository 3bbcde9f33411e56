"""The menu's choices from its last run. Typed commands use only the name and the last table."""

from contextlib import suppress

from casino_p2p.bots import LEVELS
from casino_p2p.cli import options, preferences
from casino_p2p.net.addresses import Address, BadAddress, parse_address
from casino_p2p.rules import BadRules, Rules
from casino_p2p.store.menu_state import read_menu_state, write_menu_state
from casino_p2p.ui.choices import BadPeople, Choices


def _configured() -> Choices:
    return Choices(
        (options.chosen_name(None),),
        options.chosen_rules(None, ()),
        preset=options.chosen_preset(None),
        name_chosen=preferences.load().name is not None,
    )


def _words(rules: Rules, chosen: str = "") -> list[str]:
    preset, changes = rules.nearest(chosen)
    return [preset, *changes]


def recall() -> Choices:
    """The last choices; but a name or rules that the config has since been given are newer."""
    choices, kept = _configured(), read_menu_state()
    if kept.get("configured name") == [*choices.people]:
        choices.name_chosen |= kept.get("name chosen") == ["yes"]
        with suppress(BadPeople):
            choices.set_people(kept.get("people", ()))
    if kept.get("configured rules") == _words(choices.rules) and (rules := kept.get("rules")):
        with suppress(BadRules):
            choices.set_rules(Rules.preset(rules[0]).with_house(rules[1:]), rules[0])
    if "bots" in kept and set(bots := kept["bots"]) <= set(LEVELS):
        choices.level, choices.bots = next(iter(bots), choices.level), len(bots)
        choices.set_rules(choices.rules)
    choices.open_hands = kept.get("open hands") == ["yes"]
    choices.last_table = last_table()
    return choices


def usual_name() -> str | None:
    """Return the name that the config file gives, or else at a terminal the one from the menu."""
    name = preferences.load().name
    if name is None and options.at_terminal() and (choices := recall()).name_chosen:
        return choices.people[0]
    return name


def last_table() -> str:
    """Return the address of the table that was last joined at a terminal, or ""."""
    with suppress(BadAddress):
        return parse_address("".join(read_menu_state().get("last table", []))).short
    return ""


def remember_table(address: Address) -> None:
    """Keep it for `last_table`."""
    write_menu_state(read_menu_state() | {"last table": [address.short]})


def remember(choices: Choices) -> None:
    """For the next `recall`."""
    configured = _configured()
    kept = read_menu_state()
    state = kept | {
        "people": [*choices.people],
        "bots": [choices.level] * choices.bots,
        "rules": _words(choices.rules, choices.preset),
        "name chosen": ["yes" if choices.name_chosen else "no"],
        "open hands": ["yes" if choices.open_hands else "no"],
        "configured name": [*configured.people],
        "configured rules": _words(configured.rules),
    }
    if state != kept:
        write_menu_state(state)
