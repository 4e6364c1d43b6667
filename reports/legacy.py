"""What `beast import` says that it took, and what it skipped and why."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from beast_ledger.reports.shared.text import counted, printable

_MOST_NAMED = 5


@dataclass
class FileReport:
    path: str
    kind: str | None = None  # None for a file that is not a legacy tool's.
    taken: int = 0
    already_there: int = 0
    skipped: dict[str, int] = field(default_factory=dict)
    parts_left_out: dict[str, int] = field(default_factory=dict)
    note: str | None = None
    problem: str | None = None

    def count(self, is_new: bool) -> None:
        self.taken += is_new
        self.already_there += not is_new


def _names(reports: list[FileReport]) -> str:
    more = f" and {len(reports) - _MOST_NAMED} more" if len(reports) > _MOST_NAMED else ""
    return ", ".join(Path(report.path).name for report in reports[:_MOST_NAMED]) + more


def import_text(reports: list[FileReport], is_dry_run: bool) -> str:
    kinds: dict[str | None, list[FileReport]] = defaultdict(list)
    for report in reports:
        if not report.problem:
            kinds[report.kind].append(report)
    unknown, left = kinds.pop(None, []), kinds.pop("left", [])
    lines = []
    for kind, files in kinds.items():
        where = files[0].path if len(files) == 1 else counted(len(files), "file")
        taken, old = sum(file.taken for file in files), sum(file.already_there for file in files)
        counts = f"{taken:,} {'to take' if is_dry_run else 'taken'}" + (
            f", {old:,} already there" if old else ""
        )
        lines.append(f"{kind:<17} {counts}  ({where})")
        for label, name in (("skipped", "skipped"), ("left out of their rows", "parts_left_out")):
            reasons = sum((Counter(getattr(file, name)) for file in files), Counter[str]())
            lines += [f"{'':<19}{count:,} {label}: {reason}" for reason, count in reasons.most_common()]
        lines += [f"{'':<19}{note}" for note in dict.fromkeys(file.note for file in files) if note]
    for note in dict.fromkeys(file.note for file in left):
        lines.append(f"Not read: {_names([file for file in left if file.note == note])}. {note}")
    if unknown:
        lines.append(f"Not read: {_names(unknown)}. Not of a kind that beast-mode or autohealth wrote.")
    lines += [f"FAILED {report.path}: {report.problem}" for report in reports if report.problem]
    return printable("\n".join(lines))
