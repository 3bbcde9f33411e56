import hashlib
import io
import random
from dataclasses import replace

import pytest
from vector_making.vector import resignation

from casino_p2p.conformance import vectors
from casino_p2p.conformance.seeded_game import SeededGame
from casino_p2p.events import Cheated, GameEnded, Left, Started
from casino_p2p.history.audit import audit_file
from casino_p2p.rules import Rules
from casino_p2p.store import record_file


def file_of(*things):
    return b"".join(record_file.chunks(thing.as_item() for thing in things))


def judged(data, emitted=None):
    return audit_file(io.BytesIO(data), ([] if emitted is None else emitted).append)


def changed(data, index, rng):
    return data[:index] + bytes([data[index] ^ rng.randrange(1, 256)]) + data[index + 1 :]


def resealed(data):
    return data[:-32] + hashlib.sha256(data[:-32]).digest()


@pytest.fixture(scope="module")
def short_evidence():
    seeded = SeededGame.open(Rules()).until_owed("shuffle")
    wrong = seeded.owing.sign(seeded.referee, "move", [])
    data = file_of(*seeded.record, resignation(seeded, 1), wrong)
    assert judged(data).verdict == "cheat"
    return data


def test_any_one_changed_byte_is_corrupt_and_blames_nobody(short_evidence):
    game = (
        vectors.protocol_folder() / "vectors/records/verdict.finished--bundles.casino"
    ).read_bytes()
    assert judged(game).verdict == "finished"
    rng = random.Random(1)
    for data in (short_evidence, game):
        for index in range(0, len(data), 1 if data is short_evidence else 7):
            verdict = judged(changed(data, index, rng))
            assert (verdict.verdict, verdict.seat, verdict.key) == ("corrupt", None, None), index


@pytest.mark.usefixtures("each_entry_judged_once")
def test_a_changed_byte_with_a_recomputed_checksum_blames_nobody(short_evidence):
    rng = random.Random(2)
    for index in range(len(short_evidence) - 32):
        verdict = judged(resealed(changed(short_evidence, index, rng)))
        assert (verdict.verdict, verdict.seat) == ("corrupt", None), index


def test_a_forfeit_is_emitted_once_and_names_the_winner():
    seeded, emitted = SeededGame.open(Rules()), []
    verdict = judged(file_of(*seeded.record, *[resignation(seeded, 0)] * 2), emitted)
    assert (verdict.verdict, verdict.winners, verdict.resigned) == ("finished", (1,), (0,))
    assert [type(event) for event in emitted] == [Started, Left, GameEnded]
    assert emitted[-1].forfeit


def test_a_cheat_in_the_game_before_is_still_reported():
    old, emitted = SeededGame.open(Rules(), 3), []
    wrong, new = old.keyholders[2].sign(old.referee, "commit", []), old.carried_on((2,), False)
    verdict = judged(file_of(*old.record, wrong, *new.record), emitted)
    assert (verdict.verdict, verdict.earlier_cheats) == ("unfinished", (("South", "entry.turn"),))
    assert [type(event) for event in emitted] == [Started, Cheated, Started]
    assert [(f.left, f.void_deal) for f in verdict.follows] == [(("South",), 1)]
    assert not verdict.opening_unchecked
    assert judged(file_of(*new.record)).opening_unchecked


def test_a_file_of_many_games_is_not_read_again_for_each():
    class Counting(io.BytesIO):
        count = 0

        def read(self, size):
            self.count += size
            return super().read(size)

    games = [SeededGame.open(Rules())]
    for number in range(40):
        new = games[-1].carried_on((1,), True)
        host, bot = new.referee.game.setup.seats
        setup = replace(new.referee.game.setup, seats=(host, replace(bot, name=f"Bot {number}")))
        games.append(SeededGame.at(new.keyholders, setup))
    file = Counting(file_of(*(seeded.record[0] for seeded in games)))
    assert len(audit_file(file).follows) == 40
    assert file.count < 4 * len(file.getvalue())
