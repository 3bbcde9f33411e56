"""What is shown of each seat: name, hand, captured cards, points and last move."""

from textual.geometry import Region

from casino_p2p.rules import Move
from casino_p2p.rules.scoring import captured_counts
from casino_p2p.ui.wording import counted

from .canvas import Canvas
from .scene import Scene
from .text import Line, Piece, Text, spaced, width_of

_DOT = Text(" · ", "quiet")


class Plate:
    def __init__(self, canvas: Canvas, scene: Scene, seat: int) -> None:
        self.canvas, self.scene, self.seat = canvas, scene, seat
        self.position = scene.shown

    def draw_tall(self, region: Region, with_hand: bool = True) -> None:
        hand = [self._hand()] if with_hand else []
        lines = [self._name(region.width), self._roles(), *hand, self._score()]
        lines += [*self._captured(), self._machine(), self._last_move() if with_hand else []]
        y = region.y
        for line in filter(None, lines):
            rest = Region(region.x, y, region.width, max(region.bottom - y, 0))
            y += self.canvas.flow(rest, line, centred=True)

    def draw_wide(self, region: Region) -> None:
        first = [self._name(20), self._hand(), self._roles(), self._machine()]
        second = [self._score(), _joined(self._captured(), [", "]), self._last_move()]
        self.canvas.centre(region, region.y, _joined(first, [" ", " "]))
        self.canvas.centre(region, region.y + 1, _joined(second, [_DOT]))

    def draw_line(self, region: Region) -> None:
        name = self._name(15)
        parts = [
            [*name, " " * max(11 - width_of(name), 1), *self._hand(backs=False)],
            self._score(),
        ]
        parts += [self._roles(), _joined(self._captured(), [", "]), self._machine()]
        while width_of(line := _joined(parts, [_DOT])) > region.width:
            parts.pop()
        self.canvas.line(region.x, region.y, line, region.right)

    def _name(self, width: int) -> Line:
        scene = self.scene
        name = scene.short_name(self.seat, width - 3)
        if self.seat == scene.me and name != "You":
            name = f"{scene.short_name(self.seat, width - 9)} (you)"
        return (
            [Text(f"▸\xa0{name}\xa0".replace(" ", "\xa0"), "turn")]
            if scene.turn == self.seat
            else [Text(name, "strong")]
        )

    def _roles(self) -> Line:
        scene, seat = self.scene, self.seat
        roles = [Text(each.why, "bad") for each in scene.status.absent if each.seat == seat]
        if seat in scene.status.auto:
            roles.append(Text("bot playing", "chat"))
        if self.position and self.position.dealer == seat:
            roles.append(Text("dealer", "accent"))
        if scene.rules and scene.rules.teams and seat == scene.viewpoint ^ 2:
            roles.append(Text("partner", "good"))
        if seat in scene.status.hinted:
            roles.append(Text("hints", "chat"))
        return spaced(roles, ", ")

    def _machine(self) -> Line:
        machine = self.scene.words.machine(self.seat)
        return [Text(machine, "quiet")] if machine else []

    def _hand(self, backs: bool = True) -> Line:
        if not self.position:
            return []
        known = sorted(self.scene.open_hands.get(self.seat, ()))
        hidden = self.position.hand_sizes[self.seat] - len(known)
        if not known and not (hidden and backs):
            return [f"{hidden} in hand"]
        return spaced([*known, *[Text("░░", "back")] * hidden])

    def _score(self) -> Line:
        scene, position = self.scene, self.position
        if scene.rules and not scene.rules.scores_points:
            return []
        scores = position.scores if position else scene.game and scene.game.scores
        line: list[Piece] = ["Score ", Text(str(scores[self.seat] if scores else 0), "strong")]
        if position and not scene.scored and (points := position.points_so_far()[self.seat]):
            line.append(Text(f" +{points}", "good"))
        return line

    def _captured(self) -> list[Line]:
        position = self.position
        if not position:
            return []
        cards, spades = captured_counts(position.rules, position.captured, self.seat)
        if not position.rules.scores_points:
            return [[f"Bundle of {cards}" if cards else "No bundle"]]
        return [[f"{cards} captured"], [counted(spades, "spade")] if cards else []]

    def _last_move(self) -> Line:
        move = self.scene.last_moves.get(self.seat)
        return _briefly(move) if move else []


def _briefly(move: Move) -> Line:
    verb = {"take": "took", "trail": "trailed", "build": f"built {move.value}:"}[move.kind]
    cards: list[Piece] = list(move.cards[:6])
    if len(move.cards) > 6:
        cards[5] = f"+{len(move.cards) - 5}"
    return spaced([Text(verb, "quiet"), *cards])


def _joined(parts: list[Line], between: Line) -> Line:
    line: list[Piece] = []
    for part in filter(width_of, parts):
        line += [*between, *part] if line else part
    return line
