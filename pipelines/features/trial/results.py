"""Reads a trial's sessions from the ledger, checks them, and gives the verdict."""

from collections import Counter
from dataclasses import replace

from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError, sql
from beast_ledger.models.statistics.days import day_of
from beast_ledger.models.trial import verdict
from beast_ledger.models.trial.verdict import Finding, Session
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.features.evolution.proposals import find_proposal
from beast_ledger.pipelines.features.guards.store import guards_in_force
from beast_ledger.pipelines.features.trial.log import ALL_KINDS, both_constitutions, read_trials
from beast_ledger.pipelines.warehouse.reader import records
from beast_ledger.reports.trial.model import Result, Trial, days_for
from beast_ledger.reports.trial.wording import advice

_LEAST_DELIVERED = 0.8
_FEWEST_TO_DOUBT = 5
_FEWEST_DAYS_FOR_PACE = 7


def outcomes_by_session(
    connection: DuckDBPyConnection, dimensions: list[str], until: float
) -> dict[str, Session]:
    rows = records(
        connection, sql.read("queries/trial/outcomes.sql"), {"dimensions": dimensions, "until": until}
    )
    return {row.pop("session_id"): {name: tuple(pair) for name, pair in row.items()} for row in rows}


def trial_result(context: Context, connection: DuckDBPyConnection, trial: Trial) -> Result:
    until = min(trial.stopped_at or context.now(), context.now())
    window = {"trial": trial.id, "until": until}
    connection.execute(sql.read("queries/trial/enrolment.sql"), window | {"since": trial.started_at})
    connection.execute(
        """create or replace temp table moments as
        from trial_moments where trial_id = $trial and epoch(occurred_at) <= $until""",
        window,
    )
    enrolled, outcomes = (
        records(connection, "from enrolment"),
        outcomes_by_session(connection, trial.dimensions, until),
    )
    assigned = Counter(row["arm"] for row in enrolled)
    arms = {
        arm: [row for row in enrolled if row["arm"] == arm and row["session_id"] in outcomes]
        for arm in ("treated", "control")
    }
    treated, control = ([outcomes[row["session_id"]] for row in rows] for rows in arms.values())
    counted = len(treated) + len(control)
    unread = assigned["treated"] + assigned["control"] - counted
    result = Result(
        trial=trial,
        first_day=day_of(trial.started_at, context.config.zone),
        last_day=day_of(until, context.config.zone),
        finding=verdict.judge(treated, control, trial.outcomes, trial.scale),
        sessions={
            "treated": len(treated),
            "control": len(control),
            "fork": assigned["fork"],
            "earlier": assigned["earlier"],
            "no_transcript": unread,
        },
        delivered={arm: sum(row["is_delivered"] for row in rows) for arm, rows in arms.items()},
        is_balanced=verdict.is_balanced(len(treated), len(control), trial.probability),
    )
    if faults := _faults(result):
        result.finding = Finding("not_enough_data", None, result.finding.effects, None)
    result.problems = faults + ([] if trial.stopped_at else hindrances(context, trial))
    if result.finding.verdict == "not_enough_data" and not faults:
        _add_time_left(result, counted, (until - trial.started_at) / 86_400)
    result.command = _command(context, result)
    return result


def _add_time_left(result: Result, counted: int, days: float) -> None:
    trial, more = result.trial, result.finding.sessions_more
    if more is None and trial.sessions_planned and trial.sessions_planned > counted:
        more = trial.sessions_planned - counted
    result.finding = replace(result.finding, sessions_more=more)
    result.days_more = days_for(
        more, counted / days if days >= _FEWEST_DAYS_FOR_PACE else trial.sessions_per_day
    )


def _faults(result: Result) -> list[str]:
    """What would make any verdict untrustworthy."""
    treated, faults = result.sessions["treated"], []
    if not result.is_balanced:
        faults.append("The arms are more uneven than chance allows, so sessions are being lost from one.")
    if treated >= _FEWEST_TO_DOUBT and result.delivered["treated"] < _LEAST_DELIVERED * treated:
        faults.append("The text is missing from many sessions that should have it. Run `beast doctor`.")
    if result.delivered["control"]:
        faults.append("The text reached sessions that should not have it.")
    return [f"{fault} No verdict is given." for fault in faults]


def hindrances(context: Context, trial: Trial) -> list[str]:
    """Why new sessions would not be enrolled."""
    needed = {"amendment": ["constitution"], "phrases": ["phrases", "drift"], "guard": ["guards"], "all": []}
    found = [
        f"`{name}` is switched off: run `beast switch {name} on`."
        for name in needed.get(trial.feedback, [trial.feedback])
        if not getattr(context.config.feedback, name)
    ]
    if trial.guard and not any(
        each.id == trial.guard and each.action == "tell" for each in guards_in_force(context)
    ):
        found.append(f"The guard `{trial.guard}` is off or gone, or no longer only tells.")
    found += [] if context.home.is_installed else ["The hooks are not installed: run `beast install`."]
    found += ["All feedback is paused: run `beast resume`."] if context.home.paused.exists() else []
    try:
        if trial.amendment:
            both_constitutions(context.home, trial.amendment)
    except LedgerError as error:
        found.append(str(error))
    return found


def _command(context: Context, result: Result) -> str | None:
    trial, is_bad = result.trial, result.finding.verdict in ("harms", "no_useful_effect")
    command = None
    if trial.amendment and result.finding.decided_by:
        status = find_proposal(context.home, trial.amendment).status
        verb = (
            {"accepted": "revert", "pending": "reject"}.get(status)
            if is_bad
            else None
            if status == "accepted"
            else "accept"
        )
        command = verb and f"beast proposals {verb} {trial.amendment}"
    elif trial.guard:
        is_on = any(each.id == trial.guard for each in guards_in_force(context))
        command = f"beast guard off {trial.guard}" if is_bad and is_on else None
    elif is_bad and trial.feedback == "all":
        is_on = not context.home.paused.exists() and any(
            getattr(context.config.feedback, name) for name in ALL_KINDS
        )
        command = "beast pause" if is_on else None
    elif is_bad and getattr(context.config.feedback, trial.feedback):
        command = f"beast switch {trial.feedback} off"
    if trial.stopped_at or not result.finding.decided_by:
        return command
    return " && ".join(filter(None, ["beast trial stop", command]))


def latest_results(context: Context, connection: DuckDBPyConnection) -> list[Result]:
    """Of the last trial of each subject that had begun by the job's day."""
    trials = {
        trial.subject: trial for trial in read_trials(context.home) if trial.started_at <= context.now()
    }
    return [trial_result(context, connection, trial) for trial in trials.values()]


def trial_advice(context: Context, connection: DuckDBPyConnection | None) -> list[str]:
    return list(filter(None, map(advice, latest_results(context, connection)))) if connection else []
