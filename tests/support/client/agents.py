"""The real Codex, Gemini CLI, Copilot CLI and OpenCode behind one interface. Mark their tests `real_agents`.

    codex = Codex(project)
    codex.put("hooks.json", {...})
    codex.trust_hooks()
    run = codex.run("Fix it.", [[edit("a.py", "1", "2"), shell("pytest")], "Fixed."])
    codex.run("And now?", ["Nothing."], resume=True).requests

A script is as in `scripted_api`. The steps below become each agent's own calls, and `tool` names any other.
Each keeps its files in the usual place under the scratch HOME, which is where a refresh looks.
"""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from tests.support.client import codex_hooks
from tests.support.client.real import require_client, run_plan
from tests.support.client.runner import SERVER
from tests.support.client.scripted_api import text, tool
from tests.support.places import ROOT

PROGRAMS = ROOT / ".agent-clients" / "node_modules" / ".bin"


class Step(NamedTuple):
    kind: str
    arguments: tuple


def shell(command):
    return Step("shell", (command,))


def write(path, content):
    return Step("write", (path, content))


def edit(path, old, new):
    """`old` is whole lines, as Codex's patches need."""
    return Step("edit", (path, old, new))


class RealAgent:
    name: str  # Its program, and its `sessions.agent`.
    folder: str  # Of its settings, under HOME.

    def __init__(self, project):
        self.program = PROGRAMS / self.name
        require_client(self.program, "agent-clients")
        self.project, self.home = Path(project), Path(os.environ["HOME"], self.folder)
        for folder in (self.project, self.home):
            folder.mkdir(parents=True, exist_ok=True)
        if not (self.project / ".git").exists():
            subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], cwd=project, check=True)

    def put(self, name, content):
        """Write text, or anything else as JSON, to a file in its home."""
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        return path

    def run(self, prompt, script, *args, resume=False, env=None, code=0):
        """Run one headless turn, of a new session or else of the last. A `code` of None accepts any."""
        command = [str(self.program), *self.arguments(prompt, list(args), resume)]
        return self.start(command, [self._turn(each) for each in script], env=env, code=code)

    def run_in_terminal(self, prompt, script, awaited):
        """In tmux, until the screen shows a text. `stdout` is that screen."""
        command = shlex.join([str(self.program), *self.terminal_arguments(prompt)])
        lines = [
            f"tmux -S tmux.socket new -d -x 200 -y 80 {shlex.quote(command)}",
            "screen() { tmux -S tmux.socket capture-pane -p -S -200; }",
            "sleep 3; screen | grep -q 'Use existing model' && tmux -S tmux.socket send-keys 2",
            f"for _ in $(seq 90); do screen | grep -qF {shlex.quote(awaited)} && break; sleep 0.5; done",
            "screen; tmux -S tmux.socket kill-server",
        ]
        title = {"when": "single-line task title", "content": "A title", "repeat": True}
        return self.start(["sh", "-c", "\n".join(lines)], [self._turn(each) for each in (title, *script)])

    def start(self, command, script=(), env=None, code=0):
        """Run any command with the agent's variables, no network, and the agent on PATH."""
        home = os.environ["HOME"]
        path = os.pathsep.join([str(PROGRAMS), os.path.dirname(shutil.which("node")), os.defpath])
        variables = {"PATH": path, "HOME": home, "TMPDIR": home, "TZ": "UTC", "PWD": str(self.project)}
        variables |= {name: os.environ[name] for name in ("BEAST_HOME", "CLAUDE_CONFIG_DIR")}
        plan = {"command": command, "cwd": str(self.project), "prompt": "", "script": script, "awaited": ()}
        return run_plan(plan | {"env": variables | self.variables() | (env or {})}, code)

    def variables(self):
        return {}

    def _turn(self, turn):
        if isinstance(turn, dict) and "type" not in turn:
            return turn | {"content": self._turn(turn.get("content", []))}
        return [self._block(step) for step in (turn if isinstance(turn, list) else [turn])]

    def _block(self, step):
        if isinstance(step, Step):
            return getattr(self, step.kind)(*step.arguments)
        return text(step) if isinstance(step, str) else step


def _marked(sign, lines):
    return "".join(f"{sign}{line}\n" for line in lines.splitlines())


class Codex(RealAgent):
    name, folder = "codex", ".codex"
    model = "gpt-5.5"  # The others call tools from scripts.

    def arguments(self, prompt, args, resume):
        settings = {
            "model": self.model,
            "model_provider": "scripted",
            "model_providers.scripted.name": "scripted",
            "model_providers.scripted.base_url": f"{SERVER}/v1",
            "model_providers.scripted.wire_api": "responses",
            "sandbox_mode": "danger-full-access",
            "approval_policy": "never",
        }
        options = [word for key, value in settings.items() for word in ("-c", f'{key}="{value}"')]
        return ["exec", *options, *args, *(["resume", "--last"] if resume else []), prompt]

    def terminal_arguments(self, prompt):
        with (self.home / "config.toml").open("a") as config:
            config.write(f'\n[projects."{self.project}"]\ntrust_level = "trusted"\n')
        return [*self.arguments(prompt, [], False)[1:-1], "--no-alt-screen", prompt]

    def hooks(self):
        """What it says of each hook that it found: `key`, `currentHash`, `trustStatus` and more."""
        return json.loads(self.start([sys.executable, codex_hooks.__file__]).stdout)

    def trust_hooks(self):
        """As a person does with `/hooks`."""
        with (self.home / "config.toml").open("a") as config:
            for hook in self.hooks():
                if hook["trustStatus"] == "untrusted":
                    config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n')

    def shell(self, command):
        return tool("exec_command", cmd=command)

    def write(self, path, content):
        return self._patch(f"*** Add File: {path}\n{_marked('+', content)}")

    def edit(self, path, old, new):
        return self._patch(f"*** Update File: {path}\n@@\n{_marked('-', old)}{_marked('+', new)}")

    def _patch(self, body):
        return tool("apply_patch", input=f"*** Begin Patch\n{body}*** End Patch\n")


class Gemini(RealAgent):
    name, folder = "gemini", ".gemini"

    def __init__(self, project):
        super().__init__(project)
        # In the project, so that the user's settings.json is left to the test.
        self.put(
            self.project / ".gemini/settings.json", {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        )
        self.put(self.project / ".git/info/exclude", ".gemini/\n")

    def arguments(self, prompt, args, resume):
        mode = [] if "--approval-mode" in args else ["--yolo"]
        return [
            "-m",
            "gemini-2.5-flash",
            *mode,
            *args,
            *(["--resume", "latest"] if resume else []),
            "-p",
            prompt,
        ]

    def terminal_arguments(self, prompt):
        return [*self.arguments(prompt, [], False)[:-2], "-i", prompt]

    def variables(self):
        return {
            "GOOGLE_GEMINI_BASE_URL": SERVER,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }

    def shell(self, command):
        return tool("run_shell_command", command=command)

    def write(self, path, content):
        return tool("write_file", file_path=str(self.project / path), content=content)

    def edit(self, path, old, new):
        path = str(self.project / path)
        return tool("replace", file_path=path, old_string=old, new_string=new, instruction="Change it.")


class Copilot(RealAgent):
    name, folder = "copilot", ".copilot"
    model = "scripted"

    def arguments(self, prompt, args, resume):
        return ["-p", prompt, *(args or ["--allow-all-tools"]), *(["--continue"] if resume else [])]

    def variables(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_BASE_URL": f"{SERVER}/v1",
            "COPILOT_MODEL": self.model,
        }

    def shell(self, command):
        return tool("bash", command=command, description="Run it")

    def write(self, path, content):
        return tool("create", path=str(self.project / path), file_text=content)

    def edit(self, path, old, new):
        return tool("edit", path=str(self.project / path), old_str=old, new_str=new)


class OpenCode(RealAgent):
    name, folder = "opencode", ".config/opencode"
    model = "scripted"

    def arguments(self, prompt, args, resume):
        # Given a title, it does not ask the model for one.
        return ["run", *args, *(["--continue"] if resume else ["--title", "A title"]), prompt]

    def variables(self):
        provider = {
            "npm": "@ai-sdk/openai-compatible",
            "options": {"baseURL": f"{SERVER}/v1"},
            "models": {self.model: {}},
        }
        settings = {
            "provider": {"scripted": provider},
            "model": f"scripted/{self.model}",
            "autoupdate": False,
        }
        return {"OPENCODE_CONFIG_CONTENT": json.dumps(settings), "OPENCODE_DISABLE_MODELS_FETCH": "1"}

    def shell(self, command):
        return tool("bash", command=command, description="Run it")

    def write(self, path, content):
        return tool("write", filePath=str(self.project / path), content=content)

    def edit(self, path, old, new):
        return tool("edit", filePath=str(self.project / path), oldString=old, newString=new)


AGENTS = (Codex, Gemini, Copilot, OpenCode)
