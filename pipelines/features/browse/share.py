"""Gathers a session, or some of its turns, with all that names a person masked."""

import getpass
import re
from contextlib import suppress
from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.text.masking import Masker
from beast_ledger.pipelines.features.browse.conversation import load_steps, marks_in, outline
from beast_ledger.pipelines.features.browse.lists import literal, need
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.model import Shared
from beast_ledger.reports.shared.text import counted, one_line
from beast_ledger.reports.shared.wording import shown_prompt

_RANGE = re.compile(r"(\d{1,9})?(?:(-|\.\.|:)(\d{1,9})?)?")
_MOST_STEPS = 5_000


def _turn_range(given: str | None, count: int) -> tuple[int, int]:
    if given is None:
        return 1, count
    if (match := _RANGE.fullmatch(given.strip())) and (match[1] or match[3]):
        first = int(match[1] or 1)
        last = int(match[3] or count) if match[2] else first
        if 1 <= first <= last <= count:
            return first, last
    raise LedgerError(
        f"`{one_line(given, 40)}` is not a range of this session's turns. It has {counted(count, 'turn')}: "
        "give one as 3, or several as 3-7, 3- or -7."
    )


def _own_names() -> list[str]:
    names = [Path.home().name]
    with suppress(OSError, KeyError, ImportError):  # An account may have no name.
        names.append(getpass.getuser())
    return names


def gather_share(connection: DuckDBPyConnection, session_id: str, turns: str | None) -> Shared:
    need(connection, "turn_list")
    here = f"session_id = {literal(session_id)}"
    numbered = records(
        connection, f"select turn_id, number, model from turn_list where {here} order by number"
    )
    first, last = _turn_range(turns, len(numbered))
    chosen = {row["turn_id"]: row["model"] for row in numbered[first - 1 : last]}
    places = outline(connection, here)
    indexes = [index for index, place in enumerate(places) if turns is None or place.turn_id in chosen]
    left_out = max(0, len(indexes) - _MOST_STEPS)
    del indexes[_MOST_STEPS // 2 : _MOST_STEPS // 2 + left_out]
    steps, shown = load_steps(connection, places, indexes), set(indexes)
    for number, step in enumerate(steps):
        step.skipped = left_out * (number == _MOST_STEPS // 2)
    marks = [
        mark
        for mark in marks_in(connection, session_id, places)
        if mark.index in shown and mark.verdict != "dismissed"
    ]
    about = next(
        iter(records(connection, f"select title, project, cwd, agent from sessions where {here}")), {}
    )
    models = list(dict.fromkeys(filter(None, chosen.values())))

    masker = Masker(str(Path.home()), _own_names())
    masker.learn([about, [(step.text, step.arguments, step.cwd) for step in steps]])
    # A title may be cut in the middle of an address, or tell of turns outside the range.
    opening = next((shown_prompt(step.label, step.text) for step in steps if step.kind == "prompt"), "")
    is_whole_title = turns is None and not (about.get("title") or "…").endswith("…")
    title = one_line(masker.text(about["title"] if is_whole_title else opening), 100)
    for step in steps:
        step.text, step.label, step.arguments = map(masker.value, (step.text, step.label, step.arguments))
        step.cwd = step.cwd and masker.text(step.cwd, is_counted=False)
    for mark in marks:
        mark.evidence = masker.text(mark.evidence or "")
        mark.quote = mark.quote and masker.text(mark.quote, is_counted=False)
    project = masker.text(about.get("project") or "")
    heading = (title, project, about.get("agent"), masker.value(models), (first, last), len(numbered))
    return Shared(*heading, steps, marks, dict(masker.counts))
