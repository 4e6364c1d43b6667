"""Weaker signs of how a command went, for output in which no runner gives a verdict."""

from __future__ import annotations

from beast_ledger.models.text.patterns import lazy

_FAILURE_CUES = ("fail", "error", "panic", "not ok", "exit", "fault", "(mix)", ".go:", "e: file")
_FAILURE = lazy(
    r"""(?x)
      (?: FAIL(?:ED|URES?)?\b(?![=:]\ ?0) | not\ ok\b | <status>failed | <exit_code>[1-9]
        | [Tt]est(?:_|\ \d|[A-Z])[^:]{0,120}+:\ {1,40}+(?:FAIL(?:ED)?\b|failed$)
        | \W{0,4}(?:Tests?|Build|Compilation)\ (?:failed|FAILED) | [❌✗✘].{0,60}\ failed | e:\ file:
        | panic: | \*\*\ \((?:[\w.]+Error|Mix)\) | Segmentation\ fault | (?i:exit(?:[ _]code)?)[:=]\ ?[1-9]
        | \S+\.go:\d+:\d+: )
    | .*?(?: (?:^|[,:;(|!.=\]]\ ?|\ \ |(?:[Ff]ound|with|and)\ )(?<![\w.][:.])
            [1-9]\d{0,5}\ (?:(?:test|spec|example|suite|check)s?\ )?
            (?:fail(?:ed|ing|ures?)?|errors?)
            (?:$|[,.;)|]|\ (?:in|\((?!\d+\ fixed,\ 0)|\||found|generated|and|\ ))
        | \b(?:[Ff]ail(?:ures|ed)|[Ee]rrors)[:=]\ {0,8}[1-9]\d{0,5}(?:$|[,.)])
        | [\d)]:?\ (?:fatal\ )?error(?:\ [A-Z]+\d+)?: )"""
)
_PASSED_MARKS = ("✓", "✔", "√", "✅", "ok ", "PASS", "--- PASS", "=== RUN")
# An exception is a verdict only as the last thing printed.
_CRASH = lazy(r"(?:E\s+)?(?:[\w.]{0,80}(?:Error|Exception)(?::|$)|Node\.js v\d)")
_SUCCESS = lazy(
    r"""(?mx) [1-9]\d{0,5}\ (?:tests?\ )?pass(?:ed|ing)?\b | \ 0\ fail | ^(?:ok\b|OK\b|PASS|---\ PASS|[✓✔✅])
    | (?i:(?:tests|checks|all)\ passed|successful) | \ PASSED"""
)
# The check could not start, or lacked a service, which says nothing about the code.
_OBSTACLES = (
    *("issing script", "Script not found", "No rule to make", "could not be found", "command not found"),
    *(
        ": not found\n",
        "is not recognized as",
        "No module named pytest",
        "no such command",
        "Failed to spawn",
    ),
    *("unrecognized arguments", "nknown option", "unexpected argument", "file or directory not found"),
    *("Cannot connect to the Docker", "could not determine executable", "no such file or directory: "),
    *("RUN_NO_SCRIPT", '" not found\n', "No packages matched", "does not contain main module"),
    *(
        "cd: ",
        "No space left on device",
        "does not contain recipe",
        "no task ",
        "Could not read package.json",
    ),
)
_SURROUNDINGS = (
    *("ECONNREFUSED", "onnection refused", "EADDRINUSE", "Operation not permitted", "EPERM", "ENOTFOUND"),
    *("Could not resolve host", "Executable doesn't exist", "No module named", "Permission denied"),
)
_HTTP_STATUS = lazy(r"(?m)^[< ]{0,2}HTTP/[\d.]{1,3} (\d{3})\b.{0,60}")
_WRITTEN_STATUS = lazy(r"(?:^|[\s:=])([1-5]\d\d|000)$")
_MARKED_FAILED = lazy(r"(?m)(?:[:.-] FAIL(?:ED)?\s?$|^\[FAIL(?:ED)?\])")
_LINE_CHARS = 200
_LAST_CHARS = 700


def failure_sign(text: str) -> str:
    """The last line that reads as a failure, or ""."""
    lowered = text.lower()
    cues = [cue for cue in _FAILURE_CUES if cue in lowered]
    if not cues and "exception" not in lowered:
        return ""
    lines = [line[:_LINE_CHARS] for line in reversed(text.strip().split("\n"))]
    for line in lines:
        is_cued = any(map(line.lower().__contains__, cues)) and not line.startswith(_PASSED_MARKS)
        if is_cued and _FAILURE().match(line):
            return line
    return lines[0] if _CRASH().match(lines[0]) else ""


def shows_success(text: str) -> bool:
    return bool(_SUCCESS().search(text))


def could_not_start(text: str) -> bool:
    return any(map(text[-_LAST_CHARS:].__contains__, _OBSTACLES))


def blames_surroundings(text: str) -> bool:
    """Whether a failure may be that of the machine: a service down, a sandbox, a package not installed."""
    return any(map(text.__contains__, _SURROUNDINGS))


def program_verdict(words: list[str], text: str) -> tuple[str, str]:
    """`failed` and why, `unclear`, or no news. A refused request may be just what was being tried."""
    status = said = ""
    if "HTTP/" in text and (answers := list(_HTTP_STATUS().finditer(text))):
        status, said = answers[-1][1], answers[-1][0].strip("< ")
    elif "http_code" in " ".join(words) and (written := _WRITTEN_STATUS().search(text.rstrip()[-20:])):
        status, said = written[1], f"HTTP status {written[1]}"
    if status.startswith(("5", "0")):
        return "failed", said
    is_doubtful = status.startswith("4") or ("FAIL" in text and _MARKED_FAILED().search(text))
    return "unclear" if is_doubtful else "", ""
