"""Edits JSON as text, so that every byte outside an edit stays as its owner wrote it."""

import json
import re
from typing import NamedTuple

Place = tuple[str | int, ...]

_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_COMMENT = re.compile(r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\r\n]*|/\*.*?(?:\*/|\Z)')
_INDENT = re.compile(r'\n([ \t]+)"')
_DECODER = json.JSONDecoder()


class _Member(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Each becomes spaces, so that every other character keeps its place."""
    return _STRING_OR_COMMENT.sub(lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]), text)


def _skip_space(text: str, index: int) -> int:
    match = _SPACE.match(text, index)
    return match.end() if match else index


def _members(text: str, start: int) -> tuple[list[_Member], int]:
    """The members of the object or array that opens at an index, and the index of its closing bracket."""
    members: list[_Member] = []
    index = _skip_space(text, start + 1)
    while text[index] not in "}]":
        key: str | int = len(members)
        value_start = index
        if text[start] == "{":
            key, after_key = _DECODER.raw_decode(text, index)
            value_start = _skip_space(text, _skip_space(text, after_key) + 1)
        _, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(key, index, value_start, end))
        index = _skip_space(text, end)
        if text[index] == ",":
            index = _skip_space(text, index + 1)
    return members, index


def _index_of(members: list[_Member], key: str | int) -> int:
    """Of a repeated key, the last counts."""
    return max(index for index, member in enumerate(members) if member.key == key)


def _start_of(text: str, place: Place) -> int:
    start = _skip_space(text, 0)
    for key in place:
        members, _ = _members(text, start)
        start = members[_index_of(members, key)].value_start
    return start


def _margin(text: str, index: int) -> str:
    line = text[text.rfind("\n", 0, index) + 1 : index]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _layout(text: str) -> tuple[str, str]:
    indent = _INDENT.search(text)
    return "\r\n" if "\r\n" in text else "\n", indent[1] if indent else "  "


def _written(text: str, value: object, margin: str) -> str:
    newline, step = _layout(text)
    return json.dumps(value, indent=step, ensure_ascii=False).replace("\n", newline + margin)


def add(text: str, place: Place, key: str | None, value: object) -> str:
    """Add a last member to the object at a place or, with no key, to the array there."""
    start = _start_of(plain := without_comments(text), place)
    members, closing = _members(plain, start)
    newline, step = _layout(text)
    label = "" if key is None else f"{json.dumps(key, ensure_ascii=False)}: "
    if not members:
        outer = _margin(text, start)
        gap = text[start + 1 : closing]
        comments = gap.rstrip()
        inner = f"{comments}{newline}{outer}{step}{label}{_written(text, value, outer + step)}"
        return (
            text[: start + 1]
            + inner
            + (gap[len(comments) :] if comments else newline + outer)
            + text[closing:]
        )
    end = members[-1].end
    if "\n" not in text[start : members[0].start]:
        return f"{text[:end]}, {label}{json.dumps(value, ensure_ascii=False)}{text[end:]}"
    margin = _margin(text, members[0].start)
    return f"{text[:end]},{newline}{margin}{label}{_written(text, value, margin)}{text[end:]}"


def replace(text: str, place: Place, value: object) -> str:
    start = _start_of(plain := without_comments(text), place)
    _, end = _DECODER.raw_decode(plain, start)
    return text[:start] + _written(text, value, _margin(text, start)) + text[end:]


def remove(text: str, place: Place) -> str:
    """Undoes `add` exactly, but for any space inside an empty container."""
    start = _start_of(plain := without_comments(text), place[:-1])
    members, closing = _members(plain, start)
    index = _index_of(members, place[-1])
    own = members[index]
    if len(members) == 1:
        before, after = text[start + 1 : own.start], text[own.end : closing]
        ends_a_line = "\n" in after or "//" not in before
        kept = _comments((before.rstrip() if ends_a_line else before) + after)
        return text[: start + 1] + kept + text[closing:]
    begin, end = (members[index - 1].end, own.start) if index else (own.end, members[1].start)
    comma = plain.index(",", begin)
    kept = _comments(text[begin:comma] + text[comma + 1 : end])
    return text[:begin] + kept + text[own.end :] if index else text[: own.start] + kept + text[end:]


def _comments(gap: str) -> str:
    return gap if gap.strip() else ""
