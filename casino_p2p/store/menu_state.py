"""What the menu remembers from one run to the next. Losing it costs only a few keys."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from casino_p2p.store.folders import StoreError, data_folder, replace_file

FORMAT = 1
MAX_FILE = 64 * 2**10


def _path() -> Path:
    return data_folder() / "menu.json"


def read_menu_state() -> dict[str, list[str]]:
    """Lists of words by name, for the menu to judge. Whatever is anything else is left out."""
    with suppress(OSError, ValueError, RecursionError), _path().open("rb") as file:
        kept = json.loads(file.read(MAX_FILE))
        if type(kept) is dict and kept.get("format") == FORMAT:
            lists = {name: words for name, words in kept.items() if type(words) is list}
            return {name: words for name, words in lists.items() if {*map(type, words)} <= {str}}
    return {}


def write_menu_state(state: Mapping[str, Sequence[str]]) -> None:
    """If that fails, the menu forgets."""
    with suppress(StoreError):
        replace_file(_path(), [json.dumps({"format": FORMAT, **state}).encode() + b"\n"])
