"""All that `beast changes` shows, as plain data. Programs depend on these fields, through `--json`."""

from datetime import date

import msgspec

from beast_ledger.models.changes.control import ControlChart
from beast_ledger.models.changes.effects import Effect, Level
from beast_ledger.models.changes.events import Event
from beast_ledger.models.statistics.calibration import Estimate


class Change(msgspec.Struct, kw_only=True):
    metric: str
    sentence: str = ""
    direction: str
    is_worse: bool | None  # None where neither direction is plainly better.
    is_confirmed: bool = True  # Nothing else is announced.
    day: date | None = None
    earliest_day: date | None = None
    latest_day: date | None = None
    groups: tuple[str, str] | None = None
    project: str | None
    before: Level
    after: Level
    difference: Estimate
    ratio: Estimate | None
    p_value: float
    coincides_with: list[Event] = []


class Verdict(msgspec.Struct):
    """One metric, changed or not."""

    metric: str
    status: str
    is_tested: bool  # It can be, and still be too unsure to tell.
    level: Level  # Under the latest method.
    smallest_rise: float | None
    smallest_fall: float | None
    is_mix_shift: bool
    baselines: int
    groups: tuple[str, str] | None
    effect: Effect | None  # Of a direct comparison.


class Changes(msgspec.Struct):
    compared: str  # time, split, model or version.
    first_day: date | None
    last_day: date | None
    projects: list[str]
    split: date | None = None
    groups: list[str] = []
    groups_left_out: list[str] = []
    changes: list[Change] = []
    metrics: list[Verdict] = []
    is_synthetic: bool = False
    charts: dict[str, ControlChart] = {}

    def summary(self) -> dict[str, object]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if name != "charts"}
