"""Stores what the menu remembers between runs. Losing it costs only a few key presses."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from casino_p2p.store.folders import StoreError, data_folder, replace_file

MAX_FILE = 64 * 2**10

Words = tuple[str, ...]
YES, NO = ("yes",), ("no",)


class MenuState(msgspec.Struct, rename=lambda name: name.replace("_", " ")):
    """The contents of `menu.json`. The menu checks that the names and rules in it are valid."""

    format: Literal[1] = 1
    people: Words = ()
    #: The level of each bot, or None if the user has never chosen.
    bots: Words | None = None
    #: A preset, followed by its house rules.
    rules: Words = ()
    name_chosen: Words = NO
    open_hands: Words = NO
    #: What the config file said at the time, to tell whether it has been changed since.
    configured_name: Words = ()
    configured_rules: Words = ()
    #: The address of the table that was last joined, if any.
    last_table: Words = ()
    #: The language that was chosen in the menu, if any, and what the config file said then.
    language: Words = ()
    configured_language: Words = ()


def _path() -> Path:
    return data_folder() / "menu.json"


def read_menu_state() -> MenuState:
    """Return the stored state, or the defaults if the file is missing or damaged."""
    with suppress(OSError, ValueError, RecursionError), _path().open("rb") as file:
        return msgspec.json.decode(file.read(MAX_FILE), type=MenuState)
    return MenuState()


def write_menu_state(state: MenuState) -> None:
    """Store the state. If the file cannot be written, the menu simply forgets."""
    with suppress(StoreError):
        replace_file(_path(), [msgspec.json.encode(state), b"\n"])
