"""The play-outs' move lister: the sensible moves of one hand, each with a fitted score.

For each card it lists the trail, the richest take, and for each value in reach the richest build
and each raise. It leaves out smaller takes and builds, other suits of the same ranks, joining a
build that an opponent owns, raising one's own build with the card that answers for it, and under
`royal` builds of 1. Everything it lists is legal, and it always lists something.

This is the search's inner loop, so it trades small functions for speed.
"""

from casino_p2p.bots.engine.groups import LONE_ACE, PATTERNS, SEVERAL, SUMS, pick
from casino_p2p.bots.engine.masks import ACES, HIGH_ACE, OF_VALUE, UP_TO, rank_counts, rank_of
from casino_p2p.bots.engine.weights import Stage
from casino_p2p.bots.engine.worth import values_of, worth_of
from casino_p2p.rules import Position

Build = tuple[int, int, int, bool]  # value, cards, owner, multiple
Builds = tuple[Build, ...]
Option = tuple[float, int, int, Builds, int]  # score, card, loose after, builds after, captured

# By a card's bit length: rank, the shift to its nibble, the nibble.
_CARDS = [(0, 0, 0)] + [(card // 4 + 1, card & ~3, 15 << (card & ~3)) for card in range(52)]
_FEW = [min(count, 5) for count in range(53)]


class Lister:
    def __init__(self, position: Position) -> None:
        rules = position.rules
        self.values = values_of(rules)
        self.worth = worth_of(rules, *position.majorities)
        self.royal = rules.royal
        self.lone_ace = LONE_ACE * rules.lone_ace
        self.highest = 13 if rules.royal else 10
        self.numbers = UP_TO[self.highest]
        self.in_reach = UP_TO[rules.highest_value]
        self.building = rules.has_builds
        self.several = SEVERAL * rules.multiple_builds
        self.raise_own = rules.raise_own
        self.owner_trails = rules.owner_trails
        self.must_take = rules.must_take
        self.one_face = rules.faces == "one"
        self.teams = rules.teams
        self.sweep = float(position.sweeps_score)

    def takers(self, loose: int) -> int:
        """Every card that could take some of these loose cards."""
        counts = rank_counts(loose)
        sums = SUMS[counts & self.numbers] >> 4 & self.in_reach
        ranks = ((counts | counts >> 1 | counts >> 2) & 0x1111111111111) * 15
        return self.values.cards_at(sums | ranks)

    def reach(self, rank: int, loose: int) -> int:
        """Every card that could take one of this rank, trailed beside these loose cards."""
        if rank > self.highest:
            return OF_VALUE[rank]
        sums = SUMS[rank_counts(loose) & self.numbers] << 4 * rank - 4 & self.in_reach
        return self.values.cards_at(sums)

    def haul(self, card: int, loose: int, builds: Builds) -> int:
        """The most that `card` takes from the table. Of several cards, the highest is meant."""
        values = self.values.of_card[card.bit_length() - 1]
        if not values:
            faces = loose & OF_VALUE[rank_of(card)]
            return faces & -faces if self.one_face else faces
        counts, flags = rank_counts(loose), SEVERAL | self.lone_ace
        hauls = []
        for value in values:
            whole, partial, _ = PATTERNS[(counts & UP_TO[value]) << 12 | value << 7 | flags]
            built = sum(build[1] for build in builds if build[0] == value)
            hauls.append(loose & whole | pick(loose, partial) | built)
        return max(hauls, key=self.worth.of.__getitem__)

    def options(
        self, seat: int, hand: int, loose: int, builds: Builds, unseen: int, weights: Stage
    ) -> list[Option]:
        counts = loose - (loose >> 1 & 0x5555555555555)
        counts = (counts & 0x3333333333333) + (counts >> 2 & 0x3333333333333)
        sums = SUMS[counts & self.numbers]
        royal, lone_ace, in_hand = self.royal, self.lone_ace, self.values.in_hand
        worth_of, worths = self.worth.of, self.worth.each
        if royal:
            unseen = in_hand(unseen)
            if lone_ace and loose & ACES:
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
        rich = loose & self.worth.scoring > 0
        options: list[Option] = []

        left = hand
        while left:
            card = left & -left
            left ^= card
            rest = hand ^ card
            rank, shift, alike = _CARDS[card.bit_length()]
            worth = worths[card.bit_length()]
            waiting = rest & takers > 0

            if rank > self.highest:
                taken = loose & alike
                unknown = (unseen & alike).bit_count()
                if taken:
                    if self.one_face:
                        taken &= -taken
                    score = (
                        weights.take[unknown] + weights.take_worth[unknown] * worth_of[taken | card]
                    )
                    score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
                    score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
                    if taken == loose and not builds:
                        score += self.sweep
                    options.append((score, card, loose ^ taken, builds, taken | card))
                if trails and not (taken and self.must_take):
                    kind = (rest & alike > 0) + (2 if taken else 0)
                    score = weights.trail_face[unknown] + weights.trail[kind]
                    score += weights.trail_worth[kind] * worth
                    options.append((score, card, loose | card, builds, 0))
                continue

            reach = sums << shift & self.in_reach  # the cards that could take it off this table
            value, answers = rank, alike
            if royal:
                rest = in_hand(rest)
                if not lone_ace:
                    (value,) = self.values.of_card[card.bit_length() - 1]
                    alike = answers = OF_VALUE[value]
                    waiting = rest & takers > 0
                elif rank == 1:
                    reach |= OF_VALUE[HIGH_ACE]
                    if owned & OF_VALUE[HIGH_ACE] or not built & ACES:
                        value, answers = HIGH_ACE, OF_VALUE[HIGH_ACE]

            if takers & answers:
                whole, partial, _ = PATTERNS[
                    (counts & UP_TO[value]) << 12 | value << 7 | SEVERAL | lone_ace
                ]
                taken = loose & whole | pick(loose, partial) if partial else loose & whole
                won, after = taken | card, builds
                unknown = (unseen & alike).bit_count()
                score = weights.take[unknown] + weights.take_worth[unknown] * worth_of[won]
                score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
                score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
                score += weights.take_waiting[waiting]
                if built & answers:
                    after = ()
                    for build in builds:
                        if build[0] == value:
                            won |= build[1]
                            kind = 4 if contested & answers else unknown
                            score += weights.take_build[kind] * worth_of[build[1]]
                        else:
                            after += (build,)
                if taken == loose and not after:
                    score += self.sweep
                options.append((score, card, loose ^ taken, after, won))
                if owned & answers and not rest & answers:
                    continue

            targets = rest & reach
            if trails and not (self.must_take and takers & answers):
                kind = (targets > 0) + (2 if takers & answers else 0)
                risk = (unseen & reach).bit_count() * share
                score = weights.trail_rank[rank] + weights.trail[kind]
                score += weights.trail_worth[kind] * worth + weights.trail_risk[worth > 1] * risk
                score += weights.trail_opens[rich] * ((unseen & reach & ~alike).bit_count() * share)
                score += weights.trail_waiting[(targets > 0) + 2 * waiting + 4 * rich]
                options.append((score, card, loose | card, builds, 0))

            if not (targets or builds) or not self.building:
                continue
            plans: list[tuple[int, int, Build | None]] = []  # value, loose sum needed, raised
            while targets:
                target = targets.bit_length() + 3 >> 2
                targets &= UP_TO[target - 1]
                need = 0 if lone_ace and rank == 1 and target == HIGH_ACE else target - rank
                if need or (self.several and takers & OF_VALUE[target]):
                    plans.append((target, need, None))
                elif lone_ace and target == HIGH_ACE and sums >> 52 & 1:
                    plans.append((target, 13, None))
            for build in builds:
                target = build[0] + rank
                raisable = not build[3] and (self.raise_own or build[2] != seat)
                if raisable and (rest & self.in_reach) >> 4 * target - 4 & 15:
                    plans.append((target, 0, build))

            for target, need, raised in plans:
                answers = OF_VALUE[target]
                if contested & answers:
                    continue
                if royal and (target == 1 or (target == HIGH_ACE and owned & ACES)):
                    continue
                whole, partial, multiple = PATTERNS[
                    (counts & UP_TO[target]) << 12
                    | target << 7
                    | need << 2
                    | self.several
                    | lone_ace
                ]
                used = loose & whole | pick(loose, partial) if partial else loose & whole
                cards, after = used | card, builds
                unknown = (unseen & answers).bit_count()
                score = weights.build[unknown] + weights.build_worth[unknown] * worth_of[cards]
                score += weights.build_card[unknown] * worth
                if builds:
                    after = ()
                    for build in builds:
                        if build is raised or (self.several and build[0] == target):
                            cards |= build[1]
                            multiple = multiple or build is not raised
                            kind = 4 if contested & OF_VALUE[build[0]] else unknown
                            score += weights.build_on[kind] * worth_of[build[1]]
                        else:
                            after += (build,)
                kind = multiple + (2 if takers & answers else 0) + (4 if owned & ~answers else 0)
                score += weights.build_kind[kind] + weights.build_rank[min(target, HIGH_ACE)]
                score += weights.build_spends[(takers & alike > 0) + 2 * waiting]
                after += ((target, cards, seat, multiple),)
                options.append((score, card, loose ^ used, after, 0))
        return options
