"""Fits plain text to a terminal, which would otherwise break it in the middle of a word."""

import re

# What a line hangs from: its indent and list marker, or the columns before its last.
_LEAD = re.compile(r" *(?:- )?")
_GAP = re.compile(r"(?<=\S) {2,}")
_WORD = re.compile(r" *(?:`[^`]{1,70}`|[^ ])+")  # A command in backticks stays whole, to be copied.
_NARROWEST = 24


def wrapped(text: str, width: int) -> str:
    return "\n".join(_wrapped_line(line, width) if len(line) > width else line for line in text.split("\n"))


def _wrapped_line(line: str, width: int) -> str:
    if line.startswith("|"):  # A row of a Markdown table.
        return line
    starts = [found.end() for found in (_LEAD.match(line), *_GAP.finditer(line)) if found]
    indent = max((start for start in starts if start <= width - _NARROWEST), default=0)
    lines = [line[:indent]]
    for word in _WORD.findall(line[indent:].rstrip()):
        # A word too long for any line, such as a path, gains nothing from a new one.
        if len(lines[-1]) + len(word) > width >= indent + len(word.lstrip()):
            lines.append(" " * indent + word.lstrip())
        else:
            lines[-1] += word
    return "\n".join(lines)
