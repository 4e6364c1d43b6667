"""Writes `docs/schema.md` from the table definitions. `make docs` runs this."""

import sys
from itertools import starmap
from typing import Any

import yaml

from beast_ledger import sql
from beast_ledger.pipelines.warehouse import catalog
from beast_ledger.pipelines.warehouse.catalog import Column, Table

_INTRODUCTION = """# Tables

<!-- Generated from sql/tables by `make docs`. -->

These tables and columns are public: later releases add to them, and never rename or remove them. The
`internal` schema may change at any time. The descriptions are also in the ledger, as comments.
[Your data](data.md#queries) has examples.

Stored text is redacted and clipped, as [Your data](data.md#what-is-kept) describes. It comes from
transcripts, so treat it as untrusted.
"""
_EXPORT = """## Export

What [`beast export`](data.md#sharing-with-a-team) writes. Each table also has `person` and `month`, from its
path. Times are UTC.
"""


def _meaning(column: Column) -> str:
    values = f" One of: {', '.join(f'`{value}`' for value in column.values)}." if column.values else ""
    target = f" See [`{column.references}`](#{column.references})." if column.references else ""
    return f"{column.about}{values}{target}".replace("|", "\\|")


def _section(table: Table) -> str:
    key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
    rows = [f"| `{name}` | {column.type} | {_meaning(column)} |" for name, column in table.columns.items()]
    heading = [f"### {table.name}", "", f"{table.description}{key}", ""]
    return "\n".join([*heading, "| Column | Type | Meaning |", "|---|---|---|", *rows, ""])


def _exported(name: str, table: dict[str, Any]) -> str:
    texts = {
        key: [None, f"{about} Null without `--with-text`.", kind]
        for key, (_, about, kind) in table["text"].items()
    }
    rows = [f"| `{key}` | {kind} | {about} |" for key, (_, about, kind) in (table["columns"] | texts).items()]
    return "\n".join(
        [
            f"### Exported {name}\n\n{table['about']}\n",
            "| Column | Type | Meaning |",
            "|---|---|---|",
            *rows,
            "",
        ]
    )


def schema_page() -> str:
    groups: dict[str, list[str]] = {
        name: [] for name in ("facts", "scores", "flags", "detectors", "forensics", "live", "judge")
    }
    for _, table in sorted(catalog.tables().items()):
        if not table.is_internal:
            groups.setdefault(table.subject, []).append(_section(table))
    parts = [f"## {name.capitalize()}\n\n" + "\n".join(sections) for name, sections in groups.items()]
    exported = starmap(_exported, yaml.safe_load(sql.read("export.yml")).items())
    return "\n".join([_INTRODUCTION, *parts, _EXPORT, *exported])


if __name__ == "__main__":
    sys.stdout.buffer.write(schema_page().encode())
