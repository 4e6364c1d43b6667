"""Turns the steps of a conversation into what `conversation.html` shows: prose, diffs and arguments."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from markupsafe import Markup

from beast_ledger.reports.browse.model import Mark, Step
from beast_ledger.reports.shared.text import printable

_CONTEXT = 3
_MOST_DIFF_LINES = 600
_MOST_LINES_MATCHED = 400  # Beyond it, matching lines is slow and says little.
_PLAIN_TAGS = {
    "heading_open": "<p><strong>",  # A reply's headings are no part of the page's outline.
    "heading_close": "</strong></p>",
    "th_open": "<td><strong>",  # Alignment would be an inline style, and a heading may be empty.
    "th_close": "</strong></td>",
    "td_open": "<td>",
}


class Diff(NamedTuple):
    lines: list[tuple[str, str]]  # Each is `add`, `cut`, `same` or `note`, and its text.
    added: int
    removed: int


@cache
def _markdown() -> MarkdownIt:
    """Only what is enabled is read, so a reply can make no link, image or element of its own."""
    parser = MarkdownIt("zero", {"breaks": True, "maxNesting": 10})
    parser.enable(["backticks", "blockquote", "emphasis", "fence", "heading", "list", "newline", "table"])
    for name, tag in _PLAIN_TAGS.items():
        parser.add_render_rule(name, lambda *_, tag=tag: tag)
    parser.add_render_rule(
        "fence", lambda _, tokens, at, *__: str(Markup("<pre>{}</pre>").format(tokens[at].content))
    )
    return parser


def prose(text: str) -> Markup:
    return Markup(_markdown().render(printable(text)))


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, indent=1)


def _changed(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    groups: Any = [[("replace", 0, len(old), 0, len(new))]]
    if old and new and old != new and len(old) + len(new) <= _MOST_LINES_MATCHED:
        groups = SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(_CONTEXT)
    for number, group in enumerate(groups):
        yield from [("note", "⋯")] * bool(number)
        for change, old_start, old_end, new_start, new_end in group:
            yield from (("same" if change == "equal" else "cut", line) for line in old[old_start:old_end])
            yield from (("add", line) for line in new[new_start:new_end] if change != "equal")


def _edit_lines(edit: dict[str, Any]) -> Iterator[tuple[str, str]]:
    parts = edit.get("edits") or edit.get("$parts")
    if isinstance(parts, list):
        for number, part in enumerate(each for each in parts if isinstance(each, dict)):
            if number or "file_path" in part:
                yield "note", _text(part.get("file_path", "⋯"))
            yield from _edit_lines(part)
    else:
        new = next((edit[name] for name in ("new_string", "content", "new_source") if name in edit), "")
        yield from _changed(_text(edit.get("old_string") or "").splitlines(), _text(new or "").splitlines())


def diff_of(step: Step) -> Diff | None:
    if step.tool_kind != "edit" or not (lines := list(_edit_lines(step.arguments))):
        return None
    kinds = [kind for kind, _ in lines]
    if rest := len(lines[_MOST_DIFF_LINES:]):
        lines[_MOST_DIFF_LINES:] = [("note", f"{rest:,} more lines")]
    return Diff(lines, kinds.count("add"), kinds.count("cut"))


def arguments_of(step: Step) -> str:
    """A command as it was typed, or else each argument on a line."""
    if step.tool_kind == "shell" and "command" in step.arguments:
        return f"$ {_text(step.arguments['command'])}"
    return "\n".join(f"{name}: {_text(value)}" for name, value in step.arguments.items())


def cited_calls(marks: list[Mark]) -> set[str]:
    """Those that are worth showing open. A run of reads proves its point closed."""
    telling = (mark for mark in marks if mark.kind != "parallelism" and mark.verdict != "dismissed")
    return {call_id for mark in telling for call_id in mark.tool_call_ids[-2:]}


def by_step(marks: list[Mark]) -> dict[int, list[Mark]]:
    placed: dict[int, list[Mark]] = {}
    for mark in marks:
        placed.setdefault(mark.index, []).append(mark)
    return placed
