"""The menu's choices from its last run. No typed command reads them."""

from contextlib import suppress

from casino_p2p.bots.levels import ALL_LEVELS
from casino_p2p.cli import options
from casino_p2p.rules import BadRules, Rules
from casino_p2p.store.habits import read_habits, write_habits
from casino_p2p.ui.choices import BadPeople, Choices


def _configured() -> Choices:
    people, rules = (options.chosen_name(None),), options.chosen_rules(None, ())
    return Choices(people, rules, preset=options.chosen_preset(None))


def _words(rules: Rules, chosen: str = "") -> list[str]:
    preset, changes = rules.nearest(chosen)
    return [preset, *changes]


def recall() -> Choices:
    """The last choices; but a name or rules that the config has since been given are newer."""
    choices, kept = _configured(), read_habits()
    if kept.get("configured name") == [*choices.people]:
        with suppress(BadPeople):
            choices.set_people(kept.get("people", ()))
    if kept.get("configured rules") == _words(choices.rules) and (rules := kept.get("rules")):
        with suppress(BadRules):
            choices.set_rules(Rules.preset(rules[0]).with_house(rules[1:]), rules[0])
    if "bots" in kept and set(bots := kept["bots"]) <= set(ALL_LEVELS):
        choices.level, choices.bots = next(iter(bots), choices.level), len(bots)
        choices.set_rules(choices.rules)
    return choices


def remember(choices: Choices) -> None:
    """For the next `recall`."""
    configured = _configured()
    habits = {
        "people": [*choices.people],
        "bots": [choices.level] * choices.bots,
        "rules": _words(choices.rules, choices.preset),
        "configured name": [*configured.people],
        "configured rules": _words(configured.rules),
    }
    if habits != read_habits():
        write_habits(habits)
