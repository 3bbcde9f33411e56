"""The card game Casino, peer to peer.

The library surface is `casino_p2p.rules` and `casino_p2p.bots`; other packages are internal.
"""

__version__ = "1.0.0"
