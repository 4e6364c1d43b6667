"""Finds what can be audited: rule files, skills, agent definitions and hook scripts."""

import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.models.clipping import digest
from beast_ledger.models.rules.extraction import extract_rules
from beast_ledger.models.rules.rule import Block, Rule
from beast_ledger.models.saved_text import decode
from beast_ledger.pipelines.rules.blocks import FRONT_MATTER, comment_blocks, markdown_blocks
from beast_ledger.pipelines.rules.hook_settings import registered_hooks
from beast_ledger.pipelines.sources.discovery import default_transcript_folder
from beast_ledger.pipelines.yaml_file import read_bytes

_RULE_FILES = ("CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md")
_IN_CLAUDE_FOLDER = ("CLAUDE.md", "rules/**/*.md", "skills/*/SKILL.md", "agents/*.md", "hooks/*")
_SCRIPTS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")


def claude_folder() -> Path:
    return default_transcript_folder().parent.absolute()


@dataclass(frozen=True)
class Target:
    path: Path  # Where the client finds it.
    source: Path  # Where it is edited: its chezmoi source, or else the same.
    text: str
    section: str | None = None

    @property
    def kind(self) -> str:
        if self.path.suffix in _SCRIPTS or self.text.startswith("#!"):
            return "hook"
        if self.path.name.upper() == "SKILL.MD":
            return "skill"
        return "agent" if self.path.parent.name == "agents" and self.front_matter else "rules"

    @property
    def front_matter(self) -> dict[str, str]:
        """Each key with its lines. The client reads front matter that is not valid YAML, so we must too."""
        found = FRONT_MATTER.match(self.text)
        entries = re.split(r"(?m)^(?=[^\s#-])", found[1] or "") if found else []
        return {entry.partition(":")[0].strip(): entry for entry in entries if ":" in entry}

    @property
    def name(self) -> str:
        declared = self.front_matter.get("name", "").partition(":")[2].strip().strip("\"'")
        if self.kind == "agent" and re.fullmatch(r"\w[\w-]*", declared):
            return declared
        return self.path.parent.name if self.kind == "skill" else self.path.stem

    @property
    def slug(self) -> str:
        return re.sub(r"[\W_]+", "-", f"{self.name} {self.section or ''}").strip("-")[:60] or "rules"

    @property
    def title(self) -> str:
        name = f"{self.name} ({self.kind})" if self.kind != "rules" else self.path.name
        return f"{name} § {self.section}" if self.section else name

    @property
    def version(self) -> str:
        return digest(self.text)[:8]

    @property
    def project(self) -> Path | None:
        """The folder that it governs, or None for the user's own, which govern every project."""
        if self.path.is_relative_to(claude_folder()) or self.path.parent in (
            Path.home() / name for name in (".codex", ".gemini")
        ):
            return None
        owners = [folder.parent for folder in self.path.parents if folder.name == ".claude"]
        if owners and "worktrees" not in self.path.relative_to(owners[0]).parts[:2]:
            return owners[0]
        if self.kind == "rules":
            return self.path.parent
        return next((folder for folder in self.path.parents if (folder / ".git").exists()), None)

    @cached_property
    def blocks(self) -> list[Block]:
        return comment_blocks(self.text) if self.kind == "hook" else markdown_blocks(self.text)

    @cached_property
    def all_rules(self) -> list[Rule]:
        return extract_rules(self.blocks, self.kind, self.kind == "rules" and "paths" in self.front_matter)

    @property
    def lines(self) -> range:
        """Those of the section, or of the whole file."""
        end = self.text.count("\n") + 2
        if self.section is None:
            return range(1, end)
        start = _heading(self, self.section)
        later = [
            block.line
            for block in self.blocks
            if block.is_heading
            and block.line > start.line
            and block.headings[:-1][: len(start.headings)] != start.headings
        ]
        return range(start.line, later[0] if later else end)


def _key(heading: str) -> str:
    return " ".join(re.findall(r"\w+", heading.casefold()))


def _heading(target: Target, section: str) -> Block:
    headings = [block for block in target.blocks if block.is_heading]
    wanted = _key(section)
    found = [block for block in headings if _key(block.text) == wanted][:1] or [
        block for block in headings if wanted and wanted in _key(block.text)
    ]
    if len(found) == 1:
        return found[0]
    names = "; ".join(block.text for block in (found or headings)[:40]) or "none"
    problem = "has several sections like" if found else "has no section"
    raise LedgerError(f"{target.source} {problem} “{section}”. Give one of these headings: {names}.")


def candidates() -> list[Path]:
    """Those that hold in the working directory, the project's first."""
    found: list[Path] = []
    for folder in (Path.cwd(), *Path.cwd().parents):
        found += [folder / name for name in _RULE_FILES]
        found += [
            path for pattern in _IN_CLAUDE_FOLDER for path in sorted((folder / ".claude").glob(pattern))
        ]
        if (folder / ".git").exists():
            break
    found += [path for pattern in _IN_CLAUDE_FOLDER for path in sorted(claude_folder().glob(pattern))]
    found += [hook.script for hook in registered_hooks(claude_folder(), Path.cwd())]
    return [
        path
        for path in dict.fromkeys(found)
        if path.is_file() and path.name != "beast_hook.py" and path.suffix in (".md", "", *_SCRIPTS)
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
    return Target(target.path, target.source, target.text, _heading(target, section).text)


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
