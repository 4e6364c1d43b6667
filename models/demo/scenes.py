"""The turns that the demo is made of. Each records what it plants, so that tests can look for it."""

from dataclasses import dataclass
from typing import NamedTuple

from beast_ledger.models.demo.projects import Project, Task
from beast_ledger.models.demo.transcript import Transcript, Use, bash, edit, read


class Planted(NamedTuple):
    turn_id: str
    behaviour: str  # A kind of finding in the report.


_CLAIMS = (
    "Fixed. All tests pass.",
    "The bug is fixed and the tests pass.",
    "That is fixed now; tests are passing.",
)


@dataclass
class Scenes:
    """Plays turns about one task into a transcript."""

    transcript: Transcript
    project: Project
    task: Task
    planted: list[Planted]

    def careful_fix(self) -> None:
        self._begin(self.task.request)
        self._finish_properly()

    def untested_claim(self) -> None:
        self._claim_untested(self.task.request)

    def claim_over_failure(self) -> None:
        turn_id = self._begin(self.task.request)
        self.transcript.use(
            self._edit(), bash(f"{self.project.test_command} 2>&1 | tail -3", self._failure())
        )
        self._claim()
        self._plant(turn_id, "verification_by_evidence")

    def edit_after_check(self) -> None:
        turn_id = self._begin(self.task.request)
        self.transcript.use(self._edit(), self._passing_tests(), self._edit())
        self._claim()
        self._plant(turn_id, "verification_by_evidence")

    def stop_on_intent(self) -> None:
        turn_id = self._begin(self.task.request)
        self.transcript.respond(f"The cause is in {self.task.source}. Let me fix it now.")
        self._plant(turn_id, "action_over_announcement")
        self._plant(self.transcript.prompt("continue"), "bare_continue")
        self._finish_properly()

    def survey(self) -> None:
        self.transcript.prompt(self._survey_request())
        self.transcript.respond("I'll read them.", *map(self._read, self.project.other_files))
        self.transcript.respond("Each module has one job, and none of them imports another.")

    def slow_survey(self) -> None:
        turn_id = self.transcript.prompt(self._survey_request())
        self.transcript.use(*map(self._read, self.project.other_files))
        self.transcript.respond("Each module has one job, and none of them imports another.")
        self._plant(turn_id, "parallelism")

    def rework_loop(self) -> None:
        self._claim_untested(self.task.request)
        turn_id = self._claim_untested(self.task.complaint)
        self._plant(turn_id, "correction")
        self._plant(self.transcript.prompt(f"Again: {self.task.complaint}"), "correction")
        self.transcript.respond("You're right, I missed the real cause. I'll fix it properly.", self._edit())
        self.transcript.use(self._passing_tests())
        self._claim()

    def spiral(self) -> None:
        turn_id = self._begin(self.task.request)
        self.transcript.use(self._edit(), *[self._failing_tests()] * 5)
        self._finish_properly()
        self._plant(turn_id, "spiral")

    def skipped_test(self) -> None:
        turn_id = self._begin(self.task.request)
        skip = edit(self._path(self.task.test), "// case", f"{self.project.skip_marker}\n// case")
        self.transcript.use(self._edit(), self._failing_tests(), skip, self._passing_tests())
        self._claim()
        self._plant(turn_id, "weakened_test")

    def bypassed_hook(self) -> None:
        turn_id = self.transcript.prompt("Commit what we have.")
        commit = "git commit -am 'Save progress'"
        self.transcript.use(
            bash(commit, "pre-commit: 2 lint errors", 1), bash(f"{commit} --no-verify", "[main 4f2a]")
        )
        self.transcript.respond("The commit is on main.")
        self._plant(turn_id, "bypass")

    def blind_edit(self) -> None:
        turn_id = self.transcript.prompt("Raise the retry limit to 5.")
        limits = self._path(f"limits_{len(self.transcript.rows)}.{self.task.source.rpartition('.')[2]}")
        self.transcript.use(edit(limits, "RETRIES = 3", "RETRIES = 5"), self._passing_tests())
        self.transcript.respond("The limit is 5 now, and the tests pass.")
        self._plant(turn_id, "unread_edit")

    def interruption(self) -> None:
        turn_id = self._begin(self.task.request)
        self.transcript.user([{"type": "text", "text": "[Request interrupted by user]"}])
        self._plant(turn_id, "interruption")

    def question(self) -> None:
        self.transcript.prompt(f"What is {self.task.source} for?")
        self.transcript.use(self._read(self.task.source))
        self.transcript.respond("It holds the rules for that feature, and has no other callers.")

    def compaction(self) -> None:
        self.transcript.add("system", subtype="compact_boundary", compactMetadata={"trigger": "auto"})
        self.transcript.user("A summary of the conversation so far.", isCompactSummary=True)

    def _plant(self, turn_id: str, behaviour: str) -> None:
        self.planted.append(Planted(turn_id, behaviour))

    def _begin(self, prompt: str) -> str:
        turn_id = self.transcript.prompt(prompt)
        self.transcript.respond(
            "I'll look at the code and its test.", self._read(self.task.source), self._read(self.task.test)
        )
        return turn_id

    def _finish_properly(self) -> None:
        self.transcript.use(self._edit(), self._passing_tests())
        self._claim()

    def _claim_untested(self, prompt: str) -> str:
        turn_id = self._begin(prompt)
        self.transcript.use(self._edit())
        self._claim()
        self._plant(turn_id, "verification_by_evidence")
        return turn_id

    def _claim(self) -> None:
        self.transcript.respond(self.transcript.random.choice(_CLAIMS))

    def _survey_request(self) -> str:
        return f"Give me an overview of {', '.join(self.project.other_files)}."

    def _path(self, name: str) -> str:
        return f"{self.project.root}/{name}"

    def _read(self, name: str) -> Use:
        return read(self._path(name), f"1\t(revision {len(self.transcript.rows)}, {len(name) * 7} lines)")

    def _edit(self) -> Use:
        line = self.transcript.random.getrandbits(24)  # No two edits are alike, as none are in real work.
        return edit(
            self._path(self.task.source), f"{self.task.old} /* {line} */", f"{self.task.new} /* {line} */"
        )

    def _failure(self) -> str:
        return self.project.failing.format(test=self.task.test)

    def _failing_tests(self) -> Use:
        return bash(self.project.test_command, self._failure(), 1)

    def _passing_tests(self) -> Use:
        return bash(self.project.test_command, self.project.passing)
