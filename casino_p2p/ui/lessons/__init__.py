"""The tutorial's lessons, for any interface to show. Texts write cards as `8H`: restyle them."""

from casino_p2p.rules import Rules
from casino_p2p.ui.lessons.bundles import BUNDLES
from casino_p2p.ui.lessons.classic import CLASSIC, LESSONS
from casino_p2p.ui.lessons.differences import differences
from casino_p2p.ui.lessons.lesson import NAMES, Course, Lesson

__all__ = ["CLASSIC", "LESSONS", "NAMES", "Course", "Lesson", "course"]


def course(preset: str) -> Course:
    """Classic Casino and Stealing Bundles from the start, or what differs. Raises BadRules."""
    rules = Rules.preset(preset)
    return BUNDLES if rules.has_bundles else CLASSIC if rules == Rules() else differences(rules)
