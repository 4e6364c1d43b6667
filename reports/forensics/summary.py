"""All that `beast forensics` shows, as plain data."""

from datetime import date

import msgspec

from beast_ledger.models.forensics.counterfactual import RECOVERY
from beast_ledger.models.forensics.savings import Scenario, WhatIf
from beast_ledger.reports.shared.share import Share


class HeatMap(msgspec.Struct):
    """Observed shares of what followed each state. A row leaves out the states that are not shown."""

    states: list[str]
    totals: list[int]
    shares: list[list[float]]


class Accuracy(msgspec.Struct):
    alphabet: str
    unit: str
    predictor: str
    predictions: int
    in_sample_accuracy: float | None
    in_sample_log_loss_bits: float | None
    held_out_accuracy: float | None
    held_out_accuracy_low: float | None
    held_out_accuracy_high: float | None
    held_out_log_loss_bits: float | None


class Runs(msgspec.Struct):
    state: str
    run_count: int
    mean_length: float
    longest: int


class Episode(msgspec.Struct):
    episode_id: str
    session_id: str
    project: str
    day: date | None
    first_call: str
    triggers: list[str]
    call_count: int
    tokens: float
    stuck_calls: int
    stuck_tokens: float


class Timing(msgspec.Struct):
    late_in_big_sessions: Share
    per_call_in_big_sessions: Share
    per_call_in_small_sessions: Share


class Summary(msgspec.Struct):
    page: str
    is_synthetic: bool
    sessions: int
    tool_calls: int
    tokens: int
    modes: dict[str, int]
    what_if: WhatIf
    episode_count: int
    stuck_episode_count: int
    episodes: list[Episode]
    transitions: dict[str, HeatMap]
    accuracy: list[Accuracy]
    runs: list[Runs]
    envelopes: dict[str, int]
    timing: dict[str, Timing]

    @property
    def main_scenario(self) -> Scenario:
        return next(each for each in self.what_if.scenarios if each.recovery == RECOVERY)
