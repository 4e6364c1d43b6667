"""The rule file that a lesson belongs in: whether it says so already, and adding a line to it."""

import os
import re
from collections.abc import Iterator
from difflib import unified_diff
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from beast_ledger import LedgerError
from beast_ledger.models.lessons.lesson import Lesson
from beast_ledger.models.lessons.likeness import Gist
from beast_ledger.models.rules.extraction import extract_rules
from beast_ledger.models.text.saved_text import decode, encode_like, is_plain
from beast_ledger.pipelines.core.saved_yaml.reading import read_bytes
from beast_ledger.pipelines.features.rules.blocks import markdown_blocks
from beast_ledger.pipelines.features.rules.client_state import claude_folder
from beast_ledger.pipelines.features.rules.loading import Loaded, loaded_files
from beast_ledger.pipelines.sources.agents import CLAUDE_CODE, other_agents

_HEADING = "## Lessons"
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


class Addition(NamedTuple):
    path: Path
    saved: bytes
    added: bytes

    @property
    def diff(self) -> str:
        before, after = (decode(data).splitlines() for data in (self.saved, self.saved + self.added))
        return "\n".join(unified_diff(before, after, str(self.path), str(self.path), n=2, lineterm=""))

    def apply(self) -> None:
        """It only appends, so every other byte stays, and so do the file's mode and links."""
        try:
            if _saved(self.path) != self.saved:
                raise LedgerError(f"{self.path} has just changed, so nothing was added. Run this again.")
            with self.path.open("ab") as file:
                file.write(self.added)
        except OSError as error:
            raise LedgerError(f"Cannot write {self.path}: {error.strerror}. Add the line yourself.") from None


def has_folder(lesson: Lesson) -> bool:
    """To look at a network path is to contact its host."""
    folder = str(Path(lesson.rule_file).parent) if lesson.project is None else lesson.project
    return not folder.startswith(("//", "\\\\")) and os.path.isabs(folder) and os.path.isdir(folder)


def _loaded(lesson: Lesson) -> list[Loaded]:
    agent = lesson.agent if lesson.agent in other_agents() else CLAUDE_CODE
    return loaded_files(agent, Path(lesson.project) if lesson.project and has_folder(lesson) else None)


def rule_file_for(lesson: Lesson) -> Path:
    """The project's that the agent loads, or the one that it would. With no project, the user's own."""
    other = other_agents().get(lesson.agent)
    name = (other.rule_file or "AGENTS.md") if other else "CLAUDE.md"
    if lesson.project is None:
        return (other.home() if other else claude_folder()) / name
    root = Path(lesson.project)
    names = (name, "AGENTS.md", "AGENTS.override.md")
    own = [each.path for each in _loaded(lesson) if each.folder == root and each.path.name in names]
    # A file that only imports another is not where the rules are kept.
    return next((path for path in own if not re.fullmatch(r"(?:#.*\n|\s)*@\S+\s*", _text(path))), root / name)


def already_in(lesson: Lesson) -> str | None:
    gist = Gist.of(lesson.line, lesson.checks)
    for each in _loaded(lesson):
        if line := next((line for line, rule in _rules_in(_text(each.path)) if gist.is_like(rule)), None):
            return f"{each.path}:{line}"
    return None


@lru_cache(maxsize=32)
def _rules_in(text: str) -> list[tuple[int, Gist]]:
    return list(_gists(text))


def _gists(text: str) -> Iterator[tuple[int, Gist]]:
    for rule in extract_rules(markdown_blocks(text), "rules"):
        yield rule.line, Gist.of(rule.text, rule.checks)
    # A rule in another language is found only as a line.
    yield from ((n, Gist.of(line[2:], ())) for n, line in enumerate(text.split("\n"), 1) if line[:2] == "- ")


def _saved(path: Path) -> bytes:
    return read_bytes(path) if os.path.exists(path) else b""


def _text(path: Path) -> str:
    try:
        return decode(_saved(path))
    except LedgerError:
        return ""


def addition_for(lesson: Lesson) -> Addition:
    path = Path(os.path.realpath(lesson.rule_file))
    if lesson.project and not path.is_relative_to(os.path.realpath(lesson.project)):
        raise LedgerError(
            f"{lesson.rule_file} is a link out of the project. Add the line to {path} yourself."
        )
    saved = _saved(path)
    text = decode(saved)
    if not is_plain(text):
        raise LedgerError(f"{path} is not plain text. Add the line yourself.")
    # Under the file's last heading, the line would take on that heading's scope.
    headings = re.findall(r"(?m)^#{1,6} .*", text)
    is_apart = bool(headings[1:] or text.startswith("##")) and headings[-1].strip() != _HEADING
    is_in_a_list = not is_apart and text.rstrip("\n").rpartition("\n")[2].startswith("- ")
    newlines = len(text) - len(text.rstrip("\n"))
    gap = "\n" * ((1 if is_in_a_list else 2) - newlines) if text else ""
    added = gap + f"{_HEADING}\n\n" * is_apart + f"- {lesson.line}\n"
    return Addition(path, saved, _encoded(added, saved))


def _encoded(added: str, saved: bytes) -> bytes:
    data = encode_like(added, saved).removeprefix(encode_like("", saved))
    is_unicode = saved.startswith(_UTF_16) or saved.decode(errors="ignore").encode() == saved
    return data if is_unicode else data.decode().encode("cp1252", "replace")
