"""Reads how a check went from what it printed, since a pipe through `tail` hides the exit code."""

from __future__ import annotations

from beast_ledger.models.checks.kinds import check_kind
from beast_ledger.models.clipping import RESULT_CHARS, clip
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.turn import Call

_FAILURE_WORDS = ("fail", "err", "panic", "not ok", "exit", "not found", "fault", "issue", "(mix)")
_LINE_CHARS = 240
_COLOUR = lazy(r"\x1b\[[0-9;]{0,20}+[A-Za-z]")
# Tools give their verdicts in a few shapes. An error that a passing test merely logs has none of them.
_FAILURE = lazy(
    r"""(?x)
      ^(?:---\ )?FAIL(?:ED|URES?)?\b(?![=:]\ ?0) | ^not\ ok\b | ^Failed!
    | (?<![\w.:/#-])[1-9]\d{0,5}\ (?:(?:tests?|specs?|examples?|suites?|checks?)\ )?
        (?:failed|failing|failures?|fail|errors?)(?:$|[,.;)|]|\ (?:in|\(|\||generated|found|and)|\ \ )
    | \b(?:[Ff]ailures|[Ff]ailed|Errors|errors)[:=]\ {0,8}[1-9]\d{0,5}(?:$|[,.)]) | ^[#ℹ]\ fail\ [1-9]
    | \b(?:BUILD|TEST|COMPILATION)\ (?:FAILED|FAILURE) | test\ result:\ FAILED
    | ^(?:\W{1,4})?(?:(?:Some\ )?[Tt]ests?|Build|Compilation)\ (?:failed|FAILED) | ^Failed\ to\ compile
    | ^error(?:\[E\d+\]|\ TS\d+|\ during\ build|:\ could\ not\ compile|:\ [Rr]ecipe|\ Command\ failed)
    | [\d)]:?\ (?:-\ )?(?:fatal\ )?error(?:\ [A-Z]+\d+)?:\  | ^e:\ file: | ^Type\ error:
    | ^make(?:\[\d+\])?:\ \*\*\* | ^npm\ (?:ERR!|error) | ^ELIFECYCLE | \bERROR\ task\ failed
    | ^==\ Compilation\ error | ^\*\*\ \((?:\w+Error|Mix)\) | ^[1-9]\d*\ issues?(?::$|\ found)
    | \tfail\t | ^panic:\  | ^Segmentation\ fault | :\ command\ not\ found
    | ^<exit_code>[1-9] | ^<status>failed | ^(?i:exit(?:[ _]code)?)[:=]\ ?[1-9]
    """
)
# An exception is a verdict only as the last thing printed.
_CRASH = lazy(r"(?:E\s+)?(?:[\w.]{0,80}(?:Error|Exception)(?::|$)|Node\.js v\d)")
_TESTS_PASSING = lazy(
    r"""(?mx)\b[1-9]\d{0,5}\ (?:tests?\ )?pass(?:ed|ing)?\b | \b0\ failures\b | ^ok\s | ^OK\b | ^PASS\b
    | (?i:\btests\ passed)"""
)


def has_failed(call: Call) -> bool:
    """Whether the call ran and failed: by its error flag or, for a check, by its output."""
    if call.outcome != "ok":
        return call.outcome == "failed"
    if call.kind not in ("shell", "mcp"):
        return False
    return bool(failure_line(kept_output(call))) and check_kind(call) is not None


def kept_output(call: Call) -> str:
    """The result as the archive keeps it, so that no finding rests on text that is later lost."""
    is_whole = len(call.result) == call.result_chars and call.kind != "delegate"
    return clip(call.result, RESULT_CHARS, keep_verdicts=True) if is_whole else call.result


def shows_tests_passing(output: str) -> bool:
    """Whether the text has a test runner's line of success. Another line may still report a failure."""
    has_cue = any(word in output for word in ("ass", "ASS", "0 failures", "ok", "OK"))
    return has_cue and bool(_TESTS_PASSING().search(output[-RESULT_CHARS:]))


def failure_line(output: str) -> str:
    """The last line that reports a failure, or ""."""
    lowered = output.lower()
    if not any(word in lowered for word in _FAILURE_WORDS) and "exception" not in lowered:
        return ""
    lines = (_COLOUR().sub("", output) if "\x1b" in output else output).strip().splitlines()
    if lines and _CRASH().match(lines[-1]):
        return lines[-1][:_LINE_CHARS]
    for whole in reversed(lines):
        line = whole.strip()[:_LINE_CHARS]
        lowered = line.lower()
        if any(word in lowered for word in _FAILURE_WORDS) and _FAILURE().search(line):
            return line
    return ""
