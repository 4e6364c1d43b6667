"""Makes unchecked values fit for the journal: redacted, bounded and plain JSON."""

from datetime import date
from typing import Any

from beast_ledger.models.text.redaction import redact

_LONGEST_TEXT = 2_000


_DEEPEST = 6


def text(value: object, limit: int = 300) -> str:
    return (
        redact(value[: 20 * limit].encode("utf-8", "replace").decode())[:limit].strip()
        if isinstance(value, str)
        else ""
    )


def cleaned(value: Any, depth: int = 0) -> Any:
    """Any value, made fit for the journal: redacted, bounded and plain JSON."""
    if isinstance(value, dict) and depth < _DEEPEST:
        return {text(str(key), 80): cleaned(each, depth + 1) for key, each in list(value.items())[:100]}
    if isinstance(value, list) and depth < _DEEPEST:
        return [cleaned(each, depth + 1) for each in value[:100]]
    if isinstance(value, int | float):
        return value if abs(value) < 1e15 else None
    return text(str(value), _LONGEST_TEXT) if isinstance(value, str | date) else None
