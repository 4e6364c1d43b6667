"""`beast rules` and `beast audit`."""

import click

COMMANDS: list[click.Command] = []
