"""A progress bar on standard error, which appears only once there is work and leaves nothing behind."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yield a function that takes a stage, the work done and the total, or 0 where that is unknown."""
    columns = (TextColumn("{task.description:<24}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5)

    def update(stage: str, done: int, total: int) -> None:
        if not bar.tasks:
            bar.add_task(stage)
            bar.start()
        task = bar.tasks[0]
        task.total, task.finished_time = total or None, None  # `update` cannot unset either.
        bar.update(task.id, description=stage, completed=done)

    try:
        yield update
    finally:
        if bar.tasks:
            bar.stop()
