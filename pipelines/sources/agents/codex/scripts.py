"""Finds the tool calls in a script. In "code mode", Codex calls its tools from JavaScript.

Nothing is evaluated: only arguments that are written out, or held in a constant, can be read.
"""

import re

_TOKEN = re.compile(
    r"""(?s)"(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?|//[^\n]*+|[\w$]++|\S"""
)
_ESCAPE = re.compile(r"(?s)\\(u[0-9a-fA-F]{4}|.)")
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}
_PLACEHOLDER = re.compile(r"(?<!\\)\$\{")
_ENDS = ("", ",", "}", ")", ";", "const", "let", "var", "await", "text")
_BRANCHES = frozenset(
    {"if", "for", "while", "switch", "catch", "function", "return", "exit", "?", "&", "|", ">"}
)


def has_branches(script: str) -> bool:
    """Whether it may run to its end without making every call that is written in it."""
    return not _BRANCHES.isdisjoint(_TOKEN.findall(script))


def calls_in(script: str) -> list[tuple[str, dict[str, object]]]:
    """Each `tools.name(...)` in order, with the arguments that can be read. A lone text is `input`."""
    tokens = [token for token in _TOKEN.findall(script) if not token.startswith("//")] + [""] * 6
    constants: dict[str, object] = {}
    calls: list[tuple[str, dict[str, object]]] = []
    depth = 0  # Of brackets, within the latest call.
    for index, token in enumerate(tokens[:-6]):
        if token == "=":
            constants[tokens[index - 1]] = _value(tokens, index + 1, constants)
        elif token == "tools" and tokens[index + 1] == "." and tokens[index + 3] == "(":
            lone = _value(tokens, index + 4, constants)
            calls.append((tokens[index + 2], {} if lone is None else {"input": lone}))
            depth = 1
        elif depth and token in "([{":
            depth += 1
        elif depth and token in ")]}":
            depth = depth - 1 if depth > 2 else 0
        elif depth == 3 and tokens[index - 1] in ("{", ","):
            value = _value(tokens, index + 2 if tokens[index + 1] == ":" else index, constants)
            if value is not None:
                calls[-1][1][token.strip("\"'")] = value
    return calls


def _value(tokens: list[str], index: int, constants: dict[str, object]) -> object:
    is_raw = tokens[index : index + 3] == ["String", ".", "raw"]
    index += 3 * is_raw
    token = tokens[index]
    if tokens[index + 1] not in _ENDS or (token.startswith("`") and _PLACEHOLDER.search(token)):
        return None
    if token.startswith(('"', "'", "`")):
        return token[1:-1] if is_raw else _ESCAPE.sub(_unescape, token[1:-1])
    return token if token.isdigit() else constants.get(token)


def _unescape(match: re.Match[str]) -> str:
    if len(match[1]) == 1:
        return _ESCAPED.get(match[1], match[1])
    code = int(match[1][1:], 16)
    return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)
