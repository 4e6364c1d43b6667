"""What each page of the app needs from the ledger. A page's template has its function's name."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from beast_ledger import LedgerError
from beast_ledger.app.visit import NotFoundError, Visit
from beast_ledger.pipelines.features.browse import conversation, rates
from beast_ledger.pipelines.features.browse import search as searching
from beast_ledger.pipelines.features.browse.cards import flag_page
from beast_ledger.pipelines.features.browse.compare import compare as make_comparison
from beast_ledger.pipelines.features.browse.lists import Choice, literal
from beast_ledger.pipelines.features.browse.sessions import find_session, list_sessions, titles_of
from beast_ledger.pipelines.features.browse.today import branch_receipt, gather_today
from beast_ledger.pipelines.features.guards.store import guards_in_force
from beast_ledger.pipelines.features.lessons.finding import still_open
from beast_ledger.pipelines.warehouse.exclusions import excluded_sessions
from beast_ledger.reports.browse.model import Session
from beast_ledger.reports.browse.wording import COMPARED

Values = dict[str, Any]
_FLAGS, _SESSIONS, _RESULTS, _TURNS, _STEPS = 20, 50, 15, 50, 150  # On one page.
_STEPS_BEFORE = 40
_LATEST = 8
_PROJECT_MEASURES = ("unchecked", "verification_by_evidence", "correction")


def _insights(visit: Visit, project: str | None = None) -> Values:
    insights = visit.keeper.insights
    return {
        "insights": insights,
        "lessons": still_open(visit.keeper.reading.context, insights.lessons, project),
    }


def today(visit: Visit) -> Values:
    return {"today": gather_today(visit.connection, visit.today), **_insights(visit)}


def flags(visit: Visit) -> Values:
    asked = (visit.get("kind"), visit.get("status", "open"), visit.get("from"))
    page = flag_page(visit.connection, visit.choice, *asked, _FLAGS)
    return {"page": page, "titles": titles_of(visit.connection, [card.session_id for card in page.cards])}


def sessions(visit: Visit) -> Values:
    start, sort = visit.number("start"), visit.get("sort", "time")
    asked = (visit.get("title"), bool(visit.get("flagged")), sort, bool(visit.get("reverse")))
    found, total = list_sessions(visit.connection, visit.choice, *asked, start, _SESSIONS)
    return {"sessions": found, "total": total, "start": start, "size": _SESSIONS, "sort": sort}


def search(visit: Visit) -> Values:
    query, start, found = visit.get("q"), visit.number("start"), None
    named: list[Session] = []
    if terms := searching.terms_of(query):
        asked = (visit.get("in").split(), visit.get("sort") == "newest")
        hidden = excluded_sessions(visit.keeper.reading.context, visit.connection)
        chosen = replace(visit.choice, without=hidden)
        found = searching.search(visit.connection, query, chosen, *asked, start, _RESULTS)
        if not (start or visit.get("session") or visit.get("in")):
            named, _ = list_sessions(visit.connection, chosen, " ".join(terms), limit=5)
            named = [each for each in named if all(hit.session_id != each.session_id for hit in found.hits)]
    return {"found": found, "named": named, "start": start, "size": _RESULTS}


def session(visit: Visit) -> Values:
    """It opens where the address says or, failing that, at its most serious flag."""
    connection, session_id = visit.connection, visit.get("id")
    if not (places := conversation.outline(connection, f"session_id = {literal(session_id)}")):
        try:
            session_id = find_session(connection, session_id)
        except LedgerError as error:
            raise NotFoundError(str(error)) from None
        places = conversation.outline(connection, f"session_id = {literal(session_id)}")
    marks = conversation.marks_in(connection, session_id, places)
    at, flag = None, None
    if visit.get("flag"):
        flag = next((mark for mark in marks if mark.flag_id == visit.get("flag")), None)
    elif not (visit.get("at") or "start" in visit.query):
        flag = min(
            (mark for mark in marks if mark.verdict != "dismissed"), key=lambda mark: mark.rank, default=None
        )
    if flag:
        at = flag.index
    elif visit.get("at"):
        at = next((index for index, place in enumerate(places) if place.passage_id == visit.get("at")), None)
    start = visit.number("start") if at is None else min(at - _STEPS_BEFORE, len(places) - _STEPS)
    start = max(0, min(start, len(places) - 1))
    listed, _ = list_sessions(connection, Choice(session_id=session_id))
    return {
        "session_id": session_id,
        "session": next(iter(listed), None),
        "steps": conversation.load_steps(connection, places, range(start, min(start + _STEPS, len(places)))),
        "marks": marks,
        "at": at,
        "flag": flag,
        "is_lost": at is None and bool(visit.get("at") or visit.get("flag")),
        "terms": searching.terms_of(visit.get("q")),
        "start": start,
        "size": _STEPS,
        "total": len(places),
    }


def projects(visit: Visit) -> Values:
    found = rates.rates_by(visit.connection, visit.choice, "project", _PROJECT_MEASURES)
    rows, sort = rates.totals_by(visit.connection, visit.choice, "project"), visit.get("sort", "last_day")
    for row in rows:
        row |= {name: found.get(row["name"], {}).get(name, rates.NO_RATE) for name in _PROJECT_MEASURES}
    if sort in _PROJECT_MEASURES:  # As `worst_of` does.
        rows.sort(key=lambda row: (row[sort].low or 0, row[sort].rate or 0, row[sort].total), reverse=True)
    elif sort in ("sessions", "open_flags"):
        rows.sort(key=lambda row: -row[sort])
    elif sort == "name":
        rows.sort(key=lambda row: visit.name(row["name"]).lower())
    worst = rates.worst_of({row["name"]: row["unchecked"] for row in rows}) if rows[1:] else None
    start = visit.number("start")
    return {
        "rows": rows[:: -1 if visit.get("reverse") else 1][start : start + _SESSIONS],
        "measures": _PROJECT_MEASURES,
        "worst": next((row for row in rows if row["name"] == worst), None),
        "sort": sort,
        "start": start,
        "size": _SESSIONS,
        "total": len(rows),
    }


def _one_project(visit: Visit) -> str:
    if len(visit.choice.projects) != 1:
        raise NotFoundError("This address does not name one project. Choose one under Projects.")
    return visit.choice.projects[0]


def _overview(visit: Visit) -> Values:
    path = _one_project(visit)
    latest, total = list_sessions(visit.connection, visit.choice, limit=_LATEST)
    return {
        "path": path,
        "rates": rates.rates_of(visit.connection, visit.choice),
        "sessions": latest,
        "total": total,
        "flags": flag_page(visit.connection, visit.choice, "", "open", "", 3),
    }


def project(visit: Visit) -> Values:
    return _overview(visit) | {
        "branches": rates.totals_by(visit.connection, visit.choice, "branch"),
        "guards": guards_in_force(visit.keeper.reading.context, _one_project(visit)),
        **_insights(visit, _one_project(visit)),
    }


def branch(visit: Visit) -> Values:
    values = _overview(visit)
    if not (visit.get("branch") and values["total"]):
        raise NotFoundError("No session of this project was on that branch. Its page lists those that were.")
    return values


def receipt(visit: Visit) -> Values:
    """It asks git and reads whole sessions, so a branch's page loads it afterwards."""
    path, name = _one_project(visit), visit.get("branch")
    if name not in visit.options("branch"):
        raise NotFoundError("No session of this project was on that branch. Its page lists those that were.")
    made, sessions_of = branch_receipt(visit.connection, visit.keeper.reading.context, path, name)
    return {"path": path, "receipt": made, "sessions_of": sessions_of}


def compare(visit: Visit) -> Values:
    by, names = visit.get("by", "model"), [visit.get("a"), visit.get("b")]
    if visit.get("a_since") or visit.get("b_since"):
        names = [f"{visit.get(f'{side}_since')}..{visit.get(f'{side}_until')}" for side in "ab"]
    comparison, problem = None, None
    try:
        comparison = make_comparison(visit.connection, by, names if all(names) else (), visit.choice)
        names = [side.name for side in comparison.sides]
    except LedgerError as error:
        if by not in COMPARED:
            raise
        problem = str(error)
    return {"by": by, "names": names, "comparison": comparison, "problem": problem}


def turns(visit: Visit) -> Values:
    measure, start = visit.get("measure"), visit.number("start")
    rows = rates.turns_behind(visit.connection, visit.choice, measure, not visit.get("all"), start, _TURNS)
    found = rates.rates_by(visit.connection, visit.choice, "'all'", (measure,)) if measure else {}
    return {
        "measure": measure,
        "rate": found.get("all", {}).get(measure, rates.NO_RATE),
        "rows": rows,
        "titles": titles_of(visit.connection, [row["session_id"] for row in rows]),
        "start": start,
        "size": _TURNS,
        "total": rows[0]["total"] if rows else 0,
    }


PAGES: dict[str, Callable[[Visit], Values]] = {"/": today} | {
    f"/{page.__name__}": page
    for page in (flags, sessions, search, session, projects, project, branch, receipt, compare, turns)
}
