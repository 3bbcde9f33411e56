"""The table before the game, as its host decides it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from casino_p2p.bots import LEVELS
from casino_p2p.events import (
    AddBot,
    LobbyCommand,
    Remove,
    SetHints,
    SetPlayers,
    SetRules,
    SetWatchers,
    Start,
    Swap,
    TableError,
)
from casino_p2p.messages import either, message, message_of, plural_message
from casino_p2p.net.faults import BrokenRule
from casino_p2p.peer.game.seats import EXEC_PREFIX
from casino_p2p.peer.lobby.state import LobbyState
from casino_p2p.peer.network.admission import Roster
from casino_p2p.peer.phase import CannotDo
from casino_p2p.record.setup import MAX_SEATS, Seat
from casino_p2p.referee.game import is_key, options_of, rules_of
from casino_p2p.rules import BadRules, Rules
from casino_p2p.store.journal_items import LobbySettings, Seating, StoredSeat
from casino_p2p.store.journal_state import KEYS_LOST


class HostLobby:
    """Who sits where and under which rules, as the host decides it."""

    def __init__(self, terms: LobbySettings, people: Sequence[Seat]) -> None:
        empty = LobbyState(rules_of(terms.options), terms.wanted, terms.watchers, terms.hints, ())
        self.state = empty.with_seats(people)
        #: The level or command of each of the host's bots, by seat name.
        self.bots: dict[str, str] = {}
        #: The link keys of the guests that the host has removed.
        self.removed: set[bytes] = set()
        #: The user has said `start`, and a kept seat has yet to send its key.
        self.starting = False
        #: By seat name, the index of its player among the people at their computer.
        self._person: dict[str, int] = {}
        self._number_people(people[0].link)
        for bot in terms.bots:
            self._add_bot(bot)

    def keep_seats(
        self, last: LobbyState, ours: Sequence[int], returning: Collection[bytes]
    ) -> None:
        """Seat everyone as in the last game, in which our people and bots had the seats `ours`.

        Those who are returning have yet to send their new keys.
        """
        our_seats = dict(zip(ours, self.state.seats, strict=True))
        self.bots = {
            last.seats[number].name: self.bots[seat.name]
            for number, seat in our_seats.items()
            if not seat.key
        }
        seats = []
        for number, old in enumerate(last.seats):
            if number in our_seats:
                seats.append(replace(our_seats[number], name=old.name))
            elif old.link in returning:
                seats.append(old)
        hinted = last.hinted & {seat.name for seat in seats}
        self.state = replace(self.state, seats=tuple(seats), hinted=hinted)
        for seat in seats:
            self._number_people(seat.link)

    def seating(self) -> Seating:
        """Return the seats in the form that the journal keeps."""
        seats = []
        for seat in self.state.seats:
            bot = self.bots.get(seat.name, "")
            seats.append(StoredSeat(seat.name, seat.link, bot, self._person.get(seat.name, 0)))
        return Seating(tuple(seats), tuple(sorted(self.state.hinted)), tuple(sorted(self.removed)))

    def restore(self, seating: Seating) -> None:
        """Restore the seats after a resume. Guests' keys come later. Raises TableError."""
        own_link = self.state.seats[0].link
        people = [seat for seat in self.state.seats if seat.key]
        ours = [kept for kept in seating.seats if kept.link == own_link and not kept.bot]
        if len(ours) != len(people):
            raise TableError(KEYS_LOST)
        seats = []
        for kept in seating.seats:
            if kept in ours:
                seats.append(replace(people[kept.person], name=kept.name))
            else:
                seats.append(Seat(kept.name, b"", kept.link, bool(kept.bot)))
        self.bots = {kept.name: kept.bot for kept in seating.seats if kept.bot}
        self._person = {kept.name: kept.person for kept in seating.seats}
        self.removed = set(seating.removed)
        self.state = replace(self.state, seats=tuple(seats), hinted=frozenset(seating.hinted))

    def _number_people(self, link: bytes) -> None:
        """Note the order of a process's people, before any swap."""
        people = (seat for seat in self._seats_at(link) if seat.name not in self.bots)
        self._person |= {seat.name: number for number, seat in enumerate(people)}

    def awaited(self) -> set[bytes]:
        """Return the link keys of the processes whose kept seats have no signing keys yet."""
        return {s.link for s in self.state.seats if not s.key and s.name not in self.bots}

    @property
    def free(self) -> int:
        """The number of free seats."""
        return (self.state.wanted or MAX_SEATS) - len(self.state.seats)

    @property
    def ready(self) -> bool:
        """Whether the game is to be set up now."""
        due = self.starting or (self.state.wanted is not None and self.free <= 0)
        return due and not self.awaited()

    def settings(self) -> LobbySettings:
        """Return the table's settings in the form that the journal keeps."""
        shown = self.state
        bots = tuple(self.bots.values())
        return LobbySettings(
            options_of(shown.rules), shown.wanted, shown.watchers, shown.hints, bots
        )

    def _seats_at(self, link: bytes) -> list[Seat]:
        return [seat for seat in self.state.seats if seat.link == link]

    def roster(self) -> Roster:
        """Return who has a seat, who was removed, and how many more would fit."""
        return Roster(
            seated={seat.link for seat in self.state.seats},
            barred=dict.fromkeys(self.removed, "removed"),
            free_seats=self.free,
            allows_watchers=self.state.watchers,
        )

    def accepts(self, party: Sequence[Seat]) -> bool:
        """Return whether the party's signing keys are valid, distinct, and not in use."""
        keys = {seat.key for seat in party}
        taken = {seat.key for seat in self.state.seats}
        return len(keys - taken) == len(party) and all(map(is_key, keys))

    def sit(self, party: Sequence[Seat]) -> None:
        """Seat the people of one process. Raises BrokenRule.

        A process that asks again gets neither more seats nor other names.
        """
        kept = self._seats_at(party[0].link)
        again = {seat.key for seat in kept} == {seat.key for seat in party}
        if not again and any(seat.key for seat in kept):
            return
        if not again and not self.accepts(party):
            raise BrokenRule("lobby.admit", "a signing key that is unusable or taken")
        if not kept:
            self.state = self.state.with_seats(party)
            self._number_people(party[0].link)
        elif len(kept) == len(party):
            filled = {old: replace(party[self._person[old.name]], name=old.name) for old in kept}
            seats = tuple(filled.get(seat, seat) for seat in self.state.seats)
            self.state = replace(self.state, seats=seats)
        else:
            raise BrokenRule("reopen.return", "another number of seats than in the last game")

    def remove_party(self, link: bytes) -> None:
        """Free the seats of a joiner that has gone. That cancels a pending start."""
        if gone := self._seats_at(link):
            self.state = self.state.without(gone)
            self.starting = False

    def why_not_start(self) -> str | None:
        """Return why the game cannot start with those who are seated, or None if it can."""
        if len(self.state.seats) < 2:
            return message("Casino needs two players or more. Wait for one, or add a bot.")
        try:
            _check_seats(self.state.rules, len(self.state.seats))
        except CannotDo as refusal:
            return message_of(refusal)
        return None

    def change(self, command: LobbyCommand) -> None:
        """Carry out a command, or raise CannotDo. Any change cancels a pending start."""
        self._change(command)
        self.starting = isinstance(command, Start)

    def _change(self, command: LobbyCommand) -> None:
        shown = self.state
        match command:
            case Start():
                if problem := self.why_not_start():
                    raise CannotDo(problem)
            case SetRules(rules):
                _check_seats(rules, shown.wanted)
                self.state = replace(shown, rules=rules)
            case SetPlayers(wanted):
                _check_seats(shown.rules, wanted)
                if wanted is not None and wanted < len(shown.seats):
                    raise CannotDo(
                        plural_message(
                            "{count} player is seated already. Remove someone first.",
                            "{count} players are seated already. Remove someone first.",
                            len(shown.seats),
                        )
                    )
                self.state = replace(shown, wanted=wanted)
            case AddBot(level):
                # A program is named on the command line only, never by a typed or piped line.
                if level not in LEVELS:
                    raise CannotDo(message("A bot is {levels}.", levels=either(LEVELS)))
                if self.free <= 0:
                    raise CannotDo(message("Every seat is taken."))
                self._add_bot(level)
            case Remove(seat):
                self._remove(seat)
            case Swap(first, second):
                self._swap(first, second)
            case SetWatchers(on):
                self.state = replace(shown, watchers=on)
            case SetHints(on, None):
                self.state = replace(shown, hints=on, hinted=frozenset())
            case SetHints(on, int(seat)):
                self._hint(seat, on)

    def _add_bot(self, bot: str) -> None:
        name = "Program" if bot.startswith(EXEC_PREFIX) else f"{bot.capitalize()} bot"
        self.state = self.state.with_seats([Seat(name, b"", self.state.seats[0].link, True)])
        self.bots[self.state.seats[-1].name] = bot

    def _remove(self, number: int) -> None:
        seats = self.state.seats
        if not 0 < number < len(seats):
            raise CannotDo(message("You can only remove another player or a bot."))
        seat = seats[number]
        if self.bots.pop(seat.name, None) is not None:
            self.state = self.state.without([seat])
        elif seat.link == seats[0].link:
            raise CannotDo(message("People at your own computer stay for as long as you do."))
        else:
            self.removed.add(seat.link)
            self.remove_party(seat.link)

    def _swap(self, first: int, second: int) -> None:
        seats = list(self.state.seats)
        if 0 in (first, second):
            raise CannotDo(message("The host keeps the first seat. Swap two of the others."))
        if first == second or not {first, second} <= set(range(len(seats))):
            raise CannotDo(message("Name two different players to swap."))
        seats[first], seats[second] = seats[second], seats[first]
        self.state = replace(self.state, seats=tuple(seats))

    def _hint(self, number: int, on: bool) -> None:
        shown = self.state
        if not 0 <= number < len(shown.seats):
            raise CannotDo(message("Nobody has that seat."))
        if shown.hints:
            raise CannotDo(message("Hints are on for everybody. Turn them off first."))
        name = shown.seats[number].name
        hinted = shown.hinted | {name} if on else shown.hinted - {name}
        self.state = replace(shown, hinted=hinted)


def _check_seats(rules: Rules, seats: int | None) -> None:
    try:
        if seats is not None:
            rules.check_seats(seats)
    except BadRules as error:
        raise CannotDo(message_of(error)) from error
