"""Which rule files each agent loads in a folder. Tests hold this to the real clients."""

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

from beast_ledger import LedgerError
from beast_ledger.models.text.saved_text import decode
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.rules.client_state import (
    checkout_around,
    claude_folder,
    project_key,
    state_file,
)
from beast_ledger.pipelines.features.rules.hook_settings import read_settings, settings_files
from beast_ledger.pipelines.sources.agents import CLAUDE_CODE, CLAUDE_RULE_FILES, Agent, other_agents

CLAUDE_FALLBACKS = ("AGENTS.md", ".claude/AGENTS.md")  # Loaded only where none of its own files is.
_LOCAL = "CLAUDE.local.md"
_DEEPEST_IMPORT = 4
_IMPORT = re.compile(r"(?<!\S)@((?:\\ |[^\s\\#])+)")
_COMMENT = re.compile(r"(?s)<!--.*?-->")


class Loaded(NamedTuple):
    path: Path
    folder: Path | None  # The one that it governs, or None for the user's own.
    imported_at: tuple[tuple[Path, int], ...] = ()  # Each file and line on the way to it.
    rivals: tuple[Path, ...] = ()  # Files that would be loaded in its place, if they were there.


def agent_names() -> list[str]:
    return [CLAUDE_CODE, *other_agents()]


def loaded_files(agent: str, cwd: Path | None) -> list[Loaded]:
    """For a session started in `cwd`, the nearest first. With no `cwd`, the user's own alone."""
    found: dict[str, Loaded] = {}
    for each in _by_claude(cwd) if agent == CLAUDE_CODE else _by_other(other_agents()[agent], cwd):
        found.setdefault(os.path.realpath(each.path), each)
    return list(found.values())


def loaded_as(path: Path, agent: str, cwd: Path | None) -> Loaded | None:
    real = os.path.realpath(path)
    return next((each for each in loaded_files(agent, cwd) if os.path.realpath(each.path) == real), None)


def _by_claude(cwd: Path | None) -> Iterator[Loaded]:
    own, folders = claude_folder(), (cwd, *cwd.parents) if cwd else ()
    users = [Loaded(path, None) for path in (own / "CLAUDE.md", *_rules_in(own))]
    excluded = [read_settings(path).get("claudeMdExcludes") for path in settings_files(own, cwd or own)]
    patterns = [str(each) for listed in excluded if isinstance(listed, list) for each in listed]
    # A worktree inside its repository has its own copies of all that is committed.
    checkout = checkout_around(cwd) if cwd else None
    main = project_key(checkout) if checkout and project_key(checkout) != checkout else None

    def at(names: Iterable[str]) -> list[Loaded]:
        places = ((folder, name) for folder in folders for name in names if folder != main or name == _LOCAL)
        found = (Loaded(folder / name, folder) for folder, name in places)
        return [each for each in found if each.path != users[0].path]

    def present(files: list[Loaded]) -> list[Loaded]:
        kept = (each for each in files if not any(fnmatch(each.path.as_posix(), p) for p in patterns))
        return [each for each in kept if _has_text(each.path)]

    rivals = tuple(each.path for each in at(CLAUDE_RULE_FILES))
    files = present(at(CLAUDE_RULE_FILES)) or [
        each._replace(rivals=rivals) for each in present(at(CLAUDE_FALLBACKS))
    ]
    with_rules = (folder for folder in folders if folder != main and folder / ".claude" != own)
    files += present([Loaded(path, each) for each in with_rules for path in _rules_in(each / ".claude")])
    bound = import_bound(cwd) if cwd else None
    for each in files:
        yield from with_imports(each, bound)
    for each in present(users):
        yield from with_imports(each, None)


def import_bound(cwd: Path) -> Path | None:
    """Claude Code follows no import of a project's out of the working directory, until the user lets it."""
    projects = read_settings(state_file()).get("projects")
    state = projects.get(project_key(cwd).as_posix()) if isinstance(projects, dict) else None
    return None if isinstance(state, dict) and state.get("hasClaudeMdExternalIncludesApproved") else cwd


def _saved(folder: Path, pattern: str) -> list[Path]:
    """Without the `._name` that macOS puts beside each file on another system's drive."""
    return sorted(path for path in folder.glob(pattern) if not path.name.startswith("._"))


def _rules_in(claude: Path) -> list[Path]:
    return _saved(claude, "rules/**/*.md") if os.path.isdir(claude) else []


def _by_other(agent: Agent, cwd: Path | None) -> Iterator[Loaded]:
    top = (checkout_around(cwd) or cwd) if cwd else None
    folders = [each for each in (cwd, *cwd.parents) if each.is_relative_to(top)] if cwd and top else []
    files = [_rule_file(agent, folder) for folder in folders] if agent.rule_file else []
    if agent.rule_fallback and not any(os.path.isfile(each.path) for each in files):
        rivals = tuple(each.path for each in files)
        files = [Loaded(folder / agent.rule_fallback, folder, rivals=rivals) for folder in folders]
    for folder in folders:
        files += [Loaded(folder / name, folder) for name in agent.more_rule_files]
        for pattern in agent.rule_globs if folder in (cwd, top) else ():
            files += [Loaded(path, folder) for path in _saved(folder, pattern)]
    files.sort(key=lambda each: -len(each.folder.parts) if each.folder else 0)
    if agent.own_rules:
        files += [Loaded(path.absolute(), None) for path in agent.own_rules()]
    elif agent.rule_file:
        files.append(_rule_file(agent, None))
    for file in files:
        if _has_text(file.path):
            yield from with_imports(file, file.folder and top) if agent.has_imports else [file]


def _rule_file(agent: Agent, folder: Path | None) -> Loaded:
    place = folder or agent.home().absolute()
    rivals = (place / agent.rule_override,) if agent.rule_override else ()
    # An empty override counts in a project, but not in the agent's home.
    overrides = [Loaded(path, folder) for path in rivals if (os.path.isfile if folder else _has_text)(path)]
    return overrides[0] if overrides else Loaded(place / str(agent.rule_file), folder, rivals=rivals)


def with_imports(file: Loaded, bound: Path | None) -> list[Loaded]:
    """The file, and all that it imports from within `bound`."""
    found, seen = [file], {os.path.realpath(file.path)}
    for importer in found:
        for line, path in _imports(importer.path) if len(importer.imported_at) < _DEEPEST_IMPORT else ():
            real = os.path.realpath(path)
            if real not in seen and (not bound or Path(real).is_relative_to(os.path.realpath(bound))):
                seen.add(real)
                found.append(
                    importer._replace(path=path, imported_at=(*importer.imported_at, (importer.path, line)))
                )
    return [each for each in found if each is file or _has_text(each.path)]


def _imports(file: Path) -> Iterator[tuple[int, Path]]:
    for line, name in _named_in(_text(file)):
        # To look at a network path is to contact its host.
        for spelled in () if name.startswith("//") else dict.fromkeys((name, name.rstrip(".,;:!?)"))):
            path = Path(os.path.normpath(file.parent / os.path.expanduser(spelled)))
            if os.path.isfile(path):
                yield line, path
                break


@lru_cache(maxsize=256)
def _named_in(text: str) -> list[tuple[int, str]]:
    """Each `@path` with its line. Code and comments hold none."""
    named = []
    for block in MarkdownIt("commonmark").parse(text) if "@" in text else ():
        line = block.map[0] + 1 if block.map else 0
        for token in block.children or ():
            line += token.type.endswith("break")
            if token.type == "text":
                named += [(line, name.replace("\\ ", " ")) for name in _IMPORT.findall(token.content)]
    return named


def _text(path: Path) -> str:
    try:
        text = decode(read_bytes(path)) if os.path.isfile(path) else ""
    except LedgerError:
        return ""
    return "" if "\0" in text else text


def _has_text(path: Path) -> bool:
    """One that is too large for us to read is loaded all the same."""
    text = _text(path)
    return bool(_COMMENT.sub("", text).strip() if text else os.path.isfile(path) and os.path.getsize(path))
