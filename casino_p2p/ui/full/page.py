"""A page says what the screen holds, afresh after every change, and answers its keys."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from .canvas import Canvas, Spot
from .palette import Palette
from .text import Button, Line

T = TypeVar("T")


class Timer(Protocol):
    def stop(self) -> None: ...


class Host(Protocol):
    """What a page needs of the application. The page is redrawn after each callback."""

    @property
    def palette(self) -> Palette: ...

    def later(self, seconds: float, callback: Callable[[], object]) -> Timer: ...

    def in_thread(self, work: Callable[[], T], done: Callable[[T], object]) -> None: ...

    def bell(self) -> None: ...

    def suspend_job(self) -> None: ...

    def visit(self, page: "Page") -> None:
        """Show another page, until it closes."""

    def recall(self) -> None:
        """Close the page that is being visited, if there is one."""

    def close(self) -> None: ...


@dataclass(eq=False)
class Dialog:
    """A box over the page. `body` is given the width, and both are asked at every drawing."""

    title: str
    body: Callable[[int], Sequence[Line]]
    buttons: Callable[[], Sequence[Button]]
    width: int = 66
    #: What Esc does, if not to close it.
    escape: Callable[[], object] | None = None
    #: The name of the button under the cursor.
    focus: str | None = None
    #: It opens scrolled to its end.
    at_end: bool = False
    #: No text can answer it, only arrows and the mouse: a letter closes it.
    guarded: bool = False
    #: What the buttons would agree to. It stays beside them, however the body is scrolled.
    terms: Callable[[], Sequence[Line]] = tuple


@dataclass(eq=False)
class Prompt:
    """A line to be typed: a move, a chat line, a name or an address."""

    label: str
    submit: Callable[[str], object]
    limit: int
    text: str = ""
    #: Told each new text, and the empty one when the line is given up.
    changed: Callable[[str], object] = lambda text: None
    #: What Up brings back.
    earlier: str = ""
    help: Callable[[], str] = lambda: "Enter sends it. Esc goes back."


class Page:
    """Keys go to the prompt if there is one, or else to the top dialog, or else to the page."""

    host: Host
    #: Where the cursor goes when its button has gone, if not to the first.
    home = ""

    def __init__(self) -> None:
        self.focus: str | None = None
        self.dialogs: list[Dialog] = []
        self.prompt: Prompt | None = None
        #: Shown while there is no dialog, and takes no keys.
        self.exhibit: Dialog | None = None

    def opened(self) -> None:
        """`host` is set, and the screen is up."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def intercept(self, key: str) -> bool:
        """Called before any key, or "click". Returns whether that is all it should do."""
        return False

    def key(self, key: str, spots: list[Spot]) -> bool:
        """Act on a key before the buttons see it. Returns whether it was used."""
        return False

    def stray(self, text: str) -> None:
        """A character that is no button's key, or a paste, while no prompt is open."""

    def scroll(self, rows: int) -> bool:
        """The mouse wheel was turned. Returns False to leave it to the dialog or the form."""
        return False

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.host.close()

    def suspend(self) -> None:
        """Ctrl-Z."""
        self.host.suspend_job()

    @property
    def dialog(self) -> Dialog | None:
        return self.dialogs[-1] if self.dialogs else None

    def showing(self, title: str) -> bool:
        return self.dialog is not None and self.dialog.title == title

    def dismiss(self) -> None:
        del self.dialogs[-1:]

    def read(self, title: str, body: Callable[[int], Sequence[Line]], at_end: bool = False) -> None:
        """Open a dialog that is only read and closed. Asking for it again closes it."""
        if self.showing(title):
            return self.dismiss()
        close = [Button("Close", self.dismiss, "Esc")]
        self.dialogs.append(Dialog(title, body, lambda: close, 78, at_end=at_end))

    def confirm(self, title: str, lines: list[Line], stay: str, *buttons: Button) -> None:
        """Ask before a step that stray typing must never take. The cursor starts on `stay`."""
        if self.dialog and self.dialog.guarded:
            self.dismiss()
        choices = [*buttons, Button(stay, self.dismiss, "Esc")]
        self.dialogs.append(
            Dialog(title, lambda _: lines, lambda: choices, focus=stay, guarded=True)
        )

    def press(self, key: str, spots: list[Spot], buttons: list[Button]) -> bool:
        """Returns False for a key that is left to the widgets, whose `buttons` these are."""
        dialog, typed = self.dialog, len(key) == 1
        keyed = [
            each
            for each in (*(spot.button for spot in spots), *buttons)
            if each.key.lower() == key.lower()
        ]
        if dialog and key == "escape":
            (dialog.escape or self.dismiss)()
        elif dialog and dialog.guarded and (typed or key == "tab"):
            if typed:
                self.stray(key)
                self.dialogs = [each for each in self.dialogs if each is not dialog]
        elif not dialog and self.key(key, spots):
            pass
        elif keyed and typed:
            self.use(keyed[-1])
        elif typed and key != " ":
            self.stray(key)
        else:
            return False
        return True

    def use(self, button: Button) -> None:
        self.drop_prompt()
        if not button.aside:
            (self.dialog or self).focus = button.id
        button.press()

    def drop_prompt(self, submit: bool = False) -> None:
        prompt, self.prompt = self.prompt, None
        if prompt and submit:
            prompt.submit(prompt.text.strip())
        elif prompt:
            prompt.changed("")
