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
from beast_ledger.hooks.repositories import with_aliases
from beast_ledger.hooks.snapshot import FORMAT, settings_stamps
from beast_ledger.models.blocklist.life_cycle import Blocklist
from beast_ledger.models.detectors.settings import DetectorSettings
from beast_ledger.models.live import constitution
from beast_ledger.models.live.drift import WINDOW_DAYS
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.blocklist.log import blocklist_with
from beast_ledger.pipelines.features.blocklist.yaml_copy import write_yaml_copy
from beast_ledger.pipelines.features.evolution.runs import evolution_part
from beast_ledger.pipelines.features.guards.store import guards_part, keep_good_version
from beast_ledger.pipelines.features.live.constitution_file import current_text, keep_version
from beast_ledger.pipelines.features.live.drift import Week, drift_part, last_week
from beast_ledger.pipelines.features.trial.log import trial_part
from beast_ledger.pipelines.features.trial.results import trial_advice
from beast_ledger.pipelines.warehouse.exclusions import hide_excluded
from beast_ledger.pipelines.warehouse.reader import open_ledger


def publish_snapshot(home: Home) -> dict[str, Any]:
    """Settings are read afresh under the lock, so that a long refresh cannot undo a switch."""
    if home.side:
        return make_snapshot(home)  # No hook reads a side home.
    home.create()
    with locked(home.root / "snapshot.lock"):
        keep_good_version(home)
        snapshot, blocklist = _gather(home)
        if home.constitution.exists():
            keep_version(home, current_text(home))
        write_private(home.snapshot, json.dumps(snapshot))
        write_yaml_copy(home, blocklist)
        if home.launcher.exists():
            from beast_ledger.pipelines.features.live.pattern_cache import write_pattern_cache

            write_pattern_cache(home.root / files.PATTERNS)
    return snapshot


def make_snapshot(home: Home) -> dict[str, Any]:
    return _gather(home)[0]


def _ledger_if_usable(context: Context) -> AbstractContextManager[DuckDBPyConnection | None]:
    """Switches must work whatever state the ledger is in; `beast status` reports that."""
    try:
        return open_ledger(context.home, context.config.timezone)
    except LedgerError:
        return nullcontext()


def _settings_part(config: Config) -> dict[str, Any]:
    detectors = {name: getattr(config.detector_settings, name) for name in DetectorSettings.__slots__}
    return {"switches": msgspec.to_builtins(config.feedback), "detectors": detectors}


def _project_part(config: Config, name: str, week: Week, blocklist: Blocklist) -> dict[str, Any]:
    """What takes the place of the same keys, for a session in that project."""
    folders = with_aliases([name])
    own = config.for_project(folders[0])
    part = {"folders": folders, "guard_switches": config.project(folders[0]).guards, **_settings_part(own)}
    if own.feedback.phrases != config.feedback.phrases:
        part["drift"] = drift_part(week, blocklist.to_inject() if own.feedback.phrases else [])
    return part


def _gather(home: Home) -> tuple[dict[str, Any], Blocklist]:
    stamps, ledger = settings_stamps(str(home.root)), files.stamp(str(home.ledger))
    context = Context.of(home)
    config, now = context.config, time.time()
    with _ledger_if_usable(context) as connection:
        blocklist, advice = blocklist_with(context, connection), []
        with suppress(duckdb.CatalogException):  # An older release's tables, until the next refresh.
            advice = trial_advice(context, connection)
        if connection:
            hide_excluded(context, connection)
        week = last_week(connection)
    phrases = blocklist.to_inject() if config.feedback.phrases else []
    snapshot = {
        "v": FORMAT,
        "generated_at": now,
        "expires_at": now + WINDOW_DAYS * 86_400,
        "stamps": stamps,
        "ledger": ledger,
        **_settings_part(config),
        "background": msgspec.to_builtins(config.background),
        "projects": [
            _project_part(config, name, week, blocklist)
            for name in sorted(config.projects, key=len, reverse=True)
        ],
        **guards_part(home),
        "constitution": constitution.for_injection(current_text(home)) if home.constitution.exists() else {},
        "excluded": config.excluded_folders,
        "rates": week.rates,
        "drift": drift_part(week, phrases),
        "phrases": {phrase.phrase: phrase.dim_primary for phrase in phrases},
        "evolution": evolution_part(context),
        "trial": trial_part(home, week),
        "advice": advice,
    }
    return snapshot, blocklist
