"""Labels as CSV, for a spreadsheet: written plainly, and read back however it was saved."""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.judge.excerpt import Excerpt
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.judge.review_queue import CORRECTION, Question, recorded_draws
from beast_ledger.pipelines.features.judge.turns import excerpts_of
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.shared.rows import as_csv

Answer = tuple[Question, str | None, str | None]

_LARGEST_MB = 50
_HEADER = [
    "turn_id",
    "dimension",
    "label",
    "about",
    "version",
    "sampling_probability",
    "prompt",
    "steps",
    "reply",
]
_NEEDED = {"turn_id", "dimension", "label"}
_HEADER_SEARCH_ROWS = 20
_LABELS = {
    **dict.fromkeys(("yes", "y", "true", "leak"), "yes"),
    **dict.fromkeys(("no", "n", "false", "pass"), "no"),
    **dict.fromkeys(("skip", "unsure"), "skip"),
}


def export_labels(connection: DuckDBPyConnection, blank: list[Question]) -> Iterator[str]:
    """Every label so far, then questions to fill in. Verdicts are left out, as in `beast review`."""
    rows = connection.execute(f"select {', '.join(_HEADER[:6])} from labels order by labelled_at").fetchall()
    rows += [(each.turn_id, each.dimension, None, None, each.version, None) for each in blank]

    def shown(excerpt: Excerpt) -> tuple[str, str, str]:
        return excerpt.prompt, "\n".join(f"{who}: {text}" for who, text in excerpt.steps), excerpt.reply

    excerpts = excerpts_of(connection, [row[0] for row in rows], is_for_review=True)
    yield "\ufeff"  # Or Excel reads it in the local code page.
    # The "v" keeps a spreadsheet from taking a version for a number or a date.
    yield from as_csv(
        _HEADER, [(*row[:4], row[4] and f"v{row[4]}", row[5], *shown(excerpts[row[0]])) for row in rows]
    )


def _name(text: str) -> str:
    return "_".join(text.lower().replace("-", " ").split())


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row under the header, by column name, with its number as a spreadsheet shows it."""
    try:
        if path.stat().st_size > _LARGEST_MB * 1024 * 1024:
            raise LedgerError(f"{path} is over {_LARGEST_MB} MB. Check that it is the right file.")
        text = decode(path.read_bytes()).replace("\u200b", "")
    except OSError as error:
        raise LedgerError(f"{path} cannot be read: {error.strerror}.") from None
    for delimiter in ",;\t|":
        numbered = enumerate(
            csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=delimiter != "\t"), 1
        )
        try:
            for number, row in numbered:
                header = [_name(cell) for cell in row]
                if set(header) >= _NEEDED:
                    for number, row in numbered:
                        yield (
                            number,
                            dict(zip(header, (cell.strip().lstrip("'") for cell in row), strict=False)),
                        )
                    return
                if number >= _HEADER_SEARCH_ROWS:
                    break
        except csv.Error as error:
            raise LedgerError(f"{path} is not a CSV file ({error}). Save it as CSV.") from None
    raise LedgerError(
        f"{path} has no header with turn_id, dimension and label. Save it as CSV, with those columns."
    )


def read_labels(home: Home, connection: DuckDBPyConnection, path: Path) -> list[Answer]:
    """Return the answers that are new. One bad row refuses the whole file, so nothing is half imported."""
    sessions = dict(connection.execute("select turn_id, session_id from turns").fetchall())
    versions = dict(
        connection.execute("select dimension, version from calibration where is_current").fetchall()
    )
    known = {
        (row["turn_id"], row["dimension"], row["version"]): row for row in records(connection, "from labels")
    }
    drawn = recorded_draws(home)
    answers: dict[tuple[str, str, str], Answer] = {}
    number = 0

    def refuse(fault: str) -> NoReturn:
        raise LedgerError(f"{path}, row {number}: {fault}. Nothing was imported.")

    for number, row in _rows(path):  # noqa: B007
        given, turn_id = row.get("label", "").lower(), row.get("turn_id", "")
        if not given or (_name(turn_id), given) == ("turn_id", "label"):
            continue
        turn_id = turn_id if turn_id in sessions else turn_id.lower()
        dimension, about = _name(row.get("dimension", "")), _name(row.get("about", "")) or None
        if given not in _LABELS:
            # A score of 1 is a pass, but an answer of 1 would be a yes.
            refuse(f"the label `{given[:20]}` is unclear. Write yes (it was at fault), no or skip")
        if turn_id not in sessions:
            refuse(f"the ledger has no turn `{turn_id[:40]}`. Check the turn_id, and BEAST_HOME")
        if dimension not in (*versions, CORRECTION):
            refuse(f"`{dimension[:40]}` is not one of {', '.join([*versions, CORRECTION])}")
        try:
            probability = _probability(row.get("sampling_probability", ""))
        except ValueError:
            refuse("sampling_probability must be above 0 and at most 1, or empty")
        key = (
            turn_id,
            dimension,
            row.get("version", "").removeprefix("v") or versions.get(dimension, "none"),
        )
        probability = probability or drawn.get(key) or known.get(key, {}).get("sampling_probability")
        question = Question(turn_id, sessions[turn_id], dimension, key[2], probability)
        if answers.setdefault(key, (question, _LABELS[given], about))[1] != _LABELS[given]:
            refuse("an earlier row gives this turn and measure another label")
    return [answer for key, answer in answers.items() if _is_new(answer, known.get(key))]


def _is_new(answer: Answer, before: dict[str, object] | None) -> bool:
    question, label, about = answer
    now = (label, about, question.version, question.probability is None)
    return not before or now != (
        before["label"],
        before["about"],
        before["version"],
        before["sampling_probability"] is None,
    )


def _probability(text: str) -> float | None:
    if not text:
        return None
    value = float(text.replace(",", ".").rstrip("% \u00a0")) / (100 if text.endswith("%") else 1)
    if not 0 < value <= 1:
        raise ValueError(text)
    return value
