"""A file that can be audited: its kind, the folder that it governs, and its rules."""

import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.models.rules.extraction import extract_rules
from beast_ledger.models.rules.rule import Block, Rule
from beast_ledger.models.text.clipping import digest
from beast_ledger.pipelines.features.rules.blocks import FRONT_MATTER, comment_blocks, markdown_blocks
from beast_ledger.pipelines.features.rules.client_state import checkout_around, claude_folder
from beast_ledger.pipelines.features.rules.loading import (
    Loaded,
    agent_names,
    import_bound,
    loaded_as,
    with_imports,
)
from beast_ledger.pipelines.sources.agents import other_agents, rule_file_names

SCRIPTS = (".sh", ".bash", ".zsh", ".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl", ".ps1")
_FOR_ALL_FILES = re.compile(r"""(?:applyTo:\s*["']?\*\*(?:/\*)?["']?\s*)?""")


@dataclass(frozen=True)
class Target:
    path: Path  # Where the client finds it.
    source: Path  # Where it is edited: its chezmoi source, or else the same.
    text: str
    section: str | None = None

    @property
    def kind(self) -> str:
        if self.path.suffix in SCRIPTS or self.text.startswith("#!"):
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

    @cached_property
    def project(self) -> Path | None:
        """The folder that it governs, or None for the user's own, which govern every project."""
        homes = (agent.home().absolute() for agent in other_agents().values())
        own = (
            path.absolute() for each in other_agents().values() if each.own_rules for path in each.own_rules()
        )
        if self.path.is_relative_to(claude_folder()) or self.path.parent in homes or self.path in own:
            return None
        owners = [folder.parent for folder in self.path.parents if folder.name == ".claude"]
        if owners and "worktrees" not in self.path.relative_to(owners[0]).parts[:2]:
            return owners[0]
        if self.path.name == "copilot-instructions.md" and self.path.parent.name == ".github":
            return self.path.parents[1]
        if self.kind != "rules":
            return checkout_around(self.path.parent)
        # An imported file governs what the file that imports it does.
        places = () if self.has_rule_file_name else self.path.parents
        loads = (loaded_as(self.path, agent, place) for place in places for agent in agent_names())
        loaded = next(filter(None, loads), None)
        return loaded.folder if loaded else self.path.parent

    @property
    def has_rule_file_name(self) -> bool:
        return self.path.name in rule_file_names() or "/.claude/rules/" in self.path.as_posix()

    @property
    def imports(self) -> list[Path]:
        """What Claude Code loads along with it."""
        bound = import_bound(self.project) if self.project else None
        found = with_imports(Loaded(self.path, self.project), bound) if self.kind == "rules" else []
        return [each.path for each in found[1:]]

    @cached_property
    def blocks(self) -> list[Block]:
        return comment_blocks(self.text) if self.kind == "hook" else markdown_blocks(self.text)

    @cached_property
    def all_rules(self) -> list[Rule]:
        is_for_some_files = "paths" in self.front_matter or not _FOR_ALL_FILES.fullmatch(
            self.front_matter.get("applyTo", "")
        )
        return extract_rules(self.blocks, self.kind, self.kind == "rules" and is_for_some_files)

    @property
    def lines(self) -> range:
        """Those of the section, or of the whole file."""
        end = self.text.count("\n") + 2
        if self.section is None:
            return range(1, end)
        start = find_heading(self, self.section)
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


def find_heading(target: Target, section: str) -> Block:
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
