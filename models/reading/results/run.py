"""One check, and how it went."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from beast_ledger.models.reading.commands import Effect
    from beast_ledger.models.reading.results.summaries import Summary

_NAMED_KINDS = ("test", "build", "types", "lint")


class Run:
    """`result` is `passed`, `failed`, `empty` (no test ran), `blocked` (it could not start) or `unclear`."""

    __slots__ = ("detail", "effect", "is_sure", "kinds", "name", "result", "skips_tests", "summaries")

    def __init__(
        self, effect: Effect, name: str, kinds: frozenset[str], result: str, detail: str = ""
    ) -> None:
        self.effect = effect
        self.name = name
        self.kinds = kinds
        self.result = result
        self.detail = detail  # The line of output that shows the result.
        self.is_sure = False  # A failure is surely this check's, and not the machine's.
        self.skips_tests = False  # Its command could have run tests, and ran none.
        self.summaries: list[Summary] = []

    @property
    def counts(self) -> tuple[int, int, int] | None:
        """How many tests passed, failed and were skipped, where the runner says."""
        counted = [each for each in self.summaries if each.passed is not None]
        rows = [(each.passed or 0, each.failed or 0, each.skipped or 0) for each in counted]
        passed, failed, skipped = map(sum, zip((0, 0, 0), *rows, strict=True))
        return (passed, failed, skipped) if rows else None


def by_kind(effect: Effect, name: str, summaries: list[Summary]) -> list[Run]:
    """A run for each kind of check that these summaries report."""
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
