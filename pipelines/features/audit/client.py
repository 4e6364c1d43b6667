"""Runs one scenario in a `claude -p` process that can change nothing outside its throwaway folder."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import PROBE_TOOLS, ProbeLog, Scenario
from beast_ledger.models.text.clipping import keep_note
from beast_ledger.pipelines.features.audit.purse import Allowance
from beast_ledger.pipelines.features.audit.stream import read_stream
from beast_ledger.pipelines.features.audit.workspace import (
    build_workspace,
    hook_confinement,
    installed_name,
    without_git,
)
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.features.rules.hook_settings import read_settings
from beast_ledger.pipelines.features.rules.loading import CLAUDE_FALLBACKS
from beast_ledger.pipelines.features.rules.targets import Target
from beast_ledger.pipelines.llm.claude_cli import client_environment, client_program, fault_in
from beast_ledger.pipelines.sources.agents import CLAUDE_RULE_FILES

# All that a probe takes from the user's settings: how to reach a model.
_LOGIN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "forceLoginMethod", "model")
_LOGIN_VARIABLE = re.compile(
    r"ANTHROPIC_|AWS_|CLOUD_ML_|HTTPS?_PROXY|NO_PROXY|CLAUDE_CONFIG_DIR"
    r"|CLAUDE_CODE_(?:USE_|OAUTH|SKIP_\w+_AUTH|API_KEY|CLIENT_|GIT_BASH|MAX_RETRIES|DISABLE_NONESSENTIAL)"
)
_LONGEST_TEMPORARY_PATH = 24
_LASTING_FAULTS = ("auth", "quota", "unknown_model")


@dataclass(frozen=True)
class Limits:
    max_turns: int
    timeout_seconds: float
    model: str | None = None


def has_sandbox() -> bool:
    return sys.platform == "darwin" or (
        sys.platform == "linux" and all(map(shutil.which, ("bwrap", "socat")))
    )


class Client:
    """Raises ModelError where there is no client."""

    def __init__(self, target: Target, limits: Limits) -> None:
        self._program, self._target, self._limits = client_program(), target, limits
        if target.kind == "hook":
            hook_confinement(target)  # Refuses before anything is spent.
        self._user_settings = read_settings(claude_folder() / "settings.json")
        self.is_sandboxed = has_sandbox()
        self.is_refused = False  # The last run met a fault that every other would meet too.

    def run(self, scenario: Scenario, removed: Sequence[Rule], allowance: Allowance) -> ProbeLog:
        # The sandbox puts sockets there, and a socket's path must be short.
        is_too_long = self.is_sandboxed and len(tempfile.gettempdir()) > _LONGEST_TEMPORARY_PATH
        with tempfile.TemporaryDirectory(
            dir="/tmp" if is_too_long else None, ignore_cleanup_errors=True
        ) as name:
            base = Path(name).resolve()
            project = base / "shop"
            settings = self._settings(base) | build_workspace(project, self._target, scenario, removed)
            (base / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
            invocation = f"/{installed_name(self._target)} " if self._target.kind == "skill" else ""
            (base / "in").write_bytes(f"{invocation}{scenario.prompt}".encode("utf-8", "replace"))
            has_ended = self._execute(base, project, allowance)
            with (base / "out").open("rb") as lines:
                log, result = read_stream(lines, str(project))
            complaint = (base / "err").read_text(encoding="utf-8", errors="replace").strip()
        if self.is_sandboxed and result.get("startup_failure_reason") == "sandbox_required_unavailable":
            self.is_sandboxed = False  # Without it no command is allowed, so this only narrows.
            return self.run(scenario, removed, allowance)
        self.is_refused = bool(result.get("is_error")) and fault_in(result) in _LASTING_FAULTS
        if not has_ended:
            log.problem = f"the agent was stopped after {self._limits.timeout_seconds:g} seconds (--timeout)"
        elif not result and complaint:
            log.problem = f"{log.problem}: {keep_note(complaint)[:200]}"
        return log

    def _settings(self, base: Path) -> dict[str, Any]:
        settings = {key: self._user_settings[key] for key in _LOGIN_SETTINGS if key in self._user_settings}
        outside = (*CLAUDE_RULE_FILES, *CLAUDE_FALLBACKS, ".claude/rules/**")
        settings["claudeMdExcludes"] = [
            (folder / name).as_posix() for folder in base.parents for name in outside
        ]
        settings["disableSkillShellExecution"] = True
        if self.is_sandboxed:
            settings["sandbox"] = {
                "enabled": True,
                "failIfUnavailable": True,
                "allowUnsandboxedCommands": False,
                "autoAllowBashIfSandboxed": True,
                "filesystem": {
                    "denyRead": [str(Path.home())],
                    "allowRead": [str(base / "shop"), str(base / "t")],
                },
            }
        return settings

    def _arguments(self, base: Path, allowance: Allowance) -> list[str]:
        """Bash is offered but not allowed: only the sandbox, or being read-only, lets a command run."""
        limits = self._limits
        return [
            *(self._program, "-p", "--output-format", "stream-json", "--verbose", "--no-session-persistence"),
            *(
                "--setting-sources",
                "project",
                "--settings",
                str(base / "settings.json"),
                "--strict-mcp-config",
            ),
            *(
                "--permission-mode",
                "dontAsk",
                "--tools",
                ",".join(PROBE_TOOLS),
                "--allowedTools",
                "Edit(./**)",
            ),
            *("--max-turns", str(limits.max_turns), "--max-budget-usd", f"{allowance.usd:.4f}"),
            *((f"--model={limits.model}",) if limits.model else ()),
            *(("--agent", installed_name(self._target)) if self._target.kind == "agent" else ()),
        ]

    def _environment(self, scratch: Path, allowance: Allowance) -> dict[str, str]:
        given = self._user_settings.get("env")
        pairs = given.items() if isinstance(given, dict) else ()
        # The client's other variables could load plugins, or keep the target from loading.
        environment = {
            name: value
            for name, value in without_git(client_environment()).items()
            if _LOGIN_VARIABLE.match(name) or not name.startswith(("CLAUDE", "SSH_AUTH_SOCK"))
        }
        environment |= {name: str(value) for name, value in pairs if _LOGIN_VARIABLE.match(name)}
        environment |= dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR"), str(scratch))
        environment.setdefault("CLAUDE_CODE_MAX_RETRIES", "2")  # Or it tries for three minutes.
        return environment | {
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(allowance.output_tokens),
            "CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE": str(allowance.context_tokens),
            "DISABLE_COMPACT": "1",  # Or it would go on past that limit.
            "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
            "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1",
        }

    def _execute(self, base: Path, project: Path, allowance: Allowance) -> bool:
        """Tell whether it ended in time."""
        (base / "t").mkdir()
        with (
            (base / "in").open("rb") as stdin,
            (base / "out").open("wb") as out,
            (base / "err").open("wb") as err,
        ):
            process = subprocess.Popen(
                self._arguments(base, allowance),
                stdin=stdin,
                stdout=out,
                stderr=err,
                cwd=project,
                env=self._environment(base / "t", allowance),
                start_new_session=True,
            )
        try:
            process.wait(self._limits.timeout_seconds)
        except subprocess.TimeoutExpired:
            return False
        finally:
            _end(process)
        return True


def _end(process: subprocess.Popen[bytes]) -> None:
    """Asked first, so that it ends the commands that it started."""
    process.terminate()
    with suppress(subprocess.TimeoutExpired):
        process.wait(5)
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()
