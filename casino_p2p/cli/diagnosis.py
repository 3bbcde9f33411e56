"""What `casino doctor` finds, as (label, sentence), each as soon as it is known."""

import os
import secrets
from collections.abc import Iterator
from contextlib import closing

import trio

from casino_p2p import __version__
from casino_p2p.cli import lan, options
from casino_p2p.cli.errors import BAD_USAGE, Failure
from casino_p2p.deck.libsodium import FlawedLibsodium, check_libsodium
from casino_p2p.net.addresses import DEFAULT_PORT, Address, literal, reach
from casino_p2p.net.codes import BadCode, parse_code
from casino_p2p.net.errors import LinkError
from casino_p2p.net.interfaces import Audience, in_vpn_range, interfaces, outward
from casino_p2p.net.listening import listen
from casino_p2p.net.probe import Probe, probe
from casino_p2p.net.socket_errors import permission_advice
from casino_p2p.net.tcp import TcpNetwork
from casino_p2p.record.signing import VERSION, SigningKey
from casino_p2p.store.folders import StoreError, journal_folder
from casino_p2p.store.journal import CannotLock, JournalFile

OK, NOTE, PROBLEM, TRY = "OK", "Note", "Problem", "Try"

Findings = Iterator[tuple[str, str]]


def of_this_machine() -> Findings:
    yield OK, f"This is casino {__version__}, which speaks protocol version {VERSION}."
    yield from _cryptography()
    yield from _saving()
    yield from _hosting(options.chosen_bind(None) or "")
    tables, nothing = lan.search()
    for line in lan.join_lines(tables):
        yield OK, line
    if not tables:
        yield NOTE, nothing
    yield (
        TRY,
        "A firewall shows only from outside: run `casino doctor ADDRESS` on the joiner's side.",
    )


def _cryptography() -> Findings:
    try:
        check_libsodium()
    except FlawedLibsodium as error:
        yield from _explained(error)


def _saving() -> Findings:
    # Not named like a journal, so that no list of games shows it.
    trial = journal_folder() / f"doctor-{secrets.token_hex(4)}"
    try:
        with closing(JournalFile(trial)) as disk:
            disk.replace(bytes(4096))
            disk.delete()
    except CannotLock as error:
        yield from _explained(error)
    except StoreError as error:
        reason = getattr(error.__cause__, "strerror", "")
        yield PROBLEM, f"Games cannot be saved in {trial.parent}: {reason}."
        yield TRY, "Free some space, make the folder writable, or set CASINO_HOME to another."
    else:
        yield OK, f"Games can be saved in {trial.parent.parent}."


async def _try_listening(bind: str) -> Address:
    """Raises LinkError."""
    choices = [Address(bind, DEFAULT_PORT), Address(bind, 0)]
    listener = listen(TcpNetwork(), SigningKey(os.urandom(32)), choices)
    listener.close()
    return listener.address


def _hosting(bind: str) -> Findings:
    try:
        host, port = trio.run(_try_listening, bind)
    except LinkError as error:
        yield from _explained(error)
        return
    if port == DEFAULT_PORT:
        yield OK, f"A table can be opened on port {DEFAULT_PORT}."
    else:
        yield NOTE, f"Port {DEFAULT_PORT} is in use, so a new table would take the next free one."
    if usable := outward(host):
        listed = ", ".join(f"{own.ip} ({own.audience.value})" for own in usable)
        yield OK, f"Others can join this machine at {listed}."
    elif bind:
        yield NOTE, f"Only this machine can join, because CASINO_BIND is {bind}."
    else:
        yield NOTE, "Only this machine can join, because it is on no network."


def of_table(address: Address, typed_code: str | None) -> Findings:
    try:
        code = "" if typed_code is None else parse_code(typed_code)
    except BadCode as error:
        raise Failure(str(error), BAD_USAGE) from error
    yield NOTE, f"Trying {address}, which can take some seconds."
    found = trio.run(probe, address, code)
    if found.reached and literal(address.host):
        yield OK, f"A connection gets through to {address}."
    elif found.reached:
        yield OK, f"A connection gets through to {address}, which is {found.reached}."
    if found.greeted and found.private:
        yield OK, f"A private table answers, and speaks our protocol version ({VERSION})."
    elif found.greeted:
        yield OK, f"A Casino table answers, and speaks our protocol version ({VERSION})."
    if found.error:
        yield from _stopped(address, found, found.error)
    elif found.admitted and code:
        yield OK, "It has a free seat, and the code is right."
        yield TRY, f"casino join {address.short} --code {code}"
    elif found.admitted:
        yield OK, "It has a free seat."
        yield TRY, f"casino join {address.short}"
    else:
        yield TRY, f"Ask the host for its code, then: casino join {address.short} --code CODE"


def _stopped(address: Address, found: Probe, error: LinkError) -> Findings:
    if found.reached is None and error.cause not in ("no-name", "blocked"):
        yield from _unreachable(address, error.cause)
    elif error.cause == "silent":
        yield PROBLEM, "What listens there says nothing: it is stopped, or is no Casino table."
        yield TRY, "Check the port, and that the host has not suspended casino (Ctrl-Z)."
    else:
        yield from _explained(error)
        if error.cause == "started":
            yield TRY, f"If a seat there is yours: casino resume --peer {address.short}"


def _explained(error: LinkError | FlawedLibsodium | CannotLock) -> Findings:
    yield PROBLEM, error.problem
    if error.advice:
        yield TRY, error.advice


def _unreachable(address: Address, cause: str) -> Findings:
    if cause == "refused":
        yield PROBLEM, f"Nothing is listening at {address}: the connection was refused."
    elif cause == "silent":
        yield PROBLEM, f"No answer comes from {address}."
    else:
        yield PROBLEM, f"There is no route to {address}."
    tables = lan.search()[0]
    allow = (
        f"In the host's firewall, allow Python, or TCP port {address.port}. "
        "On Windows, also set the network to Private."
    )
    if any(address in table.addresses for table in tables):
        yield NOTE, "That table is announced on this network, so a firewall is in the way."
        yield TRY, allow
        return
    if cause == "no-route" and not tables and (advice := permission_advice()):
        yield TRY, advice
    yield from _likely_cause(address, cause, allow)
    for line in lan.join_lines(tables):
        yield TRY, line


def _likely_cause(address: Address, cause: str, allow: str) -> Findings:
    ip, ours = literal(address.host), interfaces()
    running = "Check that `casino host` is running there, on the port that its screen shows."
    near = ip is not None and any(ip in own.network for own in ours)
    if ip and (ip.is_loopback or any(ip == own.ip for own in ours)):
        yield NOTE, f"{address.host} is this machine itself."
        yield (
            TRY,
            "Use the address on the host's screen; or start `casino host`, or the tunnel, here.",
        )
    elif cause == "refused":
        yield TRY, running
        yield TRY, f"If it is, a firewall is refusing. {allow}"
    elif ip and in_vpn_range(ip) and not near:
        if any(own.audience is Audience.VPN for own in ours):
            yield NOTE, f"{address.host} is a VPN's address, and this machine is on a VPN."
            yield TRY, running
            yield (
                TRY,
                "Check that both are on the same VPN, and that it lets them reach each other.",
            )
            yield TRY, allow
        else:
            yield NOTE, f"{address.host} is a VPN's address, and this machine is on no VPN."
            yield TRY, 'Connect to the host\'s VPN, or use its address marked "this network".'
    elif ip and not near and reach(ip) < 3:
        here = ", ".join(str(own.network) for own in outward("")) or "no network"
        yield NOTE, f"{address.host} is private to some network, and this machine is on {here}."
        yield TRY, "Get on the host's Wi-Fi or VPN. From another place, use a tunnel (ssh -L)."
    elif near:
        if cause == "silent":
            yield NOTE, "Either no table is open there, or a firewall is in the way."
            yield NOTE, "Windows is silent in both cases, and so is a machine that is asleep."
            yield TRY, running
        else:
            yield NOTE, "That machine is off, asleep or at another address, or has a firewall."
        yield TRY, allow
        yield TRY, "A guest Wi-Fi often keeps its devices apart: use the main one, or a hotspot."
    else:
        yield NOTE, "Probably a firewall or the host's router is in the way."
        yield TRY, running
        yield TRY, f"The router must forward TCP port {address.port} to the host's machine."
        yield TRY, allow
