"""Removes secrets from text before it is stored.

Every stored byte passes through here, so each rule first looks for a literal, and its pattern is compiled
only when that turns up. Hooks seldom get further, so what judges a match is imported late.
"""

from __future__ import annotations

from beast_ledger.models.text import secret_patterns as rules
from beast_ledger.models.text.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from re import Match

    Span = tuple[int, int]

# Raise this, and `READER_VERSION`, whenever more is redacted: what is already stored is then cleaned.
REDACTION_VERSION = 2
MASK = "[REDACTED]"
_SHORTEST_SECRET_TEXT = 7

# Every vendor key is a long run of these characters, and such runs are quick to find.
_KEY_CHARACTERS = rules.ALPHABET + b"_-."
_RUNS = bytes(ord("k") if byte in _KEY_CHARACTERS else ord(" ") for byte in range(256))
_LONG_RUN = b"k" * 19
_JOINERS = b"+/=~:!|%,"  # Some keys hold these too, which break them into several runs.
_FURTHEST_OPENING = 96
_DIGIT, _STRETCHES = ord("0"), (b"a" * 16, b"A" * 16, b"0" * 10)
_REST_OF_WORD = lazy(rb"[\w.+/=~:!|%,-]*+")

_SEPARATORS = bytes.maketrans(b"|;&", b"\n\n\n")
_NOT_SECRETS = frozenset(
    b"""none null nil true false undefined string bytes number boolean bool optional required await self this
    example redacted failed passed error skipped invalid missing""".split()
)
_SECRET_NAMES = ("password", "passwd", "passphrase", "secret", "apikey", "privatekey", "secretkey", "token")
_SECRET_KEY_KINDS = tuple(
    b"api access private account auth master signing encryption client license jwt hmac admin webhook".split()
)
_WORD_BYTES = _KEY_CHARACTERS.translate(None, b"0123456789-")


def _is_placeholder(value: bytes) -> bool:
    if value.startswith((b"${", b"$(", b"{", b"<", b"[", b"***", b"...", b"%s", b"!!")):
        return True
    return value.startswith(b"$") and value[1:].rstrip(b",;)").replace(b"_", b"").isalpha()


def _secret_length(data: bytes, match: Match[bytes], is_any_word: bool) -> int:
    """How much of an assigned value is a secret: none, if it is code such as `token = next_token`."""
    from beast_ledger.models.text.secret_looks import is_name, is_odd

    begin, end = match.span(match.lastgroup or 0)
    start, value = match.start(), data[begin:end]
    is_constant = data[start : start + 3].isupper()
    is_quoted, is_tight = match.lastgroup != "bare", data[begin - 1 : begin] == b"="
    if _is_placeholder(value) or (match["comma"] and not is_constant):
        return 0
    if match.lastgroup == "block":
        return len(value)
    is_short_name = match[0].startswith(b"pass") and match[0][4:5] not in b"wp"
    before = data[max(0, start - 12) : start].lower()
    if match[0].startswith(b"key") and not before.rstrip(b"_-").endswith(_SECRET_KEY_KINDS):
        if not is_constant or is_name(value):
            return 0
    elif is_short_name and not data[start : start + 1].isupper():
        is_prose = before.removesuffix(b" ")[-1:].isalpha() and not is_odd(value.rstrip(b",."))
        if is_prose or before[-1:].isalpha():
            return 0  # Such as `bypass`, or "tests pass: 11/11".
    # The shell's `NAME=value` is never code, whatever the value holds.
    is_literal = is_quoted or (is_tight and is_constant)
    if not is_quoted:
        value = value.partition(b"&")[0].partition(b";")[0] if is_tight and not is_constant else value
        value = value.rstrip(b",;)}")
    is_variable_name = value.isupper() and b"_" in value and is_name(value)
    if len(value) < 4 or value.lower() in _NOT_SECRETS or is_variable_name or value.endswith(b":*"):
        return 0
    is_mixed = bool(value.translate(None, _WORD_BYTES + b" ")) and not value.isdigit()
    if not is_literal and (value.translate(None, b"([<") != value or value.endswith((b":", b"{", b"=?"))):
        return 0
    if is_short_name and not (is_tight and is_constant):
        return (
            len(value) if is_mixed and (is_quoted or is_tight or not is_constant) and b" " not in value else 0
        )
    if not is_any_word:
        is_token = len(value) >= 8 and (is_mixed or (is_literal and len(value) >= 16))
        return (
            len(value) if is_token and b" " not in value and not value.startswith((b"/", b"./", b"~/")) else 0
        )
    # A plain word that ends its line is a setting. Before a comma, a bracket or more words, it is not.
    ends_line = begin + len(value) == end and data[end : end + 1] in (b"", b"\n", b"\r", b"\\", b"`", b'"')
    is_variable = data[begin - 2 : begin] == b"= " and not (value.isalpha() and value.islower())
    is_named = b"pass" in value.lower() or b"." in value or is_variable
    is_word = (ends_line and not is_named) or (is_tight and data[begin + len(value) : end][:1] in b"&;")
    return len(value) if is_literal or is_mixed or is_word or value.isdigit() else 0


def _assigned(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    for match in rule.pattern().finditer(lowered):
        if length := _secret_length(data, match, rules.ASSIGNMENTS[rule.literal][1]):
            begin = match.start(match.lastgroup or 0)
            yield begin, begin + length


def _placed(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    for match in rule.pattern().finditer(lowered):
        if not _is_placeholder(match[match.lastgroup or 0]):
            yield match.span(match.lastgroup or 0)


def _options(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    for match in rule.pattern().finditer(lowered):
        command = lowered[max(0, match.start() - 200) : match.start()].replace(b"\\\n", b" ")
        command = command.translate(_SEPARATORS).rpartition(b"\n")[2]
        option = data[match.start() : match.end("login" if match["login"] else "option")]  # Its case matters.
        is_given = any(program in command for program in rules.PASSWORD_OPTIONS.get(option, ()))
        if is_given and not _is_placeholder(match["secret"]):
            yield match.span("secret")


def _piped(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    if b"echo " in lowered:
        yield from _placed(rule, data, lowered)


def _mentioned(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    for match in rule.pattern().finditer(lowered):
        from beast_ledger.models.text.secret_looks import could_be_password, is_odd, is_random

        look = match.lastgroup or ""
        begin, end = match.span(look)
        value = data[begin:end].partition("，".encode())[0].partition("。".encode())[0].rstrip(b".,;:)*?")
        if look in ("word", "phrase"):
            is_secret = could_be_password(
                value, b"" if look == "phrase" else data[begin + len(value) : end + 2]
            )
        else:
            is_secret = is_random(value) if look == "random" else is_odd(value)
        if is_secret and not _is_placeholder(value):
            yield begin, begin + len(value)


def _private_keys(rule: _Rule, data: bytes, lowered: bytes) -> Iterator[Span]:
    if b"PRIVATE KEY" in data:
        yield from (match.span() for match in rule.pattern().finditer(data))


def _vendor_keys(data: bytes) -> Iterator[Span]:
    runs = data.translate(_RUNS)
    end = 0
    while (start := runs.find(_LONG_RUN, end)) >= 0:
        floor, end = end, runs.find(b" ", start)
        end = len(runs) if end < 0 else end
        kinds = data[start:end].translate(rules.KINDS)
        if _DIGIT not in kinds and kinds.find(b"AA") < 0 and kinds.find(_STRETCHES[0]) < 0:
            continue  # Words, as most long runs are. `find` is quicker than `in` on so few bytes.
        mixing = sum(map(kinds.count, (b"AAa", b"aAA", b"0A", b"A0")))
        if mixing + kinds.count(b"0a") < 2 and not any(map(kinds.count, _STRETCHES)):
            continue
        if mixing or data[start - 1 : start] in b"+=~|%":
            start = max(floor, start - _FURTHEST_OPENING)
        if data[end : end + 1] in _JOINERS and (rest := _REST_OF_WORD().match(data, end)):
            end = rest.end()
        from beast_ledger.models.text.vendor_keys import vendor_keys

        yield from vendor_keys(data, start, end)


class _Rule:
    """Text with such a secret holds `literal` once lower-cased, and matches `clue`."""

    def __init__(
        self,
        find: Callable[[_Rule, bytes, bytes], Iterator[Span]],
        literal: bytes,
        source: bytes,
        clue: bytes | None = None,
    ) -> None:
        self.find, self.literal, self.pattern = find, literal, lazy(b"(?x)" + source)
        self.clue = b"(?i)" + (clue or literal)


_RULES = (
    *(
        _Rule(_assigned, name, source, name + rules.THEN_ASSIGNED)
        for name, (source, _) in rules.ASSIGNMENTS.items()
    ),
    *(_Rule(_placed, name, source, rules.PLACE_CLUES.get(name)) for name, source in rules.PLACES.items()),
    *(
        _Rule(_mentioned, name, source, rules.MENTION_CLUES.get(name))
        for name, source in rules.MENTIONS.items()
    ),
    _Rule(_options, b" -", rules.OPTION, rules.OPTION_CLUE),
    _Rule(_piped, b"|", rules.PIPED, rules.PIPED_CLUE),
    _Rule(_private_keys, b"key", rules.PRIVATE_KEY, b"private key"),
)
_ANY_VENDOR = len(_RULES)
_RULES_BY_LITERAL: dict[bytes, list[int]] = {}
for _number, _rule in enumerate(_RULES):
    _RULES_BY_LITERAL.setdefault(_rule.literal, []).append(_number)
# To look for one byte costs next to nothing, and most texts lack a foreign word's.
_SEARCHES = [(max(literal), literal, numbers) for literal, numbers in _RULES_BY_LITERAL.items()]


def clues() -> list[bytes]:
    """Patterns, of which text with a secret in it must match one."""
    from beast_ledger.models.text.vendor_keys import VENDOR_CLUE

    return [*(rule.clue for rule in _RULES), VENDOR_CLUE]


def scan_plainly(data: bytes) -> Sequence[int] | None:
    """The places in `clues()` of those that may match."""
    lowered, found = data.lower(), [_ANY_VENDOR]
    for rarest, literal, numbers in _SEARCHES:
        if rarest in lowered and lowered.find(literal) >= 0:
            found += numbers
    return found


_scan: Callable[[bytes], Sequence[int] | None] = scan_plainly


def use_scanner(scan: Callable[[bytes], Sequence[int] | None]) -> None:
    """Replace `scan_plainly` with something quicker than the standard library has."""
    global _scan
    _scan = scan


def secret_spans(data: bytes) -> list[Span]:
    """They may overlap."""
    found = _scan(data)
    if not found:
        return []
    lowered = data.lower()
    spans: list[Span] = []
    for clue in found:
        spans += _vendor_keys(data) if clue == _ANY_VENDOR else _RULES[clue].find(_RULES[clue], data, lowered)
    return spans


def redact(text: str) -> str:
    """Replace keys, tokens and passwords with `MASK`."""
    if len(text) < _SHORTEST_SECRET_TEXT:
        return text
    data = text.encode("utf-8", "replace")
    if not (spans := secret_spans(data)):
        return text
    pieces, done = [], 0
    for begin, end in sorted(spans):
        if begin >= done:
            pieces += [data[done:begin], MASK.encode()]
        done = max(done, end)
    return b"".join([*pieces, data[done:]]).decode("utf-8", "replace")


def known_keys(text: str) -> list[str]:
    """The vendors' keys in it, which their form alone gives away."""
    data = text.encode("utf-8", "replace")
    return [data[begin:end].decode("utf-8", "replace") for begin, end in _vendor_keys(data)]


def is_secret_name(name: str) -> bool:
    """Tell whether a tool argument of this name holds a secret, whatever its value looks like."""
    return name.lower().replace("_", "").replace("-", "").endswith(_SECRET_NAMES)
