"""The warning before a connected seat is left out, and the notes `warning` and `auto`."""

import trio

from casino_p2p.conformance.live.next_game import Proposal
from casino_p2p.conformance.live.script import SAFEGUARDS, Scripts
from casino_p2p.conformance.live.table import Table, note_of
from casino_p2p.conformance.live.trial import Timeout
from casino_p2p.conformance.live.wire import shown
from casino_p2p.record.encoding import Value
from casino_p2p.referee.keyholder import Keyholder

#: As `offer.warn` has it. Taken from the client, it would follow a mistake there.
WARNING_SECONDS = 30
#: A command may refuse `carry on` until a seat has kept it waiting for so long.
AWAITED_SECONDS = 10
RETYPE_SECONDS = 2
#: On a busy machine, one note may take this much longer to reach us than another.
SLACK_SECONDS = 2

scripts = Scripts[Table](SAFEGUARDS)
carry_on = Scripts[Table](SAFEGUARDS, stays=True)


async def _warns(table: Table) -> tuple[Keyholder, float]:
    """Our higher seat owes its reveal, and must be warned. Returns it, and when its time is up."""
    _, far = await table.sit_down_three()
    _, link = await table.our_turn("reveal", far)
    trial, seconds = table.trial, AWAITED_SECONDS + table.trial.patience
    wanted: Value = [len(table.record), [table.seat(far)], WARNING_SECONDS]
    expected = f"the note `warning` with {shown(wanted)}, before any `offer`"

    def answered() -> bool:
        return bool(table.its_notes(link, "warning") or _has_offered(table))

    with trio.move_on_after(seconds):
        while not answered():
            await trial.type("carry on")
            await trial.within(RETYPE_SECONDS, answered)
    if not answered():
        raise trial.mismatch(expected, f"nothing of the kind in {seconds:g} s", Timeout)
    trial.require(not _has_offered(table), expected, "an `offer`")
    first = table.its_notes(link, "warning")[0].payload
    trial.require(first == wanted, expected, shown(first))
    return far, trio.current_time() + WARNING_SECONDS


def _has_offered(table: Table) -> bool:
    return any(table.its_notes(link, "offer") for link in table.links)


async def _no_offer_until(table: Table, deadline: float, expected: str) -> None:
    seconds = deadline - trio.current_time()
    await table.trial.never(lambda: _has_offered(table), expected, seconds, *table.wires)


@carry_on(
    "offer.warn/half-a-minute-before-the-offer",
    "no reveal from a seat that is connected, and the line `carry on`",
    ["carry-on"],
)
async def _waits(table: Table) -> None:
    far, time_up = await _warns(table)
    await _no_offer_until(table, time_up - SLACK_SECONDS, "no `offer` for 30 s after its `warning`")
    await (proposal := Proposal(table, far)).await_offers()
    await proposal.go_over(await proposal.agree())
    await table.plays_on()


@carry_on(
    "offer.warn/no-offer-once-the-seat-signs",
    "the line `carry on`, an entry by the seat that it warns, and then silence again",
    ["carry-on"],
)
async def _heeded(table: Table) -> None:
    far, time_up = await _warns(table)
    await table.step()
    await table.our_turn(who=far)
    await _no_offer_until(table, time_up + SLACK_SECONDS, "no `offer`, as that seat has signed")
    await table.plays_on()


@carry_on(
    "offer.warn/agreeing-is-not-delayed",
    "our offer without a seat that is connected, and the line `carry on`",
    ["carry-on"],
)
async def _agrees(table: Table) -> None:
    near, far = await table.sit_down_three()
    await table.our_turn("reveal", far)
    await table.caught_up(table.link_of(near))
    await (proposal := Proposal(table, far)).offer()
    await table.flush(table.link_of(near))
    table.hearing.may_set_up = 0 not in proposal.stayers
    # The time allowed for each of these steps is shorter than a warning.
    await proposal.ask()
    await proposal.go_over(await proposal.start())
    await table.plays_on()


@scripts("notes.relay/warning-and-auto", "`warning` and `auto` by the third seat, and a new link")
async def _relayed(table: Table) -> None:
    near, far = await table.sit_down_three()
    await table.our_turn("reveal", near)
    trial, link = table.trial, table.link_of(near)
    warning = await table.tell(far, "warning", [len(table.record), [table.seat(near)], 30])
    auto = await table.tell(far, "auto", [1])
    if link is not table.link_of(far):
        expected = "our `warning` and `auto` on the other link"
        await trial.until(lambda: warning in link.notes and auto in link.notes, expected)
    await table.flush(link)
    expected = "the third seat's `auto` again on a new link"
    await trial.until(lambda: auto in link.notes, expected, [link.wire])
    await table.plays_on()


@scripts("notes.fault/warning-and-auto", "payloads of other forms, each followed by a new link")
async def _faults(table: Table) -> None:
    await table.each_ends_the_link(
        {
            "a-warning-of-31-seconds": note_of("warning", [1, [1], 31]),
            "a-warning-of-seat-4": note_of("warning", [1, [4], 30]),
            "an-auto-of-2": note_of("auto", [2]),
        }
    )
