"""Which arm a session is in. It needs no stored state, so a resumed session keeps its arm."""

from __future__ import annotations

try:
    from _blake2 import blake2b  # `hashlib` loads OpenSSL, which takes longer than a whole hook.
except ImportError:
    from hashlib import blake2b


def arm_of(salt: str, session_id: str, probability: float) -> str:
    draw = blake2b(f"{salt}:{session_id}".encode("utf-8", "replace"), digest_size=8).digest()
    return "treated" if int.from_bytes(draw) < probability * 2**64 else "control"
