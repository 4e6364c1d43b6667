"""Gives a run a new ledger file, without what has been erased since the ledger was last written."""

from beast_ledger import sql
from beast_ledger.pipelines.home import Home
from beast_ledger.pipelines.privacy.erasures import Erasures
from beast_ledger.pipelines.privacy.screen import raw_folder
from beast_ledger.pipelines.warehouse import migrations
from beast_ledger.pipelines.warehouse.reader import quote
from beast_ledger.pipelines.warehouse.writer import Staging


def apply_erasures(home: Home, staging: Staging) -> None:
    """Any run does this, so an erasure that was cut short is finished, and a restored backup loses it too."""
    erasures = Erasures.of(home)
    if erasures.is_applied(staging.connection):
        return
    staging.release()
    old = staging.path.replace(staging.folder / "old.duckdb")
    migrations.initialise(staging.connection)
    migrations.migrate(staging.connection, 0)
    erasures.declare(staging.connection)
    staging.execute(
        f"attach {quote(old)} as old (type duckdb, read_only); "
        f"set variable raw_folder = {quote(raw_folder(home))}"
    )
    for statement in staging.connection.extract_statements(sql.read("queries/copy_unerased.sql")):
        staging.execute(statement.query)
    staging.execute("detach old")
    staging.set_state({"erasures": erasures.mark})
