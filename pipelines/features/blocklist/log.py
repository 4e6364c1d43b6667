"""Reads and writes the blocklist's log, and folds it with what the ledger knows of each phrase's use."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from duckdb import DuckDBPyConnection

from beast_ledger import sql
from beast_ledger.models.blocklist.events import Event
from beast_ledger.models.blocklist.life_cycle import Blocklist, Day, Limits, Phrase, Use, fold
from beast_ledger.models.blocklist.wording import prose_of
from beast_ledger.models.live.constitution import folded, has_phrase
from beast_ledger.models.statistics.days import day_end, day_start
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.journal import JournalRow
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.flags.marks import dismissals
from beast_ledger.pipelines.warehouse.reader import open_ledger, records

STREAM = "blocklist"
_BASELINE_SECONDS = 30 * 86_400  # The decay curve starts four weeks before a listing.


def as_row(event: Event) -> JournalRow:
    body = {"event": event.event, "id": event.phrase_id, "actor": event.actor, "details": event.details}
    return JournalRow(journal.FORMAT, event.key, event.at, "blocklist", body=body)


def as_event(row: JournalRow) -> Event:
    return Event(row.at, row.body["event"], row.body["id"], row.body["actor"], row.body["details"])


def read_events(home: Home) -> list[Event]:
    return [
        as_event(row)
        for row in journal.read(home, STREAM)
        if row.type == "blocklist" and row.body.keys() >= {"event", "id", "actor", "details"}
    ]


def write_events(home: Home, events: Iterable[Event]) -> None:
    journal.append(home, STREAM, *map(as_row, events))


@contextmanager
def changing_blocklist(home: Home) -> Iterator[None]:
    """A move is legal only in the state that it was checked against."""
    home.create()
    with locked(home.root / "blocklist.lock"):
        yield


def current_blocklist(context: Context) -> Blocklist:
    if not context.home.ledger.exists():
        return blocklist_with(context, None)
    with open_ledger(context.home, context.config.timezone) as connection:
        return blocklist_with(context, connection)


def blocklist_with(context: Context, connection: DuckDBPyConnection | None) -> Blocklist:
    """The log is read from the journal itself, so that a move shows at once."""
    events, now, settings = read_events(context.home), context.now(), context.config.blocklist
    limits = Limits(settings.auto_promote_days, settings.decay_days)
    unaided = fold(events, now, limits=limits)
    if connection is None or not unaided.phrases:
        return unaided
    days = connection.execute(
        """select turns.started_at::date from turns inner join sessions using (session_id)
        where agent = 'claude-code'
        union select occurred_at::date from scores where source = 'legacy' order by all"""
    ).fetchall()
    days_used = [
        Day(day_start(day, context.config.zone), day_end(day, context.config.zone)) for (day,) in days
    ]
    blocklist = fold(events, now, _uses(connection, list(unaided.phrases.values())), days_used, limits)
    marked = (row.body["flag"] for row in dismissals(context.home))
    if dismissed := [flag["quote"] for flag in marked if flag["dimension"] and flag["quote"]]:
        standing = records(connection, sql.read("queries/blocklist/examples.sql"), {"since": 0, "now": now})
        blocklist.leave_out(dismissed, (row["quote"] for row in standing))
    return blocklist


def _uses(connection: DuckDBPyConnection, phrases: list[Phrase]) -> dict[str, list[Use]]:
    wordings = {phrase.id: folded(phrase.phrase) for phrase in phrases}
    # Only a sieve, as the whole-word test is made below.
    pieces = (re.findall(r"[^\W_]+", wording) for wording in wordings.values())
    sieve = "|".join(r"[^\pL\pN]+".join(words) for words in pieces)
    since = min(phrase.first_seen_at for phrase in phrases) - _BASELINE_SECONDS
    found: dict[str, dict[Use, None]] = {key: {} for key in wordings}
    for at, turn_id, session_id, text in connection.execute(
        """select epoch(started_at), turn_id, turns.session_id, text
        from messages inner join turns using (turn_id)
        semi join sessions on turns.session_id = sessions.session_id and agent = 'claude-code'
        where
            agent_id is null and status = 'finished' and created_at >= to_timestamp($since)
            and regexp_matches(lower(text), $sieve)
        order by started_at, turn_id""",
        {"since": since, "sieve": sieve},
    ).fetchall():
        prose = prose_of(text)
        for key, wording in wordings.items():
            if has_phrase(prose, wording):
                found[key][Use(at, turn_id, session_id)] = None
    return {key: list(uses) for key, uses in found.items()}
