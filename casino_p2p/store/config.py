"""Splits the config file into settings, however an editor saved it. The caller interprets them."""

import re
from pathlib import Path
from typing import NamedTuple

from casino_p2p.messages import message
from casino_p2p.store.folders import StoreError, reading

MAX_CONFIG = 64 * 1024
#: A byte order mark, a zero-width space, and the end-of-file mark of DOS.
_INVISIBLE = "\ufeff\u200b\x1a"
#: A value in straight or typographic quotes, perhaps followed by a comment.
_QUOTED = re.compile(r"""(?:"(.*?)"|'(.*?)'|[“„](.*?)[”“]|‘(.*?)’)\s*+(?:[#;].*)?""")


class Setting(NamedTuple):
    line: int
    key: str
    value: str


def _read_text(path: Path) -> str:
    """Return the text of the file, or "" if there is no file. Raises StoreError."""
    with reading(path):
        try:
            with path.open("rb") as file:
                data = file.read(MAX_CONFIG + 1)
        except (FileNotFoundError, NotADirectoryError):
            return ""
    if len(data) > MAX_CONFIG:
        raise StoreError(
            message(
                "{path} is too large to be a config file. Move it away, or shorten it.", path=path
            )
        )

    import ftfy  # It is slow to load, and most users have no config file.

    try:
        text, _encoding = ftfy.guess_bytes(data)
    except UnicodeDecodeError as error:
        raise StoreError(
            message("{path} is not valid UTF-16. Save it again, as UTF-8.", path=path)
        ) from error
    return text


def _value(typed: str) -> str:
    """Return the value without its quotes or a trailing comment."""
    if quoted := _QUOTED.fullmatch(typed):
        return next(group for group in quoted.groups() if group is not None).strip()
    # "Ann #1" is a name, and "Ann # the default" has a comment.
    return re.split(r"(?:^|\s)[#;](?:\s|$|(?=[^\W\d]))", typed)[0].strip()


def read_config(path: Path) -> list[Setting]:
    """Return the settings in the order of their lines. Raises StoreError."""
    settings = []
    for number, raw_line in enumerate(re.split(r"\r\n|\r|\n", _read_text(path)), 1):
        line = raw_line.replace("\u00a0", " ").strip().strip(_INVISIBLE).strip()
        is_section_header = re.fullmatch(r"\[[^=]*\]", line)
        if not line or line[0] in "#;" or is_section_header:
            continue
        parts = re.fullmatch(r"([^=:]++)[=:](.*)", line)
        if parts is None:
            raise StoreError(
                message(
                    "{path}, line {number}: write a setting as key = value.",
                    path=path,
                    number=number,
                )
            )
        key = re.sub(r"[\s_]+", "-", parts[1].strip().lower()).lstrip("-")
        settings.append(Setting(number, key, _value(parts[2].strip())))
    return settings
