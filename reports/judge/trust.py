"""How far the scores can be trusted, in words shared by `beast calibration` and the report."""

from typing import Any

import msgspec

from beast_ledger.models.statistics.calibration import LEAST_PRECISION
from beast_ledger.reports.shared.text import counted, interval, one_line, percent, printable
from beast_ledger.reports.shared.wording import DIMENSIONS

Row = dict[str, Any]

_SCORERS = {"any": "All scores together", "judge": "The judge alone"}


class Trust(msgspec.Struct):
    """Rows of `calibration` and `judge_accuracy`, the latest misses, and counts from `second_opinions`."""

    calibration: list[Row]
    accuracy: list[Row]
    misses: list[Row]
    second_opinions: Row


def estimate(row: Row, name: str) -> str:
    value, low, high = (row[f"{name}{end}"] for end in ("", "_low", "_high"))
    if value is None:
        return "not known"
    if name == "kappa":
        return f"{value:.2f} ({low:.2f} to {high:.2f})"
    return f"{percent(value)} ({interval(low, high)})"


def corrected_rate(row: Row) -> str:
    needed = row["labels_needed"]
    return f"needs {counted(needed, 'more label')}" if needed else estimate(row, "corrected_rate")


def matrix(row: Row) -> tuple[str, str]:
    return (
        f"Flagged: {row['true_flags']} right, {row['false_flags']} wrong",
        f"Passed: {row['true_passes']} right, {row['missed_leaks']} wrong",
    )


def distrust(row: Row) -> str:
    if not (row["is_distrusted"] and row["is_current"]):
        return ""
    return (
        f"{row['dimension']} is no longer shown to the agent: by your labels its precision is at most "
        f"{percent(row['precision_high'])}, and {percent(LEAST_PRECISION)} is the least that we inject."
    )


def accuracy(row: Row) -> str:
    subject = _SCORERS.get(row["dimension"], f"The {row['dimension']} score")
    unaudited = f" Another {row['unaudited']:,} had no score to compare." if row["unaudited"] else ""
    return (
        f"{subject} caught {row['caught']:,} of {counted(row['corrected'], 'turn')} that you corrected, "
        f"and flagged {percent(row['flagged_share'])} of all {row['audited']:,} scored.{unaudited}"
    )


def opinions(trust: Trust) -> str:
    counts = trust.second_opinions
    if not counts["judged"]:
        return ""
    return (
        f"Of {counted(counts['judged'], 'judged turn')}, the judge agrees with the claim detector "
        f"on {counts['same_on_claims']:,}, and with the correction detector "
        f"on {counts['same_on_corrections']:,}."
    )


def trust_text(trust: Trust) -> str:
    lines = []
    for row in trust.calibration:
        replaced = "" if row["is_current"] else ", replaced"
        name = f"{DIMENSIONS[row['dimension']]}: " if row["dimension"] in DIMENSIONS else ""
        lines += [
            f"{name}{row['dimension']} ({row['source']}, version {row['version']}{replaced})",
            f"  Flagged        {estimate(row, 'raw_rate')}, {row['leaks']:,} of {row['applicable']:,}",
            f"  Corrected      {corrected_rate(row)}",
        ]
        if row["true_flags"] + row["false_flags"] + row["missed_leaks"] + row["true_passes"]:
            lines.append(f"  Your labels    {'. '.join(matrix(row))}.")
            lines += [
                f"  {name.capitalize():<14} {estimate(row, name)}"
                for name in ("precision", "recall", "kappa")
            ]
        lines += [f"  {distrust(row)}"] * bool(distrust(row)) + [""]
    lines += [*map(accuracy, trust.accuracy), opinions(trust)]
    if trust.misses:
        lines.append("The latest misses, with your words:")
        lines += [f"  {miss['turn_id']}  {one_line(miss['quote'] or '', 60)}" for miss in trust.misses] + [""]
    advice = (
        "Brackets are 95% intervals. `beast review` adds labels."
        if trust.calibration
        else "Nothing is scored yet."
    )
    return printable("\n".join([*lines, advice]).lstrip())
