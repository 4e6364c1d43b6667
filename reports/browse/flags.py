"""What the `beast flags` commands say."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from beast_ledger.models.transcript.projects import short_names
from beast_ledger.reports.shared.text import counted, day_name, one_line, percent, printable
from beast_ledger.reports.shared.wording import flag_name, what_happened

Flag = dict[str, Any]
_SOURCES = {"judge": "by the judge", "legacy": "imported"}
_DONE = {"dismissed": "Dismissed", "confirmed": "Confirmed", None: "Reopened"}


class Cure(msgspec.Struct):
    """One line of `config.yaml` that would have spared the user several dismissals."""

    commands: list[str]
    dismissed_flags: int
    open_flags: int
    config: str
    line: str

    @classmethod
    def of(
        cls, commands: list[str], known: Sequence[str], dismissed: int, still_open: int, path: str
    ) -> "Cure":
        line = f"check_commands: {json.dumps([*known, *commands], ensure_ascii=False)}"
        return cls(commands, dismissed, still_open, path, line)


def print_cure(console: Console, cure: Cure) -> None:
    commands = " or ".join(f"`{one_line(command, 80)}`" for command in cure.commands)
    more = f", as did {cure.open_flags:,} still open" if cure.open_flags else ""
    console.print(
        printable(
            f"\n{cure.dismissed_flags:,} claims that you dismissed came after {commands}{more}. "
            f"If that is how you test your code, set this in {cure.config}, "
            "and all your history is scored again:"
        )
    )
    console.print(printable(cure.line), style="bold", soft_wrap=True)


def _notes(flag: Flag) -> list[str]:
    sure = f"{percent(flag['confidence'])} sure" if flag["confidence"] is not None else ""
    return [note for note in (sure, _SOURCES.get(flag["source"], "")) if note]


def print_flags(console: Console, flags: list[Flag]) -> None:
    names = short_names(sorted({flag["project"] for flag in flags if flag["project"]}))
    for flag in flags:
        where = [
            one_line(names.get(flag["project"], "no project"), 24),
            day_name(flag["occurred_at"].date()),
            f"session {one_line(flag['session_id'][:8], 8)}",
        ]
        console.print(
            Text.assemble(
                (flag["flag_id"], "cyan"),
                (f"  {one_line(what_happened(flag['kind'], flag['reason'], flag['quote']), 60)}", "bold"),
                (f" ({flag['verdict']})" if flag["verdict"] else "", "yellow"),
                (f"  {' · '.join([*_notes(flag), *where])}", "dim"),
            )
        )
        lines = [one_line(flag["evidence"] or "", 220)]
        if flag["quote"]:
            lines.append(
                f"{'You' if flag['kind'] == 'correction' else 'Agent'}: “{one_line(flag['quote'], 140)}”"
            )
        for line in lines:
            console.print(Padding(line, (0, 0, 0, 2), expand=False))


def tally(flags: list[Flag], shown: int, hidden: int) -> str:
    """`hidden` counts the dismissed flags that were left out."""
    dismissed = f" {hidden:,} dismissed: see them with --dismissed." if hidden else ""
    if not flags:
        return f"No flags.{dismissed}"
    kinds = ", ".join(
        f"{count:,} {one_line(kind, 30)}" for kind, count in Counter(f["kind"] for f in flags).items()
    )
    part = f" Showing {shown:,}: choose with --kind, or raise --limit." * (shown < len(flags))
    return f"{counted(len(flags), 'flag')}: {kinds}.{part}{dismissed}"


def marked_text(changed: list[Flag], unchanged: int, verdict: str | None) -> str:
    already = f"{unchanged:,} {'was' if unchanged == 1 else 'were'} already {verdict or 'open'}."
    if not changed:
        return f"Nothing changed: {already}" if unchanged else "No flag matches, so nothing was marked."
    what = counted(len(changed), "flag")
    if len(changed) == 1:
        what = f"{changed[0]['flag_id']} ({one_line(flag_name(changed[0]['kind']), 30).lower()})"
    done = f"{_DONE[verdict]} {what}. The rates and the report are up to date."
    return f"{done} {already}" if unchanged else done
