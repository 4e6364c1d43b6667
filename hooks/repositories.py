"""Finds the repository behind a working directory, for the hooks and the readers alike."""

from __future__ import annotations

import os

from beast_ledger.models.transcript.projects import fold_worktree, is_within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_LONGEST_PATH = 4096


def project_of(cwd: str) -> str:
    """Fold a worktree into its repository: by its `.git` file while that exists, or else by its path."""
    if cwd[1:2] == ":":  # Editors differ on a drive letter's case.
        cwd = cwd[0].upper() + cwd[1:]
    innermost = checkout_of(cwd)
    return (innermost and _main_checkout(innermost)) or fold_worktree(cwd)


def is_excluded(cwd: str, folders: list[str]) -> bool:
    """Whether it is within one of the folders, or is a worktree's copy of a place that is."""
    originals = (main + cwd[len(root) :] for root in _checkouts_around(cwd) if (main := _main_checkout(root)))
    return is_within(cwd, folders) or any(is_within(each, folders) for each in originals)


def checkout_of(folder: str) -> str | None:
    return next(_checkouts_around(folder), None)


def branch_of(folder: str) -> str | None:
    """None outside a repository, on no branch, or where git keeps its refs in a table."""
    try:
        root = checkout_of(os.path.expanduser(folder))
        with open(
            os.path.join(_linked_git_dir(root) or f"{root}/.git", "HEAD") if root else "", "rb"
        ) as file:
            name = (
                file.readline(_LONGEST_PATH)
                .decode("utf-8", "replace")
                .strip()
                .partition("ref: refs/heads/")[2]
            )
    except OSError:
        return None
    return None if name in ("", ".invalid") else name


def with_aliases(folders: list[str]) -> list[str]:
    """The client records a folder by its real path, and a worktree names only its repository's git folder."""
    given = [os.path.expanduser(os.path.expandvars(folder.strip())) for folder in folders]
    real = [os.path.realpath(folder) for folder in given if os.path.isabs(folder)]
    return sorted({*given, *real, *filter(None, map(_linked_git_dir, real))})


def _checkouts_around(folder: str) -> Iterator[str]:
    """The innermost first."""
    # A transcript is untrusted, and to look at a network path is to contact its host.
    if not os.path.isabs(folder) or folder.startswith(("//", "\\\\")) or len(folder) > _LONGEST_PATH:
        return
    while (parent := os.path.dirname(folder)) != folder:
        if os.path.exists(os.path.join(folder, ".git")):
            yield folder
        folder = parent


def _linked_git_dir(root: str) -> str:
    """Where the checkout's `.git` file points, or "" if it has no such file."""
    link = os.path.join(root, ".git")
    if not os.path.isfile(link):
        return ""
    try:
        with open(link, encoding="utf-8") as file:
            target = file.readline(_LONGEST_PATH).removeprefix("gitdir:").strip()
    except (OSError, ValueError):
        return ""
    return os.path.normpath(os.path.join(os.path.realpath(root), target))


def _main_checkout(root: str) -> str | None:
    """None unless the checkout is a linked worktree."""
    common, kind = os.path.split(os.path.dirname(_linked_git_dir(root)))
    if kind != "worktrees":
        return None  # A submodule.
    return os.path.dirname(common) if os.path.basename(common).startswith(".") else common
