"""The list of steps tells the truth about what each reads and writes."""

import shutil
from contextlib import closing

import duckdb
import pytest
import sqlglot
from sqlglot import exp

from beast_ledger import sql
from beast_ledger.pipelines.core.context import RefreshRequest
from beast_ledger.pipelines.refresh import FOLLOW_UPS, ROUTINES, TABLE_STEPS
from beast_ledger.pipelines.steps import draft
from beast_ledger.pipelines.steps.freshness import look_at
from beast_ledger.pipelines.steps.from_sql import fill_from_sql
from beast_ledger.pipelines.warehouse import catalog
from tests.support.releases import unpack_release

SOURCES = {"transcripts", "hook_files", "journal_files"}
SQL_STEPS = [step for step in TABLE_STEPS if getattr(step.fill, "func", None) is fill_from_sql]


def tables_in(text):
    found = set()
    for tree in filter(None, sqlglot.parse(text, read="duckdb")):
        own = {each.alias for each in tree.find_all(exp.CTE)}
        found |= {each.name for each in tree.find_all(exp.Table) if each.db or each.name not in own}
    found |= {"owned_entries", "entries"} if "pending_entries" in found else set()
    return found & catalog.tables().keys()


def test_each_table_has_one_step_and_each_step_follows_its_inputs():
    made = set(SOURCES)
    for step in TABLE_STEPS:
        assert set(step.inputs) <= made and not made & set(step.outputs), step.name
        made |= set(step.outputs)
    assert made - SOURCES == catalog.tables().keys()
    for step in FOLLOW_UPS.values():
        assert set(step.inputs) <= made, step.name
        made.add(step.name)
    assert all(set(routine.follow_ups) <= made for routine in ROUTINES.values())


def test_no_quick_step_reads_a_slow_one():
    slow = {name for step in TABLE_STEPS if step.is_slow for name in step.outputs}
    assert [step.name for step in TABLE_STEPS if not step.is_slow and slow & set(step.inputs)] == []


@pytest.mark.parametrize("step", SQL_STEPS, ids=lambda step: step.name)
def test_a_sql_file_reads_what_its_step_declares(step):
    assert tables_in(catalog.table(step.name).query) == set(step.inputs)


class Recording:
    """A connection that notes its statements."""

    def __init__(self, connection, statements):
        self.connection, self.statements = connection, statements

    def execute(self, statement, *values):
        self.statements.append(statement)
        return self.connection.execute(statement, *values)

    def __getattr__(self, name):
        return getattr(self.connection, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.connection.close()


def test_a_python_step_reads_what_it_declares(ledger, tmp_path, monkeypatch):
    unpack_release(tmp_path)  # It has some of everything.
    shutil.rmtree(ledger.home.raw_hooks)
    statements, connect = [], duckdb.connect
    monkeypatch.setattr(duckdb, "connect", lambda **options: Recording(connect(**options), statements))
    read = {}
    with closing(
        draft.Draft(TABLE_STEPS, ledger.context(), look_at(ledger.context(), RefreshRequest()))
    ) as run:
        for step in TABLE_STEPS:
            statements.clear()
            run.run(step)
            if step not in SQL_STEPS and step.name != "ingest":
                queries = (each for each in statements if not each.lstrip().startswith(("attach", "use")))
                read[step.name] = set().union(*map(tables_in, queries)) - set(step.outputs)
    declared = {step.name: set(step.inputs) for step in TABLE_STEPS if step.name in read}
    # It reads the journal's own files, and runs these only where a phrase is listed or a flag dismissed.
    read["blocklist"] |= {"journal"}.union(
        *(tables_in(sql.read(f"queries/blocklist/{name}.sql")) for name in ("tallies", "examples"))
    )
    assert read == declared
