"""Which loose cards add up to what. Worked out on counts per rank, which recur far more than
tables do, and remembered."""

from collections.abc import Iterator

from casino_p2p.bots.engine.masks import ACES, BIG_CASINO, HIGH_ACE, OF_VALUE, SPADES, UP_TO, Memo

# With more candidate cards than this, groups are picked one by one instead of optimally.
CROWDED = 9
# Further groups may join the first; an ace is a group of 14 by itself.
SEVERAL, LONE_ACE = 1, 2

# The ranks used up whole, as a mask; (rank's mask, how many) for the rest; whether anything
# beyond the group of the played card is used.
Pattern = tuple[int, tuple[tuple[int, int], ...], bool]


def _sums(counts: int) -> int:
    """Nibble `n` is full when some of the cards sum to `n`; nibble 0 always is."""
    sums, shift = 15, 4
    while counts:
        for _ in range(counts & 15):
            sums |= sums << shift
        counts >>= 4
        shift += 4
    return sums & (1 << 4 * len(OF_VALUE)) - 1


def _groups(counts: int, total: int, highest: int) -> Iterator[int]:
    """Every multiset of ranks up to `highest` with this total, high ranks first."""
    if not total:
        yield 0
    for rank in range(min(total, highest), 0, -1):
        if counts & OF_VALUE[rank]:
            one = 1 << 4 * rank - 4
            for rest in _groups(counts - one, total - rank, rank):
                yield one + rest


def _size(counts: int) -> int:
    return sum((counts & SPADES << bit).bit_count() << bit for bit in range(3))


def _appeal(counts: int) -> int:
    """Worth without suits: an ace is a point, and a two or a ten may be a Casino."""
    return 4 * _size(counts) + 20 * (counts & 15) + 5 * (counts >> 4 & 15) + 9 * (counts >> 36 & 15)


def _packing(key: int) -> int:
    """The most appealing cards that split into groups of one value."""
    counts, value = key >> 5, key & 31
    if not counts:
        return 0
    rank = counts.bit_length() + 3 >> 2
    one = 1 << 4 * rank - 4
    crowded = _size(counts) > CROWDED
    choices = []
    for rest in _groups(counts - one, value - rank, rank):
        group = one + rest
        choices.append(group + _PACKINGS[counts - group << 5 | value])
        if crowded or not rest:
            return choices[0]
    choices.append(_PACKINGS[(counts & UP_TO[rank - 1]) << 5 | value])
    return max(choices, key=_appeal)


def _pattern(key: int) -> Pattern:
    """Key: counts, then five bits each for the value and for what the played card's group still
    needs, then the flags LONE_ACE and SEVERAL."""
    counts, value, need, several = key >> 12, key >> 7 & 31, key >> 2 & 31, key & SEVERAL
    choices = []
    for group in _groups(counts, need, need):
        more = 0
        if several:
            left = counts - group
            more = _PACKINGS[left << 5 | value]
            if key & LONE_ACE and value == HIGH_ACE:
                more = more & ~ACES | left & ACES  # an ace outside any sum is 14 alone
        choices.append((_appeal(group + more), group + more, bool(more)))
        if _size(counts) > CROWDED:
            break
    _, used, extra = max(choices)
    whole, partial = 0, []
    for rank in range(1, 14):
        ranks = OF_VALUE[rank]
        if used & ranks == counts & ranks:
            whole |= ranks if used & ranks else 0
        elif used & ranks:
            partial.append((ranks, (used & ranks) >> 4 * rank - 4))
    return whole, tuple(partial), extra


def pick(loose: int, partial: tuple[tuple[int, int], ...]) -> int:
    """The best suits for the ranks of which a pattern uses only some."""
    picked = 0
    for ranks, count in partial:
        left = loose & ranks
        for _ in range(count):
            bit = left & BIG_CASINO or left & -left
            picked |= bit
            left ^= bit
    return picked


SUMS = Memo(_sums)
PATTERNS = Memo(_pattern, 40_000)
_PACKINGS = Memo(_packing, 40_000)
