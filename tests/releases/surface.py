"""What a release offers to other programs, and what a home shows through it."""

import json

import click

import beast_ledger
from beast_ledger.cli.app import beast as command_group
from beast_ledger.pipelines.warehouse import catalog
from tests.support.commands import beast_json

# These answer without a refresh, a model or the client.
READING_COMMANDS = ("status", "blocklist list", "blocklist log", "proposals", "judge status", "why")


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


def answers():
    return {command: beast_json(*command.split()) for command in READING_COMMANDS}
