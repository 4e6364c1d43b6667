"""Finds what can be audited: rule files, skills, agent definitions and hook scripts."""

import os
import shutil
import subprocess
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.features.rules.hook_settings import registered_hooks
from beast_ledger.pipelines.features.rules.loading import agent_names, loaded_files
from beast_ledger.pipelines.features.rules.targets import SCRIPTS, Target, find_heading

_IN_CLAUDE_FOLDER = ("skills/*/SKILL.md", "agents/[!.]*.md", "hooks/[!.]*")  # Not what Finder leaves.


def candidates() -> list[Path]:
    """Those that hold in the working directory, the project's first."""
    loaded = [each for agent in agent_names() for each in loaded_files(agent, Path.cwd())]
    found = [each.path for each in loaded if each.folder]
    for folder in (Path.cwd(), *Path.cwd().parents):
        found += [
            path for pattern in _IN_CLAUDE_FOLDER for path in sorted((folder / ".claude").glob(pattern))
        ]
        if (folder / ".git").exists():
            break
    found += [each.path for each in loaded if not each.folder]
    found += [path for pattern in _IN_CLAUDE_FOLDER for path in sorted(claude_folder().glob(pattern))]
    found += [hook.script for hook in registered_hooks(claude_folder(), Path.cwd())]
    return [
        path
        for path in dict.fromkeys(found)
        if path.is_file() and path.name != "beast_hook.py" and path.suffix in (".md", ".txt", "", *SCRIPTS)
    ]


def read_target(path: Path) -> Target:
    text = _text(path)
    source = _chezmoi_source(path)
    # A template or an encrypted source is not what the agent reads.
    is_literal = source and source.suffix not in (".tmpl", ".age", ".asc")
    is_literal = is_literal and source and not source.name.startswith(("modify_", "symlink_"))
    return Target(path, source or path, _text(source) if source and is_literal else text)


def find_target(name: str, section: str | None = None) -> Target:
    """`name` is a file, a skill's folder, or the name of a candidate."""
    if section is None and "§" in name and not Path(name).exists():
        name, _, section = (part.strip() for part in name.partition("§"))
    path = Path(name).expanduser().absolute()
    files = [each for each in (path, path / "SKILL.md", path / "CLAUDE.md") if each.is_file()] or [
        each
        for each in candidates()
        if name.removeprefix("/") in (each.name, each.parent.name if each.stem == "SKILL" else each.stem)
    ]
    if not files:
        raise LedgerError(f"There is no file, skill, agent or hook called {name}. `beast rules` lists them.")
    target = read_target(files[0].parent.resolve() / files[0].name if ".." in files[0].parts else files[0])
    if section is None:
        return target
    return Target(target.path, target.source, target.text, find_heading(target, section).text)


def _text(path: Path) -> str:
    text = decode(read_bytes(path)).replace("\u00a0", " ")
    if "\0" in text:
        raise LedgerError(f"{path} is not text. Give a Markdown file or a hook's script.")
    return text


def _chezmoi_source(path: Path) -> Path | None:
    if not (chezmoi := shutil.which("chezmoi")):
        return None
    try:
        done = subprocess.run(
            [chezmoi, "source-path", "--", path],
            capture_output=True,
            stdin=subprocess.DEVNULL,
            timeout=10,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    source = Path(os.fsdecode(done.stdout.strip()))
    return source if done.returncode == 0 and source.is_file() else None
