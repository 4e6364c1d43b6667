"""The keyboard flow of `beast review`. Each answer is journalled as it is given."""

import click
from duckdb import DuckDBPyConnection
from rich.console import Console

from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.judge.review_queue import CORRECTION, Question, record
from beast_ledger.pipelines.features.judge.turns import excerpts_of
from beast_ledger.reports.judge.review import QUESTIONS, question_screen
from beast_ledger.reports.shared.text import one_line

_LABELS = {"y": "yes", "n": "no", "s": "skip"}
_KEYS = "[y] yes  [n] no, or it doesn't apply  [s] skip  [u] undo  [m] more  [q] quit"


def _key() -> str:
    try:
        return click.getchar()[:1].lower() or "q"
    except (KeyboardInterrupt, EOFError):
        return "q"


def ask_each(home: Home, connection: DuckDBPyConnection, questions: list[Question]) -> int:
    """Return how many were answered."""
    console = Console(markup=False, emoji=False, highlight=False)
    excerpts = excerpts_of(connection, [question.turn_id for question in questions], is_for_review=True)
    number, is_whole, last_words = 0, False, ""
    while questions:
        console.clear()
        console.print(last_words, style="yellow")
        if number < len(questions):
            question = questions[number]
            heading = f"{number + 1} of {len(questions)}, turn {one_line(question.turn_id, 40)}"
            height = None if is_whole else console.height
            console.print(
                question_screen(
                    excerpts[question.turn_id], question.dimension, heading, console.width, height
                )
            )
        console.print(
            _KEYS if number < len(questions) else "That was the last.  [u] undo  [q] quit", style="dim"
        )
        key = _key()
        is_whole = key == "m" and not is_whole
        if key == "u" and number:
            number -= 1
            record(home, [(questions[number], None, None)])
            last_words = "Taken back."
        elif key == "q" or number == len(questions):
            break
        elif key in _LABELS:
            question = questions[number]
            about = _ask_about(console) if question.dimension == CORRECTION and key == "y" else None
            record(home, [(question, _LABELS[key], about)])
            number, last_words = number + 1, _verdict(question, key)
    return number


def _ask_about(console: Console) -> str | None:
    choices = dict(zip("123456", QUESTIONS, strict=False))
    console.print(
        "About which? " + "  ".join(f"[{key}] {name}" for key, name in choices.items()) + "  [other key] none"
    )
    return choices.get(_key())


def _verdict(question: Question, key: str) -> str:
    if key == "s" or question.dimension == CORRECTION:
        return "Skipped." if key == "s" else "Saved."
    agreement = "Agreed" if question.is_flagged == (key == "y") else "You differ"
    return one_line(
        f"{agreement}: the last was {'flagged' if question.is_flagged else 'passed'}. {question.evidence}",
        150,
    )
