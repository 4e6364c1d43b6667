"""Regular expressions that compile on first use, so that a hook pays only for those it needs."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from typing import AnyStr


def lazy(source: AnyStr, flags: int = 0) -> Callable[[], Pattern[AnyStr]]:
    """Return a function that gives the compiled pattern. Inline flags spare importing `re`."""
    compiled: list[Pattern[AnyStr]] = []

    def pattern() -> Pattern[AnyStr]:
        if not compiled:
            import re

            compiled.append(re.compile(source, flags))
        return compiled[0]

    return pattern
