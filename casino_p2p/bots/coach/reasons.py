"""What a move does for its player, in short sentences that the player can check."""

from collections.abc import Iterator

from casino_p2p.bots.engine.masks import (
    ACES,
    BIG_CASINO,
    LITTLE_CASINO,
    OF_VALUE,
    SPADES,
    bits,
    card_of,
    mask_of,
    rank_of,
)
from casino_p2p.bots.engine.observation import Observation
from casino_p2p.messages import Message, joined, listed, message, plural_message
from casino_p2p.rules import Card, Move
from casino_p2p.rules.cards import RANK_WORDS

_NO_TAKE = message("You cannot take anything.")


def reason_for(observation: Observation, move: Move) -> Message:
    """Say what is good about a legal move."""
    if observation.rules.has_bundles:
        if move.kind == "take":
            return joined(" ", _bundles_take(observation, move))
        return joined(" ", _bundles_trail(observation, move))
    if move.kind == "take":
        return joined(" ", _take(observation, move))
    if move.kind == "build":
        return joined(" ", _build(observation, move))
    return joined(" ", _trail(observation, move))


def card_name(observation: Observation, card: int) -> str | Card:
    """Return the ruleset's name for Big or Little Casino. Any other card stands for itself."""
    terms = observation.rules.terms
    names = {BIG_CASINO: terms.big_casino, LITTLE_CASINO: terms.little_casino}
    return names.get(card) or card_of(card)


def _take(observation: Observation, move: Move) -> Iterator[Message]:
    _, _, loose, builds, won = observation.scored_move(move)
    position, rules = observation.position, observation.rules
    owners = {position.side(pile.owner) for pile in move.piles if pile.owner is not None}
    yield _cards_won(won.bit_count())
    yield from _among_them(observation, won)
    if observation.worth.points[won] >= observation.points_to_win(observation.seat):
        yield message("That wins the game.")
    elif owners - {position.side(observation.seat)}:
        yield message("You steal a build.")
    elif not loose and not builds:
        if position.sweeps_score:
            # Translators: {sweep} is the game's word for a sweep, in its basic form.
            yield message("You score a {sweep}.", sweep=rules.terms.sweep)
        else:
            yield message("You clear the table.")
    elif position.last and len(observation.turns()) == 1:
        if rules.last_take:
            yield message("The last take also gets a point and the rest of the table.")
        else:
            yield message("The last take also gets the rest of the table.")


def _build(observation: Observation, move: Move) -> Iterator[Message]:
    assert move.value is not None
    takers, cards = observation.values.holders[move.value], mask_of(move.cards)
    if any(pile.value not in (None, move.value) for pile in move.piles):
        yield message("You raise a build.")
    # Translators: The cards are those of the new build. {rank} is like "7" or "king".
    yield plural_message(
        "Your {rank} can take {count} card later.",
        "Your {rank} can take {count} cards later.",
        cards.bit_count(),
        rank=_kind_name(observation, takers),
    )
    if observation.worth.points[cards]:
        yield from _among_them(observation, cards)
    yield _who_else_has(observation, takers)


def _trail(observation: Observation, move: Move) -> list[Message]:
    lister, worth = observation.lister, observation.worth.capture_value
    _, card, loose, builds, _ = observation.scored_move(move)
    rest = observation.hand ^ card
    captures = {
        held: lister.best_capture(held, observation.loose, observation.builds)
        for held in bits(observation.hand)
    }
    has_take = any(captures.values())
    if not rest and not has_take:
        return [message("Your last card takes nothing, so you have to lay it down.")]
    for kept in sorted(bits(rest), key=lambda kept: -worth[kept]):
        if lister.best_capture(kept, loose, builds) & card:
            return [_take_back(observation, kept, move)]
    is_face = move.card.rank > lister.highest
    if is_face and not observation.unseen & _kind(observation, card):
        return [_who_else_has(observation, card), message("It is safe on the table.")]
    kept_takers = [kept for kept in bits(rest) if captures[kept]]
    if kept_takers:
        best = max(kept_takers, key=lambda kept: worth[captures[kept] | kept])
        rank = _kind_name(observation, best)
        # Translators: {rank} is like "7", "king" or "Big Casino".
        saved = message("Your {rank} could take now, but you save it for later.", rank=rank)
        return [saved, _who_else_has(observation, best)]
    risk = list(_trail_risk(observation, card, is_face, has_take))
    return risk if has_take else [_NO_TAKE, *risk]


def _trail_risk(
    observation: Observation, card: int, is_face: bool, has_take: bool
) -> Iterator[Message]:
    """Explain a trail that prepares nothing, by what it keeps safe or puts at risk."""
    points = observation.worth.points
    rest = observation.hand ^ card
    if points[rest] and not points[card]:
        # Translators: {prizes} is a list like "Big Casino and 2 aces".
        yield message("Still in your hand: {prizes}.", prizes=listed(_prizes(observation, rest)))
        return
    if is_face:
        yield message("A face card cannot be added to other cards.")
        return

    takers = _count_takers(observation, card)
    if rest and all(takers < _count_takers(observation, kept) for kept in bits(rest)):
        yield message("Of your cards, this is the hardest to take.")
    elif not points[card]:
        yield message("This card is worth no points.")
    else:
        if not has_take and rest and all(points[kept] for kept in bits(rest)):
            yield message("All your cards are worth points.")
        # Translators: The card that is trailed. {prize} is like "Big Casino" or "1 ace".
        yield message("At risk: {prize}.", prize=listed(_prizes(observation, card)))
    yield _who_can_take_it(takers, observation.unseen.bit_count())


def _who_can_take_it(takers: int, unseen: int) -> Message:
    if not takers:
        # Translators: "It" is the card that is trailed.
        return message("No unseen card can take it.")
    if takers == unseen:
        # Translators: "It" is the card that is trailed.
        return message("Every unseen card can take it.")
    # Translators: "It" is the card that is trailed. Unseen cards are in other hands or the deck.
    return plural_message(
        "{count} of the {unseen} unseen cards can take it.",
        "{count} of the {unseen} unseen cards can take it.",
        takers,
        unseen=unseen,
    )


def _take_back(observation: Observation, taker: int, move: Move) -> Message:
    rank = _kind_name(observation, taker)
    if _kind(observation, taker) & (1 << move.card):
        # Translators: "It" is the card that is trailed. {rank} is like "7" or "king".
        return message(
            "Your other {rank} can take it back next turn, if it is still there.", rank=rank
        )
    # Translators: "It" is the card that is trailed. {rank} is like "7", "king" or "Big Casino".
    return message("Your {rank} can take it back next turn, if it is still there.", rank=rank)


def _bundles_take(observation: Observation, move: Move) -> Iterator[Message]:
    owners = [pile.owner for pile in move.piles if pile.owner is not None]
    # A bundle's top card is already among the move's cards.
    count = len(move.cards) + sum(len(observation.position.captured[seat]) - 1 for seat in owners)
    yield _cards_won(count)
    if owners:
        yield message("You steal a bundle.")
    if not observation.unseen & OF_VALUE[move.card.rank]:
        yield message("Nobody else can match your new top card.")


def _bundles_trail(observation: Observation, move: Move) -> list[Message]:
    same_rank = OF_VALUE[move.card.rank]
    rest = observation.hand ^ (1 << move.card)
    if rest & same_rank:
        return [_take_back(observation, same_rank, move)]
    if not any(legal.kind == "take" for legal in observation.view.legal_moves()):
        return [_NO_TAKE, _who_else_has(observation, same_rank)]
    top = observation.position.tops[observation.seat]
    if top is None:
        # Translators: A match is a card in the hand that could take one of the same rank now.
        return [message("You save your match for later.")]
    # Translators: {rank} is like "7" or "king".
    stays = message("Your {rank} stays on top of your bundle.", rank=_rank_name(top.rank))
    return [stays, _who_else_has(observation, 1 << top)]


def _cards_won(count: int) -> Message:
    return plural_message("You win {count} card.", "You win {count} cards.", count)


def _among_them(observation: Observation, cards: int) -> Iterator[Message]:
    """Yield a sentence that names the prizes among these cards, if there are any."""
    if prizes := _prizes(observation, cards):
        # Translators: Follows "You win 4 cards." {prizes} is a list like "Big Casino and 2 aces".
        yield message("Among them: {prizes}.", prizes=listed(prizes))


def _who_else_has(observation: Observation, cards: int) -> Message:
    """Say whether another seat may hold a card that plays like these."""
    position, kind = observation.position, _kind(observation, cards)
    count, rank = (observation.unseen & kind).bit_count(), _kind_name(observation, kind)
    if not count:
        # Translators: Nobody else has such a card. {rank} is like "7" or "king", and may go in
        # brackets.
        return message("Nobody else can match your {rank}.", rank=rank)
    for seat, values in enumerate(position.proved):
        is_opponent = position.side(seat) != position.side(observation.seat)
        if is_opponent and any(observation.values.holders[value] == kind for value in values):
            # Translators: An opponent has such a card too. {rank} is like "7" or "king".
            return message("A build showed that an opponent can match your {rank}.", rank=rank)
    # Translators: So many cards of this rank are in other hands or the deck. {rank} is like "7"
    # or "king", and may go in brackets.
    return plural_message(
        "{count} unseen card matches your {rank}.",
        "{count} unseen cards match your {rank}.",
        count,
        rank=rank,
    )


def _prizes(observation: Observation, cards: int) -> list[str | Card]:
    """Name the Casinos and aces among these cards, or failing those the spades."""
    prizes = [card_name(observation, card) for card in (BIG_CASINO, LITTLE_CASINO) if cards & card]
    aces, spades = (cards & ACES).bit_count(), (cards & SPADES).bit_count()
    if aces:
        prizes.append(plural_message("{count} ace", "{count} aces", aces))
    if spades and not prizes:
        prizes.append(plural_message("{count} spade", "{count} spades", spades))
    return prizes


def _count_takers(observation: Observation, card: int) -> int:
    """Count the unseen cards that could take `card` if it were trailed."""
    takers = observation.lister.takers_of_trail(rank_of(card), observation.loose)
    return (takers & observation.unseen).bit_count()


def _kind(observation: Observation, cards: int) -> int:
    """Return every card that plays as these do."""
    return next(kind for kind in observation.values.kinds if kind & cards)


def _kind_name(observation: Observation, cards: int) -> str | int:
    """Return the name of the cards' rank, or of the card itself if no other plays like it."""
    kind = _kind(observation, cards)
    return card_name(observation, kind) if kind.bit_count() == 1 else _rank_name(rank_of(kind))


def _rank_name(rank: int) -> Message | int:
    """Return the number that is printed on the card, or the word for an ace or a face card."""
    return rank if 2 <= rank <= 10 else RANK_WORDS[rank - 1]
