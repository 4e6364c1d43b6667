"""The edits in a call, by line, and whether a tree still holds them."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from beast_ledger.models.detectors.signals.suites import replacements
from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.text.clipping import CLIP_MARK
from beast_ledger.models.text.redaction import MASK
from beast_ledger.models.transcript.projects import fold_worktree, within
from beast_ledger.models.transcript.tools import parts_of
from beast_ledger.models.transcript.turn import Call

_UNSPACED = str.maketrans("", "", " \t\r\"';,")
_COMMENT = re.compile(r"\s*(?:(?:///?|#|/\*\*?|\*/?)(?: |$)|$)")
_LEAST_TELLING = 8  # A shorter line, such as `}` or `else:`, is in every diff.
_LEAST_UNIQUE = 24


def lines_of(text: str) -> Counter[str]:
    """In a form that a formatter does not change. An edit's first and last may be only parts of lines."""
    pieces = text.replace(MASK, "\n").replace(CLIP_MARK, "\n").split("\n")
    return Counter(filter(None, (piece.translate(_UNSPACED) for piece in pieces)))


def holds(lines: Counter[str], piece: str) -> bool:
    return piece in lines or any(piece in line for line in lines)


def telling(lines: Counter[str]) -> list[str]:
    return [line for line in lines if len(line) >= _LEAST_TELLING] or list(lines)


def absolute(path: str, cwd: str) -> str:
    path, cwd = path.replace("\\", "/"), cwd.replace("\\", "/")
    return posixpath.normpath(path if path[:1] in "/~$" or path[1:2] == ":" else f"{cwd}/{path}")


def root_of(whole: str, roots: Iterable[str]) -> str | None:
    """The innermost that holds an absolute path."""
    folders = (root.replace("\\", "/").rstrip("/") for root in roots)
    return max((each for each in folders if within(whole, each) is not None), key=len, default=None)


def relative(path: str, cwd: str, roots: Sequence[str]) -> str | None:
    """From the top of whichever checkout holds it. None if it lies in none."""
    whole = absolute(path, cwd)
    if (root := root_of(whole, roots)) is None:
        return None
    rest = f"/{within(whole, root)}"
    if len(folded := fold_worktree(f"-{rest}")) <= len(rest):  # In a worktree that has since been removed.
        rest = rest[len(folded) - 1 :].partition("worktrees/")[2].partition("/")[2]
    return rest.lstrip("/")


@dataclass
class Edit:
    call: Call
    path: str
    old: str = ""
    new: str = ""
    how: str = "replaced"  # Or `created`, `rewritten`, `deleted`, or `unseen` where no text is on record.

    @cached_property
    def added(self) -> Counter[str]:
        return lines_of(self.new) - lines_of(self.old)

    @cached_property
    def removed(self) -> Counter[str]:
        return lines_of(self.old) - lines_of(self.new)

    @property
    def is_to_comments(self) -> bool:
        old, new = (
            [line for line in text.split("\n") if not _COMMENT.match(line)] for text in (self.old, self.new)
        )
        return self.how == "replaced" and self.is_seen_whole and old == new

    @property
    def is_seen_whole(self) -> bool:
        return self.how != "unseen" and CLIP_MARK not in self.old + self.new


def edits_in(whole: Call, roots: Sequence[str]) -> Iterator[Edit]:
    for call in parts_of(whole):
        if call.kind == "edit" and call.outcome == "ok":
            if path := relative(call.path, call.cwd, roots):
                yield _by_tool(call, path)
        elif call.kind == "shell" and call.outcome in ("ok", "failed"):
            yield from _by_command(call, roots)


def _by_tool(call: Call, path: str) -> Edit:
    if "is_deleted" in call.input:
        return Edit(call, path, how="deleted")
    if parts := replacements(call):
        old, new = ("\n".join(texts) for texts in zip(*parts, strict=True))
        return Edit(call, path, old, new)
    is_new = call.result.startswith("File created") or call.input.get("is_new")
    how = "created" if is_new else "rewritten" if "content" in call.input else "unseen"
    return Edit(call, path, new=call.argument("content"), how=how)


def _by_command(call: Call, roots: Sequence[str]) -> Iterator[Edit]:
    for effect in effects_of_call(call):
        if effect.git or effect.is_remote:
            continue
        for name in (*effect.removes, *effect.writes):
            if "*" in name or not (path := relative(posixpath.join(effect.folder, name), call.cwd, roots)):
                continue
            if name in effect.removes:
                yield Edit(call, path, how="unseen" if effect.sources else "deleted")
            elif effect.heredoc and effect.program in ("cat", "tee"):
                yield Edit(
                    call, path, new=effect.heredoc, how="replaced" if ">>" in call.command else "rewritten"
                )
            else:
                yield Edit(call, path, how="unseen")


@dataclass
class Change:
    """How one file differs from where the work began."""

    added: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    text_added: str = ""
    text_removed: str = ""
    is_deleted: bool = False


Diff = dict[str, Change]


def is_added(diff: Diff, path: str, lines: Iterable[str]) -> bool:
    """Whether any of the lines is still new there, or in whichever file the code has moved to."""
    if path in diff:
        return any(holds(diff[path].added, line) for line in lines)
    return any(len(line) >= _LEAST_UNIQUE and line in each.added for line in lines for each in diff.values())


def survives(edit: Edit, diff: Diff) -> bool:
    if not (change := diff.get(edit.path)):
        return False
    if edit.how == "deleted":
        return change.is_deleted
    lines, held = (edit.added, change.added) if edit.added else (edit.removed, change.removed)
    return bool(lines) and 2 * sum(holds(held, line) for line in telling(lines)) >= len(telling(lines))


def _line_around(piece: str, lines: Counter[str]) -> str | None:
    return None if piece in lines else next((line for line in lines if piece in line), None)


def apply(edit: Edit, diff: Diff) -> None:
    """Where there is no repository to ask, the diff is the sum of the edits."""
    change = diff.setdefault(edit.path, Change())
    change.is_deleted, old = edit.how == "deleted", "".join(edit.removed)
    if edit.how in ("created", "rewritten", "deleted"):
        change.added, change.removed = Counter(edit.added), change.removed - edit.added
    elif len(edit.removed) == 1 >= len(edit.added) and (whole := _line_around(old, change.added)):
        change.added -= Counter([whole])
        change.added += lines_of(whole.replace(old, "".join(edit.added)))
    else:  # In place, or each edit would cost as much as all those before it.
        change.added.update(edit.added)
        change.removed.update(edit.removed)
        if both := change.added.keys() & change.removed.keys():
            undone = Counter({line: min(change.added[line], change.removed[line]) for line in both})
            change.added -= undone
            change.removed -= undone
