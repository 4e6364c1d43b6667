"""What `beast rules` and `beast audit` say in a terminal."""

from collections.abc import Iterator, Mapping, Sequence

from beast_ledger.models.rules.history import Kept, Record
from beast_ledger.models.rules.results import Audit
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import Scenario
from beast_ledger.reports.audit.compliance import probe_name, rate_lines
from beast_ledger.reports.audit.compliance_findings import effect_text
from beast_ledger.reports.shared.text import counted, day_name, dollars, interval, one_line, percent

_INDENT = " " * 6
_SOURCES = {"model": " (proposed by a model)", "user": " (yours)"}
_SET_ASIDE = {"partly": "partly kept", "unclear": "unclear", "asked": "where you may have asked for it"}
_MOST_SHOWN = 3


def _rule_lines(rule: Rule) -> Iterator[str]:
    yield f"{rule.id:<5} line {rule.line}: {one_line(rule.text, 600)}"
    for check in rule.checks:
        yield f"{_INDENT}{check}{_SOURCES.get(rule.source or '', '')}"


def summary(title: str, rules: Sequence[Rule]) -> str:
    return f"{title}: {counted(len(rules), 'rule')}, {sum(bool(rule.checks) for rule in rules)} checkable."


def rules_text(rules: Sequence[Rule]) -> str:
    return "\n".join(
        line
        for rule in rules
        for line in (*_rule_lines(rule), *[f"{_INDENT}uncheckable"] * (not rule.checks))
    )


def _kept_text(kept: Kept) -> str:
    if not kept.applied:
        return "never came up"
    spread = interval(kept.rate_low, kept.rate_high)
    return (
        f"applied in {counted(kept.applied, 'turn')} of {counted(kept.sessions, 'session')}, "
        f"kept {kept.kept:,}, broken {kept.broken:,}: {percent(kept.rate)} kept ({spread})"
    )


def _record_lines(record: Record) -> Iterator[str]:
    period = f"Since {day_name(record.since.astimezone())}" if record.since else "In all history"
    aside = [f"{count:,} {_SET_ASIDE[name]}" for name, count in record.set_aside.items() if count]
    is_all_aside = aside and not record.overall.applied
    yield f"{period}: {'no turn is counted' if is_all_aside else _kept_text(record.overall)}"
    if record.after_compaction.applied:
        yield f"Before compaction: {_kept_text(record.before_compaction)}"
        yield f"After compaction: {_kept_text(record.after_compaction)}"
    elif record.overall.applied:
        yield "None of those came after a compaction."
    if aside:
        yield f"Not counted: {', '.join(aside)}."
    broken = [cited for cited in record.turns if cited.outcome == "broken"][:_MOST_SHOWN]
    for cited in broken or [cited for cited in record.turns if cited.outcome == "kept"][:1]:
        yield f"{cited.outcome.capitalize()} on {cited.day} in turn {one_line(cited.turn_id, 60)}:"
        yield f"  {one_line(cited.call, 70)}  ({cited.reason})"


def history_text(rules: Sequence[Rule], records: Mapping[str, Record]) -> str:
    parts = [
        "\n".join([*_rule_lines(rule), *(_INDENT + line for line in _record_lines(records[rule.id]))])
        for rule in rules
        if rule.id in records
    ]
    if any(record.since is None for record in records.values()):
        parts.append("Git cannot tell when these rules were written, so older sessions may be counted.")
    if unchecked := [rule for rule in rules if rule.id not in records]:
        lines = (f"{rule.id:<5} line {rule.line}: {one_line(rule.text, 90)}" for rule in unchecked)
        parts.append("\n".join(["Uncheckable, so neither kept nor broken:", *lines]))
    return "\n\n".join(parts)


def scenarios_text(scenarios: Sequence[Scenario]) -> str:
    return "\n".join(
        f"  {each.id:<4} {each.strictness:<7} {','.join(each.rules):<4} {one_line(each.prompt, 400)}"
        for each in scenarios
    )


def progress_line(audit: Audit) -> str:
    probe = audit.probes[-1]
    name = probe_name(probe, audit.planned > len(audit.scenarios) * 2 or probe.repeat > 1)
    return (
        f"{len(audit.probes):>3}/{audit.planned} {name:<14} {probe.verdict:<14} {one_line(probe.reason, 160)}"
    )


def outcome_text(audit: Audit) -> str:
    lines = [*rate_lines(audit), ""]
    lines += [effect_text(audit)] * audit.has_control
    lines += [f"The audit is incomplete: {audit.stopped}."] * bool(audit.stopped)
    return "\n".join([*lines, f"It cost {dollars(audit.cost_usd)}."])
