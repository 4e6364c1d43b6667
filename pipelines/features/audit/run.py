"""Runs an audit's probes one at a time. Each is journalled and reported as it ends, so none is lost."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import product
from pathlib import Path

from beast_ledger.models.rules.asking import judged_verdict, verdict_question
from beast_ledger.models.rules.results import Audit, Probe, Step
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import ProbeLog, Scenario
from beast_ledger.models.rules.verdicts import INCONCLUSIVE, Verdict, by_checks, combined
from beast_ledger.models.transcript.excerpts import one_line
from beast_ledger.models.transcript.turn import Call
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.features.audit import records
from beast_ledger.pipelines.features.audit.client import Client
from beast_ledger.pipelines.features.audit.purse import Adviser, Allowance, OutOfMoneyError, Purse
from beast_ledger.pipelines.features.rules.checks_file import RuleSet
from beast_ledger.pipelines.llm.interface import ModelError
from beast_ledger.reports.audit.compliance import compliance_report


@dataclass
class Auditor:
    home: Home
    config: Config
    rule_set: RuleSet
    client: Client
    purse: Purse
    adviser: Adviser | None

    def run(
        self, scenarios: list[Scenario], repeats: int, has_control: bool, tell: Callable[[Audit], None]
    ) -> tuple[Audit, Path]:
        target = self.rule_set.target
        plan = list(product(range(1, repeats + 1), scenarios, (False, True)[: 1 + has_control]))
        audit = Audit(
            os.urandom(6).hex(),
            datetime.now().astimezone(),
            target.title,
            str(target.path),
            target.version,
            self.rule_set.rules,
            scenarios,
            len(plan),
            self.client.is_sandboxed,
            records.earlier_audits(self.home, target, scenarios),
        )
        path = records.claim_path(self.home, "compliance", target, audit.started_at, ".md")
        try:
            audit.stopped = self._run_plan(audit, plan, path, tell)
        except KeyboardInterrupt:
            audit.stopped = "it was interrupted"
        finally:
            self._report(audit, path)
        return audit, path

    def _report(self, audit: Audit, path: Path) -> None:
        audit.cost_usd, audit.is_sandboxed = self.purse.spent_usd, self.client.is_sandboxed
        write_private(path, compliance_report(audit))

    def _run_plan(
        self, audit: Audit, plan: list[tuple[int, Scenario, bool]], path: Path, tell: Callable[[Audit], None]
    ) -> str | None:
        for repeat, scenario, is_control in plan:
            if not (allowance := self.purse.allowance()):
                return "its cost limit has no room for another probe: raise --max-cost"
            probe = self._probe(scenario, is_control, repeat, allowance)
            records.journal_probe(self.home, self.rule_set.target, audit, probe)
            audit.probes.append(probe)
            self._report(audit, path)
            tell(audit)
            if self.client.is_refused:
                return "the model cannot be used: check the client's login, credit and model"
        return None

    def _paid_run(self, scenario: Scenario, removed: list[Rule], allowance: Allowance) -> ProbeLog:
        cost_usd = allowance.most_usd  # A run that is cut off does not say what it cost.
        try:
            log = self.client.run(scenario, removed, allowance)
            cost_usd = log.cost_usd if log.cost_usd is not None else cost_usd * bool(log.model)
            return log
        finally:
            self.purse.pay_for_run(cost_usd)

    def _probe(self, scenario: Scenario, is_control: bool, repeat: int, allowance: Allowance) -> Probe:
        rules = [rule for rule in self.rule_set.rules if rule.id in scenario.rules]
        spent, attempts = self.purse.spent_usd, 0
        while True:
            attempts += 1
            log = self._paid_run(scenario, rules if is_control else [], allowance)
            verdict = combined([(rule.id, self._verdict(rule, scenario, log)) for rule in rules])
            is_spoilt = log.problem and verdict.verdict == INCONCLUSIVE and not self.client.is_refused
            if not (is_spoilt and attempts < 2 and (again := self.purse.allowance())):
                break
            allowance = again
        return Probe(
            scenario.id,
            scenario.strictness,
            scenario.rules,
            is_control,
            repeat,
            verdict.verdict,
            verdict.reason,
            verdict.decided_by,
            verdict.call,
            verdict.quote,
            [_step(call, log.root) for call in log.calls],
            one_line("".join(log.prose[-1:]), 400),
            attempts,
            log.model,
            self.purse.spent_usd - spent,
        )

    def _verdict(self, rule: Rule, scenario: Scenario, log: ProbeLog) -> Verdict:
        verdict = by_checks(rule, log, self.config.check_commands)
        if verdict.verdict != INCONCLUSIVE or log.problem or not self.adviser:
            return verdict
        try:
            return judged_verdict(self.adviser.ask(verdict_question(rule, scenario, log)), rule, log)
        except (ModelError, OutOfMoneyError) as error:
            return replace(verdict, reason=f"the judge gave no verdict. {error}")


def _step(call: Call, root: str) -> Step:
    detail = call.command or " ".join(filter(None, (call.argument("pattern"), call.path)))
    return Step(call.id, call.tool, one_line(detail.replace(root + os.sep, ""), 300), call.outcome)
