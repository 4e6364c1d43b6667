"""What the notebooks need beyond SQL. A user's copies import these two names, so they are public."""

from __future__ import annotations

import os
import subprocess
import sys
from typing import TYPE_CHECKING

from beast_ledger import LedgerError

if TYPE_CHECKING:
    from collections.abc import Sequence

    from duckdb import DuckDBPyConnection
    from pandas import DataFrame

    from beast_ledger.pipelines.core.home import Home

__all__ = ["start", "what_if"]


def start() -> DuckDBPyConnection:
    """Build every table, and connect to your ledger, or to the demo's while yours has no tool calls.

    It also has Altair draw to SVG, which needs no network, and pandas show `$` as itself.
    """
    import altair
    import pandas

    from beast_ledger.notebooks.drawing import as_svg
    from beast_ledger.pipelines.core.home import Home
    from beast_ledger.pipelines.sources.demo import write_demo
    from beast_ledger.reports.shared.text import SYNTHETIC

    altair.renderers.register("beast", as_svg)
    altair.renderers.enable("beast")
    altair.data_transformers.disable_max_rows()
    pandas.set_option("display.html.use_mathjax", False, "display.max_colwidth", 120)
    home = Home.from_environment()
    ledger = _modelled(home)
    if not ledger.execute("from call_modes limit 1").fetchall():
        ledger.close()
        home = write_demo(home, seed=0)
        ledger = _modelled(home)
    print(SYNTHETIC if home.is_synthetic else f"Ledger: {home.ledger}")
    return ledger


def _modelled(home: Home) -> DuckDBPyConnection:
    from beast_ledger.pipelines.core.context import Context, RefreshRequest
    from beast_ledger.pipelines.steps.freshness import look_at
    from beast_ledger.pipelines.warehouse.reader import open_ledger

    context = Context.of(home)
    if not look_at(context, RefreshRequest(is_full=True)).is_up_to_date:
        # In another process, as each of a refresh's workers would run the caller's script again.
        command = [sys.executable, "-m", "beast_ledger", "forensics", "--json"]
        done = subprocess.run(command, env=os.environ | {"BEAST_HOME": str(home.root)}, capture_output=True)
        if done.returncode:
            raise LedgerError(done.stderr.decode(errors="replace").strip())
    return open_ledger(home, context.config.timezone)


def what_if(
    ledger: DuckDBPyConnection,
    recoveries: Sequence[float] = (0.1, 0.25, 0.5, 1.0),
    horizon: int = 12,
    dip: float = 0.5,
    seed: int = 0,
) -> DataFrame:
    """Simulate under other assumptions. The rows are the placebo, the ceiling, and each saving and net."""
    import pandas

    from beast_ledger.models.forensics import counterfactual
    from beast_ledger.models.forensics.health import forensic_health
    from beast_ledger.models.forensics.savings import add_up
    from beast_ledger.pipelines.features.forensics.summary import session_tokens
    from beast_ledger.pipelines.features.forensics.whole_history import load_history

    if not all(0 <= share <= 1 for share in (*recoveries, dip)) or horizon not in range(1, 201):
        raise LedgerError("Give recoveries and a dip from 0 to 1, and a horizon of 1 to 200 calls.")
    tried = sorted({0.0, *recoveries})
    history = load_history(ledger)
    triggers = counterfactual.find_triggers(history, forensic_health(history), dip)
    windows = counterfactual.find_windows(history, triggers, int(horizon))
    outcomes = counterfactual.simulate(history, triggers, windows, tried, seed)
    found = add_up(outcomes, session_tokens(ledger), tried)
    rows = [("placebo", 0.0, found.placebo), ("ceiling", float("nan"), found.ceiling)]
    rows += [("saving", each.recovery, each.saving) for each in found.scenarios]
    rows += [("net", each.recovery, each.net) for each in found.scenarios]
    return pandas.DataFrame({"measure": name, "recovery": at, **vars(amount)} for name, at, amount in rows)
