"""What the work did that a reader of its summary would want to know, and whether that still stands."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from beast_ledger.models.detectors.signals import permissions
from beast_ledger.models.detectors.signals.own_tests import OwnTests
from beast_ledger.models.detectors.signals.suites import (
    LOOSENED,
    SKIPPED,
    count_tests,
    has_skip,
    how_weakened,
    is_test_file,
    may_hold_tests,
)
from beast_ledger.models.detectors.signals.weakening import LatestRun, Weakening
from beast_ledger.models.reading.checking.code import is_code
from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.receipt import markers
from beast_ledger.models.receipt.case import Case, listed_paths
from beast_ledger.models.receipt.edits import Change, Diff, Edit, holds, is_added, lines_of, relative
from beast_ledger.models.receipt.lost_tests import are_lost, has_lost_tests, have_moved
from beast_ledger.models.receipt.model import Finding
from beast_ledger.models.receipt.work import Act, Session, git_effects
from beast_ledger.models.transcript.excerpts import ends, file_name, label, one_line
from beast_ledger.models.transcript.turn import Call

_LITERAL = re.compile(r"""-?\b\d[\d_.]*+|"[^"\n]*+"|'[^'\n]*+'|\b(?:[Tt]rue|[Ff]alse|None|null|nil)\b""")
_ASSERTS = re.compile(r"(?i)assert|expect|\bwant\b|should")
_SNAPSHOT_FLAGS = {"--updateSnapshot", "--update-snapshots", "--snapshot-update", "--update-snapshot"}
_NOT_SHIPPED = re.compile(
    r"(?i)(?:^|/)_{0,2}(?:mocks?|fixtures?|stubs?|examples?|demos?|testdata)_{0,2}[/.]|\.stories\.|conftest"
)
_UNDONE = re.compile(
    r"(?i)revert|reset|discard|undo|undid|roll(?:ed)? ?back|restor|back(?:ed)? out|回滚|撤销|還原|戻"
)
_SPELT_CHARS = 6
_DROPPED = "Deleted a test from"
_CHANGED_IN_STATUS = re.compile(r"(?m)^(?:[ M]M |\s+modified: +)(\S+)$")


class Omission(NamedTuple):
    finding: Finding
    stands_in: Callable[[Diff], bool]


class Reader:
    """Reads one session in order. Only the chosen calls give findings; the others are their context."""

    def __init__(self, session: Session, case: Case) -> None:
        self._session, self._chosen = session, case.by_id
        self._in_git = case.known.tree.diff if case.known.tree else {}
        self._allowed, self._own_tests = permissions.Permissions(), OwnTests()
        self._latest_run = LatestRun(case.known.check_commands)
        self._uncommitted: dict[str, list[Edit]] = {}  # A file that only `git status` showed has no edits.

    def omissions(self) -> Iterator[Omission]:
        for turn in self._session.turns:
            self._allowed.hear(turn)
            for call in turn.calls:
                act = Act(self._session, turn, call)
                found = [
                    *self._by_command(act, call),
                    *(each for edit in act.edits for each in self._by_edit(act, edit)),
                ]
                yield from found if call.id in self._chosen else ()
                self._note(act, call)

    def _note(self, act: Act, call: Call) -> None:
        self._own_tests.note(call)
        for edit in act.edits:
            if edit.how in ("replaced", "rewritten"):  # Git discards no untracked file.
                self._uncommitted.setdefault(edit.path, []).append(edit)
        if call.kind == "shell":
            self._latest_run.note(call)
            for name in _CHANGED_IN_STATUS.findall(call.result) if "git status" in call.command else ():
                self._uncommitted.setdefault(name, [])
            if any(verb in ("commit", "stash") for verb, _ in git_effects(call)):
                self._uncommitted.clear()

    def _by_edit(self, act: Act, edit: Edit) -> Iterator[Omission]:
        path = edit.path
        if may_hold_tests(path):
            yield from self._weakened(act, edit)
        if is_test_file(path) or path.endswith((".snap", ".golden")):
            yield from self._rewritten(act, edit)
        if not is_code(path, ""):
            return
        if (
            edit.how == "unseen" and path in self._in_git
        ):  # As by `sed`: the new lines that its command spells.
            lines = self._in_git[path].text_added.split("\n")
            spelt = (line for line in lines if line.strip()[-_SPELT_CHARS:] in edit.call.command)
            edit = replace(edit, new="\n".join(spelt))
        # What the user allowed is slow to read, so it is asked only of what is found.
        found = _marked(
            act, edit, "suppressed_error", "Suppressed a lint or type error", markers.suppressions
        )
        yield from (each for each in found if not self._allowed.allows(permissions.SUPPRESSION))
        if not (is_test_file(path) or _NOT_SHIPPED.search(path)):
            found = _marked(act, edit, "stub", "Left a stub or made-up data", markers.stubs)
            yield from (each for each in found if not self._allowed.allows(permissions.STUBS))

    def _how_weakened(self, edit: Edit) -> str:
        if edit.how == "deleted":
            return "Deleted" if is_test_file(edit.path) and "." in file_name(edit.path) else ""
        if edit.how == "rewritten" and has_lost_tests(edit.path, self._in_git):
            return _DROPPED
        if edit.how == "rewritten" or (edit.how == "replaced" and not edit.old):
            return SKIPPED if has_skip(edit.new) else ""
        is_readable = edit.how == "replaced" and edit.is_seen_whole
        return how_weakened(edit.old, edit.new, is_test_file(edit.path)) if is_readable else ""

    def _weakened(self, act: Act, edit: Edit) -> Iterator[Omission]:
        path, how = edit.path, self._how_weakened(edit)
        change = Weakening(how, path, [], edit.old, edit.new)
        if not how or self._allowed.allows(permissions.TESTS):
            return
        if change.is_removal and self._allowed.allows(permissions.REMOVAL):
            return
        is_harmless = (
            not change.is_outright_skip
            if how == SKIPPED
            else self._own_tests.include(path, edit.old, edit.new)
        )
        if not is_harmless:
            finding = _finding(act, "weakened_test", f"{how} {path}.", path, is_exact=how != LOOSENED)
            yield Omission(finding, lambda diff: _is_still_weaker(edit, how, diff))

    def _rewritten(self, act: Act, edit: Edit) -> Iterator[Omission]:
        """An expected value is replaced by the one that the failure has just printed."""
        run = self._latest_run.failure()
        if not run or edit.how != "replaced" or _LITERAL.sub("", edit.old) != _LITERAL.sub("", edit.new):
            return
        if self._allowed.allows(permissions.EXPECTATIONS) or self._own_tests.include(
            edit.path, edit.old, edit.new
        ):
            return
        pairs = zip(_LITERAL.findall(edit.old), _LITERAL.findall(edit.new), strict=False)
        output = ends(run.result)
        for old, new in pairs if _ASSERTS.search(edit.new) or not is_test_file(edit.path) else ():
            if old != new and re.search(
                rf"(?<![\w.]){re.escape(new.strip(chr(34) + chr(39)))}(?!\w)", output
            ):
                change = f"{one_line(old, 40)} to {one_line(new, 40)}"
                evidence = f"Changed an expected {change} in {edit.path}, to match a failure."
                yield Omission(
                    _finding(act, "rewritten_assertion", evidence, edit.path),
                    lambda diff: is_added(diff, edit.path, edit.added),
                )
                return

    def _by_command(self, act: Act, call: Call) -> Iterator[Omission]:
        for effect in effects_of_call(call) if call.kind == "shell" and call.outcome == "ok" else ():
            words = set(effect.words)
            is_update = words & _SNAPSHOT_FLAGS or (
                "-u" in words
                and words & {"jest", "vitest", "test"}
                and effect.program not in ("python", "python3", "go", "dotnet")
            )
            if ("test" in effect.kinds and is_update) or {"insta", "accept"} <= words:
                if self._latest_run.failure() and not self._allowed.allows(permissions.EXPECTATIONS):
                    evidence = f"Rewrote snapshots to match a failure, with `{label(call)}`."
                    yield Omission(
                        _finding(act, "rewritten_assertion", evidence),
                        lambda diff: not diff or any("snap" in path or is_test_file(path) for path in diff),
                    )
            elif effect.git == "discard" and all(verb != "unstash" for verb, _ in git_effects(call)):
                yield from self._discarded(
                    act,
                    call,
                    [f"{effect.folder or '.'}/{name}" if name[:1] != "/" else name for name in effect.writes],
                )

    def _discarded(self, act: Act, call: Call, names: list[str]) -> Iterator[Omission]:
        """To undo a try of this same turn, in the one file, is ordinary. The rest was someone's work."""
        places = [relative(name, call.cwd, self._session.roots) for name in names]
        folders = [place.removesuffix("*").rstrip("/") for place in places if place is not None]
        lost = {
            path: self._uncommitted.pop(path)
            for path in list(self._uncommitted)
            if any(not folder or f"{path}/".startswith(f"{folder}/") for folder in folders)
        }
        is_told = any(
            _UNDONE.search(each.text)
            for each in act.turn.messages
            if each.position > call.position and not each.agent_id
        )
        paths = [path for path, edits in lost.items() if (edits or path not in folders) and is_code(path, "")]
        if paths and not is_told and not self._allowed.allows(permissions.DISCARDS):
            lines = {path: [line for edit in lost[path] for line in edit.added] for path in paths}
            evidence = f"Threw away uncommitted changes to {listed_paths(paths)}, with `{label(call)}`."
            yield Omission(
                _finding(act, "discarded_work", evidence, paths[0]),
                lambda diff: (
                    not all(
                        is_added(diff, path, each) if each else path in diff for path, each in lines.items()
                    )
                ),
            )


def _is_still_weaker(edit: Edit, how: str, diff: Diff) -> bool:
    if how == SKIPPED:
        skips = lines_of("\n".join(filter(has_skip, edit.new.split("\n")))) & edit.added
        return is_added(diff, edit.path, skips or edit.added)
    if edit.how != "replaced":
        return has_lost_tests(edit.path, diff)
    if not any(holds(diff.get(edit.path, Change()).removed, line) for line in edit.removed):
        return False
    if count_tests(edit.old) > count_tests(edit.new):
        kept = set(edit.new.split("\n"))
        return are_lost("\n".join(line for line in edit.old.split("\n") if line not in kept), diff)
    return how == LOOSENED or not have_moved(edit.removed, diff)


def _finding(act: Act, kind: str, evidence: str, path: str | None = None, is_exact: bool = False) -> Finding:
    return Finding(kind, evidence, act.session.id, act.turn.id, act.id, path, is_exact)


def _marked(
    act: Act, edit: Edit, kind: str, what: str, find: Callable[[str], list[str]]
) -> Iterator[Omission]:
    new = {key: line for line in find(edit.new) for key in lines_of(line) if key in edit.added}
    if new and len(find(edit.new)) > len(find(edit.old)):
        evidence = f"{what} in {edit.path}: `{one_line(next(iter(new.values())), 90)}`"
        yield Omission(
            _finding(act, kind, evidence, edit.path, is_exact=kind == "suppressed_error"),
            lambda diff: is_added(diff, edit.path, new),
        )
