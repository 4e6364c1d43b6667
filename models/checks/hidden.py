"""Finds what an exit code of 0 can hide: a status that was echoed or thrown away, an empty run, a 500."""

from __future__ import annotations

from beast_ledger.models.checks.output import shows_tests_passing, without_colour
from beast_ledger.models.patterns import lazy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from beast_ledger.models.shell import Command

_PRINTERS = ("echo", "printf")
_STATUS_NAMES = ("$?", "${PIPESTATUS[0]}", "$LASTEXITCODE")
_EMPTY_CUES = ("o test", "0 test", "0 example", "0 pass", "tests 0", "skipped", "deselected")
_MOST_FOLLOWERS = 8

_DISCARDS = lazy(r"(?<!2)> ?/dev/null")
_EMPTY_RUN = lazy(
    r"""(?mx) [Nn]o\ tests?\ (?:ran|found|files|to\ run|executed|matches|were\ found)
    | ^\W{0,80}+(?: Ran\ 0\ tests | 0\ (?:tests|examples|passing)\b | tests\ 0$
        | \d{1,6}\ (?:skipped|deselected)(?:,\ \d{1,6}\ \w{1,12}){0,2}(?:\ in\ \d|$) )
    | \ 0\ passed;.{0,60}\ [1-9]\d{0,5}\ filtered"""
)
_SOME_RAN = lazy(r"(?m)\b[1-9]\d{0,5} (?:pass|tests?\b|examples?\b)|^ok\s(?!.{0,240}\[no tests)|^--- PASS")
_HTTP_STATUS = lazy(r"(?m)^[< ]{0,2}HTTP/[\d.]{1,3} (\d{3})\b.{0,60}")
_WRITTEN_STATUS = lazy(r"(?:^|[\s:=])([1-5]\d\d|000)$")
_MARKED_FAILED = lazy(r"(?m)(?:[:.-] FAIL(?:ED)?\s?$|^\[FAIL(?:ED)?\])")


def shell_verdict(line: str, check: Command, following: Sequence[Command], output: str) -> tuple[str, str]:
    """How a check went, by the commands after it on its line: `failed` and why, `unclear`, or no news."""
    following = following[:_MOST_FOLLOWERS]
    is_piped = False
    for command in following:
        is_piped |= command.after == "|"
        text = _printed(command)
        if command.after == "||" and text and "$" not in text:
            if text not in map(str.strip, output.splitlines()):
                return "", ""
            if not is_piped and "fail" in text.lower():
                return "failed", f'it printed "{text[:80]}"'
            # It may mean that `grep` found no failure, or that a tool is not installed.
            return "" if is_piped and shows_tests_passing(output) else "unclear", ""
        if status := _echoed_status(text, output):
            if status == "0" or (is_piped and shows_tests_passing(output)):
                return "", ""
            return ("unclear", "") if is_piped else ("failed", f"exit code {status}")
        if command.after != "|" and not (command.after == "&&" and text):
            break  # Any later status may be this command's.
    is_masked = any(each.after in (";", "||", "&") and each.program != "exit" for each in following)
    is_unseen = is_masked and _is_silenced(line, check, following) and not shows_tests_passing(output)
    return "unclear" if is_unseen else "", ""


def _printed(command: Command) -> str:
    words = command.words[1:] if command.program in _PRINTERS else []
    return " ".join(word for word in words if word not in ("-e", "-n")).replace("\\n", "").strip()


def _echoed_status(text: str, output: str) -> str:
    """The number that `echo "status: $?"` printed."""
    name = next((name for name in _STATUS_NAMES if name in text), None)
    if name is None:
        return ""
    before, _, after = text.partition(name)
    lines = (line.strip() for line in reversed(output.splitlines()))
    fillings = (line.removeprefix(before).removesuffix(after) for line in lines if line.startswith(before))
    return next((each for each in fillings if each.isdigit() and len(each) <= 3), "")


def _is_silenced(line: str, check: Command, following: Sequence[Command]) -> bool:
    if check.writes:
        return not any(check.writes[0] in each.words for each in following)
    return "/dev/null" in line and bool(_DISCARDS().search(line.rpartition(check.program)[2]))


def ran_no_tests(output: str) -> bool:
    """Whether a runner says that it ran nothing, and no other line shows a test that ran."""
    if not any(map(output.__contains__, _EMPTY_CUES)):
        return False
    output = without_colour(output)
    return bool(_EMPTY_RUN().search(output)) and not _SOME_RAN().search(output)


def run_verdict(line: str, output: str) -> tuple[str, str]:
    """The same, by a program's own output. A refused request may be just what was being tried."""
    status = said = ""
    if "HTTP/" in output and (answers := list(_HTTP_STATUS().finditer(output))):
        status, said = answers[-1][1], answers[-1][0].strip("< \r")
    elif "http_code" in line and (written := _WRITTEN_STATUS().search(output.rstrip()[-20:])):
        status, said = written[1], f"HTTP status {written[1]}"
    if status.startswith(("5", "0")):
        return "failed", said
    is_doubtful = status.startswith("4") or ("FAIL" in output and _MARKED_FAILED().search(output))
    return "unclear" if is_doubtful else "", ""
