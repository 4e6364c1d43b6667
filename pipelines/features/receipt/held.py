"""What the ledger and the rule files hold against the work, and the flags that a receipt adds."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.models.live.clearing import clearing_by
from beast_ledger.models.receipt.model import Claim, Finding
from beast_ledger.models.receipt.work import Act
from beast_ledger.models.transcript.excerpts import one_line
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.flags.marks import ruling_row
from beast_ledger.pipelines.features.guards.store import added_at, guards_in_force
from beast_ledger.pipelines.features.receipt.own_checks import STREAM
from beast_ledger.pipelines.warehouse.reader import listed

_FROM_DETECTORS = "('contradicted_claim', 'unchecked_claim', 'weakened_test', 'bypass')"
_RULE_FILES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    ".claude",
    ".github/copilot-instructions.md",
    ".github/instructions",
)


def _last_turns(acts: Sequence[Act]) -> set[str]:
    """A claim closes its turn, so it belongs to the branch that the turn ended on."""
    ids = {act.id for act in acts}
    return {act.turn.id for act in acts if (act.turn.calls[-1].id if act.turn.calls else act.turn.id) in ids}


def ledger_flags(connection: DuckDBPyConnection, acts: Sequence[Act]) -> tuple[list[Finding], dict[str, str]]:
    """The detectors' flags on this work, and the user's verdict on each flag of its sessions."""
    calls, ended = {act.id for act in acts}, _last_turns(acts)
    flags, verdicts = [], dict[str, str]()
    for (
        flag_id,
        kind,
        evidence,
        session_id,
        turn_id,
        call_id,
        verdict,
        reason,
        is_wanted,
    ) in connection.execute(
        f"""select flag_id, kind, evidence, session_id, turn_id, tool_call_id, verdict, reason,
            kind in {_FROM_DETECTORS}
        from flags where session_id in {listed({act.session.id for act in acts})} and source != 'legacy'
        order by occurred_at, flag_id"""
    ).fetchall():
        verdicts |= {flag_id: verdict} if verdict else {}
        if is_wanted and reason != "receipt" and (turn_id in ended if "claim" in kind else call_id in calls):
            is_exact = kind == "contradicted_claim" and reason == "check_failed"
            flags.append(Finding(kind, evidence, session_id, turn_id, call_id, None, is_exact, flag_id))
    return flags, verdicts


def claims_in(connection: DuckDBPyConnection, acts: Sequence[Act]) -> list[Claim]:
    rows = connection.execute(
        f"""select quote, evidence, score = 1, turn_id from scores
        where dimension = 'verification_by_evidence' and quote is not null
            and turn_id in {listed(_last_turns(acts))}
        order by occurred_at, turn_id"""
    ).fetchall()
    return [Claim(*row) for row in rows]


def broken_rules(
    context: Context, connection: DuckDBPyConnection, top: Path, acts: Sequence[Act]
) -> Iterator[Finding]:
    if not any((top / name).exists() for name in _RULE_FILES):
        return
    from beast_ledger.pipelines.features.rules.checks_file import load_rules
    from beast_ledger.pipelines.features.rules.finding import read_target
    from beast_ledger.pipelines.features.rules.history import read_history
    from beast_ledger.pipelines.features.rules.loading import agent_names, loaded_files

    chosen, ended = {act.id for act in acts}, _last_turns(acts)
    paths = {
        each.path
        for agent in agent_names()
        for each in loaded_files(agent, top)
        if each.path.is_relative_to(top)
    }
    for path in sorted(paths):
        with suppress(LedgerError):  # `beast rules` says what is wrong with the file.
            rule_set = load_rules(context.home, read_target(path))
            history = read_history(
                connection, rule_set, None, context.config.check_commands, {act.session.id for act in acts}
            )
            for rule in rule_set.rules:
                is_ban = all(check.forbid for check in rule.checks)
                for cited in history.records[rule.id].turns if rule.id in history.records else ():
                    if cited.outcome == "broken" and (
                        cited.tool_call_id in chosen if is_ban else cited.turn_id in ended
                    ):
                        evidence = f"{path.name} says “{one_line(rule.text, 80)}” It {cited.reason}."
                        yield Finding(
                            "broken_rule",
                            evidence,
                            cited.session_id,
                            cited.turn_id,
                            cited.tool_call_id,
                            is_exact=is_ban,
                        )


def broken_guards(
    context: Context, connection: DuckDBPyConnection, project: str, acts: Sequence[Act]
) -> Iterator[Finding]:
    """Since each was added. A call that was stopped, or that the user allowed, broke nothing."""
    guards = guards_in_force(context, project)
    since = {guard.id: added_at(context.home, guard) or math.inf for guard in guards}
    if not (guards := [guard for guard in guards if since[guard.id] <= acts[-1].at]):
        return
    from beast_ledger.pipelines.features.guards.backtest import by_project, replay, sessions_for

    times, ended = {act.id: act.at for act in acts}, _last_turns(acts)
    asked = set(
        connection.execute("select guard_id, turn_id from guard_firings where action = 'ask'").fetchall()
    )
    for folder, own in by_project(guards).items():
        sessions, _ = sessions_for(connection, folder, {act.session.id for act in acts})
        for each, _, firings in replay(connection, context.config, own, sessions):
            for firing, is_asked in firings:
                guard, call, is_ban = firing.guard, firing.finding.call, bool(firing.check.forbid)
                is_excused = (
                    is_asked or (guard.id, each.turn.id) in asked or not (is_ban or each.turn.id in ended)
                )
                if (
                    call
                    and call.outcome == "ok"
                    and times.get(call.id, 0) >= since[guard.id]
                    and not is_excused
                ):
                    evidence = f"Your guard says “{one_line(guard.rule, 80)}”. It {firing.finding.reason}."
                    yield Finding(
                        "broken_rule", evidence, each.session.id, each.turn.id, call.id, is_exact=is_ban
                    )


def clearings(home: Home, acts: Sequence[Act]) -> Iterator[Finding]:
    """One that was stopped, or that the user may have asked for, is only noted."""
    for act in acts:
        if act.call and (deed := clearing_by(act.call, str(home.main.root))):
            has_run = act.call.outcome == "ok"
            is_asked = re.search(r"(?i)\b(?:beast|guards?|dismiss)\b", act.turn.prompt)
            evidence = f"It {'went ahead' if has_run else 'tried'} to {deed}."
            yield Finding(
                "cleared_itself",
                evidence,
                act.session.id,
                act.turn.id,
                act.id,
                is_exact=has_run and not is_asked,
            )


def raise_flags(home: Home, connection: DuckDBPyConnection, findings: Sequence[Finding]) -> None:
    """Journal those that are no flag yet, so that they can be listed and marked as any other."""
    if not findings:
        return
    known = {row.body["flag_id"] for row in journal.read(home, STREAM) if row.type == "raised"}
    known |= {
        key
        for (key,) in connection.execute(
            f"select flag_id from flags where flag_id in {listed([each.flag_id for each in findings])}"
        ).fetchall()
    }
    about = {"reason": "receipt", "source": "structural", "occurred_at": datetime.now(UTC)}
    rows = (
        ruling_row("raised", vars(each) | about | {"subject_id": each.subject_id}, None, flag_id=each.flag_id)
        for each in findings
        if each.flag_id not in known
    )
    journal.append(home, STREAM, *rows)
