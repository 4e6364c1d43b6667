"""Which automatic work is due. The Dagster daemon and the hooks' detached runs share these records."""

from datetime import datetime, timedelta
from typing import NamedTuple

from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAST_REFRESH
from beast_ledger.pipelines.core.context import Context


class Cadence(NamedTuple):
    cron: str
    after_midnight: timedelta
    period_format: str


CADENCES = {
    "daily": Cadence("0 7 * * *", timedelta(hours=7), "%Y-%m-%d"),
    # It is looked at each day, as its period is a setting and a failed run is tried again.
    "evolution": Cadence("15 7 * * *", timedelta(hours=7, minutes=15), "%Y-%m-%d"),
    "monthly": Cadence("30 7 1 * *", timedelta(hours=7, minutes=30), "%Y-%m"),
}
_SWITCHED_OFF = "`background.enabled` is off in config.yaml."
_EVOLUTION_PERIODS = {"monthly": "%Y-%m", "weekly": "%G-W%V"}


def _period_start(context: Context, name: str, now: datetime | None) -> datetime:
    """By the clock on the wall, so that a change of clocks neither skips nor repeats a period."""
    return (now or datetime.now(context.config.zone)) - CADENCES[name].after_midnight


def _done_markers(context: Context, name: str, now: datetime | None) -> list[str]:
    """Only the current period has a marker to look for, so any number of missed ones are made up once."""
    formats = [CADENCES[name].period_format]
    if name == "evolution":
        formats.append(_EVOLUTION_PERIODS.get(context.config.evolution.cadence, "manual"))
    return [f"{name}.{_period_start(context, name, now):{each}}" for each in formats]


def why_not_due(context: Context, name: str, now: datetime | None = None) -> str | None:
    if not context.config.background.enabled:
        return _SWITCHED_OFF
    if not context.home.ledger.exists():
        return "There is no ledger yet."
    if name == "evolution" and context.config.evolution.cadence == "manual":
        return "`evolution.cadence` is `manual` in config.yaml."
    if any((context.home.markers / marker).exists() for marker in _done_markers(context, name, now)):
        return f"The {name} job has already run for this period."
    return None


def mark_done(
    context: Context, name: str, now: datetime | None = None, is_for_today_only: bool = False
) -> None:
    for marker in _done_markers(context, name, now)[: 1 if is_for_today_only else None]:
        files.claim_marker(str(context.home.root), marker)


def why_not_refresh(context: Context) -> str | None:
    settings = context.config.background
    if not settings.enabled:
        return _SWITCHED_OFF
    if files.marker_age(str(context.home.root), LAST_REFRESH) < 60 * settings.minutes_between:
        return f"The last automatic refresh was under {settings.minutes_between:g} minutes ago."
    return None
