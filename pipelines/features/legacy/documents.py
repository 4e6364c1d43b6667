"""Imports beast-mode's digests and its Constitution."""

import re
from datetime import date
from typing import Any

import yaml

from beast_ledger.models.live import constitution
from beast_ledger.models.text.redaction import redact
from beast_ledger.models.text.saved_text import is_plain
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.journal_values import cleaned
from beast_ledger.pipelines.features.legacy.fields import SkippedRowError, legacy_row, moment
from beast_ledger.pipelines.features.live import constitution_file

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.{0,8000}?)\n---", re.DOTALL)


def front_matter(text: str) -> dict[str, Any] | None:
    """A digest's, or None if the text is no digest."""
    found = _FRONT_MATTER.match(text)
    try:
        values = yaml.safe_load(found[1]) if found and "*" not in found[1] else None
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    return values if isinstance(values, dict) and {"date", "turns_audited"} <= values.keys() else None


def digest_row(values: dict[str, Any]) -> JournalRow:
    """Their `leak_rate` is the pass rate."""
    details = cleaned(values)
    if type(passed := details.get("leak_rate")) in (int, float) and 0 <= passed <= 1:
        details["leak_rate"] = round(1 - passed, 6)
    return legacy_row(
        "legacy_event", moment(values["date"]), None, {"kind": "digest", "details": details}, "digest"
    )


def keep_digest(home: Home, values: dict[str, Any], text: str) -> None:
    try:
        day = date.fromisoformat(str(values["date"]).strip()[:10])
    except ValueError:
        raise SkippedRowError("no readable date") from None
    write_private(home.digests / "beast-mode" / f"{day}.md", redact(text))


def constitution_row(data: bytes) -> JournalRow:
    text = constitution.normalise(data)
    if not text:
        raise SkippedRowError("it is empty")
    if not is_plain(text):
        raise SkippedRowError("it is not text")
    version = constitution.version_of(text)
    return legacy_row("legacy_constitution", 1, None, {"version": version}, version)


def adopt_constitution(home: Home, data: bytes) -> str:
    """It replaces only our unedited default. Returns what happened."""
    text = constitution.normalise(data)
    if home.side:
        kept = home.constitutions / f"{constitution.version_of(text)}.md"
        write_private(kept, f"{text}\n")
        return f"This is a side home, so your Constitution stays. This one is kept as {kept}."
    default = constitution.normalise(constitution_file.DEFAULT.read_bytes())
    if constitution_file.current_text(home) in (default, text):
        constitution_file.save(home, f"{text}\n".encode())
        kept = home.constitutions / f"{constitution_file.keep_version(home, default)}.md"
        cut = f" Only its first {constitution.MOST_CHARS:,} characters are injected, so shorten it."
        return f"It is now your Constitution, {home.constitution}. Our default is kept as {kept}." + (
            cut if len(text) > constitution.MOST_CHARS else ""
        )
    kept = home.constitutions / f"{constitution_file.keep_version(home, text)}.md"
    return f"You have edited {home.constitution}, so that stays. This one is kept as {kept}."
