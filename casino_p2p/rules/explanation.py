"""The rules of one game in words, with examples."""

from __future__ import annotations

from collections.abc import Iterator

from .cards import restyle
from .options import Rules


def explain(rules: Rules, seats: int | None = None, style: str = "letters") -> str:
    """How to play exactly this game. A paragraph is one line, for the caller to wrap."""
    if seats is not None:
        rules.check_seats(seats)
    elif rules.teams:
        seats = 4
    sections = _bundles(rules, seats) if rules.game == "bundles" else _casino(rules, seats)
    text = "\n\n".join("\n".join(lines) for lines in sections)
    if seats is not None and (advice := rules.advice(seats)):
        text += f"\n\n{advice}"
    return restyle(text, style)


def _example(table: str, hand: str, move: str, allowed: bool = True) -> str:
    return f"  Table {table}, hand {hand}: {'' if allowed else 'you may not '}{move}"


def _dealing(rules: Rules, seats: int | None) -> Iterator[str]:
    yield "Dealing"
    refill = "When all hands are empty, everyone gets four more and the table gets none."
    if rules.draw:
        refill = 'After each move you draw a card, until the last one is drawn: that is "last".'
    elif seats:
        refill += f' A deal has {12 // seats} such rounds, and the final one is called "last".'
    else:
        refill += ' The final round of a deal is called "last".'
    yield (
        f"{seats or '2 to 4'} players use one deck of 52 cards. Everyone gets four cards, and four "
        f"go face up on the table. {refill} The player on the dealer's left starts, and turns go "
        "clockwise. After each deal the next player on the left deals."
    )
    if rules.teams:
        yield "Players sitting opposite are partners. They pool their captured cards and points."


def _casino(rules: Rules, seats: int | None) -> list[Iterator[str]]:
    return [
        _opening(rules),
        _dealing(rules, seats),
        _taking(rules),
        _building(rules),
        _raising(rules),
        _trailing(rules),
        _scoring(rules),
    ]


def _opening(rules: Rules) -> Iterator[str]:
    yield f"Casino: {rules.summary()}"
    values = "An ace counts 1 and a number card its number. Jacks, queens and kings have no value."
    if rules.royal:
        values = (
            "A number card counts its number, a jack 11, a queen 12 and a king 13. "
            "An ace counts 1 in a sum, or 14 alone."
        )
    yield (
        "Capture cards from the table to score points. On your turn, play one card from your hand: "
        f"take, build or trail. {values}"
    )
    yield "In a move, your own card comes first. [8: 6S 2D] is a build of eight."


def _taking(rules: Rules) -> Iterator[str]:
    yield "Taking"
    yield (
        "Your card takes loose cards of its rank, groups of loose cards that add up to its value, "
        "and anybody's builds of exactly its value, as many at once as you like. You never have to "
        "take. A build is never split, or counted into a larger sum."
    )
    yield _example("6S 2D", "8H", "take 8H 6S 2D")
    yield _example("9C 5S 4D", "9H", "take 9H 9C 5S 4D")
    yield _example("[8: 6S 2D]", "8H", "take 8H 6S 2D")
    yield _example("[8: 6S 2D] AC", "9H", "take 9H 6S 2D AC", allowed=False)
    if rules.royal:
        yield "Face cards take like number cards. An ace takes as 1 or as 14, not both at once."
        yield _example("7C 5D", "QH", "take QH 7C 5D")
        yield _example("9S 5D AC", "AH", "take AH 9S 5D AC")
    elif rules.faces == "all":
        yield "A face card takes any number of cards of its own rank, and nothing else."
        yield _example("QS QD", "QH", "take QH QS QD")
    else:
        yield "A face card takes exactly one card of its own rank."
        yield _example("QS QD", "QH", "take QH QS")
        yield _example("QS QD", "QH", "take QH QS QD", allowed=False)


def _building(rules: Rules) -> Iterator[str]:
    yield "Building"
    yield (
        f"Put your card with loose {'' if rules.royal else 'number '}cards and announce their sum, "
        f"{rules.highest_value} at most, to take on a later turn unless somebody steals it first. "
        "The last player to add to a build owns it. After each of your moves you must still hold a "
        "card to take every build you own."
        + (" A card that you are about to draw does not count." if rules.draw else "")
        + (" Your partner's cards do not count." if rules.teams else "")
    )
    yield _example("2D", "6S 8H", "build 8 6S 2D")
    yield _example("2D", "6S 9H", "build 8 6S 2D", allowed=False)
    if rules.multiple_builds:
        yield (
            "A build may be several groups of its value, made of your card, loose cards and builds "
            "of that value. Such a build can be added to, but never raised."
        )
        yield _example("7D", "7H 7C", "build 7 7H 7D")
        yield _example("5S [7: 4S 3D]", "2H 7C", "build 7 2H 5S 4S 3D")
        if rules.royal:
            yield "You may not own a build of 1 and a build of 14 at once."
    else:
        yield "A build is a single sum, never several groups."
        yield _example("7D", "7H 7C", "build 7 7H 7D", allowed=False)


def _raising(rules: Rules) -> Iterator[str]:
    yield "Raising"
    whose = "anybody's build, even your own," if rules.raise_own else "another player's build"
    yield (
        f"Add your card to {whose} and announce the new sum, which you must hold. "
        "Loose cards cannot help to make that sum."
        + (" You may raise your partner's build." if rules.teams else "")
    )
    yield _example("[8: 6S 2D]", "AC 9H", "build 9 AC 6S 2D")
    yield _example("[8 mine: 6S 2D]", "AC 8H 9H", "build 9 AC 6S 2D", rules.raise_own)
    if rules.multiple_builds:
        yield "Other groups of the new value may join in the same move."
        yield _example("[5: AH 4C] 6D 2C", "3S 8H", "build 8 3S AH 4C 6D 2C")


def _trailing(rules: Rules) -> Iterator[str]:
    yield "Trailing"
    yield (
        "Lay your card loose on the table, even if it could take. "
        f"You may {'' if rules.owner_trails else 'not '}trail while you own a build."
    )
    yield _example("5C", "KD", "trail KD")
    yield _example("[8 mine: 6S 2D]", "KD 8H", "trail KD", rules.owner_trails)


def _scoring(rules: Rules) -> Iterator[str]:
    most = rules.majority == "most"
    side = "team" if rules.teams else "player"
    yield "Scoring"
    yield "When a deal ends, the last player who took gets what is left on the table. Then count:"
    yield f"  3 points for {'the most cards' if most else '27 or more cards'}"
    yield "  2 points for Big Casino, 10D"
    yield "  1 point for Little Casino, 2S"
    yield f"  1 point for {'the most spades' if most else '7 or more spades'}"
    yield "  1 point for each ace"
    if rules.sweeps:
        yield "  1 point for each sweep: a take that clears the table. Leftovers are not a sweep"
    yield (
        f"If {'cards or spades are tied' if most else 'nobody has enough cards or spades'}"
        f", nobody gets those points. The first {side} with {rules.target} or more at the end of a "
        "deal wins. If several get there together the highest wins, and on a tie everyone plays on."
    )


def _bundles(rules: Rules, seats: int | None) -> list[Iterator[str]]:
    winning = "More than half the deck, 27 cards, wins. If nobody has that many"
    if rules.majority == "most":
        winning = "The largest bundle wins. On a tie"
    opening = [
        "Stealing Bundles" + rules.summary().removeprefix("bundles"),
        "Collect the most cards. The cards you capture lie face up as your bundle, with the card "
        "that took them on top. There is no adding up and no building.",
        "In a move, your own card comes first. [bundle: 7S] is somebody's bundle with 7S on top.",
    ]
    turn = [
        "Your turn",
        "Play one card. It can take everything that it matches: all the table cards of its rank, "
        "and every other player's bundle with that rank on top. It cannot take only some of them.",
        _example("7C 7D KS", "7H", "take 7H 7C 7D"),
        _example("7C [bundle: 7S]", "7H", "take 7H 7C 7S"),
        _example("7C 7D KS", "7H", "take 7H 7C", allowed=False),
        "Or trail: lay the card on the table, even if it could take.",
        _example("7C", "KD", "trail KD"),
    ]
    end = [
        "Winning",
        "When a deal ends, the last player who took gets what is left on the table. Your score is "
        f"the size of your bundle. {winning}, everyone starts afresh with a new deal.",
    ]
    return [iter(opening), _dealing(rules, seats), iter(turn), iter(end)]
