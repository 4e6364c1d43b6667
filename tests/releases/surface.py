"""What a release offers to other programs, and what a home shows through it."""

import json
import re
from unittest.mock import patch

import click
import duckdb

import beast_ledger
from beast_ledger.cli.app import beast as command_group
from beast_ledger.pipelines.features.upkeep import quality
from beast_ledger.pipelines.warehouse import catalog
from tests.support.commands import beast, beast_json
from tests.support.places import DOCS

# What the user decided or was told, which no later release may tell differently.
RECORDS = ("blocklist log", "proposals", "why")
# Of these, only the keys are promised.
ANSWERS = (
    "status",
    "guard list",
    "sessions",
    "blocklist list",
    "blocklist stats",
    "judge status",
    "calibration",
    "switch",
    "trial status",
    "report --no-open",
    "changes",
    "forensics",
    "replay last",
    "rules CLAUDE.md --history",
    "forget --project app --dry-run",
    "restore",
    "export team",
    "check",
)
# The keys in these come and go with the day and the detectors.
KEYED_BY_DATA = re.compile(
    r"(events|modes|phrases|second_opinions|(recent|overall)\.leaks|breakdowns\.\w+)\."
)


def options(command=command_group, name="beast"):
    """Every command, and every command with each of its flags."""
    yield name
    for parameter in command.params:
        if isinstance(parameter, click.Option) and not parameter.hidden:
            yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
    for word in getattr(command, "commands", ()):
        yield from options(command.commands[word], f"{name} {word}")


def public_columns():
    with beast_ledger.connect() as connection:
        return {
            table.name: {row[0]: row[1] for row in connection.execute(f"describe {table.name}").fetchall()}
            for table in catalog.tables().values()
            if not table.is_internal
        }


def rows(table, columns):
    """As text, in which times are UTC."""
    names = ", ".join(f'"{name}"::varchar' for name in columns)
    with beast_ledger.connect() as connection:
        found = connection.execute(f"select {names} from {table}").fetchall()
    return sorted(map(json.dumps, found))


def exported(folder):
    """Each table's rows, with their pseudonyms."""
    beast("export", folder)
    tables = {}
    with duckdb.connect() as connection:
        connection.execute("set TimeZone = 'UTC'")
        for table in folder.iterdir():
            found = connection.read_parquet(f"{table}/**/*.parquet", hive_partitioning=True)
            texts = found.select("columns(*)::varchar").fetchall()
            tables[table.name] = {
                "columns": dict(zip(found.columns, map(str, found.types), strict=True)),
                "rows": [dict(zip(found.columns, row, strict=True)) for row in texts],
            }
    return tables


def records():
    return {command: beast_json(*command.split()) for command in RECORDS}


def answers():
    """Run in a folder that has a CLAUDE.md. Great Expectations is slow to import, and tested elsewhere."""
    with patch.object(quality, "EXPECTATIONS", ()):
        found = {command: beast_json(*command.split()) for command in ANSWERS}
    # It fails where the home has moved, and answers all the same.
    return found | {"doctor": json.loads(beast("doctor", "--json", code=None).stdout)}


def promised_keys():
    """By command, the keys of its answer that the manual names."""
    pages = (page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    words = {word for page in pages for word in re.findall(r"`(\w+)`", page)}
    return {
        command: sorted(
            path
            for path in keys(answer)
            if words.issuperset(path.split(".")) and not KEYED_BY_DATA.match(path)
        )
        for command, answer in answers().items()
    }


def keys(value, prefix=""):
    """The path to every key, as `findings.share.rate`."""
    if isinstance(value, list):
        return {path for item in value for path in keys(item, prefix)}
    if not isinstance(value, dict):
        return set()
    return {path for key, item in value.items() for path in (prefix + key, *keys(item, f"{prefix}{key}."))}
