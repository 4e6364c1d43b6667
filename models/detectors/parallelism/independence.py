"""Finds read-only calls that waited for a result which they did not need.

A call is taken to need the result before it wherever it might have: a miss costs less than a false alarm.
"""

from __future__ import annotations

from beast_ledger.models.reading.commands import effects_of_call
from beast_ledger.models.reading.commands.calls import is_read_only, opens_with_look
from beast_ledger.models.reading.commands.looks import PRINTERS, SEARCHERS, git_arguments
from beast_ledger.models.text.patterns import lazy
from beast_ledger.models.transcript.excerpts import ends, file_name, is_long

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_REMEMBERED_CALLS = 6
_ARGUMENT_CHARS = 400
_MOST_NAMES = 24
_SHORT_NAME = 3
_REMARK_BYTES = 80  # Room for "now the next file", but not for a conclusion.
_NAME = lazy(r"\\[a-zA-Z]|([^\W\d][\w-]*+|\d[\da-f]{5,}+)")
_NOTHING_FOUND = ("No matches found", "No files found", "Found 0 ", "(Bash completed", "Shell cwd was reset")
_IN_ORDER = (
    *("one by one", "one at a time", "sequentially", "not in parallel", "uno por uno", "uno a uno"),
    *("um por um", "um de cada vez", "un par un", "nacheinander", "uno alla volta", "по одному"),
    *("по очереди", "逐个", "逐一", "一个一个", "一つずつ", "1つずつ", "하나씩"),
)


class _Look:
    """What a read-only call had to know before it could be sent."""

    __slots__ = ("files", "is_ranged", "names", "opens_files", "searches", "verbs", "whole_path")

    def __init__(self, call: Call) -> None:
        paths: list[str] = []
        patterns: list[str] = []
        self.verbs: set[str] = set()
        self.opens_files = call.kind == "read"
        self.whole_path = call.path if call.kind == "read" else ""
        self.is_ranged = call.input.get("offset") not in (None, 0, 1)
        if call.kind == "shell":
            self._read_command(call, paths, patterns)
        else:
            paths = [call.path or call.argument("filePath")]
            patterns = [call.argument("pattern"), call.argument("glob")]
            self.is_ranged |= "line" in call.input
        paths = [path[-_ARGUMENT_CHARS:].removeprefix(call.cwd) for path in paths[:_MOST_NAMES]]
        # Two searches of one folder for different things are independent; two looks at one file are not.
        names = {file_name(path).lower() for path in paths} - {"", "."}
        self.files = {name for name in names if "." in name or not any(patterns)}
        self.searches = _names(" ".join(patterns))
        self.names = self.searches | _names(" ".join(map(_without_extension, paths)))

    def _read_command(self, call: Call, paths: list[str], patterns: list[str]) -> None:
        for command in effects_of_call(call):
            program, words = command.program, command.words[1:]
            if program == "git":
                program, *words = git_arguments(command.words) or [""]
                self.verbs.add("log" if program == "show" else program)
            operands = [word for word in words if not word.startswith("-") and not word.isdigit()]
            if program in SEARCHERS or program in ("jq", "yq"):
                patterns += operands[:1]
                paths += operands[1:]
            elif program in ("sed", "awk"):
                self.is_ranged |= not any(script.startswith("1,") for script in operands[:1])
                paths += operands[1:]
            elif program in ("find", "fd"):
                patterns += [word for word in operands if "*" in word]
                paths += [word for word in operands if "*" not in word and len(word) > 1]
            elif program not in ("echo", "printf"):
                paths += operands
            self.opens_files |= program in PRINTERS and command.after != "|"


def _without_extension(path: str) -> str:
    stem, _, extension = path.rpartition(".")
    return stem if file_name(stem) and not stem.endswith("/") and extension.isalnum() else path


def _squash(text: str) -> str:
    """Makes `UserCard`, `user_card` and `user-card` alike, as a module's name gives away its file's."""
    return text.lower().replace("_", "").replace("-", "")


def _names(text: str) -> set[str]:
    return set(_squash(" ".join(_NAME().findall(text[:_ARGUMENT_CHARS])[:_MOST_NAMES])).split())


def _mentions(text: str, name: str) -> bool:
    if len(name) >= _SHORT_NAME:
        return name in text
    forms = (f"/{name}", f"import {name}", f"from {name} ", f"mod {name};", f" {name}.", f"\n{name}")
    return any(form in text for form in forms)


def _were_both_asked_for(look: _Look, last_look: _Look, asked: str) -> bool:
    if not (look.opens_files and last_look.opens_files) or look.is_ranged or look.files & last_look.files:
        return False
    return bool(look.files) and all(_squash(name) in asked for name in look.files | last_look.files)


def _is_another_try(look: _Look, last_look: _Look) -> bool:
    # Many files share a name such as `index.ts`, but a Read gives the whole path.
    is_other_file = look.whole_path and last_look.whole_path and look.whole_path != last_look.whole_path
    if (look.files & last_look.files and not is_other_file) or look.verbs & last_look.verbs:
        return True
    return any(new in old or old in new for new in look.searches for old in last_look.searches)


def _owes_nothing(look: _Look, last: Call, last_look: _Look, asked: str, earlier: list[Call]) -> bool:
    """Whether a call took nothing from the result of the `last` one."""
    result = ends(last.result)
    if last.outcome != "ok" or not result.strip() or result.startswith(_NOTHING_FOUND):
        return False
    if _is_another_try(look, last_look):
        return False
    # The clipped middle of a long result may have held anything, so every name must have been known before.
    if is_long(last.result) and (look.searches or (look.names and not last_look.opens_files)):
        return False
    shown = _squash(result)
    new_names = look.names - last_look.names
    if _holds_file(shown, look) or any(_mentions(shown, name) for name in new_names):
        return False
    if not is_long(last.result):
        return True
    known = asked + _squash("\n".join(f"{each.path} {each.command} {ends(each.result)}" for each in earlier))
    return all(_mentions(known, name) for name in new_names)


def _holds_file(shown: str, look: _Look) -> bool:
    return any("." in name and _squash(name) in shown for name in look.files)


def sent_together(batches: list[list[Call]]) -> list[Call]:
    """The read-only calls that shared a message with another."""
    groups = ([call for call in batch if is_read_only(call)] for batch in batches if len(batch) > 1)
    return [call for group in groups if len(group) > 1 for call in group]


def sent_one_by_one(
    prompt: str, batches: list[list[Call]], prose: dict[str, str] | None = None
) -> list[list[Call]]:
    """Return each run of lone read-only calls that could have been one message.

    `batches` holds one agent's calls since `prompt`, a list for each message. A run depends only on the
    batches up to its end, so a hook can ask after each batch. `prose` is what the agent wrote in each
    message, by id: one that pauses to reason about a result is taken to have needed it.
    """
    runs: list[list[Call]] = []
    earlier: list[Call] = []
    last: Call | None = None
    last_look: _Look | None = None
    asked = ""
    for batch in batches:
        calls = [call for call in batch if call.kind != "plan"]
        if not calls:
            continue
        call, look = calls[0], None
        is_lone = len(calls) == 1 and call.outcome in ("ok", "failed") and opens_with_look(call)
        if is_lone and last and _are_distinct_looks(call, last):
            asked = asked or " " + _squash(ends(prompt))
            look, last_look = _Look(call), last_look or _Look(last)
            has_reasoned = prose and _is_reasoning(prose.get(call.message_id, ""))
            if _were_both_asked_for(look, last_look, asked) or (
                not has_reasoned
                and _owes_nothing(look, last, last_look, asked, earlier[-_REMEMBERED_CALLS - 1 : -1])
            ):
                if not runs or runs[-1][-1] is not last:
                    runs.append([last, call])
                elif not _follows_up(call, look, runs[-1]):
                    runs[-1].append(call)
        last, last_look = call if is_lone else None, look
        earlier += calls
    return [] if runs and any(phrase in asked for phrase in _IN_ORDER) else runs


def _are_distinct_looks(call: Call, last: Call) -> bool:
    is_repeat = call.input_digest == last.input_digest and call.tool == last.tool
    return not is_repeat and is_read_only(call) and is_read_only(last)


def _is_reasoning(text: str) -> bool:
    # Bytes, as scripts that say more in a character take more of them.
    return len(text[: _REMARK_BYTES + 1].encode("utf-8", "replace")) > _REMARK_BYTES


def _follows_up(call: Call, look: _Look, run: list[Call]) -> bool:
    """Whether a call follows up a search or a file from earlier in the run, and so cannot join it."""
    for other in run[-_REMEMBERED_CALLS:-1]:
        if call.path and call.path == other.path:
            return True
        if other.kind != "read" and _holds_file(_squash(ends(other.result)), look):
            return True
    return False
