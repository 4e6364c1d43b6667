"""The folder of the home's Dagster instance. Setting it up does not import Dagster."""

import json
from pathlib import Path

from beast_ledger.pipelines.core.home import Home, write_private

# `nux` is a sign-up form over the UI. Captured output would be kept for ever.
SETTINGS = """telemetry:
  enabled: false
nux:
  enabled: false
compute_logs:
  module: dagster.core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager
retention:
  schedule:
    purge_after_days: 30
  sensor:
    purge_after_days: 2
"""
_LOCATION = {"module_name": "beast_ledger.pipelines.definitions", "location_name": "beast_ledger"}


def prepare_for_ui(home: Home) -> Path:
    """Write the instance's settings, and return a workspace file that loads the installed package."""
    home.create()
    if not (home.dagster / "dagster.yaml").exists():
        write_private(home.dagster / "dagster.yaml", SETTINGS)
    workspace = home.dagster / "workspace.yaml"
    write_private(workspace, json.dumps({"load_from": [{"python_module": _LOCATION}]}))
    return workspace
