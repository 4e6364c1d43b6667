"""What a hook's detached process runs: a new snapshot, or whatever jobs are due."""

import os
import sys
from contextlib import suppress

from beast_ledger.hooks import files
from beast_ledger.hooks.background import WAITING
from beast_ledger.pipelines.config import load_config
from beast_ledger.pipelines.due import CADENCES, is_due
from beast_ledger.pipelines.failures import explain, recording_failure, set_failure
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.job import Job
from beast_ledger.pipelines.locks import locked
from beast_ledger.pipelines.refresh import command_turn, refresh
from beast_ledger.pipelines.snapshot import publish_snapshot


def run_due(home: Home) -> None:
    """Each failure is kept for `beast status`, and does not stop the jobs after it."""
    with locked(home.root / "background.lock"):
        # From here on, a new turn needs a new run.
        files.drop_marker(str(home.root), WAITING)
        with suppress(Exception), recording_failure(home, "refresh"):
            refresh(Job(home, load_config(home)))
        for name in CADENCES:
            with suppress(Exception), recording_failure(home, name):
                job = Job(home, load_config(home))
                if is_due(job, name):
                    with command_turn(job):
                        from beast_ledger.pipelines.orchestration.runs import run_job

                        run_job(name, job)
        _judge_if_on(home)


def _judge_if_on(home: Home) -> None:
    """The run keeps its own record of failed calls. This keeps one of a failure to run at all."""
    try:
        job = Job(home, load_config(home))
        if job.config.judge.enabled:
            from beast_ledger.pipelines.orchestration.runs import run_judge_job

            run_judge_job(job)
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
