"""The forensic steps. They are slow, and so is importing their models, which waits until they run."""

from beast_ledger.pipelines.steps.step import Build


def fill_session_models(build: Build) -> None:
    from beast_ledger.pipelines.features.forensics import per_session

    per_session.fill(build.context, build.staging)


def fill_history_models(build: Build) -> None:
    from beast_ledger.pipelines.features.forensics import whole_history

    whole_history.fill(build.staging)
