"""Compiles, ahead of time, the patterns that hooks use."""

import importlib
import pkgutil
from pathlib import Path

from beast_ledger import models
from beast_ledger.models.detectors.announcements import words
from beast_ledger.models.reading.results.formats import FORMATS
from beast_ledger.models.text import patterns
from beast_ledger.models.text.phrasebook import Phrases
from beast_ledger.pipelines.core.home import write_private


def write_pattern_cache(path: Path) -> None:
    """It takes a second, so only after an install or an upgrade."""
    sources = map(Path.stat, Path(models.__file__).parent.rglob("*.py"))
    newest_source = max(max(each.st_ctime, each.st_mtime) for each in sources)  # Windows' ctime is creation.
    if path.exists() and path.stat().st_mtime > newest_source and patterns.cache_body(path.read_bytes()):
        return
    for module in pkgutil.walk_packages(models.__path__, f"{models.__name__}."):
        importlib.import_module(module.name)
    for phrases in vars(words).values():
        if isinstance(phrases, Phrases):
            phrases.compile_all()
    for form in FORMATS:
        form.pattern()
    write_private(path, patterns.build_cache())
