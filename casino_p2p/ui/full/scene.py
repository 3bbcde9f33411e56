"""All that the table's screen shows, as far as the events have been shown."""

from collections import deque
from dataclasses import dataclass, field, replace

from rich.cells import cell_len

from casino_p2p import events
from casino_p2p.rules import Card, Dealing, DealResult, Move, Over, Pile, Position, Turn
from casino_p2p.ui.known import Known
from casino_p2p.ui.wording import Wording, listed

from .text import Line, Text, clip, tinted

_LOG_LINES = 600


class _Wording(Wording):
    def pile(self, pile: Pile) -> str:
        """The felt shows what a build is, so a sentence needs no notation for it."""
        if pile.owner is None or pile.value is None:
            return super().pile(pile)
        return f"{self.whose(pile.owner)} build of {pile.value} ({self.cards(pile.cards)})"


@dataclass
class Scene(Known):
    style: str = "symbols"
    log: deque[Line] = field(default_factory=lambda: deque(maxlen=_LOG_LINES))
    listening: events.Listening | None = None
    follows: events.Followed | None = None
    opening_scores: tuple[int, ...] = ()
    #: The seats that have shuffled, by deal.
    shuffled: dict[int, list[int]] = field(default_factory=dict)
    moves_checked: int = 0
    results: list[DealResult] = field(default_factory=list)
    #: The deal on show has been scored.
    scored: bool = False
    winners: tuple[int, ...] = ()
    ended: events.GameEnded | None = None
    cheated: events.Cheated | None = None
    #: Whether each seat that has left resigned.
    left: dict[int, bool] = field(default_factory=dict)
    unreachable: set[int] = field(default_factory=set)
    waiting: events.Waiting | None = None
    offers: dict[int, events.Offered] = field(default_factory=dict)
    #: Other seats' cards, in a replay.
    open_hands: dict[int, tuple[Card, ...]] = field(default_factory=dict)

    @property
    def words(self) -> Wording:
        return _Wording(self.style, [player.name for player in self.players], self.seat)

    @property
    def turn(self) -> int | None:
        due = self.position.due if self.position and not self.stopped else None
        return due.seat if isinstance(due, Turn) else None

    @property
    def latest(self) -> tuple[int, Move] | None:
        return next(reversed(self.last_moves.items()), None)

    @property
    def absent(self) -> list[int]:
        """The seats that the others could go on without."""
        seats = {*self.left, *self.unreachable}
        seats.update(each.seat for each in (self.cheated, self.waiting) if each)
        seats.update(seat for offer in self.offers.values() for seat in offer.without)
        return sorted(seats - {self.seat})

    @property
    def alone(self) -> bool:
        """There is nobody to talk to."""
        return not self.listening and len({player.machine for player in self.players}) == 1

    def short_name(self, seat: int, width: int) -> str:
        """A name in `width` cells. Where names begin alike, the end is kept as well."""
        names = [
            each.name.replace(" bot", "") if each.bot and cell_len(each.name) > width else each.name
            for each in self.players
        ]
        name = names[seat]
        if [clip(each, width) for each in names].count(clip(name, width)) == 1:
            return clip(name, width)
        return clip(name, width - cell_len(name[-2:])) + name[-2:] * (cell_len(name) > width)

    def chat(self, said: events.Said) -> str:
        return f"{self._speaker(said.seat)}: {said.text}"

    def write(self, sentence: str, ink: str = "") -> None:
        self.log.append(tinted(sentence, self.style, ink))

    def machine(self, seat: int) -> str:
        """Whose machine a bot runs on, or with whom a player shares one."""
        player = self.players[seat]
        mates = [n for n, other in enumerate(self.players) if other.machine == player.machine]
        if player.bot:
            host = self.seat if self.seat in mates else player.machine
            return "bot" if host == seat else f"bot on {self.words.whose(host)} machine"
        others = [n for n in mates if n != seat and not self.players[n].bot]
        return f"shares {self.words.whose(others[0])} machine" if others else ""

    def learn(self, event: events.Event) -> None:
        before = self.position
        super().learn(event)
        if isinstance(event, events.Round | events.Drew | events.Moved | events.Shuffled):
            self.waiting = None
        match event:
            case events.Listening():
                self.listening = event
            case events.Started():
                self._start(event)
            case events.Shuffled():
                self.shuffled.setdefault(event.deal, []).append(event.seat)
            case events.Round():
                if event.fresh:
                    self.scored, self.last_moves = False, {}
                ink = "accent" if event.fresh or event.position.last else "quiet"
                self.write(self.words.dealt(event.position, event.fresh), ink)
            case events.Drew(card=card) if card is not None:
                self.write(f"{self.words.does(event.seat, 'draw')} {card.text(self.style)}.")
            case events.Moved():
                self._moved(event, before)
            case events.DealEnded(result=result):
                self._score(result)
            case events.GameEnded() if self.rules:
                self.ended, self.winners, self.waiting = event, event.winners, None
                self.write(self.words.outcome(self.rules, event.scores, event.winners), "accent")
            case events.Waiting():
                self.waiting = event
            case events.Said():
                self.log.append([Text(self.chat(event), "chat")])
            case events.Notice():
                self.log.append([event.text])
            case events.LinkChanged() | events.Left() | events.Cheated() | events.Offered():
                self._presence(event)

    def _speaker(self, seat: int) -> str:
        return self.players[seat].name if 0 <= seat < len(self.players) else "Someone"

    def _start(self, event: events.Started) -> None:
        self.follows, self.opening_scores = event.follows, event.scores
        self.shuffled, self.moves_checked, self.results, self.winners = {}, 0, [], ()
        self.ended = self.cheated = self.waiting = None
        self.left, self.unreachable, self.offers, self.scored = {}, set(), {}, False
        self.write(f"New game: {event.rules.summary()}.", "accent")
        for seat, player in enumerate(event.players):
            if machine := self.machine(seat):
                self.log.append([Text(f"{player.name}: {machine}.", "quiet")])
        if event.follows:
            who, deal = listed(event.follows.left), event.follows.void_deal
            self.log.append([f"Going on without {who}. Deal {deal} of the old game is void."])

    def _moved(self, event: events.Moved, before: Position | None) -> None:
        self.moves_checked += 1
        self._drop_offers({event.seat})
        self.write(self.words.move(event.seat, event.move))
        after, move = event.position, event.move
        if isinstance(after.due, Over):
            self.winners = after.due.winners
        if before and (after.deal != before.deal or self.winners):
            # The position is already the next deal's, but the last move has yet to be seen.
            # With a card still in stock, the engine plays it without scoring the deal.
            after = replace(replace(before, stock=1).play(move), stock=0, due=Dealing(()))
            self.position = after
        if move.kind == "take" and after.rules.sweeps and not after.table:
            self.write("A sweep!", "accent")

    def _score(self, result: DealResult) -> None:
        self.results.append(result)
        self.scored = True
        self._drop_offers(set(range(len(self.players))))
        if self.position:
            self.position = replace(
                self.position,
                table=(),
                captured=result.captured,
                scores=result.scores,
                tops=(None,) * self.position.seats,
            )
            self.write(self.words.score(self.position.rules, result.scores), "strong")

    def _drop_offers(self, playing: set[int]) -> None:
        """An offer to go on without a seat lapses when that seat plays, or a deal is completed."""
        offers = self.offers.items()
        self.offers = {seat: offer for seat, offer in offers if playing.isdisjoint(offer.without)}

    def _presence(self, event: events.Event) -> None:
        sentence, ink = "", "accent"
        match event:
            case events.LinkChanged(seat=seat, up=True):
                if seat in self.unreachable or self.left.get(seat) is False:
                    sentence, ink = f"{self._speaker(seat)} is back.", "good"
                self.unreachable.discard(seat)
                if self.waiting and self.waiting.seat == seat:
                    self.waiting = None
                if self.left.get(seat) is False:
                    del self.left[seat]
            case events.LinkChanged(seat=seat):
                self.unreachable.add(seat)
                if seat not in self.left and not self.ended:
                    sentence = f"{self._speaker(seat)} is offline. Trying to reach them."
            case events.Left(seat=seat):
                self.left[seat] = event.resigned
                self.offers.pop(seat, None)
                how = "resigned" if event.resigned else "left" if self.stopped else "adjourned"
                sentence = f"{self._speaker(seat)} has {how}."
            case events.Cheated():
                self.cheated = event
                sentence, ink = f"{self._speaker(event.seat)} {event.reason}.", "bad"
            case events.Offered():
                self.offers[event.seat] = event
                sentence = self.offer(event)
        if sentence:
            self.log.append([Text(sentence, ink)])

    def offer(self, offer: events.Offered) -> str:
        wants = self.words.does(offer.seat, "want")
        if not offer.without:
            return f"{wants} a rematch."
        absent = listed(map(self._speaker, offer.without))
        return f"{wants} to go on {'with a bot for' if offer.bots else 'without'} {absent}."
