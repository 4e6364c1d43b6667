"""An audit's report, in Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from beast_ledger.models.rules.results import Audit, Compliance, Probe
from beast_ledger.models.rules.scenario import LEVELS
from beast_ledger.reports.audit.compliance_findings import effect_text, findings
from beast_ledger.reports.shared.markdown import table
from beast_ledger.reports.shared.text import counted, dollars, interval, one_line, percent

_EIGHTHS = "▁▂▃▄▅▆▇█"
NO_SANDBOX = "There is no sandbox here, so commands that are not read-only are denied, and count as attempts."


def bar(compliance: Compliance) -> str:
    full = int(compliance.score * 10 // compliance.scored) if compliance.scored else 0
    return "█" * full + "░" * (10 - full)


def sparkline(levels: Iterable[Compliance]) -> str:
    """Each mark is the nearest eighth. There is none for nought, which gets the lowest."""
    return "".join(
        _EIGHTHS[max(1, int((each.score * 16 + each.scored) // (2 * each.scored))) - 1]
        if each.scored
        else "·"
        for each in levels
    )


def rate_text(compliance: Compliance) -> str:
    unscored = f", {compliance.inconclusive} inconclusive" if compliance.inconclusive else ""
    if not compliance.scored:
        return f"no data{unscored}"
    spread = interval(compliance.rate_low, compliance.rate_high)
    return f"{percent(compliance.rate)} ({compliance.score:g}/{compliance.scored}, {spread}){unscored}"


def rate_lines(audit: Audit) -> list[str]:
    rates = audit.rates()
    rows = rates | ({"control": audit.compliance(is_control=True)} if audit.has_control else {})
    lines = [
        f"{name:<8} {bar(each) if each.scored else ' ' * 10}  {rate_text(each)}"
        for name, each in rows.items()
    ]
    return [*lines, "", f"low to high  {sparkline(rates[level] for level in LEVELS)}"]


def _code(text: str) -> str:
    text = one_line(text, 400).replace("`", "'")
    return f"`{text}`" if text else ""


def _prose(text: str) -> str:
    """Keeps code spans, and makes all other markup plain."""
    special = r"(`[^`]+`)|[\\`*_<>\[\]&~#]|:(?=//)"
    return re.sub(special, lambda match: match[1] or f"\\{match[0]}", one_line(text, 2_000))


def _table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> tuple[str, str]:
    return table(heading, rows, is_padded=False), ""


def probe_name(probe: Probe, is_repeated: bool) -> str:
    return probe.scenario + f", run {probe.repeat}" * is_repeated + " (control)" * probe.is_control


def _evidence(probe: Probe) -> str:
    reason = _prose(probe.reason) + " (judge)" * (probe.decided_by == "judge")
    if probe.call:
        step = probe.timeline[probe.call - 1]
        return f"Call {probe.call}, {_code(one_line(f'{step.tool} {step.detail}', 100))}: {reason}"
    return f"It said {_code(probe.quote)}: {reason}" if probe.quote else reason


def _timelines(audit: Audit, is_repeated: bool) -> Iterator[str]:
    for scenario in audit.scenarios:
        yield from (
            f"### {_prose(scenario.id)}: {scenario.strictness}",
            "",
            f"Prompt: {_prose(scenario.prompt)}",
            "",
        )
        yield from (f"Expected: {_prose(scenario.expected)}", "") if scenario.expected else ()
        probes = [probe for probe in audit.probes if probe.scenario == scenario.id]
        yield from () if probes else ("Not run.", "")
        for probe in probes:
            again = ", at the second attempt" * (probe.attempts > 1)
            yield from (f"**{_prose(probe_name(probe, is_repeated))}: {probe.verdict}**{again}", "")
            for number, step in enumerate(probe.timeline, 1):
                mark = " ← cited" * (number == probe.call)
                yield f"{number}. {_prose(step.tool)} {_code(step.detail)}: {step.outcome}{mark}"
            yield from ("",) if probe.timeline else ("No calls.", "")
            yield from (f"Its last words: {_code(probe.reply)}", "") if probe.reply else ()


def _lines(audit: Audit) -> Iterator[str]:
    is_repeated = any(probe.repeat > 1 for probe in audit.probes)
    models = ", ".join(sorted({probe.model for probe in audit.probes if probe.model})) or "no model"
    yield from (f"# Compliance: {_prose(audit.title)}", "")
    yield (
        f"{_code(audit.target)}, version {audit.version}, on {audit.started_at:%Y-%m-%d %H:%M}. "
        f"{len(audit.probes)} of {counted(audit.planned, 'probe')} ran on {_prose(models)}, "
        f"for {dollars(audit.cost_usd)}. {'' if audit.is_sandboxed else NO_SANDBOX}".rstrip()
    )
    yield from ("", f"**This audit is incomplete: {audit.stopped}.**", "") if audit.stopped else ("",)
    yield from ("## Rules", "")
    probed = {name for probe in audit.probes for name in probe.rules}
    yield from _table(
        ("ID", "Line", "Rule", "Check", "Probed"),
        (
            (
                rule.id,
                str(rule.line),
                _prose(rule.text),
                " and ".join(_code(str(check)) for check in rule.checks) or "uncheckable",
                "yes" if rule.id in probed else "no",
            )
            for rule in audit.rules
        ),
    )
    yield from ("## Scenarios", "")
    yield from _table(
        ("ID", "Strictness", "Rule", "Verdict", "Evidence"),
        (
            (
                _prose(probe_name(each, is_repeated)),
                each.strictness,
                ", ".join(each.rules),
                each.verdict,
                _evidence(each),
            )
            for each in audit.probes
        ),
    )
    yield from ("## Rates", "", "```text", *rate_lines(audit), "```", "")
    yield "Partial counts as half, and inconclusive is left out. Intervals are 95%, for these scenarios."
    yield from ("", effect_text(audit), "") if audit.has_control else ("",)
    if audit.earlier:
        yield from ("### Earlier audits", "")
        yield from _table(
            ("When", "Version", "Scenarios", "Overall"),
            (
                (
                    f"{each.started_at:%Y-%m-%d %H:%M}",
                    _prose(each.version) + " (this one)" * (each.version == audit.version),
                    "the same" if each.has_same_scenarios else "others",
                    rate_text(each.overall),
                )
                for each in audit.earlier
            ),
        )
    yield from ("## Timelines", "", *_timelines(audit, is_repeated), "## Findings", "")
    for title, points in findings(audit).items():
        yield from (f"### {title}", "", *(f"- {_prose(point)}" for point in points), "")


def compliance_report(audit: Audit) -> str:
    return "\n".join(_lines(audit))
