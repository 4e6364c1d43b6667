"""Runs the judge outside the ledger's lock: the uncertain turns, then the sample, one turn at a time."""

from dataclasses import dataclass

from beast_ledger.hooks import files
from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.models.judge.verdict import verdict_from
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import set_failure
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.judge.decide import decide
from beast_ledger.pipelines.features.judge.plan import Candidate, Plan
from beast_ledger.pipelines.features.judge.wish import Wish
from beast_ledger.pipelines.llm.budget import STREAM, worst_cost
from beast_ledger.pipelines.llm.calls import backend_for, checked_answer, payment
from beast_ledger.pipelines.llm.interface import SERVICE_FAULTS, Backend, ModelError, Request, Usage
from beast_ledger.pipelines.warehouse.exclusions import open_shareable

_BUDGET = "the monthly budget"
_MOST_FAILURES_RUNNING = 5  # Then the fault is hardly the turns', and more tries only cost more.


@dataclass
class Outcome:
    judged: int = 0
    failed: int = 0
    waiting: int = 0
    not_sampled: int = 0
    decided: int = 0  # These two are of uncertain turns.
    undecided: int = 0
    usd: float = 0.0
    stopped_by: str | None = None
    problem: str | None = None


def run_judge(context: Context, wish: Wish | None) -> Outcome:
    """One run at a time, or two would pay for the same turn."""
    with (
        locked(context.home.spending_lock, lambda: context.progress("Waiting for another run", 0, 0)),
        open_shareable(context) as connection,
    ):
        plan = Plan(context, connection, wish)
        decided = decide(context, plan.docket)
        if decided.calls:
            plan = Plan(context, connection, wish)  # With what that has spent.
        promised = plan.promised_sample()
        _record(context, plan, *promised)
        outcome = Outcome(not_sampled=len(plan.unjudged) - len(plan.queue))
        outcome.decided, outcome.undecided = decided.turns, decided.waiting
        outcome.failed, outcome.usd = decided.failed, decided.usd
        untried = plan.queue.copy()
        try:
            if untried:
                _work_through(context, plan, untried, outcome)
        finally:
            achieved = plan.achieved_sample(untried)
            _record(context, plan, *achieved)
            trouble = plan.history.trouble() or plan.docket.trouble()
            count, outcome.problem = trouble or (0, _out_of_money(plan, outcome))
            set_failure(context.home, "audit", outcome.problem, count)
    files.touch_marker(str(context.home.root), "judge_run")
    outcome.waiting = len(plan.queue) - outcome.judged
    return outcome


def _record(context: Context, plan: Plan, *rows: JournalRow) -> None:
    journal.append(context.home, STREAM, *rows)
    for row in rows:
        plan.history.add(row)


def _out_of_money(plan: Plan, outcome: Outcome) -> str | None:
    has_none = plan.spending.left_for_judge(plan.config) < plan.cost_per_turn
    if outcome.stopped_by == _BUDGET or (has_none and len(plan.unjudged) > outcome.judged):
        return "The monthly budget has no room for another call. Raise `budget.monthly_usd`, or wait."
    return None


def _work_through(context: Context, plan: Plan, untried: list[Candidate], outcome: Outcome) -> None:
    config, spending = context.config, plan.spending
    backend = backend_for(config, config.judge.timeout_seconds)
    is_limited = not (plan.wish and plan.wish.is_over_budget)
    failures_running = 0
    for done, (turn, excerpt, request) in enumerate(plan.requests(plan.queue)):
        context.progress("Judging turns", done, len(plan.queue))
        worst = worst_cost(plan.price, request, backend.most_requests)
        if is_limited and worst > spending.left_for_judge(config):
            outcome.stopped_by = _BUDGET
        elif is_limited and spending.calls_left_today(config) < 1:
            outcome.stopped_by = "the daily cap on calls"
        if outcome.stopped_by:
            return
        reserved = journal.new_row(
            "reserved",
            turn.session_id,
            turn.turn_id,
            usd=worst,
            purpose="judge",
            backend=config.judge.backend,
            model=request.model,
        )
        journal.append(context.home, STREAM, reserved)
        settled = _ask(plan, backend, turn, excerpt, request, reserved)
        _record(context, plan, settled)
        if settled.body.get("fault") not in SERVICE_FAULTS:
            untried.remove(turn)
        spending.usd += settled.body["usd"]
        spending.claude_calls_today += 1
        outcome.usd += settled.body["usd"]
        has_failed = settled.type == "failed"
        outcome.failed += has_failed
        outcome.judged += not has_failed
        failures_running = failures_running + 1 if has_failed else 0
        if failures_running >= _MOST_FAILURES_RUNNING or settled.body.get("fault") in SERVICE_FAULTS:
            outcome.stopped_by = "an error"
            return


def _ask(
    plan: Plan, backend: Backend, turn: Candidate, excerpt: Excerpt, request: Request, reserved: JournalRow
) -> JournalRow:
    """The verdict and its cost share a row, so that neither can be kept without the other."""
    usage: Usage | None
    try:
        answer, usage = checked_answer(backend, request)
        row_type, body = "verdict", verdict_from(answer, excerpt)
    except ModelError as error:
        row_type, body, usage = "failed", error.record, error.usage
    paid = payment(plan.price, usage, reserved.body["usd"])
    body |= {"call": reserved.id, "version": plan.version, **plan.key, **paid}
    return journal.new_row(row_type, turn.session_id, turn.turn_id, **body)
