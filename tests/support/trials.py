"""Starts a trial without the command's refresh, and finds session ids for its arms."""

import uuid
from random import Random

from beast_ledger.models.trial.assignment import arm_of
from beast_ledger.pipelines.features.trial.control import start_trial
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot


def started(ledger, feedback, proposal=None):
    if not ledger.home.ledger.exists():
        ledger.refresh()
    trial = start_trial(ledger.context(), feedback, proposal, 0.5, is_dry_run=False)
    publish_snapshot(ledger.home)
    return trial


def ids_in(trial, arm):
    random = Random(arm)
    while True:
        session_id = str(uuid.UUID(int=random.getrandbits(128), version=4))
        if arm_of(trial.salt, session_id, trial.probability) == arm:
            yield session_id
