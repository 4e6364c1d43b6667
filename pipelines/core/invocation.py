"""The command line that a user can copy to run `beast` on a given home."""

import shlex
import shutil
import sys
from pathlib import Path

from beast_ledger.pipelines.core.home import Home


def command_for(home: Home, arguments: str) -> str:
    return f"{program_for(home)} {arguments}"


def program_for(home: Home) -> str:
    if sys.platform == "win32":
        return f"$env:BEAST_HOME = '{home.root}'; " * bool(home.side) + "beast"
    beside = Path(sys.executable).with_name("beast")  # After `make report` it is not on PATH.
    program = shlex.quote(str(beside)) if beside.exists() and not shutil.which("beast") else "beast"
    return f"BEAST_HOME={shlex.quote(str(home.root))} " * bool(home.side) + program
