"""The one way to change the ledger: lock, copy, work on the copy, and publish it by a rename."""

import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread
from typing import Any

import duckdb
from duckdb import DuckDBPyConnection

from beast_ledger import LedgerError
from beast_ledger.pipelines.core.home import Home, make_private_folder, replace_file
from beast_ledger.pipelines.core.locks import locked
from beast_ledger.pipelines.core.spool import Spool
from beast_ledger.pipelines.warehouse import catalog, migrations
from beast_ledger.pipelines.warehouse.loading import spooled
from beast_ledger.pipelines.warehouse.reader import OFFLINE, quote, unusable_ledger

_THREADS = min(4, os.cpu_count() or 1)
_CAN_SHARE_FILES = sys.platform != "win32"  # There, an open file blocks DuckDB and renames.
_MEMORY_MB = 256  # DuckDB spills to disk beyond this.
_MOST_MEMORY_MB = 8192
_MANY_ROWS = 500_000
# A row group is the unit of parallel work, of skipping, and of what an append rewrites.
_ROW_GROUP_SIZE = 16_384


class Staging:
    """A private copy of the ledger, and scratch space that goes with it."""

    def __init__(self, folder: Path, timezone: str | None) -> None:
        self.folder = folder
        self.path = folder / "ledger.duckdb"
        self._timezone = timezone
        self._megabytes = _MEMORY_MB
        self._connection: DuckDBPyConnection | None = None
        self._syncing: Future[None] | None = None

    def copy_from(self, ledger: Path) -> None:
        """The copy goes to disk while the steps run, so that publishing waits only for their changes."""
        shutil.copyfile(ledger, self.path)
        if _CAN_SHARE_FILES:
            self._syncing = ThreadPoolExecutor(1).submit(_sync, self.path)

    @property
    def connection(self) -> DuckDBPyConnection:
        if self._connection is None:
            self._megabytes = _MEMORY_MB
            limits: dict[str, Any] = {
                "memory_limit": f"{_MEMORY_MB}MB",
                "threads": _THREADS,
            }
            self._connection = duckdb.connect(config=OFFLINE | limits)
            # A copy that is cut short is thrown away, so it needs no log to recover from.
            self._connection.execute(
                f"""attach {quote(self.path)} as ledger (
                    type duckdb, row_group_size {_ROW_GROUP_SIZE}, recovery_mode no_wal_writes
                );
                use ledger;
                set temp_directory = {quote(self.folder / "spill")};
                set enable_progress_bar = false;
                set preserve_insertion_order = false;
                set zstd_min_string_length = 100;
                set checkpoint_threshold = '1TB'"""
            )
            if self._timezone:
                self._connection.execute(f"set TimeZone = {quote(self._timezone)}")
        return self._connection

    def execute(self, statement: str) -> DuckDBPyConnection:
        """Run one statement. Not every operator can spill, so a vast history may be given more memory."""
        while True:
            try:
                return self.connection.execute(statement)
            except duckdb.OutOfMemoryException:
                if self._megabytes >= _MOST_MEMORY_MB:
                    raise
                self._allow(2 * self._megabytes)

    def expect_rows(self, count: int) -> None:
        """Spilling is several times slower, so a large job is given more memory from the start."""
        if count > _MANY_ROWS:
            self._allow(max(self._megabytes, 2 * _MEMORY_MB))

    def _allow(self, megabytes: int) -> None:
        self.connection.execute(f"set memory_limit = '{megabytes}MB'")
        self._megabytes = megabytes

    def set_state(self, values: dict[str, str]) -> None:
        rows = ", ".join(f"({quote(key)}, {quote(value)})" for key, value in values.items())
        self.execute(f"insert or replace into internal.state values {rows}")

    def select_pending(self, step: str) -> int:
        """Put the sessions that a step must rebuild in the temporary table `pending`, and count them."""
        created = self.execute(
            f"""create or replace temp table pending as
            select distinct session_id from internal.pending where step = {quote(step)}"""
        )
        return int(created.fetchall()[0][0])

    def replace_pending(self, relation: str, query: str) -> None:
        self.replace_where(relation, query, "session_id in (select session_id from pending)")

    def replace_all(self, relation: str, query: str) -> None:
        self.replace_where(relation, query, "true")

    def replace_where(self, relation: str, query: str, condition: str) -> None:
        self.execute(f"delete from {relation} where {condition}")
        self.execute(f"insert into {relation} by name ({query}\n)")

    def replace_rows(self, name: str, rows: Iterable[object]) -> None:
        """Each row is a dictionary or a struct, by column name."""
        table, folder = catalog.table(name), self.new_folder(name)
        with Spool(folder) as spool:
            spool.extend(table.name, rows)
        self.replace_all(table.relation, f"from {spooled(folder, table.name, table.types)}")

    def new_folder(self, name: str) -> Path:
        folder = self.folder / name
        folder.mkdir(mode=0o700)
        return folder

    def release(self) -> None:
        """Write everything to the file and close it, so that other processes can read it."""
        if self._syncing:
            self._syncing.result()
        if self._connection is not None:
            self._connection.execute("checkpoint")
            self.abandon()

    def publish(self, home: Home) -> None:
        self.release()
        _set_aside_stray_log(home)
        with _freed_later(home.ledger):
            _publish(self.path, home.ledger)

    def abandon(self) -> None:
        if self._connection is not None:
            self._connection.close()
            self._connection = None


@contextmanager
def staged_ledger(home: Home, timezone: str | None, on_wait: Callable[[], None]) -> Iterator[Staging]:
    """Yield a migrated copy of the ledger, under the lock. Unless it is published, it is thrown away."""
    home.create()
    with locked(home.lock, on_wait):
        shutil.rmtree(home.staging, ignore_errors=True)  # What killed runs left.
        staging = Staging(home.staging / os.urandom(8).hex(), timezone)
        make_private_folder(staging.folder)
        try:
            _prepare(home, staging)
            yield staging
        finally:
            staging.abandon()
            shutil.rmtree(home.staging, ignore_errors=True)


@contextmanager
def _freed_later(path: Path) -> Iterator[None]:
    """To free a large file is slow. It falls to whoever closes it last, which need not be the rename."""
    held = os.open(path, os.O_RDONLY) if _CAN_SHARE_FILES and path.exists() else None
    try:
        yield
    finally:
        if held is not None:
            Thread(target=os.close, args=(held,)).start()


def _set_aside_stray_log(home: Home) -> None:
    """We publish only whole files. A log beside the ledger is another program's, and would be replayed
    into whichever file has that name next."""
    log = home.ledger.with_name(f"{home.ledger.name}.wal")
    if log.exists():
        make_private_folder(home.backups)
        os.replace(log, home.backups / f"stray-{time.time_ns()}.wal")


def _prepare(home: Home, staging: Staging) -> None:
    if not home.ledger.exists():
        migrations.initialise(staging.connection)
        migrations.migrate(staging.connection, 0)
        return
    staging.copy_from(home.ledger)
    try:
        applied = migrations.applied_count(staging.connection, home.ledger)
    except duckdb.Error as error:
        about_original = duckdb.Error(str(error).replace(str(staging.path), str(home.ledger)))
        raise unusable_ledger(home.ledger, about_original) from None
    if applied < len(migrations.available()):
        make_private_folder(home.backups)
        backup = home.backups / f"ledger-format-{applied}.duckdb"
        shutil.copyfile(home.ledger, staging.folder / backup.name)
        _publish(staging.folder / backup.name, backup)
        migrations.migrate(staging.connection, applied)


def _sync(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())
        if sys.platform == "darwin":  # Its fsync leaves the data in the drive's cache.
            import fcntl

            with suppress(OSError):  # A network drive may refuse.
                fcntl.fcntl(file, fcntl.F_FULLFSYNC)


def _publish(finished: Path, target: Path) -> None:
    os.chmod(finished, 0o600)
    _sync(finished)
    try:
        replace_file(finished, target)
    except PermissionError:
        raise LedgerError(
            f"{target} is held by another program, so it was left as it was. Close that and run again."
        ) from None
