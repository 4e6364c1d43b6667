"""Runs JupyterLab on the user's copies of the notebooks."""

import os
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home


def run_lab(home: Home, folder: Path) -> None:
    if missing := " ".join(name for name in ("jupyterlab", "ipywidgets") if not find_spec(name)):
        raise LedgerError(
            "JupyterLab comes with the `notebook` extra, which is not installed. Add it with either of:\n"
            f'  "{sys.executable}" -m pip install {missing}\n'
            f'  uv pip install --python "{sys.executable}" {missing}'
        )
    # Its news feed, update check and list of extensions would each reach the network.
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | {"BEAST_HOME": str(home.root)}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *offline], cwd=folder, env=environment) as lab:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for JupyterLab, which asks before it stops.
    if lab.returncode:
        raise LedgerError("JupyterLab stopped with an error. Its own message is above.")
