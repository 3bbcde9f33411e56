"""What the networks are told of a position: each fact picks one row of a table of weights.

`scripts/tuning/trainer/network.h` has the same in C.
"""

from itertools import accumulate

from casino_p2p.bots.engine.masks import BIG_CASINO, SPADES, Memo
from casino_p2p.bots.network.public_state import POINTS, RANKS

TABLES = (
    *(140, 140, 140, 576, 208, 40, 39, 40, 192, 48, 56, 16, 150, 78, 24, 30, 8, 52, 48, 144),
    *(400, 96, 260, 264, 160),
)
(
    LOOSE,  # by rank: how many lie loose, and whether the spade or Big Casino does
    HELD,  # the same for the seat's hand
    UNSEEN,  # and for the cards that it has not seen
    CAPTURE,  # what a rank takes, by the odds that the other seat has it, and how many this one has
    RANK_CAPTURE,  # the same more coarsely, by rank
    PASSED,  # what a rank takes, where the other seat did not take with it before
    SHOWN,  # by rank: that the other seat passed, spurned or proved it
    BUILD,  # by value, owner and whether it is multiple
    BUILD_RISK,  # by owner, points, and who may take it
    STAGE,  # the rounds to come and the cards in hand
    CARDS,
    SPADE_COUNT,
    CARD_LEAD,
    SPADE_LEAD,
    TAKER,
    CROWD,
    OPTIONS,
    MOVED,  # the kind and rank of the move itself, since the other seat will draw conclusions
    BAIT,  # what a rank takes, where that includes the card that the other seat just trailed
    PLAN,  # two cards in hand, where the lower could be built up to the higher
    PAIR,  # any two numbers in hand, and whether the higher takes what that build would use
    PLAN_RISK,  # how many hidden cards take something if the lower is trailed instead
    FED,  # a number in hand, by how many hidden cards it could take if they were trailed
    EXPOSED,  # and by how many could take it, if it were
    FED_ACE,  # a number in hand that could take a trailed ace
    ROWS,
) = accumulate(TABLES, initial=0)


def _kind(cards: int, rank: int) -> int:
    return (
        10 * (13 if cards & BIG_CASINO else rank - 1) + cards.bit_count() + 5 * bool(cards & SPADES)
    )


def rank_rows(
    rank: int, loose: int, hand: int, unseen: int, capture: int, bait: int, shown: int, odds: int
) -> list[int]:
    held, worth = hand.bit_count(), min(POINTS[capture], 3)
    rows = [
        table + _kind(cards, rank)
        for table, cards in ((LOOSE, loose), (HELD, hand), (UNSEEN, unseen))
        if cards
    ]
    if capture:
        size = min(capture.bit_count(), 6) - 1
        rows.append(CAPTURE + ((size + 6 * worth) * 8 + odds) * 3 + min(held, 2))
        rows.append(RANK_CAPTURE + (rank - 1) * 16 + 8 * bool(worth) + 4 * bool(held) + odds // 2)
    if shown and odds:
        rows.append(SHOWN + (rank - 1) * 3 + shown - 1)
        if shown < 3:
            rows.append(PASSED + (shown - 1) * 20 + (1 + worth if capture else 0) * 4 + odds // 2)
    if bait and odds and shown < 3:
        rows.append(BAIT + shown * 16 + 8 * bool(bait & loose) + 4 * bool(worth) + odds // 2)
    return rows


def waiting_rows(rank: int, big: bool, takers: int, fed: int, exposed: int, aces: int) -> list[int]:
    """`takers` has bit 1 if this rank takes something now, and bit 0 if an ace does."""
    takes = takers >> 1
    rows = [
        FED + ((rank - 1) * 13 + min(fed, 12)) * 2 + takes,
        EXPOSED + ((10 if big else rank - 1) * 12 + min(exposed, 11)) * 2 + takes,
    ]
    if aces and rank > 1:
        rows.append(FED_ACE + ((rank - 1) * 4 + aces - 1) * 4 + takers)
    return rows


def pair_rows(
    high: int,
    low: int,
    overlap: int,
    hidden: int = 0,
    rich: bool = False,
    risk: int = 0,
    takes: int = 0,
) -> list[int]:
    """Without `hidden`, the number of hidden cards of the higher rank, there is no such build.

    `takes` has bit 1 if the lower rank takes something now, and bit 0 if the higher does.
    """
    rows = [PAIR + ((low - 1) * 10 + high - 1) * 4 + overlap]
    if hidden:
        rows.append(PLAN + ((high - 2) * 4 + hidden - 1) * 4 + 2 * (low == 1) + rich)
        rows.append(PLAN_RISK + min(risk, 11) * 8 + 4 * (low == 1) + takes)
    return rows


def tally_rows(rounds: int, cards: int, others: int, spades: int, theirs: int) -> list[int]:
    return [
        CARDS + min(cards, 27),
        CARDS + 28 + min(others, 27),
        SPADE_COUNT + min(spades, 7),
        SPADE_COUNT + 8 + min(theirs, 7),
        CARD_LEAD + rounds * 25 + 12 + max(-12, min(cards - others, 12)),
        SPADE_LEAD + rounds * 13 + 6 + max(-6, min(spades - theirs, 6)),
    ]


def stage_rows(
    rounds: int, held: int, other_held: int, took_last: bool, loose: int, options: int
) -> list[int]:
    soon = min(rounds, 2)
    return [
        STAGE + rounds * 8 + held * 2 + (other_held > held),
        TAKER + soon * 8 + held * 2 + took_last,
        CROWD + soon * 10 + min(loose, 9),
        OPTIONS + options,
    ]


def _odds(facts: tuple[int, int]) -> list[int]:
    """By how many of a rank are unseen, how likely the other seat is to have one: 0 to 6."""
    unseen, held = facts
    shares = [100 * count * (held or 4) // (unseen or 1) for count in range(1, 5)]
    return [0, *(1 + sum(x >= step for step in (7, 13, 20, 30, 45)) for x in shares)]


def _shown(facts: tuple[int, int, int]) -> list[int]:
    """By rank from the ace: 3 if proved, else 2 if spurned, else 1 if passed."""
    proved, passed, spurned = facts
    return [3 if proved & of else 2 if spurned & of else 1 if passed & of else 0 for _, of in RANKS]


ODDS = Memo(_odds)
SIGNS = Memo(_shown, 2000)
