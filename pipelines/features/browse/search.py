"""Finds words in prompts, replies, commands and paths.

Each word is matched as a run of characters, so no script needs to be split into words first.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.hooks.repositories import project_of
from beast_ledger.models.check_language.deeds import normal_path
from beast_ledger.models.transcript.projects import within
from beast_ledger.pipelines.features.browse.lists import Choice, among, entries_at, folded
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.browse.model import Found, Hit
from beast_ledger.reports.browse.snippets import snippet
from beast_ledger.reports.browse.wording import PLACES
from beast_ledger.reports.shared.text import one_line, printable
from beast_ledger.reports.shared.wording import shown_prompt

_TERM = re.compile(r'"([^"]+)"|(\S+)')
_MOST_TERMS, _LONGEST_QUERY = 20, 1_000
_HITS_SHOWN, _HITS_READ = 3, 5  # Of a session. Some of those read say the same.
_SUBJECT = "coalesce(input ->> 'command', input ->> 'file_path', input ->> 'notebook_path', input ->> 'path')"


def terms_of(query: str) -> list[str]:
    """Words, and phrases between double quotes."""
    terms = list(
        dict.fromkeys(filter(None, ((phrase or word).strip() for phrase, word in _TERM.findall(query))))
    )
    if len(query) > _LONGEST_QUERY or terms[_MOST_TERMS:]:
        raise LedgerError(f"Search for at most {_MOST_TERMS} words, in {_LONGEST_QUERY:,} characters.")
    return terms


def search(
    connection: DuckDBPyConnection,
    query: str,
    chosen: Choice,
    places: Sequence[str] = (),
    is_newest_first: bool = False,
    start: int = 0,
    limit: int = 10,
) -> Found:
    """Passages that hold every term: the best few of each session or, within one session, all in order."""
    if not (terms := terms_of(query)):
        raise LedgerError("There is nothing to search for. Give one or more words.")
    if unknown := set(places) - PLACES.keys():
        raise LedgerError(
            f"There is no `{one_line(min(unknown), 40)}` to search. Choose from {', '.join(PLACES)}."
        )
    conditions = [chosen.rows_of(connection, "turn_id"), *[f"kind {among(places)}"] * bool(places)]
    conditions += [f"contains(words, {folded(term)})" for term in sorted(terms, key=len, reverse=True)]
    is_phrase = f"contains(words, {folded(' '.join(terms))})" if terms[1:] else "false"
    best = "" if is_newest_first else "max(score) + ln(count(*)) / 2 desc,"
    groups = records(
        connection,
        f"""select
            arg_max(entry_no, (score << 54) + position, {_HITS_READ}) as numbers,
            count(*) as hit_count,
            sum(count(*)) over () as all_hits,
            count(*) over () as all_groups
        from (
            -- The words side by side count most, then the user's own words, then the agent's.
            select entry_no, session_id, position, (
                4 * ({is_phrase})::integer + (not is_subagent)::integer
                + case kind when 'prompt' then 2 when 'reply' then 1 else 0 end
            )::bigint as score
            from internal.passages where {" and ".join(conditions)}
        )
        group by {"entry_no" if chosen.session_id else "session_id"}
        order by {"min(position)" if chosen.session_id else f"{best} max(position) desc"}, min(entry_no)
        limit {limit} offset {start}""",
    )
    passages = _passages(connection, [number for group in groups for number in group["numbers"]])
    hits = []
    for group in groups:
        own: dict[str, Hit] = {}
        for row in map(passages.__getitem__, group["numbers"]):
            shown = snippet(row.pop("text"), terms)
            own.setdefault(shown, Hit(**row, snippet=shown, session_hit_count=group["hit_count"]))
        hits += list(own.values())[:_HITS_SHOWN]
    totals = (groups[0]["all_hits"], groups[0]["all_groups"]) if groups else (0, 0)
    return Found(terms, hits, *totals)


def _passages(connection: DuckDBPyConnection, numbers: list[int]) -> dict[int, dict[str, Any]]:
    written = entries_at(connection, numbers, f"occurred_at, label, coalesce({_SUBJECT}, text) as text")
    rows = records(
        connection,
        f"""select entry_no, session_id, turn_id, passage_id, kind, title, project, agent
        from internal.passages left join sessions using (session_id)
        where entry_no in ({", ".join(map(str, numbers)) or "null"})""",
    )
    found = {row.pop("entry_no"): row for row in rows}
    for number, row in found.items():
        entry = written[number]
        text = shown_prompt(entry["label"], entry["text"]) if row["kind"] == "prompt" else entry["text"]
        row.update(occurred_at=entry["occurred_at"], text=text)
    return found


def projects_around(connection: DuckDBPyConnection, folder: str) -> list[str]:
    """The project that a folder is in, and then those of sessions begun elsewhere in its repository."""
    from beast_ledger.pipelines.features.receipt.repository import Repository

    repository = Repository.around(folder)
    root = project_of(str(repository.top) if repository else folder)
    known = connection.execute("select distinct project from sessions where project is not null").fetchall()
    rests = {project: within(normal_path(project), normal_path(root)) for (project,) in known}
    # A folder of a repository may itself hold other repositories, as a home folder does.
    return [root] + [
        project
        for project, rest in rests.items()
        if rest == "" or (rest and repository and not _has_own_repository(Path(root, rest), root))
    ]


def _has_own_repository(folder: Path, root: str) -> bool:
    return any(
        os.path.exists(each / ".git") for each in (folder, *folder.parents) if Path(root) in each.parents
    )


def with_endings(connection: DuckDBPyConnection, hits: list[Hit]) -> list[dict[str, Any]]:
    """Each hit with how its turn ended, which is usually how the thing was solved."""
    rows = connection.execute(
        f"""select turn_id, reply, check_state from turns left join handbacks using (turn_id)
        where turn_id {among([hit.turn_id for hit in hits if hit.turn_id])}"""
    ).fetchall()
    endings = {
        key: {"turn_reply": one_line(reply or "", 600), "check_state": state} for key, reply, state in rows
    }
    shown: list[dict[str, Any]] = [msgspec.to_builtins(hit) | endings.pop(hit.turn_id, {}) for hit in hits]
    return [
        {name: printable(each) if isinstance(each, str) else each for name, each in row.items()}
        for row in shown
    ]
