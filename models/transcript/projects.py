"""Which project a working directory belongs to."""

from __future__ import annotations

_NESTED_WORKTREES = ("/.claude/worktrees/", "/.worktrees/", "/.git/worktrees/")
_DESKTOP_WORKTREES = "/.claude-worktrees/"  # The desktop app's: then the repository's name, then its own.


def fold_worktree(cwd: str) -> str:
    """Return the repository that a worktree's path names, or the path itself."""
    path = cwd.replace("\\", "/")
    if starts := [path.index(folder) for folder in _NESTED_WORKTREES if folder in path]:
        return cwd[: min(starts)] or cwd
    before, marker, after = path.partition(_DESKTOP_WORKTREES)
    return cwd[: len(before + marker + after.partition("/")[0])]


def short_names(projects: list[str]) -> dict[str, str]:
    """Name each project by as few trailing folders as tell it from the others."""
    parts = {
        project: [part for part in project.replace("\\", "/").split("/") if part] for project in projects
    }
    names: dict[str, str] = {}
    for length in range(1, 5):
        holders: dict[str, list[str]] = {}
        for project in parts.keys() - names.keys():
            holders.setdefault("/".join(parts[project][-length:]), []).append(project)
        names |= {held[0]: name for name, held in holders.items() if name and len(held) == 1}
    return {project: names.get(project, project) for project in projects}


def is_within(path: str, folders: list[str]) -> bool:
    """A folder is a whole path, or names of folders anywhere along one, in any case."""

    def slashed(text: str) -> str:
        return "/" + text.replace("\\", "/").strip("/").lower() + "/"

    return any(
        slashed(path).startswith(slashed(folder))
        if folder.startswith(("/", "\\")) or folder[1:2] == ":"
        else slashed(folder) in slashed(path)
        for folder in folders
    )
