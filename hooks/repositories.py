"""Finds the repository behind a working directory, for the hooks and the readers alike."""

import os

from beast_ledger.models.projects import fold_worktree

_LONGEST_PATH = 4096


def project_of(cwd: str) -> str:
    """Fold a worktree into its repository: by its `.git` file while that exists, or else by its path."""
    if cwd[1:2] == ":":  # Editors differ on a drive letter's case.
        cwd = cwd[0].upper() + cwd[1:]
    # A transcript is untrusted, and to look at a network path is to contact its host.
    is_local = os.path.isabs(cwd) and not cwd.startswith(("//", "\\\\")) and len(cwd) <= _LONGEST_PATH
    try:
        return (is_local and _main_checkout(cwd)) or fold_worktree(cwd)
    except (OSError, ValueError):
        return fold_worktree(cwd)


def _main_checkout(folder: str) -> str | None:
    """None unless the folder is in a linked worktree."""
    while not os.path.exists(link := os.path.join(folder, ".git")):
        if os.path.dirname(folder) == folder:
            return None
        folder = os.path.dirname(folder)
    if not os.path.isfile(link):
        return None
    with open(link, encoding="utf-8") as file:
        target = file.readline(_LONGEST_PATH).removeprefix("gitdir:").strip()
    common, kind = os.path.split(os.path.dirname(os.path.normpath(os.path.join(folder, target))))
    if kind != "worktrees":
        return None  # A submodule.
    return os.path.dirname(common) if os.path.basename(common).startswith(".") else common
