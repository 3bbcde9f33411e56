"""The play-outs' move lister: the sensible moves of one hand, each with a fitted score.

For each card it lists the trail, the richest take, and for each value in reach the richest build
and each raise. It leaves out smaller takes and builds, other suits of the same ranks, joining a
build that an opponent owns, raising one's own build with the card that answers for it, and under
`royal` builds of 1. Everything it lists is legal, and it always lists something.

This is the search's inner loop, so it trades small functions for speed.
"""

from casino_p2p.bots.groups import PATTERNS, SUMS, pick
from casino_p2p.bots.masks import (
    ACES,
    HIGH_ACE,
    OF_VALUE,
    POINT_CARDS,
    UP_TO,
    WORTH,
    rank_counts,
    widen,
)
from casino_p2p.bots.weights import Stage
from casino_p2p.rules import Rules

Build = tuple[int, int, int, bool]  # value, cards, owner, multiple
Builds = tuple[Build, ...]
Option = tuple[float, int, int, Builds, int]  # score, card, loose after, builds after, captured

# By a card's bit length: rank, the shift to its nibble, the nibble, worth.
_CARDS = [(0, 0, 0, 0.0)] + [
    (card // 4 + 1, card & ~3, 15 << (card & ~3), WORTH[1 << card]) for card in range(52)
]
_FEW = [min(count, 5) for count in range(53)]


class Lister:
    def __init__(self, rules: Rules) -> None:
        self.royal = rules.royal
        self.highest = 13 if rules.royal else 10
        self.numbers = UP_TO[self.highest]
        self.values = UP_TO[HIGH_ACE if rules.royal else 10]
        self.several = int(rules.multiple_builds)
        self.raise_own = rules.raise_own
        self.owner_trails = rules.owner_trails
        self.one_face = rules.faces == "one"
        self.teams = rules.teams
        self.sweep = 1.0 if rules.sweeps else 0.0

    def takers(self, loose: int) -> int:
        """Every card that could take some of these loose cards."""
        counts = rank_counts(loose)
        sums = SUMS[counts & self.numbers] >> 4 & self.values
        return sums | sums >> 52 | ((counts | counts >> 1 | counts >> 2) & 0x1111111111111) * 15

    def reach(self, rank: int, loose: int) -> int:
        """Every card that could take one of this rank, trailed beside these loose cards."""
        if rank > self.highest:
            return OF_VALUE[rank]
        sums = SUMS[rank_counts(loose) & self.numbers] << 4 * rank - 4 & self.values
        return sums | sums >> 52

    def haul(self, rank: int, loose: int, builds: Builds) -> int:
        """The most that a card of this rank takes from the table."""
        if rank > self.highest:
            faces = loose & OF_VALUE[rank]
            return faces & -faces if self.one_face else faces
        counts = rank_counts(loose)
        hauls = []
        for value in (1, HIGH_ACE) if rank == 1 and self.royal else (rank,):
            whole, partial, _ = PATTERNS[(counts & UP_TO[value]) << 12 | value << 8 | 1]
            built = sum(build[1] for build in builds if build[0] == value)
            hauls.append(loose & whole | pick(loose, partial) | built)
        return max(hauls, key=WORTH.__getitem__)

    def options(
        self, seat: int, hand: int, loose: int, builds: Builds, unseen: int, weights: Stage
    ) -> list[Option]:
        counts = loose - (loose >> 1 & 0x5555555555555)
        counts = (counts & 0x3333333333333) + (counts >> 2 & 0x3333333333333)
        sums = SUMS[counts & self.numbers]
        royal = self.royal
        if royal:
            unseen = widen(unseen)
            if loose & ACES:
                sums |= 15 << 4 * HIGH_ACE
        built = owned = contested = 0  # the cards that answer for any builds, mine, opponents'
        for value, _, owner, _ in builds:
            built |= OF_VALUE[value]
            if owner == seat:
                owned |= OF_VALUE[value]
            elif not self.teams or (owner ^ seat) & 1:
                contested |= OF_VALUE[value]
        trails = self.owner_trails or not owned
        takers = sums >> 4 | built
        share = 1 / (unseen.bit_count() + 1)
        rich = loose & POINT_CARDS > 0
        options: list[Option] = []

        left = hand
        while left:
            card = left & -left
            left ^= card
            rest = hand ^ card
            rank, shift, alike, worth = _CARDS[card.bit_length()]
            waiting = rest & takers > 0

            if rank > self.highest:
                taken = loose & alike
                unknown = (unseen & alike).bit_count()
                if taken:
                    if self.one_face:
                        taken &= -taken
                    score = (
                        weights.take[unknown] + weights.take_worth[unknown] * WORTH[taken | card]
                    )
                    score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
                    score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
                    if taken == loose and not builds:
                        score += self.sweep
                    options.append((score, card, loose ^ taken, builds, taken | card))
                if trails:
                    kind = (rest & alike > 0) + (2 if taken else 0)
                    score = weights.trail_face[unknown] + weights.trail[kind]
                    score += weights.trail_worth[kind] * worth
                    options.append((score, card, loose | card, builds, 0))
                continue

            reach = sums << shift & self.values  # the cards that could take it off this table
            value, answers = rank, alike
            if royal:
                rest = widen(rest)
                if rank == 1:
                    reach |= OF_VALUE[HIGH_ACE]
                    if owned & OF_VALUE[HIGH_ACE] or not built & ACES:
                        value, answers = HIGH_ACE, OF_VALUE[HIGH_ACE]

            if takers & answers:
                whole, partial, _ = PATTERNS[(counts & UP_TO[value]) << 12 | value << 8 | 1]
                taken = loose & whole | pick(loose, partial) if partial else loose & whole
                won, after = taken | card, builds
                unknown = (unseen & alike).bit_count()
                score = weights.take[unknown] + weights.take_worth[unknown] * WORTH[won]
                score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
                score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
                score += weights.take_waiting[waiting]
                if built & answers:
                    after = ()
                    for build in builds:
                        if build[0] == value:
                            won |= build[1]
                            kind = 4 if contested & answers else unknown
                            score += weights.take_build[kind] * WORTH[build[1]]
                        else:
                            after += (build,)
                if taken == loose and not after:
                    score += self.sweep
                options.append((score, card, loose ^ taken, after, won))
                if owned & answers and not rest & answers:
                    continue

            targets = rest & reach
            if trails:
                kind = (targets > 0) + (2 if takers & answers else 0)
                risk = (unseen & reach).bit_count() * share
                score = weights.trail_rank[rank] + weights.trail[kind]
                score += weights.trail_worth[kind] * worth + weights.trail_risk[worth > 1] * risk
                score += weights.trail_opens[rich] * ((unseen & reach & ~alike).bit_count() * share)
                score += weights.trail_waiting[(targets > 0) + 2 * waiting + 4 * rich]
                options.append((score, card, loose | card, builds, 0))

            if not targets and not builds:
                continue
            plans: list[tuple[int, int, Build | None]] = []  # value, loose sum needed, raised
            while targets:
                target = targets.bit_length() + 3 >> 2
                targets &= UP_TO[target - 1]
                need = 0 if rank == 1 and target == HIGH_ACE else target - rank
                if need or (self.several and takers & OF_VALUE[target]):
                    plans.append((target, need, None))
                elif target == HIGH_ACE and sums >> 52 & 1:
                    plans.append((target, 13, None))
            for build in builds:
                target = build[0] + rank
                raisable = not build[3] and (self.raise_own or build[2] != seat)
                if raisable and (rest & self.values) >> 4 * target - 4 & 15:
                    plans.append((target, 0, build))

            for target, need, raised in plans:
                answers = OF_VALUE[target]
                if contested & answers:
                    continue
                if royal and (target == 1 or (target == HIGH_ACE and owned & ACES)):
                    continue
                whole, partial, multiple = PATTERNS[
                    (counts & UP_TO[target]) << 12 | target << 8 | need << 4 | self.several
                ]
                used = loose & whole | pick(loose, partial) if partial else loose & whole
                cards, after = used | card, builds
                unknown = (unseen & answers).bit_count()
                score = weights.build[unknown] + weights.build_worth[unknown] * WORTH[cards]
                score += weights.build_card[unknown] * worth
                if builds:
                    after = ()
                    for build in builds:
                        if build is raised or (self.several and build[0] == target):
                            cards |= build[1]
                            multiple = multiple or build is not raised
                            kind = 4 if contested & OF_VALUE[build[0]] else unknown
                            score += weights.build_on[kind] * WORTH[build[1]]
                        else:
                            after += (build,)
                kind = multiple + (2 if takers & answers else 0) + (4 if owned & ~answers else 0)
                score += weights.build_kind[kind] + weights.build_rank[target]
                score += weights.build_spends[(takers & alike > 0) + 2 * waiting]
                after += ((target, cards, seat, multiple),)
                options.append((score, card, loose ^ used, after, 0))
        return options
