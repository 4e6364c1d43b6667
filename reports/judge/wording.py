"""What the `beast judge` commands say."""

import textwrap
from typing import Any

import msgspec

from beast_ledger.reports.shared.text import columns, counted, dollars, printable


class JudgeStatus(msgspec.Struct):
    is_enabled: bool
    backend: str
    model: str
    monthly_budget_usd: float
    spent_usd: float
    left_for_judge_usd: float
    judged_turns: int
    unjudged_turns: int
    given_up_turns: int
    turns_per_day: float
    request_bytes: int
    cost_per_turn_usd: float
    decided_turns: int
    undecided_turns: int
    decidable_turns: int  # Those of them that may be sent.
    cost_per_decision_usd: float
    problem: str | None


def _outlook(status: JudgeStatus) -> str:
    monthly, size = 30 * status.cost_per_turn_usd, status.request_bytes / 1000
    pace = round(status.turns_per_day)
    yours = f"{dollars(monthly * status.turns_per_day)} a month at your {counted(pace, 'turn')} a day"
    typical = dollars(monthly * 50)
    costs = f"{yours}, or {typical} at 50" if pace else f"{typical} a month at 50 turns a day"
    return f"A request is about {size:.1f} KB and should cost {dollars(status.cost_per_turn_usd)}: {costs}."


def consent_text(status: JudgeStatus, destination: str, calls_per_day: int) -> str:
    quota = f" It uses your subscription's quota, so it is also held to {calls_per_day} calls a day."
    paragraphs = [
        f"The judge scores scope, depth and boldness with {status.model}, through {destination}. "
        "It also decides the claims and corrections that the offline scorers are unsure of.",
        "For each finished turn it sends your Constitution and an excerpt: your prompt, the agent's words, "
        "its commands and file names, the end of each command's output, and a little of the turn before. "
        "Known kinds of secret are removed, but this is still your work. `beast judge run --dry-run` shows "
        "a real request.",
        "Uncertain turns are sent again in batches, with a like excerpt: at most a third of all turns, for "
        f"about {dollars(100 * status.cost_per_decision_usd)} a hundred.",
        f"{_outlook(status)} It then runs by itself, under a hard budget of "
        f"{dollars(status.monthly_budget_usd)} a month, and judges a random sample when that is too little."
        f"{quota if status.backend == 'claude' else ''}",
        "Its prompts have not been measured against a real model. `beast review` tests its scores.",
    ]
    return "\n\n".join(textwrap.fill(paragraph, 79) for paragraph in paragraphs)


def status_text(status: JudgeStatus) -> str:
    state = (
        f"on: {status.model}, back end {status.backend}"
        if status.is_enabled
        else "off; see `beast judge enable`"
    )
    spent = f"{dollars(status.spent_usd)} of {dollars(status.monthly_budget_usd)} this month"
    judged, given_up = counted(status.judged_turns, "turn"), counted(status.given_up_turns, "turn")
    uncertain = f"{counted(status.decided_turns, 'turn')} decided; {status.undecided_turns:,} not yet"
    if status.decidable_turns < status.undecided_turns:
        uncertain += f", of which {status.decidable_turns:,} may be sent (a third of all turns at most)"
    if status.decidable_turns:
        uncertain += f", for about {dollars(status.decidable_turns * status.cost_per_decision_usd)}"
    lines = [
        ("Judge", state),
        ("Turns", f"{judged} judged; {status.unjudged_turns:,} not yet, by this version"),
        *([("Gave up", f"on {given_up}; see the table `model_calls`")] if status.given_up_turns else []),
        ("Uncertain", uncertain),
        ("Spent", f"{spent}; {dollars(status.left_for_judge_usd)} left for the judge"),
        ("Cost", _outlook(status)),
        ("Problem", status.problem) if status.problem else ("Problems", "none"),
    ]
    return columns(lines)


def outcome_text(outcome: dict[str, Any]) -> str:
    decided = f" and decided {counted(outcome['decided'], 'uncertain turn')}" * bool(outcome["decided"])
    lines = [f"Judged {counted(outcome['judged'], 'turn')}{decided}, for {dollars(outcome['usd'])}."]
    if outcome["failed"]:
        lines.append(f"{counted(outcome['failed'], 'call')} failed. {outcome['problem'] or ''}".strip())
    elif outcome["problem"]:
        lines.append(outcome["problem"])
    if outcome["waiting"]:
        stop = f" The run was stopped by {outcome['stopped_by']}." if outcome["stopped_by"] else ""
        lines.append(f"Still waiting: {outcome['waiting']:,}.{stop}")
    if outcome["undecided"]:
        lines.append(f"Uncertain turns left to the offline scorers for now: {outcome['undecided']:,}.")
    if outcome["not_sampled"]:
        lines.append(f"Left out at random, for the budget or the limit: {outcome['not_sampled']:,}.")
    return printable("\n".join(lines))
