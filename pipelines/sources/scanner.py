"""Looks for all of redaction's clues in one pass. Hooks cannot load a library, and make a pass for each."""

from collections.abc import Callable, Sequence
from functools import cache

import re2

from beast_ledger.models.redaction import CLUES


@cache
def clue_scanner() -> Callable[[bytes], Sequence[int] | None]:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # Bytes, with no folding of case beyond ASCII.
    clues = re2.Set.SearchSet(options)
    for clue in CLUES:
        clues.Add(clue)
    clues.Compile()
    scan: Callable[[bytes], Sequence[int] | None] = clues.Match
    return scan
