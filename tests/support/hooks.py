"""Installed hooks, run as the client runs them: the command in the settings, through a shell."""

import json
import os
import subprocess
from datetime import UTC, datetime, timedelta
from itertools import count

from beast_ledger.integration import installer
from beast_ledger.integration.scopes import find_scope
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from tests.support.transcripts import checked_fix, save, session, unchecked_fix

NO_BACKGROUND = "background: {enabled: false}\n"
_numbers = count(1)


def recent_history(
    folder, sessions=((2, 3), (2, 3)), cwd="/home/dev/app", claim="Fixed. All tests pass.", seed=0
):
    """Sessions of yesterday, each with so many unsupported and supported claims."""
    for number, (leaks, passes) in enumerate(sessions, seed):
        transcript = session(number, datetime.now(UTC) - timedelta(1), cwd=cwd)
        for _ in range(passes):
            checked_fix(transcript)
        for _ in range(leaks):
            unchecked_fix(transcript, claim)
        save(folder, transcript)


class Hooks:
    def __init__(self, ledger, pattern_cache, **wishes):
        """Installs without the backfill, which takes a Dagster run."""
        self.ledger, self.home, self.scope = ledger, ledger.home, find_scope("user")
        self.prompt_id = "prompt-0"
        installer.prepare_home(self.home)
        (self.home.root / "patterns.cache").write_bytes(pattern_cache)
        planned = installer.plan_install(self.home, self.scope, installer.Wishes(**wishes))
        installer.apply_install(self.home, self.scope, planned)
        self.configure()

    def configure(self, text=""):
        self.ledger.configure(NO_BACKGROUND + text)
        publish_snapshot(self.home)

    def without_background_work(self):
        """A hook would have a stale or lost snapshot made again within a second."""
        text = self.home.launcher.read_text()
        self.home.launcher.write_text(text.replace("main(os", "'background' in sys.argv or main(os"))

    def refresh(self):
        self.ledger.refresh()
        publish_snapshot(self.home)

    def command(self, event="Stop"):
        groups = json.loads(self.scope.settings.read_text())["hooks"].get(event)
        return groups and groups[-1]["hooks"][0]["command"]

    def send(self, payload, env=None):
        """Return the hook's output, or None if it said nothing."""
        command = self.command(payload["hook_event_name"])
        if not command:
            return None
        variables = {"PATH": os.defpath, "CLAUDE_CODE_ENTRYPOINT": "cli", **(env or {})}
        done = subprocess.run(
            command, shell=True, input=json.dumps(payload).encode(), capture_output=True, env=variables
        )
        assert (done.returncode, done.stderr) == (0, b"")
        return json.loads(done.stdout) if done.stdout else None

    def fire(self, event, env=None, **fields):
        """Return what the agent would be told, or ""."""
        common = {"session_id": "live", "prompt_id": self.prompt_id, "cwd": "/home/dev/app"}
        output = self.send({"hook_event_name": event, **common, **fields}, env)
        if output is None:
            return ""
        own = output["hookSpecificOutput"]
        assert own["hookEventName"] == event
        assert event == "SessionStart" or "\n" not in output["systemMessage"]
        return own.get("additionalContext") or own["permissionDecisionReason"]

    def prompt(self, text="Fix it.", **fields):
        self.prompt_id = f"prompt-{next(_numbers)}"
        return self.fire("UserPromptSubmit", prompt=text, **fields)

    def batch(self, *uses, **fields):
        calls = list(map(sent_call, uses))
        for call in calls:
            if call["tool_response"].startswith("Exit code "):  # The client reports a failed command first.
                self.fire("PostToolUseFailure", tool_use_id=call["tool_use_id"], **fields)
        return self.fire("PostToolBatch", tool_calls=calls, **fields)

    def stop(self, reply, **fields):
        return self.fire("Stop", last_assistant_message=reply, **fields)

    def rows(self, session_id="live"):
        return [
            json.loads(line)
            for line in (self.home.raw_hooks / f"{session_id}.jsonl").read_bytes().splitlines()
        ]

    def faults(self):
        path = self.home.root / "raw" / "faults.jsonl"
        return [json.loads(line)["fault"] for line in path.read_text().splitlines()] if path.exists() else []


def sent_call(use):
    call_id = f"toolu_{next(_numbers)}"
    return {
        "tool_name": use.tool,
        "tool_input": use.arguments,
        "tool_use_id": call_id,
        "tool_response": use.result,
    }
