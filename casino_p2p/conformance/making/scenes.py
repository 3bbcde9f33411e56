"""Acts out the scenes, with real shuffles and proofs."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from casino_p2p.conformance.forging import play_anyway
from casino_p2p.conformance.making.scene_texts import SCENES
from casino_p2p.conformance.making.stacking import dealing, stacked
from casino_p2p.conformance.making.vector import Vector, cheat, sound
from casino_p2p.conformance.sitting import Sitting
from casino_p2p.referee.payloads import Play
from casino_p2p.rules import DECK, PRESETS

CARDS = {str(card): card for card in DECK}


class Trial(NamedTuple):
    scene: str
    rule: str
    allowed: bool
    words: str
    sitting: Sitting
    play: Play


def _opening(name: str, line: str) -> Sitting:
    (preset, *house), *places = (part.split() for part in line.split("|"))
    table, *rest = ([CARDS[word] for word in place] for place in places)
    hands, next_cards = [cards for cards in rest if len(cards) == 4], rest[-1]
    top = dealing(hands, table) + (next_cards if len(next_cards) != 4 else [])
    return stacked(Sitting.open(PRESETS[preset].with_house(house), len(hands), name), top)


def _play(sitting: Sitting, words: list[str], ascending: bool) -> Play:
    kind, *rest = words
    value = int(rest.pop(0)) if rest[0].isdigit() else 0
    card = CARDS[rest.pop(0)]
    slots = {held: slot for slot, held in sitting.owing.hand(sitting.referee).items()}
    named = {str(c): pile.name for pile in sitting.referee.position.table for c in pile.cards}
    names = [int(named.get(word, CARDS[word.removeprefix("=")])) for word in rest]
    return Play(slots[card], int(card), kind, sorted(names) if ascending else names, value)


@cache
def trials(scene: str) -> list[Trial]:
    first, *lines = SCENES[scene].strip().splitlines()
    sitting, found = _opening(scene, first), []
    for words in map(str.split, lines):
        if words[1] in ("allows", "refuses"):
            rule, verb, *move = words
            play = _play(sitting, move, ascending=rule != "pile.order")
            found.append(Trial(scene, rule, verb == "allows", " ".join(move), sitting, play))
        else:
            entry = play_anyway(sitting.owing, sitting.referee, _play(sitting, words, True))
            sitting = sitting.after(entry).until_owed("move")
    return found


def records() -> Iterator[Vector]:
    for scene in SCENES:
        for _, rule, allowed, words, sitting, play in trials(scene):
            entry = play_anyway(sitting.owing, sitting.referee, play)
            if allowed:
                yield sound(rule, f"{scene} allows {words}", sitting.after(entry))
            else:
                yield cheat(rule, f"{scene} refuses {words}", sitting, entry)


def two_builds() -> tuple[Sitting, Play]:
    trial = trials("two-values")[0]
    return trial.sitting, trial.play


def where_refused(rule: str) -> Iterator[Sitting]:
    """Positions in which the mover can break `rule`."""
    tried = (trial for scene in SCENES for trial in trials(scene))
    return (trial.sitting for trial in tried if trial.rule == rule and not trial.allowed)
