"""Writes `docs/cli.md` from the commands themselves. `make docs` runs this."""

import sys
from collections.abc import Iterator

import click

from beast_ledger.cli.sections import SECTIONS

_INTRODUCTION = """# Command reference

<!-- Generated from the commands by `make docs`. -->

Each command's `--help`. [Commands](commands.md) has what they share, and their JSON.
"""


def _entries(command: click.Command, name: str) -> Iterator[str]:
    context = click.Context(command, info_name=name, terminal_width=108, max_content_width=108)
    context.help_option_names = []
    yield f"### {name}\n\n```text\n{command.get_help(context)}\n```\n"
    if isinstance(command, click.Group):
        for word, subcommand in command.commands.items():
            if not subcommand.hidden:
                yield from _entries(subcommand, f"{name} {word}")


def reference_page() -> str:
    parts = [_INTRODUCTION]
    for title, commands in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [entry for command in commands for entry in _entries(command, f"beast {command.name}")]
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page().encode())
