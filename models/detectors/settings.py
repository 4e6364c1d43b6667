"""The settings that detectors read. Plain classes, because hooks import them."""

from __future__ import annotations

HEALTH_WEIGHTS = {
    "compressibility": 0.20,
    "file_revisits": 0.20,
    "bash_errors": 0.20,
    "tool_diversity": 0.15,
    "blind_retries": 0.15,
    "null_edits": 0.10,
}
HEALTH_WINDOW = 12
HEALTH_THRESHOLD = 0.45
ALERT_COOLDOWN = 10


class DetectorSettings:
    __slots__ = ("check_commands", "cooldown", "threshold", "weights", "window")

    def __init__(
        self,
        check_commands: tuple[str, ...] = (),
        window: int = HEALTH_WINDOW,
        threshold: float = HEALTH_THRESHOLD,
        cooldown: int = ALERT_COOLDOWN,
        weights: dict[str, float] | None = None,
    ) -> None:
        self.check_commands = check_commands  # The user's own, each the words that a command starts with.
        self.window = window  # Calls that the health score looks back over.
        self.threshold = threshold  # Health below this raises an alert.
        self.cooldown = cooldown  # Calls between two alerts of one agent.
        self.weights = weights or HEALTH_WEIGHTS  # Only their ratios matter.
