"""Caches libsodium's group operations. Every peer still makes every check, but more cheaply."""

from functools import lru_cache
from types import SimpleNamespace
from unittest import mock

from casino_p2p.deck import group

_SLOW = (
    "crypto_scalarmult_ed25519_noclamp",
    "crypto_scalarmult_ed25519_base_noclamp",
    "crypto_core_ed25519_add",
    "crypto_core_ed25519_sub",
    "crypto_core_ed25519_is_valid_point",
)
_cached = {name: lru_cache(2**18)(getattr(group.sodium, name)) for name in _SLOW}
_sodium = SimpleNamespace(**vars(group.sodium) | _cached)


def cached_arithmetic():
    """Return a context manager in which the group uses the cached operations."""
    return mock.patch.object(group, "sodium", _sodium)
