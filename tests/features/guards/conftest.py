import subprocess

import pytest

from tests.support.commands import beast
from tests.support.hooks import sent_call


class Project:
    """A git repository on `main`, with the installed hooks firing in it."""

    def __init__(self, hooks, folder):
        self.hooks, self.folder = hooks, folder
        self.git("init", "-b", "main")

    def git(self, *words):
        identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com"]
        subprocess.run(["git", *identity, *words], cwd=self.folder, check=True, capture_output=True)

    def add(self, rule, *options):
        return beast("guard", "add", rule, *options, "--yes").stdout

    def check(self, check, action="deny", *options):
        return self.add("A rule.", "--check", check, "--action", action, *options)

    def answer(self, use, **fields):
        """What PreToolUse does about a call: deny, ask, tell or nothing."""
        common = {"hook_event_name": "PreToolUse", "session_id": "live", "prompt_id": self.hooks.prompt_id}
        output = self.hooks.send(common | {"cwd": str(self.folder)} | sent_call(use) | fields)
        return output and output["hookSpecificOutput"].get("permissionDecision", "tell")

    def play(self, *uses, prompt="Fix it."):
        self.hooks.prompt(prompt, cwd=str(self.folder))
        return [self.hooks.batch(use, cwd=str(self.folder)) for use in uses]

    def stop(self, reply="That is all.", **fields):
        return self.hooks.stop(reply, cwd=str(self.folder), **fields)


@pytest.fixture
def project(hooks, tmp_path, monkeypatch):
    (folder := tmp_path / "home" / "shop").mkdir()
    monkeypatch.chdir(folder)
    return Project(hooks, folder)
