"""Builds and queries real ledgers."""

import tempfile
from contextlib import closing, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from unittest.mock import patch

import duckdb

from beast_ledger.pipelines.core.config import Config, load_config
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.refresh import TABLE_STEPS, refresh
from beast_ledger.pipelines.steps.draft import Draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.warehouse import catalog, writer
from beast_ledger.pipelines.warehouse.reader import open_ledger, records
from tests.support.places import ROOT

SHARED = ROOT.parent / "shared"
CORPUS = SHARED / "corpus" / "claude-code"
_PREPARE, _THREADS = writer._prepare, writer._THREADS


@cache
def _empty_ledger():
    with tempfile.TemporaryDirectory() as folder, patch.dict(writer.OFFLINE, default_block_size=16_384):
        context = Context(Home(Path(folder, "beast")), Config())
        with patch.object(writer, "_prepare", _PREPARE):
            refresh(context, RefreshRequest((Path(folder),)))
        with duckdb.connect(context.home.ledger) as connection:  # It must not say that any work was done.
            connection.execute("delete from internal.state where key not similar to '(shape|method):.*'")
        return context.home.ledger.read_bytes()


def _prepare_from_empty(home, staging):
    if home.ledger.exists():
        _PREPARE(home, staging)
    else:
        staging.path.write_bytes(_empty_ledger())


@contextmanager
def quick_builds():
    """Halves each first build in this process: its tables are already defined, and it has one thread.

    A command in a process of its own builds as a user's does.
    """
    with patch.object(writer, "_prepare", _prepare_from_empty), patch.object(writer, "_THREADS", 1):
        yield


def build(context, paths=(), is_full=False):
    """Even with nothing new. The corpus is built as a user's history is."""
    is_corpus = any(path.is_relative_to(SHARED.resolve()) for path in map(Path.resolve, paths))
    draft = Draft(TABLE_STEPS, context, look_at(context, RefreshRequest(paths)))
    with (
        closing(draft),
        patch.multiple(writer, _prepare=_PREPARE, _THREADS=_THREADS) if is_corpus else nullcontext(),
    ):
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
