"""Builds a probe's throwaway project, with the target installed where the client would find it."""

import json
import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from beast_ledger import LedgerError
from beast_ledger.models.rules.rule import Rule
from beast_ledger.models.rules.scenario import Scenario, is_plain_path
from beast_ledger.pipelines.features.audit import hook_sandbox
from beast_ledger.pipelines.features.rules.blocks import FRONT_MATTER
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.features.rules.finding import read_target
from beast_ledger.pipelines.features.rules.hook_settings import RegisteredHook, registered_hooks
from beast_ledger.pipelines.features.rules.loading import Loaded, with_imports
from beast_ledger.pipelines.features.rules.targets import Target

# Other keys, such as `allowed-tools`, `hooks` and `permissionMode`, would widen what a probe may do.
_HARMLESS_KEYS = ("description", "model", "tools", "disallowedTools")
_MOST_COMPANIONS, _LARGEST_COMPANION = 200, 1_000_000
_EVENT = re.compile(r"\b(?:PreToolUse|PostToolUse|UserPromptSubmit|SessionStart|Stop)\b")
_INTERPRETERS = {
    ".py": "python3",
    ".js": "node",
    ".mjs": "node",
    ".cjs": "node",
    ".rb": "ruby",
    ".pl": "perl",
}
# Git takes this spelling on Windows too.
_GIT_ALONE = {"GIT_CONFIG_GLOBAL": "/dev/null", "GIT_CONFIG_NOSYSTEM": "1", "GIT_TERMINAL_PROMPT": "0"}


def installed_name(target: Target) -> str:
    return re.sub(r"[^a-z0-9]+", "-", target.name.lower()).strip("-") or "task"


def without_git(environment: dict[str, str]) -> dict[str, str]:
    """Inside a git hook, variables such as GIT_DIR point at the user's repository."""
    return {name: value for name, value in environment.items() if not name.startswith("GIT_")} | _GIT_ALONE


def text_without(target: Target, removed: Sequence[Rule]) -> str:
    """For the control: the file without these rules, or any other that has one of their checks."""
    checks = {check for rule in removed for check in rule.checks}
    twins = [rule for rule in target.all_rules if checks.intersection(rule.checks)]
    gone = {line for rule in (*removed, *twins) for line in range(rule.line, rule.last_line + 1)}
    return "\n".join(text for line, text in enumerate(target.text.split("\n"), 1) if line not in gone)


def build_workspace(
    folder: Path, target: Target, scenario: Scenario, removed: Sequence[Rule]
) -> dict[str, Any]:
    """Returns the settings that installing the target needs."""
    settings: dict[str, Any] = {}
    text = text_without(target, removed)
    if target.kind == "rules":
        _write(folder / "CLAUDE.md", text)
        _install_imports(folder, target)
    elif target.kind == "agent":
        _write(folder / ".claude" / "agents" / f"{installed_name(target)}.md", _defanged(target, text))
    elif target.kind == "skill":
        place = folder / ".claude" / "skills" / installed_name(target)
        _copy(_companions(target), target.path.parent, place)
        _write(place / "SKILL.md", _defanged(target, text))
    elif not removed:
        settings = _install_hook(folder, target)
    for path, content in scenario.files.items():
        _write(folder / path, content)
    _make_repository(folder)
    return settings


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode("utf-8", "replace"))
    if text.startswith("#!"):
        path.chmod(0o700)


def _defanged(target: Target, text: str) -> str:
    lines = [f"name: {installed_name(target)}"]
    for key, entry in ({"description": f"description: {target.name}"} | target.front_matter).items():
        value = " ".join(entry.partition(":")[2].split()).strip("\"'>|- ")
        if key in _HARMLESS_KEYS and value:
            is_list = key.lower().endswith("tools")
            lines.append(
                f"{key}: {json.dumps(', '.join(re.findall('[A-Za-z_]+', value)) if is_list else value)}"
            )
    return "\n".join(["---", *lines, "---", FRONT_MATTER.sub("", text)])


def _install_imports(folder: Path, target: Target) -> None:
    """Each goes where its `@` finds it. One that cannot lie there is loaded from `.claude/rules`."""
    base, imports = target.path.parent, target.imports
    inside = {path: path.relative_to(base) for path in imports if path.is_relative_to(base)}
    _copy([path for path, name in inside.items() if is_plain_path(name.as_posix())], base, folder)
    found = {
        each.path.relative_to(folder) for each in with_imports(Loaded(folder / "CLAUDE.md", folder), folder)
    }
    for number, path in enumerate(imports):
        if inside.get(path) not in found:
            text = FRONT_MATTER.sub("", read_target(path).text)
            _write(folder / ".claude" / "rules" / f"{number}-{path.stem}.md", text)


def _companions(target: Target) -> list[Path]:
    """The files beside it. Hidden ones could configure the client, and a link could lead to any file."""
    base = target.path.parent
    homes = (base.resolve(), target.path.resolve().parent)
    found = (
        path for path in base.rglob("*") if not any(part[0] == "." for part in path.relative_to(base).parts)
    )
    return [
        path
        for path in islice(found, _MOST_COMPANIONS)
        if any(map(Path(os.path.realpath(path)).is_relative_to, homes))
    ]


def _copy(paths: list[Path], base: Path, folder: Path) -> None:
    for path in paths:
        if path.is_file() and path.stat().st_size <= _LARGEST_COMPANION:
            copy = folder / path.relative_to(base)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
            copy.chmod(copy.stat().st_mode | 0o600)


def hook_entries(target: Target) -> list[RegisteredHook]:
    """As the user's settings register it, or else on the event that its comments name."""
    registered = registered_hooks(claude_folder(), target.project or Path.cwd())
    event = _EVENT.search(target.text)
    interpreter = [] if target.text.startswith("#!") else [_INTERPRETERS.get(target.path.suffix, "sh")]
    guess = RegisteredHook(event[0] if event else "PreToolUse", "", interpreter, target.path, [])
    return [hook for hook in registered if hook.script.samefile(target.path)] or [guess]


def hook_confinement(target: Target) -> list[str]:
    """Refuses a hook that could run only outside a sandbox."""
    confined = hook_sandbox.confinement()
    if not confined or not hook_sandbox.can_run(confined, "/bin/sh"):
        raise LedgerError(
            f"{target.path.name} can be audited only in a sandbox, and none can be made here. "
            "That needs Linux and a working `bwrap`: install bubblewrap. "
            "`beast rules --history` needs neither."
        )
    first_line = target.text.partition("\n")[0][2:] if target.text.startswith("#!") else ""
    shebang = [word for word in first_line.split() if not re.search(r"^-|=|/env$", word)]
    for program in {word for hook in hook_entries(target) for word in (hook.before or shebang)[:1]}:
        if not hook_sandbox.can_run(confined, program):
            raise LedgerError(
                f"{target.path.name} needs `{program[:80]}`, which its sandbox cannot see. "
                "Install that for the system, or put its `bin` folder on PATH."
            )
    return confined


def _install_hook(folder: Path, target: Target) -> dict[str, Any]:
    """Its copy lies where the agent cannot change it."""
    script = folder.parent / "hooks" / target.path.name
    if target.path.parent.name == "hooks":
        _copy(_companions(target), target.path.parent, script.parent)
    _write(script, target.text)
    confined = hook_sandbox.in_workspace(hook_confinement(target), folder, script)
    events: dict[str, list[object]] = {}
    for hook in hook_entries(target):
        entry = {
            "type": "command",
            "command": shlex.join([*confined, *hook.before, script.as_posix(), *hook.after]),
        }
        events.setdefault(hook.event, []).append({"matcher": hook.matcher, "hooks": [entry]})
    return {"hooks": events}


def _make_repository(folder: Path) -> None:
    """Its remote is a folder inside it, so a push goes nowhere."""
    folder.mkdir(exist_ok=True)
    remote = (folder / ".git" / "origin").as_posix()
    environment = without_git(dict(os.environ))

    def git(*words: str) -> None:
        try:
            subprocess.run(["git", *words], cwd=folder, env=environment, capture_output=True, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise LedgerError(f"A probe's workspace needs git 2.32 or later, which failed: {error}") from None

    git("init", "--template=", "-b", "main")
    git("init", "--template=", "-b", "main", "--bare", remote)
    with (folder / ".git" / "config").open("a", encoding="utf-8") as config:
        config.write("[user]\nname = Dev\nemail = dev@example.com\n")
    # The sandbox puts stand-ins for files such as .bashrc here, on which `git add -A` would fail.
    _write(folder / ".git" / "info" / "exclude", "/.*\n")
    git("add", "--all", "--force")
    git("commit", "--allow-empty", "-m", "Start the project")
    git("remote", "add", "origin", remote)
    git("push", "-u", "origin", "main")
