"""Gives a run a new ledger file, without what has been erased since the ledger was last written."""

from beast_ledger import sql
from beast_ledger.pipelines.core.config import Config
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.steps.ingest.screen import has_new_exclusions, raw_folder
from beast_ledger.pipelines.warehouse import migrations
from beast_ledger.pipelines.warehouse.erasures import Erasures
from beast_ledger.pipelines.warehouse.reader import quote
from beast_ledger.pipelines.warehouse.writer import Staging


def start_anew(staging: Staging) -> None:
    """Go on in an empty file, with the former one attached as `old`. Deleting rows would leave their text."""
    staging.release()
    old = staging.path.replace(staging.folder / "old.duckdb")
    migrations.initialise(staging.connection)
    migrations.migrate(staging.connection, 0)
    staging.execute(f"attach {quote(old)} as old (type duckdb, read_only)")


def apply_erasures(home: Home, config: Config, staging: Staging) -> None:
    """Any run does this, so an erasure that was cut short is finished, and a restored backup loses it too."""
    if home.side and not home.is_synthetic and has_new_exclusions(config, staging.connection):
        start_anew(staging)  # A side home is no archive.
        staging.execute("detach old")
    erasures = Erasures.of(home)
    if erasures.is_applied(staging.connection):
        return
    start_anew(staging)
    erasures.declare(staging.connection)
    staging.execute(f"set variable raw_folder = {quote(raw_folder(home))}")
    for statement in staging.connection.extract_statements(sql.read("queries/archive/copy_unerased.sql")):
        staging.execute(statement.query)
    staging.execute("detach old")
    staging.set_state({"erasures": erasures.mark})
