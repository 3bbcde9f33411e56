"""The tutorial in the plain interface."""

import sys
from collections.abc import Iterator, Sequence

from casino_p2p.rules import Move, MoveError, explain
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.lessons import CLASSIC, NAMES, Course, Lesson
from casino_p2p.ui.lines.answers import move_help
from casino_p2p.ui.lines.commands import spelt_out
from casino_p2p.ui.lines.console import Output, is_terminal, typed_lines
from casino_p2p.ui.lines.menu import Menu
from casino_p2p.ui.wording import Wording

_WORDS = "You can also type moves for a list, hint, repeat, skip, help or quit."
_QUITS = ("quit", "exit", "q")
_FORMS = {
    "take": "Type take, your card, then the cards it takes, like take 5H 5C.",
    "build": "Type build, the sum, your card, then what it goes on, like build 7 4H 3C.",
    "trail": "Type trail and your card, like trail 5H.",
}


def run(display_options: DisplayOptions, course: Course = CLASSIC) -> bool:
    """Teach the course on standard input and output. Return whether to play that game now."""
    output = Output()
    with typed_lines(output) as lines:
        finished = _teach(course, display_options, output, lines)
        return finished and is_terminal(sys.stdin) and _wants_to_play(course, output, lines)


def _teach(
    course: Course, display_options: DisplayOptions, output: Output, lines: Iterator[str]
) -> bool:
    def say(*texts: str) -> None:
        output.say(*(restyle(text, display_options.cards) for text in texts))

    say(course.opening, _WORDS)
    for lesson in course.lessons:
        if not _Practice(lesson, display_options, output).passed(course.lessons, lines):
            say(f"The tutorial stops here. Start it again with {course.command}.")
            return False
    say("", course.closing)
    return True


def _wants_to_play(course: Course, output: Output, lines: Iterator[str]) -> bool:
    while not output.closed:
        output.say(
            "",
            f"Play now? Press Enter for a game of {course.title} against an easy computer player, "
            "with hints. Or type quit.",
        )
        answer = next(lines, "quit").lower()
        if answer in ("", "play", "play now", "yes", "y"):
            return True
        if answer in (*_QUITS, "no", "n", "back"):
            break
    return False


class _Practice:
    def __init__(self, lesson: Lesson, display_options: DisplayOptions, output: Output) -> None:
        self._lesson, self._output, self._style = lesson, output, display_options.cards
        self._words = Wording(display_options.cards, NAMES, me=0)
        self._menu = Menu(lesson.view, self._words)
        self._hinted = False
        self._said: tuple[str, ...] = ()

    def passed(self, lessons: Sequence[Lesson], lines: Iterator[str]) -> bool:
        """False if the learner leaves."""
        lesson, kind = self._lesson, self._lesson.solution.kind
        title = f"Lesson {lessons.index(lesson) + 1} of {len(lessons)}: {lesson.title}"
        lines_to_say = ["", title, lesson.text, "", *self._scene()]
        if lesson is next(each for each in lessons if each.solution.kind == kind):
            lines_to_say.append(_FORMS[kind])
        self._say(*lines_to_say)
        while not self._output.closed:
            line = spelt_out(next(lines, "quit"))
            if line.lower() in (*_QUITS, "back"):
                break
            if line.lower() == "skip" or (line and self._solved_by(line)):
                return True
        return False

    def _solved_by(self, line: str) -> bool:
        lesson, word = self._lesson, line.lower()
        if word in ("help", "?"):
            self._say(*move_help(lesson.rules), _WORDS)
        elif word in ("hand", "table"):
            self._say(*self._scene())
        elif word == "repeat":
            self._say(*self._said)
        elif word == "rules":
            self._say(explain(lesson.view.position.rules))
        elif word == "hint":
            self._say(f"Type {lesson.solution}" if self._hinted else lesson.nudge)
            self._hinted = True
        else:
            try:
                choice = self._menu.read(line)
            except MoveError as error:
                choice = self._menu.explain(error, lesson.refusal(error))
            if isinstance(choice, Move):
                passed, comment = lesson.judge(choice)
                self._hinted = True  # The comment on a wrong move holds the first hint.
                self._say(*([self._words.move(0, choice)] if passed else []), comment)
                return passed
            self._say(*choice)
        return False

    def _scene(self) -> list[str]:
        view, words = self._lesson.view, self._words
        hand = words.holding(view.position.rules, view.hand)
        return [*words.table(view.position), hand, self._lesson.task]

    def _say(self, *texts: str) -> None:
        self._said = texts
        self._output.say(*(restyle(text, self._style) for text in texts))
