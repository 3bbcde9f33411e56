"""A page draws itself afresh after every change, and is steered by the spots that it drew."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from textual.geometry import Region

from .canvas import Canvas, Spot
from .editor import Editor
from .palette import Palette

T = TypeVar("T")
_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}


class Timer(Protocol):
    def cancel(self) -> None: ...


class Host(Protocol):
    """What a page needs of the program around it. The page is redrawn after each callback."""

    @property
    def palette(self) -> Palette: ...

    def later(self, seconds: float, callback: Callable[[], object]) -> Timer: ...

    def in_thread(self, work: Callable[[], T], done: Callable[[T], object]) -> None: ...

    def bell(self) -> None: ...

    def close(self) -> None: ...


class Page:
    host: Host
    #: Where the cursor goes when its spot has gone, if not to the first.
    home = ""

    def __init__(self) -> None:
        self.focus: str | None = None
        #: A dialog on top, which has the cursor and the mouse.
        self.dialog: Page | None = None
        #: A line being typed, which has the keys.
        self.editor: Editor | None = None

    def opened(self) -> None:
        """`host` is set, and the screen is up."""

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def key(self, key: str) -> bool:
        """Act on a key before the spots see it. Returns whether it was used."""
        return False

    def scroll(self, rows: int) -> None:
        """The mouse wheel was turned."""

    def interrupt(self) -> None:
        """Ctrl-C."""
        self.host.close()

    def intercept(self, key: str) -> bool:
        """Called before any key, or "click". Returns whether that is all it should do."""
        return False

    def paste(self, text: str) -> None:
        if self.editor:
            self.editor.insert(text)

    def open(self, dialog: "Page") -> None:
        self.top.dialog = dialog

    def dismiss(self) -> None:
        """Close the dialog on top."""
        if self.dialog and self.dialog.dialog:
            self.dialog.dismiss()
        else:
            self.dialog = None

    @property
    def top(self) -> "Page":
        return self.dialog.top if self.dialog else self

    def paint(self, canvas: Canvas) -> None:
        canvas.focus = None if self.dialog or self.editor else self.focus
        self.draw(canvas)
        if self.dialog:
            # The keys named in the title bar work whatever is on top.
            canvas.spots = [spot for spot in canvas.spots if spot.aside]
            canvas.focus = self.top.focus
            self.top.draw(canvas)

    def settle(self, canvas: Canvas) -> bool:
        """Put a cursor that has lost its spot on another. Returns whether it moved."""
        names = [spot.name for spot in canvas.spots if not spot.aside]
        if not names or self.top.focus in names:
            return False
        self.top.focus = self.top.home if self.top.home in names else names[0]
        return True

    def press(self, key: str, canvas: Canvas) -> None:
        """`key` is the character if there is one, or else Textual's name for the key."""
        if key in ("ctrl+c", "ctrl+q"):
            self.editor = None
            self.interrupt()
        elif self.editor:
            self._edit(self.editor, key)
        elif not self.top.key(key):
            self.top._steer(key, canvas.spots)

    def _edit(self, editor: Editor, key: str) -> None:
        if key in ("enter", "escape"):
            self.editor = None
        editor.press(key)

    def click(self, x: int, y: int, canvas: Canvas) -> None:
        for spot in reversed(canvas.spots):
            if spot.region.contains(x, y):
                editor, self.editor = self.editor, None
                if editor:
                    editor.press("escape")
                self.top._use(spot)
                return

    def _use(self, spot: Spot) -> None:
        if not spot.aside:
            self.focus = spot.name
        spot.press()

    def _steer(self, key: str, spots: list[Spot]) -> None:
        stops = [spot for spot in spots if not spot.aside]
        here = next((spot for spot in stops if spot.name == self.focus), None)
        if named := [spot for spot in spots if spot.key == key.lower()]:
            self._use(named[-1])
        elif here and key in ("enter", " "):
            self._use(here)
        elif here and key in ("tab", "shift+tab"):
            self.focus = stops[(stops.index(here) + (1 if key == "tab" else -1)) % len(stops)].name
        elif here and key in _ARROWS:
            self.focus = _neighbour(here, stops, *_ARROWS[key]).name


def _neighbour(here: Spot, stops: list[Spot], across: int, down: int) -> Spot:
    """Left and right go in the order of drawing; up and down, to the nearest spot that way."""
    if across:
        return stops[(stops.index(here) + across) % len(stops)]

    def gap(region: Region) -> int:
        return region.y - here.region.bottom if down > 0 else here.region.y - region.bottom

    def distance(spot: Spot) -> tuple[int, float]:
        return gap(spot.region), abs(spot.region.x - here.region.x)

    return min((spot for spot in stops if gap(spot.region) >= 0), key=distance, default=here)
