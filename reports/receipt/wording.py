"""The sentences that both forms of a receipt share."""

from collections.abc import Sequence

from beast_ledger.models.receipt.model import LastCheck, Receipt
from beast_ledger.reports.shared.text import counted

_RESULTS = {"empty": "ran no test", "blocked": "could not start", "unclear": "result unknown"}


def headline(receipt: Receipt) -> str:
    if receipt.verdict == "no_record":
        return "No record of any agent's work" + (
            " that is not yet pushed" if receipt.is_compared_with_git and not receipt.files_changed else ""
        )
    if receipt.findings:
        return counted(len(receipt.findings), "finding")
    doubts = [
        counted(len(each), noun)
        for each, noun in ((receipt.unknown, "unknown"), (receipt.notes, "note"))
        if each
    ]
    return f"No findings, but {' and '.join(doubts)}" if doubts else "Clean"


def some(names: Sequence[str], most: int) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if names[most:] else "")


def outcome(check: LastCheck) -> str:
    counts = ((check.passed, "passed"), (check.failed, "failed"), (check.skipped, "skipped"))
    tally = ", ".join(f"{count:,} {word}" for count, word in counts if count)
    result = _RESULTS.get(check.result, check.result)
    parts = [tally if result in tally else f"{result} ({tally})" if tally else result]
    parts += ["part of the suite" if check.is_partial else "whole suite"] * (check.kind == "tests")
    return ", ".join(parts + ["run by you"] * (check.run_by == "user"))


def closed(receipt: Receipt) -> str:
    counts = ((receipt.repaired_count, "repaired"), (receipt.dismissed_count, "dismissed"))
    return ", ".join(f"{count} {word}" for count, word in counts if count)
