"""Writes `docs/cli.md` from the commands themselves. `make docs` runs this."""

import sys
from collections.abc import Iterator

import click

from beast_ledger.cli.sections import COMMANDS, SECTIONS

_INTRODUCTION = """# Command reference

<!-- Generated from the commands by `make docs`. -->

Each command's `--help`. [Configuration](configuration.md#what-commands-share) has what they share.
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
    for title, names in SECTIONS.items():
        parts.append(f"## {title}\n")
        parts += [entry for name in names for entry in _entries(COMMANDS[name], f"beast {name}")]
    return "\n".join(parts)


if __name__ == "__main__":
    sys.stdout.buffer.write(reference_page().encode())
