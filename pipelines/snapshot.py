"""Writes `snapshot.json`, the one file through which the ledger and the settings reach the hooks."""

import json
import time
from datetime import date, timedelta
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import FORMAT, settings_stamps
from beast_ledger.models import constitution
from beast_ledger.models.clipping import digest
from beast_ledger.models.drift import WINDOW_DAYS, Drift, drift_block, worst
from beast_ledger.models.settings import DetectorSettings
from beast_ledger.pipelines.config import load_config
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.rates import choose_scores, rate_rows
from beast_ledger.pipelines.warehouse.reader import open_ledger, records, scalar
from beast_ledger.pipelines.yaml_file import read_bytes
from beast_ledger.reports.live import drift_line, rates_line

_CITED_LEAKS = 3


def publish_snapshot(home: Home) -> dict[str, Any]:
    """Settings are read afresh under the lock, so that a long refresh cannot undo a switch."""
    home.create()
    with locked(home.root / "snapshot.lock"):
        snapshot = make_snapshot(home)
        if version := snapshot["constitution"].get("hash"):
            kept = home.constitutions / f"{version}.md"
            if not kept.exists():
                write_private(kept, constitution.normalise(read_bytes(home.constitution)) + "\n")
        write_private(home.snapshot, json.dumps(snapshot))
        if home.launcher.exists():
            from beast_ledger.pipelines.pattern_cache import write_pattern_cache

            write_pattern_cache(home.root / files.PATTERNS)
    return snapshot


def make_snapshot(home: Home) -> dict[str, Any]:
    stamps = settings_stamps(str(home.root))
    config = load_config(home)
    settings, now = config.detector_settings, time.time()
    has_constitution = home.constitution.exists()
    snapshot = {
        "v": FORMAT,
        "generated_at": now,
        "expires_at": now + WINDOW_DAYS * 86_400,
        "stamps": stamps,
        "switches": msgspec.to_builtins(config.feedback),
        "background": msgspec.to_builtins(config.background),
        "detectors": {name: getattr(settings, name) for name in DetectorSettings.__slots__},
        "constitution": constitution.for_injection(read_bytes(home.constitution)) if has_constitution else {},
        "rates": {"line": rates_line(None, [])},
        "drift": {},
    }
    try:
        connection = open_ledger(home, config.timezone)
    except LedgerError:
        return snapshot  # Switches must work whatever state the ledger is in; `beast status` reports that.
    with connection:
        return snapshot | _from_ledger(connection)


def _from_ledger(connection: DuckDBPyConnection) -> dict[str, Any]:
    # Counted afresh, as the tables stop at another day after `--as-of` or a night with no refresh.
    day: date = scalar(connection, "select current_date")
    choose_scores(connection, day, f"day > date '{day}' - {WINDOW_DAYS}")
    index = next(iter(_of_all(connection, "index_breakdowns")), None)
    leak_rates = _of_all(connection, "leak_breakdowns")
    window = {"first_day": day - timedelta(WINDOW_DAYS - 1), "last_day": day}
    leaks = records(connection, sql.read("queries/drift.sql"), window)
    distrusted = connection.execute(
        "select dimension from calibration where is_current and is_distrusted"
    ).fetchall()
    drifts = [
        Drift(
            row["dimension"], row["leaks"], row["applicable"], _sessions(leaks, row["dimension"]), row["rate"]
        )
        for row in leak_rates
        if (row["dimension"],) not in distrusted
    ]
    rates = {
        "last_day": str(day),
        "index": index,
        "dimensions": leak_rates,
        "line": rates_line(index, leak_rates),
    }
    return {"rates": rates, "drift": _drift(worst(drifts), leaks)}


def _of_all(connection: DuckDBPyConnection, table: str) -> list[dict[str, Any]]:
    rows = [row for row in rate_rows(connection, table) if row["grouped_by"] == "all"]
    return [{name: value for name, value in row.items() if not name.startswith("group")} for row in rows]


def _sessions(leaks: list[dict[str, Any]], dimension: str) -> int:
    return len({leak["session_id"] for leak in leaks if leak["dimension"] == dimension})


def _drift(drifts: list[Drift], leaks: list[dict[str, Any]]) -> dict[str, Any]:
    """Counts are of all projects. Quotes stay in the project that they came from."""
    if not drifts:
        return {}
    evidence = []
    for drift in drifts:
        evidence.append(
            f"{drift.dimension}: {drift.leaks} of {drift.applicable} in {drift.leaking_sessions} sessions"
        )
        cited = [leak for leak in leaks if leak["dimension"] == drift.dimension][:_CITED_LEAKS]
        evidence += [f"  turn {leak['turn_id']} of session {leak['session_id']}" for leak in cited]

    def block(quotes: dict[str, str]) -> dict[str, str]:
        return {"text": drift_block(drifts, quotes)}

    quotes: dict[str, dict[str, str]] = {}
    for leak in leaks:
        if leak["quote"] and leak["project"]:
            quotes.setdefault(leak["project"], {}).setdefault(leak["dimension"], leak["quote"])
    projects = {
        leak[key]: leak["project"]
        for leak in leaks
        for key in ("cwd", "project")
        if leak["project"] in quotes
    }
    return block({}) | {
        "by_project": {folder: block(quotes[project]) for folder, project in projects.items() if folder},
        # A block that differs only in a quote or a few counts is not worth another copy in the context.
        "digest": digest(repr([(drift.dimension, round(drift.rate * 20)) for drift in drifts])),
        "line": drift_line(drifts),
        "evidence": evidence,
    }
