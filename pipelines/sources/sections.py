"""Reads the sections of a database that have changed, and remembers what the others said."""

from collections.abc import Callable

import msgspec

from beast_ledger.hooks.exclusion import hashed
from beast_ledger.pipelines.core.json_lines import MalformedRowError
from beast_ledger.pipelines.sources.agents import Database
from beast_ledger.pipelines.sources.entry import Entry
from beast_ledger.pipelines.sources.recorder import Recorder, derived_id


class Seen(msgspec.Struct, array_like=True):
    """It outlives an erasure, so it holds no text of the section's."""

    mark: str
    rejected: dict[int, str]
    row_types: list[tuple[str, bool, int, int]]


def read_changed(
    database: Database, path: str, seen: dict[str, Seen], whole: Recorder, keep: Callable[[list[Entry]], None]
) -> None:
    """Updates `seen` as it goes. Even after an error, `whole` gets every section's rejections and counts."""
    try:
        present, number = set(), whole.first_entry_no
        for section in database.sections(path):
            present.add(key := hashed(section.key))
            mark = derived_id(section.mark)[:16]
            if key in seen and seen[key].mark == mark:
                continue
            out = Recorder(whole.client, whole.path, whole.source_id, number)
            try:
                section.read(out)
            except MalformedRowError as error:
                out.reject(0, str(error))
                mark = ""  # A mended file may show no other change.
            keep(out.entries)
            number += len(out.entries)
            seen[key] = Seen(mark, out.rejected, [(*row, count) for row, count in out.row_types.items()])
        for key in seen.keys() - present:
            del seen[key]
    except MalformedRowError as error:
        whole.reject(0, str(error))
    finally:
        for each in seen.values():
            whole.rejected |= each.rejected
            whole.row_types.update({row[:3]: row[3] for row in each.row_types})
