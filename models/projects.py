"""Which project a working directory belongs to."""

import re

# Worktrees kept inside their repository, and the desktop app's `~/.claude-worktrees/<repository>/<name>`.
_NESTED_WORKTREE = re.compile(r"[/\\](?:\.claude[/\\]worktrees|\.worktrees|\.git[/\\]worktrees)[/\\]")
_DESKTOP_WORKTREE = re.compile(r"[/\\]\.claude-worktrees[/\\][^/\\]+")


def fold_worktree(cwd: str) -> str:
    """Return the repository that a worktree's path names, or the path itself."""
    if nested := _NESTED_WORKTREE.search(cwd):
        return cwd[: nested.start()] or cwd
    if desktop := _DESKTOP_WORKTREE.search(cwd):
        return cwd[: desktop.end()]
    return cwd


def short_names(projects: list[str]) -> dict[str, str]:
    """Name each project by as few trailing folders as tell it from the others."""
    parts = {project: [part for part in re.split(r"[/\\]", project) if part] for project in projects}
    names: dict[str, str] = {}
    for length in range(1, 5):
        holders: dict[str, list[str]] = {}
        for project in parts.keys() - names.keys():
            holders.setdefault("/".join(parts[project][-length:]), []).append(project)
        names |= {held[0]: name for name, held in holders.items() if name and len(held) == 1}
    return {project: names.get(project, project) for project in projects}
