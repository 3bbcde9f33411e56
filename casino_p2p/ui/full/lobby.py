"""The table before the game: how to join it, who is seated, and the host's controls."""

import os
import sys
from collections.abc import Callable
from functools import partial

from textual.geometry import Region, Size

from casino_p2p import events
from casino_p2p.bots import LEVELS
from casino_p2p.rules import BadRules, Rules
from casino_p2p.ui.wording import CHECKING, WATCHERS_LEARN, allowances, join_lines, partners

from . import house, sheets
from .canvas import Canvas
from .choosing import Choosing
from .house import label
from .text import Button, Line, Piece, Row, Text, cells, pad, spaced, wrap_all

_SEATS = 4
_MOST_ADDRESSES = 3
_AIRY_ROWS = 27
_BAR = 16


def select_key() -> str:
    """The key that takes the mouse back from a full-screen program."""
    # The first of these outlives ssh and tmux.
    program = os.environ.get("LC_TERMINAL") or os.environ.get("TERM_PROGRAM", "")
    if program.startswith("iTerm"):
        return "Option"
    if program == "Apple_Terminal":
        return "Fn"
    return "Fn, Option or Shift" if sys.platform == "darwin" else "Shift"


class Lobby:
    """Drawn inside the game's page."""

    def __init__(self, page: Choosing, ask: events.Ask) -> None:
        self.page, self.scene, self.ask = page, page.scene, ask

    def draw_in(self, canvas: Canvas, region: Region) -> None:
        lobby = self.scene.lobby
        if not lobby:
            canvas.centre(region, int(region.center[1]), self._waiting())
            return
        width = min(region.width - 3, 90)
        parts = [self._invitation(), self._seats(lobby)]
        parts += self._controls(lobby) if self.scene.hosting else self._terms(lobby)
        blocks = [wrap_all(part, width, 10) for part in parts if part]
        # Not by how much there is to show, or buttons would jump as people sit down.
        airy = region.height >= _AIRY_ROWS or not self.scene.hosting
        rows: list[Row] = []
        for number, block in enumerate(blocks):
            rows += [[], *block] if airy or not number else block
        inner = Region((region.width - width) // 2, region.y, width, region.height)
        if len(rows) > inner.height:
            inner = self._pin_join_line(canvas, inner, lobby)
        canvas.form(inner.crop_size(Size(width, len(rows))), rows)
        for y, row in enumerate(self._news(width, inner.height - len(rows) - 1), len(rows) + 1):
            canvas.line(inner.x, inner.y + y, row)

    def _pin_join_line(self, canvas: Canvas, region: Region, lobby: events.Lobby) -> Region:
        """The form scrolls to its Start button, but friends need this. Returns the room left."""
        listening = self.scene.listening
        if not listening or len(lobby.players) >= (lobby.wanted or _SEATS):
            return region
        lines: list[Line] = [[Text(command, "strong")] for command, _ in join_lines(listening)[:1]]
        rows = wrap_all(lines, region.width)
        for y, row in enumerate(rows, region.y):
            canvas.line(region.x, y, row)
        return region.shrink((len(rows), 0, 0, 0))

    def _news(self, width: int, height: int) -> list[Row]:
        """As many of the latest lines as fit whole."""
        rows: list[Row] = []
        for line in reversed(self.scene.log):
            more = [] if line is self.page.heard else wrap_all([line], width)
            if len(more) + len(rows) > height:
                break
            rows[:0] = more
        return rows

    def _waiting(self) -> Line:
        if checking := self.scene.checking:
            done = _BAR * checking.done // max(checking.total, 1)
            return [f"{CHECKING} ", Text("━" * done, "accent"), Text("─" * (_BAR - done), "quiet")]
        waiting = "Waiting for a seat…" if self.scene.queued else "Reaching the table…"
        return [Text(waiting, "quiet")]

    def help(self) -> list[Line]:
        lines: list[Line] = [["Arrows or Tab move the cursor and Enter presses. Or click."], []]
        rules = self.scene.rules
        return lines + sheets.rules_text(rules, None, self.scene.style) if rules else lines

    def _invitation(self) -> list[Line]:
        listening = self.scene.listening
        if not listening or not listening.addresses:
            return []
        lines: list[Line] = [[label("Invite"), "Friends start casino and choose Join, or type:"]]
        for command, kind in join_lines(listening)[:_MOST_ADDRESSES]:
            lines.append([label(""), Text(command, "strong"), Text(f"  ({kind})", "quiet")])
        aside = f"Hold {select_key()} to select the line. If your firewall asks, allow it."
        return [*lines, [label(""), Text(aside, "quiet")]]

    def _seats(self, lobby: events.Lobby) -> list[Line]:
        scene, lines = self.scene, list[Line]()
        for seat in range(max(lobby.wanted or _SEATS, len(lobby.players))):
            line: list[Piece] = [label("" if seat else "Players"), Text(f"{seat + 1} ", "quiet")]
            if seat < len(lobby.players):
                line += self._seat(lobby, seat)
            else:
                line.append(Text(pad("free", 16), "quiet"))
                if scene.hosting and seat == len(lobby.players):
                    line += ["Add a bot: ", *spaced(map(self._add_bot, LEVELS))]
            lines.append(line)
        if teams := partners(lobby):
            lines.append([label(""), Text(teams, "quiet"), *self._teams_button(lobby.rules)])
        return lines + [
            [label(""), Text(queue, "quiet")] for queue in [scene.words.queue()] if queue
        ]

    def _teams_button(self, rules: Rules) -> list[Piece]:
        if not self.scene.hosting:
            return []
        to = "off" if rules.teams else "on"
        change = partial(self._set_rules, rules.with_house([f"teams={to}"]))
        return [" ", Button(f"Turn teams {to}", change, name="partners")]

    def _seat(self, lobby: events.Lobby, seat: int) -> list[Piece]:
        scene, name = self.scene, lobby.players[seat].name
        line: list[Piece] = [Text(pad(name, max(cells(name) + 1, 16)), "strong")]
        if scene.hosting and seat not in lobby.people:
            remove = partial(self.ask, events.Remove(seat))
            line += [Button("Remove", remove, name=f"remove {seat} {name}"), " "]
        if scene.hosting and seat > 1:
            swap = partial(self.ask, events.Swap(seat - 1, seat))
            line += [Button("Swap ↑", swap, name=f"swap {seat}"), " "]
        roles = ["you" * (seat == scene.me), "host" * (not seat), scene.words.machine(seat)]
        roles.append("hints" * (seat in scene.status.hinted and not scene.hosting))
        return [*line, Text(", ".join(filter(None, roles)), "quiet")]

    def _add_bot(self, level: str) -> Button:
        return Button(level, partial(self.ask, events.AddBot(level)))

    def _controls(self, lobby: events.Lobby) -> list[list[Line]]:
        def wait_for(choice: str) -> None:
            self.ask(events.SetPlayers(int(choice[-1]) if choice[-1].isdigit() else None))

        chosen = f"at {lobby.wanted}" if lobby.wanted else "when I say"
        when = house.choices("start", ("when I say", "at 2", "at 3", "at 4"), chosen, wait_for)
        try:
            lobby.rules.check_seats(len(lobby.players))
            obstacle = ""
        except BadRules as error:
            obstacle = "Waiting for players." if len(lobby.players) < 2 else str(error)
        start = Button(
            "Start the game", partial(self.ask, events.Start()), "S", "start", not obstacle
        )
        return [
            [*house.rules_lines(self.page, self._rules, self._set_rules), *self._advice(lobby)],
            self._allowances(lobby),
            [[label("Start"), *when], [label(""), start, Text(f" {obstacle}", "quiet")]],
        ]

    def _allowances(self, lobby: events.Lobby) -> list[Line]:
        def switch(name: str, on: bool, command: Callable[[bool], events.Command]) -> list[Piece]:
            chosen = "on" if on else "off"
            return house.choices(
                name, ("off", "on"), chosen, lambda to: self.ask(command(to == "on"))
            )

        hints = switch("hints", lobby.hints, events.SetHints)
        if not lobby.hints:
            people = (seat for seat, player in enumerate(lobby.players) if not player.bot)
            hints += [Text("  for ", "quiet"), *spaced(map(self._hints_for, people))]
        if not (self.scene.listening or lobby.watchers):
            return [[label("Hints"), *hints]]
        watchers = switch("watchers", lobby.watchers, events.SetWatchers)
        warning: list[Line] = [[label(""), Text(WATCHERS_LEARN, "quiet")]]
        return [[label("Hints"), *hints], [label("Watchers"), *watchers], *warning * lobby.watchers]

    def _hints_for(self, seat: int) -> Button:
        on = seat in self.scene.status.hinted
        text = f"[{'x' if on else ' '}] {self.scene.short_name(seat, 8)}"
        change = partial(self.ask, events.SetHints(not on, seat))
        return Button(text, change, name=f"hints for {seat}", ready=on)

    def _rules(self) -> Rules:
        return self.scene.rules or Rules()

    def _set_rules(self, rules: Rules) -> None:
        self.ask(events.SetRules(rules))

    def _advice(self, lobby: events.Lobby) -> list[Line]:
        change = self._set_rules if lobby.seat == 0 else None
        return house.advice(lobby.rules, lobby.wanted or len(lobby.players), change)

    def _terms(self, lobby: events.Lobby) -> list[list[Line]]:
        until = f"{lobby.wanted} players" if lobby.wanted else f"{lobby.players[0].name} to start"
        allowed = [label(""), Text(f"Press ? to read them. {allowances(lobby)}", "quiet")]
        return [
            [house.about(lobby.rules), allowed, *self._advice(lobby)],
            [[label(""), f"Waiting for {until}." + " You are watching." * (lobby.seat is None)]],
        ]
