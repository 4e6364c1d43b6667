"""Loads the chart libraries, which takes a second, while the tables are built and one core is idle."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date

from beast_ledger.pipelines.job import Job


def _draw_one_chart() -> None:
    from beast_ledger.reports.charts import rate_chart
    from beast_ledger.reports.model import Share

    rate_chart({date.today(): Share()})


@contextmanager
def preloading_charts(job: Job) -> Iterator[None]:
    thread = threading.Thread(target=_draw_one_chart)
    show_progress = job.progress

    def on_progress(stage: str, done: int, total: int) -> None:
        if stage == "Building tables" and thread.ident is None:
            thread.start()
        show_progress(stage, done, total)

    job.progress = on_progress
    try:
        yield
    finally:
        job.progress = show_progress
        if thread.ident is not None:
            thread.join()
