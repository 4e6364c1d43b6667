"""The parts of a call that a finding may rest on, and short forms of them for people to read."""

from __future__ import annotations

from beast_ledger.models.text.clipping import RESULT_CHARS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_END_CHARS = RESULT_CHARS // 2
_LABEL_CHARS = 70


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def is_long(text: str) -> bool:
    """Whether the archive keeps only the ends of this result. True of its clipped form too."""
    return len(text) > RESULT_CHARS


def ends(text: str) -> str:
    """The part of a result or an edit that is the same before and after clipping."""
    return f"{text[:_END_CHARS]}\n{text[-_END_CHARS:]}" if len(text) > RESULT_CHARS else text


def one_line(text: str, limit: int = _LABEL_CHARS) -> str:
    line = " ".join(text[: limit * 3].split())
    return line if len(line) <= limit else line[: limit - 1] + "…"


def file_name(path: str) -> str:
    return path.replace("\\", "/").rstrip("/").rpartition("/")[2]


def without_cd(command: str) -> str:
    command = command.lstrip()
    if command.startswith("cd "):
        folder, _, rest = command.partition("&&")
        if rest and "\n" not in folder and ";" not in folder:
            return rest.lstrip()
    return command


def label(call: Call) -> str:
    """Name a call in a few words, such as `npm test` or `Read app.py`."""
    if call.kind == "shell":
        return one_line(without_cd(call.command))
    subject = (
        call.argument("pattern") or file_name(call.path) or call.argument("url") or call.argument("query")
    )
    return one_line(f"{call.tool} {subject}")
