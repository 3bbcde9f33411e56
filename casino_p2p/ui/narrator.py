"""What the plain face says about each event."""

from casino_p2p import events
from casino_p2p.rules import Position, Turn, View
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.answers import seating, wording
from casino_p2p.ui.known import Known
from casino_p2p.ui.lobby_news import invitation, lobby_news, rules_line
from casino_p2p.ui.look import Look
from casino_p2p.ui.wording import Wording, counted, listed

# On resuming, these are summed up. The rest are rare, and matter however old they are.
_PLAY = (events.Shuffled, events.Round, events.Drew, events.Moved, events.DealEnded, events.Said)


class Narrator:
    """`known` has already learnt each event that it is told."""

    def __init__(self, known: Known, look: Look) -> None:
        self._known, self._look = known, look
        self._lobby: events.Lobby | None = None
        self._prompted: View | None = None
        self._behind = self._advised = False
        self._my_offer: tuple[tuple[int, ...], bool] | None = None
        self._down: set[int] = set()
        # The seat awaited, whether it is reachable, and the seconds at which to say so again.
        self._awaited: tuple[int, bool, int] | None = None

    @property
    def _words(self) -> Wording:
        return wording(self._known, self._look.cards)

    def tell(self, event: events.Event) -> list[str]:
        if event.past and isinstance(event, _PLAY):
            self._behind = True
            return []
        return self.sum_up() + (self._on_play(event) or self._on_company(event))

    def sum_up(self) -> list[str]:
        """Where a resumed game stands, once, in place of all that led there."""
        known, words, position = self._known, self._words, self._known.position
        behind, self._behind = self._behind, False
        if not behind or position is None or known.stopped:
            return []
        last = " This is its last round." if position.last else ""
        lines = ["", f"The game is in deal {position.deal}.{last}"]
        if position.rules.game != "bundles":
            lines.append(words.score(position.rules, position.scores))
        if known.last_moves:
            lines.append("The latest moves:")
            lines += [f"  {words.move(seat, move)}" for seat, move in known.last_moves.items()]
        return lines + self._cards(position) + self._whose_turn(position)

    def _on_play(self, event: events.Event) -> list[str]:
        known, words = self._known, self._words
        match event:
            case events.Started():
                return self._started(event)
            case events.Seated():
                if len({player.machine for player in event.players}) == 1 or event.seat is None:
                    return [f"Table number: {event.number}."]
                return [
                    f"Table number: {event.number}. "
                    "If everyone reads out the same one, nobody is in between."
                ]
            case events.Round(position=position):
                self._awaited = None
                lines = ["", words.dealt(position, event.fresh)]
                if event.fresh and position.deal == 1:
                    lines.insert(0, "Every seat has shuffled. Every card played will be checked.")
                return lines + self._cards(position) + self._whose_turn(position)
            case events.Drew(position=position):
                lines = [f"You draw {event.card.text(words.style)}."] if event.card else []
                lines += ["Last! That was the final card to be drawn."] if position.last else []
                return lines + self._whose_turn(position)
            case events.Moved(position=position):
                self._prompted = self._awaited = None
                lines = [words.move(event.seat, event.move)]
                if event.move.kind == "take" and position.rules.sweeps and _swept(event):
                    lines.append("A sweep!")
                if self._look.hands_off and isinstance(position.due, Turn):
                    lines += [f"  {line}" for line in words.table(position)]
                return lines + self._whose_turn(position)
            case events.MyTurn(view=view) if view != self._prompted:
                self._prompted = view
                return self._prompt(view)
            case events.DealEnded() if known.rules:
                return ["", *words.sheet(known.rules, event.result)]
            case events.GameEnded() if known.rules:
                lines = ["", words.outcome(known.rules, event.scores, event.winners)]
                if event.forfeit:
                    lines += self._what_now() if known.seat in event.winners else []
                elif self._look.stays and known.seat is not None:
                    lines.append("Type rematch to play again, or quit.")
                return lines
        return []

    def _started(self, event: events.Started) -> list[str]:
        lines = [""]
        self._prompted = self._awaited = self._my_offer = None
        self._down.clear()
        if follows := event.follows:
            lines.append(
                f"This game carries on an earlier one, without {listed(follows.left)}. "
                f"Deal {follows.void_deal} of that game is void."
            )
            lines.append(self._words.score(event.rules, event.scores))
        lobby, self._lobby = self._lobby, None
        if lobby is None or lobby.rules != event.rules:
            lines.append(rules_line(event.rules))
        if lobby is None or lobby.players != event.players:
            lines += ["Players, clockwise:", *seating(self._known)]
        return lines + (["The game starts."] if lobby else [])

    def _cards(self, position: Position) -> list[str]:
        """Table and hand, unless my prompt is about to show them."""
        known = self._known
        if not isinstance(position.due, Turn):
            return []
        if position.due.seat == known.seat and not self._look.hands_off:
            return []
        hand = [] if known.seat is None else [f"Your hand: {self._words.hand(known.hand)}"]
        return self._words.table(position) + hand

    def _whose_turn(self, position: Position) -> list[str]:
        due, known = position.due, self._known
        if not isinstance(due, Turn) or due.seat == known.seat or known.players[due.seat].bot:
            return []
        return [f"It is {self._words.whose(due.seat)} turn."]

    def _prompt(self, view: View) -> list[str]:
        words = self._words
        lines = ["", *words.table(view.position), f"Your hand: {words.hand(view.hand)}"]
        prompt = "Your move (last round)." if view.position.last else "Your move."
        if not self._advised:
            self._advised = True
            prompt += " Type moves to list your moves, or help to see how to type one."
        return [*lines, prompt]

    def _on_company(self, event: events.Event) -> list[str]:
        known, words = self._known, self._words
        match event:
            case events.Listening():
                return invitation(event)
            case events.Lobby():
                before, self._lobby = self._lobby, event
                return lobby_news(before, event, known)
            case events.Refused():
                return [restyle(event.reason, words.style)]
            case events.Notice():
                return [event.text]
            case events.Said():
                # Indented, and so is what wraps: no part of it can pass for a line of ours.
                return [f'    {words.does(event.seat, "say")}: "{event.text}"']
            case events.Waiting():
                return self._waiting(event)
            case events.LinkChanged(up=True) if event.seat in self._down:
                self._down.remove(event.seat)
                return [f"{words.name(event.seat)} is back."]
            case events.LinkChanged(up=False) if not known.stopped and event.seat not in self._down:
                self._down.add(event.seat)
                return [f"The link to {words.name(event.seat)} is down. Trying to restore it."]
            case events.Left():
                return self._left(event)
            case events.Offered():
                return self._offered(event)
            case events.Cheated():
                return self._cheated(event)
        return []

    def _waiting(self, event: events.Waiting) -> list[str]:
        seat, reachable, seconds = event.seat, event.reachable, event.seconds
        if self._awaited and self._awaited[:2] == (seat, reachable) and seconds < self._awaited[2]:
            return []
        self._awaited = (seat, reachable, 3 * seconds)
        time = counted(seconds, "second") if seconds < 120 else counted(seconds // 60, "minute")
        whom = self._words.name(seat) + ("" if reachable else ", who cannot be reached")
        lines = [f"Waiting for {whom}: {time} so far."]
        if self._known.seat is not None and seconds >= (180 if reachable else 30):
            lines.append(f"You can wait, or type {self._ways_on()}, or quit and resume later.")
        return lines

    def _ways_on(self) -> str:
        return "carry on with bots" if self._two_sides else "carry on, or carry on with bots"

    @property
    def _two_sides(self) -> bool:
        rules = self._known.rules
        return rules is not None and len(self._words.sides(rules)) == 2

    def _void_deal(self) -> str:
        position = self._known.position
        return f"Deal {position.deal if position else 1} is void."

    def _what_now(self) -> list[str]:
        stays = self._look.stays and self._known.seat is not None
        return (
            [f"To play on from the last score, type {self._ways_on()}. Or quit."] if stays else []
        )

    def _left(self, event: events.Left) -> list[str]:
        known, words = self._known, self._words
        mine = event.seat == known.seat
        if event.resigned:
            line = f"{words.does(event.seat, 'resign')}. {self._void_deal()}"
            # With two sides, the other one's win is told next.
            return ["", line, *([] if mine or self._two_sides else self._what_now())]
        if mine:
            return []
        self._down.add(event.seat)
        if known.stopped or not known.started:
            return [f"{words.name(event.seat)} has left."]
        return [f"{words.name(event.seat)} has adjourned, and may come back with casino resume."]

    def _offered(self, event: events.Offered) -> list[str]:
        known, words, terms = self._known, self._words, (event.without, event.bots)
        if event.seat == known.seat:
            self._my_offer = terms
        elif known.shares_my_machine(event.seat):
            return []  # My bots want whatever I want.
        wish, reply = "a rematch", "rematch"
        if event.without:
            gone = listed(map(words.name, event.without))
            wish = f"to carry on {'with a bot in place of' if event.bots else 'without'} {gone}"
            reply = "carry on with bots" if event.bots else "carry on"
        line = f"{words.does(event.seat, 'want')} {wish}."
        if known.seat is None or terms == self._my_offer:
            return [line]
        return [f"{line} To agree, type {reply}."]

    def _cheated(self, event: events.Cheated) -> list[str]:
        reason = restyle(event.reason, self._look.cards)
        return [
            "",
            f"The game has stopped: {self._words.names[event.seat]} {reason} (rule {event.rule}).",
            "That seat signed what it sent, so this is no network fault. Completed deals stand.",
            f"The evidence is in {event.evidence}",
            "Anyone can check it, with casino verify and that file.",
            *self._what_now(),
        ]


def _swept(event: events.Moved) -> bool:
    position = event.position
    if position.result and not any(position.hand_sizes) and position.stock in (0, 52):
        return not position.result.leftovers  # The deal's last move: the table is cleared anyway.
    return not position.table
