"""Tables with extensions, for a command that declares them. The vectors test each rule apart."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from casino_p2p.conformance.case import NotApplicable
from casino_p2p.conformance.cheater import Cheater
from casino_p2p.conformance.illegal_moves import breaking
from casino_p2p.conformance.live.cheat_scripts import strike
from casino_p2p.conformance.live.hearing import Link
from casino_p2p.conformance.live.hosting import Hosting
from casino_p2p.conformance.live.joining import Joining
from casino_p2p.conformance.live.next_game import Proposal
from casino_p2p.conformance.live.next_game_scripts import goes_on, played_out
from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import MANY_DEALS, Table, honestly, new_holder, new_key
from casino_p2p.conformance.live.trial import Again
from casino_p2p.conformance.live.wire import shown
from casino_p2p.record.encoding import array
from casino_p2p.record.entry import Entry
from casino_p2p.referee.beyond_head import winners
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.referee.referee import Referee
from casino_p2p.rules import PRESETS, Rules
from casino_p2p.rules.house import OPTIONS, spell

#: Each of these says which extensions it needs.
at_joiner = Scripts[Hosting]()
at_host = Scripts[Joining]("rematch", stays=True)
#: These are for a command that declares any.
at_extended_joiner, at_extended_host = Scripts[Hosting](), Scripts[Joining]()


def _building(me: Keyholder, referee: Referee, record: Sequence[Entry]) -> Entry:
    """Builds if it can, of a value that the fewest cards have: those holdings are the shortest."""
    assert referee.owed is not None
    moves = islice(me.view(referee).legal_moves(), 1000) if referee.owed.kind == "move" else ()
    if builds := [move for move in moves if move.value]:
        cards = referee.game.rules.cards_of_value
        return me.write(referee, min(builds, key=lambda move: len(cards(move.value or 0))))
    return honestly(me, referee, record)


async def _game(rules: Rules, seats: int, table: Hosting) -> None:
    table.rules, table.seats = rules, seats
    await table.sit_down()
    await table.play(write=_building)
    await table.ends()


# A Finnish target of 8 is more than a deal's cards have, so the first deal is scored in full.
for _name, _rules, _seats in (
    ("values.hand/finnish", replace(PRESETS["finnish"], target=8), 2),
    ("last-take.point/swedish", replace(PRESETS["swedish"], target=1), 2),
    ("values.hold/norwegian", replace(PRESETS["norwegian"], target=1), 2),
    ("each-spade.points/spade", replace(PRESETS["spade"], target=4), 3),
):
    _about = f"an honest game of {_rules.summary()}, for {_seats}"
    at_joiner.add(_name, _about, partial(_game, _rules, _seats), _rules.extensions())


def _with_all(names: Collection[str]) -> Rules:
    """Each of these extensions at its last value but the default."""
    options = [OPTIONS[name] for name in names if name in OPTIONS]
    values = [[v for v in (*each.words, *each.numbers) if v != each.default] for each in options]
    changes = [f"{each.name}={spell(own[-1])}" for each, own in zip(options, values, strict=True)]
    return PRESETS["standard"].with_house(["target=1", *changes])


@at_extended_joiner("extension.options/all-that-it-declares", "an honest game with each of them")
async def _all_at_once(table: Hosting) -> None:
    await _game(_with_all(table.declared), 2, table)


async def _won_in_mid_deal(table: Table) -> Proposal:
    proposal = await played_out(table)
    if not any(table.referee.position.hand_sizes):
        raise Again
    await table.trial.line(
        "game_end",
        scores=table.referee.position.scores,
        winners=winners(table.referee, ()),
        head=table.referee.head.hex(),
    )
    return proposal


_REMATCH = "a game that a take ends in mid-deal, and a rematch"


@at_joiner(
    "ends.complete/and-a-rematch", f"{_REMATCH}, under `draw`", ["ends", "rematch"], "--stay"
)
async def _rematch(table: Hosting) -> None:
    table.rules = Rules(draw=True, target=1, ends="at-once")
    await goes_on(_won_in_mid_deal, table)


@at_host("ends.complete/and-a-rematch", _REMATCH, ["ends"])
async def _its_rematch(table: Joining) -> None:
    if not _extended(await table.meet()).ends_at_once:
        raise NotApplicable("its games do not end in mid-deal")
    await goes_on(_won_in_mid_deal, table)


async def _cheat(cheater: Cheater, table: Hosting) -> None:
    table.rules = cheater.rules
    await strike([cheater], table)


for _cheater in (
    breaking("building.none", "a-build", "build", 1, replace(MANY_DEALS, building=False)),
    breaking(
        "must-take.trail", "a-card-that-can-take", "trail", 0, replace(MANY_DEALS, must_take=True)
    ),
):
    _id, _about = (
        f"{_cheater.rule}/{_cheater.name}",
        f"under {_cheater.rules.summary()}, {_cheater.about}",
    )
    at_joiner.add(_id, _about, partial(_cheat, _cheater), _cheater.rules.extensions())


def _extended(link: Link) -> Rules:
    assert link.lobby is not None
    if not link.lobby.rules.extensions():
        raise NotApplicable("its table has no extension")
    return link.lobby.rules


@at_extended_host("extension.options/a-whole-game", "an honest game under its extensions")
async def _its_game(table: Joining) -> None:
    _extended(await table.meet())
    await table.sit_down()
    await table.play(write=_building)
    await table.ends()


@at_extended_host(
    "knows.lobby/who-may-sit", "a late `have`, and joiners that lack one or all of its extensions"
)
async def _who_may_sit(table: Joining) -> None:
    trial, first = table.trial, await table.meet()
    names = [*_extended(first).extensions()]
    wire = await table.connect(key := new_key())
    await trial.never(lambda: "lobby" in wire.kinds, "no `lobby` before our `have`", 0.5, wire)
    late = await table.link_up(key, [new_holder()], wire)
    await trial.until(lambda: late.lobby, "`lobby` after our `have` (lobby.show)", [wire])
    await table.leave(late)
    for lacking in (names[:1], names[-1:], table.knows):
        await _turned_away(table, table.knows.difference(lacking))
    sizes = {len(array(lobby[-1])) for lobby in first.said("lobby")}
    trial.require(len(sizes) == 1, "no seat for any of them", "a `lobby` with one more")
    await table.sit_down()
    await table.plays_on()


async def _turned_away(table: Joining, knows: Collection[str]) -> None:
    key, trial = new_key(), table.trial
    table.knows_by_key[key.public] = knows
    link = await table.link_up(key, [], await table.connect(key))
    await link.wire.send(["sit", "Old", new_key().public, 0])
    expected = f"`lobby`, and `goodbye` with `version`, for one that knows {shown(sorted(knows))}"
    await trial.until(lambda: link.wire.ended or table.seat_of(link), expected)
    seen = link.wire.ended or "a seat for it"
    trial.require(link.lobby and link.wire.reason == "version", expected, seen)
    await table.leave(link)
