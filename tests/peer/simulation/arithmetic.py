"""Every peer still makes every check, but equal sums and products are worked out only once."""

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
_remembered = {name: lru_cache(2**18)(getattr(group.sodium, name)) for name in _SLOW}
_sodium = SimpleNamespace(**vars(group.sodium) | _remembered)


def remembered_arithmetic():
    return mock.patch.object(group, "sodium", _sodium)
