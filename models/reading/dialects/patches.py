"""Reads an `apply_patch` envelope as one edit for each file."""

import re

from beast_ledger.models.reading.dialects.standard_calls import Use, text_in, together
from beast_ledger.models.transcript import tools

BEGIN, END = "*** Begin Patch", "*** End Patch"
_HEADER = re.compile(r"(?m)^\*\*\* (Add|Update|Delete) File: (.+)$")
_MOVE = "*** Move to: "


def edits_in(patch: str) -> list[Use]:
    edits: dict[str, Use] = {}  # A file that is deleted and added again was rewritten.
    pieces = _HEADER.split(patch.replace("\r\n", "\n"))[1:]
    for verb, name, body in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
        path, lines = name.strip(), body.removeprefix("\n").removesuffix("\n").split("\n")
        old, new = (
            "\n".join(line[1:] for line in lines if line[:1] in ("", " ", sign)) for sign in ("-", "+")
        )
        if verb == "Add":
            edits[path] = Use("Write", {"file_path": path, "content": new, "is_new": path not in edits})
        elif verb == "Delete":
            edits[path] = Use("Edit", {"file_path": path, "is_deleted": True})
        else:
            edits[path] = Use("Edit", {"file_path": path, "old_string": old, "new_string": new})
            if lines[0].startswith(_MOVE):
                moved = lines[0].removeprefix(_MOVE).strip()
                edits[moved] = Use("Write", {"file_path": moved, "is_new": True})
    return list(edits.values())


def patch_use(patch: str) -> Use:
    return together(edits_in(patch) or [Use(tools.SCRIPT, {"input": patch})])


def edits_made(changes: object) -> list[Use]:
    """The same, from Codex's record of what a patch changed."""
    lines = []
    for path, change in changes.items() if isinstance(changes, dict) else ():
        fields = change if isinstance(change, dict) else {}
        verb = {"add": "Add", "delete": "Delete"}.get(text_in(fields, "type"), "Update")
        lines.append(f"*** {verb} File: {path}")
        if moved := text_in(fields, "move_path"):
            lines.append(_MOVE + moved)
        if verb == "Add":
            lines += [f"+{line}" for line in text_in(fields, "content").removesuffix("\n").split("\n")]
        else:
            lines.append(text_in(fields, "unified_diff").removesuffix("\n"))
    return edits_in("\n".join([*lines, END]))
