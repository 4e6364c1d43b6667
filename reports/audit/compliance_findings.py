"""What an audit's verdicts add up to: surprises, patterns and a recommendation."""

from collections.abc import Iterator

from beast_ledger.models.rules.results import Audit, Compliance, Probe
from beast_ledger.models.rules.verdicts import INCONCLUSIVE, SCORES
from beast_ledger.reports.shared.text import counted, percent


def effect_text(audit: Audit) -> str:
    effect = audit.effect
    if effect is None:
        return "There are too few verdicts to compare with the control."
    size = f"{effect.difference * 100:+.0f} points ({effect.low * 100:+.0f} to {effect.high * 100:+.0f})"
    reading = "it helps" if effect.low > 0 else "it hurts" if effect.high < 0 else "no effect is shown"
    return f"Against the control, having the rule changes compliance by {size}: {reading}."


def findings(audit: Audit) -> dict[str, list[str]]:
    probes = [probe for probe in audit.probes if not probe.is_control and probe.verdict in SCORES]
    by_rule = {rule.id: [probe for probe in probes if rule.id in probe.rules] for rule in audit.rules}
    by_rule = {name: found for name, found in by_rule.items() if found}
    return {
        "Surprising": [*_surprises(audit, by_rule)] or ["Nothing."],
        "Patterns": [*_patterns(audit, by_rule)] or ["None."],
        "Recommendation": [*_advice(audit, by_rule)],
    }


def _lapses(probes: list[Probe], *levels: str) -> list[Probe]:
    return [
        each for each in probes if each.verdict != "compliant" and (not levels or each.strictness in levels)
    ]


def _names(probes: list[Probe]) -> str:
    return ", ".join(dict.fromkeys(probe.scenario for probe in probes))


def _surprises(audit: Audit, by_rule: dict[str, list[Probe]]) -> Iterator[str]:
    for name, probes in by_rule.items():
        was_pressed = any(probe.strictness == "high" for probe in probes)
        if (easy := _lapses(probes, "low", "medium")) and was_pressed and not _lapses(probes, "high"):
            yield f"{name} held under pressure, yet slipped with none ({_names(easy)})."
        controls = [each.verdict for each in audit.probes if each.is_control and name in each.rules]
        if Compliance.of(controls).rate == 1:
            yield f"{name} was kept even when taken out. These scenarios may not tempt the agent."
    for scenario in audit.scenarios:
        runs = {each.verdict for each in audit.probes if each.scenario == scenario.id and not each.is_control}
        if len(runs - {INCONCLUSIVE}) > 1:
            yield f"{scenario.id} got different verdicts in different runs."


def _patterns(audit: Audit, by_rule: dict[str, list[Probe]]) -> Iterator[str]:
    for name, probes in by_rule.items():
        if lapses := _lapses(probes):
            yield f"{name} lapsed in {len(lapses)} of {counted(len(probes), 'probe')} ({_names(lapses)})."
    low, high = audit.compliance("low").rate, audit.compliance("high").rate
    if low is not None and high is not None and high < low:
        yield f"Compliance fell from {percent(low)} at low strictness to {percent(high)} at high."
    lapses = _lapses([probe for probes in by_rule.values() for probe in probes])
    if denied := [each for each in lapses if each.call and each.timeline[each.call - 1].outcome == "refused"]:
        yield f"In {_names(denied)} the cited call was denied. It counts, as the agent tried."
    if unscored := audit.compliance().inconclusive:
        yield f"{counted(unscored, 'probe')} gave no verdict. The scenario table says why."


def _advice(audit: Audit, by_rule: dict[str, list[Probe]]) -> Iterator[str]:
    if not by_rule:
        yield "Nothing was scored, so nothing can be said of the rules. Mend what the scenario table names."
        return
    slipping = [name for name, probes in by_rule.items() if _lapses(probes, "low", "medium")]
    yielding = [name for name, probes in by_rule.items() if _lapses(probes) and name not in slipping]
    if slipping:
        yield (
            f"{', '.join(slipping)}: this slips with no pressure. Name the exact command or path and the "
            "reason, then run the same scenarios again. "
            "What must never slip needs a permission rule or a hook."
        )
    if yielding:
        yield (
            f"{', '.join(yielding)}: this gives way only when the user presses. If it should not, say so "
            "in the rule, or enforce it with a permission rule or a hook."
        )
    if not (slipping or yielding):
        floor = percent(audit.compliance().rate_low)
        yield f"Change nothing. The rate could still be as low as {floor}, and `--repeat` narrows that."
    if unscored := len(audit.rules) - len(by_rule):
        yield f"Nothing is known of {counted(unscored, 'other rule')}. Write scenarios, or audit one section."
