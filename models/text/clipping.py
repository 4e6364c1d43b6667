"""How much of each text is kept. Text is always redacted first, then digested, then clipped."""

from __future__ import annotations

import zlib

from beast_ledger.models.text.redaction import MASK, is_secret_name, redact

PROSE_CHARS = 32_000  # Prompts, replies, commands, paths and subagent reports.
RESULT_CHARS = 4_000
EDIT_CHARS = 4_000  # Every other text argument.
NOTE_CHARS = 1_000  # Text that the client injects, such as an expanded skill.
CLIP_MARK = "[… clipped "

_WHOLE_ARGUMENTS = frozenset({"command", "file_path", "notebook_path", "path", "pattern", "url", "prompt"})
_INCIDENTAL_ARGUMENTS = frozenset({"description", "timeout"})
_MOST_VALUES = 400
_DEEPEST = 6
_SHORTEST_KEY = 19  # No shorter word is a secret by its shape.

_VERDICT_WORDS = ("fail", "error", "panic", "passed", "passing", "exception", "✗", "✘", "✖", "not ok")
_VERDICT_LINES_PER_WORD = 4
_VERDICT_LINE_CHARS = 200


def digest(text: str) -> str:
    """A short fingerprint for telling equal texts. CRC-32 and length, as `hashlib` is slow to import."""
    return f"{zlib.crc32(text.encode('utf-8', 'replace')):08x}{len(text):x}"


def clip(text: str, limit: int, keep_verdicts: bool = False) -> str:
    """Keep the head and tail. The mark holds a digest, so texts clip alike only if they were alike."""
    if len(text) <= limit:
        return text
    half = limit // 2
    middle = text[half:-half]
    kept = _verdict_lines(text, half, len(text) - half) if keep_verdicts else ""
    return f"{text[:half]}\n{CLIP_MARK}{len(middle)} characters, {digest(middle)} …]\n{kept}{text[-half:]}"


def _verdict_lines(text: str, start: int, end: int) -> str:
    """The first and last lines between two offsets that may say how a check went."""
    lowered = text.replace("İ", "I").lower()  # The one letter whose lower case is longer.
    lines: dict[int, str] = {}
    for word in _VERDICT_WORDS:
        low, high = start, end
        for turn in range(_VERDICT_LINES_PER_WORD):
            found = lowered.rfind(word, low, high) if turn % 2 else lowered.find(word, low, high)
            if found < 0:
                break
            earliest = max(0, found - _VERDICT_LINE_CHARS // 2)
            begin = text.rfind("\n", earliest, found) + 1 or earliest
            line = lines[begin] = text[begin : begin + _VERDICT_LINE_CHARS].partition("\n")[0]
            low, high = (low, begin) if turn % 2 else (max(found + 1, begin + len(line)), high)
    return "".join(f"{lines[begin]}\n" for begin in sorted(lines)) + "[…]\n" if lines else ""


def keep_prose(text: str) -> str:
    return clip(redact(text), PROSE_CHARS)


def keep_note(text: str) -> str:
    return clip(redact(text), NOTE_CHARS)


def keep_result(text: str, kind: str) -> tuple[str, str, int]:
    """Return the stored form of a result of this kind of tool, with its digest and full length."""
    clean = redact(text)
    limit = PROSE_CHARS if kind in ("delegate", "ask") else RESULT_CHARS
    return clip(clean, limit, kind not in ("read", "search", "edit", "web")), digest(clean), len(clean)


def keep_input(arguments: dict[str, object]) -> tuple[dict[str, object], str]:
    """Return the stored form of a call's arguments, and a digest of those that decide what it does."""
    kept = _keep_mapping(arguments, [_MOST_VALUES], 0)
    return kept, input_digest(kept)


def input_digest(kept: dict[str, object]) -> str:
    return digest(
        "\0".join(f"{name}={kept[name]}" for name in sorted(kept) if name not in _INCIDENTAL_ARGUMENTS)
    )


def _keep_mapping(values: dict[str, object], allowance: list[int], depth: int) -> dict[str, object]:
    kept = {}
    for name in list(values)[:_MOST_VALUES]:
        is_plain = len(name) < _SHORTEST_KEY and name.isidentifier()
        kept[name if is_plain else keep_note(name)] = _keep_value(name, values[name], allowance, depth)
    return kept


def _keep_value(name: str, value: object, allowance: list[int], depth: int) -> object:
    allowance[0] -= 1
    is_spent = allowance[0] < 0 or depth > _DEEPEST
    if isinstance(value, str):
        if depth == 0 and name in _WHOLE_ARGUMENTS:
            return keep_prose(value)
        if value and is_secret_name(name):
            return MASK
        return "…" if is_spent else clip(redact(value), EDIT_CHARS)
    if isinstance(value, dict):
        return "…" if is_spent else _keep_mapping(value, allowance, depth + 1)
    if isinstance(value, list):
        return "…" if is_spent else [_keep_value(name, v, allowance, depth + 1) for v in value[:_MOST_VALUES]]
    return value
