"""Writes `snapshot.json`, the one file through which the ledger and the settings reach the hooks."""

import json
import time
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any

import duckdb
import msgspec
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import FORMAT, settings_stamps
from beast_ledger.models import constitution
from beast_ledger.models.blocklist.life_cycle import Blocklist
from beast_ledger.models.drift import WINDOW_DAYS
from beast_ledger.models.settings import DetectorSettings
from beast_ledger.pipelines.blocklist.log import blocklist_with
from beast_ledger.pipelines.blocklist.yaml_copy import write_yaml_copy
from beast_ledger.pipelines.constitution_file import current_text, keep_version
from beast_ledger.pipelines.drift import drift_part, last_week
from beast_ledger.pipelines.evolution.runs import evolution_part
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.trial.log import trial_part
from beast_ledger.pipelines.trial.results import trial_advice
from beast_ledger.pipelines.warehouse.reader import open_ledger


def publish_snapshot(home: Home) -> dict[str, Any]:
    """Settings are read afresh under the lock, so that a long refresh cannot undo a switch."""
    if home.side:
        return make_snapshot(home)  # No hook reads a side home.
    home.create()
    with locked(home.root / "snapshot.lock"):
        snapshot, blocklist = _gather(home)
        if home.constitution.exists():
            keep_version(home, current_text(home))
        write_private(home.snapshot, json.dumps(snapshot))
        write_yaml_copy(home, blocklist)
        if home.launcher.exists():
            from beast_ledger.pipelines.pattern_cache import write_pattern_cache

            write_pattern_cache(home.root / files.PATTERNS)
    return snapshot


def make_snapshot(home: Home) -> dict[str, Any]:
    return _gather(home)[0]


def _ledger_if_usable(job: Job) -> AbstractContextManager[DuckDBPyConnection | None]:
    """Switches must work whatever state the ledger is in; `beast status` reports that."""
    try:
        return open_ledger(job.home, job.config.timezone)
    except LedgerError:
        return nullcontext()


def _gather(home: Home) -> tuple[dict[str, Any], Blocklist]:
    stamps = settings_stamps(str(home.root))
    job = Job.of(home)
    config, settings, now = job.config, job.config.detector_settings, time.time()
    with _ledger_if_usable(job) as connection:
        week, blocklist = last_week(connection), blocklist_with(job, connection)
        advice = []
        with suppress(duckdb.CatalogException):  # An older release's tables, until the next refresh.
            advice = trial_advice(job, connection)
    phrases = blocklist.to_inject() if config.feedback.phrases else []
    snapshot = {
        "v": FORMAT,
        "generated_at": now,
        "expires_at": now + WINDOW_DAYS * 86_400,
        "stamps": stamps,
        "switches": msgspec.to_builtins(config.feedback),
        "background": msgspec.to_builtins(config.background),
        "detectors": {name: getattr(settings, name) for name in DetectorSettings.__slots__},
        "constitution": constitution.for_injection(current_text(home)) if home.constitution.exists() else {},
        "excluded": config.excluded_folders,
        "rates": week.rates,
        "drift": drift_part(week, phrases),
        "phrases": {phrase.phrase: phrase.dim_primary for phrase in phrases},
        "evolution": evolution_part(job),
        "trial": trial_part(home, week),
        "advice": advice,
    }
    return snapshot, blocklist
