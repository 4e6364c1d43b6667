"""Tells how each check of a call went."""

from __future__ import annotations

from beast_ledger.models.reading.commands import Effect, effects_of_call
from beast_ledger.models.reading.commands.calls import check_kinds
from beast_ledger.models.reading.results.reading import Reading
from beast_ledger.models.reading.results.run import Run, by_kind
from beast_ledger.models.reading.results.summaries import plain_text, summaries_in
from beast_ledger.models.text.clipping import RESULT_CHARS, clip

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.transcript.turn import Call

_TIMED_OUT = ("Exit code 124", "Exit code 137", "Exit code 143", "Command timed out")
_MOST_CHECKS = 12


def kept_output(call: Call) -> str:
    """The result as the archive keeps it, so that no finding rests on text that is later lost."""
    is_whole = len(call.result) == call.result_chars
    return clip(call.result, RESULT_CHARS, keep_verdicts=True) if is_whole else call.result


def has_failed(call: Call) -> bool:
    """Whether the call ran and failed: by its error flag or, for a check, by its output."""
    if call.outcome != "ok":
        return call.outcome == "failed"
    return any(run.result in ("failed", "blocked") for run in runs_in(call))


def runs_in(
    call: Call, check_commands: tuple[str, ...] = (), told: tuple[str, str] | None = None
) -> list[Run]:
    """The checks that a call ran, in order, those of git hooks included.

    `told` is the outcome and output of a job whose own result does not hold them, as in the background.
    """
    if call.outcome in ("refused", "cancelled") or call.result.startswith("<tool_use_error>"):
        return []
    effects = effects_of_call(call, check_commands) if call.kind in ("shell", "mcp", "poll") else ()
    if not effects and (kinds := check_kinds(call)):
        effects = (Effect([[call.tool]], call.tool),)
        effects[0].kinds = kinds
    indexes = [index for index, effect in enumerate(effects) if effect.kinds][-_MOST_CHECKS:]
    hooked = [effect for effect in effects if effect.git in ("commit", "push") and not effect.bypass]
    if not indexes and not hooked:
        return []
    outcome, output = told or (call.outcome, kept_output(call))
    reading = Reading(call, effects, indexes, "unknown" if output.startswith(_TIMED_OUT) else outcome, output)
    runs: list[Run] = []
    for index in indexes:
        is_stopped = runs and runs[-1].result == "failed" and runs[-1].effect.then == "&&"
        if not (is_stopped and effects[index].after == "&&" and not reading.own_summaries(effects[index])):
            runs += reading.runs_of(index)
    return runs + reading.hook_runs(hooked[0], runs) if hooked else runs


def reported_runs(output: str, name: str) -> list[Run]:
    """The checks that a text reports by the runners' own summaries, where the command is not on record."""
    return by_kind(Effect([[]], ""), name, summaries_in(plain_text(output)))
