"""Every catalogue translates every message of the code, with the same fields."""

import catalogues
import pytest
from babel.messages.catalog import Catalog

from casino_p2p.ui import language

SOURCES = {path.stem: path for path in catalogues.sources()}
WINS = 'msgid "{name} wins."\nmsgstr '
CARDS = 'msgid "{name} has a card."\nmsgid_plural "{name} has {count} cards."\n'


def po_file(folder, text):
    path = folder / "fi.po"
    path.write_text(text + "\n", encoding="utf-8")
    return path


def test_each_catalogue_is_complete():
    template = catalogues.extract()
    assert {"fi", "nb", "sv"} <= SOURCES.keys()
    assert template.get("{items} and {last}")
    for code, path in SOURCES.items():
        catalogue = catalogues.read(path)
        catalogue.update(template, no_fuzzy_matching=True)
        missing = catalogues.untranslated(catalogue)
        assert not missing, f"run scripts/translations, and translate these in {code}.po"
        # The code's plural text may have changed since the file was updated.
        for entry in catalogue:
            if entry.id:
                assert list(catalogues.field_mistakes(entry)) == []


@pytest.mark.parametrize("code", SOURCES)
def test_no_catalogue_has_a_mistake(code):
    assert catalogues.mistakes(SOURCES[code]) == []


def test_each_catalogue_is_compiled_and_names_its_language():
    assert language.available() == ["en", *SOURCES]
    names = {language.own_name(code) for code in language.available()}
    assert len(names) == len(language.available())


@pytest.mark.parametrize(
    "text",
    [WINS + '""', "#, fuzzy\n" + WINS + '"Voitto."', CARDS + 'msgstr[0] "{name}: kortti."'],
)
def test_an_empty_or_fuzzy_translation_is_missing_but_no_mistake(tmp_path, text):
    path = po_file(tmp_path, text)
    assert len(catalogues.untranslated(catalogues.read(path))) == 1
    assert catalogues.mistakes(path) == []


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        (WINS + '"Voitto."', 'fi.po:1: "Voitto." lacks the field {name}.'),
        (WINS + '"{nimi} voittaa."', "has the field {nimi}, which"),
        (WINS + '"{name.upper} voittaa."', "has the field {name.upper}, which"),
        (WINS + '"{name!r:d} voittaa."', "has the field {name!r:d}, which"),
        (WINS + '"{name voittaa."', "has an unmatched brace"),
        (WINS + '"{name} voittaa.', "fi.po:2: Expected a comment, or a text in double quotes"),
        (CARDS + 'msgstr[0] "{name}: 1."\nmsgstr[1] "{count}."', "lacks the field {name}"),
    ],
)
def test_the_check_finds_each_kind_of_mistake(tmp_path, text, mistake):
    assert mistake in catalogues.mistakes(po_file(tmp_path, text))[0]


def test_a_plural_form_may_show_its_number_or_spell_it_out(tmp_path):
    text = CARDS + 'msgstr[0] "{name}: {count} kortti."\nmsgstr[1] "{name}: monta korttia."'
    assert catalogues.mistakes(po_file(tmp_path, text)) == []


def test_a_message_that_is_new_in_the_code_is_missing(tmp_path):
    template = Catalog()
    template.add("Your turn.")
    catalogue = catalogues.update(tmp_path / "da.po", template)
    assert catalogues.untranslated(catalogue) == ["Your turn."]
