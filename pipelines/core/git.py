"""Runs git, with none of the programs that a repository's settings name."""

import os
import subprocess
from pathlib import Path

from beast_ledger import LedgerError

_SETTINGS = ("core.fsmonitor=false", "core.quotepath=false", "log.showSignature=false")
_QUIET = ("--no-optional-locks", *(word for setting in _SETTINGS for word in ("-c", setting)))
_OF_THE_CALLER = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")  # As git sets them for its hooks.


def git(folder: Path, *words: str, given: str = "", is_needed: bool = False) -> str:
    """Empty where git cannot tell, unless the answer is needed: no diff must not read as no change."""
    try:
        done = subprocess.run(
            ["git", *_QUIET, "-C", folder, *words],
            input=given.encode(),
            capture_output=True,
            env={name: value for name, value in os.environ.items() if name not in _OF_THE_CALLER},
            timeout=60,
        )
        if not done.returncode:
            return done.stdout.decode(errors="replace").rstrip("\n")
        cause = done.stderr.decode(errors="replace").strip().partition("\n")[0]
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = type(error).__name__
    if is_needed:
        raise LedgerError(f"git {words[0]} failed in {folder} ({cause}). See what `git fsck` says.")
    return ""
