"""Stealing Bundles, in words for a child of six."""

from functools import partial

from casino_p2p.rules import Rules
from casino_p2p.ui.lessons.lesson import Course, Lesson

_lesson = partial(Lesson, rules=Rules.preset("bundles"), for_a_child=True)

BUNDLES = Course(
    "bundles",
    "Stealing Bundles",
    "A matching game for young children.",
    "Let's play Stealing Bundles! You look for cards that match. When it is your turn, you play "
    "one card. Try to win lots of cards.",
    (
        _lesson(
            "Find a match",
            "Two cards match if they have the same number. The colour does not matter.",
            "Take the 5 on the table with your 5.",
            hand="5H 9S",
            table="5C 2D 8S",
            answer="take 5H 5C",
            praise="Yes! You win both cards. The cards you win go in a pile. That is your bundle.",
            nudge="Pick your 5. Then pick the 5 on the table.",
        ),
        _lesson(
            "Take them all",
            "Your card takes all the cards that match it.",
            "Take both 3s with your 3.",
            hand="3S 7H",
            table="3D 10C 3H",
            answer="take 3S 3D 3H",
            praise="Wow! Three cards for your bundle.",
            nudge="Look, there are two 3s on the table. Take them both.",
        ),
        _lesson(
            "No match",
            "No match? Then you put one card on the table. That is called a trail.",
            "Trail your 2.",
            hand="2C 6D",
            table="4H 9C",
            answer="trail 2C",
            praise="Good. Now it is Robin's turn.",
            nudge="Nothing matches. Pick your 2, and trail it.",
        ),
        _lesson(
            "Steal a bundle",
            "Look at the top card of Robin's bundle. Match it, and you get the whole bundle!",
            "Take Robin's bundle with your 8.",
            hand="8H 4C",
            table="[bundle: 8S] 6D 10H",
            bundle="2S 2H 9D 9H 8D",
            answer="take 8H 8S",
            praise="You got it! All of Robin's cards are yours now.",
            nudge="Robin has an 8 on top. You have an 8 too!",
        ),
        _lesson(
            "Picture cards",
            "A king matches a king. A queen matches a queen. A jack matches a jack.",
            "Can you find a match by yourself?",
            hand="KD JH 7S",
            table="QS KC 2H",
            answer="take KD KC",
            praise="Two kings! Your king goes on top. Watch out: Robin can steal bundles too.",
            nudge="Look for a king. It has a K on it.",
        ),
    ),
    "You did it! Now you can play. When your hand is empty, you get four new cards. At the end, "
    "the last one who took gets the cards left on the table. Get 27 cards or more, and you win! "
    "Ask a grown-up to type: casino play --rules bundles --bot easy",
)
