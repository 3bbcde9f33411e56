import json
import shlex
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from casino_p2p.conformance.case import Case, Mismatch, Result
from casino_p2p.conformance.reports import summary

CASE = "entry.turn/twice-in-a-row"


def python(*words):
    return shlex.join([Path(sys.executable).as_posix(), *words])


def printing(text):
    return python("-S", "-c", f"print({text!r})")


@pytest.mark.parametrize("place", [["--json"], ["{file}", "--json"]])
def test_our_own_command_passes_as_a_verifier(command, place):
    verifier = python("-m", "casino_p2p", "verify", *place)
    assert command("conformance", "--verifier", verifier, "-k", CASE) == (
        0,
        "1 passed, 0 failed.\n",
    )


def test_a_failure_says_what_was_sent_expected_and_seen_in_every_report(command, tmp_path):
    verifier = printing('{"verdict": "corrupt", "rule": "file.magic"}')
    reports = ["--json", tmp_path / "r.json", "--junit", tmp_path / "r.xml"]
    status, output = command(
        "conformance", "--verifier", verifier, "-k", CASE, "-k", "magic/*empty", *reports
    )
    assert status == 1
    assert output.startswith(f"FAIL {CASE}\n  sent:     a record file of ")
    assert '  expected: {"verdict": "cheat", ' in output
    assert '  seen:     {"verdict": "corrupt", ' in output
    assert output.endswith("SPEC.md: entry.turn (1)\n1 passed, 1 failed.\n")
    report = json.loads((tmp_path / "r.json").read_text())
    assert (report["passed"], report["failed"]) == (1, 1)
    (failed,) = (case for case in report["cases"] if not case["passed"])
    assert (failed["id"], json.loads(failed["expected"])["seat"]) == (CASE, 0)
    suite = ElementTree.parse(tmp_path / "r.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert suite.find("testcase[failure]").get("classname") == "entry.turn"


@pytest.mark.parametrize("text", ["", "[]", "\x1b[2J<b>\x01"])
def test_output_that_is_no_verdict_fails_the_case_and_stays_text(command, tmp_path, text):
    status, output = command(
        "conformance", "--verifier", printing(text), "-k", CASE, "--junit", tmp_path / "r.xml"
    )
    assert (status, "no JSON object: status 0" in output, "\x1b" in output) == (1, True, False)
    assert "no JSON object" in ElementTree.parse(tmp_path / "r.xml").findtext(".//failure")


@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        (["--verifier", "./no-such-program"], "Cannot run ./no-such-program"),
        (["--verifier", "'unclosed"], "Cannot read the command"),
        (["--verifier", " "], "is empty"),
        (["--joiner", "x", "--features", "rematch,jokers"], "no feature 'jokers'. There are carry"),
        (["--verifier", "x", "--features", "all"], "--joiner or --host"),
        (["--verifier", "x", "--extensions", "jokers"], "no extension 'jokers'. There are build"),
        (["--extensions", "all"], "--verifier, --joiner or --host"),
        (["--verifier", "x", "-k", "no such case"], "No case matches"),
        (["--verifier", "x", "--json", "no-such-folder/r.json"], "Cannot write"),
    ],
)
def test_wrong_usage_is_one_sentence(command, words, sentence):
    status, output = command("conformance", *words)
    assert (status, len(output.strip().splitlines())) == (2, 1)
    assert sentence in output


def test_cases_are_listed_one_a_line_and_exported_as_files(command, tmp_path):
    status, output = command("conformance", "--verifier", "x", "--list", "-k", "entry.number/")
    names = output.splitlines()
    assert status == 0
    assert "entry.number/0" in names
    assert command("conformance", "--export", tmp_path / "out", "-k", "entry.number/")[0] == 0
    saved = sorted((tmp_path / "out").iterdir())
    assert {path.stem for path in saved} == {name.replace("/", "--") for name in names}
    assert json.loads(command("verify", "--json", saved[0])[1])["rule"] == "entry.number"


def test_a_case_that_shows_nothing_is_skipped_and_not_passed(command, tmp_path):
    host = python("-m", "casino_p2p", "host", "--auto", "easy", "--ui", "json", "--port")
    reports = ["--json", tmp_path / "r.json", "--junit", tmp_path / "r.xml"]
    status, output = command("conformance", "--host", host, "-k", "chat-is-passed-on", *reports)
    assert (status, output.splitlines()[-1]) == (0, "0 passed, 0 failed, 1 skipped.")
    (case,) = json.loads((tmp_path / "r.json").read_text())["cases"]
    assert not case["passed"] and "nobody to relay to" in case["skipped"]
    assert ElementTree.parse(tmp_path / "r.xml").find(".//skipped") is not None


def test_the_summary_names_the_requirement_that_failed_on_the_way():
    mismatch = Mismatch("a game", "a sound `entry`", "one refused under move.proof: false")
    result = Result(Case("report.lines/a-game", "a game", print), 0, mismatch)
    assert "SPEC.md: move.proof (1), report.lines (1)\n0 passed, 1 failed." in summary([result])


def test_a_feature_adds_its_cases_and_no_others(command):
    def listed(*features):
        return set(command("conformance", "--joiner", "x", "--list", *features)[1].split())

    plain, every = listed(), listed("--features", "all")
    assert listed("--features", "fault") - plain == {"link.fault/joiner-names-the-rule"}
    assert (
        listed("--features", "Rematch, carry-on", "--features", "fault,resign,evening")
        == every
        > plain
    )
    added = listed("--features", "all,safeguards") - every
    assert {name.partition("/")[0] for name in added} >= {"offer.warn", "offer.refuse"}
    assert not [name for name in every if name.startswith(("offer.warn", "offer.refuse"))]
