"""What a run of the judge was asked for."""

from dataclasses import dataclass

UNATTENDED_DAYS = 7


@dataclass(frozen=True)
class Wish:
    """What `beast judge run` asked for. An unattended run has none."""

    days: int | None = None
    limit: int | None = None
    is_over_budget: bool = False
