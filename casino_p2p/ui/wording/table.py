"""What happens at a table, and how things stand there, as sentences."""

from casino_p2p import events
from casino_p2p.rules.cards import restyle
from casino_p2p.ui.state import TableState

from .lobby import WATCHERS_LEARN, changes
from .play import Wording, counted, listed

CHECKING = "Checking the saved game"


class TableWording(Wording):
    """Speaks of `state` as it is now, to the player whose state it is."""

    def __init__(self, state: TableState, style: str, brackets: bool = True) -> None:
        super().__init__(style, state.names, state.me, brackets)
        self.state = state

    def to(self, seat: int) -> Wording:
        """For the eyes of one person, who is "you" whoever else sits at this computer."""
        return Wording(self.style, self.names, seat, self.brackets)

    def news(self, event: events.Event) -> list[str]:
        """What to say about the event that the state has just learnt."""
        state = self.state
        match event:
            case events.Lobby() if state.lobby_before:
                return list(changes(state.lobby_before, event, self))
            case events.Nudged():
                return [f"{self.does(event.by, 'nudge')} {self.name(event.seat)}."]
            case events.Warned():
                return [self.warning(event)]
            case events.Started(follows=follows) if follows:
                return [self.following(follows), self.score(event.rules, event.scores)]
            case events.Round():
                return [self.dealt(event.position, event.fresh)]
            case events.Drew(card=card):
                draws = self.does(event.seat, "draw")
                last = ["Last! That was the final card to be drawn."] * event.position.last
                return [f"{draws} {card.text(self.style)}.", *last] if card else last
            case events.Moved():
                sweep = [f"A {event.position.rules.terms.sweep}!"] if event.sweep else []
                return [self.move(event.seat, event.move), *sweep]
            case events.DealEnded() if state.rules:
                return self.sheet(state.rules, event.result)
            case events.GameEnded() if state.rules:
                outcome = self.outcome(state.rules, event.scores, event.winners)
                return [outcome, self.tally()] if event.tally else [outcome]
            case events.Left(resigned=True):
                return [f"{self.does(event.seat, 'resign')}. {self.void_deal()}".strip()]
            case events.Left() if event.seat not in state.people:
                return [self._gone(self._left_with(event.seat))]
            case events.Cheated():
                return self.cheat(event)
            case events.Waiting():
                return [self.waiting(event)]
            case events.Status():
                before = state.status_before
                return self._game_changes(before, event) + self._table_changes(before, event)
            case events.Refused():
                return [restyle(event.reason, self.style)]
            case events.Notice():
                return [event.text]
        return []

    def _game_changes(self, before: events.Status, now: events.Status) -> list[str]:
        lines: list[str] = []
        if now.phase not in ("playing", "stopped"):
            return lines
        if not self.state.played_out:
            lost = (each for each in now.absent if each.why == "unreachable")
            lines += [self.absence(each) for each in lost if each not in before.absent]
            back = {each.seat for each in before.absent} - {each.seat for each in now.absent}
            lines += [f"{self.names[seat]} is back." for seat in sorted(back)]
        lines += self._auto_changes(before, now)
        offered = {(each.seat, each.without) for each in now.offers}
        kept = any((each.by, each.without) in offered for each in before.warnings)
        if before.warnings and not now.warnings and not kept:
            lines.append("The countdown has stopped.")
        offering = {offer.seat for offer in now.offers}
        for offer in self.state.offers(before):
            if offer.seat not in offering:
                whose = "Your" if offer.seat == self.me else self.whose(offer.seat)
                lines.append(f"{whose} offer {self._terms(offer, 'of')} has lapsed.")
        lines += [self.offer(each) for each in self.state.offers(now) if each not in before.offers]
        wishes = self.state.calling_off(now)
        lines += [self.calling_off(each) for each in wishes if each not in before.calling_off]
        if before.calling_off and not wishes and not self.state.stopped:
            lines.append("The game is not called off.")
        return lines

    def _auto_changes(self, before: events.Status, now: events.Status) -> list[str]:
        lines = []
        if began := [self.name(seat) for seat in now.auto if seat not in before.auto]:
            lines.append(f"A bot now plays for {listed(began)}.")
        if ended := [self.name(seat) for seat in before.auto if seat not in now.auto]:
            lines.append(f"A bot no longer plays for {listed(ended)}.")
        return lines

    def _table_changes(self, before: events.Status, now: events.Status) -> list[str]:
        state, lines = self.state, []
        if set(state.hinted) - set(state.hinted_before):
            lines.append(self.hinted())
        if before.phase == now.phase and not state.hints:
            ended = (name for name in state.hinted_before if name not in state.hinted)
            lines += [f"{name} no longer has hints." for name in ended if name in self.names]
        if set(now.queue) - set(before.queue):
            lines.append(self.queue())
        if now.watchers > before.watchers:
            lines.append(f"{self.watching()} {WATCHERS_LEARN}")
        elif now.watchers < before.watchers:
            lines.append(self.watching())
        return lines

    def tally(self) -> str:
        """Who is winning the evening; nothing before a game has ended."""
        rows = ", ".join(
            f"{events.name_and_figure(each.name, each.won)} of {each.games}"
            for each in self.state.tally
        )
        return rows and f"Games won this evening: {rows}."

    def hinted(self) -> str:
        """Who may have hints at a table that has none; else nothing."""
        names = self.state.hinted
        return f"{listed(names)} may ask for hints." if names else ""

    def queue(self) -> str:
        """For the host: who waits for a seat; else nothing."""
        names = self.state.status.queue
        verb = "is" if len(names) == 1 else "are"
        return f"{listed(names)} {verb} waiting for a seat." if names else ""

    def outdated(self) -> str:
        """For the host: whom going back to the lobby would drop; else nothing."""
        names = listed(map(self.name, self.state.status.outdated))
        return names and f"{names} will have to join again: that casino is too old to be reseated."

    def calling_off(self, wish: events.CallingOff) -> str:
        """A wish to go back to the lobby before the first move."""
        without = f", without {listed(map(self.name, wish.without))}" * bool(wish.without)
        return (
            f"{self.does(wish.seat, 'want')} to call this game off and reopen the lobby{without}."
        )

    def ready(self, seat: int) -> str:
        """Before a hand is shown at a computer that several people share."""
        return f"{self.names[seat]}, it is your turn. Press Enter when the others look away."

    def watching(self) -> str:
        count = self.state.status.watchers
        return f"{counted(count, 'watcher')} at the table." if count else "Nobody is watching now."

    def absence(self, absent: events.Absent) -> str:
        """Only what is known: a seat that cannot be reached may be there, and cut off."""
        name = self.names[absent.seat]
        if absent.why == "unreachable":
            if absent.through is None:
                return f"{name} cannot be reached."
            relay = f"{self.whose(absent.through)} machine"
            return f"{name} cannot be reached. The link ran through {relay}, which could be why."
        if absent.why != "adjourned":
            return f"{name} has {absent.why}."
        return self._gone([absent.seat])

    def _left_with(self, seat: int) -> list[int]:
        """A computer says goodbye once, for all the people at it."""
        players, absent = self.state.players, self.state.status.absent
        told = {each.seat for each in absent if each.why in ("resigned", "cheated")}
        return [
            other
            for other, player in enumerate(players)
            if other == seat
            or (player.machine == players[seat].machine and not player.bot and other not in told)
        ]

    def _gone(self, seats: list[int]) -> str:
        who = listed(self.names[seat] for seat in seats) + (" have" if seats[1:] else " has")
        if self.state.stopped or not self.state.started or self.state.status.phase == "stopped":
            return f"{who} left."
        return f"{who} adjourned, and may come back with casino resume."

    def waiting(self, event: events.Waiting) -> str:
        seconds = event.seconds
        time = counted(seconds, "second") if seconds < 120 else counted(seconds // 60, "minute")
        whom = "your bot" if event.seat == self.me else self.names[event.seat]
        why = "" if event.reachable else ", who cannot be reached"
        return f"Waiting for {whom}{why}: {time} so far."

    def offer(self, offer: events.Offered) -> str:
        return f"{self.does(offer.seat, 'want')} {self._terms(offer)}."

    def _terms(self, offer: events.Offered, of: str = "") -> str:
        if not offer.without:
            return f"{of} a rematch".strip()
        gone = listed(map(self.name, offer.without))
        return f"to carry on {'with a bot in place of' if offer.bots else 'without'} {gone}"

    def warning(self, warning: events.Warned) -> str:
        """A countdown, and what would stop it."""
        gone = listed(map(self.name, warning.without))
        start = f"{self.does(warning.by, 'will', 'will')} offer to carry on without {gone}"
        start += f" in {counted(warning.seconds, 'second')}"
        if self.state.stopped:
            advice = " To stay in, agree to carry on." if self.state.warns_us(warning) else ""
            return f"{start}.{advice}"
        if self.me in warning.without:
            return f"{start}, unless you move."
        who = gone if len(warning.without) == 1 else "one of them"
        return f"{start}, unless {who} moves."

    def short_warning(self, warning: events.Warned) -> str:
        """The same with no names, for a narrow window."""
        if not self.state.warns_us(warning):
            return f"An offer to carry on comes in {warning.seconds} s."
        verb = "Agree" if self.state.stopped else "Move"
        return f"{verb} within {warning.seconds} s, or you may be left out."

    def carrying_on(self) -> list[str]:
        """What it would mean, for whoever may offer it or agree to it; else nothing."""
        status = self.state.status
        if not status.without:
            return []
        gone = listed(map(self.name, status.without))
        voids = "" if self.state.stopped else f" and voids deal {self.state.open_deal}"
        lines = [f"Carrying on leaves out {gone}{voids}. The scores of completed deals stand."]
        if "carry on with bots" in status.allowed:
            host = events.stand_in_host(status.without)
            whose = "this" if self.state.shares_my_machine(host) else self.whose(host)
            lines.append(
                f"If bots stand in, {whose} machine holds their cards, "
                "and the game does not count in the standings."
            )
        return lines

    def following(self, follows: events.Followed) -> str:
        return (
            f"This game carries on an earlier one, without {listed(follows.left)}. "
            f"Deal {follows.void_deal} of that game is void."
        )

    def void_deal(self) -> str:
        return "" if self.state.scored else f"Deal {self.state.open_deal} is void."

    def cheat(self, cheat: events.Cheated) -> list[str]:
        reason = restyle(cheat.reason, self.style)
        evidence = [
            f"The evidence is in {cheat.evidence}",
            "Anyone can check it, with casino verify and that file.",
        ]
        return [
            f"The game has stopped: {self.names[cheat.seat]} {reason} (rule {cheat.rule}).",
            "That seat signed what it sent, so this is no network fault. Completed deals stand.",
            *(evidence if cheat.evidence else []),
        ]

    def missed(self, said: events.Said) -> str:
        """For a chat line of mine that some seats do not have."""
        return f"Not delivered to {listed(map(self.name, said.missed_by))} yet"

    def machine(self, seat: int) -> str:
        """Whose machine a bot runs on, or whose a player shares; else nothing."""
        player, mine = self.state.players[seat], self.state.shares_my_machine(seat)
        if self.state.shared and seat in self.state.people:
            return "played by a bot" if player.bot else "on this machine"
        if player.machine != seat and seat != self.me:
            ours = "this" if self.state.shared else "your"
            whose = ours if mine else self.whose(player.machine)
            return f"{'a bot, on' if player.bot else 'shares'} {whose} machine"
        if player.bot:
            return "played by a bot" if mine else "a bot, on its own machine"
        return ""

    def seating(self) -> list[str]:
        """A line for each seat."""
        rules, lines = self.state.rules, []
        for seat, name in enumerate(self.names):
            notes = ["you" * (seat == self.me), self.machine(seat)]
            if seat in self.state.status.auto:
                notes.append("now played by a bot")
            if rules and rules.teams and len(self.names) == 4:
                notes.append(f"partner of {self.names[seat ^ 2]}")
            notes.append("has hints" * (name in self.state.hinted))
            about = ", ".join(filter(None, notes))
            lines.append(f"  {name} ({about})" if about else f"  {name}")
        return lines
