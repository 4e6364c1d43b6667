"""Fetches each session from OpenCode's database, and tells cheaply whether it has changed."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from typing import Any

from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.sources.agents import Section
from beast_ledger.pipelines.sources.agents.opencode.reader import Reader
from beast_ledger.pipelines.sources.agents.opencode.rows import Message, Part, Session, decoded
from beast_ledger.pipelines.sources.database import ReadOnlyTables
from beast_ledger.pipelines.sources.recorder import Recorder

_TABLES = ("session", "message", "part")
# Parts are most of the file. Only those of a message in progress change, and an index counts the rest.
_PROGRESS = """
    select count(*), max(time_updated), (select count(*) from part where session_id = ?1), (
        select max(time_updated) from part where message_id in (
            select id from message where session_id = ?1 order by time_created desc limit 8
        )
    )
    from message where session_id = ?1"""
_MESSAGES = """select max(rowid, 0) as rowid, id, cast(data as blob) as data from message where session_id = ?
    order by time_created, id"""
_PARTS = """select max(rowid, 0) as rowid, message_id, cast(data as blob) as data from part
    where session_id = ? order by id"""


def sections(path: str) -> Iterator[Section]:
    with closing(ReadOnlyTables(path, _TABLES)) as tables:
        # Releases differ in their columns.
        sessions = {
            each.id: each for each in map(Session.of, tables.rows("select * from session")) if each.id
        }
        for session in sessions.values():
            root = _root_of(session, sessions)
            try:
                progress: object = tables.rows(_PROGRESS, session.id)
            except MalformedRowError:
                progress = None  # Reading it will say so, and the others may be whole.
            mark = (session.title, root, progress)
            yield Section(
                session.id, mark, partial(_read, tables, session, sessions.get(root, Session(root)))
            )


def _root_of(session: Session, sessions: dict[str, Session]) -> str:
    line = [session.id]
    while line[-1] in sessions and (parent := sessions[line[-1]].parent_id) and parent not in line:
        line.append(parent)
    return line[-1]


def _read(tables: ReadOnlyTables, session: Session, root: Session, out: Recorder) -> None:
    # Messages come first, so that one marked complete has all its parts.
    messages = tables.rows(_MESSAGES, session.id)
    parts: defaultdict[object, list[dict[str, Any]]] = defaultdict(list)
    for row in tables.rows(_PARTS, session.id):
        parts[row["message_id"]].append(row)
    reader = Reader(session, root, out)
    for row in messages:
        found = [decoded(each, Part, out) for each in parts.pop(row["id"], [])]
        message = decoded(row, Message, out)
        try:
            if message:
                reader.read(message, list(filter(None, found)))
        except MalformedRowError as error:
            out.reject(row["rowid"], str(error))
            message = None
        if not (message and all(found)):
            out.gap()
