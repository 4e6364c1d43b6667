"""Removes secrets from text before it is stored.

Every stored byte passes through here, so each rule first looks for a literal, and its pattern is compiled
only when that turns up.
"""

from __future__ import annotations

from beast_ledger.models.patterns import lazy
from beast_ledger.models.secret_patterns import ASSIGNMENTS, PLACES, PRIVATE_KEY, VENDOR_KEY, VENDOR_OPENING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from re import Match

MASK = "[REDACTED]"
_SHORTEST_SECRET_TEXT = 7

# Every vendor key is a long run of these characters, and such runs are quick to find.
_KEY_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
_RUNS = bytes(ord("k") if byte in _KEY_CHARACTERS else ord(" ") for byte in range(256))
_LONG_RUN = b"k" * 19

_LITERALS = tuple({**ASSIGNMENTS, **PLACES})
_ANY_VENDOR = len(_LITERALS)
# Patterns, of which text with a secret in it must match one.
CLUES = (*(b"(?i)" + literal for literal in _LITERALS), VENDOR_OPENING)
_PATTERNS = {
    source: lazy(b"(?x)" + source)
    for source in (VENDOR_KEY, PRIVATE_KEY, *PLACES.values(), *(rule for rule, _ in ASSIGNMENTS.values()))
}
_NOT_SECRETS = frozenset(
    b"""none null nil true false undefined string bytes number boolean bool optional required await self this
    example redacted failed passed error skipped invalid missing""".split()
)
_SECRET_NAMES = ("password", "passwd", "passphrase", "secret", "apikey", "privatekey", "secretkey", "token")
_SECRET_KEY_KINDS = (
    b"api",
    b"access",
    b"private",
    b"account",
    b"auth",
    b"master",
    b"signing",
    b"encryption",
    b"client",
    b"license",
)
_WORD_BYTES = _KEY_CHARACTERS.translate(None, b"0123456789-")


def _is_placeholder(value: bytes) -> bool:
    if value.startswith((b"${", b"$(", b"{", b"<", b"[", b"***", b"...", b"%s")):
        return True
    return value.startswith(b"$") and value[1:].rstrip(b",;)").replace(b"_", b"").isalpha()


def _secret_length(data: bytes, match: Match[bytes], is_any_word: bool) -> int:
    """How much of an assigned value is a secret: none, if it is code such as `token = next_token`."""
    begin, end = match.span(match.lastgroup or 0)
    start, value = match.start(), data[begin:end]
    is_constant = data[start : start + 3].isupper()
    is_quoted, is_tight = match.lastgroup != "bare", data[begin - 1 : begin] == b"="
    if _is_placeholder(value) or (match["comma"] and not is_constant):
        return 0
    is_short_name = match[0].startswith(b"pass") and match[0][4:5] not in b"wp"
    if match[0].startswith(b"key") and not is_constant:
        if not data[max(0, start - 12) : start].lower().rstrip(b"_-").endswith(_SECRET_KEY_KINDS):
            return 0
    elif is_short_name and data[start - 1 : start].isalpha() and not data[start : start + 1].isupper():
        return 0  # Such as `bypass`.
    # The shell's `NAME=value` is never code, whatever the value holds.
    is_literal = is_quoted or (is_tight and is_constant)
    if not is_quoted:
        value = value.partition(b"&")[0].partition(b";")[0] if is_tight and not is_constant else value
        value = value.rstrip(b",;)}")
    if len(value) < 4 or value.lower() in _NOT_SECRETS:
        return 0
    is_random = bool(value.translate(None, _WORD_BYTES + b" ")) and not value.isdigit()
    if not is_literal and (b"(" in value or b"[" in value or b"<" in value):
        return 0
    if is_short_name and not (is_tight and is_constant):
        return (
            len(value)
            if is_random and (is_quoted or is_tight or not is_constant) and b" " not in value
            else 0
        )
    if not is_any_word:
        is_token = len(value) >= 8 and (is_random or (is_literal and len(value) >= 16))
        return (
            len(value) if is_token and b" " not in value and not value.startswith((b"/", b"./", b"~/")) else 0
        )
    # A plain word that ends its line is a setting. Before a comma, a bracket or more words, it is not.
    ends_line = begin + len(value) == end and data[end : end + 1] in (b"", b"\n", b"\r", b"\\", b"`", b'"')
    is_variable = data[begin - 2 : begin] == b"= " and not (value.isalpha() and value.islower())
    is_named = b"pass" in value.lower() or b"." in value or is_variable
    is_word = (ends_line and not is_named) or (is_tight and data[begin + len(value) : end][:1] in b"&;")
    return len(value) if is_literal or is_random or is_word or value.isdigit() else 0


def _named_spans(data: bytes, lowered: bytes, literal: bytes) -> Iterator[tuple[int, int]]:
    if literal in ASSIGNMENTS:
        source, is_any_word = ASSIGNMENTS[literal]
        for match in _PATTERNS[source]().finditer(lowered):
            if length := _secret_length(data, match, is_any_word):
                begin = match.start(match.lastgroup or 0)
                yield begin, begin + length
    if literal in PLACES:
        for match in _PATTERNS[PLACES[literal]]().finditer(lowered):
            if not _is_placeholder(match[match.lastgroup or 0]):
                yield match.span(match.lastgroup or 0)


def _vendor_spans(data: bytes) -> Iterator[tuple[int, int]]:
    runs = data.translate(_RUNS)
    end = 0
    while (start := runs.find(_LONG_RUN, end)) >= 0:
        end = runs.find(b" ", start)
        end = len(runs) if end < 0 else end
        for match in _PATTERNS[VENDOR_KEY]().finditer(data, start, end):
            yield match.span()


def scan_plainly(data: bytes) -> Sequence[int] | None:
    """The places in `CLUES` of those that may match."""
    lowered = data.lower()
    return [*(index for index, literal in enumerate(_LITERALS) if literal in lowered), _ANY_VENDOR]


_scan: Callable[[bytes], Sequence[int] | None] = scan_plainly


def use_scanner(scan: Callable[[bytes], Sequence[int] | None]) -> None:
    """Replace `scan_plainly` with something quicker than the standard library has."""
    global _scan
    _scan = scan


def redact(text: str) -> str:
    """Replace vendor keys, tokens, private keys, and passwords in URLs and assignments with `MASK`."""
    if len(text) < _SHORTEST_SECRET_TEXT:
        return text
    data = text.encode("utf-8", "replace")
    clues = _scan(data)
    if not clues:
        return text
    lowered = data.lower()
    spans: list[tuple[int, int]] = []
    for clue in clues:
        if clue == _ANY_VENDOR:
            spans += _vendor_spans(data)
            continue
        spans += _named_spans(data, lowered, _LITERALS[clue])
        if _LITERALS[clue] == b"key" and b"PRIVATE KEY" in data:
            spans += [match.span() for match in _PATTERNS[PRIVATE_KEY]().finditer(data)]
    if not spans:
        return text
    pieces, done = [], 0
    for begin, end in sorted(spans):
        if begin >= done:
            pieces += [data[done:begin], MASK.encode()]
        done = max(done, end)
    return b"".join([*pieces, data[done:]]).decode("utf-8", "replace")


def is_secret_name(name: str) -> bool:
    """Tell whether a tool argument of this name holds a secret, whatever its value looks like."""
    return name.lower().replace("_", "").replace("-", "").endswith(_SECRET_NAMES)
