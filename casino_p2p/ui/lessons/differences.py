"""A lesson for each way in which a preset's options differ from classic Casino."""

from collections.abc import Iterator
from dataclasses import replace

from casino_p2p.rules import Rules
from casino_p2p.rules.presets import TABLE
from casino_p2p.rules.scoring import sheet
from casino_p2p.ui.lessons.lesson import Course, Lesson
from casino_p2p.ui.wording import listed


def differences(rules: Rules) -> Course:
    """For someone who knows the classic game."""
    name = rules.nearest()[0]
    lessons = (*_taking(rules), *_building(rules), *_scoring(rules))
    return Course(
        name,
        f"{name.capitalize()} Casino",
        "For those who know the classic game.",
        f"{name.capitalize()} Casino. {TABLE[name].about} These lessons show only what differs "
        "from classic Casino, which casino tutorial teaches.",
        tuple(replace(lesson, rules=rules) for lesson in lessons),
        " ".join([*_ending(rules), f"Try it: casino play --rules {name} --bot easy"]),
    )


def _taking(rules: Rules) -> Iterator[Lesson]:
    if rules.royal:
        yield Lesson(
            "Face cards count",
            "A jack counts 11, a queen 12 and a king 13, so they take sums as number cards do."
            + " An ace counts 1 or 14." * rules.lone_ace
            + " There is no building: a card takes, or it trails." * (not rules.has_builds),
            "Take two cards with your queen.",
            hand="QH 4S",
            table="7C 5D KD",
            answer="take QH 7C 5D",
            praise="7 and 5 make 12.",
            nudge="Which two cards add up to 12?",
        )
    if rules.values == "finnish":
        yield Lesson(
            "14, 15 and 16",
            f"From your hand an ace takes only as 14, 2S ({rules.terms.little_casino}) only as 15, "
            f"and 10D ({rules.terms.big_casino}) only as 16. On the table they count 1, 2 and 10.",
            "Take with your 10D.",
            hand="10D 3S",
            table="9C 7H 10S",
            answer="take 10D 9C 7H",
            praise="9 and 7 make 16, and your 10D is safe.",
            nudge="Which two cards add up to 16?",
            reminder="In your hand 10D is a 16, and no ten.",
        )


def _building(rules: Rules) -> Iterator[Lesson]:
    if rules.has_builds and rules.multiple_builds:
        yield Lesson(
            "Multiple builds",
            "A build may hold several groups of one value, and then nobody can raise it."
            + " You may raise a single build of your own." * rules.raise_own
            + " While you own a build, you may not trail." * (not rules.owner_trails),
            "Build 8 from as many cards as you can.",
            hand="3H 8C QS",
            table="5D 8S JD",
            answer="build 8 3H 5D 8S",
            praise="Two groups of 8 in one build. Next turn your 8C can take them both.",
            nudge="Put your 3H on the five, and add the eight from the table.",
        )
    if rules.has_builds and rules.values == "finnish":
        yield Lesson(
            "Building up to 16",
            "You can build 14 for an ace, 15 for 2S and 16 for 10D.",
            "Keep your 2S, and make a build for it.",
            hand="2S 6H KD",
            table="9C JH",
            answer="build 15 6H 9C",
            praise="Only 2S takes a 15, and you hold it.",
            nudge="Which card of yours makes 15 with a card on the table?",
        )


def _scoring(rules: Rules) -> Iterator[Lesson]:
    sweep = rules.terms.sweep
    if rules.sweeps:
        limit = f" None scores in a deal that somebody began on {rules.sweep_limit} or more."
        yield Lesson(
            sweep.capitalize(),
            f"A take that clears the table is a {sweep}, and scores 1."
            + " If everybody has one, each loses one." * rules.sweep_cancel
            + " None scores in the last round." * (not rules.sweep_last)
            + limit * (rules.sweep_limit is not None),
            "Clear the table.",
            hand="9H 4C",
            table="5S 4D",
            answer="take 9H 5S 4D",
            praise=f"A {sweep}! And Robin has nothing left to take.",
            nudge="Which card of yours takes both?",
        )
    if rules.each_spade:
        yield Lesson(
            "Every spade scores",
            "Each spade that you capture scores 1, and JS scores 1 more.",
            "Find the take that wins the most points.",
            hand="8H JD",
            table="JS 5C 3D",
            answer="take JD JS",
            praise="Fewer cards than the eight would take, but 2 points.",
            nudge="Where is a spade?",
        )
    points = listed(f"{item.worth} for {item.about.replace(',', '')}" for item in sheet(rules))
    yield Lesson(
        "Scoring",
        f"A deal scores {points}.",
        "Find the take that wins the most points.",
        hand="7H 9C",
        table="AH 2S 6D 7C KD",
        answer="take 9C AH 2S 6D",
        praise=f"An ace and {rules.terms.little_casino} in one move.",
        nudge="On the table the ace counts 1, and 2S counts 2. Take them both.",
    )
    if rules.ends_at_once:
        yield Lesson(
            "Winning at once",
            f"The game ends as soon as the scoring cards that you capture bring you to "
            f"{rules.target}, even in mid-deal. Other points count only once a deal is over.",
            f"You have {rules.target - 1} points. Win the game.",
            hand="5H QC",
            table="AH 4D QD",
            answer="take 5H AH 4D",
            praise=f"The ace makes it {rules.target}. You win, and the rest is never played.",
            nudge="One card on the table is worth a point.",
            score=rules.target - 1,
        )


def _ending(rules: Rules) -> Iterator[str]:
    yield "That is all that differs."
    if rules.carry:
        yield "If cards or spades are tied, their points wait for the next deal."
    elif rules.majority == "most":
        yield "A tie for the most cards or spades gives nobody those points."
    if not rules.ends_at_once:
        yield f"Whoever has {rules.target} or more after a deal wins, or the highest of several."
    if rules.tie_break == "spades":
        yield "If they are level, more spades wins."
