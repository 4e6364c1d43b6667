"""Local days as moments. A zone of None is this machine's. A day may last 23 or 25 hours."""

from datetime import UTC, date, datetime, time, timedelta, tzinfo


def day_start(day: date, zone: tzinfo | None) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def day_end(day: date, zone: tzinfo | None) -> float:
    return day_start(day + timedelta(1), zone) - 1e-6


def day_of(moment: float, zone: tzinfo | None) -> date:
    return datetime.fromtimestamp(moment, zone).date()


def iso(moment: float | None) -> str | None:
    return None if moment is None else datetime.fromtimestamp(moment, UTC).isoformat()
