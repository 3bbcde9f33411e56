"""The client of careful.py with one mistake in it, as in mistakes.py."""

import sys
from pathlib import Path

HERE = Path(__file__).parent
SOURCES = {"careful": (HERE / "careful.py").read_text("utf-8")}

WARN = "self.warn({game.referee.owed.seat}, bots)"
SEATS = "tuple(sorted(without)), bots)"
MACHINES = "{game.setup.seats[seat].link for seat in without}"
WHOLE_MACHINES = f"tuple(n for n, s in enumerate(game.setup.seats) if s.link in {MACHINES}), bots)"
SEND_ENDING = "send_ending(link, game, frame[1])"

MISTAKES = {
    # Warnings
    "offers without a warning": (
        "offer.warn/*half-a-minute",
        (WARN, WARN.replace("warn", "offer")),
    ),
    "waits 25 seconds": ("offer.warn/joiner-half-a-minute", ("call_later(30", "call_later(25")),
    "warns of 20 seconds": ("offer.warn/host-half", ("(without), 30]", "(without), 20]")),
    "offers though the seat has signed": (
        "no-offer-once-the-seat-signs",
        ("game.record[length:]", "()"),
    ),
    "warns before it agrees": (
        "agreeing-is-not-delayed",
        ("        if without:", "        if without:\n    self.warn(without, bots)\nelif without:"),
    ),
    "passes on no warning": ("notes.relay/host-warning", (', "warning", "auto")', ', "auto")')),
    "sends auto only once": (
        "notes.relay/*warning-and-auto",
        ('pop((note.seat, "warning")', 'pop((note.seat, "auto")'),
    ),
    "takes any seconds": ("notes.fault/*warning", ("uint(seconds, 31)", "uint(seconds)")),
    "takes any auto": ("notes.fault/joiner-warning", ("flag(array(", "uint(array(")),
    # Refused setups, and seats
    "keeps its offer after refusing": (
        "its-old-key-in-another-seat from-a-seat-that-stays",
        ("if self.game is game and seats[0]", "if False and seats[0]"),
    ),
    "withdraws for any seat that has offered": (
        "not-for-a-seat-that-is-left-out",
        (" and seat not in ours[2]", ""),
    ),
    "leaves out whole machines": ("without-one-of-*-two-seats", (SEATS, WHOLE_MACHINES)),
    # Older endings
    "keeps only the last ending": ("reopen.keep/", ("self.older.append(self.last)", "pass")),
    "keeps no entries of older games": (
        "reopen.keep/host-two-games",
        ("[*game.record[common + 1 :], *notes]", "notes"),
    ),
    "lets an older key into the lobby": (
        "reopen.keep/host-in-a-later-lobby",
        ('link.part("moved-on")', "await super().serve(link)"),
    ),
    "shows an older key the game that it has": (
        "reopen.keep/host-two-games",
        (SEND_ENDING, f"{SEND_ENDING}\nlink.send(*self.game.record[0].as_item())"),
    ),
    "does not heed a late done": ("reopen.keep/host-two-games", ('.kind == "done"', ".kind == 0")),
}

if __name__ == "__main__":
    from mistakes import planted

    _, *edits = MISTAKES[sys.argv.pop(1)]
    planted(edits, SOURCES).run()
