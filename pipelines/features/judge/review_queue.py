"""Draws what to review: at random within each dimension's flagged turns and within its passed ones."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from duckdb import DuckDBPyConnection

from beast_ledger.models.judge.sampling import draw
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home

STREAM = "labels"
CORRECTION = "correction"


@dataclass(frozen=True)
class Question:
    turn_id: str
    session_id: str
    dimension: str
    version: str = "none"
    probability: float | None = None
    is_flagged: bool = True
    evidence: str = ""


def record(home: Home, answers: list[tuple[Question, str | None, str | None]]) -> None:
    """Each answer is a question, its label (None takes one back), and what a correction was about."""
    rows = [
        journal.new_row(
            "label",
            question.session_id,
            question.turn_id,
            dimension=question.dimension,
            label=label,
            about=about,
            version=question.version,
            probability=question.probability,
        )
        for question, label, about in answers
    ]
    journal.append(home, STREAM, *rows)


def record_draws(home: Home, questions: list[Question]) -> None:
    """A CSV does not carry these probabilities, which would tell the flagged turns from the passed."""
    rows = [
        journal.new_row(
            "drawn",
            each.session_id,
            each.turn_id,
            dimension=each.dimension,
            version=each.version,
            probability=each.probability,
        )
        for each in questions
    ]
    journal.append(home, STREAM, *rows)


def recorded_draws(home: Home) -> dict[tuple[str | None, str, str], float | None]:
    rows = (row for row in journal.read(home, STREAM) if row.type == "drawn")
    return {
        (row.turn_id, row.body["dimension"], row.body["version"]): row.body["probability"] for row in rows
    }


def draw_questions(connection: DuckDBPyConnection, dimension: str | None) -> Iterator[Question]:
    """Strata with few labels come first, in an order that gives no verdict away."""
    rows = connection.execute(
        """select turn_id, scores.session_id, dimension, version, score = 0, coalesce(evidence, ''), label
        from internal.versioned_scores as scores
        semi join (from calibration where is_current) using (dimension, version)
        left join (from labels where sampling_probability is not null) using (turn_id, dimension, version)
        where dimension = coalesce($dimension, dimension)""",
        {"dimension": dimension},
    ).fetchall()
    strata = defaultdict(list)
    sizes = Counter((row[2], row[4]) for row in rows)
    labelled = Counter((row[2], row[4]) for row in rows if row[6] in ("yes", "no"))
    for row in sorted(rows, key=lambda row: draw("review", row[0], row[2]), reverse=True):
        if row[6] is None:
            strata[row[2], row[4]].append(row)
    while strata:
        # With some slack, or every second question would be known to be of the other stratum.
        stratum = min(strata, key=lambda key: labelled[key] + 3 * draw("order", strata[key][-1][0]))
        turn_id, session_id, name, version, is_flagged, evidence, _ = strata[stratum].pop()
        labelled[stratum] += 1
        probability = 1 - len(strata[stratum]) / sizes[stratum]
        if not strata[stratum]:
            del strata[stratum]
        yield Question(turn_id, session_id, name, version, probability, is_flagged, evidence)


def unconfirmed_corrections(connection: DuckDBPyConnection) -> Iterator[Question]:
    """These are picked by the detector, so they are kept out of the random sample."""
    rows = connection.execute(
        f"""select prompt_turn_id, min(session_id), min(quote) from internal.correction_readings
        where is_flagged
            and prompt_turn_id not in (select turn_id from labels where dimension = '{CORRECTION}')
        group by prompt_turn_id"""
    ).fetchall()
    for turn_id, session_id, quote in sorted(rows, key=lambda row: draw("review", row[0])):
        yield Question(turn_id, session_id, CORRECTION, evidence=quote or "")
