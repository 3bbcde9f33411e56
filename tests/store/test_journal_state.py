from contextlib import closing

import pytest

from casino_p2p.record.entry import NO_PREDECESSOR, Entry
from casino_p2p.record.signing import SigningKey
from casino_p2p.store import journal
from casino_p2p.store.folders import StoreError
from casino_p2p.store.journal import JournalFile
from casino_p2p.store.journal_items import LobbySettings, Seed
from casino_p2p.store.journal_state import JournalState

KEY = b"k" * 32
OLD, NEW = Seed(b"o" * 32, "Ann", ""), Seed(b"n" * 32, "Ann", "")
TERMS = LobbySettings((("target", "21"),), 3, True, False, ("easy",))
ENTRY, NEXT = (Entry.sign(SigningKey(KEY), 0, NO_PREDECESSOR, 0, "setup", n) for n in (1, 2))


@pytest.fixture
def disk():
    with closing(JournalFile()) as disk:
        yield disk


@pytest.fixture
def state(disk):
    state = JournalState(disk)
    state.write(["process", b"l" * 32, "host", "K7QM-2XD9"], TERMS.as_item())
    state.write(["given", KEY, [("table.example", 21052)]])
    assert not disk.path.exists()
    state.write(OLD.as_item(), sync=True)
    state.write(ENTRY.as_item(), ["listened", "", 1], ["listened", "::1", 2], ["epoch", 9])
    return state


def test_opening_rebuilds_what_was_in_use(disk, state):
    state.write(["reported", KEY, [("10.0.0.2", 3)]], ["heard", KEY, 1, 77])
    again = JournalState.open(disk)
    for each in state, again:
        assert (each.link_secret, each.role, each.code) == (b"l" * 32, "host", "K7QM-2XD9")
        assert (each.seeds, each.lobby_settings, each.listen_address) == ([OLD], TERMS, ("::1", 2))
        assert each.given_addresses == {KEY: [("table.example", 21052)]}
        assert each.reported_addresses == {KEY: [("10.0.0.2", 3)]}
        assert (each.note_epoch, each.last_chat_numbers, each.damaged) == (9, {(KEY, 1): 77}, False)
    assert (again.history, again.resumed, state.resumed) == ([("entry", ENTRY)], True, False)


def test_the_preset_and_the_order_outlast_a_game(disk, state):
    state.write(["preset", "finnish"], ["order", 7])
    state.start_over([OLD])
    again = JournalState.open(disk)
    assert (again.preset, again.order) == ("finnish", 7)


def test_a_torn_write_is_dropped_so_that_the_next_is_whole(disk, state):
    disk.append(journal.frame([["epoch", 10]])[:-3])
    JournalState.open(disk).write(["listened", "", 5])
    again = JournalState.open(disk)
    assert (again.note_epoch, again.listen_address, again.damaged) == (9, ("", 5), False)


def test_damage_is_remembered_until_it_is_cleared(disk, state):
    disk.append(b"\0\0\0\n")
    assert JournalState.open(disk).damaged
    assert JournalState.open(disk).damaged
    JournalState.open(disk).write(["damaged", 0])
    assert not JournalState.open(disk).damaged


@pytest.mark.parametrize("item", [["new kind"], ["epoch", "9"], ["entry", b"", b""], [[]]])
def test_an_item_of_the_wrong_form_is_damage(disk, state, item):
    disk.append(journal.frame([item]))
    assert JournalState.open(disk).damaged


@pytest.mark.parametrize("data", [b"", b"rubbish\n" * 9, journal.MAGIC])
def test_a_file_without_keys_is_refused_and_left_alone(disk, data):
    disk.replace(data)
    with pytest.raises(StoreError, match="keys are lost"):
        JournalState.open(disk)
    assert disk.read() == data


def test_starting_over_keeps_the_process_and_drops_the_old_seed(disk, state):
    state.start_over([NEW], NEXT.as_item())
    again = JournalState.open(disk)
    assert (again.seeds, again.history, again.lobby_settings) == ([NEW], [("entry", NEXT)], None)
    assert (again.link_secret, again.listen_address, again.note_epoch) == (b"l" * 32, ("::1", 2), 9)
    assert journal.frame([OLD.as_item()]) not in disk.read()


def test_once_forgotten_only_a_seed_brings_the_file_back(disk, state):
    state.forget()
    state.write(["fault", ENTRY.body, ENTRY.signature], sync=True)
    assert not disk.path.exists()
    state.write(NEW.as_item(), sync=True)
    assert JournalState.open(disk).seeds == [NEW]


def test_after_a_failed_write_nothing_more_is_written(disk, state, monkeypatch):
    def half(data):
        JournalFile.append(disk, data[:5])
        raise StoreError("full")

    with monkeypatch.context() as patch, pytest.raises(StoreError):
        patch.setattr(disk, "append", half)
        state.write(["epoch", 10])
    with pytest.raises(StoreError, match="full"):
        state.write(["epoch", 11])
    assert not JournalState.open(disk).damaged


def test_a_seed_does_not_show_its_secret():
    assert "ooo" not in repr(OLD)


@pytest.mark.parametrize("change", [1, ord("\n")])
def test_no_one_damaged_byte_loses_what_was_written_twice(state, disk, change):
    state.write(ENTRY.as_item())
    start = len(disk.read()) - 1
    state.write_twice(NEXT.as_item())
    data = disk.read()
    for at in range(start, len(data)):
        damaged = data[:at] + bytes([change]) + data[at + 1 :]
        assert ("entry", NEXT) in JournalState.parse(damaged).history, at
