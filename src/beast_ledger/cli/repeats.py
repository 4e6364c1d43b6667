"""Refuses an option that is given twice, where Click would keep only the last value."""

from collections import Counter

import click


def refuse_repeats(parent: click.Context, name: str, command: click.Command, arguments: list[str]) -> None:
    context = click.Context(command, parent, name, resilient_parsing=True, **command.context_settings)
    _, rest, given = command.make_parser(context).parse_args(list(arguments))
    for option, count in Counter(given).items():
        if count > 1 and isinstance(option, click.Option) and not (option.multiple or option.is_flag):
            raise click.UsageError(
                f"{option.opts[0]} takes one value, and was given {count}. Give it once.", context
            )
    if rest and isinstance(command, click.Group) and (inner := command.get_command(context, rest[0])):
        refuse_repeats(context, rest[0], inner, rest[1:])
