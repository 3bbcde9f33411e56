import os
from dataclasses import replace
from pathlib import Path

import pytest

from casino_p2p.store import folders
from casino_p2p.store.facts import known_facts
from casino_p2p.store.folders import StoreError
from casino_p2p.store.record_file import RecordFile
from casino_p2p.store.records import RecordStore
from tests.saved_games import made_up

SUMMARY = made_up("ab" * 32, "../Ann Bob")
FINISHED = made_up("ab" * 32, "../Ann Bob", won=[0])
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
    assert replace(known_facts(path), order=0, saved=0) == SUMMARY.facts


def test_a_game_that_is_taken_up_again_becomes_the_latest():
    first, second = (Path(RecordStore(owner).save(SUMMARY, ITEMS)) for owner in ("one", "two"))
    assert known_facts(first).order < known_facts(second).order
    RecordStore("one").save(SUMMARY, ITEMS)
    assert known_facts(first).order > known_facts(second).order


def test_a_game_keeps_the_preset_that_it_began_with():
    RecordStore("one", preset=lambda: "finnish").save(SUMMARY, ITEMS)
    path = Path(RecordStore("one", preset=lambda: "spade").save(SUMMARY, ITEMS * 2))
    assert known_facts(path).preset == "finnish"


def test_a_record_is_never_replaced_by_a_shorter_one():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS * 2))
    longer = path.read_bytes()
    assert RecordStore("one").save(SUMMARY, ITEMS) == str(path)
    assert path.read_bytes() == longer


def test_an_owner_recalls_its_own_records_and_keeps_a_corrupt_one_aside():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    RecordStore("two").save(SUMMARY, [])
    assert [[list(item) for item in record] for record in RecordStore("one").read_all()] == [ITEMS]
    path.write_bytes(damaged := path.read_bytes()[:-1])
    assert list(RecordStore("one").read_all()) == []
    assert path.with_suffix(".damaged").read_bytes() == damaged


def test_a_copy_that_cannot_be_written_is_an_error_after_the_record_is_safe(casino_home, tmp_path):
    with pytest.raises(StoreError, match="Cannot write"):
        RecordStore("one", copy_to=tmp_path).save(SUMMARY, ITEMS)
    assert len(list(casino_home.glob("games/*.casino"))) == 1


@pytest.mark.parametrize("fate", ["left out", "called off"])
def test_what_no_record_shows_is_kept_until_the_game_moves(fate):
    RecordStore("one").save(made_up(SUMMARY.game, fate=fate), ITEMS)
    assert known_facts(Path(RecordStore("one").save(SUMMARY, ITEMS))).fate == fate
    assert known_facts(Path(RecordStore("one").save(SUMMARY, ITEMS * 2))).fate is None


def test_a_copy_of_a_record_is_not_recalled_or_moved():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    (attributes := path.with_name(f"._{path.name}")).write_bytes(b"\0\5\26\7")
    assert len(list(RecordStore("one").read_all())) == 1
    assert attributes.exists()


def test_an_unchanged_record_is_not_written_again_unless_it_is_damaged():
    path = Path(RecordStore("one").save(SUMMARY, ITEMS))
    whole, file = path.read_bytes(), path.stat().st_ino
    RecordStore("one").save(SUMMARY, ITEMS)
    assert path.stat().st_ino == file
    path.write_bytes(whole[::-1])
    RecordStore("one").save(SUMMARY, ITEMS)
    assert path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_stops_nothing(casino_home):
    casino_home.mkdir()
    (casino_home / "cache").touch()
    assert Path(RecordStore("one").save(SUMMARY, ITEMS)).exists()


def test_local_facts_that_cannot_be_written_are_an_error(casino_home):
    (casino_home / "games" / f"{'ab' * 8}-one.facts").mkdir(parents=True)
    with pytest.raises(StoreError, match=r"Cannot write .*\.facts"):
        RecordStore("one").save(FINISHED, ITEMS)


def test_a_record_that_is_held_open_stops_only_the_end_of_a_game(monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    path = RecordStore("one").save(SUMMARY, ITEMS)
    monkeypatch.setattr(folders, "RETRY_PAUSES", ())
    monkeypatch.setattr(os, "replace", held)
    assert RecordStore("one").save(SUMMARY, ITEMS * 2) == path
    with pytest.raises(StoreError, match="Access is denied"):
        RecordStore("one").save(FINISHED, ITEMS * 2)
