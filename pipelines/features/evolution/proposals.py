"""Proposals and the user's decisions on them. Only a decision ever changes the Constitution."""

import time
from dataclasses import asdict

from beast_ledger import LedgerError
from beast_ledger.models.evolution import amendments
from beast_ledger.models.evolution.amendments import Edit, MisfitError
from beast_ledger.models.live.constitution import version_of
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.evolution.runs import STREAM
from beast_ledger.pipelines.features.live import constitution_file
from beast_ledger.reports.evolution.proposals import Proposal

# Each decision, with the states that it may leave and the one that it reaches.
DECISIONS = {
    "accept": (("pending", "rejected", "reverted"), "accepted"),
    "reject": (("pending",), "rejected"),
    "revert": (("accepted",), "reverted"),
}


def add_proposals(home: Home, proposals: list[Proposal]) -> None:
    journal.append(home, STREAM, *(journal.new_row("proposal", **asdict(each)) for each in proposals))


def read_proposals(home: Home) -> list[Proposal]:
    found: dict[str, Proposal] = {}
    for row in journal.read(home, STREAM):
        if row.type == "proposal":
            found.setdefault(row.body["id"], Proposal(**row.body))
        elif row.type == "decision" and row.body["id"] in found:
            found[row.body["id"]].status, found[row.body["id"]].decided_at = row.body["status"], row.at
    text = constitution_file.current_text(home) if found else ""
    for proposal in found.values():
        try:
            if proposal.status != "accepted":
                amendments.apply(Edit(proposal.before, proposal.after), text)
        except MisfitError as error:
            proposal.misfit = str(error)
    return list(found.values())


def find_proposal(home: Home, name: str) -> Proposal:
    start = "pr_" + name.strip().removeprefix("pr_")
    found = [each for each in read_proposals(home) if each.id.startswith(start) and start != "pr_"]
    if len(found) != 1:
        problem = "could be several proposals" if found else "is not a proposal"
        raise LedgerError(f"`{name[:40]}` {problem}. `beast proposals` lists their ids.")
    return found[0]


def without_and_with(home: Home, proposal: Proposal) -> tuple[str, str]:
    """Today's Constitution both ways. Raises MisfitError if it has been edited out of reach."""
    text = constitution_file.current_text(home)
    if proposal.status != "accepted":
        return text, amendments.apply(Edit(proposal.before, proposal.after), text)
    *_, accepted = (
        row for row in journal.read(home, STREAM) if row.type == "decision" and row.body["id"] == proposal.id
    )
    return amendments.replace(Edit(*accepted.body["undo"]), text), text


def decide(home: Home, name: str, verb: str) -> Proposal:
    home.create()
    with locked(home.root / "proposals.lock"):
        proposal = find_proposal(home, name)
        allowed, status = DECISIONS[verb]
        if proposal.status not in allowed:
            legal = [each for each, (states, _) in DECISIONS.items() if proposal.status in states]
            raise LedgerError(
                f"Cannot {verb} {proposal.id}, as it is {proposal.status}. You can: {', '.join(legal)}."
            )
        old = new = constitution_file.current_text(home)
        if verb != "reject":
            try:
                new = without_and_with(home, proposal)[verb == "accept"]
            except MisfitError as error:
                raise LedgerError(
                    f"{proposal.id} no longer fits: {error}. Nothing was changed. "
                    f"`beast proposals show {proposal.id}` has its text, "
                    f"to edit {home.main.constitution} by hand."
                ) from None
            constitution_file.save(home, amendments.rewrite(constitution_file.saved_bytes(home), new))
        versions = {"version_before": version_of(old), "version_after": version_of(new)}
        undo = {"undo": amendments.between(new, old)} if verb == "accept" else {}
        journal.append(
            home, STREAM, journal.new_row("decision", id=proposal.id, status=status, **versions, **undo)
        )
    proposal.status, proposal.decided_at, proposal.misfit = status, time.time(), None
    return proposal
