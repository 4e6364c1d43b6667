"""Gives a run a new ledger file, without what has been erased since the ledger was last written."""

import os

from beast_ledger import sql
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.privacy.erasures import Erasures
from beast_ledger.pipelines.warehouse import migrations
from beast_ledger.pipelines.warehouse.reader import quote, read_state
from beast_ledger.pipelines.warehouse.writer import Staging


def apply_erasures(home: Home, staging: Staging) -> None:
    """Any run does this, so an erasure that was cut short is finished, and a restored backup loses it too."""
    erasures = Erasures.of(home)
    if erasures.count <= int(read_state(staging.connection).get("erasures", 0)):
        return
    staging.release()
    old = staging.path.replace(staging.folder / "old.duckdb")
    migrations.initialise(staging.connection)
    migrations.migrate(staging.connection, 0)
    erasures.declare(staging.connection)
    raw_folder = os.path.realpath(home.journal.parent) + os.sep
    staging.execute(
        f"attach {quote(old)} as old (type duckdb, read_only); set variable raw_folder = {quote(raw_folder)}"
    )
    for statement in staging.connection.extract_statements(sql.read("queries/copy_unerased.sql")):
        staging.execute(statement.query)
    staging.execute("detach old")
    staging.set_state({"erasures": str(erasures.count)})
