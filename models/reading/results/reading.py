"""Weighs the evidence on a check: a runner's summary first, then its exit status, then what was logged."""

from __future__ import annotations

from beast_ledger.models.reading.commands import Effect
from beast_ledger.models.reading.commands.wrappers import INTERPRETERS
from beast_ledger.models.reading.results import signs
from beast_ledger.models.reading.results.formats import ANY_HOOK, ANY_RUNNER
from beast_ledger.models.reading.results.run import Run, by_kind
from beast_ledger.models.reading.results.status import DOUBTFUL, HIDDEN, NONZERO, ZERO, exit_status
from beast_ledger.models.reading.results.summaries import plain_text, summaries_in
from beast_ledger.models.text.clipping import CLIP_MARK
from beast_ledger.models.transcript.excerpts import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from beast_ledger.models.reading.results.summaries import Summary
    from beast_ledger.models.transcript.turn import Call

_CI_NOT_GREEN = ("pending", "in_progress", "queued", "failure", "\nx ")
_CI_GREEN = ("pass", "success", "✓")
_HOOK_RUNNERS = ("husky", "lefthook", "lint-staged", "staged files", "pre-commit", "pre-push")
# These print a verdict for each package or task, so a later pass does not undo a failure.
_REPORT_MANY = ("go", "cargo", "jest", "vitest", "dotnet", "pre-commit", "lefthook")
_MAY_RUN_NONE = frozenset({"--passWithNoTests", "--pass-with-no-tests", "--if-present"})
_LAST_WORDS_CHARS = 400
_NAME_CHARS = 80


class Reading:
    """One call's output, and the checks that it is to be shared among."""

    def __init__(
        self, call: Call, effects: Sequence[Effect], indexes: list[int], outcome: str, output: str
    ) -> None:
        self.effects, self.outcome = effects, outcome
        self.checks = [effects[index] for index in indexes]
        self.text = plain_text(output)
        self.summaries = summaries_in(self.text, any(each.git in ("commit", "push") for each in effects))
        self.is_tool, self.project = call.kind != "shell", file_name(call.cwd).lower()

    def own_summaries(self, effect: Effect) -> list[Summary]:
        """Those of its kinds, and those that no other check of the line accounts for."""
        taken = {kind for each in self.checks if each is not effect for kind in each.kinds}
        is_broad = not effect.kinds <= {"lint", "types", "run", "ci"} or len(self.checks) == 1
        return [
            each
            for each in self.summaries
            if each.runner != ANY_HOOK
            and (each.kind in effect.kinds or (is_broad and each.kind not in taken))
        ]

    def runs_of(self, index: int) -> list[Run]:
        effect = self.effects[index]
        name = f"`{' '.join(' '.join(effect.forms[-1][:30]).split())[:_NAME_CHARS]}`"
        if "browser" in effect.kinds and self.is_tool:  # A page may say anything.
            return [Run(effect, name, effect.kinds, "passed" if self.outcome == "ok" else "unclear")]
        status, said = exit_status(self.effects, index, self.outcome, self.text)
        summaries = self._believed(self.own_summaries(effect), status == ZERO and not self.is_tool)
        if effect.is_unknown:  # Its counts may be of anything.
            summaries = [each for each in summaries if (each.runner, each.verdict) != (ANY_RUNNER, "failed")]
        elif "ci" in effect.kinds:
            summaries = [each for each in summaries if each.kind == "ci"]
        runs = by_kind(effect, name, summaries)
        failures = [each for each in summaries if each.verdict == "failed"]
        if empty := next((run for run in runs if run.result == "empty"), None):
            empty.result = self._result_of_empty(empty)
            if empty.result == "empty" and "test" in effect.kinds:  # That it built on the way proves little.
                runs = [run for run in runs if run.result != "passed"]
        untold = effect.kinds.difference(*(run.kinds for run in runs))
        if runs and not failures:
            untold -= {"run"}
        is_only_passes = len(self.checks) == 1 and all(run.result == "passed" for run in runs)
        if untold:
            runs.append(self._without_summary(effect, name, untold, status, said, failures))
        elif (failures or status == NONZERO) and is_only_passes:
            # It failed for a reason beside the summaries, such as too little coverage or a later stage.
            result, detail = ("failed", failures[0].line) if failures else ("unclear", "")
            runs = [Run(effect, name, effect.kinds, result, detail)]
        for run in runs:
            run.skips_tests = effect.skips_tests or bool(empty and empty.result != "passed")
            is_shared = sum(not run.kinds.isdisjoint(each.kinds) for each in self.checks) > 1
            if run.result == "failed" and status == ZERO and is_shared:
                run.result, run.detail, run.summaries = "passed", "", []
            elif run.result == "failed":
                # Any of several checks may be the one that failed, and a linter reports as a compiler does.
                is_anyones = "build" in run.kinds and len(self.checks) > 1
                is_anyones |= len(run.kinds) > 1 or ("lint" in effect.kinds and "build" in run.kinds)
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

    def _believed(self, summaries: list[Summary], exited_zero: bool) -> list[Summary]:
        """Leave out the failures that the code under test logged on the way to a passing summary."""
        tests = [each for each in summaries if each.kind == "test" and each.verdict != "empty"]
        if not tests or tests[-1].verdict != "passed" or len(self.checks) > 1:
            return summaries
        last = tests[-1]

        def is_believed(failure: Summary) -> bool:
            if failure.runner == last.runner and failure.runner in _REPORT_MANY:
                return True
            return not exited_zero and (failure.runner == last.runner or failure.start > last.start)

        return [each for each in summaries if each.verdict != "failed" or is_believed(each)]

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
        # A failure of no kind is only a wrapper's, such as `npm error`.
        may_be_blocked = not any(each.kind for each in self.summaries) and (status != ZERO or bool(failures))
        if may_be_blocked and signs.could_not_start(text):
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
        if "test" in kinds and (effect.after == "||" or not _MAY_RUN_NONE.isdisjoint(effect.words)):
            return signs.shows_success(self.text)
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
        runs = by_kind(effect, "a git hook", self._believed(left, self.outcome == "ok"))
        if not runs and any(map(self.text.lower().__contains__, _HOOK_RUNNERS)):
            return [Run(effect, "a git hook", frozenset({"lint"}), "unclear")]
        return runs


def _is_only_advice(text: str) -> bool:
    """Some linters exit with an error over mere hints."""
    lowered = text.lower()
    return "error" not in lowered and ("info" in lowered or "warning" in lowered)
