"""`casino` with one fault put in: `python faulty.py FAULT WORDS...`."""

import hmac
import sys

from casino_p2p import cli
from casino_p2p.deck import shuffle
from casino_p2p.net import handshake
from casino_p2p.peer.lobby import Picture
from casino_p2p.referee.game import Game

FAULTS = {
    "trusts-shuffles": (shuffle, "verify", None),
    "trusts-signatures": (Game, "check_entry_signature", None),
    "trusts-setups": (Picture, "check", None),
    "trusts-callers": (handshake, "verify", None),
    "trusts-codes": (hmac, "compare_digest", True),
}

owner, name, answer = FAULTS[sys.argv.pop(1)]
assert hasattr(owner, name)
setattr(owner, name, lambda *_: answer)
cli.main()
