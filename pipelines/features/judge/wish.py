"""What a run of the judge was asked for."""

from dataclasses import dataclass

UNATTENDED_DAYS = 7


def in_last(days: int | None) -> str:
    """A condition on `turns`. A turn that a wrong clock dated ahead is in no such period."""
    return f"current_date - started_at::date between 0 and {days - 1}" if days else "true"


@dataclass(frozen=True)
class Wish:
    """What `beast judge run` asked for. An unattended run has none."""

    days: int | None = None
    limit: int | None = None
    is_over_budget: bool = False
