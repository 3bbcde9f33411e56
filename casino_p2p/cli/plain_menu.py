"""The menu as questions and answers, for the plain face. All it does is choose a command line."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import click

from casino_p2p.bots import LEVELS
from casino_p2p.cli import prompts
from casino_p2p.history.saved import SavedGame
from casino_p2p.rules import BadRules, Rules
from casino_p2p.rules.presets import TABLE
from casino_p2p.ui import choices as offered
from casino_p2p.ui.choices import BadPeople, Choices
from casino_p2p.ui.wording import counted, listed

Command = list[str] | None
_PAGE = 10


class PlainMenu:
    """Each item asks what it needs. It gives a command line, or None to come back to the menu."""

    def __init__(self, choices: Choices, saved: Sequence[SavedGame]) -> None:
        self._choices, self._saved = choices, saved
        self._items: dict[str, tuple[str, Callable[[], Command]]] = {
            "play": ("play at this computer", self._play),
            "host": ("open a table for friends", lambda: choices.command("host")),
            "join": ("sit down at a friend's table", lambda: choices.command("join")),
            "resume": ("return to an unfinished game or an open table", self._resume),
            "learn": ("learn a game", self._learn),
            "standings": ("see who is winning", lambda: ["standings"]),
            "games": ("list the past games", self._games),
            "replay": ("step through a past game", self._replay),
            "review": ("see which moves cost you most", self._review),
            "name": ("change your name", self._name),
            "people": ("seat several people at this computer", self._people),
            "bots": ("change how many bots play", self._bots),
            "rules": ("change the rules", self._rules),
            "help": ("list these words; quit leaves", self._help),
        }

    def choose(self, again: bool = False) -> Command:
        """None to quit. Asked `again`, it is short, so that what went before stays in view."""
        if again:
            click.echo("\nYou are back at the menu. Type help for its words, or quit.")
        else:
            self._help()
        while True:
            click.echo(self._table())
            try:
                word = prompts.choose("Which", [*self._items, "quit"], "play")
            except click.Abort:
                word = "quit"
                click.echo()
            if word == "quit":
                return None
            with suppress(click.Abort):
                if command := self._items[word][1]():
                    return command

    def _help(self) -> None:
        for word, (meaning, _) in self._items.items():
            click.echo(f"{word}: {meaning}")

    def _table(self) -> str:
        choices = self._choices
        bots = [counted(choices.bots, f"{choices.level} bot")] * bool(choices.bots)
        rules = choices.rules.summary(choices.preset)
        return f"To play: {listed([*choices.people, *bots])}. Rules: {rules}."

    def _play(self) -> Command:
        choices, levels = self._choices, LEVELS
        if choices.bots:
            question = f"Bot: {', '.join(levels[:-1])} or {levels[-1]}"
            choices.level = prompts.choose(question, [*levels], choices.level)
        return choices.command("play")

    def _name(self) -> None:
        me, *others = self._choices.people
        self._seat("Your name", me, lambda typed: [typed, *others])

    def _people(self) -> None:
        question = "Names, with commas between"
        everyone = ", ".join(self._choices.people)
        self._seat(question, everyone, lambda typed: list(filter(str.strip, typed.split(","))))

    def _seat(self, question: str, default: str, names: Callable[[str], list[str]]) -> None:
        def seat(typed: str) -> str:
            try:
                self._choices.set_people(names(typed) if typed != default else self._choices.people)
            except BadPeople as error:
                raise click.BadParameter(str(error)) from error
            return typed

        prompts.ask(question, default=default, value_proc=seat)

    def _bots(self) -> None:
        counts = [str(count) for count in self._choices.bot_counts]
        question = f"How many bots, from {counts[0]} to {counts[-1]}"
        self._choices.set_bots(int(prompts.choose(question, counts, str(self._choices.bots))))

    def _rules(self) -> None:
        now, changes = self._choices.rules.nearest(self._choices.preset)
        preset = _preset("Which rules", now)

        def change(typed: str) -> str:
            house = [] if typed.strip().lower() == "none" else typed.replace(",", " ").split()
            try:
                self._choices.set_rules(Rules.preset(preset).with_house(house), preset)
            except BadRules as error:
                raise click.BadParameter(str(error)) from error
            return typed

        usual = " ".join(changes if preset == now else ()) or "none"
        prompts.ask("House rules, like target=11, or none", default=usual, value_proc=change)

    def _learn(self) -> Command:
        return ["tutorial", "--rules", _preset("Which game", "classic")]

    def _resume(self) -> Command:
        if not (game := _pick(offered.unfinished(self._saved), "You have no unfinished game.")):
            return None
        seats = offered.seats_in(game, self._saved)
        if len(seats) == 1 and not offered.shows_cards(game):
            return seats[0].command
        click.echo("Whose seat is it? Its cards are shown next.")
        mine = [place for place, seat in enumerate(seats) if self._choices.people[0] in seat.names]
        place = prompts.pick([seat.claim for seat in seats], _PAGE, next(iter(mine), None))
        return None if place is None else seats[place].command

    def _past_game(self) -> SavedGame | None:
        return _pick(offered.past(self._saved), "No game has been saved yet.")

    def _games(self) -> Command:
        if game := self._past_game():
            word = prompts.choose(
                "Type replay, review or back", ["replay", "review", "back"], "replay"
            )
            if word != "back":
                return self._replay(game) if word == "replay" else self._review(game)
        return None

    def _replay(self, game: SavedGame | None = None) -> Command:
        game = game or self._past_game()
        return ["replay", str(game.record)] if game else None

    def _review(self, game: SavedGame | None = None) -> Command:
        if not (game := game or self._past_game()):
            return None
        reviews = offered.reviews(game)
        whose = [f"{name}'s moves" for name, _ in reviews]
        place = prompts.pick(whose, _PAGE, 0) if reviews[1:] else 0
        return None if place is None else reviews[place][1]


def _preset(question: str, default: str) -> str:
    for name, preset in TABLE.items():
        click.echo(f"{name}: {preset.about}")
    return prompts.choose(question, list(TABLE), default)


def _pick(games: Sequence[SavedGame], none: str) -> SavedGame | None:
    if not games:
        click.echo(none)
        return None
    place = prompts.pick([offered.about(game) for game in games], _PAGE, 0)
    return None if place is None else games[place]
