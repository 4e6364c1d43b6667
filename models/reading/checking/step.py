"""One thing that bears on whether code was checked."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from beast_ledger.models.reading.results import Run
    from beast_ledger.models.transcript.turn import Call, Event

# Besides the results of a `Run`, a step can be one of these.
EDITED = "edited"  # The session changed a file of code.
MERGED = "merged"  # Git changed the code.
TIDIED = "tidied"  # The session removed a file that it had made.
TOLD = "told"  # A look at a job's output, which now counts as that job's result.
LEFT = "left"  # The tree is now another branch's.
GIT = "git"  # A git command, whose meaning depends on those around it.
UNSEEN = "unseen"  # Work that is not on record, which may have been edits or checks.
HINT = "hint"  # No check that we can see, but grounds on which the agent might say that one passes.
CHANGES = (EDITED, MERGED)
SCRATCH = ("/tmp/", "/private/", "/var/folders/", "/var/tmp/")


class Step:
    kinds: frozenset[str] = frozenset()  # Of check.
    detail = ""  # The line of output that shows the result. For `GIT`, the branch or commit.
    run: Run | None = None  # The check in full, with its command and counts.
    baseline: Run | None = None  # For a `HINT`, a check that failed without the change.
    output = ""
    paths: Sequence[str] = ()  # Every file that a change touched.
    lead = ""  # The leading words of a command that may be a check of the project's own.

    def __init__(self, source: Call | Event | Step, result: str, name: str = "") -> None:
        self.position: int = source.position
        self.call_id: str = getattr(source, "id", "") or getattr(source, "call_id", "")
        self.result = result
        self.name = name  # The file changed, or what was run. For `GIT`, the `Effect.git`.

    @property
    def is_in_scratch(self) -> bool:
        """Whether a suite or a build ran in a scratch folder, such as a worktree of the trunk."""
        return self.run is not None and "run" not in self.kinds and self.run.effect.folder.startswith(SCRATCH)

    @property
    def skips_tests(self) -> bool:
        """Whether it is a build that could have run tests, and ran none."""
        return self.run is not None and self.run.skips_tests and "test" not in self.kinds

    @property
    def is_partial(self) -> bool:
        """Whether it ran only some chosen tests."""
        return self.run is not None and bool(self.run.effect.picked)
