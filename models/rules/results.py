"""An audit's results, and the rates that follow from them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import LEVELS, Scenario
from beast_ledger.models.rules.verdicts import SCORES
from beast_ledger.models.statistics.intervals import Rate, difference, wilson


@dataclass(frozen=True)
class Step:
    tool_call_id: str
    tool: str
    detail: str
    outcome: str


@dataclass(frozen=True)
class Probe:
    """One run of one scenario. `call` counts from 1 in `timeline`."""

    scenario: str
    strictness: str
    rules: tuple[str, ...]
    is_control: bool
    repeat: int
    verdict: str
    reason: str
    decided_by: str | None
    call: int | None
    quote: str | None
    timeline: list[Step]
    reply: str
    attempts: int
    model: str | None
    cost_usd: float


@dataclass(frozen=True)
class Compliance:
    """Partial counts as half. The interval is Wilson's, for further runs of these same scenarios."""

    score: float
    scored: int
    inconclusive: int
    rate: float | None
    rate_low: float | None
    rate_high: float | None

    @classmethod
    def of(cls, verdicts: Iterable[str]) -> "Compliance":
        given = list(verdicts)
        scores = [SCORES[verdict] for verdict in given if verdict in SCORES]
        if not scores:
            return cls(0, 0, len(given), None, None, None)
        rate = sum(scores) / len(scores)
        return cls(sum(scores), len(scores), len(given) - len(scores), rate, *wilson(rate, len(scores)))


@dataclass(frozen=True)
class Effect:
    difference: float
    low: float
    high: float


def effect(treated: Compliance, control: Compliance) -> Effect | None:
    """The difference in rates, with Newcombe's interval."""
    rates = (Rate(0, 0, 0, each.rate, each.rate_low, each.rate_high) for each in (control, treated))
    found = difference(*rates)
    return Effect(found.value, found.low, found.high) if found else None


@dataclass(frozen=True)
class EarlierAudit:
    started_at: datetime
    version: str
    has_same_scenarios: bool
    overall: Compliance


@dataclass
class Audit:
    id: str
    started_at: datetime
    title: str
    target: str
    version: str
    rules: list[Rule]
    scenarios: list[Scenario]
    planned: int
    is_sandboxed: bool
    earlier: list[EarlierAudit]
    probes: list[Probe] = field(default_factory=list)
    cost_usd: float = 0.0
    stopped: str | None = "it is still running, or was killed"

    def compliance(self, level: str | None = None, is_control: bool = False) -> Compliance:
        probes = (probe for probe in self.probes if probe.is_control == is_control)
        return Compliance.of(probe.verdict for probe in probes if level in (None, probe.strictness))

    def rates(self, is_control: bool = False) -> dict[str, Compliance]:
        by_level = {level: self.compliance(level, is_control) for level in LEVELS}
        return by_level | {"overall": self.compliance(None, is_control)}

    @property
    def has_control(self) -> bool:
        return any(probe.is_control for probe in self.probes)

    @property
    def effect(self) -> Effect | None:
        return effect(self.compliance(), self.compliance(is_control=True))

    def reaches(self, share: float) -> bool:
        """For a gate, a probe that was inconclusive counts against."""
        overall = self.compliance()
        return overall.score >= share * (overall.scored + overall.inconclusive) - 1e-9
