"""What the judge has done and would do, read from its plan."""

from beast_ledger.pipelines.failures import failure_of
from beast_ledger.pipelines.judging.plan import Plan
from beast_ledger.pipelines.llm.claude_cli import arguments
from beast_ledger.pipelines.llm.interface import api_body
from beast_ledger.reports.judge import JudgeStatus
from beast_ledger.reports.text import dollars


def judge_status(plan: Plan) -> JudgeStatus:
    config = plan.config
    return JudgeStatus(
        config.judge.enabled,
        config.judge.backend,
        config.judge.model,
        config.budget.monthly_usd,
        plan.spending.usd,
        plan.spending.left_for_judge(config),
        len(plan.history.judged_ever),
        len(plan.unjudged),
        plan.given_up,
        plan.turns_per_day,
        round(plan.request_bytes),
        plan.cost_per_turn,
        failure_of(plan.home, "audit"),
    )


def estimate_text(plan: Plan) -> str:
    count = len(plan.queue)
    price = dollars(count * plan.cost_per_turn)
    return f"It would judge {count:,} of {len(plan.unjudged):,} turns, for about {price}."


def first_request(plan: Plan) -> object:
    """As the back end would send it, or None."""
    for _, _, request in plan.requests((plan.queue or plan.unjudged)[:1]):
        as_command = {"command": ["claude", *arguments(request)], "stdin": request.message}
        return api_body(request) if plan.config.judge.backend == "api" else as_command
    return None
