"""`casino conformance`: test an implementation against SPEC.md."""

import os
import signal
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

import click

from casino_p2p.cli.errors import Failure

if TYPE_CHECKING:
    from casino_p2p.conformance.case import Case, Result

_REPORT = click.Path(dir_okay=False, path_type=Path)


def cases_for(
    verifier: str | None,
    joiner: str | None,
    host: str | None,
    features: Collection[str] = (),
    extensions: Collection[str] = (),
) -> "list[Case]":
    """Those that test the commands given, or every case on this implementation."""
    from casino_p2p.conformance import parts, records
    from casino_p2p.rules.house import EXTENSIONS

    if verifier is None and joiner is None and host is None:
        from casino_p2p.conformance.live import own_cases

        return [*parts.part_cases(), *records.record_cases(records.own(), EXTENSIONS), *own_cases()]
    cases: list[Case] = []
    if verifier is not None:
        cases += records.record_cases(records.external(verifier), extensions)
    if joiner is not None or host is not None:
        from casino_p2p.conformance import live

        if joiner is not None:
            cases += live.joiner_cases(joiner, features=features, extensions=extensions)
        if host is not None:
            cases += live.host_cases(host, features=features, extensions=extensions)
    return cases


def _declared(
    typed: tuple[str, ...], what: str, known: Collection[str], every: Collection[str]
) -> set[str]:
    """`every` is what the word `all` stands for."""
    names = {word.strip().lower() for words in typed for word in words.split(",")} - {""}
    if unknown := sorted(names - {"all", *known}):
        listed = ", ".join(known)
        raise Failure(f"There is no {what} {unknown[0]!r}. There are {listed} and all.", 2)
    return (names - {"all"}).union(every) if "all" in names else names


def _features(typed: tuple[str, ...], live: bool) -> set[str]:
    if not any(typed):
        return set()
    from casino_p2p.conformance.live import ALL_FEATURES, FEATURES

    if not live:
        raise Failure("--features describes the CMD of --joiner or --host. Give one of those.", 2)
    return _declared(typed, "feature", FEATURES, ALL_FEATURES)


def _extensions(typed: tuple[str, ...], commanded: bool) -> set[str]:
    from casino_p2p.rules.house import EXTENSIONS

    if any(typed) and not commanded:
        raise Failure("--extensions describes a CMD. Give --verifier, --joiner or --host.", 2)
    return _declared(typed, "extension", EXTENSIONS, EXTENSIONS)


@click.command()
@click.option(
    "--verifier",
    metavar="CMD",
    help="Run CMD on each record, whose path replaces {file} or comes last. "
    "It prints what `casino verify --json` prints.",
)
@click.option("--joiner", metavar="CMD", help="Host tables, and run CMD to join at {address}.")
@click.option("--host", metavar="CMD", help="Run CMD to host at {port}, and join its tables.")
@click.option(
    "--features",
    metavar="LIST",
    multiple=True,
    help="Also test these optional parts of the joiner or host, such as rematch,carry-on "
    "or all,safeguards.",
)
@click.option(
    "--extensions",
    metavar="LIST",
    multiple=True,
    help="Also test these rule options of protocol/extensions.md, such as values,carry or all.",
)
@click.option(
    "--filter",
    "-k",
    "patterns",
    metavar="TEXT",
    multiple=True,
    help="Only cases whose id holds TEXT, where * is any text. Repeatable.",
)
@click.option("--list", "listing", is_flag=True, help="Print the cases' ids and run nothing.")
@click.option(
    "--export",
    metavar="FOLDER",
    type=click.Path(file_okay=False, path_type=Path),
    help="Save the cases' record files and run nothing.",
)
@click.option(
    "--jobs",
    "-j",
    metavar="N",
    type=click.IntRange(1, 256),
    help="Cases to run at once. Default: two for each processor, up to 8.",
)
@click.option("--json", "json_path", type=_REPORT, help="Write a JSON report to this file.")
@click.option("--junit", "junit_path", type=_REPORT, help="Write a JUnit XML report to this file.")
def conformance(
    verifier: str | None,
    joiner: str | None,
    host: str | None,
    features: tuple[str, ...],
    extensions: tuple[str, ...],
    patterns: tuple[str, ...],
    listing: bool,
    export: Path | None,
    jobs: int | None,
    json_path: Path | None,
    junit_path: Path | None,
) -> None:
    """Test an implementation of the protocol.

    With no CMD, tests this one. A case's id begins with the id of its requirement in SPEC.md or
    protocol/extensions.md. Exits with 1 if any case fails.
    """
    from casino_p2p.conformance import reports, runner

    live = joiner is not None or host is not None
    declared = _features(features, live), _extensions(extensions, live or verifier is not None)
    cases = runner.matching(cases_for(verifier, joiner, host, *declared), patterns)
    if not cases:
        raise Failure("No case matches that filter. `casino conformance --list` names them all.", 2)
    if listing:
        click.echo("\n".join(case.id for case in cases))
        return
    if export:
        _export(cases, export)
        return
    wanted = [(json_path, reports.as_json), (junit_path, reports.as_junit)]
    # A report that cannot be written is better known before the run than after it.
    for path, _ in wanted:
        _write(path, b"")
    # Live cases spend much of their time waiting.
    results = _run(cases, jobs or min(2 * (os.cpu_count() or 1), 8))
    click.echo(reports.summary(results))
    for path, render in wanted:
        _write(path, render(results))
    if any(result.mismatch for result in results):
        sys.exit(1)


def _run(cases: "list[Case]", jobs: int) -> "list[Result]":
    from casino_p2p.conformance import reports, runner
    from casino_p2p.conformance.case import BadCommand

    results, failed, terminal = {}, 0, sys.stderr.isatty()
    wipe = f"\r{'':40}\r" if terminal else ""
    # Being told to end is as Ctrl-C, so that the commands under test are ended too.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for done, result in enumerate(runner.run(cases, jobs), 1):
            results[result.case.id] = result
            click.echo(wipe, err=True, nl=False)
            if result.mismatch:
                failed += 1
                click.echo(f"FAIL {result.case.id}\n{reports.explanation(result.mismatch)}")
            if result.skipped:
                click.echo(f"SKIP {result.case.id}: {result.skipped}")
            if terminal or done % 100 == 0:
                click.echo(
                    f"{done} of {len(cases)} run, {failed} failed", err=True, nl=not terminal
                )
    except BadCommand as error:
        raise Failure(f"{error} Check the command and its quotes.", 2) from error
    finally:
        signal.signal(signal.SIGTERM, before)
        click.echo(wipe, err=True, nl=False)
    return [results[case.id] for case in cases]


def _export(cases: "list[Case]", folder: Path) -> None:
    from casino_p2p.conformance import records

    try:
        saved = records.export({case.id for case in cases}, folder)
    except OSError as error:
        raise Failure(f"Cannot write in {folder}: {error.strerror or error}.", 2) from error
    click.echo(
        f"Saved 1 record file in {folder}."
        if saved == 1
        else f"Saved {saved} record files in {folder}."
    )


def _write(path: Path | None, report: bytes) -> None:
    try:
        if path:
            path.write_bytes(report)
    except OSError as error:
        raise Failure(f"Cannot write {path}: {error.strerror or error}.", 2) from error
