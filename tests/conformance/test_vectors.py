import pytest

from casino_p2p.cli.conformance_command import own_verifier
from casino_p2p.conformance import parts, records, runner, vectors
from casino_p2p.conformance.making import entries, files, folder, following, proofs, setups
from casino_p2p.store import record_file

RECORDS = {vector["id"]: vector for vector in vectors.load("records")["records"]}


def failures(cases):
    return {r.case.id: r.mismatch.seen for r in map(runner.run_case, cases) if r.mismatch}


@pytest.mark.usefixtures("each_entry_judged_once")
@pytest.mark.parametrize("large", [False, pytest.param(True, marks=pytest.mark.long)])
def test_ours_passes_every_record(large):
    sizes = {name: len(vectors.record_bytes(vector)) for name, vector in RECORDS.items()}
    cases = [c for c in records.record_cases(own_verifier) if (sizes[c.id] > 42_000) == large]
    assert cases
    assert failures(cases) == {}


def test_ours_passes_every_primitive_and_position():
    assert failures(parts.part_cases()) == {}


@pytest.mark.parametrize(
    ("verdict", "at_fault"),
    [("finished", {"cheat", "corrupt"}), ("corrupt", {"finished", "unfinished", "cheat"})],
)
def test_a_verifier_that_accepts_or_refuses_everything_fails(verdict, at_fault):
    failed = failures(records.record_cases(lambda _path: {"verdict": verdict}))
    assert set(failed) >= {
        name for name, v in RECORDS.items() if v["expected"]["verdict"] in at_fault
    }
    assert {RECORDS[name]["expected"]["verdict"] for name in failed} >= at_fault


def test_the_records_of_one_opening_are_made_again_byte_for_byte():
    """Whole games take too long here. `scripts/make-vectors --check` makes everything."""
    makers = (
        *(files.framing, files.order, files.notes, files.resignations, files.encodings),
        *(setups.headers, setups.payloads, following.alone, following.after_the_old),
        *(entries.headers, entries.predecessors, entries.signatures, entries.turns, entries.forks),
        *(proofs.commits, proofs.reveals, proofs.shuffles, proofs.shares, proofs.moves),
    )
    made = [vector for maker in makers for vector in maker()]
    stored = {vectors.record_bytes(vector) for vector in RECORDS.values()}
    assert len(made) > 500
    for vector in made:
        content = vector.content
        data = content if isinstance(content, bytes) else b"".join(record_file.chunks(content))
        assert data in stored, vector.id


def test_the_primitives_and_the_worked_deal_are_made_again_byte_for_byte():
    for name, data in folder.small_files().items():
        assert (vectors.protocol_folder() / "vectors" / name).read_bytes() == data
