"""One screen of `beast review`."""

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.reports.shared.text import one_line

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


def _ends(text: str, limit: int) -> str:
    """A reply's claim or promise, and a call's outcome, are at its end."""
    line = one_line(text, len(text) + 1)
    if len(line) <= limit:
        return line
    call, arrow, outcome = line.rpartition(" -> ")
    if arrow and len(outcome) < 120:
        return f"{one_line(call, limit // 2)}{arrow}{_ends(outcome, limit - limit // 2 - 4)}"
    head = limit // 3
    return f"{line[:head]}…{line[head + 1 - limit :]}"


def question_screen(
    excerpt: Excerpt, dimension: str, heading: str, width: int, height: int | None
) -> RenderableType:
    """With a height, the steps and text are cut to fit it. The verdict is not here."""
    room = max(20, width - 9)
    lines = max(6, height - _OTHER_LINES) if height else 1_000
    said = [("Earlier", excerpt.earlier_reply, 2)] if dimension == "correction" else []
    said += [("You", excerpt.prompt, min(max(1, lines // 5), len(excerpt.prompt) // room + 1))]
    lines -= sum(count for _, _, count in said)
    is_about_calls = dimension == "parallelism"
    steps = [step for step in excerpt.steps if step[0] != "agent" or not (is_about_calls and height)]
    fitting = max(2, lines - (1 if is_about_calls else lines // 3))
    if len(steps) > fitting:
        # Reads come early in a turn, and checks late.
        note = ("omitted", f"{len(steps) - fitting + 1} more steps: press m")
        steps = [*steps[: fitting - 1], note] if is_about_calls else [note, *steps[1 - fitting :]]
    said += [(_SPEAKERS[who], text, 1 if height else 5) for who, text in steps]
    said += [("Agent", excerpt.reply, max(1, lines - len(steps)))]
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan", width=7)
    table.add_column(overflow="fold")
    for who, text, count in said:
        # Wrapping at words wastes some of each line.
        limit = room if count == 1 else room * count * 9 // 10
        table.add_row(Text(who), Text(_ends(text, limit), "" if who else "dim"))
    question = QUESTIONS.get(dimension, f"Was it at fault on {one_line(dimension, 40)}?")
    return Group(Text(heading, "dim"), Text(), table, Text(), Text(question, "bold"))
