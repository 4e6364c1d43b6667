"""What the judge has done and would do, read from its plan."""

from beast_ledger.pipelines.core.failures import failure_of
from beast_ledger.pipelines.features.judge.doubts import cost_to_decide
from beast_ledger.pipelines.features.judge.plan import Plan
from beast_ledger.pipelines.llm.claude_cli import arguments
from beast_ledger.pipelines.llm.interface import Request, api_body
from beast_ledger.reports.judge.wording import JudgeStatus
from beast_ledger.reports.shared.text import counted, dollars


def judge_status(plan: Plan) -> JudgeStatus:
    config = plan.config
    return JudgeStatus(
        config.judge.enabled,
        config.judge.backend,
        config.judge.model,
        config.budget.monthly_usd,
        plan.spending.usd,
        plan.docket.spending.left_for_judge(config),
        len(plan.history.judged_ever),
        len(plan.unjudged),
        plan.given_up,
        plan.turns_per_day,
        round(plan.request_bytes),
        plan.cost_per_turn,
        plan.docket.decided_turns,
        plan.docket.undecided_turns,
        len({doubt.turn_id for doubt in plan.docket.waiting}),
        cost_to_decide(plan.price, 1),
        failure_of(plan.home, "audit"),
    )


def estimate_text(plan: Plan) -> str:
    count = len(plan.queue)
    price = dollars(count * plan.cost_per_turn)
    text = f"It would judge {count:,} of {len(plan.unjudged):,} turns, for about {price}."
    if uncertain := uncertain_turns(plan):
        price = dollars(plan.docket.estimate_usd())
        text += f" It would decide {counted(uncertain, 'uncertain turn')}, for about {price}."
    return text


def uncertain_turns(plan: Plan) -> int:
    return len({doubt.turn_id for doubt in plan.docket.queue})


def first_request(plan: Plan) -> object:
    """Of the sample, as the back end would send it, or None."""
    requests = plan.requests((plan.queue or plan.unjudged)[:1])
    return next((_as_sent(plan, request) for _, _, request in requests), None)


def first_batch(plan: Plan) -> object:
    """Likewise, of the uncertain turns."""
    batches = plan.docket.batches(plan.docket.queue or plan.docket.waiting)
    return next((_as_sent(plan, batch.request) for batch in batches), None)


def _as_sent(plan: Plan, request: Request) -> object:
    as_command = {"command": ["claude", *arguments(request, plan.price)], "stdin": request.message}
    return api_body(request) if plan.config.judge.backend == "api" else as_command
