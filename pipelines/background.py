"""What a hook's detached process runs: a new snapshot, or whatever jobs are due."""

import os
import sys
from contextlib import suppress

from beast_ledger.hooks import files
from beast_ledger.hooks.background import WAITING
from beast_ledger.pipelines.core.context import Context
from beast_ledger.pipelines.core.failures import explain, recording_failure, set_failure
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.features.upkeep.due import CADENCES, why_not_due
from beast_ledger.pipelines.outputs.snapshot import publish_snapshot
from beast_ledger.pipelines.refresh import FOLLOW_UPS, ROUTINES, follow_up, refresh, run_routine


def run_due(home: Home) -> None:
    """Each failure is kept for `beast status`, and does not stop the jobs after it."""
    with locked(home.root / "background.lock"):
        # From here on, a new turn needs a new run.
        files.drop_marker(str(home.root), WAITING)
        with suppress(Exception), recording_failure(home, "refresh"):
            refresh(Context.of(home))
        for name in CADENCES:
            with suppress(Exception), recording_failure(home, name):
                if not why_not_due(context := Context.of(home), name):
                    run_routine(context, ROUTINES[name])
        _judge_if_on(home)


def _judge_if_on(home: Home) -> None:
    """The run keeps its own record of failed calls. This keeps one of a failure to run at all."""
    try:
        if (context := Context.of(home)).config.judge.enabled:
            follow_up(context, FOLLOW_UPS["judge_run"])
    except Exception as error:
        set_failure(home, "audit", explain(error), 1)


def main(task: str) -> None:
    os.umask(0o077)
    home = Home.from_environment()
    if task == "refresh":
        run_due(home)
    else:
        with suppress(Exception), recording_failure(home, "snapshot"):
            publish_snapshot(home)


if __name__ == "__main__":
    main(sys.argv[1])
