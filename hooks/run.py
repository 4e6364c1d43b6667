"""One run of a hook: what it was told, the row that it will append, and what it will say."""

from __future__ import annotations

import os
import time

from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import for_place

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from beast_ledger.hooks.clients import Client
    from beast_ledger.hooks.files import Row
    from beast_ledger.models.detectors.settings import DetectorSettings

RAW_FORMAT = 1
_LONGEST_NAME = 256
_LEGACY_SWITCHES = {"drift": "BEAST_PRETURN_DISABLED", "action_gate": "BEAST_ACTION_GAP_DISABLED"}


def is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() not in ("", "0", "false", "no", "off")


def number_from(variable: str, default: float, low: float, high: float) -> float:
    try:
        value = float(os.environ[variable])
    except (KeyError, ValueError):
        return default
    return value if low <= value <= high else default


def name_of(value: object) -> str | None:
    return value[:_LONGEST_NAME] if isinstance(value, str) and value else None


def row_prefix(event: str, agent_id: str | None = None) -> bytes:
    """How that agent's rows of that event begin, so that others can be passed over unparsed."""
    from beast_ledger.models.text.cpython import dumps

    return dumps({"v": RAW_FORMAT, "event": event, "agent_id": agent_id})[:-1] + b","


class HookRun:
    def __init__(
        self, home: str, payload: Row, snapshot: Row | None, is_observing: bool, client: Client
    ) -> None:
        self.client = client
        self.home = home
        self.payload = payload
        self.snapshot = snapshot and for_place(snapshot, self.text("cwd"))
        self.event: str = payload["hook_event_name"][:_LONGEST_NAME]
        self.session_id: str = payload["session_id"][:_LONGEST_NAME]
        self.agent_id = name_of(payload.get("agent_id"))
        self.prompt_id = name_of(payload.get("prompt_id")) or ""
        self.path = files.session_file(home, self.session_id)
        self.is_recorded = True
        self.said: list[Row] = []
        self.notice = ""  # For the user alone.
        self.has_had_its_say = False  # Also where a trial withheld it.
        self._is_observing = is_observing
        self.row: Row = {
            "v": RAW_FORMAT,
            "event": self.event,
            "agent_id": self.agent_id,
            "id": os.urandom(12).hex(),
            "at": round(time.time(), 3),
            "session_id": self.session_id,
            "prompt_id": self.prompt_id or None,
            "cwd": self.text("cwd")[:4096],
            "transcript_path": self.text("transcript_path")[:4096],
            "entrypoint": name_of(client.entrypoint()),
        }
        self.trial: Row = (snapshot.get("trial") or {}) if snapshot and not is_observing else {}
        if self.trial:
            self._log_arm()

    def _log_arm(self) -> None:
        from beast_ledger.models.trial.assignment import arm_of

        trial = self.trial
        if self.event == "SessionStart" and self.text("source") == "fork":
            self.is_first("fork")
        # A fork starts with its parent's context, so it belongs to neither arm.
        is_fork = os.path.exists(f"{self.home}/{files.MARKERS}/{self.marker('fork')}")
        arm = "fork" if is_fork else arm_of(trial["salt"], self.session_id, trial["probability"])
        self.row["trial"] = {
            "id": trial["id"],
            "arm": arm,
            "probability": trial["probability"],
            "eligible": [],
        }

    def is_held_out(self, kind: str, call_id: str | None = None) -> bool:
        """Call it at the last moment before speaking, so that both arms log and cool down alike."""
        if kind not in self.trial.get("kinds", ()):
            return False
        self.row["trial"]["eligible"].append({"kind": kind, "tool_call_id": call_id})
        return bool(self.row["trial"]["arm"] != "treated")

    def text(self, field: str) -> str:
        value = self.payload.get(field)
        return value if isinstance(value, str) else ""

    def setting(self, name: str) -> bool:
        return bool(self.snapshot and self.snapshot["switches"].get(name))

    def why_silent(self, switch: str) -> str | None:
        """Why this kind of feedback may not be given now, or None if it may."""
        if self._is_observing:
            return "observe_only"
        if self.snapshot is None:
            return "no_snapshot"
        if not self.setting(switch) or is_set(_LEGACY_SWITCHES.get(switch, "")):
            return "switched_off"
        return "paused" if os.path.exists(f"{self.home}/{files.PAUSED}") else None

    def marker(self, name: str) -> str:
        return f"{files.safe_name(self.session_id)}.{name}"

    def may_say_once(self, kind: str) -> bool:
        return not self.why_silent(kind) and not os.path.exists(
            f"{self.home}/{files.MARKERS}/{self.marker(kind)}"
        )

    def is_first(self, name: str) -> bool:
        """True once in a session, even among hooks that run at the same moment."""
        return files.claim_marker(self.home, self.marker(name))

    def say(
        self,
        kind: str,
        text: str,
        line: str,
        evidence: list[str],
        call_id: str | None = None,
        action: str = "tell",
    ) -> None:
        """`text` goes to the agent, `line` to the user, and `evidence` to `beast why`."""
        self.has_had_its_say = True
        if not self.is_held_out(kind, call_id):
            said = {"kind": kind, "text": text, "line": line, "evidence": evidence}
            self.said.append(said | {"tool_call_id": call_id, "action": action})

    def text_said(self, action: str) -> str:
        return "\n\n".join(each["text"] for each in self.said if each["action"] == action)

    @property
    def folder(self) -> str:
        """Where the session started."""
        return os.environ.get(self.client.folder_variable) or self.text("cwd")

    def earlier_rows(self, most_bytes: int, *prefixes: bytes) -> Iterator[Row]:
        return files.latest_rows(self.path, most_bytes, prefixes)

    @property
    def detector_settings(self) -> DetectorSettings:
        from beast_ledger.models.detectors.settings import DetectorSettings

        settings = DetectorSettings(**self.snapshot["detectors"]) if self.snapshot else DetectorSettings()
        settings.check_commands = tuple(settings.check_commands)
        settings.threshold = number_from("AUTOHEALTH_THRESHOLD", settings.threshold, 0, 1)
        settings.cooldown = int(number_from("AUTOHEALTH_COOLDOWN", settings.cooldown, 0, 10_000))
        return settings
