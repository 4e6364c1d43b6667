"""The step of a table that is one SQL file."""

from functools import partial

from beast_ledger.pipelines.steps.step import Build, TableStep
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.nearby import entries_near

_MOST_SCANS = 12


def sql_step(name: str, *inputs: str) -> TableStep:
    return TableStep(name, partial(fill_from_sql, name), inputs, (name,))


def fill_from_sql(name: str, build: Build) -> None:
    table, staging = catalog.table(name), build.staging
    if table.mode == "rebuilt":
        staging.replace_all(table.relation, table.query)
    elif table.mode == "by_session":
        if "pending_entries" in table.query:
            _define_pending_entries(build)
        staging.replace_pending(table.relation, table.query)


def _define_pending_entries(build: Build) -> None:
    """`internal.owned` for the pending sessions, which skips the rest of the archive."""
    owners = "(from internal.owned_entries where session_id in (select session_id from pending))"
    entries = entries_near(build.staging.connection, owners, _MOST_SCANS)
    build.staging.execute(
        f"""create or replace temp view pending_entries as
        select owners.*, entries.* exclude (entry_no, session_id, kind)
        from {owners} as owners
        inner join {entries} as entries using (entry_no)"""
    )
