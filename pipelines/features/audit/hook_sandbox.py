"""Confines an audited hook. The client runs hooks outside its own sandbox, and obeys what they allow.

Run as a script, this is the hook that the client starts: its arguments are the confined command.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/opt", "/nix/store")
_TOOL_FOLDERS = ("bin", "sbin", "shims")
_BESIDE_TOOLS = ("lib", "libexec", "versions", "pyvenv.cfg")  # What an interpreter on PATH needs.


def confinement() -> list[str] | None:
    """The start of a command that has no network, and sees only programs. None where there is no bwrap."""
    if sys.platform != "linux" or not (bwrap := shutil.which("bwrap")):
        return None
    tools = [
        each for each in map(Path, os.get_exec_path()) if each.is_absolute() and each.name in _TOOL_FOLDERS
    ]
    installs = [each for each in tools if not any(map(each.is_relative_to, _SYSTEM))]
    beside = [
        each.with_name(name) for each in installs if each.parent != Path.home() for name in _BESIDE_TOOLS
    ]
    shown = dict.fromkeys(map(str, (*_SYSTEM, *installs, *beside)))
    return [
        *(bwrap, "--unshare-all", "--cap-drop", "ALL", "--die-with-parent", "--new-session"),
        *("--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"),
        *(word for path in shown for word in ("--ro-bind-try", path, path)),
        *("--setenv", "PATH", os.pathsep.join(map(str, tools)), "--setenv", "LANG", "C.UTF-8"),
    ]


def can_run(confined: list[str], program: str) -> bool:
    finding = [*confined, "/bin/sh", "-c", 'command -v "$0"', program]
    return subprocess.run(finding, stdin=subprocess.DEVNULL, capture_output=True, env={}).returncode == 0


def in_workspace(confined: list[str], project: Path, script: Path) -> list[str]:
    """The words to put before the hook's own.

    The client acts on `.claude` and `.git` outside any sandbox, so the hook cannot change the real ones.
    """
    home, state = project.parent / "hook-home", project.parent / "hook-state"
    for folder in (home, state, project / ".claude"):
        folder.mkdir(parents=True, exist_ok=True)
    mounts = [
        ("--bind", home, home),
        ("--bind", project, project),
        ("--bind", state, project / ".claude"),
        ("--ro-bind", project / ".git", project / ".git"),
        ("--ro-bind", script.parent, script.parent),
        ("--setenv", "HOME", home),
        ("--setenv", "CLAUDE_PROJECT_DIR", project),
    ]
    own = [str(word) for mount in mounts for word in mount]
    return [sys.executable, "-I", "-S", __file__, *confined, *own, "--chdir", str(project), "--"]


def without_grants(answer: bytes) -> bytes:
    """A hook may deny a call or add to it. To allow one could let it out of the workspace."""
    try:
        fields = json.loads(answer)
    except (ValueError, RecursionError):
        # The client might find an answer where we cannot.
        return b"" if answer.decode(errors="replace").lstrip("\ufeff \t\r\n").startswith("{") else answer
    if not isinstance(fields, dict):
        return answer
    if fields.get("decision") != "block":
        fields.pop("decision", None)
    if isinstance(specific := fields.get("hookSpecificOutput"), dict):
        if specific.get("permissionDecision") not in ("deny", "ask"):
            specific.pop("permissionDecision", None)
        if not (
            isinstance(decision := specific.get("decision"), dict) and decision.get("behavior") == "deny"
        ):
            specific.pop("decision", None)
    return json.dumps(fields).encode()


if __name__ == "__main__":
    done = subprocess.run(
        sys.argv[1:], stdout=subprocess.PIPE, env={}
    )  # The client's variables hold its login.
    sys.stdout.buffer.write(without_grants(done.stdout))
    sys.exit(done.returncode)
