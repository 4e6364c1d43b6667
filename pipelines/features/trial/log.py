"""Trials as the journal records them, and what the hooks need to know of the running one."""

from dataclasses import asdict
from typing import Any

from beast_ledger import LedgerError
from beast_ledger.models.evolution.amendments import MisfitError
from beast_ledger.models.live.constitution import MOST_CHARS, for_injection
from beast_ledger.pipelines.core import journal
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.features.evolution.proposals import find_proposal, without_and_with
from beast_ledger.pipelines.features.live.constitution_file import keep_version
from beast_ledger.pipelines.features.live.drift import Week, drift_part
from beast_ledger.reports.trial.model import FEEDBACK, Trial

STREAM = "trials"
# With the drift block withheld, so are its phrases.
ALL_KINDS = [kind for kind in FEEDBACK if kind not in ("phrases", "amendment", "guard", "all")]


def read_trials(home: Home) -> list[Trial]:
    found: dict[str, Trial] = {}
    for row in journal.read(home, STREAM):
        if row.type == "trial_started":
            found[row.body["id"]] = Trial(**row.body)
        elif row.type == "trial_stopped" and row.body["id"] in found:
            found[row.body["id"]].stopped_at = row.at
    return list(found.values())


def running_trial(home: Home) -> Trial | None:
    return next((trial for trial in read_trials(home) if trial.stopped_at is None), None)


def log_start(home: Home, trial: Trial) -> None:
    journal.append(home, STREAM, journal.new_row("trial_started", **asdict(trial)))


def log_stop(home: Home, trial: Trial) -> None:
    journal.append(home, STREAM, journal.new_row("trial_stopped", id=trial.id))


def both_constitutions(home: Home, amendment: str) -> tuple[str, str]:
    try:
        texts = without_and_with(home, find_proposal(home, amendment))
    except MisfitError as error:
        raise LedgerError(f"{amendment} no longer fits your Constitution: {error}.") from None
    if for_injection(texts[0])["text"] == for_injection(texts[1])["text"]:
        raise LedgerError(
            f"{amendment} is past the {MOST_CHARS:,} characters that are injected, so both arms would get "
            "the same text. Shorten your Constitution."
        )
    return texts


def trial_part(home: Home, week: Week) -> dict[str, Any]:
    """For the snapshot. Where the control arm gets another text, rather than none, that is `control`."""
    trial = running_trial(home)
    if trial is None:
        return {}
    part = {"id": trial.id, "salt": trial.salt, "probability": trial.probability}
    part["kinds"] = ALL_KINDS if trial.feedback == "all" else [trial.feedback]
    if trial.guard:  # Only its `tell` has this name, so an `ask` or a `deny` is never withheld.
        part["kinds"] = [f"guard:tell:{trial.guard}"]
    elif trial.feedback == "phrases":
        part["control"] = drift_part(week, [])
    elif trial.amendment:
        try:
            texts = both_constitutions(home, trial.amendment)
        except LedgerError:
            return {}  # No session is enrolled, and `beast trial status` says why.
        for arm, text in zip(("control", "treated"), texts, strict=True):
            keep_version(home, text)
            part[arm] = for_injection(text)
    return part
