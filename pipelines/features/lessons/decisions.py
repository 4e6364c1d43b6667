"""Which lessons the user has accepted or dismissed. The journal keeps fingerprints, and no words."""

from beast_ledger.models.lessons.lesson import Lesson
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home

STREAM = "lessons"


def _marks(lesson: Lesson) -> list[str]:
    """A group gets a new id if it spreads to another project, but keeps its quotes."""
    return [lesson.id, *(digest(f"{lesson.kind} {each.turn_id} {each.text}") for each in lesson.quotes)]


def decide(home: Home, lesson: Lesson, verdict: str) -> None:
    home.create()
    journal.append(home, STREAM, journal.new_row("lesson", verdict=verdict, marks=_marks(lesson)))


class Decisions:
    def __init__(self, home: Home) -> None:
        rows = (row.body for row in journal.read(home, STREAM))
        self._verdicts = {
            str(mark): str(body.get("verdict")) for body in rows for mark in body.get("marks", ())
        }

    def verdict_on(self, lesson: Lesson) -> str | None:
        return next(filter(None, map(self._verdicts.get, _marks(lesson))), None)
