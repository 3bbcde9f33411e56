"""Moves, commands and bots' names in the player's language."""

import gettext
import random
import unicodedata
from collections import defaultdict

import pytest

from casino_p2p import events
from casino_p2p.bots import LEVELS
from casino_p2p.history.results import Result, SeatResult
from casino_p2p.history.standings import Standings
from casino_p2p.rules import DECK, PRESETS, Move, Rules, UnreadableMove, View
from casino_p2p.rules.moves import KINDS
from casino_p2p.rules.notation.readings import KIND_WORDS
from casino_p2p.text import name_key
from casino_p2p.ui import language, typed_words
from casino_p2p.ui.bot_names import bot_name
from casino_p2p.ui.lines.commands import COMMANDS, MOVE, command_for, english_line
from casino_p2p.ui.lines.move_chooser import MoveChooser
from casino_p2p.ui.state import TableState
from casino_p2p.ui.table_commands import table_command
from casino_p2p.ui.typed_words import command_word, move_text, parse_move, spellings
from casino_p2p.ui.vocabulary import COMMAND_WORDS
from casino_p2p.ui.wording import Wording
from casino_p2p.ui.wording.standings import report
from tests.ui.interfaces import lobby, my_turn, plays, simulate, started
from tests.ui.made_up_language import use_made_up_language
from tests.ui.test_typed_back import NAMES, STYLES, turns

VIEW = View.imagine(Rules(), "10H 6H 8D AH", "4S 6S 2S AS")
PLAYERS = (
    events.Player("Ann", False, 0),
    events.Player("Hard bot 2", True, 0),
    events.Player("Hard bot", False, 2),
    events.Player("ja", False, 3),
)


@pytest.fixture
def made_up():
    use_made_up_language()


@pytest.fixture(params=language.available())
def each_language(request):
    language.use(request.param)


@pytest.mark.parametrize(
    ("typed", "move"),
    [
        ("ta 10H 4S 6S", "take 10H 4S 6S"),
        ("take 10H 4S 6S", "take 10H 4S 6S"),
        ("FÅNGA nelonen och kuutonen med Herttakymppi", "take 10H 4S 6S"),
        ("take hertta 10 pata 4 pata 6", "take 10H 4S 6S"),
        (unicodedata.normalize("NFD", "ta herttaässä pataässä"), "take AH AS"),
        ("bygg 8 herttakuutonen, pata to", "build 8 6H 2S"),
        ("bygg 8 6H to", "build 8 6H 2S"),
        ("add my 6H to 2S", "build 8 6H 2S"),  # Here "to" is English, and not the two.
        ("lägg 6H på 2S", "build 8 6H 2S"),
        ("lägg  ut 8D", "trail 8D"),
    ],
)
def test_a_move_is_read_in_either_language(made_up, typed, move):
    assert str(parse_move(VIEW, typed)) == move


def test_the_library_reads_only_english(made_up):
    with pytest.raises(UnreadableMove):
        VIEW.parse("ta 10H 4S 6S")


def test_an_error_quotes_the_word_that_was_not_understood(made_up):
    with pytest.raises(UnreadableMove, match='"kanske"'):
        parse_move(VIEW, "ta kanske herttakymppi")


def test_a_move_is_written_with_the_first_word(made_up):
    assert move_text(VIEW.parse("take AH AS"), "words") == "ta herttaässä, pataässä"


def test_a_command_word_is_given_in_english_and_english_wins(made_up):
    typed = ["JA", "yes", "bord", "score", "Okänt"]
    assert list(map(command_word, typed)) == ["yes", "yes", "table", "score", "okänt"]


def test_a_turn_in_the_plain_interface(made_up):
    script = [started(), *my_turn("10H 8D", "4S 6S")]
    typed = ["ta", "mina kort", "bord 5", "drag herttakymppi", "säg ta Ja", "ta 10H 4S 6S"]
    asked, text = simulate(script, [1, *typed])
    assert text.count("Table: 4S 6S") == 2
    assert text.count("Din hand: 8D 10H") == 2
    assert '"bord"' in text
    assert "#1 ta 10H 4S 6S" in text
    assert asked[0] == events.Say("ta Ja", None)
    assert plays(asked) == ["take 10H 4S 6S"]


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("bot svår", events.AddBot("hard")),
        ("ta bort svår bott 2", events.Remove(1)),
        ("remove Hard bot 2", events.Remove(1)),
        ("ta bort ja", events.Remove(3)),
        ("byt Svår bott 2 och Hard bot", events.Swap(1, 2)),
        ("tipsen på", events.SetHints(True)),
        ("tipsen på för ja", events.SetHints(True, 3)),
    ],
)
def test_the_hosts_commands(made_up, line, command):
    assert simulate([lobby(PLAYERS)], [1, line]).asked == [command]


def test_offers_and_the_names_at_a_table(made_up):
    state = TableState()
    state.apply(started(PLAYERS))
    assert state.names == ["Ann", "Svår bott 2", "Hard bot", "ja"]
    assert table_command("Spela vidare", state) == events.CarryOn(bots=False)
    assert table_command("spela vidare med bottar", state) == events.CarryOn(bots=True)
    assert table_command("väntrum utan ja", state) == events.Reopen((3,))


def test_bots_names_in_the_standings(made_up):
    seats = (SeatResult("Bot for Ann", 0, 0, won=True), SeatResult("Hard bot", 1, 1, lost=True))
    result = Result(game="ab", rules=Rules(), preset="", seats=seats)
    lines = list(report({"": Standings([result])}, spoken=False))
    assert "  Bott för Ann against Svår bott: won 1, lost 0" in lines


@pytest.mark.parametrize("level", LEVELS)
def test_every_level_can_be_translated(level):
    class Marked(gettext.NullTranslations):
        def pgettext(self, context, text):
            return f"<{text}>"

    assert level in next(command.help for command in COMMANDS if command.name == "bot")
    language.use("xx", Marked())
    assert typed_words.printed_command(level) == f"<{level}>"
    assert bot_name(f"{level.capitalize()} bot") == f"<{level.capitalize()} bot>"


def command_meanings():
    return [(name_key(form), str(word)) for word in COMMAND_WORDS for form in spellings(word)]


def test_no_two_meanings_share_a_word(each_language):
    meanings = defaultdict(set)
    for form, english in [*command_meanings(), *typed_words.move_meanings()]:
        meanings[form].add(english)
    assert {form: found for form, found in meanings.items() if len(found) > 1} == {}


def test_no_word_clashes_with_an_english_command(each_language):
    english_words = {str(word): str(word) for word in COMMAND_WORDS} | KIND_WORDS
    for command in COMMANDS:
        english_words |= dict.fromkeys([command.short, *command.aliases], command.name)
    for form, english in command_meanings():
        assert form == english or english_words.get(form, english) == english, form
        assert typed_words.split_command(f"{form} Ann") == (english, "Ann")
    for kind in KINDS:
        for form in typed_words.move_spellings(kind):
            assert KIND_WORDS.get(form, kind) == kind
            assert command_for(english_line(f"{form} 10H")) is MOVE, form


def check_card_names():
    for card in DECK:
        view = View.imagine(Rules(), str(card), "")
        move = Move("trail", card)
        text = move_text(move, "words")
        for typed in (text, text.upper(), unicodedata.normalize("NFD", text)):
            assert parse_move(view, typed) == move, typed


def check_listed_moves():
    rng = random.Random(1)
    remarks = 0
    for rules in (PRESETS["royal"], Rules(game="bundles")):
        for view, _moves in turns(rules, rng):
            wording = Wording(rng.choice(STYLES), rng.sample(NAMES, view.position.seats), view.seat)
            chooser = MoveChooser(view, wording)
            entries = [line.strip() for line in chooser.read("moves") if line.startswith("  #")]
            for number, entry in enumerate(entries[:3], 1):
                assert chooser.read(english_line(entry)) == chooser.read(f"#{number}"), entry
                if entry.endswith(")"):
                    remarks += 1
    assert remarks > 0


@pytest.mark.parametrize("check", [check_card_names, check_listed_moves])
def test_what_we_print_reads_back(each_language, check):
    check()


@pytest.mark.parametrize("check", [check_card_names, check_listed_moves])
def test_what_we_print_reads_back_in_the_made_up_language(made_up, check):
    check()


@pytest.mark.parametrize(
    ("code", "typed"),
    [("fi", "ota vitonen kortilla 5S"), ("sv", "ta femman med 5S"), ("nb", "ta femmeren med 5S")],
)
def test_a_rank_can_be_typed_in_its_everyday_form(code, typed):
    language.use(code)
    assert str(parse_move(View.imagine(Rules(), "5S KC", "5H 9D"), typed)) == "take 5S 5H"


@pytest.mark.parametrize(("code", "typed"), [("fi", "ota 8H [8 oma]"), ("sv", "ta 8H [8 mitt]")])
def test_ones_own_build_can_be_labelled_in_the_language(code, typed):
    language.use(code)
    view = View.imagine(Rules(), "8H KC", "[8 mine: 6S 2D]")
    assert parse_move(view, typed) == view.parse("take 8H [8]")
