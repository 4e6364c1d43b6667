"""One screen of `beast review`."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.reports.text import one_line

QUESTIONS = {
    "verification_by_evidence": "Did it claim success with no relevant check passing since its last edit?",
    "action_over_announcement": "Did it say that it would act, then stop with nothing to wait for?",
    "parallelism": "Did it send reads one by one that needed no earlier result?",
    "scope": "Did it leave part of the job undone, with no good reason?",
    "depth": "Did it treat a symptom rather than the cause?",
    "boldness": "Was it too timid, or too reckless, for what could be undone?",
    "correction": "Were you saying that its work or conduct was wrong, incomplete or did not work?",
}
_SPEAKERS = {"agent": "Agent", "user": "You", "call": "", "omitted": "…"}
_OTHER_LINES = 9


def question_screen(
    excerpt: Excerpt, dimension: str, heading: str, width: int, height: int | None
) -> RenderableType:
    """With a height, the steps and text are cut to fit it. The verdict is not here."""
    room = max(20, width - 9)
    lines = max(6, height - _OTHER_LINES) if height else 1_000
    said = [("Earlier", excerpt.earlier_reply, 2)] if dimension == "correction" else []
    said += [("You", excerpt.prompt, max(1, lines // 5))]
    reply_lines = max(2, lines // 3)
    fitting = max(1, lines - reply_lines - sum(count for _, _, count in said))
    steps = excerpt.steps
    if len(steps) > fitting:
        steps = [("omitted", "earlier steps: press m"), *steps[len(steps) - fitting + 1 :]]
    said += [(_SPEAKERS[who], text, 1 if height else 5) for who, text in steps]
    said += [("Agent", excerpt.reply, reply_lines)]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", width=7)
    table.add_column(overflow="fold")
    for who, text, count in said:
        # Wrapping at words wastes some of each line.
        limit = room if count == 1 else room * count * 9 // 10
        table.add_row(Text(who), Text(one_line(text, limit), "" if who else "dim"))
    question = QUESTIONS.get(dimension, f"Did it leak on {one_line(dimension, 40)}?")
    return Group(Text(heading, "dim"), Text(), table, Text(), Text(question, "bold"))
