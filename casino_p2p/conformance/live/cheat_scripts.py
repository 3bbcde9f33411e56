"""Cheating at a live table, and what must become of the evidence."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from casino_p2p.conformance.cheats import CHEATERS, Cheater
from casino_p2p.conformance.live.hosting import Hosting
from casino_p2p.conformance.live.joining import Joining
from casino_p2p.conformance.live.script import NoChance, Scripts
from casino_p2p.conformance.live.table import Link, Table, Writer, honestly
from casino_p2p.conformance.live.trial import Line
from casino_p2p.history.audit import audit_file
from casino_p2p.record.entry import Entry
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import Move

MAX_DEALS = 40

scripts, at_joiner, at_host = Scripts[Table](), Scripts[Hosting](), Scripts[Joining]()


async def _offend(table: Table, link: Link, *entries: Entry) -> None:
    table.trial.cheated = True
    table.offences.update(entry.hash for entry in entries)
    await link.wire.send(*(entry.as_item() for entry in entries))


async def _caught(table: Table, offence: Entry, rule: str) -> Line:
    line = await table.trial.line("cheat", seat=offence.seat, rule=rule)
    await table.say("done", table.done())
    await table.trial.exits(1)
    return line


async def _strike(cheaters: Sequence[Cheater], table: Table, write: Writer | None = None) -> None:
    """Whichever of our seats gets the chance first takes it."""
    await table.sit_down()
    looked = 0
    while looked < len(table.referees):
        # The command may be some entries ahead, and each head on the way could be the chance.
        referee, looked = table.referees[looked], looked + 1
        for me, cheater in ((me, cheater) for me in table.ours.values() for cheater in cheaters):
            if entries := cheater.attempt(me, referee, table.record[:looked]):
                *sound, offence = entries
                await table.caught_up(link := table.link_of(me), referee)
                for entry in sound:
                    await table.publish(link, entry)
                await _offend(table, link, offence)
                await _caught(table, offence, cheater.rule)
                return
        if referee is table.referee and referee.owed and referee.deal.number <= MAX_DEALS:
            await table.step(write or cheaters[0].write)
    raise NoChance


async def _at_our_table(cheater: Cheater, table: Hosting) -> None:
    helped = cheater.rule in _NEED_ACES
    table.rules, table.seats = cheater.rules, 3 if cheater.copies or helped else 2
    await _strike([cheater], table, partial(_feeding_aces, cheater, table) if helped else None)


def _feeding_aces(
    cheater: Cheater, table: Table, me: Keyholder, referee: Referee, record: Sequence[Entry]
) -> Entry:
    """Seat 2 only trails, and lays an ace when seat 0, which is next, can build 1 on it."""
    if referee.owed != (2, "move"):
        return cheater.write(me, referee, record)
    aces = sum(card.rank == 1 for card in table.ours[0].hand(referee).values())
    ready = aces > 1 and (cheater.rule == "take.ace" or 14 in referee.position.must_hold(0))
    card = max(me.hand(referee).values(), key=lambda card: (card.rank == 1) == ready)
    return me.write(referee, Move("trail", card))


#: These need a build of 1, for which one seat alone would wait dozens of deals.
_NEED_ACES = ("take.ace", "build.aces")
#: A host's rules may be any, and its game may have one deal.
_UNDER_ANY_RULES = ("entry.", "reveal.", "shuffle.", "shares.", "move.", "play.", "pile.")
_NEEDS_TWO_DEALS = "a-key-copied-from-the-last-deal"

for _cheater in CHEATERS.values():
    _name = f"{_cheater.rule}/{_cheater.name}"
    at_joiner.add(_name, _cheater.about, partial(_at_our_table, _cheater))
    if _cheater.rule.startswith(_UNDER_ANY_RULES) and _cheater.name != _NEEDS_TWO_DEALS:
        at_host.add(_name, _cheater.about, partial(_strike, [_cheater]))

for _name, _in_casino, _in_bundles in (
    ("play.legal/an-illegal-take", "an-illegal-take", "a-take-of-another-rank"),
    ("play.legal/a-build-without-the-card", "a-build-without-the-card", "a-build-in-bundles"),
):
    _either = [CHEATERS[_in_casino], CHEATERS[_in_bundles]]
    at_host.add(_name, f"{_either[0].about}, or the like in Bundles", partial(_strike, _either))


def _rival(table: Table, me: Keyholder, old: Entry) -> Entry:
    seat = me.seat(table.referee)
    return Entry.sign(me.key, old.number, old.previous, seat, "commit", [bytes(32)])


def _first_commit(table: Table, ours: bool) -> Entry:
    return next(entry for entry in table.record[1:] if (entry.seat in table.ours) == ours)


async def _late_rival(rule: str, table: Table) -> None:
    await table.sit_down()
    await table.our_turn("shuffle")
    rival = _rival(table, table.ours[min(table.ours)], _first_commit(table, rule == "entry.fork"))
    await table.caught_up(table.links[-1], table.referee)
    await _offend(table, table.links[-1], rival)
    await _caught(table, rival, rule)


scripts.add(
    "entry.fork/an-old-rival",
    "a second commit, long after the first, on another seat's link if there is one",
    partial(_late_rival, "entry.fork"),
)
scripts.add(
    "entry.turn/an-old-rival",
    "a commit of ours in the place of an old one of its own",
    partial(_late_rival, "entry.turn"),
)


@scripts("entry.fork/found-by-sync", "a new link from another branch of the record")
async def _fork_by_sync(table: Table) -> None:
    await table.sit_down()
    await table.our_turn("reveal")
    await table.plays_on()
    old = _first_commit(table, ours=True)
    rival = _rival(table, me := table.ours[old.seat], old)
    await (link := table.link_of(me)).wire.cut()
    hashes = dict.fromkeys([rival.hash, old.previous, table.referee.game.id])
    await table.relink(link, old.number, ["have", list(hashes)])
    expected = "its own branch, from where the records part (sync.send)"
    await table.trial.until(lambda: old.hash in link.got, expected, [link.wire])
    await _offend(table, link, rival)
    await _caught(table, rival, "entry.fork")


def _misnumbered(table: Table, me: Keyholder) -> Entry:
    due = honestly(me, table.referee, table.record)
    return Entry.sign(me.key, due.number + 1, due.previous, due.seat, due.kind, due.payload())


@scripts(
    "evidence.stop/a-true-entry-after-the-false", "a misnumbered entry, and then the right one"
)
async def _stop(table: Table) -> None:
    await table.sit_down()
    while True:
        me, link = await table.our_turn()
        due = honestly(me, table.referee, table.record)
        owed = table.referee.accept(due)[0].owed
        if owed and owed.seat not in table.ours:
            break
        await table.step()
    offence = _misnumbered(table, me)
    table.accept(due)
    link.known.add(due.hash)
    await _offend(table, link, offence, due)
    await _caught(table, offence, "entry.number")
    await table.trial.until(lambda: all(wire.ended for wire in table.wires), "its links to end")
    table.trial.require(table.record[-1] is due, "no more entries", f"its {table.record[-1].kind}")


@scripts("evidence.send/to-every-link", "a misnumbered reveal")
async def _send(table: Table) -> None:
    await table.sit_down()
    me, source = await table.our_turn("reveal")
    await _offend(table, source, offence := _misnumbered(table, me))
    expected = "the offending entry, on every link"
    await table.trial.until(lambda: all(offence.hash in to.got for to in table.links), expected)
    await _caught(table, offence, "entry.number")


async def _file(rule: str, table: Table) -> None:
    await table.sit_down()
    me, link = await table.our_turn("reveal")
    own = next(entry for entry in table.record[1:] if entry.seat == me.seat(table.referee))
    offence = _rival(table, me, own) if rule == "entry.fork" else _misnumbered(table, me)
    await _offend(table, link, offence)
    path = str((await _caught(table, offence, rule)).get("evidence"))
    expected = ("cheat", table.referee.game.id.hex(), offence.seat, rule)
    seen = _verdict_on(Path(path))
    table.trial.require(seen == expected, f"a file with the verdict {expected}", seen)


def _verdict_on(path: Path) -> object:
    try:
        if not path.is_file():
            return f"no file at {path}"
        with path.open("rb") as file:
            found = audit_file(file)
    except (OSError, ValueError) as error:
        return error
    return found.verdict, found.game, found.seat, found.rule


scripts.add("evidence.file/of-a-bad-entry", "a misnumbered reveal", partial(_file, "entry.number"))
scripts.add("evidence.file/of-a-fork", "a second commit", partial(_file, "entry.fork"))
