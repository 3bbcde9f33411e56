"""The plain menu, what both menus remember, and coming back to them."""

import json
import shutil
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from casino_p2p import cli
from casino_p2p.cli import menu_state, options, prompts, start, tables
from casino_p2p.cli.plain_menu import PlainMenu
from casino_p2p.history.saved import SavedGame
from casino_p2p.rules import Rules
from casino_p2p.ui.choices import Choices
from tests.saved_games import made_up

CLASSIC = ["--rules", "classic"]
STORED = Path(__file__).parent.parent / "fixtures" / "evening" / "menu.json"


def held(id, seat, state="unfinished"):
    summary = made_up(id, won=[0] if state == "finished" else [], people={seat: "Ann"})
    journal = Path("journal") if state == "unfinished" else None
    return SavedGame(Path(f"{id}-{seat}"), summary, 0, journal)


SAVED = [
    held("aa", 1),
    held("aa", 0),
    held("bb", 1),
    *(held(f"c{n}", 0, "finished") for n in range(12)),
]


def answer(typed, name_chosen=True):
    chosen = []
    menu = PlainMenu(Choices(("Ann",), Rules(), name_chosen=name_chosen), SAVED)
    asking = click.command()(lambda: chosen.append(menu.choose()))
    output = (
        CliRunner()
        .invoke(asking, input=typed.replace("|", "\n") + "\n", catch_exceptions=False)
        .output
    )
    return " ".join(chosen[0] or ["nothing"]), output


@pytest.mark.parametrize(
    ("typed", "command"),
    [
        ("|", "play --bot normal --rules classic --name Ann"),
        ("people|Ann, Bob|play|", "play --rules classic --person Ann --person Bob"),
        ("people|Ann, Bob|play|y", "play --open-hands --rules classic --person Ann --person Bob"),
        ("back|play|back|name|help|back|rules|royal|back|standings", "standings"),
        ("learn|help|quit|standings", "nothing"),
        ("games|b|q|standings", "nothing"),
        ("people|Ann, ANN|Ann, Bob|join", "join --person Ann --person Bob"),
        ("name|Cy|bots|7|2|p|casual", "play --bot casual --bot casual --rules classic --name Cy"),
        ("rules|fin|target=0|target=11|host", "host --rules finnish --house target=11 --name Ann"),
        ("learn|bundles", "tutorial --rules bundles"),
        ("standings", "standings"),
        ("r||", "resume aa --seat 0"),
        ("r|1|2", "resume aa --seat 1"),
        ("r|2||quit", "nothing"),
        ("replay|11|more|11", "replay c7-0"),
        ("games|3|review", "review bb-1 --seat 1"),
        ("name", "nothing"),
    ],
)
def test_answers_choose_a_command_line(typed, command):
    assert answer(typed)[0] == command


@pytest.mark.parametrize(
    "way",
    ["", "play|", "name|", "people|", "bots|", "rules|", "rules||", "learn|", "r|", "games|1|"],
)
def test_every_question_has_help_and_quit(way):
    command, said = answer(f"{way}help|quit|standings")
    assert (command, said.count(prompts.ALWAYS)) == ("nothing", 1)


def test_the_name_is_asked_for_unless_it_was_chosen():
    assert answer(f"|{'x' * 33}|Eero|join", name_chosen=False)[0] == "join --name Eero"
    assert answer("back|join", name_chosen=False)[0] == "join"
    assert "What is your name?" not in answer("join")[1]


def test_a_resume_asks_whose_seat_it_is():
    assert "Whose seat is it? Its cards are shown next.\n1. I am Bob\n" in answer("r|2|1")[1]


@pytest.fixture
def config(casino_home):
    casino_home.mkdir()
    (casino_home / "config.ini").write_text("name = Ann\n")
    return casino_home / "config.ini"


def test_choices_are_remembered_by_the_menu_alone(config):
    chosen = Choices(("Bob", "Cy"), Rules.preset("swedish").with_house(["target=11"]), "hard", 2)
    menu_state.remember(chosen)
    assert menu_state.recall() == chosen
    assert config.read_text() == "name = Ann\n"
    assert (options.chosen_name(None), options.chosen_rules(None, ())) == ("Ann", Rules())


def test_a_config_that_has_changed_since_is_newer(config):
    menu_state.remember(Choices(("Bob",), Rules.preset("royal")))
    config.write_text("name = Di\n")
    assert menu_state.recall() == Choices(("Di",), Rules.preset("royal"))


def test_a_stored_memory(config):
    shutil.copy(STORED, config.parent)
    rules = Rules.preset("standard").with_house(["sweeps=on"])
    assert menu_state.recall() == Choices(("Zoë", "Bob"), rules, "hard", 2)


@pytest.fixture
def login(casino_home, monkeypatch):
    """A user at a terminal, with no config file, whose login name is root."""
    casino_home.mkdir()
    monkeypatch.setattr("getpass.getuser", lambda: "root")
    monkeypatch.setattr(options, "at_terminal", lambda: True)


def test_a_stored_memory_with_a_name_and_a_last_table(login, casino_home):
    shutil.copy(STORED.parent.with_name("last-table") / "menu.json", casino_home)
    expected = Choices(("root",), Rules(), "easy", open_hands=True, last_table="192.0.2.5:21053")
    assert menu_state.recall() == expected


def test_the_name_is_chosen_once_and_then_serves_at_a_terminal(login, casino_home, monkeypatch):
    choices = menu_state.recall()
    menu_state.remember(choices)
    assert not menu_state.recall().name_chosen and menu_state.usual_name() is None
    assert "--name" not in choices.command("host")
    choices.set_name("Eero")
    menu_state.remember(choices)
    assert (tables.people(None, ()), tables.people("Di", ())) == (("Eero",), ("Di",))
    with monkeypatch.context() as script:
        script.setattr(options, "at_terminal", lambda: False)
        assert tables.people(None, ()) == ("root",)
    (casino_home / "config.ini").write_text("name = Ann\n")
    assert tables.people(None, ()) == ("Ann",)


def test_the_last_table_outlasts_other_choices(login):
    choices = menu_state.recall()
    menu_state.remember_table(options.address("[::1]:99"))
    menu_state.remember(choices)
    assert menu_state.recall().last_table == "[::1]:99"


@pytest.mark.parametrize(
    "damage",
    [
        *(b"", b"\xff", b"[]", b"[" * 10**5, {"format": 2}),
        {"people": ["Bob", "BOB"], "rules": ["poker"], "bots": ["exec:rm"]},
        {"people": [" "], "rules": ["classic", "target=0"], "bots": [1]},
        {"people": "Bob", "rules": [], "bots": [], "last table": ["--help \x1b"]},
    ],
    ids=lambda damage: str(damage)[:20],
)
def test_a_damaged_memory_is_none(config, damage):
    if isinstance(damage, dict):
        damage = json.dumps(json.loads(STORED.read_bytes()) | damage).encode()
    (config.parent / "menu.json").write_bytes(damage)
    assert menu_state.recall() == Choices(("Ann",), Rules())


def test_a_memory_that_cannot_be_written_is_no_error(config):
    (config.parent / "menu.json").mkdir()
    menu_state.remember(Choices(("Bob",), Rules()))
    assert menu_state.recall().people == ("Ann",)


def test_the_rules_of_a_hosted_game_are_the_last_rules():
    chosen, rules = (
        Choices(("Ann",), Rules()),
        Rules.preset("spade").with_house(["teams=on", "target=31"]),
    )
    summary = made_up("aa", rules=rules, preset="spade")
    start._keep_rules(chosen, [SavedGame(Path("record"), summary, 0)])
    assert (chosen.rules, chosen.preset, chosen.bots) == (rules, "spade", 3)


def test_the_menu_keeps_to_the_preset_that_was_chosen(config):
    house = "carry=off draw=on ends=deal sweep-cancel=off sweep-last=on sweep-limit=off"
    assert answer(f"rules|finnish|{house}|host")[0].startswith("host --rules finnish ")
    chosen = Choices(("Ann",), Rules.preset("finnish"))
    for change in house.split():
        chosen.set_rules(chosen.rules.with_house([change]))
    menu_state.remember(chosen)
    assert (chosen.rules.nearest()[0], menu_state.recall().preset) == ("swedish", "finnish")


def test_a_failed_command_comes_back_to_the_menu(monkeypatch):
    monkeypatch.setattr(options, "at_terminal", lambda: True)
    monkeypatch.setattr(PlainMenu, "_learn", lambda self: ["replay", "nothing"])
    result = CliRunner().invoke(cli.casino, ["--ui", "plain"], "Ann\nlearn\nquit\n")
    assert result.exit_code == 0
    assert "No saved game or file is called 'nothing'" in result.output
    assert "You are back at the menu." in result.output
