"""An exact edit of the Constitution: whether it fits, applying it, and its inverse."""

import re
from typing import NamedTuple

from beast_ledger.models.live.constitution import MOST_CHARS, normalise
from beast_ledger.models.text.saved_text import decode, encode_like


class MisfitError(Exception):
    """The message says why the edit does not apply."""


class Edit(NamedTuple):
    before: str
    after: str


def replace(edit: Edit, text: str) -> str:
    """Make the one replacement, with none of the conditions of an amendment. Both texts are normalised."""
    if not edit.before.strip() or edit.before not in text:
        raise MisfitError("the text that it replaces is not in the Constitution")
    if text.find(edit.before) != text.rfind(edit.before):
        raise MisfitError("the text that it replaces is in the Constitution more than once")
    return normalise(text.replace(edit.before, edit.after).encode("utf-8", "replace"))


def apply(edit: Edit, text: str) -> str:
    amended = replace(edit, text)
    if amended == text or (edit.before in edit.after and edit.after in text):
        raise MisfitError("the Constitution already says that")
    if not amended:
        raise MisfitError("it would leave the Constitution empty")
    if len(amended) > max(MOST_CHARS, len(text)):
        raise MisfitError(
            f"it would take the Constitution past the {MOST_CHARS:,} characters that are injected"
        )
    return amended


def between(old: str, new: str) -> Edit:
    """The edit that turns one text into the other: the changed lines, and enough around them to be unique."""
    old_lines, new_lines = old.split("\n"), new.split("\n")
    most = min(len(old_lines), len(new_lines))
    head = next((n for n in range(most) if old_lines[n] != new_lines[n]), most)
    tail = next((n for n in range(most - head) if old_lines[-1 - n] != new_lines[-1 - n]), most - head)
    while True:
        edit = Edit(*("\n".join(lines[head : len(lines) - tail]) for lines in (old_lines, new_lines)))
        is_unique = edit.before.strip() and old.find(edit.before) == old.rfind(edit.before)
        if not (head or tail) or (is_unique and old.replace(*edit) == new):
            return edit
        head, tail = max(0, head - 1), max(0, tail - 1)


def rewrite(saved: bytes, amended: str) -> bytes:
    """Lines that stay keep their spaces, and the file its encoding and line endings."""
    text = decode(saved)
    kept = {line.replace("\u00a0", " ").rstrip(): line for line in reversed(text.split("\n")) if line.strip()}
    lines = [kept.get(line, line) for line in amended.split("\n")]
    ending = re.search(r"\n*\Z", text[-100:])
    return encode_like("\n".join(lines) + (ending[0] if ending else ""), saved)
