"""Finds the legacy tools' files, in their usual places or under the paths given."""

import os
from collections.abc import Sequence
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.sources.discovery import default_transcript_folder

_USUAL = ("beast-mode", "instructions/beast-mode-constitution.md", "hooks/autohealth-trace.jsonl")
_NOT_SEARCHED = ("projects", "node_modules", "__pycache__")
_SUFFIXES = (".jsonl", ".yaml", ".yml", ".md", ".json", ".log")
_DEEPEST = 4


def usual_folders() -> list[Path]:
    """Both tools ignore `CLAUDE_CONFIG_DIR`, but their user may have moved everything there."""
    return list(dict.fromkeys([default_transcript_folder().parent, Path.home() / ".claude"]))


def find_files(home: Home, paths: Sequence[Path]) -> list[Path]:
    for path in paths:
        if not os.path.exists(path):
            raise LedgerError(f"{path} does not exist. Give beast-mode's folder, or one of its files.")
    roots = [root for path in paths for root in _in_claude_folder(path) or [path]]
    if not paths:
        roots = [root for folder in usual_folders() for root in _in_claude_folder(folder)]
    found = [file for root in roots for file in (_walk(root, home) if root.is_dir() else [root])]
    return list({file.resolve(): file for file in found}.values())


def _in_claude_folder(folder: Path) -> list[Path]:
    """Of a Claude folder, or the home folder above one, only the legacy tools' part is read."""
    for base in (folder, folder / ".claude"):
        found = [base / name for name in _USUAL if os.path.exists(base / name)]
        if found and (base.name == ".claude" or base in usual_folders() or (base / "projects").is_dir()):
            return found
    return []


def _walk(root: Path, home: Home) -> list[Path]:
    files = []
    for folder, children, names in os.walk(root):
        here = Path(folder)
        is_last = len(here.relative_to(root).parts) >= _DEEPEST
        children[:] = sorted(
            name
            for name in children
            if not (is_last or name.startswith(".") or name in _NOT_SEARCHED)
            and (here / name).resolve() != home.main.root.resolve()
        )
        files += [
            here / name for name in sorted(names) if name.lower().endswith(_SUFFIXES) and name[0] != "."
        ]
    return [file for file in files if file.is_file()]
