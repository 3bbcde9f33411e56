import json
import os
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from casino_p2p.store import folders
from casino_p2p.store.folders import StoreError
from casino_p2p.store.record_file import RecordFile
from casino_p2p.store.records import RecordStore
from casino_p2p.store.summary import Summary, read_summary

SUMMARY = Summary("ab" * 32, 1, ("../Ann", "Bob"), (3, 8), "classic", "unfinished", people=(1,))
ITEMS = [["entry", b"body", b"signature"]]


def test_a_game_has_one_record_for_each_process_and_no_name_in_its_path(casino_home, tmp_path):
    RecordStore("one").save(SUMMARY, [])
    path = Path(RecordStore("one", tmp_path / "copy").save(SUMMARY, ITEMS))
    RecordStore("two").save(SUMMARY, [])
    assert path == casino_home / "games" / f"{'ab' * 8}-one.casino"
    assert len(list(path.parent.iterdir())) == 4
    with path.open("rb") as file:
        assert [list(item) for item in RecordFile(file)] == ITEMS
    assert (tmp_path / "copy").read_bytes() == path.read_bytes()
    assert read_summary(path) == replace(SUMMARY, size=path.stat().st_size)


@pytest.mark.parametrize(
    "change",
    [
        *(b"", b"\xff", b"[]", b"{}", b"null", b"[" * 10**5),
        *({"seat": 2}, {"seat": -1}, {"seat": "0"}, {"seat": []}, {"state": None}),
        *({"scores": [1]}, {"scores": [1, 2.5]}, {"names": 7}, {"names": "ab"}),
        *({"size": "7"}, {"winners": [2]}, {"people": [True]}, {"levels": [1]}, {"outline": []}),
    ],
    ids=lambda change: str(change)[:20],
)
def test_a_spoilt_summary_is_no_summary(change):
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    data = change if isinstance(change, bytes) else json.dumps(asdict(SUMMARY) | change).encode()
    path.with_suffix(".json").write_bytes(data)
    assert read_summary(path) is None


def test_a_record_is_never_replaced_by_a_shorter_one():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS * 2))
    longer = path.read_bytes()
    assert RecordStore("one").save(SUMMARY, ITEMS) == str(path)
    assert path.read_bytes() == longer


def test_an_owner_recalls_its_own_records_and_keeps_a_corrupt_one_aside():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    RecordStore("two").save(SUMMARY, [])
    assert [[list(item) for item in record] for record in RecordStore("one").recall()] == [ITEMS]
    path.write_bytes(spoilt := path.read_bytes()[:-1])
    assert list(RecordStore("one").recall()) == []
    assert path.with_suffix(".damaged").read_bytes() == spoilt


def test_a_copy_that_cannot_be_written_is_an_error_after_the_record_is_safe(casino_home, tmp_path):
    with pytest.raises(StoreError, match="Cannot write"):
        RecordStore("one", copy_to=tmp_path).save(SUMMARY, ITEMS)
    assert len(list(casino_home.glob("games/*.casino"))) == 1


@pytest.mark.parametrize("state", ["left out", "called off"])
def test_what_no_record_shows_is_kept_until_the_game_moves(state):
    RecordStore("one").save(replace(SUMMARY, state=state), ITEMS)
    assert read_summary(Path(RecordStore("one").save(SUMMARY, ITEMS))).state == state
    assert read_summary(Path(RecordStore("one").save(SUMMARY, ITEMS * 2))).state == "unfinished"


def test_carrying_on_alone_does_not_hide_that_we_were_left_out():
    RecordStore("one").save(replace(SUMMARY, state="left out"), ITEMS)
    path = Path(RecordStore("one").save(replace(SUMMARY, state="carried on"), ITEMS))
    assert read_summary(path).state == "left out"


def test_an_unchanged_record_is_not_written_again_unless_it_is_damaged():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    whole, file = path.read_bytes(), path.stat().st_ino
    RecordStore("one").save(SUMMARY, ITEMS)
    assert path.stat().st_ino == file
    path.write_bytes(whole[::-1])
    RecordStore("one").save(SUMMARY, ITEMS)
    assert path.read_bytes() == whole


def test_a_summary_that_cannot_be_written_stops_nothing():
    store = RecordStore("one")
    path = Path(store.save(SUMMARY, ITEMS))
    path.with_suffix(".json").unlink()
    path.with_suffix(".json").mkdir()
    store.save(replace(SUMMARY, state="finished"), ITEMS * 2)
    assert store.summaries[path].state == "finished"


def test_a_record_that_is_held_open_stops_only_the_end_of_a_game(monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    path = RecordStore("one").save(SUMMARY, ITEMS)
    monkeypatch.setattr(folders, "PAUSES", ())
    monkeypatch.setattr(os, "replace", held)
    assert RecordStore("one").save(SUMMARY, ITEMS * 2) == path
    with pytest.raises(StoreError, match="Access is denied"):
        RecordStore("one").save(replace(SUMMARY, state="finished"), ITEMS * 2)
