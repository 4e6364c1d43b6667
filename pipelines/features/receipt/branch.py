"""What git says of a branch: where its work begins, what it has been called, and how it now differs."""

import math
import re
from functools import cached_property
from pathlib import Path

from beast_ledger.models.receipt.outside import Merge, Tree, is_checkable
from beast_ledger.models.receipt.work import Lineage
from beast_ledger.pipelines.features.receipt.repository import Move, Repository

_LONG_LIVED = re.compile(r"main|master|trunk|develop|development|dev|staging|production|release[/-].*")
_RENAMED = re.compile(r"(?i)branch: renamed refs/heads/(\S+) to")
_BRINGS_CODE = re.compile(r"(merge|pull|rebase|cherry-pick|revert)\b|commit \((merge)\)")
_CLOCK_SLACK = 2  # Git keeps whole seconds.


class Branch:
    """`pushed` and `remote` are the commits that a push names. With none, uncommitted work counts."""

    def __init__(
        self, repository: Repository, name: str, pushed: str | None = None, remote: str | None = None
    ) -> None:
        self.name, self._ref, self._remote = name, "HEAD" if name == "HEAD" else f"refs/heads/{name}", remote
        folder = next((each for each, held in repository.worktrees.items() if held == name != "HEAD"), None)
        is_here = repository.branch == name
        self.repository = repository if is_here or not folder else Repository(Path(folder))
        self.commit = pushed or repository.git("rev-parse", "-q", "--verify", f"{self._ref}^{{commit}}")
        self.tip = None if (is_here or (folder and Path(folder).is_dir())) and not pushed else self.commit
        if self.tip:
            self.repository = repository
        self._committed: dict[str, dict[str, float]] = {}  # By base, when each file was last committed.

    @cached_property
    def _moves(self) -> list[Move]:
        return self.repository.reflog(self._ref)

    def _is_long_lived(self, name: str) -> bool:
        defaults = {
            other.split("/", 3)[-1]
            for ref, (_, other) in self.repository.refs.items()
            if ref.endswith("/HEAD")
        }
        return name in defaults or bool(_LONG_LIVED.fullmatch(name))

    @cached_property
    def _upstream(self) -> str | None:
        refs = self.repository.refs
        named = (refs.get(self._ref, ("", ""))[1], f"refs/remotes/origin/{self.name}")
        return next((ref for ref in named if ref in refs), None)

    @cached_property
    def base(self) -> str | None:
        """None for a long-lived branch that was never pushed, all of which is waiting."""
        git, refs = self.repository.git, self.repository.refs
        if self._is_long_lived(self.name):
            delivered = filter(None, (self._remote, self._upstream))
            return next(filter(None, (git("merge-base", self.commit, each) for each in delivered)), None)
        remote = [
            ref
            for ref in refs
            if ref.startswith("refs/remotes/") and self._is_long_lived(ref.split("/", 3)[-1])
        ]
        local = [ref for ref in refs if self._is_long_lived(ref.removeprefix("refs/heads/"))]
        base = git("merge-base", self.commit, *(remote or local)) if remote or local else ""
        has_own_commits = self.name != "HEAD" and any(
            move.message.startswith("commit") for move in self._moves
        )
        if self._moves and (not base or (base == self.commit and has_own_commits)):  # It has been merged.
            return self._moves[-1].commit
        return base or None

    def base_before(self, moment: float) -> str:
        """For work that has no base, the commit that it began from, or the first there is."""
        git = self.repository.git
        return (
            git("rev-list", "-1", "--first-parent", f"--before=@{int(moment)}", self.commit)
            or git("rev-list", "--max-parents=0", self.commit).partition("\n")[0]
            or git("hash-object", "-t", "tree", "--stdin")
        )

    def _since(self) -> float:
        if self.name == "HEAD":
            return next((at for at, _ in self.repository.switches), 0)
        if not self._is_long_lived(self.name):
            return self._moves[-1].at - _CLOCK_SLACK if self._moves else 0
        if not self.base:
            return 0
        pushes = (
            move
            for move in self.repository.reflog(self._upstream or "HEAD")
            if move.message == "update by push"
        )
        return next((move.at + 1 for move in pushes), None) or float(
            self.repository.git("log", "-1", "--format=%ct", self.base) or 0
        )

    def lineage(self) -> Lineage:
        renamed = ((_RENAMED.match(move.message), move.at) for move in self._moves)
        names = {match[1]: at + _CLOCK_SLACK for match, at in renamed if match} | {self.name: math.inf}
        commits = (
            self.repository.git("rev-list", "-200", f"{self.base}..{self.commit}").split()
            if self.base
            else []
        )
        since = self._since()
        is_reused = any(
            before == self.name and at <= since + _CLOCK_SLACK for at, before in self.repository.switches
        )
        had_earlier_work = is_reused or self.name == "HEAD" or self._is_long_lived(self.name)
        checkouts = {folder: Repository(Path(folder)).branch_at for folder in self.repository.worktrees}
        return Lineage(names, since, commits, had_earlier_work, checkouts)

    def committed_at(self) -> float:
        return float(self.repository.git("log", "-1", "--format=%ct", self.commit) or math.inf) + _CLOCK_SLACK

    def tree(self, base: str) -> Tree:
        return Tree(
            self.repository.diff(base, self.tip),
            lambda path: self._changed_at(path, base),
            self._merges_after,
        )

    def _changed_at(self, path: str, base: str) -> float:
        """The earlier of two times: a commit follows its change, and a checkout writes a file again."""
        repository = self.repository
        if base not in self._committed:
            times: dict[str, float] = {}
            for commit in repository.git(
                "log", "--name-only", "--format=%x00%at", f"{base}..{self.commit}"
            ).split("\0")[1:]:
                at, *paths = commit.split("\n")
                times = dict.fromkeys(paths, float(at) + 1) | times
            self._committed[base] = times
        is_on_disk = repository.branch == self.name and (repository.top / path).exists()
        written = (repository.top / path).stat().st_mtime if is_on_disk else math.inf
        is_dirty = not self.tip and path in repository.uncommitted
        return written if is_dirty and is_on_disk else min(written, self._committed[base].get(path, math.inf))

    def _merges_after(self, moment: float) -> list[Merge]:
        merges = []
        for move, before in zip(self._moves, self._moves[1:], strict=False):
            if move.at + 1 > moment and (match := _BRINGS_CODE.match(move.message)):
                names = self.repository.names(
                    "diff-tree", "-r", "-z", "--name-only", before.commit, move.commit
                )
                if paths := list(filter(is_checkable, names)):
                    merges.append(Merge(move.at, match[1] or match[2], paths))
        return merges
