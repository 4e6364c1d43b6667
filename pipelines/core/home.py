"""Where everything lives under `BEAST_HOME`."""

from __future__ import annotations

import contextlib
import json
import os
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from beast_ledger import LedgerError
from beast_ledger.hooks import files
from beast_ledger.hooks.background import LAUNCHER

_RENAME_DELAYS = (0.1, 0.2, 0.5, 1.0, 2.0)


class Side(NamedTuple):
    """Marks a home that holds given files, or the demo, instead of the user's own history."""

    paths: list[Path]
    is_synthetic: bool


class Home:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.abspath(root.expanduser()))
        self.ledger = self.root / "ledger.duckdb"
        self.lock = self.root / "writer.lock"
        self.spending_lock = self.root / "spending.lock"
        self.staging = self.root / "staging"
        self.backups = self.root / "backups"
        self.reports = self.root / "reports"
        self.digests = self.root / "digests"
        self.proposals = self.root / "proposals"
        self.audits = self.root / "audits"
        self.blocklist = self.root / "blocklist.yaml"
        self.dagster = self.root / "dagster"
        self.failures = self.root / files.FAILURES
        self.raw_hooks = self.root / files.RAW_HOOKS
        self.journal = self.root / "raw" / "journal"
        self.markers = self.root / files.MARKERS
        self.snapshot = self.root / files.SNAPSHOT
        self.paused = self.root / files.PAUSED
        self.launcher = self.root / LAUNCHER
        self.interpreter = self.root / "interpreter.txt"
        self.installs = self.root / "installs.json"
        self.git_hooks = self.root / "git_hooks.json"
        self.constitution = self.root / "constitution.md"
        self.guards = self.root / "guards.yaml"
        self.constitutions = self.root / "constitutions"
        self._side_marker = self.root / "side.json"

    @classmethod
    def from_environment(cls) -> Home:
        return cls(Path(os.environ.get("BEAST_HOME") or files.DEFAULT_HOME))

    @property
    def side(self) -> Side | None:
        try:
            marker = json.loads(self._side_marker.read_bytes())
            return Side([Path(path) for path in marker["paths"]], marker["is_synthetic"])
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise LedgerError(
                f"{self.root} cannot be read: {error.strerror}. Check its owner and permissions."
            ) from None
        except (ValueError, KeyError, TypeError):
            raise LedgerError(
                f"{self._side_marker} is damaged. Delete that file's folder: it is only a side home."
            ) from None

    @property
    def is_installed(self) -> bool:
        return self.installs.exists() or self.launcher.exists()  # The plugin leaves only that.

    @property
    def is_synthetic(self) -> bool:
        return bool(self.side and self.side.is_synthetic)

    @property
    def main(self) -> Home:
        """The user's own home: this one, or the one that holds this side home."""
        return Home(self.root.parent.parent) if self.side else self

    @property
    def config(self) -> Path:
        return self.main.root / "config.yaml"

    def create(self) -> None:
        """Make the home private, unless it is a folder that holds other things of the user's."""
        make_private_folder(self.root)
        if set(os.listdir(self.root)) <= {"config.yaml", "constitution.md", "guards.yaml", ".DS_Store"}:
            with contextlib.suppress(PermissionError):
                self.root.chmod(0o700)

    def side_home(self, name: str) -> Home:
        return Home(self.main.root / "side" / name)

    def side_home_for(self, paths: Sequence[Path]) -> Home:
        """Create, or find again, the side home for exactly these paths."""
        real = sorted({path.resolve() for path in paths})
        stem = "".join(c if c.isascii() and c.isalnum() else "-" for c in real[0].stem)[:24].strip("-")
        home = self.side_home(f"{stem or 'files'}-{zlib.crc32(repr(real).encode()):08x}")
        home.mark_as_side(Side(real, is_synthetic=False))
        return home

    def mark_as_side(self, side: Side) -> None:
        Home(self.root.parent.parent).create()
        marker = {"paths": [str(path) for path in side.paths], "is_synthetic": side.is_synthetic}
        write_private(self._side_marker, json.dumps(marker))


def make_private_folder(folder: Path) -> None:
    """Create a folder, and any missing above it, for the user alone."""
    try:
        if not folder.is_dir():
            make_private_folder(folder.parent)
            folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise LedgerError(
            f"Cannot create the folder {folder}: {error.strerror}. Set BEAST_HOME to a folder you can write."
        ) from error


def replace_file(draft: Path, target: Path) -> None:
    """Windows refuses while anything, be it a hook or a virus scanner, has the target open."""
    for delay in _RENAME_DELAYS:
        with contextlib.suppress(PermissionError):
            return os.replace(draft, target)
        time.sleep(delay)
    return os.replace(draft, target)


def write_private(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a reader or a crash never meets half of it."""
    make_private_folder(path.parent)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)
        replace_file(draft, path)
    finally:
        draft.unlink(missing_ok=True)
