"""`beast replay`, `forensics`, `watch` and `notebook`."""

import click

COMMANDS: list[click.Command] = []
