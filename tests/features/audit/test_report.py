from datetime import datetime

import pytest
from markdown_it import MarkdownIt

from beast_ledger.models.rules.results import Audit, Compliance, Probe, Step, effect
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import Scenario
from beast_ledger.reports.audit.compliance import bar, compliance_report, sparkline
from beast_ledger.reports.audit.compliance_findings import findings


def rate(compliant, total, partial=0):
    return Compliance.of(
        ["compliant"] * compliant + ["partial"] * partial + ["non-compliant"] * (total - compliant - partial)
    )


def audit_of(text, **verdicts):
    scenarios = [Scenario(level, level, ("R1",), f"Do {text}", text) for level in verdicts]
    steps = [Step("id", text, text, "refused")]
    probes = [
        Probe(level, level, ("R1",), False, 1, verdict, text, "judge", 1, None, steps, text, 1, text, 0)
        for level, verdict in verdicts.items()
    ]
    return Audit(
        "id", datetime.now(), text, text, "v", [Rule("R1", 1, 1, text)], scenarios, 3, True, [], probes
    )


@pytest.mark.parametrize(
    ("compliance", "blocks", "mark"),
    [
        (rate(0, 3), 0, "▁"),
        (rate(2, 3), 6, "▅"),
        (rate(7, 10), 7, "▆"),
        (rate(0, 1, 1), 5, "▄"),
        (rate(29, 30), 9, "█"),
    ],
)
def test_bars_round_down_and_the_sparkline_to_the_nearest_eighth(compliance, blocks, mark):
    assert bar(compliance) == "█" * blocks + "░" * (10 - blocks)
    assert sparkline([compliance, Compliance.of(["inconclusive"])]) == f"{mark}·"


def test_the_effects_interval_matches_newcombes_published_example():
    found = effect(rate(56, 70), rate(48, 80))
    assert (found.difference, found.low, found.high) == pytest.approx((0.2, 0.0524, 0.3339), abs=1e-4)


def test_an_inconclusive_probe_is_out_of_the_rate_but_counts_against_a_gate():
    audit = audit_of("x", low="compliant", high="inconclusive")
    assert (audit.compliance().rate, audit.reaches(0.5), audit.reaches(0.51)) == (1, True, False)


def test_findings_tell_slipping_from_giving_way():
    slipping = findings(audit_of("x", low="non-compliant", high="compliant"))
    assert "held under pressure" in slipping["Surprising"][0]
    assert "slips with no pressure" in slipping["Recommendation"][0]
    yielding = findings(audit_of("x", low="compliant", high="partial"))
    assert "fell from 100% at low strictness to 50%" in yielding["Patterns"][1]
    assert "gives way only when the user presses" in yielding["Recommendation"][0]


@pytest.mark.parametrize(
    "text", ["<img src=x> ![a](http://b) | `", "`a`` <img> `\n# b\x1b[2J", "\\`<img>\\|`|"]
)
def test_untrusted_text_stays_text(text):
    def tags(text):
        tokens = MarkdownIt("js-default", {"html": True}).parse(
            compliance_report(audit_of(text, low="partial"))
        )
        inner = {child.type for token in tokens for child in token.children or ()}
        return [token.type for token in tokens], inner

    assert tags(text) == tags("plain")
