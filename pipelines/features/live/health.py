"""What `beast status` says of the hooks. Some faults stop a hook from recording them, so it looks too."""

import ast
import os
import shutil
from collections import Counter

from beast_ledger.hooks import files
from beast_ledger.hooks.snapshot import read_snapshot
from beast_ledger.models.live.constitution import MOST_CHARS
from beast_ledger.pipelines.core.home import Home
from beast_ledger.reports.shared.text import counted

SEE_DOCTOR = " Run `beast doctor`."
_LEAST_FREE_BYTES = 1024 * 1024


def past_faults(home: Home) -> list[str]:
    faults = Counter((row["event"] or "A", row["fault"]) for row in files.recent_faults(str(home.root)))
    return [
        f"{event} hook failed {counted(count, 'time')} in the last day ({fault}).{SEE_DOCTOR}"
        for (event, fault), count in faults.most_common(3)
    ]


def hook_problems(home: Home) -> list[str]:
    problems = past_faults(home)
    if not home.is_installed:
        return problems
    if gone := [path for path in _needed_paths(home) if not os.path.exists(path)]:
        problems.append(f"The hooks cannot start, as {gone[0]} is gone.{SEE_DOCTOR}")
    if not os.access(home.root, os.W_OK) or shutil.disk_usage(home.root).free < _LEAST_FREE_BYTES:
        problems.append(f"The hooks cannot record, as {home.root} is read-only or its disk is full.")
    snapshot = read_snapshot(str(home.root))
    if snapshot is None:
        problems.append("snapshot.json is missing or damaged, so the hooks are silent. Run `beast refresh`.")
    elif snapshot["constitution"].get("is_cut"):
        problems.append(
            f"Only the first {MOST_CHARS:,} characters of {home.constitution} are injected. Shorten it."
        )
    return problems


def _needed_paths(home: Home) -> list[str]:
    """The launcher, and the interpreter and package that it names in its last comment."""
    try:
        return list(ast.literal_eval(home.launcher.read_text(encoding="ascii").rpartition("# Needs: ")[2]))
    except (OSError, ValueError, SyntaxError):
        return [f"a working {home.launcher}"]


def disk_bytes(folder: str) -> int:
    total = 0
    try:
        with os.scandir(folder) as children:
            for child in children:
                is_folder = child.is_dir(follow_symlinks=False)
                total += disk_bytes(child.path) if is_folder else child.stat(follow_symlinks=False).st_size
    except OSError:
        pass  # A run has just removed it.
    return total
