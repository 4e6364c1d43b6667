"""Reads a failure from a result's text, and what tells it from another. Compiles no pattern."""

from __future__ import annotations

from itertools import pairwise

from beast_ledger.models.transcript.excerpts import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    # What tells this error from another, a line to show, and the lines that say what it is about, if any do.
    Failure = tuple[str, str, str]

_TOOL_ERROR = "<tool_use_error>"
_EXIT_CODE = "Exit code "
_FAILURE_OPENINGS = (
    *(_TOOL_ERROR, "Error:", "Error ", "MCP error", "### Error"),
    *("File does not exist", "File has ", "File content ("),
    *("EISDIR", "EACCES", "ENOENT", "String to replace not found", "No changes to make", "Request failed"),
    *("Command failed", "Command timed out"),
)
_LINE_OPENINGS = (
    *("error:", "error ", "error[", "ERROR", "Error:", "[ERROR]", "[error]", "FAIL", "--- FAIL", "fatal:"),
    *("panic:", "npm ERR!", "npm error", "** (", "E   ", "e: ", "✗", "✘", "✖", "×", "not ok", "BUILD FAILED"),
    *("** BUILD FAILED", "** TEST FAILED", "Failed to compile", "Failures:"),
    *("● ", "curl: (", "Cannot GET /", "Cannot POST /", "HTTP/1.1 5", "HTTP/2 5", "Internal Server Error"),
)
_LINE_PARTS = (
    *("Error: ", "Exception: ", ": error", " - error ", "FAILED", "panicked at", "command not found"),
    *("No such file or directory", "Permission denied", "Connection refused"),
)
_CUES = (
    *(
        "rror",
        "ERR",
        "FAIL",
        " fail",
        "Fail",
        "fatal:",
        "panic",
        "** (",
        "Exception: ",
        "not found",
        "No such file",
    ),
    *("n denied", "n refused", "not ok", "✗", "✘", "✖", "×", "● ", "curl: (", "Cannot ", "HTTP/"),
)
_SERVER_ERRORS = ("000", "500", "502", "503", "504")
# Lines that say that a run failed, but not why.
_VERDICTS = (
    *("FAILURE:", "BUILD FAILED", "** BUILD", "** TEST", "npm ", "error Command", "error: could not compile"),
    *(
        "Failed to compile",
        "Failures:",
        "FAIL\t",
        "FAIL ",
        "> Task",
        "make",
        "error: script",
        "error: recipe",
    ),
    *("error: test failed", "error: aborting", "error: failed to push", "ERROR ", "[ERROR]", "● Console"),
)
_COUNTED = ("failed", "failure", "failing", "error")
_NOT_FOUND = ("404", "not found", "no such file", "does not exist", "no results", "no matches")
_SHORTEST_CAUSE = 12
_LINES_AFTER = 4
_MOST_LINES = 60
_LINE_CHARS = 240
_ERROR_CHARS = 110
_DIGITS = frozenset("0123456789")
_NO_DIGITS = str.maketrans("", "", "0123456789")
_UNITS = frozenset({"s", "ms", "µs", "us", "ns", "m", "sec", "secs", "seconds", "milliseconds"})


def is_flagged(result: str) -> bool:
    """Whether a tool's own wording says that the call failed, though the client may not have flagged it."""
    return result.startswith(_FAILURE_OPENINGS)


def is_bare_verdict(line: str) -> bool:
    """Whether a line says that a run failed, but not why."""
    return line.startswith((_EXIT_CODE, *_VERDICTS)) or _counts_errors(line)


def is_not_found(line: str) -> bool:
    """Whether it says that what was asked for is not there, as against the program to ask with."""
    text = line.lower()
    return "command not found" not in text and any(map(text.__contains__, _NOT_FOUND))


def tool_error(result: str) -> Failure:
    """The failure of a call other than a command. Its first line may be a heading that all errors share."""
    text = result[: _LINE_CHARS * 2].removeprefix(_TOOL_ERROR).removeprefix("### Error").strip()
    lines = text.partition("</tool_use_error>")[0].split("\n")
    return "\n".join(map(_steady, lines)), one_line(lines[0], _ERROR_CHARS), ""


def command_error(output: str, has_failed: bool) -> Failure | None:
    """The failure of a command, if it is known to have failed or says so. A pipe hides the exit code."""
    has_failed = has_failed or output.strip() in _SERVER_ERRORS
    if not has_failed and not any(map(output.__contains__, _CUES)):
        return None
    lines = [line[:_LINE_CHARS] for raw in output.split("\n") if (line := raw.strip())] or [""]
    if output.startswith(_EXIT_CODE) and len(lines) > 1:
        del lines[0]
    marked = [index for index, line in enumerate(lines) if _names_error(line) or _counts_errors(line)]
    if not marked and not has_failed:
        return None
    # The lines around an error say which test or symbol it is about.
    around = {index + step for index in marked for step in range(-1, _LINES_AFTER + 1)} or range(len(lines))
    telling = [lines[index] for index in sorted(around) if 0 <= index < len(lines)]
    if len(telling) > _MOST_LINES:
        telling = telling[: _MOST_LINES // 2] + telling[-_MOST_LINES // 2 :]
    errors = [lines[index] for index in marked] or lines[-1:]
    causes = [line for line in errors if _is_cause(line)]
    shown = next(
        (line for line in causes or errors if "rror" in line and ": " in line), (causes or errors)[0]
    )
    gist = "\n".join(map(_steady, errors[-_MOST_LINES:])) if causes else ""
    return "\n".join(map(_steady, telling)), one_line(shown.removeprefix(_TOOL_ERROR), _ERROR_CHARS), gist


def _is_cause(line: str) -> bool:
    is_verdict = line.startswith(_VERDICTS) or len(line) < _SHORTEST_CAUSE or _counts_errors(line)
    return not is_verdict and _names_error(line)


def _names_error(line: str) -> bool:
    if line.startswith(_LINE_OPENINGS) or line[1:8] == ") test ":
        return True
    return (":" in line or "FAILED" in line) and any(map(line.__contains__, _LINE_PARTS))


def _counts_errors(line: str) -> bool:
    if " fail" not in line and " error" not in line:
        return False
    return any(
        count.lstrip("(").isdigit() and count.strip("(0") and word.startswith(_COUNTED)
        for count, word in pairwise(line.split())
    )


def _steady(line: str) -> str:
    """Drop what differs between two runs of one failure: times, line numbers, addresses and seeds."""
    if _DIGITS.isdisjoint(line):
        return line
    words = ["", *line.split(), ""]
    for index in range(1, len(words) - 1):
        word = words[index]
        if _DIGITS.isdisjoint(word):
            continue
        rest = word.translate(_NO_DIGITS)
        if word.startswith("0x"):
            words[index] = ""
        elif (
            len(word) - len(rest) > 3
            or ":" in rest[:-1]
            or "(,)" in rest
            or rest.strip("().,[]") in _UNITS
            or words[index - 1] == "line"
            or words[index + 1].strip("().,") in _UNITS
        ):
            words[index] = rest
    return " ".join(words)
