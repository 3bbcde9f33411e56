"""Rematches and following games. Most are for a command that declares them, and stays for them."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from casino_p2p.conformance.live.ending_scripts import says_done
from casino_p2p.conformance.live.hosting import Hosting
from casino_p2p.conformance.live.joining import Joining
from casino_p2p.conformance.live.next_game import Proposal, propose, refuses
from casino_p2p.conformance.live.script import Scripts
from casino_p2p.conformance.live.table import MANY_DEALS, Table, new_holder, new_key
from casino_p2p.conformance.live.trial import GRACE_SECONDS, Again
from casino_p2p.record.setup import Setup
from casino_p2p.referee.game import options_of
from casino_p2p.referee.keyholder import Keyholder
from casino_p2p.rules import Rules

at_joiner = Scripts[Hosting]()
rematch, carry_on = Scripts[Table]("rematch", True), Scripts[Table]("carry-on", True)
rematch_at_joiner = Scripts[Hosting]("rematch", True)
rematch_at_host = Scripts[Joining]("rematch", True)
carry_on_at_joiner = Scripts[Hosting]("carry-on", True)
carry_on_at_host = Scripts[Joining]("carry-on", True)


@at_joiner("offer.setup/a-rematch-unasked", "a game, and a new setup with its old signing key")
async def _unasked(table: Hosting) -> None:
    await table.sit_down()
    await table.play()
    await says_done(table)
    host, setup = new_holder(), replace(table.referee.game.setup, nonce=os.urandom(32))
    seats = replace(setup.seats[0], key=host.key.public), *setup.seats[1:]
    await refuses(table, host.set_up(replace(setup, seats=seats)), len(table.record) - 1)
    await table.ends()


async def played_out(table: Table) -> Proposal:
    await table.sit_down()
    await table.play()
    await says_done(table)
    await table.say("done", table.done())
    return Proposal(table)


async def resigns(table: Table, quitter: Keyholder) -> None:
    """This seat of ours resigns. The command may refuse `carry on` until it has every `done`."""
    await table.tell(quitter, "resign", [])
    await says_done(table)
    await table.say("done", table.done())
    for link in table.links:
        await table.flush(link)
    await says_done(table)


async def resigned(table: Table, bots: bool = False) -> Proposal:
    """The higher of our two seats resigns. A joiner sits after it, so its number may change."""
    table.place = 2
    _, far = await table.sit_down_three()
    await table.our_turn("reveal", far)
    await resigns(table, far)
    return Proposal(table, far, bots=bots)


async def _cheated(table: Table) -> Proposal:
    near, far = await table.sit_down_three()
    _, link = await table.our_turn("reveal", far)
    await table.offend(link, far.sign(table.referee, "reveal", []))
    await says_done(table, table.link_of(near))
    await table.tell(near, "done", table.done())
    return Proposal(table, far)


async def _standoff(table: Table, near: Keyholder, far: Keyholder) -> Proposal:
    """We offer to go on with a bot for `far`, and it offers to go on without one."""
    await Proposal(table, far, bots=True).offer()
    await table.flush(table.link_of(near))
    await (proposal := Proposal(table, far)).ask()
    return proposal


async def silent(table: Table) -> Proposal:
    """The higher of our two seats owes its reveal, and the command has offered to leave it out."""
    near, far = await table.sit_down_three()
    await table.our_turn("reveal", far)
    await table.caught_up(table.link_of(near))
    return await _standoff(table, near, far)


Opening = Callable[[Table], Awaitable[Proposal]]


async def goes_on(opening: Opening, table: Table) -> None:
    proposal = await opening(table)
    await proposal.go_over(await proposal.agree())
    await table.our_turn("shuffle")
    await table.plays_on()


async def _to_the_end(table: Hosting) -> None:
    table.rules, table.place = Rules(target=12), 2
    _, far = await table.sit_down_three()
    await table.play(lambda: table.referee.deal.number == 2)
    await table.our_turn("commit", far)
    await resigns(table, far)
    proposal = Proposal(table, far)
    await proposal.go_over(await proposal.agree())
    await table.play()
    await table.trial.line("game_end", scores=table.referee.position.scores)


rematch.add("offer.start/a-rematch", "a game, and a rematch", partial(goes_on, played_out))
for _name, _about, _opening in (
    ("offer.start/after-a-resignation", "a resignation by one of three", resigned),
    (
        "offer.start/with-a-stand-in",
        "a resignation, and a bot in that seat",
        partial(resigned, bots=True),
    ),
    ("offer.make/after-a-cheat", "a cheat by one of three", _cheated),
    ("offer.make/without-a-silent-seat", "no reveal from one of three", silent),
):
    carry_on.add(_name, f"{_about}, and offers", partial(goes_on, _opening))
carry_on_at_joiner.add(
    "offer.start/with-opening-scores", "a deal, a resignation, and a following game", _to_the_end
)


async def _left_behind(opening: Opening, table: Table) -> None:
    proposal = await opening(table)
    old_have = table.have(len(table.record))
    await proposal.go_over(await proposal.agree())
    await table.plays_on()
    await (link := table.links[0]).wire.cut()
    await table.rewire(link, 0)
    await link.wire.send(old_have)
    await table.caught_up(link)
    first = link.notes[: link.wire.kinds[: link.wire.kinds.index("entry")].count("note")]
    offered = {note.seat for note in first if note.kind == "offer"}
    own = {seat for seat, me in proposal.stayers.items() if me in link.holders}
    complete = offered | own == proposal.offers.keys()
    table.trial.require(complete, "the others' offers before the setup", f"those of {[*offered]}")
    await link.wire.send(table.have(len(table.record)))
    await table.plays_on()


_BEHIND = "a new link whose `have` is of the old game"
rematch.add("offer.sync/a-rematch", f"a rematch, and {_BEHIND}", partial(_left_behind, played_out))
carry_on.add(
    "offer.sync/a-following-game",
    f"a following game, and {_BEHIND}",
    partial(_left_behind, resigned),
)


def _other_key(seat: int, setup: Setup) -> Setup:
    seats = list(setup.seats)
    seats[seat] = replace(seats[seat], key=new_key().public)
    return replace(setup, seats=tuple(seats))


def head_start(setup: Setup) -> Setup:
    assert setup.follows is not None
    first, *rest = setup.follows.heirs
    heirs = replace(first, score=first.score + 1), *rest
    return replace(setup, follows=replace(setup.follows, heirs=heirs))


Change = Callable[[Setup], Setup]

_CHANGES: dict[str, Change] = {
    "other-rules": lambda s: replace(s, options=options_of(Rules(target=2))),
    "hints-allowed": lambda s: replace(s, hints=True),
    "another-name": lambda s: replace(s, seats=(replace(s.seats[0], name="Eve"), *s.seats[1:])),
}


async def _not_as_offered(opening: Opening, changes: dict[str, Change], table: Hosting) -> None:
    table.seats = 3
    proposal = await opening(table)
    await proposal.ask()
    await proposal.offer()
    for name, change in changes.items():
        table.trial.about = f"offers, and a setup with {name.replace('-', ' ')}"
        await refuses(table, proposal.sign(change(proposal.setup())))
        # Only a client that follows `offer.refuse` withdraws here, and so has to be asked again.
        if await table.trial.within(GRACE_SECONDS, lambda: proposal.is_withdrawn(table.links[0])):
            await proposal.ask()
    table.trial.about = "the setup that was offered, and then another with the same keys"
    await proposal.go_over(await propose(table, proposal.sign(proposal.setup())))
    await table.plays_on()
    await refuses(table, proposal.sign(proposal.setup()))
    await table.plays_on()


rematch_at_joiner.add(
    "offer.setup/not-the-rematch-offered",
    "offers of a rematch, and setups that differ from it",
    partial(_not_as_offered, played_out, _CHANGES | {"a-third-key": partial(_other_key, 2)}),
)
carry_on_at_joiner.add(
    "offer.setup/not-the-following-game-offered",
    "offers to carry on, and setups that differ from them",
    partial(_not_as_offered, resigned, _CHANGES | {"a-point-more": head_start}),
)


async def _seat_returns(table: Table) -> Proposal:
    proposal = await silent(table)
    if 0 in proposal.stayers:
        await proposal.offer()
    await table.step()
    return proposal


async def _deal_ends(table: Table) -> Proposal:
    """The seat to be left out has played its last card, so only the deal's end voids the offer."""
    table.rules = MANY_DEALS
    near, far = await table.sit_down_three()
    await table.our_turn("shuffle")
    if table.referee.position.dealer == table.seat(far):
        raise Again

    def far_is_through() -> bool:
        deal = table.referee.deal
        return len(deal.dealt_to) == len(deal.deck) > 0 and not deal.hand(table.seat(far))

    await table.play(far_is_through)
    await table.our_turn("move", near)
    proposal = await _standoff(table, near, far)
    await proposal.offer()
    await table.play(lambda: table.referee.deal.number == 2)
    return proposal


async def _replayed(opening: Opening, table: Hosting) -> None:
    proposal = await opening(table)
    await refuses(table, proposal.sign(proposal.setup()))
    await proposal.withdrawn(table.links[0])
    await table.plays_on()


for _name, _about, _opening in (
    ("after-the-seat-is-back", "an entry by the seat to be left out", _seat_returns),
    ("after-the-deal-is-over", "the deal's last moves", _deal_ends),
):
    carry_on_at_joiner.add(
        f"offer.setup/{_name}", f"offers, {_about}, and the setup", partial(_replayed, _opening)
    )


@carry_on("offer.lapse/the-seat-is-back", "its offer, and an entry by the seat that it leaves out")
async def _lapse(table: Table) -> None:
    proposal = await _seat_returns(table)
    await proposal.withdrawn(link := proposal.links[0])
    await table.cut(link)
    await proposal.withdrawn(link)
    table.trial.about = "its `withdraw`, and a new link whose `have` is of another game"
    await link.wire.cut()
    await table.rewire(link)
    await link.wire.send(["have", [os.urandom(32)]])
    await proposal.withdrawn(link)


@carry_on(
    "offer.lapse/a-seat-that-stays-resigns", "its offer, and a resignation by a seat it keeps"
)
async def _stayer_resigns(table: Table) -> None:
    proposal = await silent(table)
    (near,) = proposal.stayers.values()
    await table.tell(near, "resign", [])
    await proposal.withdrawn(proposal.links[0])


@carry_on("offer.lapse/another-plan", "the line `carry on`, and then `carry on with bots`")
async def _another_plan(table: Table) -> None:
    first = await resigned(table)
    await first.ask()
    second = Proposal(table, table.ours[first.plan.without[0]], bots=True)
    await second.ask()
    await first.withdrawn(first.links[0])
    await second.go_over(await second.agree())
    await table.plays_on()


async def _too_soon(table: Joining, proposal: Proposal, last: int) -> None:
    """Hearing fails the case if a setup comes before `agree`."""
    await proposal.ask()
    await table.flush(proposal.links[0])
    await proposal.go_over(await proposal.agree(last))
    await table.plays_on()


@rematch_at_host("offer.start/not-before-all-have-offered", "offers from all our seats but one")
async def _not_all(table: Joining) -> None:
    proposal = await played_out(table)
    *others, last = proposal.stayers
    for seat in others:
        await proposal.offer(seat)
    await _too_soon(table, proposal, last)


@rematch_at_host(
    "offer.start/not-after-bye", "an offer and `bye` from one seat, and the last offer"
)
async def _not_after_bye(table: Joining) -> None:
    # A `here` would say that we are back.
    table.heartbeat_seconds = 600
    near, far = await table.sit_down_three()
    await table.play()
    await says_done(table)
    await (proposal := Proposal(table)).ask()
    await proposal.offer(table.seat(near))
    bye, link = await table.tell(near, "bye", []), table.link_of(far)
    await table.trial.until(lambda: bye in link.notes, "`bye` passed on (notes.relay)", [link.wire])
    await proposal.offer(table.seat(far))
    await table.flush(link)


async def _spoilt(how: str, table: Joining) -> None:
    proposal = await resigned(table)
    ((seat, near),), far = proposal.stayers.items(), table.ours[proposal.plan.without[0]]
    if how == "another-plan":
        await Proposal(table, far, bots=True).offer()
    else:
        await proposal.offer(consent=os.urandom(64) if how == "a-false-consent" else None)
    if how == "a-withdrawn-offer":
        await proposal.withdraw(seat)
    await table.flush(table.link_of(near))
    await _too_soon(table, proposal, seat)


for _how in ("another-plan", "a-false-consent", "a-withdrawn-offer"):
    _about = f"a resignation, {_how.replace('-', ' ')}, and only later a sound offer"
    carry_on_at_host.add(f"offer.start/not-on-{_how}", _about, partial(_spoilt, _how))


@carry_on_at_host("offer.sync/an-entry-of-the-old-game", "an entry that crosses the next setup")
async def _crossed(table: Joining) -> None:
    proposal = await silent(table)
    chain = await proposal.agree()
    late = table.due(table.ours[proposal.plan.without[0]])
    await proposal.links[0].wire.send(late.as_item())
    await proposal.go_over(chain)
    await table.plays_on()


@carry_on_at_host("offer.provisional/moved-on-comes-last", "a following game, and a late commit")
async def _moved_on(table: Joining) -> None:
    proposal, trial = await silent(table), table.trial
    (left,) = (link for link in table.links if link not in proposal.links)
    await proposal.go_over(await proposal.agree())
    await trial.never(bool, "the old links to stay until all have committed", 1, left.wire)
    await table.plays_on()
    await trial.until(lambda: left.wire.ended, "`moved-on` for the seat that was left out")
    trial.require(left.wire.reason == "moved-on", "the reason `moved-on`", left.wire.ended)


@carry_on("offer.back/before-all-have-committed", "a following game, and `withdraw` for our commit")
async def _back(table: Table) -> None:
    proposal = await silent(table)
    old, links = table.chain, table.links
    await proposal.go_over(await proposal.agree())
    await proposal.withdraw(*proposal.stayers)
    table.chain, table.links = old, links
    expected = "it to end its links with `busy`"
    await table.trial.until(lambda: all(wire.ended for wire in table.wires), expected)
    for link in links:
        table.trial.require(link.wire.reason == "busy", expected, link.wire.ended)
        await table.relink(link)
    await proposal.withdrawn(proposal.links[0])
    await table.plays_on()


@carry_on("offer.back/not-once-all-have-committed", "a following game under way, and `withdraw`")
async def _not_back(table: Table) -> None:
    proposal = await silent(table)
    await proposal.go_over(await proposal.agree())
    await table.our_turn("shuffle")
    await proposal.withdraw(*proposal.stayers)
    await table.plays_on()
