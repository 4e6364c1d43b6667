"""What each of our own processes sets before it imports anything large."""

import gc
import sys


def tune_process() -> None:
    # Rows hold no cycles, and libraries make a million objects that live until exit.
    gc.set_threshold(1_000_000)
    # jsonschema would spend seconds loading these, where Jupyter has brought them, and we use none.
    for unwanted in ("rfc3987_syntax", "rfc3986_validator", "isoduration"):
        sys.modules.setdefault(unwanted, None)  # type: ignore[arg-type]
