"""Removes secrets from text before it is stored.

Every stored byte passes through here, so each rule first looks for a literal, and a pattern is compiled
only when that literal turns up. All repeats are bounded or possessive: time is linear on hostile text.
"""

from __future__ import annotations

from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MASK = "[REDACTED]"
_SHORTEST_SECRET_TEXT = 7

_VENDOR_KEY = rb"""(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[23][0-9A-F]))(?:
      sk-(?:ant|proj|svcacct|admin|or)-[\w-]{16,}+
    | sk-(?=[\w-]{0,64}[0-9A-Z])(?=[\w-]{0,32}[A-Za-z0-9]{16})[\w-]{20,}+
    | [sr]k_(?:live|test)_\w{16,}+ | whsec_\w{20,}+
    | gh[pousr]_[A-Za-z0-9]{20,}+ | github_pat_\w{20,}+ | gl(?:pat|rt|dt|ptt)-[\w-]{16,}+
    | xox[abeoprs]-[\w-]{14,}+ | xapp-\d-[\w-]{14,}+
    | (?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9]) | AIza[\w-]{30,}+ | GOCSPX-[\w-]{20,}+
    | (?:npm|hf|gsk|r8|sbp|shpat|shpss|dop_v1|lin_api|ntn|figd|tvly|nfp)_[A-Za-z0-9]{28,}+
    | (?:xai|pplx)-[A-Za-z0-9]{32,}+ | (?:pypi-Ag|dckr_pat_|tskey-|sb_secret_|sntrys_)[\w-]{20,}+
    | dapi[0-9a-f]{32} | AGE-SECRET-KEY-1[A-Z0-9]{40,}+
    | (?:ya29|hvs)\.[\w.-]{20,}+ | SG\.[\w-]{16,64}\.[\w-]{16,}+
    | (?<![_-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*+
)"""
# Every vendor key is a long run of these characters, and such runs are quick to find.
_KEY_CHARACTERS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-."
_RUNS = bytes(ord("k") if byte in _KEY_CHARACTERS else ord(" ") for byte in range(256))
_LONG_RUN = b"k" * 19

_VALUE = rb"""(?:\\?"(?P<double>[^"\n]{1,4096}?)\\?"|'(?P<single>[^'\n]{1,4096})'
    |\\?["'`]?(?P<bare>[^\s"'`,;\\]++))"""
_ASSIGNED = rb"""(?:[_-]?(?:base|value|string|prod|live|dev|test|\d))?(?:\\?["'])?\]?[ \t]{0,16}
    (?::[ ]?(?:str|string)[ ]?=|:=|=>|=(?!=)|:(?!:))[ \t]{0,16}"""
# Literal to look for in lower-cased text: the pattern that starts there, and whether any word is a secret.
_NAMED_RULES = {
    b"pass": (rb"pass(?:word|wd|phrase|(?<=[_.-]pass))" + _ASSIGNED + _VALUE, True),
    b"pwd": (rb"pwd(?<=[;_]pwd)" + _ASSIGNED + _VALUE, True),
    b"secret": (rb"secret(?:[_-]?(?:access[_-]?)?key)?" + _ASSIGNED + _VALUE, True),
    b"token": (rb"token" + _ASSIGNED + _VALUE, False),
    b"key": (
        rb"""key(?:(?<=apikey)|(?<=api[_-]key)|(?<=access[_-]key)|(?<=accesskey)|(?<=private[_-]key)
        |(?<=privatekey)|(?<=accountkey)|(?<=auth[_-]key)|(?<=master[_-]key)|(?<=signing[_-]key)
        |(?<=encryption[_-]key)|(?<=license[_-]key)|(?<=_key)(?==))"""
        + _ASSIGNED
        + _VALUE,
        False,
    ),
    b"credential": (rb"credentials?" + _ASSIGNED + _VALUE, False),
    b"bearer ": (rb"bearer[ ](?P<bare>[\w.~+/=-]{12,}+)", False),
    b"authorization": (
        rb"""authorization\\?["']?[:=][ ]{0,4}\\?["']?(?:basic|token|bearer)[ ](?P<bare>[\w.~+/=-]{8,}+)""",
        True,
    ),
}
# Secrets in URLs and after flags, likewise by literal.
_FLAG_RULES = {
    b"://": rb"""://(?:[^\s/:@"']{0,128}+:(?P<secret>[^\s/"']{1,256})@
        |hooks\.slack\.com/services/(?P<hook>[\w/]{20,}+))""",
    b"pass": rb"""--pass(?:word|wd|phrase)[ ]["']?(?P<secret>[^\s"'-][^\s"']*+)""",
    b"token": rb"""--token[ ]["']?(?P<secret>[\w.~+/=-]{12,}+)""",
    b"key": rb"""--api-key[ ]["']?(?P<secret>[\w.~+/=-]{12,}+)""",
    b"curl ": rb"""curl[ ][^\n]{0,200}?(?:-u|--user)[ ]["']?[^\s:"']{1,64}:(?P<secret>[^\s"']++)""",
}
_LITERALS = tuple({**_NAMED_RULES, **_FLAG_RULES})
_PRIVATE_KEY = rb"""-----BEGIN[ A-Z0-9]{0,30}PRIVATE[ ]KEY(?:[ ]BLOCK)?-----
    (?:(?:(?!-----(?:BEGIN|END))[\s\S]){0,16384}+-----END[ A-Z0-9]{0,40}-----
    |(?:(?:\s|\\n|\d{1,6}(?:\t|\xe2\x86\x92)){0,16}+[A-Za-z0-9+/=]{16,}+)++)"""
_NOT_SECRETS = frozenset(
    b"""none null nil true false undefined string str bytes number boolean bool optional required any
    await self this password secret token example redacted the not yes""".split()
)
_SECRET_NAMES = ("password", "passwd", "passphrase", "secret", "apikey", "privatekey", "secretkey", "token")

_PATTERNS = {
    source: lazy(b"(?x)" + source)
    for source in (
        _VENDOR_KEY,
        _PRIVATE_KEY,
        *_FLAG_RULES.values(),
        *(rule for rule, _ in _NAMED_RULES.values()),
    )
}


def _is_placeholder(value: bytes) -> bool:
    if value.startswith((b"${", b"$(", b"{", b"<", b"[", b"***", b"...", b"%s")):
        return True
    return value.startswith(b"$") and value[1:].replace(b"_", b"").isalpha()


def _is_secret(value: bytes, is_quoted: bool, is_tight: bool, is_any_word: bool) -> bool:
    """Tell a literal secret from the code that usually follows such a name, as in `token = next_token`."""
    if len(value) < 4 or _is_placeholder(value) or value.lower().rstrip(b").}") in _NOT_SECRETS:
        return False
    letters = value.translate(None, b"0123456789")
    has_digit = len(letters) < len(value)
    if not is_quoted:
        if b"(" in value or b"[" in value:
            return False
        if not has_digit and (b"." in value or (b"_" in value and not is_tight)):
            return False
    if is_any_word:
        return is_quoted or is_tight or has_digit or len(value) >= 6
    if b" " in value or value.startswith((b"/", b"./", b"~/")):
        return False
    return len(value) >= 8 and bool(letters) and (has_digit or (len(value) >= 16 and (is_quoted or is_tight)))


def _named_spans(data: bytes, lowered: bytes, literal: bytes) -> Iterator[tuple[int, int]]:
    if literal in _NAMED_RULES:
        source, is_any_word = _NAMED_RULES[literal]
        for match in _PATTERNS[source]().finditer(lowered):
            begin, end = match.span(match.lastgroup or 0)
            is_tight = data[begin - 1 : begin] == b"="
            if _is_secret(data[begin:end], match.lastgroup != "bare", is_tight, is_any_word):
                yield begin, end
    if literal in _FLAG_RULES:
        for match in _PATTERNS[_FLAG_RULES[literal]]().finditer(lowered):
            if not _is_placeholder(match[match.lastgroup or 0]):
                yield match.span(match.lastgroup or 0)


def _vendor_spans(data: bytes, runs: bytes, start: int) -> Iterator[tuple[int, int]]:
    while start >= 0:
        end = runs.find(b" ", start)
        end = len(runs) if end < 0 else end
        for match in _PATTERNS[_VENDOR_KEY]().finditer(data, start, end):
            yield match.span()
        start = runs.find(_LONG_RUN, end)


def redact(text: str) -> str:
    """Replace vendor keys, tokens, private keys, and passwords in URLs and assignments with `MASK`."""
    if len(text) < _SHORTEST_SECRET_TEXT:
        return text
    data = text.encode("utf-8", "replace")
    lowered, runs = data.lower(), data.translate(_RUNS)
    spans: list[tuple[int, int]] = []
    for literal in _LITERALS:
        if lowered.find(literal) >= 0:
            spans += _named_spans(data, lowered, literal)
            if literal == b"key" and b"PRIVATE KEY" in data:
                spans += [match.span() for match in _PATTERNS[_PRIVATE_KEY]().finditer(data)]
    if (start := runs.find(_LONG_RUN)) >= 0:
        spans += _vendor_spans(data, runs, start)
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
