"""Asks git about a checkout, with commands that write nothing and run none of its configured programs."""

import codecs
import hashlib
import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from beast_ledger.models.receipt.edits import Change, Diff, lines_of
from beast_ledger.models.receipt.outside import is_checkable
from beast_ledger.pipelines.core.git import git

_PATCH = ("-p", "-U0", "-M", "--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty")
_NAMED = re.compile(r'(?m)^(?:\+\+\+ (?="?b/)|--- (?="?a/)|rename to )(.+?)\t?$')
_CHECKOUT = re.compile(r"checkout: moving from (\S+) to (\S+)")
_LARGEST_FILE = 1024 * 1024
_MOST_UNTRACKED = 2_000


class Move(NamedTuple):
    """An entry of a reflog."""

    at: float
    commit: str
    message: str


def _unquoted(name: str) -> str:
    return codecs.escape_decode(name[1:-1].encode())[0].decode(errors="replace") if name[:1] == '"' else name


def _parsed(patch: str) -> Diff:
    diff: Diff = {}
    for part in f"\n{patch}".split("\ndiff --git ")[1:]:
        head, _, body = part.partition("\n@@")
        if names := list(_NAMED.finditer(head)):
            name = _unquoted(names[-1][1])
            path = name if names[-1][0].startswith("rename") else name[2:]
        else:  # Binary or empty, so its two names are one.
            both = head.partition("\n")[0]
            path = _unquoted(both[len(both) // 2 + 1 :])[2:]
        added, removed = (
            "\n".join(line[1:] for line in body.split("\n") if line[:1] == sign) for sign in "+-"
        )
        diff[path] = Change(lines_of(added), lines_of(removed), added, removed, "\ndeleted file mode" in head)
    return diff


class Repository:
    def __init__(self, top: Path) -> None:
        self.top = top

    @classmethod
    def around(cls, folder: str) -> "Repository | None":
        # A transcript is untrusted, and to look at a network path is to contact its host.
        if not os.path.isabs(folder) or folder.startswith(("//", "\\\\")) or not os.path.isdir(folder):
            return None
        top = cls(Path(folder)).git("rev-parse", "--show-toplevel")
        return cls(Path(top)) if top else None

    def git(self, *words: str, given: str = "", is_needed: bool = False) -> str:
        return git(self.top, *words, given=given, is_needed=is_needed)

    def names(self, *words: str) -> list[str]:
        return list(filter(None, self.git(*words).split("\0")))

    @cached_property
    def refs(self) -> dict[str, tuple[str, str]]:
        """Each branch's commit, and its upstream or, for a remote's `HEAD`, the branch that it names."""
        listed = self.git(
            "for-each-ref",
            "--format=%(refname) %(objectname) %(upstream)%(symref)",
            "refs/heads",
            "refs/remotes",
        )
        return {
            name: (commit, other) for name, commit, other in (line.split(" ") for line in listed.splitlines())
        }

    @cached_property
    def worktrees(self) -> dict[str, str]:
        """The branch that each has checked out, or `HEAD`. The main one is first."""
        found = re.findall(
            r"(?m)^worktree (.+)\n(?:HEAD .*\n(?:branch refs/heads/(.+))?)?",
            self.git("worktree", "list", "--porcelain") + "\n",
        )
        return {folder: branch or "HEAD" for folder, branch in found}

    @cached_property
    def branch(self) -> str:
        return self.git("symbolic-ref", "-q", "HEAD").removeprefix("refs/heads/") or "HEAD"

    def reflog(self, ref: str) -> list[Move]:
        """The latest first."""
        lines = self.git("log", "-g", "--date=unix", "--format=%gd %H %gs", ref, "--").splitlines()
        found = (re.match(r".*?@\{(\d+)\} (\w+) ?(.*)", line) for line in lines)
        return [Move(float(each[1]), each[2], each[3]) for each in found if each]

    @cached_property
    def switches(self) -> list[tuple[float, str]]:
        """When it left which branch, the latest first."""
        found = ((move.at, _CHECKOUT.match(move.message)) for move in self.reflog("HEAD"))
        return [(at, match[1]) for at, match in found if match]

    def branch_at(self, moment: float) -> str:
        name = next((left for at, left in reversed(self.switches) if at > moment), self.branch)
        return "HEAD" if re.fullmatch("[0-9a-f]{40,}", name) else name

    @cached_property
    def untracked(self) -> list[str]:
        return self.names("ls-files", "-z", "--others", "--exclude-standard")[:_MOST_UNTRACKED]

    @cached_property
    def uncommitted(self) -> set[str]:
        """It may also name a file that was only touched."""
        return {*self.names("diff-index", "-z", "--name-only", "HEAD"), *self.untracked}

    def diff(self, base: str, tip: str | None) -> Diff:
        """With no tip, up to the files as they are now."""
        if tip:
            return _parsed(self.git("diff-tree", "-r", *_PATCH, base, tip, is_needed=True))
        diff = _parsed(self.git("diff-index", *_PATCH, base, is_needed=True))
        for name in self.untracked:
            path = self.top / name
            if path.is_file() and not path.is_symlink() and path.stat().st_size <= _LARGEST_FILE:
                text = path.read_text(encoding="utf-8", errors="replace") if is_checkable(name) else ""
                diff[name] = Change(lines_of(text), text_added=text)
        return diff

    def fingerprints(self, tip: str | None) -> list[str]:
        """Of the code's content, so that to commit it changes nothing: with untracked files, and without."""
        rows = (row.split("\t", 1) for row in self.names("ls-tree", "-r", "-z", tip or "HEAD"))
        blobs = {path: about.split()[2] for about, path in rows}
        changed = [] if tip else sorted(self.uncommitted)
        present = [path for path in changed if (self.top / path).is_file() and "\n" not in path]
        hashes = self.git("hash-object", "--stdin-paths", given="\n".join(present)).split() if present else []
        blobs = {path: blob for path, blob in blobs.items() if path not in changed} | dict(
            zip(present, hashes, strict=False)
        )
        code = sorted(item for item in blobs.items() if is_checkable(item[0]))
        tracked = [item for item in code if tip or item[0] not in self.untracked]
        return [hashlib.sha256(repr(each).encode()).hexdigest()[:32] for each in (code, tracked)]
