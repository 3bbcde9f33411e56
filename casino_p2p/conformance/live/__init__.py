"""Cases that sit down with a running implementation on loopback, and play it."""

import shlex
import sys

from casino_p2p.conformance.case import Case
from casino_p2p.conformance.live.cases import (
    ALL_FEATURES,
    FEATURES,
    PATIENCE,
    host_cases,
    joiner_cases,
)
from casino_p2p.rules.options import EXTENSIONS

__all__ = [
    "ALL_FEATURES",
    "FEATURES",
    "OWN_HOST",
    "OWN_JOINER",
    "host_cases",
    "joiner_cases",
    "own_cases",
]

_CASINO = f"{shlex.quote(sys.executable)} -m casino_p2p"
_PLAYING = "--auto easy --ui json"

# With every optional part that a case can reach: codes, watchers, and a third seat to relay to.
OWN_JOINER = f"{_CASINO} join {{address}} --code {{code}} {_PLAYING}"
OWN_HOST = (
    f"{_CASINO} host --port {{port}} --players 3 --private --watchers "
    f"--rules standard --house target=1 {_PLAYING}"
)

#: A code is slow to check on purpose, so only the cases about handshakes get a private table.
_AT_A_PRIVATE_TABLE = ("code.", "link.", "lobby.", "reopen.keep", "reopen.serve", "watch.")
#: A host has one table, so these get another, whose game ends after a few moves.
_AT_AN_EXTENDED_TABLE = ("ends.", "extension.", "knows.lobby")


def own_cases() -> list[Case]:
    """Every live case, on this implementation."""

    def cases(joiner: str, host: str) -> list[Case]:
        terms = PATIENCE, FEATURES, EXTENSIONS
        return joiner_cases(joiner, *terms) + host_cases(host, *terms)

    joiner, host = OWN_JOINER.replace("--code {code} ", ""), OWN_HOST.replace("--private ", "")
    finnish = cases(joiner, host.replace("--rules standard", "--rules finnish"))
    extended = [case for case in finnish if case.id.startswith(_AT_AN_EXTENDED_TABLE)]
    private = [c for c in cases(OWN_JOINER, OWN_HOST) if c.id.startswith(_AT_A_PRIVATE_TABLE)]
    return list({case.id: case for case in cases(joiner, host) + private + extended}.values())
