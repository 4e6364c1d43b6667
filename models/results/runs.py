"""Tells how each check of a call went. A runner's summary outranks what the code logs."""

from __future__ import annotations

from beast_ledger.models.clipping import CLIP_MARK, RESULT_CHARS, clip
from beast_ledger.models.commands import Effect, effects_of_call
from beast_ledger.models.commands.calls import check_kinds
from beast_ledger.models.commands.wrappers import INTERPRETERS
from beast_ledger.models.excerpts import file_name
from beast_ledger.models.results import signs
from beast_ledger.models.results.formats import ANY_RUNNER
from beast_ledger.models.results.status import DOUBTFUL, HIDDEN, NONZERO, ZERO, exit_status
from beast_ledger.models.results.summaries import plain_text, summaries_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from beast_ledger.models.results.summaries import Summary
    from beast_ledger.models.turn import Call

_NAMED_KINDS = ("test", "build", "types", "lint")
_TIMED_OUT = ("Exit code 124", "Exit code 137", "Exit code 143", "Command timed out")
_CI_NOT_GREEN = ("pending", "in_progress", "queued", "failure", "\nx ")
_CI_GREEN = ("pass", "success", "✓")
_HOOK_RUNNERS = ("husky", "lefthook", "lint-staged", "staged files", "pre-commit", "pre-push")
_MOST_CHECKS = 12
_LAST_WORDS_CHARS = 400
_NAME_CHARS = 80


class Run:
    """One check, and how it went.

    `result` is `passed`, `failed`, `empty` (no test executed), `blocked` (it could not start) or `unclear`.
    """

    __slots__ = ("detail", "effect", "is_sure", "kinds", "name", "result", "summaries")

    def __init__(
        self, effect: Effect, name: str, kinds: frozenset[str], result: str, detail: str = ""
    ) -> None:
        self.effect = effect
        self.name = name
        self.kinds = kinds
        self.result = result
        self.detail = detail  # The line of output that shows the result.
        self.is_sure = False  # A failure is surely this check's, and not the machine's.
        self.summaries: list[Summary] = []

    @property
    def counts(self) -> tuple[int, int, int] | None:
        """How many tests passed, failed and were skipped, where the runner says."""
        counted = [each for each in self.summaries if each.passed is not None]
        rows = [(each.passed or 0, each.failed or 0, each.skipped or 0) for each in counted]
        passed, failed, skipped = map(sum, zip((0, 0, 0), *rows, strict=True))
        return (passed, failed, skipped) if rows else None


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
    reading = _Reading(
        call, effects, indexes, "unknown" if output.startswith(_TIMED_OUT) else outcome, output
    )
    runs: list[Run] = []
    for index in indexes:
        is_stopped = runs and runs[-1].result == "failed" and runs[-1].effect.then == "&&"
        if not (is_stopped and effects[index].after == "&&" and not reading.own_summaries(effects[index])):
            runs += reading.runs_of(index)
    return runs + reading.hook_runs(hooked[0], runs) if hooked else runs


def reported_runs(output: str, name: str) -> list[Run]:
    """The checks that a text reports by the runners' own summaries, where the command is not on record."""
    return _by_kind(Effect([[]], ""), name, summaries_in(plain_text(output)))


def _by_kind(effect: Effect, name: str, summaries: list[Summary]) -> list[Run]:
    runs = []
    for kind in _NAMED_KINDS:
        if own := [each for each in summaries if each.kind == kind]:
            runs.append(_summed(effect, name, frozenset({kind}), own))
    return runs


def _summed(effect: Effect, name: str, kinds: frozenset[str], summaries: list[Summary]) -> Run:
    verdicts = {each.verdict for each in summaries}
    result = next(each for each in ("failed", "passed", "empty") if each in verdicts)
    deciding = [each for each in summaries if each.verdict == result]
    shown = [each for each in deciding if each.passed is not None] or deciding
    run = Run(effect, name, kinds, result, shown[-1].line)
    run.summaries, run.is_sure = summaries, True
    return run


class _Reading:
    def __init__(
        self, call: Call, effects: Sequence[Effect], indexes: list[int], outcome: str, output: str
    ) -> None:
        self.effects, self.outcome = effects, outcome
        self.checks = [effects[index] for index in indexes]
        self.text = plain_text(output)
        self.summaries = summaries_in(self.text)
        self.is_tool, self.project = call.kind != "shell", file_name(call.cwd).lower()

    def own_summaries(self, effect: Effect) -> list[Summary]:
        """Those of its kinds, and those that no other check of the line accounts for."""
        taken = {kind for each in self.checks if each is not effect for kind in each.kinds}
        is_broad = not effect.kinds <= {"lint", "types", "run", "ci"} or len(self.checks) == 1
        return [
            each
            for each in self.summaries
            if each.kind in effect.kinds or (is_broad and each.kind not in taken)
        ]

    def runs_of(self, index: int) -> list[Run]:
        effect = self.effects[index]
        name = f"`{' '.join(' '.join(effect.forms[-1][:30]).split())[:_NAME_CHARS]}`"
        if "browser" in effect.kinds and self.is_tool:  # A page may say anything.
            return [Run(effect, name, effect.kinds, "passed" if self.outcome == "ok" else "unclear")]
        status, said = exit_status(self.effects, index, self.outcome, self.text)
        summaries = self._believed(
            self.own_summaries(effect), ZERO if status == ZERO and not self.is_tool else ""
        )
        if effect.is_unknown:  # Its counts may be of anything.
            summaries = [each for each in summaries if (each.runner, each.verdict) != (ANY_RUNNER, "failed")]
        elif "ci" in effect.kinds:
            summaries = [each for each in summaries if each.kind == "ci"]
        runs = _by_kind(effect, name, summaries)
        failures = [each for each in summaries if each.verdict == "failed"]
        if empty := next((run for run in runs if run.result == "empty"), None):
            empty.result = self._result_of_empty(empty)
            if empty.result == "empty" and "test" in effect.kinds:  # That it built on the way proves little.
                runs = [run for run in runs if run.result != "passed"]
        untold = effect.kinds.difference(*(run.kinds for run in runs))
        if runs and untold <= {"run", "custom"} and not failures:
            untold = untold - {"run"}
        is_only_passes = len(self.checks) == 1 and all(run.result == "passed" for run in runs)
        if untold:
            runs.append(self._without_summary(effect, name, untold, status, said, failures))
        elif (failures or status == NONZERO) and is_only_passes:
            # It failed for a reason beside the summaries, such as too little coverage or a later stage.
            result, detail = ("failed", failures[0].line) if failures else ("unclear", "")
            runs = [Run(effect, name, effect.kinds, result, detail)]
        for run in runs:
            is_shared = sum(not run.kinds.isdisjoint(each.kinds) for each in self.checks) > 1
            if run.result == "failed" and status == ZERO and is_shared:
                run.result, run.detail, run.summaries = "passed", "", []
            elif run.result == "failed":
                # Any of a line's checks may be the one that met a compiler's error.
                is_anyones = "build" in run.kinds and len(self.checks) > 1
                run.is_sure &= not is_anyones and not signs.blames_surroundings(self.text)
        return runs

    def _result_of_empty(self, run: Run) -> str:
        """Some runners report each package, and a pipe or the archive may have dropped those with tests."""
        if "\nSyntaxError: " in self.text or "Cannot find module" in self.text:
            return "failed"  # No test was found because none could be loaded.
        runners = {each.runner for each in run.summaries}
        is_cut = run.effect.then == "|" or CLIP_MARK in self.text
        if not is_cut or runners.isdisjoint(("go", "cargo", "gradle")):
            return "empty"
        # Cargo stops at a failure, and runs the examples in docs last.
        has_ended = "Doc-tests" in self.text and "Running unittests" not in self.text
        return "passed" if has_ended and not run.effect.picked else "unclear"

    def _believed(self, summaries: list[Summary], status: str) -> list[Summary]:
        """Leave out the failures that the code under test logged on the way to a passing summary."""
        last = next(
            (each for each in reversed(summaries) if each.kind == "test" and each.verdict != "empty"), None
        )
        if last is None or last.verdict != "passed" or len(self.checks) > 1:
            return summaries
        return [
            each
            for each in summaries
            if each.verdict != "failed"
            or (
                each.runner == last.runner
                and (status != ZERO or each.runner in ("go", "cargo", "jest", "vitest"))
            )
            or (each.start > last.start and status != ZERO)
            or each.runner in ("pre-commit", "lefthook")
        ]

    def _without_summary(
        self,
        effect: Effect,
        name: str,
        kinds: frozenset[str],
        status: str,
        said: str,
        failures: list[Summary],
    ) -> Run:
        run = Run(effect, name, kinds, "unclear")
        text = self.text
        is_program = kinds == {"run"}
        is_alone = len(self.checks) == 1
        if self.outcome == "unknown" and not failures:
            return run
        if status == ZERO and not is_alone:
            run.result = "passed"
            return run
        # What a program logs as it runs is no verdict on it, and nor is another check's output.
        is_others = not is_alone and any(each.verdict == "failed" for each in self.summaries)
        sign = "" if is_others else signs.failure_sign(text[-_LAST_WORDS_CHARS:] if is_program else text)
        if sign and status == ZERO and (self.summaries or signs.shows_success(text.rpartition(sign)[2])):
            sign = ""
        run.detail = failures[0].line if failures else sign or said
        if (status != ZERO and not self.summaries and signs.could_not_start(text)) or (
            failures and all(each.kind == "" for each in failures) and signs.could_not_start(text)
        ):
            run.result = "blocked"
        elif run.detail or status == NONZERO:
            is_meant = is_program and bool(said or status == DOUBTFUL)  # Its exit code was the question.
            failed_kinds = {each.kind for each in failures} - {""}
            # The failure may be that of a later command of the line, or of another stage of the target.
            is_stage = bool(failed_kinds) and failed_kinds <= {"lint", "test"}
            is_stage |= not failures and status == HIDDEN and effect is not self.checks[-1]
            is_advice = not run.detail and kinds <= {"lint", "types"} and _is_only_advice(text)
            if not (is_meant or is_stage or is_advice or (self._is_foreign(effect) and not failures)):
                run.result = "failed"
                is_script = effect.program in INTERPRETERS or "." in effect.program  # Its name may mislead.
                run.is_sure = is_alone and not is_script and (status == NONZERO or bool(failures))
        elif self._has_passed(effect, kinds, status):
            hidden, run.detail = signs.program_verdict(effect.words, text) if is_program else ("", "")
            run.result = hidden or "passed"
        return run

    def _has_passed(self, effect: Effect, kinds: frozenset[str], status: str) -> bool:
        """Where nothing shows a failure."""
        if self._is_foreign(effect):
            return False
        if "ci" in kinds:  # Asking CI succeeds whatever the answer is.
            lowered = self.text.lower()
            is_waiting = any(map(lowered.__contains__, _CI_NOT_GREEN))
            return not is_waiting and any(map(lowered.__contains__, _CI_GREEN))
        if status != HIDDEN:
            return status == ZERO
        if "test" in kinds:  # A test runner always has a last word, so it was cut off.
            return signs.shows_success(self.text)
        is_unseen = effect.is_silenced or effect.is_captured or effect.then == "&"
        is_shown = any(path in each.reads for each in self.effects for path in effect.outputs)
        return self.outcome == "ok" and (not is_unseen or is_shown)

    def _is_foreign(self, effect: Effect) -> bool:
        """A program in no table is the project's own if the project's folder is named after it."""
        return effect.is_unknown and not (len(effect.program) > 2 and effect.program in self.project)

    def hook_runs(self, effect: Effect, others: list[Run]) -> list[Run]:
        """What the hooks of a commit or a push ran."""
        told = {id(each) for run in others for each in run.summaries}
        left = [each for each in self.summaries if id(each) not in told]
        runs = _by_kind(effect, "a git hook", self._believed(left, ZERO if self.outcome == "ok" else ""))
        if not runs and any(map(self.text.lower().__contains__, _HOOK_RUNNERS)):
            return [Run(effect, "a git hook", frozenset({"lint"}), "unclear")]
        return runs


def _is_only_advice(text: str) -> bool:
    """Some linters exit with an error over mere hints."""
    lowered = text.lower()
    return "error" not in lowered and ("info" in lowered or "warning" in lowered)
