"""Reads how a check went from what it printed, since a pipe through `tail` hides the exit code."""

from __future__ import annotations

from beast_ledger.models.checks.kinds import check_kind
from beast_ledger.models.clipping import RESULT_CHARS, clip
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.turn import Call

# A line without one of these is never matched against the patterns.
_CUES = (
    "fail",
    "elifecycle",
    "err",
    "panic",
    "not ",
    "exit",
    "fault",
    "issue",
    "(mix)",
    ".go:",
    "e: file",
    "no module",
)
_PASSED_MARKS = ("✓", "✔", "√", "✅", "ok ", "PASS", "--- PASS", "=== RUN")
_LINE_CHARS = 240

_COLOUR = lazy(r"\x1b\[[0-9;]{0,20}+[A-Za-z]")
# Tools give their verdicts in a few shapes. Each pattern is compiled only for a line with its cue.
_VERDICTS = {
    "fail": lazy(
        r"""(?x) ^(?: (?:---\ )?FAIL(?:ED|URES?)?\b(?![=:]\ ?0) | Failed! | \W\ fail\ [1-9] | <status>failed
            | Failed\ to\ compile | error\ Command\ failed
            | [Tt]est(?:_|\ \d|[A-Z])[^:]{0,120}+:\ {1,40}+(?:FAIL(?:ED)?\b|failed$) )
        | (?<![\w.:/#-])[1-9]\d{0,5}\ (?:(?:test|spec|example|suite|check)s?\ )?
            fail(?:ed|ing|ures?)?(?:$|[,.;)|]|\ (?:in|\(|\||found|and|\ ))
        | \b(?: [Ff]ail(?:ures|ed)[:=]\ {0,8}[1-9]\d{0,5}(?:$|[,.)]) | (?:BUILD|TEST|COMPILATION)\ FAIL
            | result:\ FAILED | Some\ tests\ failed | ERROR\ task\ failed
            | Test\ run\ .{0,60}\ failed\ after )
        | \tfail\t"""
    ),
    "err": lazy(
        r"""(?x) ^(?: Type\ error: | npm\ (?:ERR!|error) | ==\ Compilation\ error | make(?:\[\d+\])?:\ \*\*\*
            | error(?:\[E\d+\]|\ during\ build|:\ could\ not\ compile|:\ [Rr]ecipe) )
        | \berror\ TS\d | \bErrors:\ [1-9]\d{0,5},\ Skipped:\ \d+$
        | \bpassed,\ [1-9]\d{0,5}\ errors?\b"""
    ),
    "not ok": lazy(r"^not ok\b"),
    "elifecycle": lazy("^ELIFECYCLE"),
    "<exit_code>": lazy("^<exit_code>[1-9]"),
}
# Code under test logs lines of these shapes too, so a later line of success outweighs them.
_ALARM = lazy(
    r"""(?x)
      ^(?: \W{0,4}(?:Tests?|Build|Compilation)\ (?:failed|FAILED) | \N{CROSS MARK}.{0,60}\ failed | e:\ file:
        | panic: | \*\*\ \((?:[\w.]+Error|Mix)\) | [1-9]\d*+\ issues?:$ | Segmentation\ fault
        | (?i:exit(?:[ _]code)?)[:=]\ ?[1-9] )
    | (?<![\w.:/#-])[1-9]\d{0,5}\ errors?(?:$|[,.;)|]|\ (?:in|\((?!\d+\ fixed,\ 0)|\||generated|found
        |and|\ ))
    | \b[Ee]rrors[:=]\ {0,8}[1-9]\d{0,5}(?:$|[,.)])"""
)
_SUCCESS_WORDS = (
    "BUILD SUCCE",
    "TEST SUCCEEDED",
    "built in ",
    "passed successfully",
    "Compiled successfully",
)
# These have the same shape as lines that tests log, so they count only where no tests passed.
_COMPLAINT = lazy(
    r"""(?x) [\d)]:?\ (?:fatal\ )?error(?:\ [A-Z]+\d+)?: | ^\S+\.go:\d+:\d+:
    | :\ (?:command\ not\ found|not\ found$|No\ module\ named)"""
)
# An exception is a verdict only as the last thing printed.
_CRASH = lazy(r"(?:E\s+)?(?:[\w.]{0,80}(?:Error|Exception)(?::|$)|Node\.js v\d)")
_TESTS_PASSING = lazy(
    r"""(?mx) [1-9]\d{0,5}\ (?:tests?\ )?pass(?:ed|ing)?\b | \ 0\ failures | ^(?:ok\s|OK\b|PASS\b)
    | ests\ passed"""
)


def has_failed(call: Call) -> bool:
    """Whether the call ran and failed: by its error flag or, for a check, by its output."""
    if call.outcome != "ok":
        return call.outcome == "failed"
    if call.kind not in ("shell", "mcp") or not failure_line(kept_output(call)):
        return False
    return check_kind(call) not in (None, "browser")  # A page may say anything.


def kept_output(call: Call) -> str:
    """The result as the archive keeps it, so that no finding rests on text that is later lost."""
    is_whole = len(call.result) == call.result_chars
    return clip(call.result, RESULT_CHARS, keep_verdicts=True) if is_whole else call.result


def shows_tests_passing(output: str) -> bool:
    """Whether the text has a test runner's line of success. Another line may still report a failure."""
    has_cue = any(word in output for word in (" pass", "PASS", " 0 failures", "ok ", "ok\t", "OK"))
    return has_cue and bool(_TESTS_PASSING().search(without_colour(output)))


def failure_line(output: str) -> str:
    """The last line that reports a failure, or ""."""
    lowered = output.lower().replace(" 0 fail", "").replace(" 0 err", "")
    cues = [cue for cue in _CUES if cue in lowered]
    if not cues and "exception" not in lowered:
        return ""
    lines = [line.strip()[:_LINE_CHARS] for line in without_colour(output).strip().splitlines()]
    cued = [
        (index, line, lower)
        for index, line in reversed(list(enumerate(lines)))
        if any(map((lower := line.lower()).__contains__, cues)) and not line.startswith(_PASSED_MARKS)
    ]
    for _, line, lower in cued:
        if any(cue in lower and pattern().search(line) for cue, pattern in _VERDICTS.items()):
            return line
    for index, line, _ in cued:
        if _ALARM().search(line):
            if not _shows_success("\n".join(lines[index + 1 :])):
                return line
            break
    if lines and _CRASH().match(lines[-1]):
        complaint = lines[-1]
    else:
        complaint = next((line for _, line, _ in cued if _COMPLAINT().search(line)), "")
    return "" if complaint and _shows_success(output) else complaint


def _shows_success(output: str) -> bool:
    return any(map(output.__contains__, _SUCCESS_WORDS)) or shows_tests_passing(output)


def without_colour(output: str) -> str:
    return _COLOUR().sub("", output) if "\x1b" in output else output
