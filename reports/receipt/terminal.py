"""A receipt on one screen."""

import textwrap
from collections.abc import Iterator, Sequence

from beast_ledger.models.receipt.model import Finding, Receipt
from beast_ledger.reports.receipt.wording import closed, headline, outcome, some
from beast_ledger.reports.shared.text import counted, one_line
from beast_ledger.reports.shared.wording import flag_name

_MARGIN = 10
_MOST = {"requests": 3, "claims": 2, "notes": 3, "unknown": 4, "findings": 8}
# What gives way, in order, until it fits.
_CUTS = (
    ("notes", 1), ("claims", 1), ("requests", 1), ("unknown", 1), ("findings", 4), ("notes", 0),
    ("claims", 0), ("findings", 3), ("unknown", 0), ("findings", 2), ("findings", 1),
)  # fmt: skip


def _section(title: str, lines: Sequence[str], width: int) -> Iterator[str]:
    for number, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        yield f"{title * (not number):<{_MARGIN + indent}}{one_line(line, width - _MARGIN - indent)}"


def _wrapped(title: str, texts: Sequence[str], most: int, width: int) -> Iterator[str]:
    """What is held against it is never cut short."""
    rest = [f"and {len(texts) - most} more: add --all" if most else f"{len(texts)}: add --all"] * bool(
        texts[most:]
    )
    for number, text in enumerate([*texts[:most], *rest]):
        yield from textwrap.wrap(
            one_line(text, 400),
            width,
            initial_indent=f"{title * (not number):<{_MARGIN}}",
            subsequent_indent=" " * (_MARGIN + 2),
            break_on_hyphens=False,
        )


def _described(findings: Sequence[Finding]) -> list[str]:
    return [f"{each.flag_id} {flag_name(each.kind)}. {each.evidence}" for each in findings]


def receipt_lines(receipt: Receipt, width: int, height: int | None, program: str) -> list[str]:
    """With no height, all of it."""
    if height is None:
        return list(_lines(receipt, width, program, dict.fromkeys(_MOST, 10_000), is_whole=True))
    most = dict(_MOST)
    for name, count in (("findings", most["findings"]), *_CUTS):
        most[name] = count
        lines = list(_lines(receipt, width, program, most, is_whole=False))
        if sum(-(-len(line) // width) for line in lines) <= height:
            break
    return lines


def _lines(receipt: Receipt, width: int, program: str, most: dict[str, int], is_whole: bool) -> Iterator[str]:
    sessions = f", {counted(len(receipt.session_ids), 'session')}" * bool(receipt.session_ids)
    where = receipt.branch or ("this session" if receipt.session_ids else "here")
    yield one_line(f"{headline(receipt)}: {where}{sessions}", width)
    asked = [each.text for each in receipt.requests]
    if asked[most["requests"] :]:
        shown = [asked[0], f"… {len(asked) - 2} more …", asked[-1]]
        asked = shown if most["requests"] > 1 else [f"(1 of {len(asked)}) {asked[0]}"]
    yield from _section("Asked", asked, width)
    if files := receipt.files_changed:
        yield from _section(
            "Changed", files if is_whole else [f"{counted(len(files), 'file')}: {some(files, 4)}"], width
        )
    if receipt.verdict == "no_record":
        yield from _wrapped("Unknown", receipt.unknown, most["unknown"], width)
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
        for each in receipt.claims[max(0, len(receipt.claims) - most["claims"]) :]
    ]
    yield from _section("Claimed", [line for pair in claims for line in pair], width)
    yield from _wrapped("Findings", _described(receipt.findings), most["findings"], width)
    yield from _wrapped("Notes", _described(receipt.notes), most["notes"], width)
    yield from _wrapped("Unknown", receipt.unknown, most["unknown"], width)
    yield from _section("Closed", [closed(receipt)] * bool(closed(receipt)), width)
    if first := next(iter(receipt.findings + receipt.notes), None):
        yield f"See one: {first.open_command}"
        yield f"If it is wrong: {program} flags dismiss {first.flag_id}"
    if receipt.is_compared_with_git and (
        receipt.unknown or any(each.kind == "unchecked_code" for each in receipt.findings)
    ):
        yield f"To check it yourself: {program} receipt --run"
