"""Settles which session and turn own each archived row."""

from beast_ledger import sql
from beast_ledger.pipelines.steps.from_sql import fill_from_sql
from beast_ledger.pipelines.steps.step import Build
from beast_ledger.pipelines.warehouse.reader import scalar


def settle_owners(build: Build) -> None:
    """New rows can change who owns old ones, so sessions that share anything join `pending`."""
    staging = build.staging
    others = "select count(*) from internal.entries anti join pending using (session_id)"
    related = f"insert into pending ({sql.read('queries/archive/related_sessions.sql')})"
    while scalar(staging.connection, others) and staging.execute(related).fetchall()[0][0]:
        pass
    staging.expect_rows(scalar(staging.connection, others.replace("anti", "semi")))
    fill_from_sql("owned_entries", build)
