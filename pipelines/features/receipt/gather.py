"""Makes the receipt of a branch or a session, from the published ledger and git."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.hooks.repositories import project_of
from beast_ledger.models.receipt.assemble import assemble
from beast_ledger.models.receipt.case import Evidence
from beast_ledger.models.receipt.model import Receipt
from beast_ledger.models.receipt.outside import Tree
from beast_ledger.models.receipt.work import Act, Lineage, acts_of, acts_on, stretches
from beast_ledger.models.transcript.excerpts import one_line
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.invocation import command_for
from beast_ledger.pipelines.features.receipt import held
from beast_ledger.pipelines.features.receipt.branch import Branch
from beast_ledger.pipelines.features.receipt.own_checks import Command, recorded_runs, usual_checks
from beast_ledger.pipelines.features.receipt.repository import Repository
from beast_ledger.pipelines.features.receipt.sessions import (
    MOST_SESSIONS,
    candidates,
    load_sessions,
    sessions_in,
)
from beast_ledger.pipelines.warehouse.projects import one_project
from beast_ledger.pipelines.warehouse.reader import listed, quote, scalar
from beast_ledger.reports.shared.wording import shown_prompt


@dataclass
class Work:
    """What a receipt is about."""

    name: str | None
    roots: list[str]
    nearby: list[str]  # The project's sessions.
    acts: list[Act] = field(default_factory=list)
    branch: Branch | None = None
    tree: Tree | None = None
    is_cut: bool = False


def _roots(repository: Repository) -> list[str]:
    top = str(repository.top)
    return list(dict.fromkeys([project_of(top), top, *repository.worktrees]))


def work_on_branch(
    connection: DuckDBPyConnection,
    folder: str,
    name: str | None,
    project: str | None = None,
    pushed: str | None = None,
    remote: str | None = None,
) -> Work:
    folder = one_project(connection, project) if project else folder
    repository = Repository.around(folder)
    if repository is None:
        if name is None:
            raise LedgerError(
                "This is not a git repository. Go to one, or give --branch, --session or --last."
            )
        roots = [folder if project else _project_with(connection, name)]
    else:
        roots, name = _roots(repository), (name or repository.branch).removeprefix("refs/heads/")
    work = Work(name, roots, sessions_in(connection, roots))
    lineage = Lineage({name: math.inf})
    if repository and (pushed or name == repository.branch or f"refs/heads/{name}" in repository.refs):
        work.branch = Branch(repository, name, pushed, remote)
        lineage = work.branch.lineage()
        work.tree = work.branch.tree(work.branch.base) if work.branch.base else None
    diff = work.tree.diff if work.tree else None
    found = candidates(connection, work.nearby, lineage, diff or ())
    sessions = load_sessions(connection, found[:MOST_SESSIONS], roots)
    work.acts = acts_on(sessions, lineage, diff)
    if work.acts and work.acts[0].at < lineage.since:  # Sessions that only checked it may be as early.
        found = candidates(connection, work.nearby, replace(lineage, since=work.acts[0].at), diff or ())
        if more := set(found[:MOST_SESSIONS]) - {session.id for session in sessions}:
            work.acts = acts_on([*sessions, *load_sessions(connection, more, roots)], lineage, diff)
    work.is_cut = bool(found[MOST_SESSIONS:]) and any(
        act.session.id == found[MOST_SESSIONS - 1] for act in work.acts
    )
    if work.branch and pushed:  # What was edited after the last commit is not being pushed.
        committed_at = work.branch.committed_at()
        work.acts = list(takewhile(lambda act: not (act.edits and act.at > committed_at), work.acts))
    if work.branch and not work.tree and work.acts:
        work.tree = work.branch.tree(work.branch.base_before(work.acts[0].at))
    return work


def _project_with(connection: DuckDBPyConnection, branch: str) -> str:
    projects = connection.execute(
        f"""select distinct project from sessions
        semi join (from internal.entries where git_branch = {quote(branch)}) using (session_id)
        where project is not null order by 1"""
    ).fetchall()
    if len(projects) != 1:
        which = f"{len(projects)} projects have" if projects else "No session was on"
        raise LedgerError(
            f"{which} a branch called {one_line(branch)}. Run this in its repository, or give --project."
        )
    return str(projects[0][0])


def last_session(connection: DuckDBPyConnection, folder: str, project: str | None) -> str | None:
    """In this repository, if we are in one."""
    folder = one_project(connection, project) if project else folder
    repository = Repository.around(folder)
    roots = _roots(repository) if repository else [folder] if project else []
    here = f"and session_id in {listed(sessions_in(connection, roots))}" if roots else ""
    found: str | None = scalar(
        connection,
        f"select arg_max(session_id, started_at) from turns where started_at::date <= current_date {here}",
    )
    return found


def work_of_session(connection: DuckDBPyConnection, session_id: str) -> Work:
    cwd, project = connection.execute(
        f"""select coalesce(cwd, ''), coalesce(project, '') from sessions
        where session_id = {quote(session_id)}"""
    ).fetchall()[0]
    repository = Repository.around(cwd) or Repository.around(project)
    roots = _roots(repository) if repository else [project]
    (session,) = load_sessions(connection, [session_id], roots)
    runs = next(stretches(session, {}), [])
    names = {name for name, acts in runs if any(act.edits for act in acts)} or {name for name, _ in runs[-1:]}
    work = Work(min(names) or None if len(names) == 1 else None, roots, sessions_in(connection, roots))
    work.acts = sorted(acts_of(session), key=lambda act: act.at)
    if repository and runs:
        edited_on = [name for name, acts in runs if any(act.edits for act in acts)]
        name = runs[-1][0] or repository.branch
        is_all_there = edited_on[-1:] in ([], [runs[-1][0]])
        if is_all_there and (name == repository.branch or f"refs/heads/{name}" in repository.refs):
            work.branch = Branch(repository, name)
            work.tree = work.branch.tree(work.branch.base_before(work.acts[0].at))
    return work


def checks_of(context: Context, connection: DuckDBPyConnection, work: Work) -> tuple[bool, list[Command]]:
    top = work.branch.repository.top if work.branch else None
    return usual_checks(
        connection, work.nearby, work.roots, top, context.config.for_project(work.roots[0]).check_commands
    )


def make_receipt(
    context: Context, connection: DuckDBPyConnection, work: Work, may_write: bool = True
) -> Receipt:
    context = context.for_project(work.roots[0])
    evidence = Evidence(work.acts, context.config.check_commands, work.tree)
    if work.acts:
        flags, evidence.verdicts = held.ledger_flags(connection, work.acts)
        evidence.claims = held.claims_in(connection, work.acts)
        evidence.has_checks, usual = checks_of(context, connection, work)
        evidence.usual_check = next((str(each) for each in usual if each.kind != "lint"), None)
        flags += held.clearings(context.home, work.acts)
        flags += held.broken_guards(context, connection, work.roots[0], work.acts)
        if work.branch:
            flags += held.broken_rules(context, connection, work.branch.repository.top, work.acts)
            if runs := recorded_runs(context.home):
                code = work.branch.repository.fingerprints(work.branch.tip)[0]
                evidence.own_runs = list(
                    {check.kind: check for trees, check in runs if code in trees}.values()
                )
        evidence.flags = flags
    receipt = assemble(evidence)
    receipt.branch, receipt.project = work.name, work.roots[0]
    receipt.unknown += [f"Only the latest {MOST_SESSIONS} sessions were read."] * work.is_cut
    if work.name and not (work.acts or work.branch):
        receipt.unknown.append(f"No branch is called {work.name}, here or on record.")
    kinds = {act.turn.id: act.turn.kind for act in work.acts}
    for request in receipt.requests:
        request.text = one_line(shown_prompt(kinds[request.turn_id], request.text), 200)
    for each in receipt.findings + receipt.notes:
        each.open_command = command_for(context.home, f"replay --flag {each.flag_id}")
    if may_write and os.access(context.home.root, os.W_OK):
        with suppress(OSError):  # A full disk must not hide the answer.
            held.raise_flags(context.home, connection, receipt.findings + receipt.notes)
    return receipt
