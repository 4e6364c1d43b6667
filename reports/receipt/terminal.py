"""A receipt on one screen."""

import textwrap
from collections.abc import Iterator, Sequence

from beast_ledger.models.receipt.model import Finding, Receipt
from beast_ledger.reports.receipt.wording import closed, headline, outcome, some
from beast_ledger.reports.shared.text import counted, one_line
from beast_ledger.reports.shared.wording import flag_name

_MARGIN = 10
_MOST = {"requests": 3, "claims": 2, "findings": 6, "notes": 3}


def _section(title: str, lines: Sequence[str], width: int) -> Iterator[str]:
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        yield f"{title * (not number):<{_MARGIN + indent}}{one_line(line, width - _MARGIN - indent)}"


def _held(title: str, findings: Sequence[Finding], most: int, width: int) -> Iterator[str]:
    """What is held against it is never cut short."""
    for number, each in enumerate(findings[:most]):
        text = one_line(f"{each.flag_id}  {flag_name(each.kind)}. {each.evidence}", 400)
        margin = f"{title * (not number):<{_MARGIN}}"
        yield from textwrap.wrap(
            text, width, initial_indent=margin, subsequent_indent=" " * (_MARGIN + 2), break_on_hyphens=False
        )
    if findings[most:]:
        yield f"{'':{_MARGIN}}and {len(findings) - most} more: add --all"


def receipt_lines(receipt: Receipt, width: int, program: str, is_whole: bool = False) -> Iterator[str]:
    most = dict.fromkeys(_MOST, 1_000) if is_whole else _MOST
    sessions = f", {counted(len(receipt.session_ids), 'session')}" * bool(receipt.session_ids)
    yield one_line(f"{headline(receipt)}: {receipt.branch or 'this session'}{sessions}", width)
    asked = [each.text for each in receipt.requests]
    if asked[most["requests"] :]:
        asked = [asked[0], f"… {len(asked) - most['requests'] + 1} more …", *asked[2 - most["requests"] :]]
    yield from _section("Asked", asked, width)
    if files := receipt.files_changed:
        yield from _section(
            "Changed", files if is_whole else [f"{counted(len(files), 'file')}: {some(files, 4)}"], width
        )
    if receipt.verdict == "no_record":
        return
    for check, before in zip(receipt.checks, [None, *receipt.checks], strict=False):
        names = (
            "the same"
            if before and before.changed_after == check.changed_after
            else some(check.changed_after, 3)
        )
        stale = [f"  changed since: {names}"] * bool(check.changed_after)
        yield from _section(check.kind.capitalize(), [f"{outcome(check)}: {check.command}", *stale], width)
    if absent := [
        kind
        for kind in ("tests", "build", "types", "lint")
        if all(each.kind != kind for each in receipt.checks)
    ]:
        yield from _section("Not run", [", ".join(absent)], width)
    claims = [
        (f"“{each.quote}”", f"  {'✓' if each.is_supported else '✗'} {each.evidence}")
        for each in receipt.claims[-most["claims"] :]
    ]
    yield from _section("Claimed", [line for pair in claims for line in pair], width)
    yield from _held("Findings", receipt.findings, most["findings"], width)
    yield from _held("Notes", receipt.notes, most["notes"], width)
    for number, text in enumerate(receipt.unknown):
        margin = f"{'Unknown' * (not number):<{_MARGIN}}"
        yield from textwrap.wrap(
            one_line(text, 400), width, initial_indent=margin, subsequent_indent=" " * (_MARGIN + 2)
        )
    yield from _section("Closed", [closed(receipt)] * bool(closed(receipt)), width)
    if first := next(iter(receipt.findings + receipt.notes), None):
        yield f"See one: {first.open_command}"
        yield f"If it is wrong: {program} flags dismiss {first.flag_id}"
    if receipt.is_compared_with_git and (
        receipt.unknown or any(each.kind == "unchecked_code" for each in receipt.findings)
    ):
        yield f"To check it yourself: {program} receipt --run"
