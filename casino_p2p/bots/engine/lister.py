"""The play-outs' move lister: the sensible moves of one hand, each with a fitted score.

For each card it lists the trail, the richest take, and for each value in reach the richest build
and each raise. It leaves out smaller takes and builds, other suits of the same ranks, joining a
build that an opponent owns, raising one's own build with the card that answers for it, and under
`royal` builds of 1. Everything it lists is legal, and it always lists something.

This is the search's inner loop. It makes plain tuples and repeats a few expressions, because a call
costs as much as scoring a trail.
"""

from casino_p2p.bots.engine.groups import LONE_ACE, PATTERNS, SEVERAL, SUMS, pick
from casino_p2p.bots.engine.masks import ACES, HIGH_ACE, OF_VALUE, UP_TO, rank_counts, rank_of
from casino_p2p.bots.engine.moves import Build, Builds, MoveFields, ScoredMove
from casino_p2p.bots.engine.weights import Stage
from casino_p2p.bots.engine.worth import values_of, worth_of
from casino_p2p.rules import Position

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

    def best_capture(self, card: int, loose: int, builds: Builds) -> int:
        """The most that `card` takes from the table. Of several cards, the highest is meant."""
        values = self.values.of_card[card.bit_length() - 1]
        if not values:
            faces = loose & OF_VALUE[rank_of(card)]
            return faces & -faces if self.one_face else faces
        counts, flags = rank_counts(loose), SEVERAL | self.lone_ace
        captures = []
        for value in values:
            whole, partial, _ = PATTERNS[(counts & UP_TO[value]) << 12 | value << 7 | flags]
            built = sum(build.cards for build in builds if build.value == value)
            captures.append(loose & whole | pick(loose, partial) | built)
        return max(captures, key=self.worth.capture_value.__getitem__)

    def scored_moves(
        self, seat: int, hand: int, loose: int, builds: Builds, unseen: int, weights: Stage
    ) -> list[ScoredMove]:
        return list(map(ScoredMove._make, self.listed(seat, hand, loose, builds, unseen, weights)))

    def listed(
        self, seat: int, hand: int, loose: int, builds: Builds, unseen: int, weights: Stage
    ) -> list[MoveFields]:
        """The same as `scored_moves`, in plain tuples."""
        return _Listing(self, seat, loose, builds, unseen, weights).moves_of(hand)


class _Listing:
    """What the moves of one turn have in common, and the moves as they are found."""

    __slots__ = (
        *("lister", "seat", "loose", "builds", "unseen", "weights", "counts", "sums"),
        *("built", "owned", "contested", "takers", "may_trail", "moves"),
    )

    def __init__(
        self, lister: Lister, seat: int, loose: int, builds: Builds, unseen: int, weights: Stage
    ) -> None:
        counts = loose - (loose >> 1 & 0x5555555555555)  # `rank_counts`, without the call
        self.counts = counts = (counts & 0x3333333333333) + (counts >> 2 & 0x3333333333333)
        sums = SUMS[counts & lister.numbers]
        if lister.royal:
            unseen = lister.values.in_hand(unseen)
            if lister.lone_ace and loose & ACES:
                sums |= 15 << 4 * HIGH_ACE
        built = owned = contested = 0  # the cards that answer for any builds, mine, opponents'
        for build in builds:
            answers = OF_VALUE[build.value]
            built |= answers
            if build.owner == seat:
                owned |= answers
            elif not lister.teams or (build.owner ^ seat) & 1:
                contested |= answers
        self.lister, self.seat, self.weights = lister, seat, weights
        self.loose, self.builds, self.unseen = loose, builds, unseen
        self.built, self.owned, self.contested = built, owned, contested
        self.sums, self.takers = sums, sums >> 4 | built
        self.may_trail = lister.owner_trails or not owned
        self.moves: list[MoveFields] = []

    def moves_of(self, hand: int) -> list[MoveFields]:
        lister, weights, takers = self.lister, self.weights, self.takers
        loose, builds, unseen = self.loose, self.builds, self.unseen
        share = 1 / (unseen.bit_count() + 1)
        rich = loose & lister.worth.scoring > 0
        left = hand
        while left:
            card = left & -left
            left ^= card
            rest = hand ^ card
            rank, shift, alike = _CARDS[card.bit_length()]
            if rank > lister.highest:
                self._add_face(card, rest, rank, alike)
                continue

            waiting = rest & takers > 0  # another card in the hand has a take
            reach = self.sums << shift & lister.in_reach  # the cards that could take this one
            value, answers = rank, alike
            if lister.royal:
                rest = lister.values.in_hand(rest)
                if not lister.lone_ace:
                    (value,) = lister.values.of_card[card.bit_length() - 1]
                    alike = answers = OF_VALUE[value]
                    waiting = rest & takers > 0
                elif rank == 1:
                    reach |= OF_VALUE[HIGH_ACE]
                    if self.owned & OF_VALUE[HIGH_ACE] or not self.built & ACES:
                        value, answers = HIGH_ACE, OF_VALUE[HIGH_ACE]

            if takers & answers:
                self._add_take(card, rest, rank, alike, value, waiting)
                if self.owned & answers and not rest & answers:
                    continue  # it is the only card for one of my builds

            targets = rest & reach
            if self.may_trail and not (lister.must_take and takers & answers):
                worth = lister.worth.each[card.bit_length()]
                kind = (targets > 0) + (2 if takers & answers else 0)
                risk = (unseen & reach).bit_count() * share
                score = weights.trail_rank[rank] + weights.trail[kind]
                score += weights.trail_worth[kind] * worth + weights.trail_risk[worth > 1] * risk
                score += weights.trail_opens[rich] * ((unseen & reach & ~alike).bit_count() * share)
                score += weights.trail_waiting[(targets > 0) + 2 * waiting + 4 * rich]
                self.moves.append((score, card, loose | card, builds, 0))

            if (targets or builds) and lister.building:
                self._add_builds(card, rest, rank, targets, (takers & alike > 0) + 2 * waiting)
        return self.moves

    def _add_face(self, card: int, rest: int, rank: int, alike: int) -> None:
        """The take and the trail of a face card that has no value."""
        lister, weights, loose, builds = self.lister, self.weights, self.loose, self.builds
        taken = loose & alike
        unknown = (self.unseen & alike).bit_count()
        if taken:
            if lister.one_face:
                taken &= -taken
            worth = lister.worth.capture_value[taken | card]
            score = weights.take[unknown] + weights.take_worth[unknown] * worth
            score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
            score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
            if taken == loose and not builds:
                score += lister.sweep
            self.moves.append((score, card, loose ^ taken, builds, taken | card))
        if self.may_trail and not (taken and lister.must_take):
            kind = (rest & alike > 0) + (2 if taken else 0)
            score = weights.trail_face[unknown] + weights.trail[kind]
            score += weights.trail_worth[kind] * lister.worth.each[card.bit_length()]
            self.moves.append((score, card, loose | card, builds, 0))

    def _add_take(
        self, card: int, rest: int, rank: int, alike: int, value: int, waiting: bool
    ) -> None:
        """The richest take of `card` as `value`."""
        lister, weights, loose = self.lister, self.weights, self.loose
        capture_value, answers = lister.worth.capture_value, OF_VALUE[value]
        whole, partial, _ = PATTERNS[
            (self.counts & UP_TO[value]) << 12 | value << 7 | SEVERAL | lister.lone_ace
        ]
        taken = loose & whole | pick(loose, partial) if partial else loose & whole
        won, after = taken | card, self.builds
        unknown = (self.unseen & alike).bit_count()
        score = weights.take[unknown] + weights.take_worth[unknown] * capture_value[won]
        score += weights.take_rank[rank] + weights.take_pair[rest & alike > 0]
        score += weights.take_leaves[_FEW[(loose ^ taken).bit_count()]]
        score += weights.take_waiting[waiting]
        if self.built & answers:
            after = ()
            for build in self.builds:
                if build.value == value:
                    won |= build.cards
                    kind = 4 if self.contested & answers else unknown
                    score += weights.take_build[kind] * capture_value[build.cards]
                else:
                    after += (build,)
        if taken == loose and not after:
            score += lister.sweep
        self.moves.append((score, card, loose ^ taken, after, won))

    def _add_builds(self, card: int, rest: int, rank: int, targets: int, spends: int) -> None:
        """A build for each value among `targets`, and each raise. See `Stage.build_spends`."""
        lister = self.lister
        while targets:
            target = targets.bit_length() + 3 >> 2
            targets &= UP_TO[target - 1]
            high_ace = lister.lone_ace and target == HIGH_ACE
            need = 0 if high_ace and rank == 1 else target - rank
            if need or (lister.several and self.takers & OF_VALUE[target]):
                self._add_build(card, target, need, None, spends)
            elif high_ace and self.sums >> 52 & 1:
                self._add_build(card, target, 13, None, spends)
        for build in self.builds:
            target = build.value + rank
            raisable = not build.multiple and (lister.raise_own or build.owner != self.seat)
            if raisable and (rest & lister.in_reach) >> 4 * target - 4 & 15:
                self._add_build(card, target, 0, build, spends)

    def _add_build(
        self, card: int, target: int, need: int, raised: Build | None, spends: int
    ) -> None:
        """The richest build of `target` in which loose cards add `need` to the played one."""
        lister, weights, loose, answers = self.lister, self.weights, self.loose, OF_VALUE[target]
        if self.contested & answers:
            return
        if lister.royal and (target == 1 or (target == HIGH_ACE and self.owned & ACES)):
            return
        capture_value, flags = lister.worth.capture_value, lister.several | lister.lone_ace
        whole, partial, multiple = PATTERNS[
            (self.counts & UP_TO[target]) << 12 | target << 7 | need << 2 | flags
        ]
        used = loose & whole | pick(loose, partial) if partial else loose & whole
        cards = used | card
        unknown = (self.unseen & answers).bit_count()
        score = weights.build[unknown] + weights.build_worth[unknown] * capture_value[cards]
        score += weights.build_card[unknown] * lister.worth.each[card.bit_length()]
        after: Builds = ()
        for build in self.builds:
            if build is raised or (lister.several and build.value == target):
                cards |= build.cards
                multiple = multiple or build is not raised
                kind = 4 if self.contested & OF_VALUE[build.value] else unknown
                score += weights.build_on[kind] * capture_value[build.cards]
            else:
                after += (build,)
        kind = multiple + (2 if self.takers & answers else 0) + (4 if self.owned & ~answers else 0)
        score += weights.build_kind[kind] + weights.build_rank[min(target, HIGH_ACE)]
        score += weights.build_spends[spends]
        after += (Build(target, cards, self.seat, multiple),)
        self.moves.append((score, card, loose ^ used, after, 0))
