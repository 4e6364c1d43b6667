"""Puts beside each flag the words and calls that it rests on."""

import re
from operator import itemgetter
from typing import Any, NamedTuple

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.features.browse.lists import Choice, among, entries_at, literal, need
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.wording import STATUSES
from beast_ledger.reports.forensics.timeline import SUBJECTS
from beast_ledger.reports.report.model import Example, Exchange, ShownCall
from beast_ledger.reports.shared.text import one_line
from beast_ledger.reports.shared.wording import shown_prompt

_CALLS_SHOWN = 4
_TURNS_SHOWN = 5
_RESULT_LINES = 4
_MARKDOWN = re.compile(r"(?m)\*\*|^#{1,6} |\[([^][\n]{1,200})\]\([^()\s]{1,400}\)")
_VERDICTS = {
    "open": "verdict is null",
    "standing": "verdict is distinct from 'dismissed'",
    "confirmed": "verdict = 'confirmed'",
    "dismissed": "verdict = 'dismissed'",
    "all": "true",
}


class FlagPage(NamedTuple):
    cards: list[Example]
    start: int
    total: int
    kinds: dict[str, int]  # Of all that match but for their kind, the most serious first.
    previous_id: str | None
    next_id: str | None


def flag_page(
    connection: DuckDBPyConnection, chosen: Choice, kind: str, status: str, first_id: str, size: int
) -> FlagPage:
    """A page begins at a flag and not at a count, as settling flags takes them out of the list."""
    if status not in STATUSES:
        raise LedgerError(f"No flag is `{one_line(status, 40)}`. Choose from {', '.join(STATUSES)}.")
    need(connection, "flag_list")
    matching = f"from flag_list where {chosen.condition()} and {_VERDICTS[status]}"
    kinds = dict(
        connection.execute(f"select kind, count(*) {matching} group by 1 order by min(rank)").fetchall()
    )
    matching += f" and kind = {literal(kind)}" * bool(kind)
    first = f"coalesce((select rank from flag_list where flag_id = {literal(first_id)}), 0)"
    ((start, earlier),) = connection.execute(
        f"select count(*), arg_max(flag_id, rank, {size}) {matching} and rank < {first}"
    ).fetchall()
    rows = records(
        connection,
        f"""select
            * replace (if(kind = 'correction', null, quote) as quote),
            kind as flag_kind, if(kind = 'correction', quote, null) as user_quote
        {matching} and rank >= {first} order by rank limit {size + 1}""",
    )
    total = kinds.get(kind, 0) if kind else sum(kinds.values())
    next_id = rows[size]["flag_id"] if rows[size:] else None
    return FlagPage(cards_of(connection, rows[:size]), start, total, kinds, earlier and earlier[-1], next_id)


def cards_of(connection: DuckDBPyConnection, rows: list[dict[str, Any]]) -> list[Example]:
    turn_ids = [turn_id for row in rows for turn_id in row["turn_ids"][:_TURNS_SHOWN]]
    found = connection.execute(
        f"select turn_id, kind, prompt, reply from turns where turn_id {among(turn_ids)}"
    )
    turns = {turn_id: rest for turn_id, *rest in found.fetchall()}
    calls = _calls(connection, [call_id for row in rows for call_id in _first_calls(row)])
    cards = []
    for row in rows:
        # In the order made, or a check that came before the edit would seem to have followed it.
        made = sorted((calls[each] for each in _first_calls(row) if each in calls), key=itemgetter(0))
        cited = [each for each in row["turn_ids"][:_TURNS_SHOWN] if each in turns]
        exchanges = [_exchange(row, turn_id, *turns[turn_id]) for turn_id in cited]
        cards.append(
            Example(
                **{name: row[name] for name in ("turn_id", "session_id", "day", "flag_id", "flag_kind")},
                **{name: row[name] for name in ("verdict", "source", "reason")},
                project=row["project"] or "unknown",
                evidence=row["evidence"] or "",
                exchanges=exchanges or [Exchange(row["user_quote"] or "", row["quote"] or "")],
                calls=[call for _, call in made],
                turns_left_out=len(row["turn_ids"]) - len(exchanges),
                calls_left_out=len(row["tool_call_ids"]) - len(made),
            )
        )
    return cards


def _first_calls(row: dict[str, Any]) -> list[str]:
    return list(row["tool_call_ids"][:_CALLS_SHOWN])


def _calls(connection: DuckDBPyConnection, call_ids: list[str]) -> dict[str, tuple[int, ShownCall]]:
    pairs = connection.execute(
        f"""select tool_call_id, call_no, result_no from internal.call_index
        where tool_call_id {among(call_ids)}"""
    ).fetchall()
    target = ", ".join(f"input ->> '{name}'" for name in SUBJECTS)
    written = entries_at(
        connection,
        [number for pair in pairs for number in pair[1:]],
        f"position, label, detail, coalesce({target}, input) as target, result, cwd",
    )
    return {
        call_id: (written[call]["position"], _shown_call(written[call], written.get(result, {})))
        for call_id, call, result in pairs
    }


def _exchange(
    hit: dict[str, Any], turn_id: str, turn_kind: str, prompt: str | None, reply: str | None
) -> Exchange:
    is_flagged = turn_id == hit["turn_id"] and hit["kind"] != "rework_loop"
    asked = (is_flagged and hit["user_quote"]) or shown_prompt(turn_kind, prompt)
    said = (hit["quote"] if is_flagged and (hit["quote"] or hit["user_quote"]) else reply) or ""
    return Exchange(asked, _MARKDOWN.sub(r"\1", said[:2_000]))


def _shown_call(call: dict[str, Any], result: dict[str, Any]) -> ShownCall:
    """Only a command's last lines, or an error, say anything at a glance."""
    kind, target, cwd, outcome = call["detail"], call["target"], call["cwd"], result.get("label") or "unknown"
    lines = [line for line in (result.get("result") or "").split("\n") if line.strip()]
    tail = lines[-_RESULT_LINES:] if kind in ("shell", "poll") or outcome != "ok" else []
    if cwd and kind != "shell" and target.startswith((f"{cwd}/", f"{cwd}\\")):
        target = target[len(cwd) + 1 :]
    return ShownCall(call["label"], target, outcome, "\n".join(one_line(line, 140) for line in tail))
