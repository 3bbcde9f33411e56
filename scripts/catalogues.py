"""Extracts the package's messages, and updates, checks and compiles the gettext catalogues.

The build runs this before the package is installed, so it imports only Babel.
"""

import gettext
import re
import string
from collections.abc import Iterator
from pathlib import Path

from babel.messages import mofile, pofile
from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract_from_dir

PACKAGE = Path(__file__).resolve().parent.parent / "casino_p2p"
CATALOGUES = PACKAGE / "locale"
#: For each function that marks a message, which arguments are its text, plural and context.
KEYWORDS = {
    "_": None,
    "message": None,
    "ngettext": (1, 2),
    "plural_message": (1, 2),
    "pgettext": ((1, "c"), 2),
    "context_message": ((1, "c"), 2),
}
#: A line of a `.po` file is blank, a comment, or one quoted string after an optional keyword.
#: Babel does not check the quotes: if one is missing, it drops a letter of the text instead.
PO_LINE = re.compile(r'|#.*|((msgctxt|msgid|msgid_plural|msgstr|msgstr\[\d+\])\s+)?"([^"\\]|\\.)*"')


def sources() -> list[Path]:
    """Return the `.po` file of each language."""
    return sorted(CATALOGUES.glob("*.po"))


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return pofile.read_po(file, locale=path.stem, abort_invalid=True)


def extract() -> Catalog:
    """Return an untranslated catalogue of every message in the package."""
    template = Catalog(project="casino-p2p")
    found = extract_from_dir(
        PACKAGE, keywords=KEYWORDS, comment_tags=["Translators:"], strip_comment_tags=True
    )
    for file_name, line, text, comments, context in found:
        template.add(text, None, [(file_name, line)], auto_comments=comments, context=context)
    return template


def update(path: Path, template: Catalog) -> Catalog:
    """Add new messages to a `.po` file, and drop those that are gone. It need not exist yet."""
    if path.exists():
        catalogue = read(path)
    else:
        catalogue = Catalog(
            path.stem, header_comment="", project="casino-p2p", version="1", fuzzy=False
        )
    catalogue.update(template, no_fuzzy_matching=True, update_creation_date=False)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        pofile.write_po(file, catalogue, width=100, include_lineno=False, ignore_obsolete=True)
    return catalogue


def untranslated(catalogue: Catalog) -> list[object]:
    """Return the id of each message that lacks a translation, or whose translation is fuzzy."""
    missing: list[object] = []
    for entry in catalogue:
        if entry.id and (entry.fuzzy or not all(_forms(entry.string or ""))):
            missing.append(entry.id)
    return missing


def _forms(text: str | tuple[str, ...]) -> tuple[str, ...]:
    return (text,) if isinstance(text, str) else text


def _fields(text: str) -> set[str]:
    """Return the `{fields}` of a text, as written. Raises ValueError if a brace is unmatched."""
    fields = set()
    for _, name, spec, conversion in string.Formatter().parse(text):
        if name is not None:
            field = f"{name}!{conversion}" if conversion else name
            fields.add(f"{{{field}:{spec}}}" if spec else f"{{{field}}}")
    return fields


def field_mistakes(entry: Message) -> Iterator[str]:
    """Describe each way in which the fields of a translation differ from the English ones."""
    english = set().union(*map(_fields, _forms(entry.id)))
    # A plural form may spell its number out, or show one that English leaves out.
    optional = {"{count}"} if entry.pluralizable else set()
    for translation in filter(None, _forms(entry.string)):
        try:
            found = _fields(translation)
        except ValueError:
            yield f'"{translation}" has an unmatched brace.'
            continue
        for field in sorted(found - english - optional):
            yield f'"{translation}" has the field {field}, which the English text does not.'
        for field in sorted(english - found - optional):
            yield f'"{translation}" lacks the field {field}.'


def mistakes(path: Path) -> list[str]:
    """Describe each mistake in a `.po` file, with the line that it is on."""
    try:
        lines = path.read_text(encoding="utf-8").split("\n")
        bad_lines = [
            f"{path.name}:{number}: Expected a comment, or a text in double quotes: {line}"
            for number, line in enumerate(lines, start=1)
            if not PO_LINE.fullmatch(line.strip())
        ]
        if bad_lines:
            return bad_lines
        catalogue = read(path)
        gettext.c2py(catalogue.plural_expr)  # Raises ValueError if Plural-Forms is invalid.
    except (pofile.PoFileError, ValueError) as error:
        return [f"{path.name}: {error}"]
    # The entry without an id is the header. Fuzzy entries are not compiled.
    entries = [entry for entry in catalogue if entry.id and not entry.fuzzy]
    return [
        f"{path.name}:{entry.lineno}: {mistake}"
        for entry in entries
        for mistake in field_mistakes(entry)
    ]


def compile_all() -> None:
    """Write each catalogue's `.mo` file where gettext looks for it."""
    # A language whose `.po` file is gone must not stay on offer, or end up in the wheel.
    for compiled in CATALOGUES.glob("*/LC_MESSAGES/*.mo"):
        if not compiled.parents[1].with_suffix(".po").exists():
            compiled.unlink()
    for source in sources():
        target = CATALOGUES / source.stem / "LC_MESSAGES" / "casino.mo"
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            mofile.write_mo(file, read(source))
