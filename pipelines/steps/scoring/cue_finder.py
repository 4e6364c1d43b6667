"""Looks for the cues of all runners' formats in one pass. Hooks load no library, and make a pass for each."""

from collections.abc import Callable
from functools import cache

import re2

from beast_ledger.models.reading.results.formats import FORMATS


@cache
def cue_finder() -> Callable[[str], list[int]]:
    options = re2.Options()
    options.encoding = re2.Options.Encoding.LATIN1  # Bytes, so that a lone surrogate is no error.
    cues = re2.Set.SearchSet(options)
    for form in FORMATS:
        cues.Add(b"|".join(re2.escape(cue.encode()) for cue in form.cues))
    cues.Compile()
    return lambda text: sorted(cues.Match(text.encode("utf-8", "replace")) or ())
