"""Why one move beats another: what became of the cards after each, against the same hands."""

from collections.abc import Iterator
from statistics import fmean
from typing import NamedTuple

from casino_p2p.bots.coach.reasons import prize_name
from casino_p2p.bots.engine.masks import DECK, SPADES, bits
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.bots.search.playout import Takes
from casino_p2p.rules import DECK as CARDS
from casino_p2p.rules import Move, cards_text

# Smaller differences are within the luck of the guessed hands.
LEAST_CHANCE = 0.15
LEAST_CARDS = 0.6
LEAST_TAKERS = 2
# A chance this near to 0 or 1 is told as a certainty.
SLIGHT = 0.03
MOST_FACTS = 2


class Fact(NamedTuple):
    """What the worse move does to a `thing`, and what the better does. `{}` stands for it."""

    points: float
    thing: str
    loss: str
    gain: str


class CaptureStats:
    """What each side captured in the rest of the round, in each of a move's rollouts."""

    def __init__(self, observation: Observation, rollouts: list[Takes]) -> None:
        side, own = observation.position.side, observation.position.side(observation.seat)
        self._ours, self._theirs = [], []
        for takes in rollouts:
            ours = taken = 0
            for seat, won in takes:  # a bundle may change hands, and its last taker keeps it
                ours = ours | won if side(seat) == own else ours & ~won
                taken |= won
            self._ours.append(ours)
            self._theirs.append(taken ^ ours)
        self.takes_last = fmean(bool(takes) and side(takes[-1][0]) == own for takes in rollouts)

    def wins(self, cards: int) -> float:
        """How many of these cards this side captures, on average."""
        return fmean((each & cards).bit_count() for each in self._ours)

    def loses(self, cards: int) -> float:
        return fmean((each & cards).bit_count() for each in self._theirs)


def compare(
    observation: Observation, worse: Move, better: Move, rollouts: list[list[Takes]]
) -> str:
    """Two sentences: what `worse` gives up or risks, and what `better` gains."""
    bad, good = (CaptureStats(observation, each) for each in rollouts)
    scoring = observation.worth.scoring
    if observation.rules.has_bundles:
        found = list(_bundles(observation, bad, good))
    else:
        found = [*_cards(observation, better, bad, good, scoring), *_counts(observation, bad, good)]
        found += [*_sweeps(observation, worse, better), *_last_take(observation, bad, good)]
    # Where nothing that scores tells the moves apart, the plain cards may.
    found = found or [*_cards(observation, better, bad, good, DECK ^ scoring)]
    facts = sorted(found, reverse=True)[:MOST_FACTS]
    if not facts:
        return _compare_leavings(observation, worse, better)
    things = [fact.thing for fact in facts]
    loss = _clauses([fact.loss for fact in facts], things, " and ".join(things))
    gain = _clauses([fact.gain for fact in facts], things, "both" if facts[1:] else "it")
    return _sentences(worse, loss, better, gain)


def compare_ends(worse: Move, better: Move, lost: bool, won: bool) -> str:
    """The same where, with best play, `worse` has `lost` the game or `better` has `won` it."""
    loss = "lets the other side win the game" if lost else "lets the game go on"
    return _sentences(worse, loss, better, "wins it by force" if won else "keeps you in it")


def compare_close(other: Move, move: Move) -> str:
    """One sentence, where the search finds little between two moves."""
    return f"{_doing(other, move)} is about as good."


def _compare_leavings(observation: Observation, worse: Move, better: Move) -> str:
    """Where the round's captures differ little: what each move leaves on the table or in hand."""
    many, few = (_table_takers(observation, move) for move in (worse, better))
    if many - few >= LEAST_TAKERS and not observation.rules.has_bundles:  # it counts no bundles
        unseen = observation.unseen.bit_count()
        loss = f"leaves a take for {many} of the {unseen} unseen cards"
        gain = f"leaves one for only {few}" if few else "leaves none"
    elif worse.card != better.card:
        loss = f"is close in the cards that it wins this round, but uses up {worse.card}"
        gain = f"keeps {worse.card}, and the search prefers that hand"
    else:
        left = [observation.scored_move(move).loose for move in (worse, better)]
        loss = f"is close in the cards that it wins this round, and leaves {_names(left[0])} loose"
        gain = f"leaves {_names(left[1])}, and the search prefers that table"
    return _sentences(worse, loss, better, gain)


def _names(cards: int) -> str:
    return cards_text(CARDS[card.bit_length() - 1] for card in bits(cards)) or "nothing"


def _table_takers(observation: Observation, move: Move) -> int:
    """How many unseen cards could take something from the table that `move` leaves."""
    after, holders = observation.scored_move(move), observation.values.holders
    takers = observation.lister.takers(after.loose)
    for build in after.builds:
        takers |= holders[build.value]
    return (takers & observation.unseen).bit_count()


def _clauses(phrases: list[str], things: list[str], together: str) -> str:
    """A phrase for each thing, or one for them `together` if the same is true of each."""
    if len(set(phrases)) == 1:
        return phrases[0].format(together)
    return ", and ".join(map(str.format, phrases, things))


def _sentences(worse: Move, loss: str, better: Move, gain: str) -> str:
    return f"{_doing(worse, better)} {loss}. {_doing(better, worse)} {gain}."


def _doing(move: Move, other: Move) -> str:
    """The move as the subject of a sentence, with enough to tell it from `other`."""
    if move.kind == "trail":
        return f"Trailing {move.card}"
    alike = (move.kind, move.card, move.value) == (other.kind, other.card, other.value)
    piles = " ".join(map(str, move.cards[1:]))
    if move.kind == "take":
        return f"Taking {piles + ' ' if alike else ''}with {move.card}"
    return f"Building {move.value} with {move.card}{' on ' + piles if alike else ''}"


def _often(chance: float) -> str:
    """With a space before it, and nothing for a certainty."""
    tenths = min(max(round(10 * chance), 1), 9)
    return "" if chance > 1 - SLIGHT else f" about {tenths} time{'s' * (tenths > 1)} in 10"


def _safer(risk: float) -> str:
    return "keeps {} safe for now" if risk < SLIGHT else "loses {} only" + _often(risk)


def _cards(
    observation: Observation, better: Move, bad: CaptureStats, good: CaptureStats, among: int
) -> Iterator[Fact]:
    """Each of these cards, in the hand or on the table, whose fate depends on the move."""
    points, taken = observation.worth.points, observation.scored_move(better).won
    visible = (
        observation.hand | observation.loose | sum(build.cards for build in observation.builds)
    )
    for card in bits(visible & among):
        risked, missed = bad.loses(card) - good.loses(card), good.wins(card) - bad.wins(card)
        if min(risked + missed, max(risked, missed)) < LEAST_CHANCE:
            continue
        if risked >= LEAST_CHANCE:
            loss = "gives away {}" + _often(bad.loses(card))
        elif bad.wins(card) < SLIGHT:
            loss = "passes up {}"
        else:
            loss = "lets you win {} only" + _often(bad.wins(card))
        if card & taken:
            gain = "wins {}"
        elif risked < LEAST_CHANCE or good.wins(card) > 1 - SLIGHT:
            gain = "lets you win {}" + _often(good.wins(card))
        else:  # a risk is set against a risk, so that the two figures compare
            gain = _safer(good.loses(card))
        yield Fact(
            (risked + missed) * (points[card] or 1), prize_name(observation, card), loss, gain
        )


def _counts(observation: Observation, bad: CaptureStats, good: CaptureStats) -> Iterator[Fact]:
    """The cards or the spades, whichever matter more."""
    plain, spade = observation.worth.each[-1], observation.worth.each[-4]  # KC and KS
    others = (
        "the other side"
        if observation.position.seats == 2 or observation.rules.teams
        else "the others"
    )
    facts = []
    for cards, word, worth in ((DECK, "card", plain), (SPADES, "spade", spade - plain)):
        risked, missed = bad.loses(cards) - good.loses(cards), good.wins(cards) - bad.wins(cards)
        if min(risked + missed, max(risked, missed)) < LEAST_CARDS or not worth:
            continue
        count = round(max(risked, missed))
        more = f"about {count} more {word}{'s' * (count > 1)}"
        if missed >= risked:
            loss, gain = f"captures fewer {word}s in this round", f"brings in {more}"
        else:
            loss, gain = f"lets {others} have {more}", f"gives up fewer {word}s"
        facts.append(Fact((risked + missed) * worth, word, loss, gain))
    yield from sorted(facts)[-1:]


def _sweeps(observation: Observation, worse: Move, better: Move) -> Iterator[Fact]:
    if not observation.position.sweeps_score:
        return
    sweep = f"a {observation.rules.terms.sweep}"
    bad, good = (_sweepers(observation, move) for move in (worse, better))
    if good is None and bad is not None:
        yield Fact(1.0, sweep, "passes up {}", "scores {}")
    elif bad and not good:
        yield Fact(0.1 * bad, sweep, "leaves the table open to {}", "does not allow {}")


def _sweepers(observation: Observation, move: Move) -> int | None:
    """How many unseen cards could clear the table after `move`; None if the move itself does."""
    _, _, loose, builds, _ = observation.scored_move(move)
    table = loose + sum(build.cards for build in builds)
    kinds = (
        kind
        for kind in observation.values.kinds
        if observation.lister.best_capture(kind, loose, builds) == table
    )
    return (observation.unseen & sum(kinds)).bit_count() if table else None


def _last_take(observation: Observation, bad: CaptureStats, good: CaptureStats) -> Iterator[Fact]:
    if observation.position.last and good.takes_last - bad.takes_last > 2 * LEAST_CHANCE:
        loss, gain = "gives up {}" + _often(1 - bad.takes_last), "gets {}" + _often(good.takes_last)
        yield Fact(0.5 + observation.rules.last_take, "the last take", loss, gain)


def _bundles(observation: Observation, bad: CaptureStats, good: CaptureStats) -> Iterator[Fact]:
    own = observation.captured[observation.seat]
    risk, safer = (stats.loses(own & -own) for stats in (bad, good))
    if risk - safer >= LEAST_CHANCE:
        yield Fact(2.0, "your bundle", "ends up losing {}" + _often(risk), _safer(safer))
    few, many = (
        own.bit_count() - stats.loses(own) + stats.wins(DECK ^ own) for stats in (bad, good)
    )
    if many - few >= LEAST_CARDS and round(many) > round(few):
        end = "deal" if observation.position.last or observation.looks_to_last_round else "round"
        left = {0: "no cards", 1: "about 1 card"}.get(round(few), f"about {round(few)} cards")
        loss, gain = f"leaves you {left} when the {end} ends", f"leaves you about {round(many)}"
        yield Fact(1.0, "cards", loss, gain)
