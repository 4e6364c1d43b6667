"""Compiles, ahead of time, the patterns that hooks use."""

import importlib
from pathlib import Path

from beast_ledger import models
from beast_ledger.models import patterns
from beast_ledger.models.announcements import words
from beast_ledger.models.phrasebook import Phrases
from beast_ledger.pipelines.home import write_private

_MODULES = (
    "redaction",
    "spirals",
    "detectors.parallelism",
    "detectors.verification",
    "detectors.announcements",
)


def write_pattern_cache(path: Path) -> None:
    """It takes a second, so only after an install or an upgrade."""
    newest_source = max(source.stat().st_ctime for source in Path(models.__file__).parent.rglob("*.py"))
    if path.exists() and path.stat().st_mtime > newest_source and patterns.cache_body(path.read_bytes()):
        return
    for name in _MODULES:
        importlib.import_module(f"{models.__name__}.{name}")
    for phrases in vars(words).values():
        if isinstance(phrases, Phrases):
            phrases.compile_all()
    write_private(path, patterns.build_cache())
