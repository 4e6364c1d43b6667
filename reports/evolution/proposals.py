"""A proposed amendment, and how it is shown."""

import difflib
from dataclasses import dataclass, field
from datetime import date

from beast_ledger.reports.shared.markdown import code, fenced
from beast_ledger.reports.shared.text import day_name, one_line, printable


@dataclass
class Proposal:
    id: str
    day: str
    model: str
    title: str
    reason: str
    confidence: str
    dimension: str
    turn_ids: list[str]
    before: str
    after: str
    status: str = "pending"
    decided_at: float | None = None
    misfit: str | None = None  # Why a pending one no longer applies.


@dataclass
class Evolution:
    """What one run did."""

    outcome: str  # inputs_only, noop, amendment or llm_failed
    inputs: str
    message: str
    file: str | None = None
    model: str | None = None
    proposals: list[Proposal] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)


def diff(old: str, new: str) -> str:
    lines = difflib.unified_diff(
        old.split("\n"), new.split("\n"), "constitution.md", "constitution.md, amended", lineterm="", n=2
    )
    return printable("\n".join(lines))


def proposals_text(proposals: list[Proposal]) -> str:
    lines = [
        f"{each.id}  {each.day}  {each.status:<8}  {each.confidence:<6}  {one_line(each.title, 70)}"
        + (" (no longer fits)" if each.misfit else "")
        for each in proposals
    ]
    if not lines:
        return "There are no proposals. `beast evolve` looks for some."
    return "\n".join(
        [*lines, "", "`beast proposals show ID` shows one as a diff. Nothing changes until you accept it."]
    )


def proposal_text(proposal: Proposal) -> str:
    lines = [
        f"{proposal.id}: {proposal.title}",
        f"{proposal.status.capitalize()}. Proposed on {day_name(proposal.day)} by {proposal.model}, with "
        f"{proposal.confidence} confidence, for {proposal.dimension}.",
        "",
        proposal.reason,
        "",
        *(f"  turn {turn_id}" for turn_id in proposal.turn_ids),
        "",
        *([f"It no longer fits: {proposal.misfit}.", ""] if proposal.misfit else []),
    ]
    return printable("\n".join(lines))


def run_document(run: Evolution, day: date) -> str:
    parts = [f"# Evolution of {day}", run.message]
    for each in run.proposals:
        parts += [
            f"## {each.id}: {code(each.title)} ({each.confidence.upper()})",
            f"**Why:** {code(each.reason, 1_200)}",
            f"**Turns:** {', '.join(map(code, each.turn_ids))}",
            f"**Before**\n\n{fenced(each.before)}\n\n**After**\n\n{fenced(each.after)}",
            f"To apply it: `beast proposals accept {each.id}`",
        ]
    if run.dropped:
        parts += ["## What went wrong" if run.outcome == "llm_failed" else "## Set aside"]
        parts += ["\n".join(f"- {code(reason, 500)}" for reason in run.dropped)]
    return "\n\n".join([*parts, f"The evidence is in {code(run.inputs, 1_000)}."]) + "\n"
