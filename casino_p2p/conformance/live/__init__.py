"""Cases that sit down with a running implementation on loopback, and play it."""

import shlex
import sys

from casino_p2p.conformance.live.cases import host_cases, joiner_cases

__all__ = ["OWN_HOST", "OWN_JOINER", "host_cases", "joiner_cases"]

_CASINO = f"{shlex.quote(sys.executable)} -m casino_p2p"
_PLAYING = "--auto easy --ui json"

# With every optional part that a case can reach: codes, watchers, and a third seat to relay to.
OWN_JOINER = f"{_CASINO} join {{address}} --code {{code}} {_PLAYING}"
OWN_HOST = (
    f"{_CASINO} host --port {{port}} --players 3 --private --watchers "
    f"--rules standard --house target=1 {_PLAYING}"
)
