"""Finds the repository behind a working directory."""

import os
from functools import lru_cache
from pathlib import Path

from beast_ledger.models.projects import fold_worktree


@lru_cache(maxsize=4096)
def project_of(cwd: str) -> str:
    """Fold a worktree into its repository: by its path, or by its `.git` file while that exists."""
    if cwd[1:2] == ":":  # Editors differ on a drive letter's case.
        cwd = cwd[0].upper() + cwd[1:]
    folded = fold_worktree(cwd)
    # A transcript is untrusted, and to look at a network path is to contact its host.
    if not os.path.isabs(cwd) or cwd.startswith(("//", "\\\\")):
        return folded
    try:
        for folder in (Path(cwd), *Path(cwd).parents):
            link = folder / ".git"
            if link.is_dir():
                break
            if link.is_file():
                with link.open(encoding="utf-8") as file:
                    target = file.readline(4096).removeprefix("gitdir:").strip()
                git_dir = Path(os.path.normpath(folder / target))
                if git_dir.parent.name != "worktrees":
                    break  # A submodule.
                common = git_dir.parent.parent
                return str(common.parent if common.name.startswith(".") else common)
    except (OSError, ValueError):
        pass  # The path alone will do.
    return folded
