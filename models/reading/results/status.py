"""Works out one command's exit status from that of its line, and from what the line echoed."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from beast_ledger.models.reading.commands import Effect

ZERO, NONZERO, HIDDEN, DOUBTFUL = "zero", "nonzero", "hidden", "doubtful"

_STATUS_NAMES = ("$?", "$LASTEXITCODE")
_PIPE_STATUS_NAMES = ("${PIPESTATUS[0]}", "${pipestatus[1]}")
_MOST_FOLLOWERS = 8


def exit_status(effects: Sequence[Effect], index: int, outcome: str, text: str) -> tuple[str, str]:
    """The status, and the words that show it. It is `DOUBTFUL` where the line hints at a failure."""
    options = " ".join(" ".join(each.words) for each in effects[:index] if each.program == "set")
    end = index
    while effects[end].then == "|" and end + 1 < len(effects):
        end += 1
    is_piped = end > index and "pipefail" not in options
    following = effects[end + 1 : end + _MOST_FOLLOWERS]
    if echoed := _echoed(effects[end], following, is_piped, text):
        return echoed
    if is_piped:
        return HIDDEN, ""
    stops = ("&&", "", ";") if "set -e" in options else ("&&", "")
    if outcome == "ok" and effects[end].then in stops:
        later = effects[end + 1 :]
        if all(each.then in stops or each.then == "|" or each.is_captured for each in later):
            return ZERO, ""
    if (
        outcome == "ok"
        and effects[end].then == "||"
        and any(each.words[:2] == ["exit", "1"] for each in following[:3])
    ):
        return ZERO, ""
    is_last = all(each.after == "&&" and each.look == "helper" for each in effects[end + 1 :])
    return NONZERO if outcome == "failed" and is_last else HIDDEN, ""


def _echoed(last: Effect, following: Sequence[Effect], is_piped: bool, text: str) -> tuple[str, str] | None:
    """The status by `echo $?`, `&& echo ok` or `|| echo failed`."""
    operator = last.then
    for effect in following:
        said = _printed(effect)
        if not said:
            return None  # Any later status may be this command's.
        for name in (*_PIPE_STATUS_NAMES, *_STATUS_NAMES):
            if name in said and (code := _filling(said, name, text)):
                if is_piped and name in _STATUS_NAMES:
                    return (HIDDEN if code == "0" else DOUBTFUL), ""
                return (ZERO, "") if code == "0" else (NONZERO, f"exit code {code}")
        is_shown = f"\n{said}\n" in text
        if operator == "||" and "$" not in said:
            if not is_shown:
                return (HIDDEN if is_piped else ZERO), ""
            # It may mean that `grep` found no failure, or that a tool is not installed.
            is_failure = not is_piped and "fail" in said.lower()
            return (NONZERO, f'it printed "{said[:80]}"') if is_failure else (DOUBTFUL, "")
        if operator != "&&":
            return None
        if is_shown and not is_piped:
            return ZERO, ""
        operator = effect.then
    return None


def _printed(effect: Effect) -> str:
    words = effect.words[1:] if effect.program in ("echo", "printf") else []
    return " ".join(word for word in words if word not in ("-e", "-n")).replace("\\n", "").strip()


def _filling(said: str, name: str, text: str) -> str:
    """The number that `echo "status: $?"` printed."""
    before, _, after = said.partition(name)
    lines = (line for line in reversed(text.split("\n")) if line.startswith(before))
    fillings = (line.removeprefix(before).removesuffix(after) for line in lines)
    return next((each for each in fillings if each.isdigit() and len(each) <= 3), "")
