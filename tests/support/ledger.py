"""Builds and queries real ledgers."""

import tempfile
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path
from unittest.mock import patch

from beast_ledger.pipelines.config import Config, load_config
from beast_ledger.pipelines.home import Home, write_private
from beast_ledger.pipelines.job import Job, RefreshRequest
from beast_ledger.pipelines.refresh import TABLE_STEPS, refresh
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.warehouse import catalog, writer
from beast_ledger.pipelines.warehouse.reader import open_ledger, records

SHARED = Path(__file__).resolve().parents[3] / "shared"
CORPUS = SHARED / "corpus" / "claude-code"


@cache
def _empty_ledger():
    """Defining the tables is a third of a small build, so most tests start from this."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(writer.OFFLINE, default_block_size=16_384):
        job = Job(Home(Path(folder, "beast")), Config())
        refresh(job, RefreshRequest((Path(folder),)))
        return job.home.ledger.read_bytes()


def build(job, paths=(), is_full=False):
    """Even with nothing new. A few made-up turns build a quarter faster on one thread."""
    is_small = not any(path.is_relative_to(SHARED.resolve()) for path in map(Path.resolve, paths))
    if is_small and not job.home.ledger.exists():
        job.home.create()
        write_private(job.home.ledger, _empty_ledger())
    draft = Draft(TABLE_STEPS, job, look_at(job, RefreshRequest(paths)))
    with closing(draft), patch.object(writer, "_THREADS", 1) if is_small else nullcontext():
        draft.publish(is_full)


class Ledger:
    def __init__(self, root):
        self.home = Home(root)

    def job(self, as_of=None):
        return Job(self.home, load_config(self.home), as_of)

    def refresh(self, *paths, as_of=None, is_full=False):
        build(self.job(as_of), paths, is_full)
        return self

    def is_up_to_date(self, *paths):
        return look_at(self.job(), RefreshRequest(paths)).is_up_to_date

    def up_to_date(self):
        return self if self.is_up_to_date() else self.refresh()

    def configure(self, text):
        self.home.root.mkdir(parents=True, exist_ok=True)
        self.home.config.write_text(text, encoding="utf-8")

    def records(self, query):
        with open_ledger(self.home, load_config(self.home).timezone) as connection:
            return records(connection, query)

    def rows(self, query):
        return [tuple(record.values()) for record in self.records(query)]

    def column(self, query):
        return [row[0] for row in self.rows(query)]

    def value(self, query):
        (only,) = self.column(query)
        return only

    def contents(self):
        """Every public fact and finding, for comparing two ledgers."""
        with open_ledger(self.home, load_config(self.home).timezone) as connection:
            return {
                table.name: connection.execute(
                    f"select columns(lambda name: name != 'scored_at') from {table.name} order by all"
                ).fetchall()
                for table in catalog.tables().values()
                if not table.is_internal and table.subject != "archive"
            }
