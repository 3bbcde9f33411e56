"""What every benchmark reports, and the unit that most of them count in."""

import time
from dataclasses import dataclass

from nacl import bindings as sodium


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    #: The most that `value` may be.
    goal: float
    detail: str = ""

    @property
    def met(self) -> bool:
        return self.value <= self.goal


def multiplication(count: int = 500) -> float:
    """Seconds that libsodium takes, right now, to multiply a point by a scalar."""
    scalar = sodium.crypto_core_ed25519_scalar_reduce(bytes(range(64)))
    point = sodium.crypto_scalarmult_ed25519_base_noclamp(scalar)
    start = time.thread_time()
    for _ in range(count):
        sodium.crypto_scalarmult_ed25519_noclamp(scalar, point)
    return (time.thread_time() - start) / count
