"""What the plain interface says about each event: the news, then the cards and what to type."""

from casino_p2p import events
from casino_p2p.rules import Position, View
from casino_p2p.ui.display_options import DisplayOptions
from casino_p2p.ui.lines.answers import open_hands
from casino_p2p.ui.lines.lobby_news import invitation, lobby_news, rules_line
from casino_p2p.ui.lines.log import chat_line
from casino_p2p.ui.state import TableState, stops_the_game
from casino_p2p.ui.wording import CHECKING, TableWording, listed, plural

# On resuming, these are summed up. The rest are rare, and matter however old they are.
_PLAY = (
    events.Shuffled,
    events.Round,
    events.Drew,
    events.Moved,
    events.DealEnded,
    events.Said,
    events.OpenHands,
)
# A spoken line intrudes more than a key on a screen, so a slow player is given longer.
_LONG_THOUGHT_SECONDS = 180


class Narrator:
    """`state` has already learnt each event that it is told."""

    def __init__(self, state: TableState, display_options: DisplayOptions) -> None:
        self._state, self._display_options = state, display_options
        self._lobby: events.Lobby | None = None
        self._prompted: View | None = None
        #: The id of the game that began last, and whether it has begun again after an undo.
        self._game = ""
        self._undone = False
        #: The last event's lines if it was a notice, and the same if the screen was then cleared.
        self._notice: list[str] = []
        self._cleared_notice: list[str] = []
        self._behind = self._advised = False
        self._quarters: int | None = None
        # The wait that was last mentioned, and what the player was last told could be typed.
        self._wait: events.Waiting | None = None
        self._suggested: list[str] = []
        #: What the screen says that carrying on would mean.
        self._plan: list[str] = []

    @property
    def _words(self) -> TableWording:
        return TableWording(self._state, self._display_options.cards)

    def lines_for(self, event: events.Event) -> list[str]:
        if event.past and isinstance(event, _PLAY):
            self._behind = True
            return []
        if self._state.waiting is None:
            self._wait = None
        if not self._state.status.without:
            self._plan = []
        lines = self.sum_up() + self._lines(event, self._words.news(event))
        self._notice = [event.text] if isinstance(event, events.Notice) else []
        self._cleared_notice = []
        return lines

    def untold_plan(self) -> list[str]:
        """What carrying on would mean, unless the screen says so already."""
        before, self._plan = self._plan, self._words.carrying_on()
        return [] if self._plan == before else self._plan

    def screen_cleared(self) -> None:
        """What was said of carrying on has gone with the rest."""
        self._plan, self._cleared_notice = [], self._notice

    def sum_up(self) -> list[str]:
        """Where a resumed game stands, once, in place of all that led there."""
        state, words, position = self._state, self._words, self._state.position
        behind, self._behind = self._behind, False
        if not behind or position is None or state.stopped:
            return []
        if self._undone:
            return []  # The turn that follows shows the cards.
        if position.last:
            lines = ["", f"The game is in the last round of deal {position.deal}."]
        else:
            lines = ["", f"The game is in deal {position.deal}."]
        if position.rules.scores_points:
            lines.append(words.score(position.rules, position.scores))
        if state.last_moves:
            lines.append("The latest moves:")
            lines += [f"  {words.move(seat, move)}" for seat, move in state.last_moves.items()]
        return lines + self._cards(position) + self._whose_turn()

    def _lines(self, event: events.Event, news: list[str]) -> list[str]:
        words = self._words
        match event:
            case events.Checking():
                before, self._quarters = self._quarters, 4 * event.done // max(event.total, 1)
                return [] if self._quarters == before else [f"{CHECKING}: {25 * self._quarters}%."]
            case events.Listening():
                return invitation(event)
            case events.Lobby():
                self._lobby, self._suggested = event, []
                return lobby_news(event, words, news)
            case events.Started() if event.past and event.game == self._game:
                self._prompted, self._undone = None, True
                return self._cleared_notice  # It told of the undo.
            case events.Started():
                return ["", *news, *self._started(event)]
            case events.Seated():
                return self._table_number(event)
            case events.Round(position=position):
                lines = ["", *news, *self._cards(position), *self._whose_turn()]
                if event.fresh and position.deal == 1 and self._state.on_network:
                    lines.insert(
                        0, "Everybody has shuffled, and every card played will be checked."
                    )
                return lines
            case events.OpenHands() if self._display_options.hands_off:
                return [f"  {line}" for line in open_hands(self._state, words)]
            case events.Drew():
                return news + self._whose_turn()
            case events.Moved():
                self._prompted = None
                if self._display_options.hands_off and self._state.turn is not None:
                    news += [f"  {line}" for line in words.table(event.position)]
                return news + self._whose_turn()
            case events.MyTurn(view=view) if self._state.covered:
                return ["", words.ready(view.seat)]
            case events.MyTurn(view=view) if view != self._prompted:
                self._prompted = view
                return self._prompt(view)
            case events.Said() if event.missed_by:
                later = "They get it if they come back while you are here."
                return [chat_line(event, words), f"{words.missed(event)}. {later}"]
            case events.Said():
                return [chat_line(event, words)]
            case events.Warned() if self._state.warns_us(event):
                return ["", *(f"Warning! {line}" for line in news)]
            case events.Waiting():
                return self._and_what_to_type(news if self._worth_saying(event) else [])
            case events.Status():
                return self._and_what_to_type(news)
        return ["", *news] if isinstance(event, events.DealEnded) or stops_the_game(event) else news

    def _started(self, event: events.Started) -> list[str]:
        lobby, self._lobby = self._lobby, None
        self._prompted, self._suggested = None, []
        self._game, self._undone = event.game, False
        lines = []
        if lobby is None or lobby.rules != event.rules:
            lines.append(rules_line(event.rules))
        if lobby is None or lobby.players != event.players:
            lines += ["Players, clockwise:", *self._words.seating()]
        if lobby:
            lines.append("The game starts.")
        return lines

    def _table_number(self, event: events.Seated) -> list[str]:
        if not self._state.on_network:
            return []
        if event.seat is None or len({player.machine for player in event.players}) == 1:
            return [f"Table number: {event.number}."]
        return [
            f"Table number: {event.number}. If everybody reads out the same number, "
            "no stranger has come between your computers."
        ]

    def _cards(self, position: Position) -> list[str]:
        """Table and hand, unless my prompt is about to show them."""
        state = self._state
        prompt_follows = state.turn in state.people and not state.hides_hands
        if state.turn is None or (prompt_follows and not self._display_options.hands_off):
            return []
        hand = [] if state.me is None else [self._words.holding(position.rules, state.hand)]
        return self._words.table(position) + hand

    def _whose_turn(self) -> list[str]:
        state, turn = self._state, self._state.turn
        if turn is None or turn in state.people or state.players[turn].bot:
            return []
        return [f"It is {state.names[turn]}'s turn."]

    def _prompt(self, view: View) -> list[str]:
        words, state = self._words.to(view.seat), self._state
        lines = [""]
        if state.hides_hands:  # The screen was cleared after each of the others' turns.
            missed = (each for each in state.last_moves.items() if each[0] != view.seat)
            lines += [words.move(seat, move) for seat, move in missed]
        lines += words.table(view.position)
        if state.shared and not state.hides_hands:
            lines += open_hands(state, self._words)
            prompt = f"{state.names[view.seat]}, it is your move."
        else:
            lines.append(words.holding(view.position.rules, view.hand))
            prompt = "Your move (last round)." if view.position.last else "Your move."
        if not self._advised:
            self._advised = True
            prompt = f"{prompt} Type moves to list your moves, or help to see how to type one."
        return [*lines, prompt]

    def _worth_saying(self, wait: events.Waiting) -> bool:
        """A wait is mentioned again when it has lasted three times as long."""
        said = self._wait
        same = said and (said.seat, said.reachable) == (wait.seat, wait.reachable)
        if said and same and wait.seconds < 3 * said.seconds:
            return False
        self._wait = wait
        return True

    def _and_what_to_type(self, news: list[str]) -> list[str]:
        """Said once, when it changes, and with what is known of those who cannot be reached."""
        before, self._suggested = self._suggested, self._suggestion()
        if self._suggested in ([], before):
            return news
        lost = (each for each in self._state.status.absent if each.why == "unreachable")
        unsaid = [line for line in map(self._words.absence, lost) if line not in news]
        if (plan := self._words.carrying_on()) and plan[0] in self._suggested:
            self._plan = plan
            return news + unsaid + self._suggested  # The plan may have scrolled away.
        return news + unsaid + [line for line in self._suggested if line not in before]

    def _suggestion(self) -> list[str]:
        """Seating those who wait comes first."""
        queue, lines = self._state.status.queue, self._ways_on()
        if self._can_seat_the_queue and self._display_options.stays:
            one = "{names} is waiting. To seat them for the next game, type lobby."
            many = "{names} are waiting. To seat them for the next game, type lobby."
            return [plural(len(queue), one, many, names=listed(queue)), *lines]
        return lines

    @property
    def _can_seat_the_queue(self) -> bool:
        status = self._state.status
        return bool(status.queue) and status.phase == "stopped" and "lobby" in status.allowed

    def _ways_on(self) -> list[str]:
        state, words, ways = self._state, self._words, self._state.ways_on
        if wish := state.unanswered:
            # A guest's `lobby` takes over the wish, but the host has to name whom it leaves out.
            seats = " ".join(map(str, wish.without)) if state.seat == 0 else ""
            word = f"lobby without {seats}" if seats else "lobby"
            return [f"To agree, type {word}. The game then counts for nobody."]
        if state.status.calling_off:
            return []
        if state.status.phase == "stopped" and not self._display_options.stays:
            return []
        afterwards = self._afterwards() if state.stopped else []
        if not ways:
            return afterwards
        ours = state.our_offer(state.status)
        asked = {_reply(each) for each in state.status.offers if not _alike(each, ours)}
        if replies := [word for word in ways if word in asked]:
            return [*words.carrying_on(), f"To agree, type {', or '.join(replies)}."]
        if state.counting_down(state.status) or (ours and ours.without == state.status.without):
            return []
        if ways == ["rematch"]:
            return ["Type rematch to play again, or quit.", *afterwards]
        only_slow = not (state.stopped or state.status.absent or ours)
        if only_slow and state.waited < _LONG_THOUGHT_SECONDS:
            return []
        typed = ", or ".join(ways)
        if state.stopped:
            how = f"To do that, type {typed}. Or quit."
        else:
            how = f"To do that, type {typed}. Or wait, or quit and resume later."
        return [*words.carrying_on(), how, *afterwards]

    def _afterwards(self) -> list[str]:
        """What else there is to do at a table whose game is over."""
        state, lines = self._state, []
        if "lobby" in state.status.allowed:
            if not self._can_seat_the_queue:
                lines.append("Type lobby to change the players or the rules.")
            lines.append(self._words.outdated())
        if state.people and state.moves_checked and state.status.phase == "stopped":
            lines.append("To look back at this game, type replay or review.")
        return list(filter(None, lines))


def _alike(offer: events.Offered, other: events.Offered | None) -> bool:
    return other is not None and (offer.without, offer.bots) == (other.without, other.bots)


def _reply(offer: events.Offered) -> str:
    if not offer.without:
        return "rematch"
    return "carry on with bots" if offer.bots else "carry on"
