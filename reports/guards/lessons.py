"""A lesson, in words."""

from beast_ledger.models.lessons.lesson import Lesson
from beast_ledger.reports.shared.text import counted, day_name, one_line

NONE_FOUND = "No lessons. One appears when you have had to say the same thing in several sessions."
_QUOTES_SHOWN = 3


def cost_sentence(lesson: Lesson) -> str:
    times = f"{counted(len(lesson.turn_ids), 'turn')}, in {counted(lesson.session_count, 'session')}"
    what = "You corrected unchecked work" if lesson.kind == "unchecked_work" else "You said it"
    spent = f" Putting it right took {counted(lesson.output_tokens, 'output token')}."
    return f"{what} in {times}.{spent * bool(lesson.output_tokens)}"


def lesson_lines(lesson: Lesson) -> list[str]:
    quotes = lesson.quotes[-_QUOTES_SHOWN:]
    guards = [str(check) for check in lesson.checks] or ["None: no tool call shows whether it is kept."]
    return [
        f"{lesson.id}: {lesson.line}",
        f"  Where  {lesson.project or 'in several projects'}",
        f"  Cost   {cost_sentence(lesson)}",
        *(
            f'    {day_name(each.said_at.date())}  {each.session_id[:8]}  "{one_line(each.text, 120)}"'
            for each in quotes
        ),
        f"  Rule   Already in {lesson.already_in}."
        if lesson.already_in
        else f"  Rule   Not yet in {lesson.rule_file}.",
        *(f"  Guard  {guard}" for guard in guards),
    ]
