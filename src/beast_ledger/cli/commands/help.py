"""`beast help`."""

import click

from beast_ledger.cli.sections import COMMANDS, SECTIONS


@click.command("help")
@click.argument("name", metavar="[COMMAND]", required=False)
@click.pass_context
def help_command(context: click.Context, name: str | None) -> None:
    """List every command, or explain one."""
    if name:
        if name not in COMMANDS:
            raise click.UsageError(f"There is no command `{name}`. `beast help` lists them.")
        click.echo(COMMANDS[name].get_help(click.Context(COMMANDS[name], context.parent, name)))
        return
    formatter = context.make_formatter()
    for title, names in SECTIONS.items():
        with formatter.section(title):
            formatter.write_dl([(f"{each:<11}", COMMANDS[each].get_short_help_str(120)) for each in names])
    click.echo(formatter.getvalue())
    click.echo("`beast help COMMAND` has its options.")
    click.echo('Tab completion, for bash: eval "$(_BEAST_COMPLETE=bash_source beast)"')
