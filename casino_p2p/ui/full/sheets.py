"""What the dialogs of a game say: the score sheet, the help and the account of a stopped game."""

from collections.abc import Sequence
from math import ceil

from casino_p2p.rules import DealResult, Rules, explain
from casino_p2p.rules.cards import restyle
from casino_p2p.rules.explanation import remarks
from casino_p2p.rules.scoring import sheet
from casino_p2p.ui.wording.play import carried, counted_lines, shown_counts

from .scene import Scene
from .text import Line, Piece, Text, cells, clip, pad, tinted

_KEYS = (
    ("1 2 3 4", "pick a card; the table marks what it can take or build on"),
    ("arrows", "move the cursor; Enter or Space picks what is under it"),
    ("T B R", "take, build or trail with what you picked"),
    ("Tab", "step through the card's moves, largest take first; Enter plays"),
    ("Esc", "put everything back"),
    (":", "type any move, like take 9H 5S 4D or trail KD, then Enter"),
    ("mouse", "click a card, then piles, then a button"),
)
_WITHOUT_BUILDS = {
    "1 2 3 4": ("1 2 3 4", "pick a card; the table marks what it can take"),
    "T B R": ("T R", "take or trail with what you picked"),
}
_GAME_KEYS = (
    ("H", "a hint, if the table allows them"),
    ("S L C", "score, log and chat"),
    ("!", "nudge: ring the bell of the player in turn"),
    ("O", "call the game off before its first move, and go back to the lobby"),
    ("Q", "leave, for now or for good"),
    ("Ctrl-L", "redraw the screen; Ctrl-Z suspends the program"),
)
_FAIRNESS = (
    "Everybody shuffles, nobody holds the deck, and your computer checks each shuffle and each "
    "move as it arrives. Read the table number to each other: if it is the same, nobody sits "
    "between you."
)
_NARROW = 55
_MAJORITY = {
    "fixed": {"cards": "Cards, 27 or more", "spades": "Spades, 7 or more"},
    "most": {"cards": "Most cards", "spades": "Most spades"},
}


def rules_text(rules: Rules, seats: int | None, style: str) -> list[Line]:
    lines: list[Line] = []
    for line in explain(rules, seats, style).splitlines():
        heading = not lines or not lines[-1]
        lines.append(tinted(line, style, "accent" if heading else "quiet" * line.startswith(" ")))
    return lines


def help_text(scene: Scene, in_game: bool = True) -> list[Line]:
    keys = [*_KEYS, *_GAME_KEYS * in_game]
    if scene.rules and not scene.rules.has_builds:
        keys = [_WITHOUT_BUILDS.get(key, (key, what)) for key, what in keys]
    lines: list[Line] = [[Text(pad(key, 9), "accent"), what] for key, what in keys]
    if scene.rules:
        lines += [[], *rules_text(scene.rules, len(scene.players), scene.style)]
    return [*lines, [], [Text("Fair play", "accent")], [_FAIRNESS]] if in_game else lines


class _Grid:
    """A label and a column for each side."""

    def __init__(self, scene: Scene, rules: Rules, width: int) -> None:
        self.style = "letters" if scene.style == "words" else scene.style
        self.sides = scene.words.sides(rules)
        self.label = 18 if width > _NARROW else 13
        self.column = min((width - self.label) // len(self.sides), 22)
        each = (self.column - 2) // 2 if rules.teams else self.column - 1
        names = [
            "You" if seat == scene.me else scene.short_name(seat, each)
            for seat in range(len(scene.players))
        ]
        self.names = [f"{names[n]}+{names[n + 2]}" for n in (0, 1)] if rules.teams else names

    def row(self, label: str, entries: Sequence[Line], ink: str = "") -> Line:
        line = tinted(pad(restyle(label, self.style), self.label), self.style, ink)
        for seat, _ in self.sides:
            texts = [Text(each) if isinstance(each, str) else each for each in entries[seat]]
            used = sum(cells(each.text) for each in texts if isinstance(each, Text))
            line += [" " * (self.column - used), *texts]
        return line

    def heading(self) -> Line:
        return self.row("", [[Text(name, "strong")] for name in self.names])

    def figures(self, label: str, figures: Sequence[int], ink: str = "") -> Line:
        return self.row(label, [[Text(str(figure), ink)] for figure in figures], ink)

    def race(self, scores: Sequence[int], target: int) -> Line:
        """A bar for each side, which is full at the target."""
        length = min(self.column - 2, 21)
        done = [
            length if score >= target else min(ceil(length * score / target), length - 1)
            for score in scores
        ]
        bars = [[Text("━" * n, "accent"), Text("─" * (length - n), "quiet")] for n in done]
        return self.row(f"First to {target}", bars, "quiet")

    def rule(self) -> Line:
        return [Text("─" * (self.label + self.column * len(self.sides)), "quiet")]


def _long_labels(rules: Rules) -> dict[str, str]:
    one_card = (each for each in sheet(rules) if len(each.cards) == 1)
    named = {each.item: f"{each.label} {each.cards[0]}" for each in one_card}
    return named | _MAJORITY[rules.majority]


def score_sheet(scene: Scene, rules: Rules, result: DealResult, width: int) -> list[Line]:
    grid = _Grid(scene, rules, width)
    # Above the figures, where a short window still shows them.
    lines: list[Line] = [[Text(remark, "accent")] for remark in remarks(rules, result)]
    lines.append(grid.heading())
    if not rules.scores_points:
        lines.append(grid.figures("Cards", result.scores, "strong"))
        if not scene.played_out:
            lines += [[], ["Nobody has won, so the cards are dealt afresh."]]
    else:
        labels = _long_labels(rules) if width > _NARROW else {}
        for item in counted_lines(result):
            entries: list[Line] = []
            counted = shown_counts(item) if grid.column > 7 else None
            for seat, points in enumerate(item.points):
                count: list[Piece] = [Text(f"({counted[seat]}) ", "quiet")] if counted else []
                entries.append(
                    [*count, Text(f"+{points}", "good") if points else Text(" –", "quiet")]
                )
            lines.append(grid.row(labels.get(item.item, item.label), entries))
        lines += [grid.rule(), grid.figures("This deal", result.points)]
        lines.append(grid.figures("Score", result.scores, "strong"))
        lines.append(grid.race(result.scores, rules.target))
    lines.append([])
    if scene.latest and scene.scored:
        last = f"Last play: {scene.words.move(*scene.latest)}"
        lines.append(tinted(last, scene.style, "quiet"))
    if result.leftovers:
        lines.append(tinted(scene.words.leftovers(result), scene.style, "quiet"))
    return lines


def standings(scene: Scene, width: int) -> list[Line]:
    """Every deal so far, the latest one by line item, and what each seat has captured in this."""
    rules, position = scene.rules, scene.shown
    if not rules or not position:
        return [["No cards have been dealt yet."]]
    grid = _Grid(scene, rules, width)
    lines = [grid.heading()]
    if scene.game and any(scene.game.scores):
        lines.append(grid.figures("Carried over", scene.game.scores))
    lines += [grid.figures(f"Deal {each.deal}", each.points) for each in scene.results]
    if rules.scores_points:
        lines.append(grid.figures("Score", position.scores, "strong"))
        lines.append(grid.race(position.scores, rules.target))
    if not scene.scored:
        lines.append(grid.figures("This deal, so far", position.points_so_far(), "good"))
        lines += [[Text(note, "accent")] for note in [carried(position)] if note]
    lines += [[], [Text("Captured in this deal", "accent")]]
    for player, cards in zip(scene.players, position.captured, strict=True):
        lines.append([f"{player.name}: ", *tinted(scene.words.hand(cards), scene.style)])
    if scene.results:
        lines += [[], [Text(f"Deal {scene.results[-1].deal}", "accent")]]
        lines += score_sheet(scene, rules, scene.results[-1], width)
    return lines


def banner(scene: Scene, width: int) -> list[Line]:
    """Who has won, once the table has said so, and who is winning the evening."""
    if not scene.ended:
        return []
    text = clip(scene.words.verdict(scene.ended.winners).removesuffix(".") + "!", width)
    lines: list[Line] = [[Text(pad(" " * ((width - cells(text)) // 2) + text, width), "turn")]]
    return [*lines, [scene.words.tally()]] if scene.tally else lines


def company(scene: Scene) -> list[Line]:
    """Who is absent or waiting for a seat, and the offers that stand."""
    words, status = scene.words, scene.status
    absences = " ".join(words.absence(each) for each in status.absent if each.why != "cheated")
    lines: list[Line] = [[absences]] if absences else []
    wishes = [*map(words.offer, scene.offers(status)), words.queue()]
    return lines + [[Text(wish, "accent")] for wish in wishes if wish]


def account(scene: Scene) -> list[Line]:
    """Why play has stopped or stalled."""
    words, lines = scene.words, company(scene)
    if scene.cheated:
        what, *proof = words.cheat(scene.cheated)
        lines[:0] = [[Text(what, "bad")], [], *([each] for each in proof)]
    if scene.waiting:
        lines.insert(0, [words.waiting(scene.waiting)])
    if scene.stopped and not scene.played_out:
        lines += [[], [words.void_deal()]]
    return lines
