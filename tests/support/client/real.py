"""The real client that `make client` installs, in a scratch home, with loopback as its only network."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from tests.support.client.runner import SERVER
from tests.support.places import ROOT

CLIENT = ROOT / ".client" / "node_modules" / ".bin" / "claude"


@cache
def _isolation():
    """The command that gives a process a network of its own, where that is allowed."""
    for flags in ("-n", "-rn") if shutil.which("unshare") else ():
        if subprocess.run(["unshare", flags, "true"], capture_output=True).returncode == 0:
            return ["unshare", flags]
    return None


def require_client(program=CLIENT, target="client"):
    give_up = pytest.fail if os.environ.get("BEAST_TEST_ALL") else pytest.skip
    if not program.exists():
        give_up(f"the real client is not installed: `make {target}` needs npm")
    if not _isolation():
        give_up("the real client is run only in a network namespace, and `unshare` cannot make one here")


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str
    requests: list

    def counts(self, text):
        """How often each request to the model held a text."""
        return [json.dumps(body).count(json.dumps(text)[1:-1]) for body in self.requests]

    def reached_model(self, text):
        return any(self.counts(text))

    def result_of(self, tool):
        """What a tool gave the model. Results of parallel calls come back in any order."""
        blocks = [
            block
            for message in self.requests[-1]["messages"]
            for block in message["content"]
            if isinstance(block, dict)
        ]
        (call_id,) = (block["id"] for block in blocks if block.get("name") == tool)
        (result,) = (block["content"] for block in blocks if block.get("tool_use_id") == call_id)
        return json.dumps(result)


def run_client(project, prompt, script, *args, env=None, awaited=(), command=None, code=0):
    """Run one turn under `claude -p` or, given texts to await on its screen, in a terminal."""
    config = Path(os.environ["CLAUDE_CONFIG_DIR"])
    variables = {
        "PATH": os.defpath,
        "HOME": os.environ["HOME"],
        "TMPDIR": os.environ["HOME"],
        "CLAUDE_CONFIG_DIR": str(config),
        "ANTHROPIC_API_KEY": "dummy",
        "ANTHROPIC_BASE_URL": SERVER,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "TERM": "xterm-256color",
        "TZ": "UTC",
    }
    if awaited:
        state = {
            "hasCompletedOnboarding": True,
            "customApiKeyResponses": {"approved": ["dummy"]},
            "projects": {str(project): {"hasTrustDialogAccepted": True}},
        }
        (config / ".claude.json").write_text(json.dumps(state))
        script = [{"when": "<session>", "content": "A title", "repeat": True}, *script]
    plan = {
        "client": str(CLIENT),
        "cwd": str(project),
        "prompt": prompt,
        "script": script,
        "args": [
            "--permission-mode",
            "default",
            "--allowedTools",
            "Bash,Read,Edit,Write,Agent,mcp__beast-ledger",
            *args,
        ],
        "env": variables | (env or {}),
        "awaited": awaited,
        "command": command,  # To run instead of the client, with the same server and variables.
    }
    return run_plan(plan, code)


def run_plan(plan, code=0):
    runner = [*_isolation(), sys.executable, "-m", "tests.support.client.runner"]
    done = subprocess.run(
        runner, input=json.dumps(plan), capture_output=True, text=True, cwd=ROOT, timeout=240
    )
    assert done.returncode == 0, done.stderr
    run = Run(**json.loads(done.stdout))
    assert code in (None, run.code), run.stdout[-3000:] + run.stderr
    return run
