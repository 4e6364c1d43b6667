"""Looks for all of redaction's clues in one pass. Hooks cannot load a library, and make a pass for each."""

from collections.abc import Callable, Sequence
from functools import cache

import re2

from beast_ledger.models.text.redaction import clues


@cache
def clue_scanner() -> Callable[[bytes], Sequence[int] | None]:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # Bytes, with no folding of case beyond ASCII.
    options.max_mem = 64 << 20  # With less, the automaton is thrown away and built again as it goes.
    patterns = re2.Set.SearchSet(options)
    for clue in clues():
        patterns.Add(clue)
    patterns.Compile()
    scan: Callable[[bytes], Sequence[int] | None] = patterns.Match
    return scan
