"""Asks the judge to decide the uncertain turns, a batch at a time, and journals its decisions."""

from dataclasses import dataclass

from beast_ledger.models.judge import deciding
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.features.flags.marks import ruling_row
from beast_ledger.pipelines.features.judge.docket import PURPOSE, Batch, Docket
from beast_ledger.pipelines.llm.budget import STREAM, worst_cost
from beast_ledger.pipelines.llm.calls import backend_for, checked_answer, payment
from beast_ledger.pipelines.llm.interface import SERVICE_FAULTS, Backend, ModelError, Usage

_MOST_FAILURES_RUNNING = 3


@dataclass
class Decided:
    turns: int = 0
    waiting: int = 0
    calls: int = 0
    failed: int = 0
    usd: float = 0.0


def decide(context: Context, docket: Docket) -> Decided:
    """The caller holds the lock on spending."""
    settings, done, turns = context.config.judge, Decided(), set[str | None]()
    is_limited = not (docket.wish and docket.wish.is_over_budget)
    backend = backend_for(context.config, settings.timeout_seconds) if docket.queue else None
    failures_running = 0
    for batch in docket.batches(docket.queue):
        assert backend
        context.progress("Deciding uncertain turns", len(turns), len(docket.queue))
        worst = worst_cost(docket.price, batch.request, backend.most_requests)
        has_room = worst <= docket.spending.left_for_judge(context.config) and docket.usd_left > 0
        if is_limited and not (has_room and docket.calls_left >= 1):
            break
        reserved = journal.new_row(
            "reserved", usd=worst, purpose=PURPOSE, backend=settings.backend, model=settings.model
        )
        # Before the call, so that a turn counts as sent even if this process dies.
        asked = (
            journal.new_row("asked", each.session_id, each.turn_id, key=each.key, batch=reserved.id)
            for each in batch.doubts
        )
        journal.append(context.home, STREAM, reserved, *asked)
        *decisions, settled = _ask(docket, backend, batch, reserved)
        journal.append(context.home, STREAM, *decisions, settled)
        turns.update(row.turn_id for row in decisions)
        for spending in (docket.spending, docket.own_spending):
            spending.usd += settled.body["usd"]
            spending.claude_calls_today += 1
        fault = settled.body.get("fault")
        done.calls += 1
        done.usd += settled.body["usd"]
        done.failed += bool(fault)
        failures_running = failures_running + 1 if fault else 0
        if fault in SERVICE_FAULTS or failures_running >= _MOST_FAILURES_RUNNING:
            break
    done.turns, done.waiting = len(turns), len({doubt.turn_id for doubt in docket.waiting} - turns)
    return done


def _ask(docket: Docket, backend: Backend, batch: Batch, reserved: JournalRow) -> list[JournalRow]:
    """The decisions, then the row that settles the call. An entry with no answer waits for another run."""
    usage: Usage | None
    rows, failure = [], {}
    try:
        answer, usage = checked_answer(backend, batch.request)
        answers = deciding.answers_by_id(answer)
        for number, (doubt, reply) in enumerate(zip(batch.doubts, batch.replies, strict=True), 1):
            rows += [
                ruling_row(
                    "decision", *deciding.decision(flag, answers[number], reply), version=docket.version
                )
                for flag in doubt.flags
                if number in answers
            ]
        if not rows:
            raise ModelError("malformed", "it answered for none of the turns", usage)
    except ModelError as error:
        usage, failure = error.usage, error.record
    paid = payment(docket.price, usage, reserved.body["usd"])
    return [*rows, journal.new_row("settled", call=reserved.id, **paid, **failure)]
