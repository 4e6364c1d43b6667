"""Reads what was flagged in a report's turns, with the worst examples of each kind."""

import re
from operator import itemgetter
from typing import Any

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.statistics.intervals import clustered_rate
from beast_ledger.pipelines.warehouse.reader import quote, records
from beast_ledger.reports.forensics.timeline import SUBJECTS
from beast_ledger.reports.report.model import Example, Exchange, Finding, Period, Share, ShownCall
from beast_ledger.reports.shared.text import one_line
from beast_ledger.reports.shared.wording import FINDINGS, shown_prompt

_CALLS_SHOWN = 4
_TURNS_SHOWN = 5
_RESULT_LINES = 4
_MARKDOWN = re.compile(r"(?m)\*\*|^#{1,6} |\[([^][\n]{1,200})\]\([^()\s]{1,400}\)")


def gather_findings(connection: DuckDBPyConnection, period: Period) -> list[Finding]:
    """Return a finding for each kind that happened in `reported_turns`, the costliest first."""
    connection.execute(sql.read("queries/report/findings.sql"))
    totals = records(
        connection,
        f"""select
            kind,
            count(*) filter (day between '{period.first_day}' and '{period.last_day}') as in_period,
            coalesce(sum(rounds), 0) as rounds,
            coalesce(sum(output_tokens), 0) as output_tokens,
            histogram(coalesce(reason, '')) as reasons,
            coalesce(histogram(flag_kind), map {{}}) as flag_kinds
        from hits group by kind""",
    )
    tallies = dict(connection.execute("select kind, list(tally) from tallies group by kind").fetchall())
    examples = _examples(connection)
    found = {}
    for row in totals:
        share = Share.of(clustered_rate(tallies[row["kind"]]))
        found[row["kind"]] = Finding(**row, share=share, examples=examples[row["kind"]])
    return [found[kind] for kind in FINDINGS if kind in found]


def _by_id(connection: DuckDBPyConnection, query: str, ids: list[str]) -> dict[str, tuple[Any, ...]]:
    rows = connection.execute(f"{query} in ({', '.join(map(quote, ids)) or 'null'})").fetchall()
    return {row[0]: row[1:] for row in rows}


def _examples(connection: DuckDBPyConnection) -> dict[str, list[Example]]:
    rows = records(connection, sql.read("queries/report/examples.sql"))
    turns = _by_id(
        connection,
        "select turn_id, kind, prompt, reply from turns where turn_id",
        [turn_id for row in rows for turn_id in row["turn_ids"][:_TURNS_SHOWN]],
    )
    target = ", ".join(f"input ->> '{name}'" for name in SUBJECTS)
    calls = _by_id(
        connection,
        f"select tool_call_id, position, tool, tool_kind, coalesce({target}, input), outcome, result, cwd "
        "from tool_calls where tool_call_id",
        [call_id for row in rows for call_id in row["tool_call_ids"][:_CALLS_SHOWN]],
    )
    examples: dict[str, list[Example]] = {}
    for row in rows:
        call_ids = row["tool_call_ids"]
        # In the order made, or a check that came before the edit would seem to have followed it.
        found = sorted((calls[each] for each in call_ids[:_CALLS_SHOWN] if each in calls), key=itemgetter(0))
        shown = [_shown_call(*call[1:]) for call in found]
        exchanges = [_exchange(row, turn_id, *turns[turn_id]) for turn_id in row["turn_ids"][:_TURNS_SHOWN]]
        left_out = (len(row["turn_ids"]) - len(exchanges), len(call_ids) - len(shown))
        where = (row["turn_id"], row["session_id"], row["day"], row["project"])
        flag = (row["flag_id"], row["flag_kind"], row["verdict"], row["source"])
        example = Example(*where, row["evidence"], exchanges, shown, *left_out, *flag)
        examples.setdefault(row["kind"], []).append(example)
    return examples


def _exchange(
    hit: dict[str, Any], turn_id: str, turn_kind: str, prompt: str | None, reply: str | None
) -> Exchange:
    is_flagged = turn_id == hit["turn_id"] and hit["kind"] != "rework_loop"
    asked = (is_flagged and hit["user_quote"]) or shown_prompt(turn_kind, prompt)
    said = (hit["quote"] if is_flagged else reply) or ""
    return Exchange(asked, _MARKDOWN.sub(r"\1", said[:2_000]))


def _shown_call(
    tool: str, kind: str, target: str, outcome: str, result: str | None, cwd: str | None
) -> ShownCall:
    """Only a command's last lines, or an error, say anything at a glance."""
    lines = [line for line in (result or "").split("\n") if line.strip()]
    tail = lines[-_RESULT_LINES:] if kind in ("shell", "poll") or outcome != "ok" else []
    if cwd and kind != "shell" and target.startswith((f"{cwd}/", f"{cwd}\\")):
        target = target[len(cwd) + 1 :]
    return ShownCall(tool, target, outcome, "\n".join(one_line(line, 140) for line in tail))
