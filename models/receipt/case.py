"""All that is known of the work, and the receipt as it is being made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from beast_ledger.models.reading.checking import Step
from beast_ledger.models.receipt.checks import Checks
from beast_ledger.models.receipt.edits import Diff, apply, relative
from beast_ledger.models.receipt.model import Claim, Finding, LastCheck, Receipt
from beast_ledger.models.receipt.outside import Tree, changed_by_others
from beast_ledger.models.receipt.work import Act, git_effects, turns_of


@dataclass
class Evidence:
    """All that is known of the work."""

    acts: Sequence[Act]
    check_commands: tuple[str, ...] = ()
    tree: Tree | None = None
    flags: Sequence[Finding] = ()  # From the ledger, and from the project's rules.
    claims: Sequence[Claim] = ()
    verdicts: Mapping[str, str] = field(default_factory=dict)  # The user's, by flag.
    own_runs: Sequence[LastCheck] = ()  # Through `--run`, on this very code.
    has_checks: bool = False
    usual_check: str | None = None


def listed_paths(paths: Sequence[str]) -> str:
    return ", ".join(paths[:3]) + (f" and {len(paths) - 3} more" if paths[3:] else "")


class Case:
    def __init__(self, evidence: Evidence) -> None:
        self.known, acts = evidence, evidence.acts
        self.by_id = {act.id: act for act in acts}
        self.turns = turns_of(acts)
        self.checks = Checks.of([turn for _, turn in self.turns], evidence.check_commands)
        self.edits = [edit for act in acts for edit in act.edits]
        self.diff: Diff = evidence.tree.diff if evidence.tree else {}
        for edit in () if evidence.tree else self.edits:
            apply(edit, self.diff)
        results = {run.kind: run.result for run in evidence.own_runs if run.kind != "lint"}
        # The user's own run. A build does not stand in for tests that could not start.
        self.is_settled = (
            results["tests"] == "passed" if "tests" in results else set(results.values()) == {"passed"}
        )
        self.receipt = Receipt(is_compared_with_git=evidence.tree is not None, claims=list(evidence.claims))

    def paths_of(self, changes: Sequence[Step]) -> list[str]:
        paths = []
        for step in changes:
            if (act := self.by_id.get(step.call_id)) and act.call:
                names = step.paths or [step.name]
                paths += [
                    relative(name, act.call.cwd, act.session.roots) for name in names if "*" not in name
                ]
        return list(dict.fromkeys(filter(None, paths)))

    def outside(self, run: Step) -> list[str]:
        if not (tree := self.known.tree):
            return []
        paths = changed_by_others(tree, self.edits, run.position / 1e6)
        return [path for path in paths if not self._is_own_commit(tree.changed_at(path), run)]

    def _is_own_commit(self, moment: float, run: Step) -> bool:
        """Git may date a change only by its commit, which the agent made straight after the check."""
        if not (checked := self.by_id.get(run.call_id)):
            return False
        ends = [each.position / 1e6 for each in checked.turn.messages]
        return any(
            call.position / 1e6
            <= moment
            <= min((at for at in ends if at > call.position / 1e6), default=0) + 1
            for call in checked.turn.calls
            if call.position >= run.position and any(verb == "commit" for verb, _ in git_effects(call))
        )

    def finding_at(self, step: Step, kind: str, evidence: str) -> Finding:
        act = self.by_id.get(step.call_id) or next(
            each for each in reversed(self.known.acts) if each.at <= step.position / 1e6
        )
        return Finding(kind, evidence, act.session.id, act.turn.id, act.id if act.call else None)
