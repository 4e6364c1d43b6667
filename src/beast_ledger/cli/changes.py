"""`beast changes`."""

import click

COMMANDS: list[click.Command] = []
