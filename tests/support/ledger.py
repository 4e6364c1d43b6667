"""Builds and queries real ledgers."""

import tempfile
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path
from unittest.mock import patch

from beast_ledger.pipelines.core.config import Config, load_config
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home, write_private
from beast_ledger.pipelines.refresh import TABLE_STEPS, refresh
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.warehouse import catalog, writer
from beast_ledger.pipelines.warehouse.reader import open_ledger, records
from tests.support.places import ROOT

SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus" / "claude-code"


@cache
def _empty_ledger():
    """Defining the tables is a third of a small build, so most tests start from this."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(writer.OFFLINE, default_block_size=16_384):
        context = Context(Home(Path(folder, "beast")), Config())
        refresh(context, RefreshRequest((Path(folder),)))
        return context.home.ledger.read_bytes()


def build(context, paths=(), is_full=False):
    """Even with nothing new. A few made-up turns build a quarter faster on one thread."""
    is_small = not any(path.is_relative_to(SHARED.resolve()) for path in map(Path.resolve, paths))
    if is_small and not context.home.ledger.exists():
        context.home.create()
        write_private(context.home.ledger, _empty_ledger())
    draft = Draft(TABLE_STEPS, context, look_at(context, RefreshRequest(paths)))
    with closing(draft), patch.object(writer, "_THREADS", 1) if is_small else nullcontext():
        draft.publish(is_full)


class Ledger:
    def __init__(self, root):
        self.home = Home(root)

    def context(self, as_of=None):
        return Context(self.home, load_config(self.home), as_of)

    def refresh(self, *paths, as_of=None, is_full=False):
        build(self.context(as_of), paths, is_full)
        return self

    def is_up_to_date(self, *paths):
        return look_at(self.context(), RefreshRequest(paths)).is_up_to_date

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
