"""Reads legacy files into the journal, and counts what was taken, already there and skipped."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from beast_ledger import LedgerError
from beast_ledger.models.blocklist.wording import is_outright_claim
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.journal_values import text
from beast_ledger.pipelines.core.json_lines import Damage, JsonLines, Records
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.blocklist import log
from beast_ledger.pipelines.features.legacy import documents, phrases
from beast_ledger.pipelines.features.legacy.fields import SkippedRowError
from beast_ledger.pipelines.features.legacy.rows import KINDS
from beast_ledger.pipelines.warehouse.erasures import Erasures
from beast_ledger.reports.legacy import FileReport

STREAM = "legacy"
_LARGEST_DOCUMENT = 4 * 1024 * 1024
_LINES_TO_TELL = 50  # A log with no known row among its first ones is another program's.
_ROWS_PER_WRITE = 5_000
_RECORDS = Records(re.compile(r'\{\s?"ts"'), ("ts",))


class Importer:
    def __init__(self, home: Home, is_dry_run: bool) -> None:
        self._home = home
        self._is_dry_run = is_dry_run
        self._erasures = Erasures.of(home)
        self._log = log.read_events(home)
        self._known = {row.id for row in journal.read(home, STREAM)} | {event.key for event in self._log}
        self._waiting: dict[str, list[JournalRow]] = {STREAM: [], log.STREAM: []}

    def run(self, files: Sequence[Path]) -> list[FileReport]:
        """The list of phrases comes last, as it only fills the gaps in its log."""
        reports = []
        for path in sorted(files, key=lambda path: path.suffix.lower() in (".yaml", ".yml")):
            reports.append(report := FileReport(str(path)))
            try:
                self._read(path, report)
            except OSError as error:
                if error.filename != str(path):
                    raise  # Ours, not theirs.
                report.problem = f"It cannot be read: {error.strerror}."
            except LedgerError as error:
                report.problem = str(error)
            self._write()
        return reports

    def _read(self, path: Path, report: FileReport) -> None:
        if path.name == "health.json" or path.suffix == ".log" or path.parent.name == "proposals":
            report.kind, report.note = (
                "left",
                "beast-mode's own health, errors and proposals stay where they are.",
            )
        elif path.suffix.lower() in (".yaml", ".yml"):
            self._read_phrases(_document(path), report)
        elif path.suffix.lower() == ".md":
            self._read_markdown(path, report)
        else:
            self._read_log(path, report)

    def _read_log(self, path: Path, report: FileReport) -> None:
        def note(reason: str) -> None:
            report.parts_left_out[reason] = report.parts_left_out.get(reason, 0) + 1

        for number, line in enumerate(_lines(path)):
            kind = None if isinstance(line, Damage) else next((k for k in KINDS if k.is_of(line)), None)
            with _counting_skips(report):
                if isinstance(line, Damage):
                    raise SkippedRowError(line.reason)
                if kind is None:
                    raise SkippedRowError("not a row of a known log")
                report.kind = report.kind or kind.name
                report.count(self._add(kind.read(line, note)))
            if report.kind is None and number >= _LINES_TO_TELL:
                break
        if report.kind is None and not report.skipped:
            report.kind, report.note = "left", "It is empty."

    def _read_phrases(self, content: str, report: FileReport) -> None:
        try:
            values = yaml.load(content, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise LedgerError(
                f"It is not valid YAML ({' '.join(str(error).split())[:200]}). Mend it."
            ) from None
        if not isinstance(values, dict) or "phrases" not in values:
            return
        report.kind = "blocklist"
        for record in values["phrases"] if isinstance(values["phrases"], list) else ():
            with _counting_skips(report):
                events = phrases.events_for(record, values.get("updated_ts"), self._log)
                report.count(any([self._add(log.as_row(event)) for event in events]))  # noqa: C419
                if is_outright_claim(text(record["phrase"])):
                    report.note = (
                        "Phrases that claim success stay on the list, but are never shown to the agent."
                    )

    def _read_markdown(self, path: Path, report: FileReport) -> None:
        content = _document(path)
        with _counting_skips(report):
            if values := documents.front_matter(content):
                report.kind = "digests"
                if path.stem == "LATEST" and (path.parent / f"{values['date']}.md").exists():
                    raise SkippedRowError("a copy of the latest digest")
                report.count(is_new := self._add(documents.digest_row(values)))
                if is_new and not self._is_dry_run:
                    documents.keep_digest(self._home, values, content)
            elif "constitution" in path.name.lower():
                report.kind, data = "Constitution", read_bytes(path)
                row = documents.constitution_row(data)
                if ".v1." in path.name and path.parent.name == "constitution":
                    raise SkippedRowError("an old version that came with beast-mode")
                if row.id not in self._known and not self._is_dry_run:
                    report.note = documents.adopt_constitution(self._home, data)
                report.count(self._add(row))

    def _add(self, row: JournalRow) -> bool:
        """Tell whether it is new."""
        if self._erasures.covers_import(row):
            raise SkippedRowError("you have erased it")
        if row.id in self._known:
            return False
        self._known.add(row.id)
        if row.type == "blocklist":
            self._log.append(log.as_event(row))
        self._waiting[log.STREAM if row.type == "blocklist" else STREAM].append(row)
        if len(self._waiting[STREAM]) >= _ROWS_PER_WRITE:
            self._write()
        return True

    def _write(self) -> None:
        for stream, rows in self._waiting.items():
            if not self._is_dry_run:
                journal.append(self._home, stream, *rows)
            rows.clear()


@contextmanager
def _counting_skips(report: FileReport) -> Iterator[None]:
    try:
        yield
    except SkippedRowError as error:
        report.skipped[str(error)] = report.skipped.get(str(error), 0) + 1


def _document(path: Path) -> str:
    if path.stat().st_size > _LARGEST_DOCUMENT:
        raise LedgerError("It is over 4 MB. Check that it is the right file.")
    return decode(path.read_bytes())


def _lines(path: Path) -> Iterator[dict[str, Any] | Damage]:
    with path.open("rb") as file:
        lines = JsonLines(file, 0, dict[str, Any], _RECORDS)
        yield from (line for _, line in lines)
        # The reader leaves a torn last line for its writer to finish. This one never will.
        if lines.offset < path.stat().st_size:
            yield Damage("the last line is cut short")
