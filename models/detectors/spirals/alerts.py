"""Decides whether an agent's latest call shows a spiral. The live hook and the replay both ask `assess`."""

from __future__ import annotations

from beast_ledger.models.detectors.spirals.attempts import rounds
from beast_ledger.models.detectors.spirals.health import health_of, signals_of
from beast_ledger.models.detectors.spirals.roles import EDIT, LOOK, RUN, USER, WAIT
from beast_ledger.models.detectors.spirals.shapes import Alert, error_of, find_pattern, since_user
from beast_ledger.models.detectors.spirals.steps import LABEL, ROLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.detectors.settings import DetectorSettings
    from beast_ledger.models.detectors.spirals.steps import Step

_LOOKBACK = 20  # Repeats that lie further apart have other work between them.
_FEWEST_FOR_HEALTH = 6


def steps_needed(settings: DetectorSettings) -> int:
    """How many of an agent's latest steps `assess` looks at."""
    return max(_LOOKBACK, settings.window)


def assess(
    steps: list[Step], calls_since_alert: int | None, settings: DetectorSettings
) -> tuple[float, dict[str, float], Alert | None]:
    """Return the health, its signals and any alert, at the last of one agent's steps.

    `calls_since_alert` counts the steps after the one that last alerted, this one included. It is None
    where none has, or none within the cooldown.
    """
    signals = signals_of(steps[-settings.window :])
    health = health_of(signals, settings.weights)
    is_cooling = calls_since_alert is not None and calls_since_alert < settings.cooldown
    if is_cooling or not steps or steps[-1][ROLE] == USER:
        return health, signals, None
    alert = find_pattern(steps[-_LOOKBACK:])
    if alert is None and health < settings.threshold and steps[-1][ROLE] in (LOOK, EDIT, RUN):
        alert = _low_health(since_user(steps[-settings.window :]), health, settings)
    return health, signals, alert


def _low_health(steps: list[Step], health: float, settings: DetectorSettings) -> Alert | None:
    waits = [index for index, step in enumerate(steps) if step[ROLE] == WAIT]
    active = steps[waits[-1] + 1 :] if waits else steps
    if rounds(active) < min(_FEWEST_FOR_HEALTH, settings.window):
        return None
    if health_of(signals_of(active), settings.weights) >= settings.threshold:
        return None
    labels = [step[LABEL] for step in active]
    commonest = max(reversed(labels), key=labels.count)
    summary = (
        f"Health fell to {health:.2f}; `{commonest}` was {labels.count(commonest)} of {len(active)} calls"
    )
    return Alert("low_health", summary, active, error_of(active))
