"""Which project a working directory belongs to."""

from __future__ import annotations

_NESTED_WORKTREES = ("/.claude/worktrees/", "/.worktrees/", "/.git/worktrees/")
_DESKTOP_WORKTREES = "/.claude-worktrees/"  # The desktop app's: then the repository's name, then its own.
_PRIVATE = ("/private/tmp/", "/private/var/")  # On macOS, /tmp and /var are links to these.
_CASE_BLIND = ("/Users/", "/Volumes/", "/private/")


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


def spelled(path: str, is_case_blind: bool = True) -> str:
    """The same for each way in which macOS or Windows may spell a path. It opens and ends with a slash."""
    if not path.isascii():  # Finder stores an accent apart from its letter, and a keyboard types one sign.
        import unicodedata

        path = unicodedata.normalize("NFC", path)
    path = "/" + path.replace("\\", "/").strip("/") + "/"
    path = path.removeprefix("/private") if path.startswith(_PRIVATE) else path
    return path.lower() if is_case_blind else path


def within(path: str, root: str) -> str | None:
    """The path from the root, if it lies there. Both are normal. On macOS and Windows, case is ignored."""
    prefix = root.rstrip("/") + "/"
    if f"{path}/".startswith(prefix):
        return path[len(prefix) :]
    is_case_blind = prefix.startswith(_CASE_BLIND) or prefix[1:3] == ":/"
    whole, start = spelled(path, is_case_blind), spelled(root, is_case_blind)
    if not whole.startswith(start) or (path[:1] == "/") != (prefix[0] == "/"):
        return None
    depth = whole.count("/", len(start))
    return "/".join(path.rstrip("/").split("/")[-depth:]) if depth else ""


def is_within(path: str, folders: list[str]) -> bool:
    """A folder is a whole path, or names of folders anywhere along one, in any spelling."""
    return any(
        spelled(path).startswith(spelled(folder))
        if folder.startswith(("/", "\\")) or folder[1:2] == ":"
        else spelled(folder) in spelled(path)
        for folder in folders
    )
