"""Whether a refresh has anything to do, told from file sizes and times."""

import zlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import duckdb

from beast_ledger import LedgerError
from beast_ledger.models.text.redaction import REDACTION_VERSION
from beast_ledger.pipelines.core.context import Context, RefreshRequest
from beast_ledger.pipelines.core.home import Home
from beast_ledger.pipelines.sources.discovery import Listing, list_sources, places_of
from beast_ledger.pipelines.sources.hook_rows import transcripts_named_in
from beast_ledger.pipelines.sources.read_so_far import ReadSoFar
from beast_ledger.pipelines.steps.scoring.detectors import detector_versions
from beast_ledger.pipelines.warehouse.migrations import release_mark
from beast_ledger.pipelines.warehouse.reader import open_ledger, read_state, scalar


class Look(NamedTuple):
    """The ledger and the files, as they were before the run took its lock."""

    paths: Sequence[Path]
    so_far: ReadSoFar
    listing: Listing
    is_up_to_date: bool


def fingerprint(*parts: object) -> str:
    return f"{zlib.crc32(repr(parts).encode()):08x}"


def list_inputs(home: Home, so_far: ReadSoFar, paths: Sequence[Path] = ()) -> Listing:
    if paths or home.side:
        return list_sources([*(paths or places_of(home)), home.journal])
    active = so_far.changed(list_sources([home.raw_hooks]))
    named = [path for file in active for path in transcripts_named_in(file.path)]
    return list_sources([*places_of(home), home.raw_hooks, home.journal, *named], so_far.files)


def settled_mark(context: Context, connection: duckdb.DuckDBPyConnection) -> str:
    """Everything other than the input files that the tables depend on."""
    return fingerprint(
        release_mark(),
        REDACTION_VERSION,
        detector_versions(context.config),
        context.config.blocklist,
        context.config.exclude_projects,
        scalar(connection, "select current_setting('TimeZone')"),
        context.today(),
    )


def look_at(context: Context, request: RefreshRequest) -> Look:
    home, so_far, is_settled = context.home, ReadSoFar.of(None), False
    # The run will mend an unusable ledger, or say what is wrong.
    with suppress(LedgerError, duckdb.Error), open_ledger(home, context.config.timezone) as connection:
        so_far, state = ReadSoFar.of(connection), read_state(connection)
        is_settled = state.get("settled") == settled_mark(context, connection)
        is_settled &= bool(state.get("is_full")) or not request.is_full
    listing = list_inputs(home, so_far, request.paths)
    has_news = so_far.changed(listing) or (home.side and so_far.has_lost_files(listing))
    return Look(request.paths, so_far, listing, is_settled and not has_news)
