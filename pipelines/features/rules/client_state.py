"""Claude Code's own folder and state file, and the key under which that file holds a project."""

import os
from pathlib import Path

from beast_ledger.pipelines.sources.discovery import default_transcript_folder


def claude_folder() -> Path:
    return Path(os.path.abspath(default_transcript_folder().parent))


def state_file() -> Path:
    return (claude_folder() if os.environ.get("CLAUDE_CONFIG_DIR") else Path.home()) / ".claude.json"


def checkout_around(folder: Path) -> Path | None:
    return next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)


def project_key(folder: Path) -> Path:
    """The root of the repository, which all its worktrees share. Outside one, the folder itself."""
    is_bare = os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "worktrees")
    if is_bare or not (checkout := checkout_around(folder)):
        return folder
    try:
        own = checkout / (checkout / ".git").read_text(encoding="utf-8").removeprefix("gitdir:").strip()
        common = (own / (own / "commondir").read_text(encoding="utf-8").strip()).resolve()
    except (OSError, ValueError):
        return checkout  # The main checkout, or a submodule.
    return common.parent if common.name == ".git" else common
